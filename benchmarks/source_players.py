"""What a cached build adds to a command: a game of a source file, beside one of its binary.

python benchmarks/source_players.py

The binary is the very one that the cache holds. The target is under 50 ms.
"""

import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.entrants.program import is_source
from mazekit.progress import Silent

EXAMPLES = Path(__file__).parent.parent / "examples"
SOURCE = "planner.cpp"
ROUNDS = 41


def milliseconds(strategy: str) -> tuple[float, float]:
    """Wall time and CPU time."""
    command = [sys.executable, "-m", "mazekit", "play", "sample.txt", "--strategy", strategy]
    began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=EXAMPLES, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (time.perf_counter() - began), 1000 * (sum(after[:2]) - sum(before[:2]))


def main() -> None:
    entrant = parse_entrant(SOURCE, folder=EXAMPLES)
    assert is_source(entrant)
    binary = entrant.build(Silent()).folder / "player"
    rounds = [(milliseconds(SOURCE), milliseconds(f"exec:{binary}")) for _ in range(ROUNDS)]
    for at, clock in enumerate(("wall", "CPU")):
        source, program = (statistics.median(pair[i][at] for pair in rounds) for i in (0, 1))
        print(
            f"{clock}: {source:.0f} ms beside {program:.0f} ms; it adds {source - program:.0f} ms"
        )


if __name__ == "__main__":
    main()
