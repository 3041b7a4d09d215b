"""`maze tune` on examples/planner.cpp, against another way to tune that gets twice the games.

    python benchmarks/tuning_planner.py [--rival 'OTHER/bin/maze tune'] [--seeds 10] [--budget 750]

Both commands really run, on boards of size 10. The best candidate of each then plays the same
boards, which no tuning has seen, and its luck-adjusted mean is its result. With --out, a stopped
benchmark goes on where it was.
"""

import argparse
import json
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from mazekit import generate, run_tournament
from mazekit.generators.suites import DENSITIES
from mazekit.progress import Silent
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.luck import LuckMeter
from mazekit.tournaments.storage.folder import RunFolder

PLANNER = Path(__file__).parent.parent / "examples" / "planner.cpp"
RANGES_AND_STARTS = {
    "base": ("10..1000:log", 30),
    "slope": ("0.5..50:log", 2),
    "wear": ("0.03..10:log", 1),
    "reward": ("0.1..30:log", 1),
    "horizon": ("5..100:log", 40),
}
SIZE, MAX_QUERIES, JUDGED_GAMES = 10, 5000, 200
FIRST_SEED, FIRST_JUDGING_SEED = 500, 900


def tuned(command: str, program: Path, budget: int, seed: int, out: Path) -> Any:
    flags = [f"--{name} {{{name}}}" for name in RANGES_AND_STARTS]
    words = [*shlex.split(command), " ".join([f"exec:{shlex.quote(str(program))}", *flags])]
    for name, (values, start) in RANGES_AND_STARTS.items():
        words += [f"--param={name}={values}", f"--start={name}={start}"]
    words += [f"--size={SIZE}", f"--max-queries={MAX_QUERIES}", f"--budget={budget}", "--jobs=1"]
    words += [f"--seed={seed}", f"--out={out}", "--overwrite", "--json"]
    return json.loads(subprocess.run(words, check=True, capture_output=True).stdout)


def judged(strategy: str, seed: int, out: Path) -> float:
    boards = [generate("random", SIZE, DENSITIES[n % 5], seed, n) for n in range(JUDGED_GAMES)]
    run_tournament(
        [strategy],
        boards=boards,
        games=1,
        seed=seed,
        max_queries=MAX_QUERIES,
        jobs=1,
        out=out,
        overwrite=True,
        progress=False,
    )
    with LocalPool(1) as pool:
        meter = LuckMeter(pool, Silent(), exact=False, keep=False)
        return float(meter.adjusted(RunFolder(out).read_results(), 0).queries.mean())


def result(command: str, program: Path, budget: int, number: int, out: Path) -> list[float]:
    """The best candidate's mean, and whether the tuning itself showed a gain."""
    if not (file := out.with_suffix(".json")).exists():
        found = tuned(command, program, budget, FIRST_SEED + number, out)
        mean = judged(found["strategy"], FIRST_JUDGING_SEED + number, out / "judged")
        file.write_text(json.dumps([mean, (found["ratio"]["high"] or 1) < 1]))
    return list(json.loads(file.read_text()))


def main(rival: str, seeds: int, budget: int, out: Path) -> None:
    out.mkdir(exist_ok=True)
    if not (program := out.absolute() / "planner").exists():
        subprocess.run(["c++", "-O2", PLANNER, "-o", program], check=True)
    sides = {"ours": ("maze tune", budget), "rival": (rival, 2 * budget)}
    results = np.array(
        [
            [result(c, program, b, n, out / f"{name}-{n}") for name, (c, b) in sides.items()]
            for n in range(seeds)
        ]
    )
    for (command, games), (means, gains) in zip(
        sides.values(), results.transpose(1, 2, 0), strict=True
    ):
        print(f"{command}, {games:,} games: {np.round(means, 1)}")
        print(f"  mean {means.mean():.1f}; a gain was shown in {gains.sum():.0f} of {seeds}")
    logs = np.log(results[:, 0, 0] / results[:, 1, 0])
    error = logs.std(ddof=1) / np.sqrt(seeds)
    print(f"ours over the rival's: {np.exp(logs.mean()):.3f} +- {error:.3f} (one standard error)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rival", default="maze tune --no-luck")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--budget", type=int, default=750)
    parser.add_argument("--out", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(given.rival, given.seeds, given.budget, given.out or Path(scratch))
