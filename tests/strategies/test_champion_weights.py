"""Playing a weights file by name, and refusing one that would mislead the kernels."""

import numpy as np
import pytest

from mazekit.errors import InputError
from mazekit.game.seeds import game_seeds
from mazekit.game.simulate import play
from mazekit.generators.kinds import generate
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.strategies.champion.player import COMPACT, DEFAULTS, Champion
from mazekit.strategies.champion.weights import shipped_path


def choices_of(strategy):
    board, choices = generate("random", 14, 0.1), []
    play(board, strategy, game_seeds(0, board), record=choices.append)
    return choices


@pytest.mark.parametrize("model", DEFAULTS)
def test_a_file_is_played_by_name(tmp_path, model):
    (tmp_path / "mine.npz").write_bytes(shipped_path(model).read_bytes())
    make = parse_entrant("champion:weights=mine.npz", folder=tmp_path).maker()
    assert choices_of(make()) == choices_of(Champion(model=model))


def test_refuses_an_unknown_model():
    with pytest.raises(InputError, match="compact"):
        Champion(model="compat")


@pytest.mark.parametrize(
    "name, change, message",
    [
        ("format", lambda _: 3, "format 3"),
        ("features", lambda _: "0123abcd", "expects the features 0123abcd"),
        ("value0", lambda layer: layer[1:], "damaged"),
        ("value1", lambda layer: layer[:, :-1], "damaged"),
        ("price0", np.ravel, "damaged"),
        ("usual", lambda table: table[1:], "damaged"),
        ("usual", lambda table: -table, "damaged"),
        ("value_steps", lambda steps: steps * np.nan, "damaged"),
        ("value_steps", lambda steps: steps[:0], "damaged"),
    ],
)
def test_refuses_a_file_that_does_not_fit(tmp_path, name, change, message):
    with np.load(shipped_path(COMPACT)) as stored:
        np.savez(tmp_path / "other.npz", **{**stored, name: change(stored[name])})
    with pytest.raises(InputError, match=message):
        Champion(weights=str(tmp_path / "other.npz"))


@pytest.mark.parametrize("length", [None, 0, 3, 5000])
def test_refuses_a_missing_or_cut_file(tmp_path, length):
    if length is not None:
        (tmp_path / "cut.npz").write_bytes(shipped_path(COMPACT).read_bytes()[:length])
    with pytest.raises(InputError, match=r"cut\.npz"):
        Champion(weights=str(tmp_path / "cut.npz"))
