"""Playing a stage of the search."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazekit.errors import InputError, printable
from mazekit.game.result import GameResult, Outcome
from mazekit.game.seeds import game_seeds
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.hosting.stderr import abridged
from mazekit.progress import Progress
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.analysis.statistics import Values
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.execution.rounds import Rounds
from mazekit.tournaments.luck import MOST_QUERIES, RecordedGame, measure_luck
from mazekit.tournaments.tuning.lineup import SearchGame
from mazekit.tournaments.tuning.scoring import less_noisy, luck_pays, score_of
from mazekit.tournaments.tuning.search import Stage

_GAMES_TO_CALL_IT_BROKEN = 4


class BrokenPlayer(InputError):
    """No resume can mend it."""


class Played(NamedTuple):
    """One candidate's games, up to the first that it lost unless it played on."""

    queries: Values
    loss: GameResult | None
    choices: dict[int, bytes]
    """By game. The quickest built-ins give none."""


class StagePlayer:
    def __init__(
        self, rounds: Rounds, metric: Metric, luck: bool | None, progress: Progress
    ) -> None:
        """`luck` is whether to take it off the scores; None for wherever that pays."""
        self._rounds, self._metric, self._luck, self._progress = rounds, metric, luck, progress
        self._shown: set[Outcome] = set()

    def play(
        self,
        stage: Stage,
        entrants: Sequence[Entrant],
        games: Sequence[SearchGame],
        is_first: bool,
        on_batch: Callable[[BatchResult], None],
    ) -> Stage:
        """A candidate that loses a game is dropped there, unless all of them lose one."""
        played = self.until_loss(entrants, games, on_batch)
        if is_first and all(each.loss and len(each.queries) == 1 for each in played):
            self._refuse_if_broken(entrants[0], games[:_GAMES_TO_CALL_IT_BROKEN])
        self._tell_losses(entrants, played)
        losses = [str(each.loss.outcome) if each.loss else None for each in played]
        if all(losses):
            pairs = zip(entrants, played, strict=True)
            played = [self._played_on(*pair, games, on_batch) for pair in pairs]
        scored = [at for at, loss in enumerate(losses) if all(losses) or not loss]
        queries = np.array([played[at].queries for at in scored])
        has_luck = not all(losses) and self._takes_luck_off(queries, played, games)
        if has_luck:
            queries = self._luck_adjusted(queries, [played[at] for at in scored], games)
        groups = [game.group for game in games]
        scores = {at: score_of(self._metric, groups, queries[row]) for row, at in enumerate(scored)}
        return replace(
            stage,
            scores=[scores.get(at) for at in range(len(played))],
            played=sum(len(each.queries) for each in played),
            luck=has_luck,
            losses=losses,
            first_queries=[int(each.queries[0]) for each in played],
        )

    def until_loss(
        self,
        entrants: Sequence[Entrant],
        games: Sequence[SearchGame],
        on_batch: Callable[[BatchResult], None] = lambda _: None,
    ) -> list[Played]:
        choices: dict[str, dict[int, bytes]] = {entrant.name: {} for entrant in entrants}

        def keep_choices(batch: BatchResult) -> None:
            for at, _, played in batch.pieces:
                if played.choices:
                    choices[batch.entrant_name][at] = played.choices.of_game(0)[:MOST_QUERIES]
            on_batch(batch)

        self._rounds.workers.admit(entrants, [games[0].board])
        ranges, played = [game.as_range() for game in games], []
        results = self._rounds.play(entrants, ranges, until_loss=True, on_batch=keep_choices)
        for entrant, (queries, losses) in zip(entrants, results, strict=True):
            end, loss = (min(losses)[0] + 1, losses[min(losses)]) if losses else (len(games), None)
            played.append(Played(np.concatenate(queries[:end]), loss, choices[entrant.name]))
        return played

    def _played_on(
        self,
        entrant: Entrant,
        played: Played,
        games: Sequence[SearchGame],
        on_batch: Callable[[BatchResult], None],
    ) -> Played:
        rest = [game.as_range() for game in games[len(played.queries) :]]
        (result,) = self._rounds.play([entrant], rest, on_batch=on_batch)
        return played._replace(queries=np.concatenate([played.queries, *result.queries]))

    def _takes_luck_off(
        self, queries: Values, played: Sequence[Played], games: Sequence[SearchGame]
    ) -> bool:
        if self._luck is False or not all(each.choices for each in played):
            return False
        return self._luck or luck_pays(queries, [game.board.size for game in games])

    def _luck_adjusted(
        self, queries: Values, played: Sequence[Played], games: Sequence[SearchGame]
    ) -> Values:
        keys = [game_seeds(self._rounds.seed, game.board, game.repeat).dice_key for game in games]
        recorded = [
            RecordedGame(game.board, keys[at], each.choices[at])
            for each in played
            for at, game in enumerate(games)
        ]
        found = measure_luck(recorded, self._rounds.workers)
        luck = np.reshape([game.coins + game.dice for game in found], queries.shape)
        expected = np.reshape([game.expected for game in found], queries.shape)
        return less_noisy(queries, luck, expected)

    def _refuse_if_broken(self, entrant: Entrant, games: Sequence[SearchGame]) -> None:
        """All candidates share the first board, so that one alone may be at fault."""
        for game in games:
            loss = self.until_loss([entrant], [game])[0].loss
            if not loss or loss.outcome is Outcome.QUERY_LIMIT:
                return
        assert loss
        example = _describe(entrant, loss)
        raise BrokenPlayer(f"every candidate lost its first game; for one, {example}")

    def _tell_losses(self, entrants: Sequence[Entrant], played: Sequence[Played]) -> None:
        for entrant, (_, loss, _) in zip(entrants, played, strict=True):
            if loss and loss.outcome not in self._shown:
                self._shown.add(loss.outcome)
                self._progress.note(f"The candidate {_describe(entrant, loss)}")


def _describe(entrant: Entrant, loss: GameResult) -> str:
    lines = [f"{entrant.spec} lost a game: {loss.outcome}", f"  {loss.message}"]
    if tail := abridged(loss.stderr).strip("\n"):
        lines += ["  its standard error ended with:", textwrap.indent(tail, "  | ")]
    return printable("\n".join(lines).rstrip())
