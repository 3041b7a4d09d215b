"""`report.html` in a browser, at a phone's size unless a test says otherwise."""

import re
from pathlib import Path

import numpy as np
import pytest

from mazekit import run_tournament
from mazekit.tournaments.storage.folder import RunFolder

pytestmark = pytest.mark.slow

HOSTILE = "</script><!-- games --><img src=x onerror=alert(1)>$x^{$ & 名"
JAPANESE, HEBREW = "とても長い名前のプレイヤー" * 4, "שחקן חדש"
FAULTY = """
import sys

class Faulty:
    def choose_coin(self, state):
        print(f"\\x1b[31m<b>thought {state.queries + 1}\\x1b[0m", file=sys.stderr)
        if state.queries == 3 and state.seed % 3:
            return "COIN3" if state.seed % 3 == 1 else 1 / 0
        return "COIN2"

    def choose_die(self, state, action):
        return "DICE2"
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "faulty.py").write_text(FAULTY)
    entrants = {HOSTILE: "greedy", JAPANESE: "random", "twin": "random", HEBREW: "mover"}
    entrants["faulty"] = f"{folder}/faulty.py:Faulty"
    options = {"size": "5-10", "games": 1, "max_queries": 9999, "jobs": 1, "label": "first try"}
    run_tournament(entrants, **options, out=folder / "run")
    return folder / "run"


def are_in_view(page, selector):
    """Whether each is whole between the screen's sides, with no text cut off."""
    return page.locator(selector).evaluate_all(
        """all => all.length > 0 && all.every(element => {
            const box = element.getBoundingClientRect();
            return box.left >= 0 && box.right <= innerWidth && element.scrollWidth <= box.width + 1;
        })"""
    )


def test_a_phone_shows_whole_names_and_whole_tables(run, visit):
    page = visit(run / "report.html")
    assert page.title() == "first try: 5 entrants"
    assert "size 5, 10;" in page.inner_text(".about")
    names = page.locator(".ranking tbody th").all_inner_texts()
    assert names == [HOSTILE, "twin", JAPANESE, HEBREW, "faulty"]
    assert are_in_view(page, ".ranking tbody :is(td, th), .pairs td, .chart p, .chart p span")
    assert page.locator(".chart").first.locator("p bdi").all_inner_texts() == names
    assert "Optimum" not in page.inner_text("main")
    assert f"--strategy '{HEBREW}'" in page.text_content("main")


def test_who_beats_whom(run, visit):
    page = visit(run / "report.html", width=1200)
    rows = page.locator(".pairs tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('td')].map(cell => cell.className))"
    )
    assert rows[1] == ["loss", "", "tie", "win", "win"]
    assert [row[1] for row in rows] == ["win", "", "tie", "loss", "loss"]
    assert re.fullmatch(r"\d+% fewer", page.locator(".pairs .win").first.inner_text())


def test_the_darkest_cell_is_where_an_entrant_trails_most(run, visit):
    results = RunFolder(run).read_results()
    groups = results.plan.groups.values()
    means = np.array([[results.queries(e)[rows].mean() for rows in groups] for e in range(5)])
    ratios = means[results.plan.entrant_index("twin")] / means.min(axis=0)
    cells = visit(run / "report.html").locator("section:has(h3 :text-is('twin')) .heat td")
    texts = cells.locator("small").all_inner_texts()
    shown = [1 if text == "best" else float(re.match(r"[\d.]+", text)[0]) for text in texts]
    assert shown == pytest.approx(ratios, rel=0.05)
    reds = cells.evaluate_all("all => all.map(cell => parseInt(cell.style.background.slice(4)))")
    assert np.argmin(reds) == ratios.argmax()


def test_the_longest_game_opens_with_its_count(run, visit):
    results, page = RunFolder(run).read_results([HOSTILE]), visit(run / "report.html")
    longest = results.queries(0).max()
    assert page.locator("figcaption b").first.inner_text() == f"{longest:,} queries"
    page.locator("figure button").first.click()
    page.keyboard.press("End")
    assert page.inner_text("#player-name") == HOSTILE
    assert f"solved in {longest} queries" in page.inner_text("#ending")


def test_each_kind_of_failure_opens_at_its_end_on_a_board_of_its_own(run, visit):
    page = visit(run / "report.html")
    failures = page.locator(".loser:has(summary :text-is('faulty')) .failure")
    headings = [text.split(" games, ") for text in failures.locator("p b").all_inner_texts()]
    assert {kind for _, kind in headings} == {"query-limit", "crashed", "protocol-error"}
    counts = [int(count) for count, _ in headings]
    assert counts == sorted(counts, reverse=True)
    assert len(set(failures.locator(".board").all_inner_texts())) == 3
    failures.filter(has_text="crashed").locator("button").click()
    assert re.search("crashed after 3 queries: .*ZeroDivision", page.inner_text("#ending"))
    assert "<b>thought 4" in page.text_content("#stderr")
    assert "[31m" not in page.content()
    page.click("#close")
    failures.filter(has_text="query-limit").locator("button").click()
    assert re.search("2,?000 of 9,?999", page.inner_text("#position"))


def test_a_sprawling_run_stays_small_and_names_every_loser_and_its_bands(invoke, visit):
    invoke("gen", "--size", "390-400", "--count", 30, "--density", 0.21, "--out", "boards")
    entrants = [f"--strategy=e{number}=random" for number in range(75)]
    options = "--boards=boards", "--max-queries=5", "--games=1", "-j1"
    invoke("tournament", *entrants, *options, "--out=run")
    assert 1_900_000 < Path("run/report.html").stat().st_size <= 2_000_000
    page = visit("run/report.html")
    assert page.locator(".loser > summary", has_text="30 query-limit").count() == 75
    shown = page.locator(".loser > summary + .failure button").count()
    assert shown >= 45 and shown + page.get_by_text("no room for the game").count() == 75
    assert page.locator(".heat").first.locator("th").nth(1).inner_text() == "0.2 to 0.4"
    assert page.locator(".pairs td[data-label]").count() <= 6 * 40
    assert page.evaluate("document.documentElement.scrollHeight") < 25_000
    page.set_viewport_size({"width": 1200, "height": 800})
    assert are_in_view(page, ".pairs td")
