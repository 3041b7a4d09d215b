"""The terminal, the JSON, the files and the page tell one result, and its figures are possible."""

import html
import itertools
import json
import math
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from mazekit.game.result import Limits
from mazekit.generators.suites import Group, random_board
from mazekit.tournaments.analysis.figures import ratio_with_interval
from mazekit.tournaments.analysis.gate import judge_strategy, record_of
from mazekit.tournaments.analysis.metric import METRICS
from mazekit.tournaments.analysis.sequential import loss_rate, sequential_test
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign
from mazekit.tournaments.compare.result import Scores, compare_scores
from mazekit.tournaments.compare.text import comparison_text
from mazekit.tournaments.luck import Adjusted
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.setup.readers import LossTolerance

PLAYERS = """
class Plain:
    def choose_coin(self, state): return state.rng.choice(["COIN1", "COIN2"])
    def choose_die(self, state, action): return state.rng.choice(["DICE1", "DICE2"])

class Twin(Plain):
    pass

class Stuck(Plain):
    def choose_coin(self, state): return "COIN2"

class StuckToo(Stuck):
    pass

class Rare(Plain):
    def choose_coin(self, state):
        assert state.seed % 40, "boom"
        return super().choose_coin(state)

class Late(Plain):
    def choose_coin(self, state):
        assert state.queries < 300, "boom"
        return super().choose_coin(state)
"""
RUN = "-it's a <run> שלום"
NAME = "<b>new</b> 'גרסה'"


@pytest.fixture(autouse=True)
def players(tmp_path):
    (tmp_path / "p.py").write_text(PLAYERS)


def text_of(page):
    main = re.search("<main>(.*)</main>", Path(page).read_text(), re.DOTALL)[1]
    return html.unescape(re.sub("<[^>]*>", "", main.replace("</pre>", "\n")))


def commands_in(text):
    return [shlex.split(words) for words in re.findall(r"(?:^|: | )maze (.*)$", text, re.MULTILINE)]


@pytest.mark.parametrize(
    ("words", "code", "verdict", "obstacle", "sentence"),
    [
        ("greedy random --size 10", 0, "a", None, f"{NAME} is better: it needs"),
        ("random greedy --size 10 --metric geomean", 1, "b", None, "greedy is better: it needs"),
        (
            "p.py:Plain p.py:Twin --size 5 --margin 50% --max-games 40",
            *(0, "equal", None, "equal within 50%."),
        ),
        ("greedy random --size 5 --max-games 9", 3, "undecided", "max_games", "Undecided after 9"),
        (
            "p.py:Stuck p.py:StuckToo --size 5 --max-queries 9 --max-games 9",
            3,
            "undecided",
            "no_wins",
            "neither won",
        ),
        ("p.py:Rare random --size 5", 1, "undecided", "failure", f"{NAME} failed on"),
        (
            "greedy random --size 10 --max-queries 300 --max-loss-rate 1%",
            *(1, "undecided", "loses_too_often", f"{NAME} loses too often"),
        ),
    ],
)
def test_a_duel(invoke, rows_of_csv, words, code, verdict, obstacle, sentence):
    a, *rest = words.split()
    said = invoke(
        "duel",
        f"{NAME}={a}",
        "--seed=0",
        "--max-games=150",
        *rest,
        f"--out={RUN}",
        "-j1",
        code=code,
    )
    page, run = text_of(f"{RUN}/report.html"), Path(RUN)
    stored = json.loads((run / "duel.json").read_text())
    duel = json.loads(invoke("duel", "--resume", f"--out={RUN}", "--json", "-j1", code=code))
    assert duel == stored
    assert (duel["verdict"], duel["obstacle"]) == (verdict, obstacle)
    (line,) = (line for line in said.splitlines() if sentence in line)
    assert line in page
    if obstacle == "failure":
        assert duel["lost"] == {"a": 1, "b": 0}
        assert not (run / "leaderboard.csv").exists()
        for view in (said, page, (run / "failures.txt").read_text()):
            assert duel["failure"]["message"] in view
        assert "boom" in invoke(*commands_in(page)[0], code=1)
        return

    ratio = Estimate(*(duel["ratio"][key] for key in ("value", "low", "high")))
    for view in (said, page):
        assert f"{ratio_with_interval(ratio)}, after {duel['games']:,} games each" in view
    lines = {line["strategy"]: line for line in rows_of_csv(f"{RUN}/leaderboard.csv")}
    for side in "ab":
        line, lost = lines[duel[side]], duel["lost"][side]
        assert (int(line["games"]), int(line["solved"])) == (duel["games"], duel["games"] - lost)
        assert f"{duel['queries'][side]:,.1f} queries, lost {lost} of {duel['games']}" in said
        assert f"{duel['queries'][side]:,.1f}" in page
    first, second = lines.values()
    assert second["tied_with_above"] == ("false" if verdict in ("a", "b") else "true")
    assert verdict not in ("a", "b") or first["strategy"] == duel[verdict]
    assert "This run is a duel" in invoke("compare", f"./{RUN}")


@pytest.mark.slow
def test_a_duels_advice_works(invoke):
    words = (
        f"{NAME}=greedy",
        "random",
        "--size=10",
        "--seed=0",
        "--max-games=9",
        f"--out={RUN}",
        "-j1",
    )
    (go_on,) = commands_in(invoke("duel", *words, code=3))
    (compare,) = commands_in(said := invoke(*go_on))
    assert "after 1,500 games" in said
    assert "is better" in invoke(*compare)
    for command in commands_in(text_of(f"{RUN}/report.html")):
        invoke(*command)


def test_a_crash_on_resume_replaces_the_files(invoke):
    words = "p.py:Late", "random", "--size", 5, "--seed=0", "--max-games", 10, "--out", "run", "-j1"
    invoke("duel", *words, code=3)
    invoke("duel", "--resume", "--out", "run", "--max-games", 3000, "-j1", code=1)
    assert not list(Path("run").glob("*.csv"))
    assert "boom" in Path("run/failures.txt").read_text()
    assert "p.py:Late failed on" in text_of("run/report.html")
    assert json.loads(Path("run/duel.json").read_text())["obstacle"] == "failure"


@pytest.mark.slow
def test_compare(invoke, rows_of_csv):
    entrants = "greedy", "random", "copy=random", "p.py:Plain", "p.py:Rare"
    terms = "--size=5", "--games=2", "--max-queries=5000", "-j1", "--out=run"
    invoke("tournament", *(f"--strategy={entrant}" for entrant in entrants), *terms)
    lines = rows_of_csv("run/leaderboard.csv")
    names, page = [line["strategy"] for line in lines], text_of("run/report.html")
    sentences = {"a": "is better", "undecided": "Undecided", "identical": "No difference"}
    verdicts = set()
    for above, line in itertools.pairwise(lines):
        pair = "run", above["strategy"], line["strategy"]
        said, found = invoke("compare", *pair), json.loads(invoke("compare", *pair, "--json"))
        verdicts.add(found["verdict"])
        assert sentences[found["verdict"]] in said.splitlines()[0]
        assert line["tied_with_above"] == ("false" if found["verdict"] == "a" else "true")
        assert found["b"]["mean_queries"] == pytest.approx(float(line["mean_queries"]), abs=0.001)
        assert found["b"]["failed"] == int(line["games"]) - int(line["solved"])
        assert ("lost and counted" in said) == bool(found["a"]["failed"] + found["b"]["failed"])
        for view in (said, page):
            assert f"{found['b']['mean_queries']:,.1f}" in view
    assert verdicts == sentences.keys()
    assert int(lines[names.index("p.py:Rare")]["crashed"])

    stuck = "--strategy=a=p.py:Stuck", "--strategy=b=p.py:Stuck", "--max-queries=9", "--out=stuck"
    invoke("tournament", *stuck, "--size=5", "--games=1", "--no-report", "-j1")
    assert invoke("compare", "stuck").startswith("Undecided: neither won a game.")
    assert json.loads(invoke("compare", "stuck", "--json"))["verdict"] == "undecided"


@pytest.mark.parametrize(
    ("old", "new", "code", "headline", "compared"),
    [
        ("random", "greedy", 0, "better, it needs", "a"),
        ("greedy", "random", 1, "REGRESSION, worse beyond noise", "b"),
        ("random", "random", 0, "unchanged", "identical"),
        ("random", "p.py:Plain", 0, "changed, but no worse", "undecided"),
        ("random", "p.py:Rare", 1, "REGRESSION, it fails more games", None),
    ],
)
def test_the_gate(invoke, old, new, code, headline, compared):
    terms = "--size=5", "--games=3", "--seed=1", "--max-queries=9000", "--time-limit=60"
    invoke("tournament", f"--strategy={NAME}={old}", *terms, "--out=old", "--no-report", "-j1")
    baseline = Path("old/leaderboard.yaml").rename("the baseline's.yaml")
    gate = "tournament", f"--strategy={NAME}={new}", "--baseline", baseline, "-j1"
    said = invoke(*gate, f"--out={RUN}", code=code)
    (line,) = (line for line in said.splitlines() if line.startswith(f"{NAME}: {headline}"))
    for view in (said, text_of(f"{RUN}/report.html")):
        assert line in view
        assert f"Against {baseline}: {'FAILED' if code else 'passed'}" in view
        assert ("renew the baseline" in view) == (compared == "a")
    found = json.loads(invoke("compare", f"./{RUN}", "old", "--json"))
    assert found["verdict"] == compared or found["a"]["failed"]
    if compared != "identical":
        files = baseline, Path(RUN, "leaderboard.yaml")
        means = [yaml.safe_load(f.read_text())["leaderboard"][0]["mean_queries"] for f in files]
        assert "mean {:,.1f} -> {:,.1f}".format(*means) in line
    if compared == "a":
        assert f"{1 - found['ratio']['value']:.1%} fewer" in line
        subprocess.run(re.search("^  (cp .*)", said, re.MULTILINE)[1], shell=True, check=True)
        assert f"{NAME}: unchanged" in invoke(*gate, "--exact", "--no-report")


LIMIT = 500
BOARDS = [random_board(Group(5 + index % 2, 0.3), 0, index) for index in range(8)]


@st.composite
def paired_games(draw):
    """A plan, and the queries and the luck of two players that often win at once or never."""
    boards = draw(st.lists(st.sampled_from(BOARDS), min_size=1, max_size=8))
    plan = Plan((), tuple(boards), draw(st.integers(1, 3)), 0, Limits(LIMIT))
    shape = 2, len(plan.distinct), plan.games

    def games(values):
        count = math.prod(shape)
        return np.reshape(draw(st.lists(values, min_size=count, max_size=count)), shape)

    queries = games(st.sampled_from([1, LIMIT]) | st.integers(1, LIMIT))
    return plan, queries[:, plan.slots], games(st.integers(-300, 300))[:, plan.slots]


def assert_within(estimate, least, most):
    value, low, high = estimate
    assert least <= (value if low is None else low) <= value <= (value if high is None else high)
    assert (high or value) <= most


@settings(derandomize=True, max_examples=60, deadline=None)
@given(paired_games(), st.sampled_from(METRICS), st.booleans())
def test_no_figure_leaves_its_range(games, metric, with_luck):
    plan, queries, luck = games
    sides = [
        Scores("x", "run", own, int((own == LIMIT).sum()), lambda *_: "", 1, adjusted)
        for own, helped in zip(queries, luck, strict=True)
        for adjusted in [Adjusted(own + helped, 1) if with_luck else None]
    ]
    comparison = compare_scores(plan, *sides, metric)
    for gap in (comparison, *comparison.groups):
        assert_within(gap.difference, -LIMIT, LIMIT)
        assert_within(gap.ratio, 0, math.inf)
    for gap in (*comparison.groups, *comparison.widest_boards):
        assert 0 <= min(gap.mean_a, gap.mean_b) <= max(gap.mean_a, gap.mean_b) <= LIMIT
    if with_luck:
        assert_within(comparison.a.adjusted, 0, LIMIT)
    assert not re.search(r"\b(nan|inf|100\.0%)|-[\d.]+%", comparison_text(comparison))

    values = queries + luck if with_luck else queries
    verdict, ratio = sequential_test(
        metric, 0.03, SamplingDesign.of(plan), plan.groups.values(), *values
    )
    assert_within(ratio, 0, math.inf)
    assert verdict == "undecided" or (verdict == "a") == (0 < ratio.value < 1)
    for are_boards_fixed in (False, True):
        assert_within(loss_rate(queries[0] == LIMIT, plan.first_rows, are_boards_fixed), 0, 1)

    before, now = (
        {g: record_of(q[r], q[r] == LIMIT, np.ones(len(r), int)) for g, r in plan.groups.items()}
        for q in queries
    )
    judgement = judge_strategy(before, now, LIMIT, False, LossTolerance())
    assert judgement.status != "better" or queries[1].mean() < queries[0].mean()
    assert not re.search(r"\b(nan|inf)\b|-[\d.]+%", " ".join(judgement.lines))


@pytest.mark.slow
@pytest.mark.parametrize(("width", "height"), [(1280, 800), (390, 844)])
def test_a_duels_page_in_a_browser(invoke, visit, tmp_path, width, height):
    words = f"{NAME}=greedy", "random", "--size=5-10", "--max-queries=900", "--out=run", "-j1"
    invoke("duel", *words, "--seed=0", "--max-loss-rate=1%", "--max-games=300", code=1)
    page = visit(tmp_path / "run" / "report.html", width=width, height=height)
    verdict = page.locator("#answer")
    assert verdict.inner_text().startswith(NAME)
    assert verdict.bounding_box()["y"] < height / 4
    rounds = json.loads(Path("run/duel.json").read_text())["rounds"]
    assert page.locator(".round").count() == len(rounds)
    page.locator(".pairs [data-game]").first.click()
    assert page.locator("#viewer").is_visible()


@pytest.mark.slow
def test_a_duels_page_in_firefox(invoke, visit_in_firefox, root):
    source = (root / "examples" / "solution.py").read_text()
    Path("old.py").write_text(source)
    Path("new.py").write_text(f"{source}# <b>{'long ' * 30}</b>\n")
    words = "--size=5", "--max-games=10", "--max-queries=20", "--seed=0", "--no-luck", "-j1"
    invoke("duel", "new.py", "old.py", *words, "--out=run", code=3)
    script = """() => {
    document.querySelector(".alarm button").click();
    const textOf = (selector) => document.querySelector(selector).textContent;
    return [document.getElementById("viewer").open, textOf(".added"), textOf(".alarm")];
    }"""
    ((is_open, added, alarm),) = visit_in_firefox("run/report.html", script=script)
    assert is_open and added.startswith("+# <b>long") and "reached the query limit" in alarm


@pytest.mark.slow
def test_a_duels_page_a_tuning_and_a_search_name_the_line_of_a_crash(invoke):
    pytest.importorskip("optuna")
    Path("sol.c").write_text("int main(void) {\n  return *(volatile int *)8;\n}\n")
    place, small = "a debug build stops at sol.c:2, in main", ("--size=5", "--jobs=1")
    invoke("duel", "sol.c", "random", *small, "--out=run", code=1)
    assert text_of("run/report.html").count(place) == 1
    assert place in invoke("tune", "sol.c {x}", "--param=x=1,2", *small, code=2)
    assert place in invoke("gen", "--kind=adversarial", "--against=sol.c", *small, "--out=hard")
