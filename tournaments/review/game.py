"""The review of one game, query by query."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mazekit.game.trace import Trace
from mazekit.game.words import ACTIONS, COINS, DICE, DIRECTIONS
from mazekit.tournaments.reports.text import review_wording as wording
from mazekit.tournaments.review.decisions import Decisions, Mistake, best_choices, judge
from mazekit.tournaments.review.loops import TOO_LONG_FOR_LUCK, Loop, in_loops, loops_of
from mazekit.tournaments.review.sampling import GAME_BUDGET, work_per_query

_LOOPS_NAMED = 3


@dataclass(frozen=True)
class GameReview:
    trace: Trace
    decisions: Decisions
    """Of the first queries only, if the game is longer than the budget."""
    played: int
    """The whole game's queries, of which the trace may hold the first."""

    @cached_property
    def loops(self) -> list[Loop]:
        unjudged = len(self.trace) - len(self.decisions.trace)
        return loops_of(self.trace, np.pad(self.decisions.evaluation.cost, (0, unjudged)))

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """In the order of play."""
        marks = self.decisions.are_mistakes(in_loops(self.loops, len(self.trace)))
        return [self.decisions.mistake(*place) for place in np.argwhere(marks).tolist()]

    def loop_notes(self, query: int | None = None) -> list[str]:
        """Of the longest loops, or of the one that holds this query."""
        loops = [loop for loop in self.loops if not query or 0 < query - loop.first <= loop.queries]
        longest = sorted(loops, key=lambda loop: -loop.queries)[:_LOOPS_NAMED]
        return [f"There is {wording.loop_text(first + 1, *rest)}." for first, *rest in longest]

    def account(self) -> list[str]:
        return wording.account(self.decisions.evaluation, self.mistakes, self.played)

    def data(self) -> dict[str, Any]:
        """What `--json` prints."""
        evaluation = self.decisions.evaluation
        return {
            "queries": len(self.trace),
            "won": self.trace.won,
            "reviewed_queries": evaluation.queries,
            "exact": evaluation.exact,
            "expected": evaluation.start,
            "cost": float(evaluation.cost.sum()),
            "luck": float(evaluation.luck.sum()),
            "revision": float(evaluation.revision.sum()),
            "remaining": evaluation.remaining,
            "mistakes": [m._asdict() for m in sorted(self.mistakes, key=lambda m: -m.cost)],
            "loops": [
                {"query": first + 1, "queries": queries, "positions": positions}
                for first, queries, positions in self.loops
            ],
            "moves": self.moves,
        }

    @cached_property
    def moves(self) -> list[dict[str, Any]]:
        trace, evaluation = self.decisions.trace, self.decisions.evaluation
        kinds: list[list[str]] = [[] for _ in range(len(trace))]
        for mistake in self.mistakes:
            kinds[mistake.query - 1].append(mistake.kind)
        columns = {
            "query": range(1, len(trace) + 1),
            "pawn": np.column_stack(np.divmod(trace.pawns[:-1], trace.width)).tolist(),
            "coin": [COINS[action // 2] for action in trace.actions],
            "action": [ACTIONS[action] for action in trace.actions],
            "die": [DICE[die] for die in trace.dice],
            "direction": [DIRECTIONS[direction] for direction in trace.directions],
            "expected": evaluation.expected.tolist(),
            "cost": evaluation.cost.tolist(),
            "luck": evaluation.luck.tolist(),
            "best": best_choices(evaluation.outcomes).tolist(),
            "mistakes": kinds,
        }
        return [
            dict(zip(columns, move, strict=True)) for move in zip(*columns.values(), strict=True)
        ]


def review_game(
    trace: Trace, budget: int = GAME_BUDGET, at_least: int = 0, played: int = 0
) -> GameReview:
    """The first `at_least` queries are judged whatever the budget, as in a whole review."""
    needed = at_least + TOO_LONG_FOR_LUCK if at_least else 1  # to tell if they end in a loop
    most = max(needed, int(budget / work_per_query(trace.board.size)))
    return GameReview(trace, judge(trace.part(0, most)), max(played, len(trace)))
