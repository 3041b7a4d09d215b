import json
import math
import shlex
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazekit import InputError, generate
from mazekit.api.tournaments import tune
from mazekit.generators.suites import load_suite, named
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.progress import Silent
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.tuning.board_split import BoardSplit, sources_of
from mazekit.tournaments.tuning.curves import curves
from mazekit.tournaments.tuning.parameters import parse_range, positions, typed
from mazekit.tournaments.tuning.search import Search, proposals
from mazekit.tournaments.tuning.stages import StagePlayer
from mazekit.tournaments.tuning.state import Request
from mazekit.tournaments.tuning.template import Template
from mazekit.tournaments.tuning.tuner import open_tuning

pytest.importorskip("optuna")

PLAYER = """
class Mine:
    def __init__(self, depth=2): pass
    def choose_coin(self, state): return "COIN1"
    def choose_die(self, state, action): return "DICE2"
"""
QUICK = {"size": 5, "density": 0.3, "jobs": 1, "progress": False}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(PLAYER)


def test_the_search_finds_a_planted_best_in_noise_and_tells_what_matters():
    ranges = {"a": "0.0..1.0", "b": "0.01..100:log", "idle": "1..9", "word": "x,y,z"}
    parameters = [parse_range(*pair) for pair in ranges.items()]
    search, chance = Search(parameters, {}, seed=1), np.random.default_rng(1)

    def truth(values):
        a, b, *_ = positions(parameters, [values])[0]
        return 100 * math.exp(
            3 * (a - 0.7) ** 2 + 2 * (b - 0.25) ** 2 + 0.3 * (values["word"] != "y")
        )

    while stage := search.next_stage(4000):
        luck = chance.uniform(0.5, 2)
        scores = [
            luck * truth(v) * chance.exponential(size=stage.games).mean() for v in stage.candidates
        ]
        played, losses = len(scores) * stage.games, [None] * len(scores)
        search.stages.append(replace(stage, scores=scores, played=played, losses=losses))
    first, second, *_ = search.stages
    assert len(second.candidates) < len(first.candidates)
    assert 3900 < search.played <= 4000
    assert truth(search.best()) < 107
    effects = [curve.parameter.name for curve in curves(search, search.best(), {})]
    assert (set(effects[:2]), effects[-1]) == ({"a", "b"}, "idle")


@pytest.mark.slow
def test_a_resumed_tuning_ends_as_an_unbroken_one_whatever_the_jobs(monkeypatch, tmp_path):
    what = "markov:horizon={h},rounds={r}", {"h": "1..30:log", "r": range(1, 4)}
    options = QUICK | {"budget": 400, "metric": "geomean"}
    unbroken, play, calls = tune(*what, **options | {"jobs": 2}), StagePlayer.play, []

    def interrupted(*arguments):
        calls.append(arguments)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return play(*arguments)

    monkeypatch.setattr(StagePlayer, "play", interrupted)
    with pytest.raises(KeyboardInterrupt):
        tune(*what, **options, out="out")
    for change, complaint in (
        ({"resume": False}, "continue it with resume=True"),
        ({"seed": 5}, r"the seed was \d+ and is now 5"),
        ({"size": 10}, "the boards have changed"),
    ):
        with pytest.raises(InputError, match=complaint):
            tune(*what, **options | {"out": "out", "resume": True} | change)
    assert replace(tune(*what, jobs=1, out="out", resume=True), folder=None) == unbroken
    assert len(calls) == 1 + len(
        json.loads((tmp_path / "out/run.json").read_text())["extras"]["tuning"]["stages"]
    )
    longer = tune(*what, budget=600, jobs=1, out="out", resume=True)
    assert (longer.search_games > unbroken.search_games, longer.games) == (True, 60)


@pytest.mark.parametrize(
    ("template", "parameters", "complaint"),
    [
        ("markov:horizon={h}", {"h": "9..1"}, "first end must be below"),
        ("markov:horizon={h}", {"h": "0..9:log"}, "must start above 0"),
        ("markov:horizon={h}", {"h": "1..9:0"}, "step must be above 0"),
        ("markov:horizon={h}", {"h": "1..9:-1"}, "step must be above 0"),
        ("markov:horizon={h}", {"h": "1..9:10"}, "no larger than the range"),
        ("markov:horizon={h}", {"h": "1..1e9:1e-9"}, "too many steps"),
        ("markov:horizon={h}", {"h": "1-9"}, "expected a range such as"),
        ("markov:horizon={h}", {"h": "1..3,7"}, "expected a range such as"),
        ("markov:horizon={h}", {"h": "1,,2"}, "different values"),
        ("markov:horizon={h}", {"h": (1, 9)}, "expected a range such as"),
        ("markov:horizon={h}", {"h": "1..1e999"}, "too wide"),
        ("markov:horizon={h}", {"h": "0..9"}, "horizon"),
        ("markov:horizon={h}", {"h": "1.0..9.0"}, "whole number"),
        ("markov:horizon={h}", {"g": "1..9"}, "no range is given"),
        ("markov:horizon={h}", {"h": "1..9", "g": "1..9"}, "has no {g}"),
        ("markov:horizont={h}", {"h": "1..9"}, "did you mean 'horizon'"),
        ("markov", {}, "nothing to tune"),
        ("mine.py:Mine:dept={d}", {"d": "1..9"}, "cannot make a Mine"),
        ("mine.py:Mine:depth={d}", {"d": ["1", "2,x=3"]}, "only a program"),
        ("exec:./missing {d}", {"d": "1..9"}, "no such file"),
        ("exec:{p}", {"p": "true,no-such-program"}, "no such program"),
    ],
)
def test_a_bad_request_is_refused_before_any_game(tmp_path, template, parameters, complaint):
    with pytest.raises(InputError, match=complaint):
        tune(template, parameters, out="out", **QUICK)
    assert not (tmp_path / "out").exists()


def test_a_player_that_never_works_ends_it_and_takes_no_folder():
    for _ in range(2):
        with pytest.raises(InputError, match=r"(?s)every candidate lost.*exited with code 1"):
            tune("exec:false {x}", {"x": "1..2"}, out="out", **QUICK)


def test_a_users_file_is_not_replaced(tmp_path):
    (tmp_path / "tuning.html").write_text("mine")
    with pytest.raises(InputError, match="not from maze"):
        tune("markov:horizon={h}", {"h": "1..9"}, out=".", overwrite=True, **QUICK)


@pytest.mark.parametrize(
    "value", ["two words", "it's", '"; rm x', "~", "{y}", "$HOME", "|", "a\\b"]
)
def test_a_value_stays_one_argument(value):
    values = {"x": value, "y": "1"}
    text = f"exec:{sys.executable} --x={{x}} '{{x}}' {{y}}"
    command = parse_entrant(Template(text, values).filled(values), "name").command
    assert command[1:] == (f"--x={value}", value, "1")
    source = parse_entrant(Template("sol.cpp --x={x} {y}", values).filled(values), "name")
    assert source.arguments == (f"--x={value}", "1")
    text = "exec:sh -c './sol {x} {y} ${HOME}'"
    script = parse_entrant(Template(text, values).filled(values), "name").command[2]
    assert shlex.split(script) == ["./sol", value, "1", "${HOME}"]


@pytest.mark.parametrize(
    ("template", "given", "start"),
    [
        ("markov:horizon={h},rounds={r}", {}, "markov"),
        ("markov:horizon={h},rounds={r}", {"r": "77"}, "markov:rounds=77"),
        ("exec:true {h} {r}", {"r": "2"}, "exec:true 5 2"),
    ],
)
def test_the_start_is_the_players_default_or_the_middle(tmp_path, template, given, start):
    ranges, out = {"h": "1..9", "r": "1..9"}, Settings(out=tmp_path / "out", sizes=(range(5, 6),))
    request = Request(template=template, ranges=ranges, start=given)
    with open_tuning(request, out, Silent()) as tuner:
        assert tuner._candidates.start.spec == start


@pytest.mark.parametrize(
    ("text", "ends_and_middle"),
    [
        ("-4..4", [-4, 0, 4]),
        ("0.0..1", [0.0, 0.5, 1.0]),
        ("1e-6..1e-2:log", [1e-6, 1e-4, 1e-2]),
        ("0.1..0.5:0.1", [0.1, 0.3, 0.5]),
        ("0..1 : 0.5", [0.0, 0.5, 1.0]),
        ("-100..130:50", [-100, 0, 100]),
        ("8, 007,1", [1, "007", 8]),
    ],
)
def test_a_range_gives_values_of_its_own_type(text, ends_and_middle):
    values = [typed({"x": value})["x"] for value in parse_range("x", text).samples(3)]
    assert repr(values) == repr(ends_and_middle)


@given(st.integers(-999, 999), st.integers(1, 99), st.integers(1, 50), st.floats(0, 1))
def test_a_stepped_range_gives_only_its_steps(low, step, steps, position):
    parameter = parse_range("x", f"{low / 100}..{(low + steps * step) / 100}:{step / 100}")
    value = parameter.value_at(position)
    assert value in [str((low + n * step) / 100) for n in range(steps + 1)]
    assert value in parameter
    assert parameter.value_at(parameter.position(value)) == value


def test_the_samplers_settings_do_not_follow_optunas_defaults(monkeypatch):
    import optuna

    def proposed():
        parameters = [parse_range("x", "0.0..1.0")]
        return proposals(parameters, [{"x": f"0.{n}"} for n in range(9)], range(9), 12, seed=1)

    usual, sampler = proposed(), optuna.samplers.TPESampler
    for default in True, False:
        other = partial(sampler, constant_liar=default, multivariate=default)
        monkeypatch.setattr(optuna.samplers, "TPESampler", other)
        assert proposed() == usual


@pytest.mark.parametrize("given", [0, 3, 40])
def test_the_winner_is_measured_on_games_that_the_search_never_saw(given):
    boards = [named(str(at), generate("random", 6, index=at)) for at in range(given)]
    split = BoardSplit(sources_of(boards or load_suite("quick")), seed=0)
    searched, (measured, games) = split.for_search(0, 150), split.for_measurement(100)
    assert 90 <= len(measured) * games <= 100
    assert min(game.repeat for game in searched) >= games
    shared = {g.board for g in searched} & {e.board for e in measured if e.board.size > 5}
    assert split.has_fresh_boards == (not shared) == (given != 3)
    assert given or len({game.group for game in searched[:15]}) == 15
