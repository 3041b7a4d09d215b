"""Both pages in headless Chromium, offline and at a phone's width."""

import os
import shutil

import pytest

from mazekit import State, generate
from mazekit.game.seeds import game_seeds
from mazekit.game.turn import turns_of
from mazekit.tournaments.reports.pages.game import game_page

HOSTILE = "</script><img src=x onerror=alert(1)>$x^{$ & 名"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    page = browser.new_page(viewport={"width": 375, "height": 740}, offline=True)
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
    page.on("requestfailed", lambda request: trouble.append(request))

    def visit(path):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        return page

    yield visit
    page.close()
    assert not trouble


def test_the_report(maze, visit, tmp_path):
    config = f"strategies: [mover, {{name: '{HOSTILE}', strategy: greedy}}]\nmax_queries: 9999"
    (tmp_path / "t.yaml").write_text(config, "utf-8")
    maze("tournament", "t.yaml", "--suite", "tiny", "--out", "run")
    page = visit(tmp_path / "run/report.html")
    assert page.locator(".ranking tbody th").all_inner_texts() == [HOSTILE, "mover"]
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 3
    assert (page.locator(".heat").count(), page.locator("figure").count()) == (2, 6)
    assert "query-limit" in page.inner_text("main")


def test_the_report_stays_small_for_a_sprawling_run(maze, tmp_path):
    maze("gen", "--size", "300-400", "--count", 60, "--density", 0.5, "--out", "boards")
    entrants = ", ".join(f"{{name: e{n}, strategy: random}}" for n in range(25))
    (tmp_path / "t.yaml").write_text(f"strategies: [{entrants}]\nmax_queries: 5\ngames: 1")
    maze("tournament", "t.yaml", "--boards", "boards", "--out", "run")
    assert (tmp_path / "run/report.html").stat().st_size < 2_000_000


def test_the_players_controls(maze, visit, sample, tmp_path):
    maze("replay", sample.with_suffix(".interaction"), "--html", "game.html")
    page = visit(tmp_path / "game.html")
    before = page.locator("canvas").screenshot()
    page.click("#step")
    assert page.locator("dd").all_inner_texts() == ["COIN2", "PLACE", "DICE1", "W"]
    assert page.locator("canvas").screenshot() != before
    for key, position in (
        ("ArrowRight", "Query 2 of 10, pawn at 5 5"),
        ("End", "Query 10 of 10, pawn at 4 3: won"),
        ("Home", "Query 0 of 10, pawn at 1 5"),
    ):
        page.keyboard.press(key)
        assert page.inner_text("#position") == position
    assert page.locator("canvas").screenshot() == before
    page.fill("#slider", "5")
    assert page.inner_text("#position") == "Query 5 of 10, pawn at 3 4"
    page.keyboard.press(" ")
    page.wait_for_function("shown === 10")
    assert page.inner_text("#play") == "Play"


def test_a_long_game_seeks_to_the_true_position(visit, tmp_path):
    board = generate("random", 40)
    choices = [query * query % 7 % 4 for query in range(100_000)]
    turns = list(turns_of(board, game_seeds(0, board).luck, choices))
    (tmp_path / "game.html").write_text(game_page(board, turns, HOSTILE, HOSTILE), "utf-8")
    page, state = visit(tmp_path / "game.html"), State(board)
    assert page.inner_text("h1") == HOSTILE
    for turn in turns[:70_001]:
        state = state.after(turn.action, turn.direction)
    page.keyboard.press("End")
    page.fill("#slider", "70001")
    assert page.evaluate("[...blocks]") == state.blocks.ravel().tolist()
    assert page.inner_text("#position").startswith(
        "Query 70001 of 100000, pawn at {} {}".format(*state.pawn)
    )
