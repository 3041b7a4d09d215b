import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mazekit import Action, Board, Die, Direction, State, generate
from mazekit.game.turn import advance

boards = st.builds(
    generate, st.just("random"), st.integers(3, 12), st.floats(0, 1), st.integers(0, 10**6)
)
queries = st.tuples(st.sampled_from(Action), st.sampled_from(Direction))


def test_every_shared_move(cases):
    moves = [json.loads(line) for line in (cases / "game/moves.jsonl").read_text().splitlines()]
    assert len(moves) == 400
    for move in moves:
        state = State(Board(move["rows"], move["pawn"], move["pawn"]))
        turn = advance(state, Action(move["action"]), Die.DICE2, Direction(move["direction"]))
        report = [cell for _, cell in turn.report()[:-1]]
        assert np.ravel(report).tolist() == np.ravel(move["report"]).tolist(), move
        assert (list(state.pawn), list(state.rows)) == (move["pawn_after"], move["rows_after"])


@given(boards, st.lists(queries, max_size=40))
def test_invariants(board, played):
    state = State(board)
    for action, direction in played:
        later = state.after(action, direction)
        gained = int(later.blocks.sum()) - int(state.blocks.sum())
        changed = int((later.blocks != state.blocks).sum())
        assert all(1 <= x <= board.size for x in later.pawn)
        assert not later.is_block(*later.pawn)
        assert later.queries == (state.queries if state.won else state.queries + 1)
        assert (gained, changed) in {
            Action.SLIDE: {(0, 0)},
            Action.RAM: {(0, 0), (0, 2)},
            Action.PLACE: {(0, 0), (1, 1)},
            Action.REMOVE: {(0, 0), (-1, 1)},
        }[action]
        if action in (Action.PLACE, Action.REMOVE):
            assert later.pawn == state.pawn
        again = later.after(action, direction)
        assert (again.pawn, again.rows) == (later.pawn, later.rows)
        state = later


def test_look_ahead_leaves_the_position_alone():
    state = State(Board(("...", ".#.", "..."), (1, 3), (1, 1)))
    assert state.after(Action.RAM, Direction.SE).rows == ("...", "...", "..#")
    assert (state.pawn, state.rows, state.queries) == ((1, 1), ("...", ".#.", "..."), 0)


def test_passing_over_the_target_does_not_win():
    state = State(Board(("...",) * 3, (1, 2), (1, 1)))
    assert not state.after(Action.SLIDE, Direction.E).won
    assert state.after(Action.PLACE, Direction.E).is_block(1, 2)
