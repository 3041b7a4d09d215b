"""A position as a picture."""

import re
from collections.abc import Sequence

EMPTY_COLOUR, BLOCK_COLOUR, LINE_COLOUR = "#f6f4ee", "#4a5160", "#d9d5c9"
TARGET_COLOUR, PAWN_COLOUR = "#e69f00", "#0072b2"


def svg_of(rows: Sequence[str], target: tuple[int, int], pawn: tuple[int, int]) -> str:
    """The target is a ring and the pawn a disc."""
    size = len(rows)
    pixels = min(32 * size, 480)
    lines = "".join(f"M{at} 0v{size}M0 {at}h{size}" for at in range(size + 1) if size <= 60)
    blocks = "".join(
        f"M{run.start()} {top}h{len(run[0])}v1H{run.start()}z"
        for top, row in enumerate(rows)
        for run in re.finditer("#+", row)
    )
    radius = max(0.32, size / 120)

    def circle(cell: tuple[int, int], paint: str) -> str:
        return f'<circle cx="{cell[1] - 0.5}" cy="{cell[0] - 0.5}" r="{radius:g}" {paint}/>'

    ring = f'fill="none" stroke="{TARGET_COLOUR}" stroke-width="{radius / 2:g}"'
    return "".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}"',
            f' width="{pixels}" height="{pixels}" role="img">',
            "<title>Size {}, pawn {} {}, target {} {}</title>".format(size, *pawn, *target),
            f'<rect width="{size}" height="{size}" fill="{EMPTY_COLOUR}"/>',
            f'<path d="{blocks}" fill="{BLOCK_COLOUR}"/>',
            f'<path d="{lines}" stroke="{LINE_COLOUR}" stroke-width="0.04"/>',
            circle(target, ring),
            circle(pawn, f'fill="{PAWN_COLOUR}"'),
            "</svg>",
        ]
    )
