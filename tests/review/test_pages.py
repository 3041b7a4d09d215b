"""The pages in headless Chromium, offline, and at a phone's width unless a test says otherwise."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from mazekit import State, generate
from mazekit.game.caption import Caption
from mazekit.game.seeds import game_seeds
from mazekit.game.trace import trace_of_choices
from mazekit.game.turn import turns_of
from mazekit.tournaments.reports.pages.charts import LogAxis
from mazekit.tournaments.reports.pages.game import game_data, player_page
from mazekit.tournaments.storage.folder import RunFolder

pytestmark = pytest.mark.slow

HOSTILE = "</script><!-- games --><img src=x onerror=alert(1)>$x^{$ & 名"
JAPANESE, HEBREW = "とても長い名前のプレイヤー" * 4, "שחקן חדש"
TALKER = """
import sys

class Talker:
    def __init__(self, fail=False):
        self.fail = fail

    def choose_coin(self, state):
        print(f"<b>thought {state.queries + 1}", file=sys.stderr)
        if self.fail and state.queries == 3 and state.seed % 3:
            return "COIN3" if state.seed % 3 == 1 else 1 / 0
        return "COIN2"

    def choose_die(self, state, action):
        return "DICE2"
"""


@pytest.fixture(scope="module")
def run(run_maze, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    (folder / "talker.py").write_text(TALKER)
    entrants = {HOSTILE: "greedy", JAPANESE: "random", "twin": "random", HEBREW: "mover"}
    listed = "".join(f"- {{name: '{name}', strategy: {spec}}}\n" for name, spec in entrants.items())
    config = f"strategies:\n{listed}- {{name: faulty, strategy: 'talker.py:Talker:fail=true'}}"
    (folder / "t.yaml").write_text(config, "utf-8")
    options = "--size=5-10", "--games=1", "--max-queries=9999", "-j1"
    run_maze("tournament", folder / "t.yaml", *options, "--out", folder / "run")
    return folder / "run"


def are_in_view(page, selector):
    """Whether each is whole between the screen's sides, with no text cut off."""
    return page.locator(selector).evaluate_all(
        """all => all.length > 0 && all.every(element => {
            const box = element.getBoundingClientRect();
            return box.left >= 0 && box.right <= innerWidth && element.scrollWidth <= box.width + 1;
        })"""
    )


def test_a_phone_shows_whole_names_and_the_whole_leaderboard(run, visit):
    page = visit(run / "report.html")
    names = page.locator(".ranking tbody th").all_inner_texts()
    assert names == [HOSTILE, "twin", JAPANESE, HEBREW, "faulty"]
    assert are_in_view(page, ".ranking tbody td, .ranking tbody th, .chart p, .chart p span")
    assert page.locator(".chart p bdi").all_inner_texts() == names * 2
    assert "To optimum" not in page.inner_text("main")
    name, heading = (
        page.locator(part, has_text=HEBREW).last
        for part in ("h3:has-text(':') bdi", "h3:has-text(':')")
    )
    assert name.bounding_box()["x"] == heading.bounding_box()["x"]


def test_who_beats_whom(run, visit):
    page = visit(run / "report.html", width=1200)
    rows = page.locator(".pairs tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('td')].map(cell => cell.className))"
    )
    assert rows[1] == ["loss", "", "tie", "win", "win"]
    assert [row[1] for row in rows] == ["win", "", "tie", "loss", "loss"]
    assert "The test is paired" in page.inner_text("main")


def test_the_darkest_cell_is_where_an_entrant_trails_most(run, visit):
    results = RunFolder(run).read_results()
    groups = results.plan.groups.values()
    means = np.array([[results.queries(e)[rows].mean() for rows in groups] for e in range(5)])
    ratios = means[results.plan.entrant_index("twin")] / means.min(axis=0)
    cells = visit(run / "report.html").locator(
        "section:has(h3:text-is('twin'), h3 :text-is('twin')) .heat td"
    )
    shown = [float(text.split("\N{MULTIPLICATION SIGN}")[0]) for text in cells.all_inner_texts()]
    assert shown == pytest.approx(ratios, rel=0.05)
    reds = cells.evaluate_all("all => all.map(cell => parseInt(cell.style.background.slice(4)))")
    assert np.argmin(reds) == ratios.argmax()


def test_a_worst_game_opens_with_its_count_and_its_command_works_anywhere(run, visit, run_maze):
    results, page = RunFolder(run).read_results([HOSTILE]), visit(run / "report.html")
    longest = results.queries(0).max()
    assert page.locator("figcaption b").first.inner_text() == f"{longest:,} queries"
    page.locator("figure button").first.click()
    page.keyboard.press("End")
    assert page.inner_text("#player-name") == HOSTILE
    assert page.inner_text("#ending") == f"Won: solved in {longest} queries"
    command = page.locator(".boards + details pre").first.text_content()
    assert f"solved in {longest} queries" in run_maze(*shlex.split(command)[1:]).stdout
    page.keyboard.press("Escape")
    assert not page.is_visible("#board")


def test_each_kind_of_failure_opens_at_its_end_on_a_board_of_its_own(run, visit):
    page = visit(run / "report.html")
    failures = page.locator("h3:has-text('faulty:') ~ .failure")
    kinds = failures.locator("p b").all_inner_texts()
    assert kinds == ["query-limit", "crashed", "protocol-error"]
    assert len({failures.nth(at).locator("bdi").first.inner_text() for at in range(3)}) == 3
    failures.nth(1).locator("button").click()
    assert re.fullmatch(r"Query 3 of 3, pawn at \d+ \d+: lost", page.inner_text("#position"))
    assert re.match("Lost: crashed after 3 queries: .*ZeroDivision", page.inner_text("#ending"))
    assert "<b>thought 4" in page.inner_text("#stderr")
    page.click("#close")
    failures.first.locator("button").click()
    assert page.inner_text("#position").startswith("Query 2000 of 9999")
    assert "holds no more" in page.inner_text("#ending")


def test_a_sprawling_run_stays_small_and_names_every_loser_and_its_bands(run_maze, visit):
    run_maze("gen", "--size", "390-400", "--count", 30, "--density", 0.21, "--out", "boards")
    entrants = [f"--strategy=e{number}=random" for number in range(45)]
    options = "--boards=boards", "--max-queries=5", "--games=1", "-j1"
    run_maze("tournament", *entrants, *options, "--out=run")
    assert 1_900_000 < Path("run/report.html").stat().st_size <= 2_000_000
    page = visit("run/report.html")
    assert page.locator("h3", has_text="30 query-limit").count() == 45
    assert page.locator("h3 + .failure button").count() == 45
    assert page.locator(".heat").first.locator("th").nth(1).inner_text() == "0.2 to 0.4"


@pytest.mark.parametrize("values", [[0], [1.0, 1.01], [60, 110], [30, 1e6], [1, 1e9]])
def test_an_axis_has_a_few_ticks(values):
    places = [place for place, _ in LogAxis.around(values).ticks()]
    assert 2 <= len(places) <= 7 and places == sorted(places) and 0 <= places[0] < places[-1] <= 100


@pytest.fixture
def sample_page(run_maze, sample):
    run_maze("replay", sample.with_suffix(".interaction"), "--html", "game.html")
    return "game.html"


def test_the_players_controls(visit, sample_page):
    page = visit(sample_page)
    picture = "document.getElementById('board').toDataURL()"
    before = page.evaluate(picture)
    page.click("#step")
    assert page.locator("dd").all_inner_texts() == ["COIN2", "PLACE", "DICE1", "W"]
    assert page.inner_text("#effect") == "Placed a block at 1 4."
    assert page.evaluate(picture) != before
    page.focus("#speed")
    page.select_option("#speed", "16")
    for key, position in (
        ("ArrowRight", "Query 2 of 10, pawn at 5 5"),
        ("End", "Query 10 of 10, pawn at 4 3: won"),
        ("Home", "Query 0 of 10, pawn at 1 5"),
    ):
        page.keyboard.press(key)
        assert page.inner_text("#position") == position
    assert page.evaluate(picture) == before and page.input_value("#speed") == "16"
    page.keyboard.type("g4\n")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#position") == "Query 5 of 10, pawn at 3 4"
    page.keyboard.press(" ")
    page.wait_for_function("shown === 10")
    assert page.inner_text("#play") == "Play"


def test_after_back_the_slider_and_the_board_agree(visit, sample_page):
    page = visit(sample_page)
    page.fill("#slider", "5")
    page.wait_for_function("location.hash === '#5'")
    page.goto("about:blank")
    page.go_back()
    assert page.inner_text("#position") == "Query 5 of 10, pawn at 3 4"
    assert page.input_value("#slider") == "5"


def test_a_long_game_seeks_to_the_true_position_with_its_controls_in_view(visit):
    board = generate("random", 40)
    choices, luck = (
        bytes(query * query % 7 % 4 for query in range(100_000)),
        game_seeds(0, board).dice_key,
    )
    game = game_data(
        trace_of_choices(board, luck, choices), Caption(HOSTILE, JAPANESE, HOSTILE * 3)
    )
    Path("game.html").write_text(player_page(game), "utf-8")
    page, state = visit("game.html", 667, 375), State(board)
    assert page.inner_text("h1") == f"{HOSTILE} on {JAPANESE}"
    for part in ("#board", "#last", "#go-to", "#speed"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 375 and box["x"] + box["width"] <= 667
    for turn in turns_of(board, luck, choices[:20_001]):
        earlier, state = state, state.after(turn.action, turn.direction)
        if (earlier.pawn, earlier.grid.tobytes()) == (state.pawn, state.grid.tobytes()):
            idle = state.queries
    page.keyboard.press("End")
    page.fill("#slider", "20001")
    assert page.evaluate("[...blocks]") == np.pad(state.blocks, 1).ravel().tolist()
    assert page.inner_text("#position") == "Query 20001 of 100000, pawn at {} {}".format(
        *state.pawn
    )
    page.fill("#slider", str(idle))
    assert page.inner_text("#effect") == "This query changed nothing."


def test_a_reviewed_game_marks_its_mistakes_and_shows_standard_error(run_maze, review, visit):
    Path("talker.py").write_text(TALKER)
    options = "--max-queries=40", "--seed=3", "--repeat=2", "--transcript=t", "--html=game.html"
    run_maze("play", "--strategy=talker.py:Talker", "--review", *options, code=1)
    mistakes = sorted(review("t")["mistakes"], key=lambda mistake: mistake["query"])
    queries = sorted({mistake["query"] for mistake in mistakes})
    page = visit("game.html")
    assert "seed 3, repeat 2" in page.inner_text("#subtitle") and page.is_visible("#graph")
    for key, query in (("n", queries[0]), ("n", queries[1]), ("p", queries[0])):
        page.keyboard.press(key)
        assert page.inner_text("#position").startswith(f"Query {query} of 40")
        assert page.inner_text("#stderr").strip() == f"<b>thought {query}"
    assert f"and {mistakes[0]['better']} {mistakes[0]['expected']:.1f}" in page.inner_text(
        "#mistake"
    )
    page.keyboard.press("End")
    assert page.inner_text("#ending") == "Lost: query-limit after 40 queries"


def test_the_review_page_opens_each_example_at_its_mistake(run, review, visit):
    found = review(run, HEBREW, "-j1", "--budget=3000", "--html=review.html")
    page, example = visit("review.html"), found["mistakes"][0]["examples"][0]
    assert page.locator(".kinds a").all_inner_texts() == [
        m["description"] for m in found["mistakes"]
    ]
    page.locator("#coin1 ~ .examples button").first.click()
    assert page.inner_text("#position").startswith(f"Query {example['query']} of")
    assert f"and COIN2 {example['expected']:.1f}" in page.inner_text("#mistake")
    page.click("#close")
    page.locator("h2:text('Loops') ~ .examples button").first.click()
    assert page.inner_text("#position").startswith(
        f"Query {found['loops']['examples'][0]['query']} of"
    )
