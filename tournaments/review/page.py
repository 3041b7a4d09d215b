"""Reviews on pages: a run's with its examples inside, and a game's data for `scripts/game.js`."""

from collections.abc import Hashable, Mapping
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from markupsafe import Markup

from mazekit.game.caption import Caption
from mazekit.game.trace import Trace
from mazekit.game.words import COINS
from mazekit.strategies.evaluation.results import Numbers, coin_means, die_means
from mazekit.tournaments.review import wording
from mazekit.tournaments.review.decisions import DESCRIPTIONS
from mazekit.tournaments.review.findings import LoopExample, MistakeExample, RunReview
from mazekit.tournaments.review.game import GameReview, review_game
from mazekit.tournaments.review.loops import Loop
from mazekit.tournaments.review.run import game_of
from mazekit.tournaments.review.sampling import OPENING
from mazekit.tournaments.review.tally import trace_of
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.commands import replay_command
from mazekit.tournaments.views.gallery import (
    SHARE_BYTES_A_QUERY,
    Excerpt,
    caption_of,
    page_with_games,
    shown_game,
)
from mazekit.tournaments.views.game_page import (
    GameData,
    fitted_game_data,
    game_data,
    player_page,
    room_for,
    size_of,
)
from mazekit.tournaments.views.rendering import render

_LOOP_QUERIES_SHOWN = 200

_DEAREST_LISTED = 5
_SHARE_BEFORE_DETAILS = 0.8
_LEAST_COST_SHOWN = 0.1
_NEARBY_QUERIES = 50


def review_section(
    review: RunReview, results: Results, entrant: int, run: Path | None = None
) -> tuple[Markup, dict[Hashable, Excerpt]]:
    """HTML for a template that extends `gallery.html`, and its games, which must come first there.

    Commands name the run as `run`. Without it, this is a handout, with no seed or command.
    """
    examples: list[MistakeExample | LoopExample] = [
        *(example for kind in review.mistakes for example in kind.examples),
        *review.loops.examples,
    ]
    html = render(
        "review_section.html",
        review=review,
        examples=examples,
        wording=wording,
        run=run,
        replay_command=replay_command,
    )
    excerpt = partial(_excerpt, results, entrant, run is None)
    return Markup(html), {at: partial(excerpt, example) for at, example in enumerate(examples)}


def run_review_page(review: RunReview, results: Results, entrant: int, run: Path) -> str:
    # Its commands must work from the page's folder too.
    html, excerpts = review_section(review, results, entrant, run.resolve())
    return page_with_games("review.html", excerpts, strategy=review.strategy, section=html)


def _excerpt(
    results: Results,
    entrant: int,
    is_handout: bool,
    example: MistakeExample | LoopExample,
    most: int,
) -> GameData:
    place = entrant, results.plan.row_of(example.board), example.repeat
    game = game_of(results, *place)
    caption = caption_of(results, shown_game(results, *place), names_seed=not is_handout)
    length = game.result.queries
    if isinstance(example, LoopExample):
        first = example.span.start
        trace = trace_of(game, first + _LOOP_QUERIES_SHOWN)
        data = game_data(trace.part(first, len(trace)), caption, length)
        return {**data, "openAt": first + 1, "loops": [_loop_data(example)]}
    query = example.query
    review = review_game(trace_of(game), budget=OPENING, at_least=query, played=length)
    return reviewed_game_data(review, caption, most * SHARE_BYTES_A_QUERY, open_at=query)


def game_review_page(
    review: GameReview, caption: Caption, stderr: Mapping[int, str] | None = None, open_at: int = 0
) -> str:
    return player_page(reviewed_game_data(review, caption, room_for(caption), stderr, open_at))


def reviewed_game_data(
    review: GameReview,
    caption: Caption,
    room: int,
    stderr: Mapping[int, str] | None = None,
    open_at: int = 0,
) -> GameData:
    """In about `room` bytes. The query to open at has its details in any case."""
    is_mostly_reviewed = len(review.trace) <= 2 * review.reviewed
    data = fitted_game_data(
        review.trace if is_mostly_reviewed else review.decisions.trace,
        caption,
        int(room * _SHARE_BEFORE_DETAILS),
        length=review.played,
        stderr=stderr,
        open_at=open_at,
        more_data=partial(_outline, review),
    )
    held = range(data["skipped"], data["skipped"] + len(data["review"]["costs"]))
    data["review"] |= _details(review, held, open_at, room - size_of(data))
    return data


def _loop_data(loop: Loop) -> GameData:
    return {"query": loop.query, "queries": loop.queries, "text": wording.loop_text(loop)}


def _outline(review: GameReview, part: Trace) -> GameData:
    """What the graph and the lists need."""
    evaluation, first, end = review.decisions.evaluation, part.skipped, part.skipped + len(part)
    expected = np.append(evaluation.expected, evaluation.remaining)[first : end + 1]
    marks = review.are_mistakes[first:end]
    costs = np.maximum(_LEAST_COST_SHOWN, (review.costs[first:end] * marks).max(axis=1))
    return {
        "loops": [
            _loop_data(loop)
            for loop in review.loops
            if first < loop.span.stop and loop.query <= end
        ],
        "review": {
            "summary": wording.game_summary(review),
            "account": [" ".join(line) for line in wording.account_lines(review)],
            "kinds": list(DESCRIPTIONS.values()),
            "expected": _tenths(expected),
            "costs": _tenths(np.where(marks.any(axis=1), costs, 0)),
            "dearest": [
                {
                    "query": mistake.query,
                    "decision": "coin" if mistake.chosen in COINS else "die",
                    "cost": mistake.cost,
                    "text": DESCRIPTIONS[mistake.kind],
                }
                for mistake in review.dearest(_DEAREST_LISTED)
                if first < mistake.query <= end
            ],
            "details": {},
            "worths": [],
        },
    }


def _details(review: GameReview, held: range, open_at: int, room: int) -> GameData:
    """As far as there is room: of the queries that a reader meets first, and then by cost."""
    evaluation, luck = review.decisions.evaluation, review.decisions.evaluation.luck
    costs = (review.costs * review.are_mistakes).max(axis=1)[held]
    queries = chain(
        [open_at - 1],
        (mistake.query - 1 for mistake in review.dearest(_DEAREST_LISTED)),
        range(open_at, open_at + _NEARBY_QUERIES),
        (held.start + np.argsort(-costs, kind="stable")).tolist(),
    )
    details: dict[int, object] = {}
    rows: dict[bytes, int] = {}
    worths: list[object] = []
    for at in dict.fromkeys(at for at in queries if at in held):
        outcomes = evaluation.outcomes[at]
        new = [] if outcomes.tobytes() in rows else [_worths(outcomes)]
        judged = zip(_tenths(review.costs[at]), review.are_mistakes[at], strict=True)
        marks = [cost if is_mistake else None for cost, is_mistake in judged]
        row = rows.setdefault(outcomes.tobytes(), len(worths))
        detail = [row, round(float(luck[at]), 1), *marks]
        room -= size_of({at + 1: detail}) + size_of(new)
        if room < 0 and details:
            break
        details[at + 1] = detail
        worths += new
    return {"details": details, "worths": worths}


def _worths(outcomes: Numbers) -> list[object]:
    dice = die_means(outcomes)
    coins = coin_means(dice.min(axis=-1))
    return [_tenths(coins), list(map(_tenths, dice)), list(map(_tenths, outcomes))]


def _tenths(values: Numbers) -> list[float]:
    """Rounded as the terminal rounds them, and short in JSON."""
    rounded = (round(value, 1) for value in values.tolist())
    return [int(value) if value.is_integer() else value for value in rounded]
