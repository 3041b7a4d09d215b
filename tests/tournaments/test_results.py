import tracemalloc

import numpy as np

from mazekit import GameResult, Outcome, generate
from mazekit.game.result_arrays import GameResults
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


def test_pending_games_are_the_gaps():
    results = results_for(10)
    results.add(crashes(2, 3))
    results.add(crashes(8, 5))
    assert [stretch.repeats for stretch in results.pending(0)] == [range(2), range(5, 8)]
