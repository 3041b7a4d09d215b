"""A tournament's one result, as the terminal, the files, Python and the page tell it."""

import html
import json
import re
import shlex
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mazekit import open_run, run_tournament
from mazekit.game.result import OUTCOMES, Limits, Outcome
from mazekit.generators.suites import load_suite
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.tournaments.analysis.figures import amount, factor, interval
from mazekit.tournaments.analysis.leaderboard import build_leaderboard
from mazekit.tournaments.ranking.summary import RunSummary, summarize
from mazekit.tournaments.ranking.text import summary_text
from mazekit.tournaments.ranking.wording import leaderboard_columns
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.manifest import Manifest, Origin
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views import wording
from mazekit.tournaments.views.charts import LogAxis, interval_chart, mean_bars

CRASHER = "--strategy=crasher=exec:sh -c 'echo oh no >&2; exit 9'"


@pytest.fixture
def tournament(invoke):
    return lambda *flags: invoke("tournament", "-j1", "--out=run", *flags)


def words_of(markup):
    markup = re.sub(r"<(style|script).*?</\1>|</?(b|bdi)>", "", markup, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def report():
    return Path("run/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("entrants", "answer"),
    [
        (["--strategy=random", "--strategy=greedy"], "greedy is best: it takes"),
        (["--strategy=a=greedy", "--strategy=b=greedy"], "No clear winner: a takes"),
        (["--strategy=mover", CRASHER, "--strategy=greedy"], "greedy is best: it takes"),
        ([CRASHER, "--strategy=false=exec:false"], "Nobody won a game."),
    ],
)
def test_every_view_has_the_same_answer_and_figures(tournament, rows_of_csv, entrants, answer):
    printed = tournament(*entrants, "--size=5", "--games=1", "--max-queries=2000")
    (sentence,) = [line for line in printed.splitlines() if line.startswith(answer)]
    board, page = open_run("run").leaderboard, words_of(report())
    stored = yaml.safe_load(Path("run/leaderboard.yaml").read_text())
    assert sentence in page
    assert stored["leaderboard"] == [asdict(s) for s in board.standings]
    assert stored["breakdown"] == [asdict(group) for group in board.breakdown]
    games = rows_of_csv("run/games.csv")
    for s, row in zip(board.standings, rows_of_csv("run/leaderboard.csv"), strict=True):
        own = [game for game in games if game["strategy"] == s.strategy]
        mean = np.mean([int(game["queries"]) for game in own])
        solved = sum(game["outcome"] == "solved" for game in own)
        assert (float(row["mean_queries"]), int(row["solved"])) == (round(mean, 3), solved)
        ends = interval(float(row["ci_low"]), float(row["ci_high"])) if solved else "-"
        line = f"{row['rank']} {s.strategy} {solved}/40 {amount(mean)} {ends}"
        for view in (" ".join(printed.split()), page, words_of(board._repr_html_())):
            assert line in view
        for outcome, count in s.lost.items():
            assert f"{count} {outcome}" in printed
            assert f"{s.strategy}: {count} {outcome}" in page


def test_a_run_of_one_entrant_leads_with_its_mean_and_has_its_groups(tournament):
    printed = tournament("--strategy=greedy", "--size=5-10", "--games=2")
    board = open_run("run").leaderboard
    mean = amount(board.standings[0].mean_queries)
    assert printed.startswith(f"greedy won all 160 games. Its mean number of queries is {mean} (")
    rows = [line.split() for line in printed.splitlines()]
    for size in (5, 10):
        means = [group.mean_queries for group in board.breakdown if group.size == size]
        assert [str(size), *map(amount, means), amount(np.mean(means))] in rows


def test_one_that_loses_games_is_told_that_first(tournament):
    printed = tournament("--strategy=mover", "--size=5", "--games=1", "--max-queries=500")
    games = open_run("run").games
    is_won = games["outcome"] == "solved"
    lost = int((~is_won).sum())
    assert printed.startswith(f"mover lost {lost} of 40 games: {lost} query-limit.")
    assert f"won took {amount(games['queries'][is_won].mean())} on average" in printed


PLAYERS = """
import random

class Wasteful:
    def __init__(self, waste=0.5):
        self.waste = waste

    def choose_coin(self, state):
        return "COIN2" if random.random() < self.waste else "COIN1"

    def choose_die(self, state, action):
        return random.choice(["DICE1", "DICE2"])

class Heavy(Wasteful):
    def choose_coin(self, state):
        if not state.queries:
            self.held = b"x" * 200_000_000
        return super().choose_coin(state)
"""


def test_outside_a_project_a_version_is_set_beside_the_best(invoke):
    def version(waste, out):
        player = f"--strategy=mine=players.py:Wasteful:waste={waste}"
        flags = "--size=5", "--density=0.1,0.3", "--games=1", "-j1", "--no-recheck"
        return invoke("tournament", player, *flags, f"--out={out}")

    Path("players.py").write_text(PLAYERS)
    assert "version" not in version(0.5, "first")
    printed = version(0.95, "run")
    compared = json.loads(invoke("compare", "run", "first", "--json"))
    for view in (printed, words_of(report())):
        assert 'the best version, "first"' in view
        assert f"in 16 games: {factor(compared['ratio']['value'])} (" in view
    assert "Versions so far" in words_of(report())
    assert "It is the best version." in version(0.5, "-it's third")


def test_every_view_has_the_same_time_and_memory_and_warns_past_half(
    tournament, rows_of_csv, sample
):
    Path("players.py").write_text(PLAYERS)
    flags = "--strategy=greedy", "--boards", sample, "--games=2", "--no-recheck"
    printed = tournament("--strategy=heavy=players.py:Heavy", *flags, "--memory-limit=380")
    rows = rows_of_csv("run/resources.csv")
    assert [list(row.values())[:3] for row in rows] == [["heavy", "sample", r] for r in "01"]
    assert list(rows[0]) == ["strategy", "board", "repeat", "cpu_seconds", "peak_mb"]
    seconds, peak = (max(float(row[key]) for row in rows) for key in ("cpu_seconds", "peak_mb"))
    for view in (printed, words_of(report())):
        shown = re.search(r"([\d.]+) s of CPU \(limit 12 s\).* (\d+) MB \(limit 380 MB\)", view)
        assert float(shown[1]) == pytest.approx(seconds, abs=0.006)
        assert int(shown[2]) == pytest.approx(peak, abs=0.6)
        assert re.search(r"Warning: heavy used \d+% of the memory limit on sample", view)
    assert "Warning" not in tournament(*flags, "--overwrite")
    assert not Path("run/resources.csv").exists()


def test_families_stay_apart_in_every_view(tournament, rows_of_csv):
    kinds = "--kind=rooms", "--kind=random", "--size=5", "--density=0.1,0.4", "--count=2"
    printed = tournament("--strategy=greedy", *kinds, "--games=1")
    run, games = open_run("run"), rows_of_csv("run/games.csv")
    assert list(games[0]) == list(run.games)
    assert list(games[0])[-2:] == ["family", "measured_density"]
    assert [game["family"] for game in games] == list(run.games["family"])
    for game in games:
        assert float(game["measured_density"]) == round(run.boards[game["board"]].density, 4)
    groups = {(group.family, group.density) for group in run.leaderboard.breakdown}
    assert groups == {("random", 0.1), ("random", 0.4), ("rooms", 0.2)}
    for family in {family for family, _ in groups}:
        assert f"\n{family}\n" in printed
        assert f"<caption><bdi>{family}</bdi>" in report()


def test_the_page_has_the_figures_adjusted_for_luck(tournament, sample):
    entrants = "--strategy=greedy", "--strategy=random"
    printed = tournament(*entrants, "--boards", sample, "--games=8", "--luck")
    table = printed.split("Adjusted for luck")[1].split("\n\n")[1]
    for line in table.splitlines()[1:]:
        assert " ".join(line.split()) in words_of(report())
    assert "These figures are raw" in report()


@pytest.mark.parametrize("name", ["ריצה <1>", "-it's $HOME"])
def test_the_reports_commands_work_from_a_moved_runs_parent(invoke, monkeypatch, sample, name):
    shutil.copy(sample, f"./{name}.txt")
    flags = f"--strategy={name}=greedy", CRASHER, f"--boards=./{name}.txt", f"--out=./{name}"
    invoke("tournament", "-j1", "--games=1", *flags)
    Path("elsewhere").mkdir()
    page = (Path(name).rename(f"elsewhere/{name}") / "report.html").read_text("utf-8")
    monkeypatch.chdir("elsewhere")
    commands = {words_of(text) for text in re.findall("<pre>(maze .*?)</pre>", page)}
    assert len(commands) == 3
    for command in commands:
        has_crashed = "crasher" in command
        output = invoke(*shlex.split(command)[1:], code=int(has_crashed))
        assert ("code 9" if has_crashed else "queries") in output


def test_many_failing_entrants_make_one_table_and_few_notes(tournament, sample):
    entrants = [f"--strategy=e{number}=exec:false" for number in range(9)]
    printed = tournament(*entrants, "--boards", sample, "--games=1", "--no-report")
    assert printed.count("replay: ") == 5
    assert len(re.findall(r"\ne\d +1 +1 crashed +.*code 1", printed)) == 9


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        ("Traceback:\\n  File x\\nKeyError: 3", "KeyError: 3"),
        (
            "Exception in thread main java.io.IOException\\n  at x",
            "java.io.IOException",
        ),
    ],
)
def test_the_table_of_lost_games_names_the_exception(tournament, sample, printed, cause):
    Path("crash.sh").write_text(f"printf '{printed}' >&2; exit 1")
    output = tournament("--strategy=exec:sh crash.sh", "--boards", sample, "--games=1")
    assert f"1 crashed  it exited with code 1: {cause}" in output


def test_python_ranks_a_duel_by_its_verdict(invoke):
    invoke("duel", "random", "greedy", "--size=5", "--no-luck", "-j1", "--out=run", code=1)
    duel = Path("run/duel.json")
    assert [s.strategy for s in open_run("run").leaderboard.standings] == ["greedy", "random"]
    duel.write_text(json.dumps({**json.loads(duel.read_text()), "verdict": "undecided"}))
    assert open_run("run").leaderboard.standings[1].tied_with_above
    assert "is a duel" in invoke("export", "standings", "run", "--out=site", code=2)


def test_the_ratio_to_the_optimum_is_shown_only_where_it_says_something(tournament):
    both = "--strategy=random", "--strategy=greedy", "--no-report", "--overwrite"
    assert "optimum" not in tournament(*both, "--size=5")
    lines = tournament(*both, "--suite=tiny", "--strategy=mover").splitlines()
    cells = {line.split()[1]: line.split()[-1] for line in lines if "/1,200" in line}
    assert cells["mover"] == "-"
    assert cells["random"].startswith("±")


@pytest.mark.parametrize("name", ["<b>", "a&b"])
def test_a_notebook_shows_names_as_text(name):
    page = run_tournament({name: "random"}, suite="tiny", games=1, jobs=1)._repr_html_()
    assert name not in page
    assert "<td>240/240</td>" in page


def test_a_chain_of_ties_says_who_cannot_be_told_from_whom(tournament, monkeypatch):
    tournament(*(f"--strategy={name}=random" for name in "abcd"), "--size=5", "--no-report")
    folder = RunFolder(Path("run"))
    results = folder.read_results()
    games = results.queries(0)
    noise = games - games[:, ::-1]
    # Each is 1 worse than the one before; only those two apart share their noise.
    scores = [games + 1000 + at + noise * step for at, step in enumerate((0, 1, 0, 1))]
    monkeypatch.setattr(results, "queries", scores.__getitem__)
    summary = summarize(folder, folder.read_manifest(), results)
    assert leaderboard_columns(summary)[-1].cells == ["2, 4", "1, 3", "2, 4", "1, 3"]
    assert "cannot tell it apart from b and d." in summary_text(summary)


@pytest.mark.parametrize(
    ("mean", "words"),
    [(72, "28% fewer"), (193, "93% more"), (760, "7.6 times as many"), (0.01, "over 99.9% fewer")],
)
def test_a_ratio_needs_no_key(mean, words):
    assert wording.change(mean, 100) == words


LIMIT = 1000
BOARDS = load_suite("quick")


def summary_of(queries):
    """Of made-up games, by entrant, board and repeat. One that reaches the limit is lost."""
    entrants, boards, games = queries.shape
    players = tuple(parse_entrant(f"markov:horizon={at + 1}") for at in range(entrants))
    results = Results(Plan(players, tuple(BOARDS[::5][:boards]), games, 0, Limits(LIMIT)))
    outcomes = np.where(queries == LIMIT, OUTCOMES.index(Outcome.QUERY_LIMIT), 0)
    results.queries, results.outcomes = queries.__getitem__, outcomes.__getitem__
    leaderboard = build_leaderboard(results, [None] * boards)
    return RunSummary(
        RunFolder(Path("run")), Manifest(results.plan, Origin(), ()), results, leaderboard
    )


@given(st.integers(1, 3), st.integers(1, 6), st.integers(1, 3), st.data())
def test_no_figure_leaves_the_range_that_the_games_allow(entrants, boards, games, data):
    game, count = st.integers(1, 30) | st.integers(1, LIMIT) | st.just(LIMIT), boards * games
    drawn = data.draw(st.lists(game, min_size=entrants * count, max_size=entrants * count))
    summary = summary_of(np.reshape(drawn, (entrants, boards, games)))
    for line in (*summary.standings, *summary.leaderboard.breakdown):
        ends = [line.mean_queries] * 2 if line.ci_low is None else [line.ci_low, line.ci_high]
        assert 0 <= ends[0] <= line.mean_queries <= ends[1] <= LIMIT
        assert 0 <= line.solved <= line.games
    for place, s in enumerate(summary.standings, 1):
        own = summary.results.queries(summary.entrants[s.strategy])
        assert own.min() <= s.median_queries <= s.p95_queries <= own.max()
        assert own.min() <= s.geomean_queries <= own.max()
        assert s.rank <= place and s.relative_score >= 1
        lost = summary.losses.get(s.strategy)
        assert s.solved + (lost.total if lost else 0) == s.games == count
        if place > 1:
            above = summary.standings[place - 2]
            assert s.tied_with_above == (above in summary.too_close_to_call(s.strategy))
    assert not re.search(r"\b(nan|inf|None)\b", summary_text(summary))


def test_one_that_loses_most_games_does_not_flatten_the_chart():
    queries = np.array([[[20, 22]] * 4, [[30, 33]] * 4, [[LIMIT, 25]] * 4])
    summary = summary_of(queries)
    assert interval_chart(mean_bars(summary.standings, Limits(LIMIT))).axis.high < 100


@pytest.mark.parametrize("values", [[0], [1.0, 1.01], [60, 110], [30, 1e6], [1, 1e9]])
def test_an_axis_has_a_few_ticks(values):
    places = [place for place, _ in LogAxis.around(values).ticks()]
    assert 2 <= len(places) <= 7 and places == sorted(places) and 0 <= places[0] < places[-1] <= 100
