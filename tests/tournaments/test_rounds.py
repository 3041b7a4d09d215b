import os

import pytest

from mazekit import generate, play
from mazekit.errors import InternalError
from mazekit.game.result import Limits
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.tournaments.execution.batches import GameRange
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.execution.rounds import Rounds
from mazekit.tournaments.execution.workers import parallel_map

BOARD = generate("random", 6)


def test_a_round_that_is_left_does_not_leak_into_the_next():
    greedy = parse_entrant("greedy")
    with LocalPool(2) as pool:
        rounds = Rounds(pool, 3, Limits())
        endless = rounds.stream([(greedy, [GameRange(0, generate("empty", 9), range(10**8))])])
        next(endless), endless.close()
        (result,) = rounds.play([greedy], [(BOARD, range(2, 6))])
    expected = [play(BOARD, "greedy", seed=3, repeat=repeat).queries for repeat in range(2, 6)]
    assert result.queries[0].tolist() == expected


def test_any_work_can_be_shared_out_and_its_failures_are_ours():
    with LocalPool(2) as pool:
        assert dict(parallel_map(abs, [-1, 0, -3], pool)) == {0: 1, 1: 0, 2: 3}
        with pytest.raises(InternalError, match="TypeError"):
            list(parallel_map(abs, ["text"], pool))
        with pytest.raises(InternalError, match="keep dying"):
            list(parallel_map(os._exit, [1], pool))
