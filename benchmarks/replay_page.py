"""How long the page of a reviewed 100,000-query game takes to load, step and seek, in Chromium.

python benchmarks/replay_page.py
"""

import shutil
import tempfile
from itertools import count
from pathlib import Path

from playwright.sync_api import sync_playwright

from mazekit import generate
from mazekit.game.caption import Caption
from mazekit.game.seeds import draws
from mazekit.game.trace import trace_of_choices
from mazekit.tournaments.review.game import review_game
from mazekit.tournaments.review.page import reviewed_game_data
from mazekit.tournaments.views.game_page import player_page, room_for

QUERIES = 100_000
FRAME_MILLISECONDS = 1000 / 60
OPEN_AT = 50_000
# Reading a pixel back makes the browser finish drawing.
PRESS_KEYS = """(keys) => {
    for (const key of keys) {
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        for (const canvas of document.querySelectorAll("#stage canvas")) {
            if (canvas.clientWidth) canvas.getContext("2d").getImageData(0, 0, 1, 1);
        }
    }
}"""


def main(file: Path) -> None:
    board, rolls = generate("empty", 40), draws(1, range(QUERIES)).astype("u2").astype(int)
    # A player that builds once in 50 queries is slow to reach the middle of the board.
    choices = bytes((rolls % 2 + 2 * (rolls // 2 % 50 == 0)).tolist())
    traces = (trace_of_choices(board, dice_key, choices) for dice_key in count())
    trace = next(trace for trace in traces if trace.target not in trace.pawns)
    caption = Caption("", "benchmark", "")
    game = reviewed_game_data(review_game(trace), caption, room_for(caption), open_at=OPEN_AT)
    file.write_text(player_page(game), "utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu_milliseconds() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return 1000 * next(float(m["value"]) for m in metrics if m["name"] == "ThreadTime")

        page.goto(file.as_uri())
        print(f"{file.stat().st_size / 1e6:.2f} MB, {len(game['queries']):,} queries held")
        print(f"{len(game['review']['worths']):,} judged positions")
        print(f"load: {cpu_milliseconds():.0f} ms of the page's CPU time")
        for name, keys in (("step", ["ArrowRight"] * 100), ("end to end", ["Home", "End"] * 50)):
            started = cpu_milliseconds()
            page.evaluate(PRESS_KEYS, keys)
            each = (cpu_milliseconds() - started) / len(keys)
            print(f"{name}: {each:.1f} ms, {each / FRAME_MILLISECONDS:.2f} of a frame at 60 Hz")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch, "game.html"))
