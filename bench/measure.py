"""Times whole processes side by side."""

import hashlib
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "bench"
NIMWIT = str(ROOT / "target" / "release" / "nimwit")


@dataclass
class Measurement:
    seconds: float
    mebibytes: float
    digest: str
    ending: str


def run_once(command: list[str], source: Path | None) -> Measurement:
    output, memory = WORK / "output", WORK / "memory"
    output.unlink(missing_ok=True)  # Overwriting makes some file systems sync on close.
    # A child forked from Python would inherit Python's peak memory; one from GNU time does not.
    timed = ["time", "--format=%M", f"--output={memory}", *command]
    with open(source or "/dev/null", "rb") as stdin, output.open("wb") as stdout:
        start = time.perf_counter()
        subprocess.run(timed, stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL, check=True)
        seconds = time.perf_counter() - start
    printed = output.read_bytes()
    digest, ending = hashlib.sha256(printed).hexdigest(), printed[-2000:].decode()
    return Measurement(seconds, int(memory.read_text().split()[-1]) / 1024, digest, ending)


def compare(
    title: str, ours: list[str], peer: list[str], runs: int, source: Path | None = None
) -> tuple[Measurement, Measurement]:
    """Runs the two in turns, so that noise falls on both, and prints a row of medians."""
    rounds = [(run_once(ours, source), run_once(peer, source)) for _ in range(runs)]
    mine, theirs = (
        Measurement(
            statistics.median(run.seconds for run in side),
            max(run.mebibytes for run in side),
            side[0].digest,
            side[0].ending,
        )
        for side in zip(*rounds, strict=True)
    )
    print(
        f"| {title} | {mine.seconds:.3f} s, {mine.mebibytes:.1f} MiB "
        f"| {theirs.seconds:.3f} s, {theirs.mebibytes:.1f} MiB "
        f"| {theirs.seconds / mine.seconds:.1f} |",
        flush=True,
    )
    return mine, theirs


def baseline(name: str) -> str:
    """Compiles one of the plain C++ programs."""
    source = ROOT / "bench" / "baselines" / f"{name}.cpp"
    subprocess.run(["g++", "-O2", "-std=c++17", "-o", WORK / name, source], check=True)
    return str(WORK / name)


def require(holds: bool, claim: str) -> None:
    """A fast wrong answer is no result."""
    if not holds:
        raise SystemExit(f"not true: {claim}")
