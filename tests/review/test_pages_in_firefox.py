"""Each page in Firefox, where a script opens a game and plays it to its end."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

SCRIPT = """
document.querySelector("button[data-game], #dearest button")?.click();
const picture = () => document.getElementById("board").toDataURL();
const press = (key) =>
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
press("Home");
const first = picture();
press("End");
return [picture() !== first, document.getElementById("ending").textContent];
"""


def test_every_page_fits_and_plays_a_game(run_maze, visit_in_firefox):
    run_maze("tournament", "--strategy=greedy", "--size=10", "--games=1", "-j1", "--out=run")
    run_maze("review", "run", "greedy", "--budget=3000", "-j1", "--html=review.html")
    run_maze("play", "n10-d0.3-002", "--strategy=greedy", "--review", "--html=game.html")
    for name, width in (("run/report.html", 1200), ("review.html", 390), ("game.html", 390)):
        has_moved, ending = visit_in_firefox(name, SCRIPT, width)
        assert has_moved and "solved in" in ending


def test_a_script_error_fails_a_visit(visit_in_firefox):
    Path("broken.html").write_text("<title></title><script>nothing()</script>")
    with pytest.raises(AssertionError, match="nothing is not defined"):
        visit_in_firefox("broken.html")
