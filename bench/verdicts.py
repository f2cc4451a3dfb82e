"""Judges the programs that nimwit emits for the games in tests/problems, as a contest would."""

import argparse
import json
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from measure import NIMWIT, ROOT, require
from problems import PROBLEMS
from problems.problem import Test

EMIT_SECONDS = 30
SOURCE_BYTES = 64_000
MEMORY_BYTES = 256 * 2**20
STACK_BYTES = 8 * 2**20
EXACT_BASES = ("proved", "searched")
# The exit code of nimwit when it finds no program, as opposed to when it fails.
UNSETTLED = 3


@dataclass(frozen=True)
class Language:
    name: str
    suffix: str
    cpu_seconds: int
    compiler: list[str] | None = None
    interpreter: str = sys.executable


LANGUAGES = {
    "cpp": Language("cpp", ".cpp", 2, ["g++", "-O2", "-std=c++17"]),
    "python": Language("python", ".py", 10),
    "pypy": Language("python", ".py", 10, interpreter="pypy3"),
    "rust": Language("rust", ".rs", 2, ["rustc", "-O", "--edition", "2021"]),
}


class Verdict(Enum):
    ACCEPTED = "accepted"
    NO_PROGRAM = "no program"
    EMIT_FAILED = "emit failed"
    SOURCE_TOO_LONG = "source too long"
    COMPILE_ERROR = "compile error"
    TOO_SLOW = "too slow"
    CRASH = "crash"
    WRONG_ANSWER = "wrong answer"


@dataclass
class Result:
    verdict: Verdict
    basis: str = ""
    emit_seconds: float = 0
    slowest_test_seconds: float | None = None
    failed_test: str | None = None

    def __str__(self) -> str:
        verdict = self.verdict.value
        if self.failed_test:
            verdict += f" on test {self.failed_test}"
        slowest = "" if self.slowest_test_seconds is None else f"{self.slowest_test_seconds:.3f} s"
        return f"{verdict} | {self.basis} | {self.emit_seconds:.2f} s | {slowest}"


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_test(command: list[str], test: Test, cpu_seconds: int) -> Verdict:
    """A program that runs out of memory crashes."""

    def set_limits() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds + 1))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, STACK_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    try:
        run = subprocess.run(
            command,
            input=test.given.encode(),
            capture_output=True,
            preexec_fn=set_limits,
            timeout=10 * cpu_seconds,  # A program that hangs without computing uses no CPU.
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Verdict.TOO_SLOW
    if -run.returncode in (signal.SIGXCPU, signal.SIGKILL):
        return Verdict.TOO_SLOW
    if run.returncode != 0:
        return Verdict.CRASH
    if run.stdout.split() != test.expected.encode().split():
        return Verdict.WRONG_ANSWER
    return Verdict.ACCEPTED


def run_tests(command: list[str], tests: Iterable[Test], cpu_seconds: int) -> Result:
    """Stops at the first test that fails."""
    slowest = 0.0
    for test in tests:
        before = cpu_seconds_of_children()
        verdict = run_test(command, test, cpu_seconds)
        slowest = max(slowest, cpu_seconds_of_children() - before)
        if verdict is not Verdict.ACCEPTED:
            return Result(verdict, slowest_test_seconds=slowest, failed_test=test.name)
    return Result(Verdict.ACCEPTED, slowest_test_seconds=slowest)


def judge_source(source: str, language: Language, tests: Iterable[Test]) -> Result:
    if len(source.encode()) > SOURCE_BYTES:
        return Result(Verdict.SOURCE_TOO_LONG)
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "solution"
        file = program.with_suffix(language.suffix)
        file.write_text(source, encoding="utf-8")
        if language.compiler is None:
            return run_tests([language.interpreter, str(file)], tests, language.cpu_seconds)
        build = [*language.compiler, "-o", str(program), str(file)]
        compiled = subprocess.run(build, capture_output=True, check=False)
        if compiled.returncode != 0:
            sys.stderr.buffer.write(compiled.stderr)
            return Result(Verdict.COMPILE_ERROR)
        return run_tests([str(program)], tests, language.cpu_seconds)


def judge_problem(nimwit: str, language: str, name: str) -> Result:
    game = ROOT / "tests" / "problems" / f"{name}.game"
    options = ["--lang", LANGUAGES[language].name, "--json", "--time", str(EMIT_SECONDS)]
    command = [nimwit, "emit", str(game), *options]
    start = time.perf_counter()
    emitted = subprocess.run(command, capture_output=True, check=False)
    seconds = time.perf_counter() - start
    if emitted.returncode == UNSETTLED:
        return Result(Verdict.NO_PROGRAM, emit_seconds=seconds)
    if emitted.returncode != 0:
        sys.stderr.buffer.write(emitted.stderr)
        return Result(Verdict.EMIT_FAILED, emit_seconds=seconds)
    program = json.loads(emitted.stdout)
    result = judge_source(program["source"], LANGUAGES[language], PROBLEMS[name].tests())
    result.basis, result.emit_seconds = program["basis"], seconds
    return result


def judge_problems(nimwit: str, language: str, names: Iterable[str] = PROBLEMS) -> None:
    """Prints a table and a summary. Only a conjectured program may answer wrongly."""
    print("\n| Problem | Verdict | Basis | Time to emit | Slowest test |\n|---|---|---|---|---|")
    results = []
    for name in names:
        results.append(judge_problem(nimwit, language, name))
        print(f"| {name} | {results[-1]} |", flush=True)
    accepted = [result.basis for result in results if result.verdict is Verdict.ACCEPTED]
    wrong = [result.basis for result in results if result.verdict is Verdict.WRONG_ANSWER]
    exact = sum(basis in EXACT_BASES for basis in accepted)
    print(
        f"\n{len(accepted)} of {len(results)} accepted, {exact} of them on an exact basis"
        f" (proved or searched); {len(wrong)} wrong."
    )
    require(not any(basis in EXACT_BASES for basis in wrong), "no exact program answers wrongly")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PROBLEM", help="default: all of them")
    parser.add_argument("--lang", choices=LANGUAGES, default="cpp", help="default: cpp")
    parser.add_argument("--nimwit", default=NIMWIT, help="default: the release build, as it is")
    options = parser.parse_intermixed_args()
    for name in options.names:
        if name not in PROBLEMS:
            parser.error(f"{name} is not one of {', '.join(PROBLEMS)}")
    if shutil.which(options.nimwit) is None:
        parser.error(f"cannot run {options.nimwit}: build it, or give another with --nimwit")
    judge_problems(options.nimwit, options.lang, options.names or PROBLEMS)


if __name__ == "__main__":
    main()
