"""Classes and instances that live in no file can enter."""

import pickle
import sys
import threading
from dataclasses import replace

import pytest

from mazekit import InputError, play, read_board
from mazekit.api.objects import entrant_of
from mazekit.game.result import Limits
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.progress import Silent


def counting_class():
    class Counting:
        """It goes wrong if it is ever given a second game."""

        def __init__(self, die="DICE2"):
            self.die, self.queries = die, 0

        def choose_coin(self, state):
            assert self.queries == state.queries
            self.queries += 1
            return state.rng.choice(["COIN1", "COIN2"])

        def choose_die(self, state, action):
            return self.die

    return Counting


@pytest.mark.parametrize("arguments", [None, ("DICE1",)], ids=["class", "instance"])
def test_each_game_has_a_fresh_copy(sample, arguments):
    board, made = read_board(sample), counting_class()
    entrant = entrant_of(made(*arguments) if arguments else made).admitted([board], Silent())
    with pickle.loads(pickle.dumps(entrant.packed())).runner(Limits()) as runner:
        played = runner.play_repeats(board, 0, range(3), float("inf"))
    expected = [play(board, made(*arguments or ()), repeat=r).queries for r in range(3)]
    assert (entrant.name, played.queries.tolist()) == ("Counting", expected)
    assert not entrant.changes_since(entrant.fingerprint)


def test_a_stored_object_is_known_but_cannot_play(sample):
    made = counting_class()
    entrant = entrant_of(made(), "mine").admitted([], Silent())
    stored = replace(parse_entrant(entrant.spec, "mine"), fingerprint=entrant.fingerprint)
    with pytest.raises(InputError, match="give the object to run_tournament again"):
        stored.ready([], Silent())
    assert stored.digest == entrant.digest != entrant_of(made("DICE1")).ready([], Silent()).digest


def test_what_cannot_be_pickled_or_cannot_play_is_refused():
    with pytest.raises(InputError, match=r"cannot be pickled.* attribute die, .*lock"):
        entrant_of(counting_class()(threading.Lock()))
    with pytest.raises(InputError, match="no method choose_coin"):
        entrant_of(lambda state: "COIN1")


def test_the_users_modules_travel_with_it(tmp_path, monkeypatch):
    (tmp_path / "own_helper.py").write_text("def coin(self, state): return 'COIN1'")
    monkeypatch.syspath_prepend(tmp_path)
    methods = dict.fromkeys(["choose_coin", "choose_die"], __import__("own_helper").coin)
    entrant = entrant_of(type("Mine", (), methods))
    (tmp_path / "own_helper.py").unlink()
    monkeypatch.delitem(sys.modules, "own_helper")
    assert entrant.maker()().choose_coin(None) == "COIN1"
