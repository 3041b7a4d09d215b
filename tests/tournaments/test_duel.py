import json
import re
import shlex
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from mazekit import InputError, generate
from mazekit.api.tournaments import compare, run_duel
from mazekit.game.seeds import game_seeds
from mazekit.tournaments import luck
from mazekit.tournaments.analysis.sequential import (
    LEADER_GAMES,
    games_to_rule_out,
    loss_rate,
    most_loss_rate,
    sequential_test,
    usual_decision,
)
from mazekit.tournaments.analysis.statistics import SamplingDesign
from mazekit.tournaments.duel import duel, schedule
from mazekit.tournaments.run import ActiveRun
from mazekit.tournaments.storage.folder import RunFolder

PLAYERS = """
class Twin:
    def choose_coin(self, state): return state.rng.choice(["COIN2", "COIN1"])
    def choose_die(self, state, action): return state.rng.choice(["DICE1", "DICE2"])

class Crasher(Twin):
    def choose_die(self, state, action):
        assert state.seed % 20, "boom"
        return "DICE2"

class LateCrasher(Twin):
    def choose_coin(self, state):
        assert state.seed % 401, "boom"
        return super().choose_coin(state)

class Dawdler(Twin):
    # In one game of `every`, it stands still for its first `queries`.
    def __init__(self, every=1, queries=150): self.every, self.queries = every, queries
    def choose_coin(self, state):
        is_dawdling = state.seed % self.every == 0 and state.queries < self.queries
        return "COIN2" if is_dawdling else super().choose_coin(state)
"""


@pytest.fixture
def fight(invoke, tmp_path):
    (tmp_path / "p.py").write_text(PLAYERS)

    def run(*words, code=0):
        flags = "--no-report", "--json", *["-j1"] * ("-j2" not in words)
        said = invoke("duel", "--seed=0", *words, *flags, code=code)
        return said if code == 2 else json.loads(said)

    return run


@pytest.fixture
def with_itself(monkeypatch):
    """`random` against itself is the quickest duel that stays open."""
    monkeypatch.setattr(duel, "_is_same_version", lambda *_: False)


@pytest.fixture
def stop_after(monkeypatch):
    """Calls `stop` amid the first round that is to end with more than so many boards."""

    def arrange(boards, stop):
        def play(run, should_stop, results, original=ActiveRun.play):
            def after_batch(batch):
                if len(results.plan.boards) > boards:
                    stop()
                return should_stop(batch)

            original(run, after_batch, results)

        monkeypatch.setattr(ActiveRun, "play", play)

    return arrange


def press_ctrl_c():
    raise KeyboardInterrupt


def test_verdicts_and_exit_codes(fight, invoke, sample, with_itself):
    won = fight("greedy", "random", "--size", 10, "--out", "won")
    assert (won["verdict"], won["luck"]) == ("a", False)
    assert won["games"] == won["leader_games"] == LEADER_GAMES
    assert not won["same_version"]
    assert won["ratio"]["low"] < won["ratio"]["value"] < won["ratio"]["high"] < 1
    compared = json.loads(invoke("compare", "won", "--json"))
    assert (compared["games"], compared["ratio"]["value"]) == (won["games"], won["ratio"]["value"])
    lost = fight(
        "random", "greedy", "--size", "5-10", "--metric=geomean", "--max-games=150", code=1
    )
    assert (lost["verdict"], lost["metric"]) == ("b", "geomean")
    level = fight("random", "random", "--size", 5, "--margin", "10%", "--max-games", 200)
    assert level["verdict"] == "equal"
    open_ended = fight("random", "p.py:Twin", "--boards", sample, "--max-games", 30, code=3)
    assert (open_ended["verdict"], open_ended["games"]) == ("undecided", 30)


@pytest.mark.slow
def test_neither_jobs_nor_an_interruption_change_a_duel(
    fight, invoke, data_files, monkeypatch, stop_after
):
    words = "markov", "markov:rounds=2", "--size", 5, "--max-games", 190, "--seed", 0
    whole = fight(*words, "--out", "whole", "-j2", code=3)
    assert whole["luck"]

    play = ActiveRun.play
    stop_after(150, press_ctrl_c)
    said = invoke("duel", *words, "--out", "broken", "--no-report", "-j1", code=130)
    monkeypatch.setattr(ActiveRun, "play", play)
    assert "120 games: A / B" in said and "Undecided after 150 games each" in said
    resumed = json.loads(invoke(*shlex.split(said.splitlines()[-1])[1:], "--json", code=3))
    assert resumed == {**whole, "run": "broken"}
    assert data_files("broken") == data_files("whole")


def test_ctrl_c_ends_with_what_is_known(invoke, stop_after, tmp_path):
    stop_after(300, press_ctrl_c)
    said = invoke("duel", "greedy", "random", "--size=10", "--seed=0", "--out=run", "-j1", code=130)
    assert "120 games: A / B" in said and "left, to look for rare losses" in said
    assert "Undecided after 300 games each: greedy leads with" in said
    assert "greedy leads with" in (tmp_path / "run" / "report.html").read_text()
    stored = json.loads((tmp_path / "run" / "duel.json").read_text())
    assert (stored["verdict"], stored["obstacle"]) == ("undecided", "interrupted")
    (listed,) = json.loads(invoke("runs", ".", "--json"))
    assert listed["finished"] and listed["verdict"].startswith("undecided; greedy leads")
    with pytest.raises(KeyboardInterrupt):
        run_duel("greedy", "random", size=10, seed=0, jobs=1, progress=False)


@pytest.mark.parametrize(("boards", "games"), [(0, 0), (150, 150)])
def test_minutes_end_with_what_is_known(fight, invoke, stop_after, monkeypatch, boards, games):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(duel, "time", clock)
    stop_after(boards, lambda: setattr(clock, "monotonic", lambda: 121))
    words = "greedy", "random", "--size=10", "--seed=0", "--out=run", "-j1"
    said = invoke("duel", *words, "--minutes=2", "--max-games=240", code=3)
    assert ("after 150 games each: greedy leads" if games else "the time ran out") in said
    stopped = json.loads(Path("run/duel.json").read_text())
    assert (stopped["obstacle"], stopped["games"]) == ("minutes", games)
    assert "greedy is better" in invoke(*shlex.split(said.split("To go on: maze")[1]))


def test_a_pair_has_its_own_seed_and_repeats():
    options = {"size": 5, "max_games": 10, "jobs": 1, "progress": False}
    pair = run_duel("greedy", "random", **options)
    swapped = run_duel("x=random", "y=greedy", **options)
    assert (swapped.seed, swapped.queries.a) == (pair.seed, pair.queries.b)
    assert run_duel("mover", "random", **options).seed not in (0, pair.seed)
    assert run_duel("greedy", "random", seed=0, **options).seed == 0


def test_the_same_version_is_said_at_once(fight, invoke, root, tmp_path, monkeypatch):
    same = fight("greedy", "greedy", "--out", "run")
    assert (same["verdict"], same["same_version"], same["games"]) == ("equal", True, 0)
    assert not (tmp_path / "run").exists()
    shutil.copy(root / "examples" / "solution.py", "sol.py")
    git = "git -c user.name=Test -c user.email=test@example.com"
    script = f"""git init -qb main && git add sol.py && {git} commit -qm Old && git checkout -qb new
    echo '# <b>new</b>' >> sol.py && {git} commit -qam New
    git clone -q --depth 1 "file://$PWD" checkout && git -C checkout fetch -q origin main"""
    subprocess.run(script, shell=True, check=True)
    monkeypatch.chdir("checkout")
    said = invoke("duel", "sol.py", "sol.py@HEAD")
    assert "are the same version" in said and "sol.py@FETCH_HEAD" in said
    words = "--size=5", "--max-games=5", "--out=run", "-j1"
    invoke("duel", "sol.py", "sol.py@FETCH_HEAD", *words, code=3)
    assert '"added">+# &lt;b&gt;new&lt;/b&gt;<' in Path("run/report.html").read_text()


def test_the_page_shows_only_what_changed(invoke, root, tmp_path):
    source = (root / "examples" / "solution.py").read_text()
    versions = {
        "old/first.py": f"import same, odds\n{source}".encode(),
        "new/second.py": f"import same, odds\n{source}".replace("\n", "\r\n").encode("utf-8-sig"),
        "old/odds.py": b"ODDS = 1",
        "new/odds.py": b"ODDS = 2",
        "old/same.py": b"SAME = 1",
        "new/same.py": b"SAME = 1",
    }
    for name, data in versions.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    words = "--size=5", "--max-games=2", "--out=run", "-j1"
    invoke("duel", "new/second.py", "old/first.py", *words, code=3)
    changes = re.search('id="changes".*?</pre>', Path("run/report.html").read_text())[0]
    assert re.findall('">([^<>]+)</span>', changes) == [
        *("file second.py", "@@ Only its line endings or its encoding have changed."),
        *("file odds.py", "@@ -1 +1 @@", "-ODDS = 1", "+ODDS = 2"),
    ]


def test_a_hopeless_player_does_not_hold_up_the_leader(fight, monkeypatch, rows_of_csv):
    monkeypatch.setattr(duel, "_HOPELESS_RATIO", 1.5)
    found = fight("random", "greedy", "--size", 10, "--out", "run", code=1)
    assert (found["verdict"], found["games"], found["leader_games"]) == ("b", 120, LEADER_GAMES)
    assert found["loss_rate"]["b"]["high"] < 0.003 < found["loss_rate"]["a"]["high"]
    assert len(rows_of_csv("run/games.csv")) == 2 * 120
    assert fight("--resume", "--out", "run", code=1) == found


@pytest.mark.slow
@pytest.mark.parametrize("hopeless", [1.5, 10])
def test_a_late_crash_of_the_leader_is_found(fight, invoke, monkeypatch, hopeless):
    monkeypatch.setattr(duel, "_HOPELESS_RATIO", hopeless)
    found = fight("p.py:LateCrasher", "p.py:Dawdler", "--size", 5, "--no-luck", code=1)
    assert found["rounds"][-1]["ratio"]["high"] < 1
    assert "boom" in invoke(*shlex.split(found["failure"]["replay"])[1:], code=1)


def test_a_leader_that_alone_loses_games_does_not_pass():
    rare = loss_rate(np.arange(1500)[:, None] < 2, np.arange(1500), False)
    often = loss_rate(np.arange(1500)[:, None] < 9, np.arange(1500), False)
    assert usual_decision("a", rare, 0, True) == ("undecided", "loss_rate_not_shown")
    assert usual_decision("a", often, 0, True) == ("undecided", "loses_too_often")
    assert usual_decision("a", often, 4, True) == ("a", None)
    assert (1 - 1 / 500) ** LEADER_GAMES < 0.05


@pytest.mark.parametrize(
    ("limit", "alarm"),
    [(10**6, "ran away on"), (9000, "reached the query limit")],
)
def test_a_runaway_or_a_loss_leads_the_output(invoke, tmp_path, limit, alarm):
    (tmp_path / "p.py").write_text(PLAYERS)
    words = "random", "old=p.py:Dawdler:every=60,queries=20000", "--size=5", "--seed=0", "-j1"
    said = invoke("duel", *words, "--max-games=120", f"--max-queries={limit}", "--out=run", code=3)
    first, replay, verdict = said[said.index("old " + alarm) :].splitlines()[:3]
    assert verdict.startswith("Undecided")
    (game,) = json.loads(Path("run/duel.json").read_text())["worst_games"]
    assert game["queries"] >= min(limit, 20000) and game["board"] in first
    assert replay.endswith(game["replay"]) and first in Path("run/report.html").read_text()


def test_a_runaway_is_told_also_when_the_rival_crashes(invoke, tmp_path):
    (tmp_path / "p.py").write_text(PLAYERS)
    words = "new=p.py:Dawdler:every=60,queries=20000", "old=p.py:Crasher", "--size=5", "--seed=0"
    said = invoke("duel", *words, "--out=run", "-j1", code=1)
    for view in (said, Path("run/report.html").read_text()):
        assert view.index("new ran away on") < view.index("old failed on")


SOLUTION = """
from p import Dawdler
class Solution(Dawdler):
    def __init__(self): super().__init__({every}, {queries})
    def choose_coin(self, state):
        assert state.seed % {crashes}, "boom"
        return super().choose_coin(state)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bug", "ending", "games"),
    [
        ({"every": 1, "queries": 0, "crashes": 30}, "crashed", 0),
        ({"every": 30, "queries": 20_000, "crashes": 2**70}, "it ran away", 120),
    ],
)
def test_a_remembered_failure_fails_a_duel(invoke, tmp_path, bug, ending, games):
    (tmp_path / "p.py").write_text(PLAYERS)
    (tmp_path / "sol.py").write_text(SOLUTION.format(**bug))
    (tmp_path / "maze.yaml").write_text("solution: sol.py:Solution\nsuite: quick\nsize: 5\njobs: 1")
    invoke("tournament", "--games=3", "--no-report")
    said = invoke("duel", "random", "--seed=1", "--out=run", code=1)
    assert "failed on regressions/" in said and f"which ends the duel: {ending}" in said
    found = json.loads(Path("run/duel.json").read_text())
    assert (found["games"], found["failure"]["is_remembered"]) == (games, True)
    assert "An earlier version failed this game" in Path("run/report.html").read_text()
    invoke(*shlex.split(found["failure"]["replay"])[1:], code=int(ending == "crashed"))


def test_a_resume_goes_on_with_the_same_duel_only(fight, invoke, tmp_path, with_itself):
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
        ([*words, "--resume", "--seed", 1], "seed was"),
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


def test_a_board_that_is_drawn_again_gets_new_dice(fight, invoke, tmp_path, rows_of_csv):
    """An empty 3 by 3 board has at most 81 forms."""
    words = "--kind=empty", "--size=3", "--max-loss-rate=0.001", "--max-games=150", "--out=run"
    fight("greedy", "random", *words, code=3)
    assert fight("--resume", "--out", "run", "--max-games", 200, code=3)["games"] == 200
    plan = RunFolder(tmp_path / "run").read_results().plan
    assert len({entry.board.text() for entry in plan.boards}) <= 81
    assert (plan.games, len({game_seeds(0, board) for board in plan.distinct})) == (1, 200)
    first = plan.boards[0]
    assert first.board == generate("empty", 3, seed=0, index=first.number)

    copies = [row for row in rows_of_csv("run/games.csv") if row["board"].startswith("again-")]
    again = max(copies, key=lambda row: int(row["queries"]))
    replay = "play", again["board"], "--run", "run", "--strategy", again["strategy"]
    for live in ([], ["--live"]):
        assert f" {again['queries']} queries" in invoke(*replay, *live)
    gate = "--baseline", "run/leaderboard.yaml", "--exact", "--no-report", "-j1"
    invoke("tournament", "--strategy=greedy", "--strategy=random", *gate)


def test_beyond_the_boards_that_a_run_stores_they_are_repeated(fight, monkeypatch, with_itself):
    monkeypatch.setattr(schedule, "_MOST_BOARDS", 160)
    found = fight("random", "random", "--size", 5, "--margin", 0.001, "--max-games", 450, code=3)
    assert [look["games"] for look in found["rounds"]] == [120, 150, 300, 450]


def test_families_stay_apart(fight):
    kinds = "--kind", "rooms", "--kind", "maze", "--size", 7
    found = fight("greedy", "random", *kinds, "--metric", "geomean", "--max-games", 400)
    assert sorted(group["family"] for group in found["groups"]) == ["maze", "rooms"]
    ratios = [group["ratio"]["value"] for group in found["groups"]]
    assert found["ratio"]["value"] == pytest.approx(np.sqrt(np.prod(ratios)))
    assert found["queries"]["a"] / found["queries"]["b"] == pytest.approx(found["ratio"]["value"])


def test_luck_is_taken_off_only_where_it_is_needed_and_pays(fight, invoke, monkeypatch):
    words = "--size", 5, "--max-games", 120, "--seed", 0
    said = invoke("duel", "markov", "markov:rounds=2", *words, "--no-report", "-j1", code=3)
    assert "luck-adjusted mean" in said and "Luck-adjusted: " in said and "--no-luck" not in said
    monkeypatch.setattr(luck, "LEAST_GAIN", 100)
    assert not fight("markov", "markov:rounds=2", *words, code=3)["luck"]
    monkeypatch.setattr(luck, "luck_pays", lambda *_: True)
    assert not fight("greedy", "random", "--size", 10, "--max-games", 150)["luck"]


def test_it_plays_on_until_a_loss_rate_is_ruled_out(fight):
    words = "greedy", "random", "--size", 5, "--out", "run"
    quick = fight(*words, "--max-games", 120)
    assert quick["loss_rate"]["a"]["high"] == pytest.approx(1 - 0.025 ** (1 / quick["games"]))
    resume = "--resume", "--out", "run", "--max-loss-rate", "1%", "--max-games"
    assert fight(*resume, 360, code=3)["obstacle"] == "loss_rate_not_shown"
    sure = fight(*resume, 5000)
    assert (sure["verdict"], sure["lost"]) == ("a", {"a": 0, "b": 0})
    assert sure["rounds"][-2]["games"] < games_to_rule_out(0.01) <= sure["games"]


@pytest.mark.parametrize(("times", "most"), [(5, 0), (1, 0.05)])
def test_a_player_that_loses_too_often_rarely_passes(times, most):
    """Exactly, and for a look after every game: the chances of each count of losses so far."""
    rate, chances, passed, allowed = 0.01, np.ones(1), 0, -1
    for games in range(1, 4001):
        chances = np.convolve(chances, [1 - times * rate, times * rate])
        allowed += most_loss_rate(allowed + 1, games) < rate
        passed += chances[: allowed + 1].sum()
        chances[: allowed + 1] = 0
    assert allowed > 10
    assert 0 < passed < most + 1e-6


def test_a_stored_duel_keeps_its_rounds_and_its_dice(fight, cases, tmp_path):
    """`maze duel greedy random --kind empty --size 3 --max-loss-rate 0.1% --max-games 150`"""
    shutil.copytree(cases / "duel-with-rounds", tmp_path / "run")
    before = json.loads((tmp_path / "run" / "duel.json").read_text())
    resumed = fight("--resume", "--out", "run", "--max-games", 180, code=3)
    assert (resumed["max_loss_rate"], resumed["seed"]) == (0.001, 0)
    for old, new in zip(before["rounds"], resumed["rounds"][:-1], strict=True):
        assert (new["games"], new["ratio"]) == (old["games"], pytest.approx(old["ratio"]))
    swapped = fight("random", "greedy", "--resume", "--out", "run", "--max-loss-rate", 0.5, code=1)
    assert [look["ratio"]["value"] > 1 for look in swapped["rounds"]] == [True]


def test_a_duel_of_an_earlier_release_decides_as_soon_as_it_did(fight, cases, tmp_path):
    shutil.copytree(cases / "duel-with-rounds", tmp_path / "run")
    manifest = RunFolder(tmp_path / "run").read_manifest()
    state = {**manifest.extras["duel"], "max_loss_rate": None}
    (tmp_path / "run" / "run.json").write_text(replace(manifest, extras={"duel": state}).text())
    resumed = fight("--resume", "--out", "run", "--max-games", 5000, "--margin", "90%")
    assert resumed["games"] == 150


def test_from_python(tmp_path):
    terms = {"size": 10, "seed": 0, "max_games": 150, "jobs": 1, "progress": False}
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
        verdict, _ = sequential_test("mean", margin, design, [], a[:games], b[:games])
        if verdict != "undecided":
            break
        games = schedule.games_after(games, 0)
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
