"""How long the page of a 100,000-query game takes to load, step and seek, in headless Chromium.

python benchmarks/replay_page.py
"""

import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from mazekit import generate
from mazekit.game.caption import Caption
from mazekit.game.seeds import draws
from mazekit.game.trace import trace_of_choices
from mazekit.tournaments.reports.pages.game import game_data, player_page

QUERIES = 100_000
FRAME_MILLISECONDS = 1000 / 60
# Reading a pixel back makes the browser finish drawing.
SEEK = """(queries) => {
    const started = performance.now(), pen = element("board").getContext("2d");
    for (const query of queries) { seek(query); pen.getImageData(0, 0, 1, 1); }
    return (performance.now() - started) / queries.length;
}"""


def main(file: Path) -> None:
    board, choices = generate("random", 40), bytes((draws(1, range(QUERIES)) % 4).tolist())
    game = game_data(trace_of_choices(board, 2, choices), Caption("", "benchmark", ""))
    file.write_text(player_page(game), "utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True)
        started = time.perf_counter()
        page.goto(file.as_uri())
        print(
            f"{file.stat().st_size / 1e6:.1f} MB, loaded in {time.perf_counter() - started:.2f} s"
        )
        for name, queries in (("step", range(50_000, 50_200)), ("end to end", [0, QUERIES] * 100)):
            each = page.evaluate(SEEK, list(queries))
            print(f"{name}: {each:.1f} ms, {each / FRAME_MILLISECONDS:.2f} of a frame at 60 Hz")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch, "game.html"))
