"""Draw docs/images/champion.svg from a real search of the champion.

python benchmarks/champion_picture.py
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mazekit.game import rules
from mazekit.game.board import BLOCK, EDGE
from mazekit.game.state import State
from mazekit.game.words import ACTIONS, COINS, DICE
from mazekit.generators.kinds import generate
from mazekit.kernels.vectors import LANES
from mazekit.strategies.champion.node import TACTICS, UNCHANGED, WON, Node
from mazekit.strategies.champion.player import Champion
from mazekit.strategies.champion.search import best_tactic

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "champion.svg"
BOARD = generate("random", 12, 0.15, seed=0, index=23)
CELL = 26
PANEL = (BOARD.size + 1) * CELL
SHOWN_MAP = 2
INK, BLUE, RED = "#24292f", "#0b5cad", "#c62828"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{words}</text>'


def centre(cell: int, panel: int) -> tuple[int, int]:
    row, column = divmod(cell, BOARD.size + 2)
    return panel * PANEL + column * CELL, row * CELL + CELL // 2 + 8


def square(cell: int, panel: int, fill: str) -> str:
    x, y = (place - CELL // 2 for place in centre(cell, panel))
    return f'<rect x="{x}" y="{y}" width="{CELL - 1}" height="{CELL - 1}" fill="{fill}"/>'


def board(state: State, panel: int, shades: list[float]) -> Iterator[str]:
    for cell in np.flatnonzero(state.grid != EDGE).tolist():
        red, green, blue = (round(240 - fall * shades[cell]) for fall in (200, 70, 120))
        yield square(
            cell, panel, INK if state.grid[cell] == BLOCK else f"rgb({red},{green},{blue})"
        )
    for cell, style in (state.pawn_index, f'fill="{BLUE}"'), (state.target_index, f'fill="{RED}"'):
        x, y = centre(cell, panel)
        yield f'<circle cx="{x}" cy="{y}" r="8" {style} stroke="white" stroke-width="2"/>'


def moves(state: State, root: Node) -> Iterator[str]:
    x, y = centre(state.pawn_index, 1)
    rows = sorted(set(root["outcome"][: rules.PLACE].flat) - {WON, UNCHANGED})
    ends = [centre(root["pawn"][row], 1) for row in rows]
    for end_x, end_y in ends:
        yield f'<path d="M{x} {y}L{end_x} {end_y}" stroke="{BLUE}" opacity="0.5"/>'
    for row, (end_x, end_y) in zip(rows, ends, strict=True):
        yield square(root["pawn"][row], 1, "#ffd966" if root["level"][row] else "#cfe2f7")
        label = f"{root['corrected'][row]:.0f}"
        yield text(end_x, end_y + 4, label, 'text-anchor="middle" font-size="12"')


def tactics(root: Node, best: int) -> Iterator[str]:
    x = 2 * PANEL + CELL // 2
    for tactic in range(TACTICS):
        coin, y = tactic >> 2, 56 + 36 * tactic
        dice = (f"{ACTIONS[a]}: {DICE[tactic >> a % 2 & 1]}" for a in (2 * coin, 2 * coin + 1))
        style = f'fill="{BLUE}" font-weight="bold"' if tactic == best else ""
        yield text(x, y, f"{root['tactic_cost'][tactic]:.1f}", style)
        yield text(x + 44, y, f"{COINS[coin]}; {', '.join(dice)}", f'font-size="12" {style}')


def main() -> None:
    state = State(BOARD)
    search = Champion().new_search(state)
    best = best_tactic(search, state.grid, state.pawn_index, 0)
    value = search.maps.value[SHOWN_MAP::LANES]
    low, high = np.percentile(value[search.maps.outward], (2, 95))
    titles = "1. Map every cell", "2. Value every outcome", "3. Take the cheapest tactic"
    width, height = 3 * PANEL + CELL, PANEL + CELL
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
        f' font-family="sans-serif" font-size="14" fill="{INK}">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        *(text(n * PANEL + CELL // 2, 22, t, 'font-weight="bold"') for n, t in enumerate(titles)),
        *board(state, 0, np.clip((high - value) / (high - low), 0, 1).tolist()),
        *board(state, 1, [0] * len(value)),
        *moves(state, search.nodes[0]),
        *tactics(search.nodes[0], best),
        "</svg>\n",
    ]
    PICTURE.parent.mkdir(exist_ok=True)
    PICTURE.write_text("\n".join(parts))


if __name__ == "__main__":
    main()
