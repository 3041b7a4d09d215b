"""What a browser may do in its own way: layout, text on a canvas, history and focus."""

from itertools import combinations
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

PHONE, DESKTOP = (390, 844), (1280, 800)

# Notes the box of every text and of the pawn's disc as they are drawn, in each picture of each of
# the first queries.
PICTURES = """async () => {
  const drawn = new Map(), pen = CanvasRenderingContext2D.prototype;
  const spy = (method, note) => {
    const original = pen[method];
    pen[method] = function (...values) {
      note(this, ...values);
      return original.apply(this, values);
    };
  };
  spy("clearRect", ({ canvas }) => drawn.set(canvas, { labels: [], room: canvas.clientWidth }));
  spy("arc", ({ canvas }, x, y, r) => (drawn.get(canvas).pawn = [x - r, y - r, x + r, y + r]));
  spy("fillText", (own, text, x, y) => {
    const ink = own.measureText(text);
    const box = [x - ink.actualBoundingBoxLeft, y - ink.actualBoundingBoxAscent,
                 x + ink.actualBoundingBoxRight, y + ink.actualBoundingBoxDescent];
    const isFigure = typeof text === "string";
    drawn.get(own.canvas).labels.push({ box, isFigure, font: parseFloat(own.font) });
  });
  const { player } = await import("game_page");
  const pictures = [];
  for (let query = 1; query <= Math.min(8, player.game.last); query++) {
    player.jump(query);
    for (const tab of document.querySelectorAll("#tabs button")) {
      drawn.clear();
      tab.click();
      for (const [{ title }, picture] of drawn) pictures.push({ title, ...picture });
    }
  }
  return pictures;
}"""

HELPERS = """
  const one = (selector) => document.querySelector(selector);
  const pause = () => new Promise((done) => setTimeout(done, 20));
  const until = async (holds) => {
    for (let tries = 0; tries < 1000 && !holds(); tries++) await pause();
  };
  const press = (key) =>
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
"""


def script(body):
    return f"async () => {{{HELPERS}{body}}}"


@pytest.fixture(params=["chromium", "firefox"])
def browse(request):
    """As `visit_in_firefox`."""
    if request.param == "firefox":
        return request.getfixturevalue("visit_in_firefox")
    visit = request.getfixturevalue("visit")

    def value_of(path, screen, script, after_back):
        page = visit(path, *screen)
        value = page.evaluate(script)
        page.goto("about:blank")
        if after_back:
            page.go_back()
            return page.evaluate(after_back)
        return value

    def browse(*paths, script, after_back=None, screens=(PHONE,)):
        return [value_of(path, screen, script, after_back) for path in paths for screen in screens]

    return browse


@pytest.fixture(scope="module")
def pages(run_maze, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browsers")
    for size, board in ((5, "n5-d0.3-001"), (10, "n10-d0.3-002"), (40, "n40-d0.1-001")):
        options = "--max-queries=150", "--review", "--html", folder / f"{size}.html"
        run_maze("play", board, "random", *options, code=None)
    small = "--size=5", "-j1"
    run_maze("tournament", "--strategy=greedy", *small, "--games=1", "--out", folder / "run")
    run_maze("review", folder / "run", "--budget=3000", "-j1", "--html", folder / "review.html")
    run_maze("duel", "greedy", "random", *small, "--no-luck", "--out", folder / "duel", code=None)
    return folder


def overlap(one, other):
    return all(one[side] < other[side + 2] and other[side] < one[side + 2] for side in (0, 1))


def test_no_label_overlaps_another_or_the_pawn(pages, browse):
    games = [pages / f"{size}.html" for size in (5, 10, 40)]
    for pictures in browse(*games, script=PICTURES, screens=(PHONE, DESKTOP)):
        shown = due = 0
        for picture in pictures:
            boxes = [label["box"] for label in picture["labels"]]
            assert not any(overlap(*pair) for pair in combinations([*boxes, picture["pawn"]], 2))
            assert all(box[0] >= -1 and box[2] <= picture["room"] + 1 for box in boxes)
            figures = [label for label in picture["labels"] if label["isFigure"]]
            assert all(label["font"] >= 11 for label in figures)
            shown += len(figures)
            due += picture["title"].count("\n") - picture["title"].count("changes nothing")
        assert shown >= 0.95 * due > 100


def test_each_page_plays_a_game_and_back_closes_it_in_the_same_place(pages, browse):
    steps = script("""
      one(".kinds a")?.click();
      await pause();
      const button = [...document.querySelectorAll("figure button[data-game]")].at(-1);
      button.scrollIntoView();
      const place = scrollY;
      button.click();
      press("Home");
      const first = one("#board").toDataURL();
      press("End");
      const hasMoved = one("#board").toDataURL() !== first;
      const ending = one("#ending").textContent;
      history.back();
      await until(() => !one("#viewer").open && document.activeElement === button);
      await pause();
      const hasFocus = document.activeElement === button;
      return [hasMoved, ending, one("#viewer").open, scrollY - place, hasFocus];
    """)
    galleries = [pages / name for name in ("run/report.html", "review.html", "duel/report.html")]
    for has_moved, ending, *closed in browse(*galleries, script=steps, screens=(PHONE, DESKTOP)):
        assert has_moved and "solved in" in ending
        assert closed == [False, 0, True]


def test_after_back_the_slider_and_the_board_agree(pages, browse):
    slide = script("""
      one("#slider").value = 5;
      one("#slider").dispatchEvent(new Event("input"));
      await until(() => location.hash === "#5");
    """)
    look = script('return [one("#slider").value, one("#position").textContent];')
    ((slider, position),) = browse(pages / "10.html", script=slide, after_back=look)
    assert slider == "5" and position.startswith("Before query 5 of")


def test_a_script_error_fails_a_visit(visit_in_firefox):
    Path("broken.html").write_text("<title></title><script>nothing()</script>")
    with pytest.raises(AssertionError, match="nothing is not defined"):
        visit_in_firefox("broken.html", script="() => null")
