"""The solver and the simulator, each checked by the other."""

import numpy as np
import pytest

from mazekit.errors import InputError
from mazekit.game.board_file import parse_board
from mazekit.game.seeds import game_seeds
from mazekit.game.simulate import play
from mazekit.generators.kinds import generate
from mazekit.optimum.table import cached_optimum
from mazekit.progress import Silent
from mazekit.strategies.optimal import Optimal


@pytest.mark.parametrize(
    "text",
    ["3 ... ... ... 2 2 1 3", "4 .... .... .... .... 3 2 1 1", "4 ##.# #.## .### ##.. 4 3 2 2"],
)
def test_the_simulated_mean_is_the_solved_value(text):
    board = parse_board(text)
    Optimal.prepare([board], Silent())
    queries = [play(board, Optimal(), game_seeds(0, board, game)).queries for game in range(4000)]
    standard_error = np.std(queries) / np.sqrt(len(queries))
    assert standard_error < 0.025 * np.mean(queries)
    assert np.mean(queries) == pytest.approx(cached_optimum(board), abs=3 * standard_error)


def test_an_unprepared_game_solves_its_own_table(empty_cache):
    board = generate("full", 3)
    assert play(board, Optimal(), game_seeds(0, board)).outcome == "solved"
    assert cached_optimum(board) > 1


def test_a_large_board_is_refused():
    with pytest.raises(InputError, match="too large"):
        Optimal.prepare([generate("random", 6)], Silent())
