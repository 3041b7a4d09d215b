import tracemalloc

import numpy as np
import pytest

from mazekit import GameResult, Outcome, generate, read_board
from mazekit.game.result import GameResults
from mazekit.game.seeds import game_seeds
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.progress import Silent
from mazekit.tournaments.execution.batches import BatchResult, RangeResults
from mazekit.tournaments.setup.plan import make_plan
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.results import Results


def results_for(games):
    settings = Settings(
        strategies=(parse_entrant("random"),), boards=(generate("empty", 5),), games=games
    )
    return Results(make_plan(settings, Silent()))


def crashes(first, count):
    repeats = range(first, first + count)
    faults = {r: GameResult(0, Outcome.CRASHED, "died", f"{r:2000}") for r in repeats}
    played = GameResults(np.ones(count, np.int32), np.full(count, 3, np.uint8), faults)
    return BatchResult("random", [RangeResults(0, first, played)], 0)


def test_memory_does_not_grow_with_failures():
    results = results_for(50_000)
    tracemalloc.start()
    for first in range(0, 50_000, 100):
        results.add(crashes(first, 100))
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 4_000_000
    assert results.loss(0, 0, 49_999).outcome is Outcome.CRASHED


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", [[], ["--sandbox"]])
def test_each_game_has_its_own_time_and_memory(
    invoke, rows_of_csv, tmp_path, root, sample, sandbox
):
    first = game_seeds(0, read_board(sample), 0).player
    heavy = (
        "x = b'x' * (60 << 20); t = time.process_time()\n{0}while time.process_time() < t + 0.2: 0"
    )
    (tmp_path / "solution.py").write_text((root / "examples/solution.py").read_text())
    (tmp_path / "bot.py").write_text(
        f"import os, time, solution\nif os.environ['MAZE_SEED'] == '{first}':\n"
        f" {heavy.format(' ')}\nsolution.main()"
    )
    (tmp_path / "mine.py").write_text(
        f"import time\nclass Mine:\n def choose_die(self, state, action): return 'DICE2'\n"
        f" def choose_coin(self, state):\n  if (state.seed, state.queries) == ({first}, 0):\n"
        f"   {heavy.format('   ')}\n  return state.rng.choice(['COIN1', 'COIN2'])"
    )
    entrants = "--strategy=exec:python3 -S bot.py", "--strategy=mine.py:Mine"
    flags = "--games=2", "--jobs=1", "--no-report", "--no-recheck", "--out=run", *sandbox
    invoke("tournament", "--boards", sample, *entrants, *flags)
    games = rows_of_csv("run/resources.csv")
    for large, small in (games[:2], games[2:]):
        assert float(large["cpu_seconds"]) >= 0.2
        assert float(large["cpu_seconds"]) > float(small["cpu_seconds"])
        assert 55 < float(large["peak_mb"]) - float(small["peak_mb"]) < 65


def test_pending_games_are_the_gaps():
    results = results_for(10)
    results.add(crashes(2, 3))
    results.add(crashes(8, 5))
    assert [stretch.repeats for stretch in results.pending(0)] == [range(2), range(5, 8)]
