"""An evolutionary search for the board that scores highest, when every score is very noisy.

Each generation breeds from the best boards so far and races the children: all get a few games,
and only those still in contention get more. The parents race again too, so luck wears off.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.result import Outcome
from mazekit.generators.layouts import blocks_of, board_of
from mazekit.tournaments.adversarial.arena import Arena, BoardGames
from mazekit.tournaments.adversarial.breeding import Breeder
from mazekit.tournaments.adversarial.result import LostGame

_PARENTS = 4
_CHILDREN = 32
# Each heat of a race: how many boards stay in it, and how many more games each gets.
_HEATS = ((_CHILDREN, 3), (12, 8), (5, 24))
_FINAL_HEATS = ((8, 20), (4, 60), (2, 120))
_MOST_GENERATIONS = 60
_BELIEF_GAMES = 6
"""A child is first believed to be like its parent; that belief weighs this many games."""
_CHILD_DISCOUNT = 0.85
_TRIES_PER_BOARD = 20

# Every board has its own dice, so a failure that needs some luck takes several games to show.
_GAMES_PER_SHRINK = 8
_MOST_SHRINKS = 400
_MOST_FAILURES = {Outcome.TIMEOUT: 12}
"""Each smaller board costs one more failed game, and a timeout is slow to watch."""


@dataclass
class _Candidate:
    board: Board
    belief: float = 0.0
    games: int = 0
    total: float = 0.0

    @property
    def estimate(self) -> float:
        return (self.total + _BELIEF_GAMES * self.belief) / (self.games + _BELIEF_GAMES)


class SearchBudget(NamedTuple):
    """It is used up by its games or by its queries, whichever go faster."""

    games: int
    queries: float = math.inf


class Evolution:
    def __init__(self, breeder: Breeder, arena: Arena, budget: SearchBudget) -> None:
        self._breeder, self._arena = breeder, arena
        self._ranking: list[_Candidate] = []
        self._budget = budget
        self.spent = 0.0
        self.price = 1.0
        """How much of the budget a game took in the latest heat; above 1 when games are long."""

    @property
    def best(self) -> Board | None:
        """So far; None before any game has finished."""
        return self._ranking[0].board if self._ranking else None

    def run(self) -> Board | LostGame:
        """A game that the victim loses ends the search at once."""
        budget = self._budget.games
        # A large budget buys surer races once there are generations enough.
        scale = max(1, budget // (_cost(_HEATS) * _MOST_GENERATIONS))
        final_scale = max(1, budget // (8 * _cost(_FINAL_HEATS)))
        breeding_budget = budget - min(budget // 5, final_scale * _cost(_FINAL_HEATS))
        founders = min(2 * _CHILDREN, max(1, budget // 12))
        # Up to half of the budget goes on giving each of the user's boards its first heat.
        founders = max(founders, min(len(self._breeder.starting_boards), budget // 6))
        field = self._fresh(founders, lambda: _Candidate(self._breeder.founder()))
        if not field:
            size = self._breeder.size
            raise InputError(f"no more boards of size {size} differ enough; lower --count")
        heats: Sequence[tuple[int, int]] = ((founders, _HEATS[0][1]), *_HEATS[1:])
        while field and self.spent + self.price <= breeding_budget:
            if failure := self._race(field, heats, scale, breeding_budget):
                return failure
            field, heats = self._fresh(_CHILDREN, self._child), _HEATS
        return self._race([], _FINAL_HEATS, final_scale, budget) or self._ranking[0].board

    def _child(self) -> _Candidate:
        parents = self._ranking[:_PARENTS]
        parent = parents[min(self._breeder.stream.below(len(parents)) for _ in range(2))]
        belief = parent.estimate - (1 - _CHILD_DISCOUNT) * abs(parent.estimate)
        return _Candidate(self._breeder.child(parent.board), belief)

    def _fresh(self, count: int, make: Callable[[], _Candidate]) -> list[_Candidate]:
        fresh: list[_Candidate] = []
        for _ in range(count * _TRIES_PER_BOARD):
            candidate = make()
            if self._breeder.admits(candidate.board):
                fresh.append(candidate)
            if len(fresh) == count:
                break
        return fresh

    def _race(
        self, field: list[_Candidate], heats: Sequence[tuple[int, int]], scale: int, limit: int
    ) -> LostGame | None:
        """Newcomers run the first heat alone; after it, places go by estimate."""
        everyone = self._ranking + field
        for places, games in heats:
            affordable = max(0, int((limit - self.spent) / self.price))
            runners = (field or self._ranking)[: min(places, affordable)]
            if not runners:
                break
            each = min(games * scale, affordable // len(runners))
            queries_before = self._arena.queries_played
            outcome = self._arena.scores(
                [(c.board, range(c.games, c.games + each)) for c in runners]
            )
            self._charge(each * len(runners), self._arena.queries_played - queries_before)
            if isinstance(outcome, LostGame):
                return outcome
            for candidate, scores in zip(runners, outcome, strict=True):
                candidate.games += each
                candidate.total += float(scores.sum())
            played = [candidate for candidate in everyone if candidate.games]
            field, self._ranking = [], sorted(played, key=lambda c: -c.estimate)
        # Only boards that have been through the later heats are worth breeding from.
        proven = sum(games for _, games in _HEATS[:2])
        self._ranking.sort(key=lambda candidate: candidate.games < proven)
        del self._ranking[_FINAL_HEATS[0][0] :]
        return None

    def _charge(self, games: int, queries: int) -> None:
        self.price = max(1, queries / games * self._budget.games / self._budget.queries)
        self.spent += games * self.price


def _cost(heats: Sequence[tuple[int, int]]) -> int:
    return sum(places * games for places, games in heats)


class Shrinker:
    """Takes blocks off a board for as long as the victim still loses on it.

    Delta debugging: try to drop all blocks, then each half, each quarter, and so on.
    """

    def __init__(self, failure: LostGame, arena: Arena) -> None:
        self.smallest, self._arena = failure, arena

    def run(self) -> LostGame:
        tries, failures = 0, _MOST_FAILURES.get(self.smallest.result.outcome, _MOST_SHRINKS)
        chunk = self._blocks()
        while chunk and failures and tries < _MOST_SHRINKS:
            wanted = self._without_chunks(chunk)[: _MOST_SHRINKS - tries]
            played = self._arena.until_loss(wanted)
            found = played if isinstance(played, LostGame) else None
            boards = [board for board, _ in wanted]
            tries += boards.index(found.board) + 1 if found else len(wanted)
            if found and found.result.outcome is self.smallest.result.outcome:
                self.smallest, failures = found, failures - 1
                chunk = min(chunk, self._blocks())
            else:
                chunk = (chunk + 1) // 2 if chunk > 1 else 0
        return self.smallest

    def _blocks(self) -> int:
        return int(blocks_of(self.smallest.board).sum())

    def _without_chunks(self, chunk: int) -> list[BoardGames]:
        board, wanted = self.smallest.board, []
        cells = np.flatnonzero(blocks_of(board))
        for first in range(0, len(cells), chunk)[:_MOST_SHRINKS]:
            blocks = blocks_of(board)
            blocks.flat[cells[first : first + chunk]] = False
            wanted.append((board_of(blocks, board.target, board.start), range(_GAMES_PER_SHRINK)))
        return wanted
