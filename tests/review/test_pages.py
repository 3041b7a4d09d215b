"""The pages of games and reviews in Chromium, on a phone unless a test says otherwise."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from mazekit import Board, State, generate, record_game
from mazekit.game.caption import Caption
from mazekit.game.seeds import game_seeds
from mazekit.game.trace import trace_of_choices
from mazekit.game.turn import advance, turns_of
from mazekit.game.words import ACTIONS, DIRECTIONS
from mazekit.progress import Silent
from mazekit.tournaments.review.game import review_game
from mazekit.tournaments.review.page import review_section, reviewed_game_data
from mazekit.tournaments.review.run import review_run
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.views.game_page import fitted_game_data, player_page, room_for

pytestmark = pytest.mark.slow

HOSTILE = "</script><!-- games --><img src=x onerror=alert(1)>$x^{$ & 名"
JAPANESE, HEBREW = "とても長い名前のプレイヤー" * 4, "שחקן חדש"
TALKER = """
import sys

class Talker:
    def choose_coin(self, state):
        if state.queries % 2:
            print(f"<b>thought {state.queries + 1}", file=sys.stderr)
        return "COIN2"

    def choose_die(self, state, action):
        return "DICE2"
"""


@pytest.fixture(scope="module")
def run(run_maze, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    entrants = f"--strategy={HEBREW}=mover", "--strategy=random"
    options = "--size=5", "--games=1", "--max-queries=500", "--seed=424242", "-j1", "--no-report"
    run_maze("tournament", *entrants, *options, "--out", folder / "run")
    return folder / "run"


@pytest.fixture
def sample_page(run_maze, sample):
    run_maze("replay", sample.with_suffix(".interaction"), "--html", "game.html")
    return "game.html"


def fits_the_screen(page, *selectors):
    boxes = [page.locator(selector).bounding_box() for selector in selectors]
    width, height = page.viewport_size["width"], page.viewport_size["height"]
    return all(
        box["y"] >= 0 and box["y"] + box["height"] <= height and box["x"] + box["width"] <= width
        for box in boxes
    )


def test_the_players_controls(visit, sample_page):
    page = visit(sample_page)
    picture = "document.getElementById('board').toDataURL()"
    before = page.evaluate(picture)
    page.click("#step")
    assert page.inner_text("#roll") == "COIN2 gave PLACE, and DICE1 gave W."
    assert page.inner_text("#effect") == "Placed a block at 1 4."
    assert page.evaluate(picture) != before
    for key, position in (
        (" ", "Query 2 of 10, pawn at 5 5"),  # it presses the button that has the focus
        ("End", "Query 10 of 10, pawn at 4 3: won"),
        ("Home", "Query 0 of 10, pawn at 1 5"),
    ):
        page.keyboard.press(key)
        assert page.inner_text("#position") == position and page.inner_text("#play") == "Play"
    assert page.evaluate(picture) == before
    page.select_option("#speed", "16")
    page.keyboard.type("g4\n")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#position") == "Query 5 of 10, pawn at 3 4"
    page.keyboard.press(" ")
    page.wait_for_selector("#ending")
    assert page.inner_text("#play") == "Play" and fits_the_screen(page, "#stage", "#ending")


def test_a_game_plays_in_a_notebooks_frame(visit):
    frame = record_game(generate("random", 5), "greedy")._repr_html_()
    Path("notebook.html").write_text(frame, "utf-8")
    game = visit("notebook.html").frame_locator("iframe")
    game.locator("#last").click()
    assert game.locator("#ending").inner_text().startswith("Won: solved in")


def test_a_long_game_seeks_to_the_true_position_with_its_controls_in_view(visit):
    board = generate("random", 40)
    choices = bytes(query * query % 7 % 4 for query in range(100_000))
    dice_key, caption = game_seeds(0, board).dice_key, Caption(HOSTILE, JAPANESE, HOSTILE * 3)
    game = fitted_game_data(trace_of_choices(board, dice_key, choices), caption, room_for(caption))
    Path("game.html").write_text(player_page(game), "utf-8")
    page, state = visit("game.html", 667, 375), State(board)
    assert page.inner_text("h1") == f"{HOSTILE} on {JAPANESE}"
    assert fits_the_screen(page, "#stage", "#last", "#go-to", "#speed")
    for turn in turns_of(board, dice_key, choices[:20_001]):
        earlier = state.key
        advance(state, turn.action, turn.die, turn.direction)
        if state.key == earlier:
            idle = state.queries
    page.keyboard.press("End")
    page.fill("#slider", "20001")
    blocks = page.evaluate(
        "import('game_page').then(({player}) => [...player.game.position.blocks])"
    )
    assert blocks == np.pad(state.blocks, 1).ravel().tolist()
    place = "Query 20001 of 100000, pawn at {} {}".format(*state.pawn)
    assert page.inner_text("#position") == place
    page.fill("#slider", str(idle))
    assert page.inner_text("#effect") == "This query changed nothing."


def test_the_script_leads_each_action_where_the_rules_do(visit, sample_page):
    states = [State(generate("random", 3 + seed % 6, seed % 5 / 6, seed)) for seed in range(60)]
    positions = [
        {"size": s.size, "pawn": s.pawn_index, "blocks": np.pad(s.blocks, 1).ravel().tolist()}
        for s in states
    ]
    script = """async (positions) => {
        const { outcomeOf } = await import("game");
        const faces = Array.from({ length: 32 }, (_, face) => [face >> 3, face & 7]);
        return positions.map((position) => faces.map((face) => outcomeOf(position, ...face)));
    }"""
    for state, outcomes in zip(states, visit(sample_page).evaluate(script, positions), strict=True):
        for face, outcome in enumerate(outcomes):
            after = state.after(ACTIONS[face // 8], DIRECTIONS[face % 8])
            lost, gained = (
                next(iter(np.flatnonzero(cells)), None)
                for cells in (after.grid < state.grid, after.grid > state.grid)
            )
            assert outcome == {"stop": after.pawn_index, "from": lost, "to": gained}


@pytest.mark.parametrize("board", ["n5-d0.3-001", "n40-d0.3-001"])
def test_a_mistake_shows_the_position_that_was_judged_and_then_what_fell(
    run_maze, review, visit, board
):
    options = "--max-queries=150", "--transcript=t", "--html=game.html", "--review"
    text = run_maze("play", board, "random", *options, code=int("40" in board)).stdout
    found, page = review("t"), visit("game.html")
    assert page.inner_text("#verdict") == text.split("\n\n")[1].splitlines()[0]
    listed = page.locator("#dearest button")
    assert listed.count() == 5
    for mistake, button in zip(found["mistakes"], listed.all(), strict=False):
        query, move = mistake["query"], found["moves"][mistake["query"] - 1]
        assert button.inner_text().startswith(f"{mistake['cost']:.1f} query {query}:")
        button.click()
        place = "Before query {} of {}, pawn at {} {}".format(
            query, found["queries"], *move["pawn"]
        )
        assert page.inner_text("#position") == place
        assert page.locator(".option").all_inner_texts() == [
            f"Played: {mistake['chosen']}, {mistake['expected_as_chosen']:.1f}",
            f"Better: {mistake['better']}, {mistake['expected']:.1f}",
        ]
        assert f"and {mistake['better']} {mistake['expected']:.1f}" in page.inner_text("#mistake")
        assert fits_the_screen(page, "#stage", "#mistake")
        page.click("#tabs [value=PLACE]")  # the next row opens its own picture all the same
        page.keyboard.press("ArrowRight")
        left, mean = re.findall(r"([\d.]+) (?:expected|on average)", page.inner_text("#luck"))
        assert float(mean) - float(left) == pytest.approx(move["luck"], abs=0.11)
        assert page.inner_text("#position").startswith(f"Query {query} of")
        assert page.inner_text("#roll").endswith("{die} gave {direction}.".format(**move))
    costs = page.evaluate("import('game_page').then(({player}) => player.game.data.review.costs)")
    assert max(costs) == costs[found["mistakes"][0]["query"] - 1]
    assert max(costs) == round(found["mistakes"][0]["cost"], 1)
    page.fill("#slider", str(found["queries"]))
    assert page.is_visible("#ending")


def test_a_picture_says_which_direction_wins(run_maze, visit):
    Path("b.txt").write_text(Board(("....", ".#..", "....", "...."), (4, 4), (3, 3)).text())
    run_maze("play", "b.txt", "--query=1", "--html=game.html")
    page = visit("game.html", 1200, 800)
    page.click("#tabs [value=coin]")
    titles = page.locator(".action canvas").evaluate_all("all => all.map((each) => each.title)")
    by_action = {title.split("\n")[0]: title for title in titles}
    assert sorted(by_action) == sorted(ACTIONS)
    assert all("better die" in text for text in page.locator(".action div").all_inner_texts())
    assert "SE stops at 4 4: wins" in by_action["SLIDE"]
    assert "NW stops at 2 2, pushing a block to 1 1" in by_action["RAM"]
    assert "SE places a block at 4 4" in by_action["PLACE"]
    assert "NW removes the block at 2 2" in by_action["REMOVE"]


def test_mistakes_and_standard_error_can_be_stepped_through(run_maze, review, visit):
    Path("talker.py").write_text(TALKER)
    options = "--max-queries=40", "--seed=3", "--repeat=2", "--transcript=t", "--html=game.html"
    run_maze("play", "--strategy=talker.py:Talker", "--review", *options, code=1)
    queries = sorted({mistake["query"] for mistake in review("t")["mistakes"]})
    page = visit("game.html")
    assert "seed 3, repeat 2" in page.inner_text("#subtitle") and page.is_visible("#graph")
    for key, query in (("n", queries[0]), ("n", queries[1]), ("p", queries[0])):
        page.keyboard.press(key)
        assert page.inner_text("#position").startswith(f"Before query {query} of 40")
    page.keyboard.press("Home")
    for query in (2, 4):
        page.click("#next-stderr")
        assert page.inner_text("#stderr").strip() == f"<b>thought {query}"
    page.click("#stderr")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#position").startswith("Before query 4 of")
    page.click("#position")
    page.keyboard.press("End")
    assert page.inner_text("#ending") == "Lost: query-limit after 40 queries"


def test_a_page_stays_small_and_marks_what_it_leaves_out(visit):
    board, caption = generate("empty", 10), Caption("p", "b", "crashed")
    trace = trace_of_choices(board, 1, bytes(800_000))
    stderr = dict.fromkeys(range(1000), "<é>" * 600) | {999: "the cause"}
    data = reviewed_game_data(review_game(trace, 20_000), caption, room_for(caption), stderr)
    Path("game.html").write_text(player_page(data), "utf-8")
    assert 1_500_000 < Path("game.html").stat().st_size <= 2_000_000
    assert sum("left out" in text for text in data["stderr"].values()) == 1
    page = visit("game.html")
    assert "holds queries 1 to 20000" in page.inner_text("#subtitle")
    page.fill("#slider", "1000")
    assert page.inner_text("#stderr") == "the cause" and "In a loop" in page.inner_text("#loop")
    unreviewed = fitted_game_data(trace, caption, room_for(caption), stderr={800_000: "the end"})
    assert len(player_page(unreviewed).encode()) <= 2_000_000
    assert unreviewed["stderr"] == {800_000: "the end"}


def test_each_ending_has_its_own_word(run_maze, visit, sample):
    transcript = sample.with_suffix(".interaction").read_text()
    run_maze("replay", "--html=extra.html", stdin=transcript + ">COIN1\n", code=1)
    run_maze("replay", "--html=short.html", stdin=transcript.partition(">")[0], code=1)
    run_maze("play", sample, "human", "--html=left.html", stdin="2 1 q", code=1)
    for name, start in (
        ("extra", "Wrong transcript"),
        ("short", "Unfinished"),
        ("left", "Stopped"),
    ):
        page = visit(f"{name}.html")
        page.keyboard.press("End")
        assert page.inner_text("#ending").startswith(f"{start}: ")
        assert page.get_attribute("#ending", "class") != "won"


def test_the_review_page_opens_its_examples_and_back_closes_them(run, review, visit):
    found = review(run, HEBREW, "-j1", "--budget=3000", "--html=review.html")
    page, example = visit("review.html"), found["mistakes"][0]["examples"][0]
    assert page.locator(".kinds a").all_inner_texts() == [
        kind["description"] for kind in found["mistakes"]
    ]
    figure = page.locator("#coin1 ~ .examples figure").first
    assert figure.locator(".better .option").inner_text().endswith(f"{example['expected']:.1f}")
    command = shlex.split(figure.locator("pre").text_content())
    assert command == shlex.split(example["command"])
    for close in (
        page.go_back,
        lambda: page.click("#close"),
        lambda: page.keyboard.press("Escape"),
    ):
        figure.locator("button").click()
        assert page.inner_text("#position").startswith(f"Before query {example['query']} of")
        assert f"and COIN2 {example['expected']:.1f}" in page.inner_text("#mistake")
        assert fits_the_screen(page, "#stage", "#mistake", "#close")
        close()
        page.wait_for_function("!document.getElementById('viewer').open && !history.state")
        assert page.url.endswith("review.html")
    page.locator("h2:text('Loops') ~ .examples button").first.click()
    loop = found["loops"]["examples"][0]
    page.keyboard.press("ArrowRight")
    assert re.match(
        f"In a loop of {loop['queries']:,} .* from query {loop['query']}", page.inner_text("#loop")
    )


def test_a_handout_has_no_seed_or_path(run):
    results = RunFolder(run).read_results([HEBREW])
    review = review_run(run, results, 0, Silent(), jobs=1, budget=3000)
    for is_handout in (True, False):
        html, excerpts = review_section(review, results, 0, None if is_handout else run)
        everything = html + str([excerpt(200) for excerpt in excerpts.values()])
        assert ("424242" in everything, str(run) in everything) == (not is_handout,) * 2
        assert "A sample" in html and "--budget" not in html
