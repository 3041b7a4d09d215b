"""Each page in headless Firefox, where a script at its end opens a game and prints what it sees."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not FIREFOX, reason="needs Firefox")]

SCRIPT = """<script>
const overflow = document.documentElement.scrollWidth - innerWidth;
document.querySelector("button[data-game]")?.click();
const picture = () => document.getElementById("board").toDataURL();
const press = (key) =>
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
press("Home");
const first = picture();
press("End");
const ending = document.getElementById("ending").textContent;
dump(`seen ${JSON.stringify([innerWidth, overflow <= 0, picture() !== first, ending])}\\n`);
</script>"""


@pytest.mark.parametrize("width", [390, 1200])
def test_every_page_fits_and_plays_a_game(run_maze, width):
    run_maze("tournament", "--strategy=greedy", "--size=10", "--games=1", "-j1", "--out=run")
    run_maze("review", "run", "greedy", "--budget=3000", "-j1", "--html=review.html")
    run_maze("play", "n10-d0.3-002", "--strategy=greedy", "--review", "--html=game.html")
    Path("profile").mkdir()
    Path("profile/user.js").write_text('user_pref("browser.dom.window.dump.enabled", true);')
    for name in ("run/report.html", "review.html", "game.html"):
        page = Path(name).resolve()
        page.write_text(page.read_text("utf-8").replace("</body>", SCRIPT + "</body>"), "utf-8")
        options = "--headless", "--offline", "--profile", "profile", f"--window-size={width},800"
        command = FIREFOX, *options, "--screenshot", page.with_suffix(".png"), page.as_uri()
        printed = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
        *seen, ending = json.loads(re.search("^seen (.*)", printed, re.MULTILINE)[1])
        assert seen == [width, True, True]
        assert "solved in" in ending
