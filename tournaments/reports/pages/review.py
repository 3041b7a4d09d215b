"""A review as a page: of one game, or of a run with its examples' games inside."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from mazekit.game.caption import Caption, ending_of
from mazekit.tournaments.reports.pages.gallery import page_with_games
from mazekit.tournaments.reports.pages.game import (
    GameData,
    game_data,
    position_data,
)
from mazekit.tournaments.reports.text import review_wording as wording
from mazekit.tournaments.reports.wording import amount
from mazekit.tournaments.review.decisions import best_choices
from mazekit.tournaments.review.findings import Example, LoopExample, RunReview
from mazekit.tournaments.review.game import GameReview, review_game
from mazekit.tournaments.review.run import game_of
from mazekit.tournaments.review.sampling import OPENING
from mazekit.tournaments.review.tally import trace_of
from mazekit.tournaments.storage.results import Results

_LONGER_WITH_A_REVIEW = 10
_LOOP_QUERIES_SHOWN = 200


def review_data(review: GameReview) -> GameData:
    """What a game's page needs for its graph and its marks."""
    evaluation, mistakes = review.decisions.evaluation, dict[int, str]()
    for mistake in review.mistakes:
        text = f"Mistake: {wording.mistake_text(mistake)}."
        mistakes[mistake.query - 1] = f"{mistakes.get(mistake.query - 1, '')} {text}".strip()
    return {
        "expected": np.append(evaluation.expected, evaluation.remaining).round(1).tolist(),
        "cost": evaluation.cost.round(1).tolist(),
        "luck": evaluation.luck.round(1).tolist(),
        "best": best_choices(evaluation.outcomes).tolist(),
        "choices": wording.CHOICES,
        "mistakes": mistakes,
        "account": "\n".join([*review.account(), *review.loop_notes()]),
    }


def run_review_page(review: RunReview, results: Results, entrant: int) -> str:
    examples: list[Example | LoopExample] = [
        *(example for kind in review.mistakes for example in kind.examples),
        *review.loops.examples,
    ]
    numbers: Mapping[str, int] = {example.command: at for at, example in enumerate(examples)}
    excerpts = [partial(_excerpt, results, entrant, example) for example in examples]
    return page_with_games(
        "review.html", excerpts, review=review, wording=wording, amount=amount, game_numbers=numbers
    )


def _excerpt(results: Results, entrant: int, example: Example | LoopExample, most: int) -> GameData:
    plan = results.plan
    game = game_of(results, entrant, plan.row_of(example.board), example.repeat)
    dice, length = f"seed {plan.seed}, repeat {example.repeat}", game.result.queries
    caption = Caption(game.entrant.name, example.board, ending_of(game.result, length), dice)
    if isinstance(example, LoopExample):
        first = example.query - 1
        trace = trace_of(game, first + _LOOP_QUERIES_SHOWN)
        data = game_data(trace.part(first, len(trace)), caption, length)
        return {**data, "openAt": example.query}
    trace = trace_of(game, max(example.query, min(OPENING, most // _LONGER_WITH_A_REVIEW)))
    return {
        **game_data(trace, caption, length),
        "review": review_data(review_game(trace, at_least=len(trace), played=length)),
        "preview": position_data(trace, example.query - 1),
        "openAt": example.query,
    }
