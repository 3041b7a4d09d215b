"""The pages in headless Chromium, offline, and at a phone's width unless a test says otherwise."""

from pathlib import Path

import numpy as np
import pytest

from mazekit import State, generate
from mazekit.game.caption import Caption
from mazekit.game.seeds import game_seeds
from mazekit.game.trace import trace_of_choices
from mazekit.game.turn import turns_of
from mazekit.tournaments.reports.pages.game import game_data, player_page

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
