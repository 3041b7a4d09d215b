"""Games that open from a page, as many and as much of each as fit in it."""

from collections.abc import Callable, Sequence

from mazekit.tournaments.views.game_page import GameData
from mazekit.tournaments.views.rendering import MOST_PAGE_BYTES, render, script_json

_MOST_QUERIES, _LEAST_QUERIES = 20_000, 200
SHARE_BYTES_A_QUERY = 5
_PLACE = "<!-- games -->"

Excerpt = Callable[[int], GameData | None]
"""Gives at most so many queries of a game; None if the game cannot be had."""


def page_with_games(template: str, excerpts: Sequence[Excerpt], **values: object) -> str:
    """The page's `data-game` attributes are positions in `excerpts`, which are served in order."""
    page = render(template, has_games=bool(excerpts), **values)
    room = MOST_PAGE_BYTES - len(page.encode(errors="backslashreplace")) - 5 * len(excerpts) - 100
    games = ["null"] * len(excerpts)
    for number, excerpt in enumerate(excerpts):
        share = room // (len(excerpts) - number) // SHARE_BYTES_A_QUERY
        text = script_json(excerpt(min(_MOST_QUERIES, max(_LEAST_QUERIES, share))))
        if len(text) > room:
            break
        games[number], room = text, room - len(text)
    script = f'<script type="application/json" id="games">[{",".join(games)}]</script>'
    return page.replace(_PLACE, script)
