"""How often luck moves the title of best version, and what a project's earlier runs cost.

python benchmarks/title.py luck [TRIALS]       equal versions, simulated from real games
python benchmarks/title.py history [RUNS] [LARGE_RUNS]     whole commands, with and without runs
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from real_games import GROUPS, draw_boards, draw_games, population

from mazekit.cli.group import maze
from mazekit.game.result import Limits
from mazekit.generators.suites import load_suite
from mazekit.tournaments.analysis.sequential import DEFAULT_MARGIN, sequential_test
from mazekit.tournaments.analysis.statistics import SamplingDesign, Values
from mazekit.tournaments.project.history import PairedGap
from mazekit.tournaments.project.title import gap_between, leads_over_all
from mazekit.tournaments.setup.plan import Indices, Plan
from mazekit.tournaments.storage.folder import RunFolder

ROOT = Path(__file__).resolve().parent.parent
RANDOM = np.random.default_rng(11)
TRIES = 20
DUEL_ROUNDS = [len(GROUPS) * round(8 * 1.25**step) for step in range(21)]
"""From 120 games to about 10,000."""


@cache
def duel_layout(games: int) -> tuple[SamplingDesign, list[Indices]]:
    groups = [np.arange(first, games, len(GROUPS)) for first in range(len(GROUPS))]
    return SamplingDesign(np.arange(games), np.arange(games) % len(GROUPS)), groups


def duel(a: Values, b: Values) -> PairedGap:
    """It stops at the first lead, which favours a lucky challenger."""
    for games in DUEL_ROUNDS:
        layout = duel_layout(games)
        verdict, ratio = sequential_test("mean", DEFAULT_MARGIN, *layout, a[:games], b[:games])
        if verdict != "undecided":
            break
    return PairedGap(games, ratio, verdict)


def tournaments(games: Values, plan: Plan) -> Iterator[tuple[int, PairedGap]]:
    """A challenger that does not repeat itself is scored again and again on the same boards."""
    boards = draw_boards(RANDOM, games, len(plan.boards) // len(GROUPS))
    holder = draw_games(RANDOM, games, boards, plan.games).reshape(-1, plan.games)
    for _ in range(TRIES):
        challenger = draw_games(RANDOM, games, boards, plan.games).reshape(holder.shape)
        yield 0, gap_between(plan, challenger, holder)


def duels(games: Values, has_new_seeds: bool) -> Iterator[tuple[int, PairedGap]]:
    """Under one seed, the boards and the holder's games stay, and only the challenger's vary."""

    def play(boards: Values) -> Values:
        return draw_games(RANDOM, games, boards, 1).transpose(1, 0, 2).reshape(-1, 1)

    for attempt in range(TRIES):
        if has_new_seeds or not attempt:
            boards = draw_boards(RANDOM, games, DUEL_ROUNDS[-1] // len(GROUPS))
            holder = play(boards)
        yield attempt if has_new_seeds else 0, duel(play(boards), holder)


def luck(trials: int = 400) -> None:
    games = population("greedy", boards=100, repeats=40)
    plan = Plan((), tuple(load_suite("quick")), 2, 0, Limits())
    ways: dict[str, Callable[[], Iterator[tuple[int, PairedGap]]]] = {
        "tournaments": lambda: tournaments(games, plan),
        "duels of a version that does not repeat": lambda: duels(games, has_new_seeds=False),
        "duels with new seeds": lambda: duels(games, has_new_seeds=True),
    }
    for label, tries_of in ways.items():
        first = ever = passes = 0
        for _ in range(trials):
            tries = list(tries_of())
            won = [
                gap.verdict == "a" and leads_over_all(tries[: at + 1], repeats=False)
                for at, (_, gap) in enumerate(tries)
            ]
            first, ever = first + won[0], ever + any(won)
            passes += any(gap.verdict == "a" for _, gap in tries)
        print(
            f"{label}: the title moves in {first / trials:.1%} of first tries, and in "
            f"{ever / trials:.1%} of series of {TRIES}; one try alone passes in "
            f"{passes / trials:.1%} of them",
            flush=True,
        )


def new_project(folder: Path) -> Path:
    """With one run, so that it has a best version."""
    folder.mkdir()
    shutil.copy(ROOT / "examples/planner.cpp", folder / "sol.cpp")
    (folder / "maze.yaml").write_text("solution: sol.cpp\nsize: 5\ndensity: 0.3\ngames: 1\n")
    os.chdir(folder)
    maze.main(["tournament"], standalone_mode=False)
    return folder


def add_versions(count: int) -> None:
    """Each is played, as a user would."""
    for number in range(count):
        words = ["tournament", f"sol.cpp --base {31 + number}", "--no-report", "--no-recheck"]
        maze.main([*words, "-j1", "--out", f"runs/{number}"], standalone_mode=False)


def add_large_runs(count: int) -> None:
    """Copies of one run of 4,000 boards under other labels, which the first command must read."""
    words = ["tournament", "greedy", "--suite=standard", "--games=1", "--out=runs/large"]
    maze.main([*words, "--size=5-40", "--density=0,0.1,0.3,0.5,0.8"], standalone_mode=False)
    manifest = RunFolder(Path("runs/large")).read_manifest()
    for number in range(1, count):
        copy = RunFolder(Path(f"runs/large-{number}"))
        copy.path.mkdir()
        os.link("runs/large/journal.bin", copy.journal)
        origin = replace(manifest.origin, label=str(number))
        copy.manifest.write_text(replace(manifest, origin=origin).text())


def seconds(folder: Path, words: list[str]) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "mazekit", *words]
    subprocess.run(command, cwd=folder, input=b"", capture_output=True, check=True)
    return time.perf_counter() - began


def history(runs: int = 1000, large_runs: int = 300) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        shown, sys.stdout = sys.stdout, (Path(scratch) / "output").open("w")
        empty = new_project(Path(scratch, "empty"))
        many = new_project(Path(scratch, "many"))
        add_versions(runs)
        large = new_project(Path(scratch, "large"))
        add_large_runs(large_runs)
        sys.stdout = shown
        print(f"reading {large_runs} large runs once: {seconds(large, ['runs']):.1f} s")
        one_game = ["tournament", "--boards", str(ROOT / "examples/sample.txt")]
        for label, folder in ((f"{runs:,} versions", many), (f"{large_runs} large runs", large)):
            for words in (["runs"], ["play", "sol.cpp@best"], ["tournament"], one_game):
                pairs = [(seconds(folder, words), seconds(empty, words)) for _ in range(5)]
                full, bare = map(statistics.median, zip(*pairs, strict=True))
                name = " ".join(words[:2])
                print(f"{label}, maze {name}: {full:.2f} s, {full - bare:+.2f} s", flush=True)


if __name__ == "__main__":
    {"luck": luck, "history": history}[sys.argv[1]](*map(int, sys.argv[2:]))  # type: ignore[operator]
