"""Games that open from a page: which ones, and as much of each as fits in it."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from mazekit.errors import InputError, plain_output
from mazekit.game.caption import Caption, ending_of
from mazekit.game.result import SOLVED_CODE, GameResult, Outcome
from mazekit.game.seeds import shown_seed
from mazekit.game.trace import LONGEST_FOLLOWED, trace_of_choices
from mazekit.players.entrants.entrant import BuiltinEntrant
from mazekit.players.hosting.stderr import abridged
from mazekit.tournaments.analysis.losses import losses_of
from mazekit.tournaments.analysis.usage import EntrantUsage
from mazekit.tournaments.storage.games import stored_game
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.game_page import GameData, game_data, position_data
from mazekit.tournaments.views.rendering import MOST_PAGE_BYTES, render, script_json

_LONGEST_EACH = 3
_CAUSES_EACH = 5
_LONGEST_MESSAGE, _LONGEST_STDERR = 300, 1000
_ENDLESS_SHOWN = 2000

_MOST_QUERIES, _LEAST_QUERIES = 20_000, 200
SHARE_BYTES_A_QUERY = 5
_PLACE = "<!-- games -->"

Excerpt = Callable[[int], GameData | None]
"""Gives at most so many queries of a game; None if the game cannot be had."""


class GamePlace(NamedTuple):
    entrant: int
    row: int
    repeat: int


class ShownGame(NamedTuple):
    place: GamePlace
    strategy: str
    board: str
    result: GameResult
    cause: str = ""
    alike: int = 0
    """How many games were lost by that cause, with this one."""


def lost_games(results: Results, entrant: int, most: int = _CAUSES_EACH) -> list[ShownGame]:
    """One for each of the commonest causes, on a board of its own where there is one."""
    losses = losses_of(results, entrant)
    shown: list[ShownGame] = []
    for cause in losses.causes[:most] if losses else ():
        is_new_board = ~np.isin(cause.games[:, 0], [game.place.row for game in shown])
        row, repeat = cause.games[is_new_board.argmax()].tolist()
        game = shown_game(results, entrant, row, repeat)
        shown.append(game._replace(cause=cause.text[:_LONGEST_MESSAGE], alike=len(cause.games)))
    return shown


def longest_games(results: Results, entrant: int) -> list[ShownGame]:
    """The longest win on each of the boards where the longest were played."""
    is_won, rows = results.outcomes(entrant) == SOLVED_CODE, np.sort(results.plan.first_rows)
    queries = np.where(is_won, results.queries(entrant), -1)
    worst = rows[np.argsort(-queries.max(axis=1)[rows], kind="stable")[:_LONGEST_EACH]].tolist()
    return [
        shown_game(results, entrant, row, int(queries[row].argmax()))
        for row in worst
        if is_won[row].any()
    ]


def slowest_games(results: Results, entrant: int, usage: EntrantUsage) -> list[ShownGame]:
    return [shown_game(results, entrant, reading.row, reading.repeat) for reading in usage.slowest]


def excerpts_of(
    results: Results, lists: Iterable[Sequence[ShownGame]], names_seed: bool = True
) -> dict[Hashable, Excerpt]:
    """The lists take turns, so that a page that runs out of room leaves out each one's last."""
    games = filter(None, chain(*zip_longest(*lists)))
    return {game: partial(_excerpt, results, game, names_seed) for game in games}


def shown_game(results: Results, entrant: int, row: int, repeat: int) -> ShownGame:
    plan, whole = results.plan, results.result(entrant, row, repeat)
    assert whole
    stderr = abridged(plain_output(whole.stderr), None, _LONGEST_STDERR)
    result = GameResult(whole.queries, whole.outcome, whole.message[:_LONGEST_MESSAGE], stderr)
    place = GamePlace(entrant, row, repeat)
    return ShownGame(place, plan.names[entrant], plan.boards[row].name, result)


def caption_of(results: Results, shown: ShownGame, names_seed: bool) -> Caption:
    dice = f"repeat {shown.place.repeat}"
    if names_seed:
        dice = f"seed {shown_seed(results.plan.seed)}, {dice}"
    ending = ending_of(shown.result, shown.result.queries)
    return Caption(shown.strategy, shown.board, ending, dice, shown.result.outcome)


def _excerpt(results: Results, shown: ShownGame, names_seed: bool, most: int) -> GameData | None:
    """A game's end says most, unless the query limit merely cut it off."""
    game, result = stored_game(results, *shown.place), shown.result
    # A user's player is never started for the sake of a picture.
    if not game or (game.stored_choices is None and not isinstance(game.entrant, BuiltinEntrant)):
        return None
    is_endless = result.outcome is Outcome.QUERY_LIMIT or result.queries > LONGEST_FOLLOWED
    try:
        choices = game.choices(min(most, _ENDLESS_SHOWN) if is_endless else None)
    except InputError:  # it does not repeat, which the game's command will explain
        return None
    trace, length = trace_of_choices(game.board, game.seeds.dice_key, choices), result.queries
    caption = caption_of(results, shown, names_seed)
    excerpt = trace.part(max(0, len(trace) - most), len(trace))
    data = game_data(excerpt, caption, length, {length: result.stderr} if result.stderr else None)
    return {**data, "preview": position_data(trace, 0)} if excerpt.skipped else data


def page_with_games(template: str, excerpts: Mapping[Hashable, Excerpt], **values: object) -> str:
    """The template gets `game_numbers`, for the `data-game` of each key. Room goes in order."""
    numbers = {key: number for number, key in enumerate(excerpts)}
    page = render(template, game_numbers=numbers, **values)
    room = MOST_PAGE_BYTES - len(page.encode(errors="backslashreplace")) - 5 * len(excerpts) - 100
    games = ["null"] * len(excerpts)
    for number, excerpt in enumerate(excerpts.values()):
        share = room // (len(excerpts) - number) // SHARE_BYTES_A_QUERY
        text = script_json(excerpt(min(_MOST_QUERIES, max(_LEAST_QUERIES, share))))
        if len(text) > room:
            break
        games[number], room = text, room - len(text)
    script = f'<script type="application/json" id="games">[{",".join(games)}]</script>'
    return page.replace(_PLACE, script)
