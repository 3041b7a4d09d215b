"""A review's figures stay within what its games allow, and every view gives the same ones."""

import html
import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mazekit import generate
from mazekit.game.trace import trace_of_choices
from mazekit.progress import Silent
from mazekit.tournaments.analysis.figures import amount
from mazekit.tournaments.review.game import review_game
from mazekit.tournaments.review.run import review_run
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.results import Results

pytestmark = pytest.mark.usefixtures("tallied")

ODD = "-it's שחקן <b>"
ENTRANTS = "mover", "random", "champion", "stuck", ODD
BOARDS, GAMES = 4, 3
PLAYERS = """
class Stuck:
    def choose_coin(self, state):
        return "COIN2"

    def choose_die(self, state, action):
        return "DICE2"

class Fragile(Stuck):
    def choose_coin(self, state):
        assert state.seed % 4 or state.queries < state.seed % 3
        return state.rng.choice(["COIN1", "COIN2"])
"""


@pytest.fixture(scope="module")
def runs(run_maze, tmp_path_factory):
    """By query limit: players that loop, wander, win, never move and often crash."""
    folder = tmp_path_factory.mktemp("my runs")
    (players := folder / "players.py").write_text(PLAYERS)
    (folder / "boards").mkdir()
    for number in range(BOARDS):
        board = generate("random", 5 + number, number / 5, number)
        (folder / "boards" / f"-{number} b.txt").write_text(board.text())
    own = f"stuck={players}:Stuck", f"{ODD}={players}:Fragile"
    entrants = [f"--strategy={text}" for text in ("mover", "random", "champion", *own)]
    options = "--boards", folder / "boards", f"--games={GAMES}", "-j1", "--no-report"
    for limit in (4, 2500):
        out = folder / str(limit)
        run_maze("tournament", *entrants, *options, "--max-queries", limit, "--out", out)
    return folder


@settings(max_examples=40)
@given(
    limit=st.sampled_from([4, 2500]),
    name=st.sampled_from(ENTRANTS),
    rows=st.lists(st.integers(0, BOARDS - 1), min_size=1, max_size=5),
    games=st.integers(1, GAMES),
    budget=st.sampled_from([1, 300, 5000, 10**6]),
)
@example(limit=2500, name="mover", rows=[0], games=3, budget=10**6)
@example(limit=2500, name=ODD, rows=[0, 1, 2, 3], games=3, budget=1)
def test_no_figure_of_a_run_leaves_its_range(runs, limit, name, rows, games, budget):
    whole = RunFolder(runs / str(limit)).read_results([name])
    boards = tuple(whole.plan.boards[row] for row in rows)
    results = Results(replace(whole.plan, boards=boards, games=games), whole.journal)
    review = review_run(runs / str(limit), results, 0, Silent(), 1, budget)
    mean, gap = review.mean_queries, review.measured_gap
    played = mean - review.charged_per_game + 1e-6
    assert mean == results.queries(0).mean() and 0 <= review.charged_per_game <= mean + 1e-6
    assert 0 <= review.mistakes_per_game + review.within_noise_per_game <= played
    assert 0 <= review.loops.queries_per_game <= played
    for kind in review.mistakes:
        assert kind.times_per_game <= played
        assert kind.splits["loop"]["in loops"] <= review.loops.queries_per_game + 1e-6
    assert mean - limit <= gap.value <= mean
    has_spread = len(set(rows)) * games > 1
    for (value, low, high), least in ((gap, -limit), (review.adjusted, 0)):
        assert least <= value <= limit and (low is not None) == has_spread
        assert not has_spread or least <= low <= value <= high <= limit
    assert name != "champion" or review.reviewed_games < review.games or gap.value == 0


@settings(max_examples=25)
@given(st.integers(3, 8), st.integers(0, 5), st.binary(min_size=1, max_size=4), st.integers(1, 600))
def test_a_games_account_adds_up_and_its_costs_stay_within_its_queries(size, seed, habit, queries):
    board = generate("random", size, seed / 10, seed)
    trace = trace_of_choices(board, seed, bytes(c % 4 for c in habit * queries)[:queries])
    trace = trace.part(0, [*trace.pawns, trace.target].index(trace.target))
    found = json.loads(review_game(trace).as_json(None))
    total = found["expected"] + found["cost"] - found["luck"] + found["revision"]
    assert total - found["remaining"] == pytest.approx(len(trace))
    assert sum(mistake["cost"] for mistake in found["mistakes"]) <= found["cost"] + 1e-6
    assert found["cost"] <= len(trace) or (trace.won and len(trace) < 200)


def words_of(page):
    body = re.sub(r"<(script|style).*?</\1>|</?bdi>", "", page, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<.*?>", " ", body)).split())


@pytest.mark.parametrize("name", ENTRANTS)
def test_the_terminal_the_json_the_files_and_the_page_agree(runs, run_maze, rows_of_csv, name):
    run, options = runs / "2500", ("--html=page.html", "--")
    found = json.loads(run_maze("review", "--json", *options, run, name).stdout)
    text, page = (
        run_maze("review", "--all", "--", run, name).stdout,
        Path("page.html").read_text("utf-8"),
    )
    (row,) = [r for r in rows_of_csv(run / "leaderboard.csv") if r["strategy"].lstrip("'") == name]
    assert found["mean_queries"] == pytest.approx(float(row["mean_queries"]), abs=0.001)
    assert (found["games"], found["solved"]) == (int(row["games"]), int(row["solved"]))
    assert sum(kind["games"] for kind in found["faults"]) == int(row["crashed"])
    gap, adjusted = (
        "{} (95% interval: {} to {})".format(*map(amount, found[key].values()))
        for key in ("measured_gap", "adjusted")
    )
    phrases = [
        f"Mean {amount(found['mean_queries'])} queries in {found['games']} games",
        f"adjusted for luck, {adjusted}",
        f"dice is {gap}",
        f"add up to {amount(found['mistakes_per_game'])} queries a game",
        *(
            f"{amount(k['queries_per_game'])} queries a game: {k['description']}"
            for k in found["mistakes"]
        ),
        *(kind["examples"][0]["command"] for kind in found["mistakes"] + found["faults"]),
    ]
    for view in (" ".join(text.split()), words_of(page)):
        assert [phrase for phrase in phrases if phrase not in view] == []
    dearest = max([found["charged_per_game"], *(k["queries_per_game"] for k in found["mistakes"])])
    headline = text.splitlines()[1]
    assert headline in words_of(page)
    has_loops = found["loops"]["queries_per_game"] > 0.02 * found["mean_queries"]
    if has_loops and found["charged_per_game"] <= found["mistakes_per_game"]:
        assert headline.startswith(f"Loops take {amount(found['loops']['queries_per_game'])} ")
    else:
        assert headline.startswith(f"Dearest: {amount(dearest)} " if dearest else "No mistake")


def test_every_command_of_a_review_works_with_awkward_names(runs, run_maze):
    text = run_maze("review", "--all", "--", runs / "4", ODD).stdout
    commands = [shlex.split(line) for line in text.splitlines() if line.startswith("  maze play")]
    assert len(commands) > 2 and "--continue-with STRATEGY" in text
    for _, _, *words in commands:
        shown = run_maze("play", *words, code=None)
        assert shown.stdout.startswith(f"{ODD} on -") and "does not hold" not in shown.stderr
        if "--query" in words:
            asked = run_maze("play", "--continue-with=random", *words, code=None)
            assert "With the same dice, random" in asked.stdout
