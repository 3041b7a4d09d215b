import json
import shlex

import numpy as np
import pytest

from mazekit import InputError
from mazekit.api.comparison import compare, run_duel
from mazekit.tournaments.analysis.statistics import SamplingDesign
from mazekit.tournaments.duel import schedule
from mazekit.tournaments.duel.sequential import look
from mazekit.tournaments.storage.folder import RunFolder

PLAYERS = """
class Twin:
    def choose_coin(self, state): return state.rng.choice(["COIN2", "COIN1"])
    def choose_die(self, state, action): return state.rng.choice(["DICE1", "DICE2"])

class Crasher(Twin):
    def choose_die(self, state, action):
        assert state.seed % 20, "boom"
        return "DICE2"
"""


@pytest.fixture
def fight(invoke, tmp_path):
    (tmp_path / "p.py").write_text(PLAYERS)

    def run(*words, code=0):
        flags = "--no-report", "--json", *["-j1"] * ("-j2" not in words)
        said = invoke("duel", *words, *flags, code=code)
        return said if code == 2 else json.loads(said)

    return run


def test_verdicts_and_exit_codes(fight, invoke, sample):
    won = fight("greedy", "random", "--size", 10, "--out", "won")
    assert (won["verdict"], won["luck"]) == ("a", False)
    assert won["ratio"]["low"] < won["ratio"]["value"] < won["ratio"]["high"] < 1
    compared = json.loads(invoke("compare", "won", "--json"))
    assert (compared["games"], compared["ratio"]["value"]) == (won["games"], won["ratio"]["value"])
    lost = fight("random", "greedy", "--size", "5-10", "--metric", "geomean", code=1)
    assert (lost["verdict"], lost["metric"]) == ("b", "geomean")
    assert fight("random", "random", "--size", 5, "--margin", "10%")["verdict"] == "equal"
    open_ended = fight("random", "p.py:Twin", "--boards", sample, "--max-games", 130, code=3)
    assert (open_ended["verdict"], open_ended["games"]) == ("undecided", 130)


def test_neither_jobs_nor_an_interruption_change_a_duel(fight, invoke, data_files, monkeypatch):
    words = "markov", "markov:rounds=2", "--size", 5, "--max-games", 190
    whole = fight(*words, "--out", "whole", "-j2", code=3)
    assert whole["luck"]

    def interrupt(plan, *terms, next_round=schedule.next_round):
        if len(plan.boards) > schedule.FIRST_GAMES:
            raise KeyboardInterrupt
        return next_round(plan, *terms)

    with monkeypatch.context() as patch:
        patch.setattr(schedule, "next_round", interrupt)
        said = invoke("duel", *words, "--out", "broken", "--no-report", "-j1", code=130)
    assert "120 games: A / B" in said
    resumed = json.loads(invoke(*shlex.split(said.splitlines()[-1])[1:], "--json", code=3))
    assert resumed == {**whole, "run": "broken"}
    assert data_files("broken") == data_files("whole")


def test_a_resume_goes_on_with_the_same_duel_only(fight, invoke, tmp_path):
    words = "random", "random", "--size", 5, "--out", "run"
    fight(*words, "--max-games", 130, code=3)
    assert fight(*words, "--resume", "--max-games", 200, code=3)["games"] == 200
    assert fight("--resume", "--out", "run", "--margin", 0.2)["games"] == 200
    boards = RunFolder(tmp_path / "run").read_results().plan.boards
    assert len({entry.name for entry in boards}) == 200
    invoke("tournament", "--strategy", "random", "--size", 5, "--out", "other", "--no-report")
    for flags, complaint in (
        ([*words], "already holds a run"),
        ([*words, "--resume", "--size", 10], "on other boards"),
        ([*words, "--resume", "--seed", 1], "seed was 0"),
        (["random", "greedy", "--out", "run", "--resume"], "the players of run are"),
        (["random", "greedy", "--out", "other", "--resume"], "holds no duel"),
        (["random", "greedy", "--margin", 3], "such as 0.03"),
        (["random", "greedy", "--suite", "tiny", "--max-games", 9], "too few for 240 boards"),
        (["random"], "Name two strategies"),
    ):
        assert complaint in fight(*flags, code=2)


def test_a_crash_ends_it_at_once_with_the_same_replay(fight, invoke, tmp_path):
    words = "random", "p.py:Crasher", "--size", 5, "--overwrite", "--out", "run"
    found = fight(*words, code=1)
    assert RunFolder(tmp_path / "run").read_results(whole=False).count_pending()
    assert fight(*words, "-j2", code=1) == found == fight("--resume", "--out", "run", code=1)
    assert (found["verdict"], found["failure"]["strategy"]) == ("undecided", "p.py:Crasher")
    assert "boom" in invoke(*shlex.split(found["failure"]["replay"])[1:], code=1)


def test_a_group_with_few_boards_is_played_more_often(fight, tmp_path):
    words = "--size", 5, "--density", 0, "--margin", 0.001, "--max-games", 3000, "--out", "run"
    fight("random", "random", *words, code=3)
    assert RunFolder(tmp_path / "run").read_results().plan.games > 1


def test_from_python(tmp_path):
    terms = {"size": 10, "jobs": 1, "progress": False}
    won = run_duel("<new>=greedy", "random", **terms)
    assert (won.verdict, won.run) == ("a", None)
    assert "&lt;new&gt; is better" in won._repr_html_()
    run = run_duel("greedy", "random", out=tmp_path / "run", **terms).run
    assert compare(run).ratio.value == won.ratio.value
    assert compare(run, "random", "greedy", other_run=run, metric="geomean").verdict == "b"
    for key, value, complaint in (
        ("margin", 0, "margin must be above 0"),
        ("max_games", 0.5, "max_games must be a whole number"),
        ("metric", "median", "unknown metric"),
        ("out", run, "overwrite=True"),
    ):
        with pytest.raises(InputError, match=complaint):
            run_duel("greedy", "random", **{key: value})


def simulate(population, random, ratio, margin, most, lost=0):
    boards = random.integers(400, size=most)
    a, b = (population[0, boards, random.integers(150, size=most)][:, None] for _ in "ab")
    a, b = (np.where(random.random(s.shape) < lost, 10**6, s) for s in (a * ratio, b))
    games = schedule.FIRST_GAMES
    while games <= most:
        design = SamplingDesign(np.arange(games), np.zeros(games, int))
        verdict, _ = look("mean", margin, design, [], a[:games], b[:games])
        if verdict != "undecided":
            break
        games = schedule.grown(games)
    return verdict, games


@pytest.mark.parametrize("lost", [0, 0.005])
def test_equal_players_are_rarely_told_apart(population, lost):
    random = np.random.default_rng(0)
    verdicts = [simulate(population, random, 1, 0.03, 3000, lost)[0] for _ in range(150)]
    assert np.isin(verdicts, ["a", "b"]).mean() <= 0.05


def test_three_margins_take_under_a_quarter_of_the_fixed_size(population):
    random, games = np.random.default_rng(1), population[0]
    fixed_size = 2 * games.var(axis=1).mean() * (2.8 / (0.05 * games.mean())) ** 2
    verdicts, taken = zip(
        *(simulate(population, random, 0.85, 0.05, 20_000) for _ in range(40)), strict=True
    )
    assert set(verdicts) == {"a"}
    assert np.mean(taken) < fixed_size / 4
