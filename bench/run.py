"""Benchmarks nimwit beside its peers: python3 bench/run.py [SUITE ...]"""

import os
import random
import re
import statistics
import subprocess
import sys
from collections.abc import Iterable

from conjectures import measure_conjectures
from measure import (
    NIMWIT,
    ROOT,
    WORK,
    alone,
    baseline,
    compare,
    compare_cores,
    on_every_core_and_one,
    require,
    run_once,
)
from verdicts import judge_problems

PROVED_IN_A_SECOND = [
    *["five-pile", "sand", "nim", "three-pile-nim", "unbalanced-nim", "divisor-nim"],
    *["at-most-half", "one-to-three", "subtraction", "powers-of-two", "one-or-prime"],
    *["two-row-chomp", "wythoff", "fibonacci-nim"],
    *(f"{game} --length 3" for game in ["misere-nim", "moore", "staircase"]),
    *(f"{game} --length 2" for game in ["chmin-xor", "thanos", "not-the-same-pile"]),
]
HARD_PROOFS = [
    *["bachet", "range-take", "one-two-k", "misere-nim", "staircase"],
    *["nim-row", "take-up-to-k", "greedy-nim", "slow-piles", "shifted-powers"],
    *["long-king --set k=2", "even-wythoff", "wide-wythoff"],
    *(f"near-wythoff --set t={t}" for t in range(2, 6)),
]
# A game, and the numbers before its array.
LONG_ARRAYS = [
    ("nim-row", ""),
    ("take-up-to-k", "1000 "),
    ("misere-nim", ""),
    ("staircase", ""),
    ("greedy-nim", ""),
]
OCTAL_GAMES = [
    ("0.6", 1_000_000, "rc"),
    ("0.007", 100_000, "naive"),
    ("0.376", 300_000, "rc"),
    ("0.354", 5_000_000, "rc"),
    ("0.106", 20_000_000, "rc2s"),
    ("0.104", 20_000_000, "rc2s"),
]
# A game in bench/games, a position, and whether its Grundy value is asked for.
SEARCHED_GAMES = [
    ("can-i-win", "22 230", False),
    ("take-a-square", "500000", True),
    ("cut-a-sheet", "600 500", True),
    ("three-steps", "4000 4000 2", False),
    ("ends-of-a-row", f"6000 {' '.join(str(i * i * 7919 % 1000) for i in range(6000))}", False),
    (
        "chase",
        f"700 699 {' '.join(f'{v} {v * v * 7919 % 1000 % v}' for v in range(1, 700))}",
        False,
    ),
    ("delete-a-palindrome", "AACCCBCCABCCBBAACBABCCBB", False),
    ("shrink-a-pair", "23 51 54 58 77 86 95 98", False),
]


def random_lines(count: int, width: int, most: int) -> str:
    rng = random.Random(1)
    rows = (" ".join(str(rng.randint(1, most)) for _ in range(width)) for _ in range(count))
    return "\n".join(rows) + "\n"


def judge() -> None:
    inputs = {
        "five-pile": random_lines(500_000, 5, 10**18),
        "sand": "2000000\n" + random_lines(2_000_000, 2, 10**9),
    }
    for problem, text in inputs.items():
        source = WORK / f"{problem}.txt"
        source.write_text(text)
        peer = [baseline(problem.replace("-", "_"))]
        runs = compare_cores(f"judge {problem}", [NIMWIT, "judge", problem], peer, 15, source)
        require(len({run.digest for run in runs}) == 1, "all print the same bytes")
        copy = [baseline("copy"), str((WORK / "output").stat().st_size)]
        compare("Only its reading and writing, in C++", copy, peer, 15, source)


def batches() -> None:
    source = WORK / "positions.txt"
    source.write_text(random_lines(2_000_000, 5, 10**18))
    command = [NIMWIT, "solve", "five-pile", "--moves", "0"]
    alone("solve five-pile --moves 0, 2,000,000 positions", command, source)
    for game, width in [("five-pile", 5), ("wythoff", 2), ("sand", 2), ("kayles", 1)]:
        source.write_text(random_lines(100_000, width, 10**18))
        alone(f"solve {game}, 100,000 positions, with 20 moves", [NIMWIT, "solve", game], source)


def proofs() -> None:
    peer = ["mona", "-q", str(ROOT / "bench" / "baselines" / "five_pile.mona")]
    command = [NIMWIT, "prove", "five-pile", "--grundy"]
    ours, theirs = compare("prove five-pile --grundy, beside MONA", command, peer, 21)
    require("proved:" in ours.ending and "Formula is valid" in theirs.ending, "both prove it")
    commands = {game: [NIMWIT, "prove", *game.split()] for game in PROVED_IN_A_SECOND}
    runs = {game: run_once(command, None) for game, command in commands.items()}
    require(all(run.ending.startswith("proved:") for run in runs.values()), "each is proved")
    slowest = max(runs, key=lambda game: runs[game].seconds)
    alone(f"prove {slowest}, the slowest of {len(runs)} games", commands[slowest])


def provable(name: str) -> str:
    """A game of tests/provable, or else a built-in one."""
    path = ROOT / "tests" / "provable" / f"{name}.game"
    return str(path) if path.exists() else name


def hard_proofs() -> None:
    # `prove` exits with an error unless there is a proof.
    for name, *options in map(str.split, HARD_PROOFS):
        command = [NIMWIT, "prove", provable(name), *options, "--time", "30"]
        alone(" ".join(["prove", name, *options]), command)
    source = WORK / "piles.txt"
    for name, before in LONG_ARRAYS:
        source.write_text(before + random_lines(1, 200_000, 10**9))
        command = [NIMWIT, "solve", provable(name)]
        answer = run_once([*command, "--moves", "0"], source).ending
        require(answer == "win (proved)\n", f"{name} is won, by a proof")
        alone(f"solve {name}, 200,000 piles, with 20 moves", command, source)


def heaps() -> None:
    peer = WORK / "bin" / "ogsolve"
    if not peer.exists():
        install = ["cargo", "install", "ogsolve", "--version", "0.0.7", "--root", str(WORK), "-q"]
        subprocess.run(install, env=os.environ | {"RUSTFLAGS": "-C target-cpu=native"}, check=True)
    ratios = []
    for code, heap, method in OCTAL_GAMES:
        command = [NIMWIT, "solve", f"octal:{code}", str(heap), "--grundy", "--moves", "1"]
        other = [str(peer), code, "-n", str(heap), "-m", method]
        ours, one_core, theirs = compare_cores(
            f"{code} to {heap:,}, beside `ogsolve -m {method}`", command, other, 3
        )
        value = re.findall(r"Grundy value (\d+)", ours.ending)[0]
        require(f"nimber of {heap}: {value} " in theirs.ending, "both find the same value")
        ratios.append((theirs.seconds / ours.seconds, theirs.seconds / one_core.seconds))
    every, one = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
    print(f"| Geometric mean of those | | | {every:.1f} | {one:.1f} |")


def long_code() -> None:
    digits, heap = "671777220317300032736226247720", "50000"
    command = [NIMWIT, "table", f"octal:0.{digits}", "--max", heap, "--grundy", "--format", "bfile"]
    peer = [baseline("long_octal"), digits, heap]
    ours, theirs = compare("table of an octal code of 30 digits to 50,000", command, peer, 5)
    require(ours.digest == theirs.digest, "both print the same bytes")


def periods() -> None:
    for row in (ROOT / "tests" / "corpus" / "periods.tsv").read_text().splitlines()[1:]:
        code, period, preperiod = row.split()
        if int(preperiod) > 10_000:
            command = [NIMWIT, "prove", f"octal:{code}", "--grundy", "--time", "600"]
            found = alone(f"prove octal:{code} --grundy", command, runs=1).ending
            require(f"period {period} from heap {preperiod} on" in found, f"the period of {code}")


def search() -> None:
    command = [NIMWIT, "count", "three-pile-wythoff", "--max"]
    peer = [baseline("three_pile_wythoff"), "250"]
    ours, theirs = compare("count three-pile-wythoff --max 250", [*command, "250"], peer, 3)
    require(ours.ending.split()[0] == theirs.ending.strip(), "both count the same")
    euler = ["1000", "--where", "p[0] <= p[1] <= p[2]", "--sum", "sum(p)", "--time", "120"]
    found = alone("Project Euler 260", [*command, *euler], runs=1)
    require("sum 167542057" in found.ending, "the published answer")


def beside_plain_search(game: str, position: str, grundy: bool) -> tuple[float, float, float]:
    """Prints a row. Returns the time, that on one core and the memory, as multiples of the peer's."""
    rules = str(ROOT / "bench" / "games" / f"{game}.game")
    command = [NIMWIT, "solve", rules, *position.split(), "--moves", "0", "--exact"]
    command += ["--time", "120", "--grundy"] if grundy else ["--time", "120"]
    # Otherwise take-a-square's time varies by half with where its inner loop happens to lie.
    peer = [baseline(game.replace("-", "_"), "-falign-loops=64"), *position.split()]
    ours, one, theirs = on_every_core_and_one(command, peer, 15)
    pattern = r"Grundy value (\d+)" if grundy else r"^(win|lose|draw)\b"
    answer = re.findall(r"\nscore (\S+)", ours.ending) or re.findall(pattern, ours.ending)
    require(answer == theirs.ending.split(), f"both find the same answer in {game}")
    ratios = (
        ours.seconds / theirs.seconds,
        one.seconds / theirs.seconds,
        ours.mebibytes / theirs.mebibytes,
    )
    shown = position if len(position) < 40 else f"of size {position.split()[0]}"
    print(f"| {game} {shown} | {ours} | {theirs} | {as_cells(ratios)} |", flush=True)
    return ratios


def as_cells(ratios: Iterable[float]) -> str:
    return " | ".join(f"{ratio:.2f}" for ratio in ratios)


def general_search() -> None:
    print("\n| Position | nimwit | Peer | Time / peer's | On one core | Memory / peer's |")
    print("|---|---|---|---|---|---|")
    rows = [beside_plain_search(*row) for row in SEARCHED_GAMES]
    means = (statistics.geometric_mean(column) for column in zip(*rows, strict=True))
    print(f"| Geometric mean | | | {as_cells(means)} |")


def problems() -> None:
    judge_problems(NIMWIT, "cpp")


def conjectures() -> None:
    measure_conjectures(NIMWIT)


def browser() -> None:
    subprocess.run([ROOT / "web" / "build"], check=True, stdout=sys.stderr)
    subprocess.run(["node", ROOT / "web" / "bench.js"], check=True)


SHARING_A_TABLE = [judge, batches, proofs, hard_proofs, heaps, long_code, periods, search]
# These come last, since their tables have columns of their own.
WITH_OWN_TABLES = [general_search, problems, conjectures, browser]
SUITES = {suite.__name__: suite for suite in SHARING_A_TABLE + WITH_OWN_TABLES}


def main() -> None:
    names = sys.argv[1:] or list(SUITES)
    require(all(name in SUITES for name in names), f"each suite is one of {', '.join(SUITES)}")
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    WORK.mkdir(exist_ok=True)
    if any(SUITES[name] in SHARING_A_TABLE for name in names):
        print("| Job | nimwit | Peer | Times as fast | On one core |\n|---|---|---|---|---|")
    for name, suite in SUITES.items():
        if name in names:
            suite()


if __name__ == "__main__":
    main()
