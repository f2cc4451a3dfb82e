"""Benchmarks nimwit beside its peers: python3 bench/run.py [SUITE ...]"""

import random
import subprocess
import sys

from measure import NIMWIT, ROOT, WORK, baseline, compare, require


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
        ours, theirs = compare(f"judge {problem}", [NIMWIT, "judge", problem], peer, 9, source)
        require(ours.digest == theirs.digest, "both print the same bytes")


SUITES = {"judge": judge}


def main() -> None:
    names = sys.argv[1:] or list(SUITES)
    require(all(name in SUITES for name in names), f"each suite is one of {', '.join(SUITES)}")
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    WORK.mkdir(exist_ok=True)
    print("| Job | nimwit | Peer | Times as fast |\n|---|---|---|---|")
    for name in names:
        SUITES[name]()


if __name__ == "__main__":
    main()
