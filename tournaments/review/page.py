"""A run's review as a page, or as a section of one, with its examples' games inside."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from markupsafe import Markup

from mazekit.game.caption import Caption, ending_of
from mazekit.tournaments.analysis.figures import amount
from mazekit.tournaments.review import wording
from mazekit.tournaments.review.findings import Example, LoopExample, RunReview
from mazekit.tournaments.review.game import review_game
from mazekit.tournaments.review.game_page import loop_data, reviewed_game_data
from mazekit.tournaments.review.run import game_of
from mazekit.tournaments.review.sampling import OPENING
from mazekit.tournaments.review.tally import trace_of
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.gallery import SHARE_BYTES_A_QUERY, Excerpt, page_with_games
from mazekit.tournaments.views.game_page import GameData, game_data
from mazekit.tournaments.views.rendering import render

_LOOP_QUERIES_SHOWN = 200


class ReviewSection(NamedTuple):
    html: Markup
    """For a template that extends `gallery.html`."""
    excerpts: list[Excerpt]
    """Its games, which must be the page's first."""


def review_section(
    review: RunReview, results: Results, entrant: int, is_handout: bool = False
) -> ReviewSection:
    """A handout has no seed, command or standard error."""
    examples: list[Example | LoopExample] = [
        *(example for kind in review.mistakes for example in kind.examples),
        *review.loops.examples,
    ]
    html = render(
        "review_section.html",
        review=review,
        examples=examples,
        is_handout=is_handout,
        wording=wording,
        amount=amount,
    )
    excerpt = partial(_excerpt, results, entrant, is_handout)
    return ReviewSection(Markup(html), [partial(excerpt, example) for example in examples])


def run_review_page(review: RunReview, results: Results, entrant: int) -> str:
    # Its commands must work from the page's folder too.
    html, excerpts = review_section(replace(review, run=review.run.resolve()), results, entrant)
    return page_with_games("review.html", excerpts, strategy=review.strategy, section=html)


def _excerpt(
    results: Results, entrant: int, is_handout: bool, example: Example | LoopExample, most: int
) -> GameData:
    plan = results.plan
    game = game_of(results, entrant, plan.row_of(example.board), example.repeat)
    dice = (
        f"repeat {example.repeat}" if is_handout else f"seed {plan.seed}, repeat {example.repeat}"
    )
    length, outcome = game.result.queries, game.result.outcome
    ending = ending_of(game.result, length)
    caption = Caption(game.entrant.name, example.board, ending, dice, outcome)
    if isinstance(example, LoopExample):
        first = example.loop.first
        trace = trace_of(game, first + _LOOP_QUERIES_SHOWN)
        data = game_data(trace.part(first, len(trace)), caption, length)
        return {**data, "openAt": first + 1, "loops": [loop_data(example.loop)]}
    query = example.mistake.query
    review = review_game(trace_of(game), budget=OPENING, at_least=query, played=length)
    return reviewed_game_data(review, caption, most * SHARE_BYTES_A_QUERY, open_at=query)
