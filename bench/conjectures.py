"""Measures how often nimwit's conjectures about random games are false, by searching further."""

import argparse
import json
import re
import resource
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from subprocess import PIPE

from measure import NIMWIT, require
from random_games import Kind, Shape, random_game
from random_positions import Position, random_series
from sparse_games import SparseGame, rare_positions, sparse_game
from verdicts import EXACT_BASES, UNSETTLED

GAMES = 300
SPARSE_GAMES = 60
SPARSE = "sparse exceptions"
PROVE_SECONDS = 3.0
SECONDS_FOR_A_POSITION = 0.5
CPU_SECONDS_FOR_A_SERIES = 1
CPU_SECONDS_FOR_A_RULE = 20
OUT_OF_CPU = -signal.SIGKILL


@dataclass
class Answers:
    """Whether the player to move wins, at as many of the first positions as were answered."""

    wins: list[bool]
    # The message, if the next position caused an error.
    error: str | None = None


@dataclass
class Result:
    seed: int
    kind: str
    basis: str | None
    seconds: float
    formula: str | None
    tested: list[Position] = field(default_factory=list)
    counterexample: str | None = None

    def rule(self) -> str:
        if self.formula:
            return f"`{self.formula}`"
        return "no formula" if self.basis else ""

    def __str__(self) -> str:
        text = f"{self.kind}, seed {self.seed}: {self.basis or 'no rule'}, {self.seconds:.2f} s"
        if self.basis == "conjectured":
            text += f", {len(self.tested)} positions tested"
        return f"{text}, {self.rule()}" if self.basis else text


def limit_cpu(seconds: int, pid: int = 0) -> None:
    """By default, of this process."""
    resource.prlimit(pid, resource.RLIMIT_CPU, (seconds, seconds))


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def error_of(code: int, errors: str) -> str:
    return " ".join(errors.split()) or f"exit code {code}"


def solve(nimwit: str, game: Path, positions: Sequence[Position], cpu_seconds: int) -> Answers:
    """Asks one line at a time, or answers still in nimwit's buffer would be lost at the limit."""
    command = [nimwit, "solve", str(game), "--exact", "--moves", "0", "--json"]
    command += ["--time", str(SECONDS_FOR_A_POSITION)]
    wins = []
    with subprocess.Popen(command, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=PIPE) as solver:
        assert solver.stdin and solver.stdout
        limit_cpu(cpu_seconds, solver.pid)
        for position in positions:
            with suppress(BrokenPipeError):
                solver.stdin.write(f"{position}\n".encode())
            line = solver.stdout.readline()
            if not line.endswith(b"\n"):
                break
            answer = json.loads(line)
            require(answer["basis"] in EXACT_BASES, "answers under --exact are exact")
            wins.append(answer["outcome"] == "win")
        errors = solver.communicate()[1].decode()
    if solver.returncode in (0, UNSETTLED, OUT_OF_CPU):
        return Answers(wins)
    return Answers(wins, error_of(solver.returncode, errors))


def search(nimwit: str, game: Path, seed: int, shape: Shape, shortest: int) -> dict[Position, bool]:
    """The exact outcomes in each series, as far as search reaches."""
    outcomes: dict[Position, bool] = {}
    for series in random_series(seed, shape):
        positions = [position for position in series if position.length() >= shortest]
        answers = solve(nimwit, game, positions, CPU_SECONDS_FOR_A_SERIES)
        require(answers.error is None, f"game {seed} is searched with no error: {answers.error}")
        outcomes.update(zip(positions, answers.wins, strict=False))
    return outcomes


def formula_as_game(shape: Shape, formula: str) -> str:
    """A game with no moves, which is won exactly where the formula holds."""
    *definitions, condition = (part.strip() for part in formula.split(";"))
    return "\n".join([*definitions, f"state {shape.givens()}", f"win if {condition}", ""])


def run_emitted(nimwit: str, game: Path, positions: Sequence[Position], seconds: float) -> Answers:
    """Gives no answers unless `emit` writes its program from a conjecture."""
    emitted = run([nimwit, "emit", str(game), "--lang", "python", "--json", "--time", str(seconds)])
    if emitted.returncode == UNSETTLED:
        return Answers([])
    require(emitted.returncode == 0, f"emit accepts {game.name}: {emitted.stderr}")
    program = json.loads(emitted.stdout)
    if program["basis"] != "conjectured":
        return Answers([])
    source = game.with_suffix(".py")
    source.write_text(program["source"], encoding="utf-8")
    cases = "".join(f"{position.as_case()}\n" for position in positions)
    judged = subprocess.run(
        [sys.executable, "-u", str(source)],
        input=f"{len(positions)}\n{cases}",
        capture_output=True,
        text=True,
        preexec_fn=partial(limit_cpu, CPU_SECONDS_FOR_A_RULE),
        check=False,
    )
    wins = [line == "win" for line in judged.stdout.split()]
    if judged.returncode in (0, OUT_OF_CPU):
        return Answers(wins)
    return Answers(wins, error_of(judged.returncode, judged.stderr))


def compare(result: Result, outcomes: dict[Position, bool], claimed: Answers) -> None:
    """Records what was tested, and the first position at which the rule is wrong or fails."""
    positions = list(outcomes)
    result.tested = positions[: len(claimed.wins)]
    for position, wins in zip(positions, claimed.wins, strict=False):
        if wins != outcomes[position]:
            result.counterexample = f"`{position}` is {'won' if outcomes[position] else 'lost'}"
            return
    if claimed.error and len(claimed.wins) < len(positions):
        result.counterexample = f"`{positions[len(claimed.wins)]}` gives {claimed.error}"


def look_ahead(
    nimwit: str, file: Path, seed: int, game: SparseGame, formula: str
) -> dict[Position, bool]:
    """The outcomes that follow from the formula's own word for what each move leaves."""
    positions = rare_positions(seed, game)
    # The formula need not speak of the end of the game, which is outside the limits.
    positions = [position for position in positions if position.largest() + position.length() > 40]
    file.write_text(game.one_move_ahead(formula), encoding="utf-8")
    answers = solve(nimwit, file, positions, CPU_SECONDS_FOR_A_RULE)
    require(answers.error is None, f"sparse game {seed} is played with no error: {answers.error}")
    return dict(zip(positions, answers.wins, strict=False))


def try_game(nimwit: str, seconds: float, is_sparse: bool, seed: int) -> Result:
    game = sparse_game(seed) if is_sparse else random_game(seed)
    kind = SPARSE if is_sparse else game.shape.kind.value
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / f"random-{seed}.game"
        file.write_text(game.rules, encoding="utf-8")
        start = time.perf_counter()
        proved = run([nimwit, "prove", str(file), "--json", "--time", str(seconds)])
        elapsed = time.perf_counter() - start
        require(proved.returncode in (0, UNSETTLED), f"prove takes game {seed}: {proved.stderr}")
        proof = json.loads(proved.stdout or "{}")
        result = Result(seed, kind, proof.get("basis"), elapsed, proof.get("formula"))
        if result.basis != "conjectured":
            return result
        from_length = re.search(r"from length (\d+) on", proof["report"].splitlines()[0])
        if isinstance(game, SparseGame) and result.formula:
            outcomes = look_ahead(nimwit, file.with_name("ahead.game"), seed, game, result.formula)
        else:
            shortest = int(from_length[1]) if from_length else 0
            outcomes = search(nimwit, file, seed, game.shape, shortest)
        if result.formula:
            claim = file.with_name("formula.game")
            claim.write_text(formula_as_game(game.shape, result.formula), encoding="utf-8")
            claimed = solve(nimwit, claim, list(outcomes), CPU_SECONDS_FOR_A_RULE)
        else:
            claimed = run_emitted(nimwit, file, list(outcomes), seconds)
        compare(result, outcomes, claimed)
        return result


def median(values: list[int]) -> str:
    """Leaves out zeros, which stand for a size that the kind of game does not have."""
    present = [value for value in values if value]
    return f"{statistics.median_low(present):,}" if present else ""


def row(title: str, results: list[Result]) -> str:
    tests = [result.tested for result in results if result.tested]
    cells = [
        title,
        len(results),
        sum(result.basis in EXACT_BASES for result in results),
        sum(result.basis == "conjectured" for result in results),
        sum(result.basis is None for result in results),
        sum(result.counterexample is not None for result in results),
        median([len(tested) for tested in tests]),
        median([max(position.length() for position in tested) for tested in tests]),
        median([max(position.largest() for position in tested) for tested in tests]),
    ]
    return f"| {' | '.join(map(str, cells))} |"


def print_report(results: list[Result]) -> None:
    columns = ["Kind", "Games", "Proved", "Conjectured", "No rule", "False conjectures"]
    columns += ["Median positions tested", "Median longest length", "Median largest number"]
    print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for kind in [*(kind.value for kind in Kind), SPARSE]:
        print(row(kind, [result for result in results if result.kind == kind]))
    print(row("all", results), end="\n\n")
    for result in results:
        if result.counterexample:
            print(
                f"- False: {result.kind}, seed {result.seed}, {result.rule()}: {result.counterexample}"
            )
        elif result.basis == "conjectured" and not result.tested:
            print(f"- Not tested: {result.kind}, seed {result.seed}, {result.rule()}")


def measure_conjectures(
    nimwit: str,
    seeds: range = range(GAMES),
    sparse_seeds: range = range(SPARSE_GAMES),
    seconds: float = PROVE_SECONDS,
    jobs: int = 1,
    verbose: bool = False,
) -> None:
    results = []
    # Processes, since a limit cannot safely be set on a child of one of several threads.
    with ProcessPoolExecutor(jobs) as pool:
        are_sparse = [False] * len(seeds) + [True] * len(sparse_seeds)
        tried = pool.map(partial(try_game, nimwit, seconds), are_sparse, [*seeds, *sparse_seeds])
        for result in tried:
            results.append(result)
            if verbose:
                print(result, flush=True)
    print_report(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--nimwit", default=NIMWIT, metavar="BINARY", help="default: the release build, as it is")
    add("--games", type=int, default=GAMES, metavar="N", help="default: %(default)s")
    add(
        "--sparse",
        type=int,
        default=SPARSE_GAMES,
        metavar="N",
        help="further games, whose exceptions are sparse; default: %(default)s",
    )
    add("--first", type=int, default=0, metavar="SEED", help="default: %(default)s")
    add(
        "--time",
        type=float,
        default=PROVE_SECONDS,
        metavar="SECONDS",
        help="for `prove` on each game; default: %(default)s",
    )
    add("--jobs", type=int, default=1, metavar="N", help="games at a time; default: %(default)s")
    add("--verbose", action="store_true", help="also print a line for each game")
    add("--rules", type=int, metavar="SEED", help="only print the rules of this game")
    add("--sparse-rules", type=int, metavar="SEED", help="the same, for a sparse one")
    options = parser.parse_args()
    if options.sparse_rules is not None:
        print(sparse_game(options.sparse_rules).rules, end="")
        return
    if options.rules is not None:
        print(random_game(options.rules).rules, end="")
        return
    if min(options.time, options.jobs) <= 0 or min(options.games, options.sparse) < 0:
        parser.error("--time and --jobs must be positive, and --games and --sparse not negative")
    if shutil.which(options.nimwit) is None:
        parser.error(f"cannot run {options.nimwit}: build it, or give another with --nimwit")
    seeds = range(options.first, options.first + options.games)
    sparse = range(options.first, options.first + options.sparse)
    measure_conjectures(options.nimwit, seeds, sparse, options.time, options.jobs, options.verbose)


if __name__ == "__main__":
    main()
