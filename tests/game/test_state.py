from xml.etree import ElementTree

import numpy as np
import pytest

from mazekit import Board, GameResult, InputError, Outcome, State

BOARD = Board(("##.", "...", ".#."), (2, 2), (1, 3))


def test_a_board_can_be_made_from_a_states_parts():
    blocks = State(BOARD).blocks
    for rows in (blocks, blocks.astype(int), blocks.tolist(), "##.\n...\n.#.\n", list(BOARD.rows)):
        assert Board(rows, np.array([2, 2]), [1.0, 3]) == BOARD


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda: Board(np.full((3, 3), 2), (1, 1), (2, 2)), "rows must be"),
        (lambda: Board(np.zeros(9), (1, 1), (2, 2)), "rows must be"),
        (lambda: Board(None, (1, 1), (2, 2)), "rows must be"),
        (lambda: Board(np.zeros((3, 4)), (1, 1), (2, 2)), "4 cells"),
        (lambda: Board(BOARD.rows, 5, (2, 2)), "target must be a row and a column"),
        (lambda: Board(BOARD.rows, (2, 2), (2.5, 1)), "start must be a row and a column"),
        (lambda: State(BOARD.text()), "expected a Board"),
        (lambda: State(BOARD).after(0, 0), "action is one of SLIDE, RAM, PLACE, REMOVE, not 0"),
        (lambda: State(BOARD).after("RAM", ["N"]), "direction is one of N, S"),
        (lambda: State(BOARD).is_block(1.5, 2), "two integers"),
        (lambda: State(BOARD).is_block("1", 2), "two integers"),
    ],
)
def test_a_wrong_argument_is_named(mistake, complaint):
    with pytest.raises(InputError, match=complaint):
        mistake()


def test_boards_and_states_draw_themselves():
    moved = State(BOARD).after("SLIDE", "S")
    for drawn, pawn_y in ((BOARD, "0.5"), (moved, "2.5")):
        *_, blocks, _, target, pawn = ElementTree.fromstring(drawn._repr_svg_())
        assert blocks.get("d") == "M0 0h2v1H0zM1 2h1v1H1z"
        centres = [(shape.get("cx"), shape.get("cy")) for shape in (target, pawn)]
        assert centres == [("1.5", "1.5"), ("2.5", pawn_y)]


def test_a_results_message_cannot_command_a_terminal():
    message = GameResult(0, Outcome.CRASHED, "é\x1b]0;x\x07\r\x9b\u202e").message
    assert message == r"é\x1b]0;x\x07\r\x9b\u202e"
