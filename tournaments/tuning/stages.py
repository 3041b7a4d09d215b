"""Playing a stage of the search, and scoring its candidates."""

import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazekit.errors import InputError, printable
from mazekit.game.result import GameResult, Outcome
from mazekit.game.seeds import game_seeds
from mazekit.generators.suites import Group, NamedBoard
from mazekit.players.crashes import crash_place
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.hosting.stderr import abridged
from mazekit.progress import Progress
from mazekit.tournaments.analysis.metric import Metric, score
from mazekit.tournaments.analysis.statistics import Values
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.execution.rounds import Rounds
from mazekit.tournaments.luck import (
    MOST_QUERIES,
    RecordedGame,
    adjusted_scores,
    has_short_games,
    measure_luck,
)
from mazekit.tournaments.project.regressions import Memory
from mazekit.tournaments.tuning.board_split import SearchGame
from mazekit.tournaments.tuning.search import RUNAWAY, Stage

_GAMES_TO_CALL_IT_BROKEN = 4
_QUERIES_OF_ANY_GAME = 10
_LEAST_SHARE = 0.1
_LEAST_CUT_OFF = 2000
_TIMES_THE_LONGEST = 10


class BrokenPlayer(InputError):
    """No resume can mend it."""


class CandidateGames(NamedTuple):
    """One candidate's games, up to the first that it lost unless it played on."""

    queries: Values
    loss: GameResult | None
    choices: dict[int, bytes]
    """By game. The quickest built-ins give none."""


class StagePlayer:
    def __init__(
        self, rounds: Rounds, metric: Metric, luck: bool | None, memory: Memory, progress: Progress
    ) -> None:
        """`luck` is whether to take it off the scores; None for wherever that pays."""
        self._rounds, self._metric, self._luck, self._progress = rounds, metric, luck, progress
        self._memory, self.max_queries = memory, rounds.limits.max_queries
        self._shown: set[str] = set()

    def play(
        self,
        stage: Stage,
        entrants: Sequence[Entrant],
        games: Sequence[SearchGame],
        earlier: Sequence[Stage],
        on_batch: Callable[[BatchResult], None],
    ) -> Stage:
        """A candidate that loses a game is dropped there, unless all of them lose one."""
        cut_off = max(_LEAST_CUT_OFF, earlier[-1].cut_off if earlier else 0)
        played, cut_off = self._until_hopeless(entrants, games, cut_off, on_batch)
        if not earlier and all(each.loss and len(each.queries) == 1 for each in played):
            self._refuse_if_broken(entrants[0], games[:_GAMES_TO_CALL_IT_BROKEN])
        self._tell_losses(entrants, played, games)
        losses = [self._kind_of(each.loss) if each.loss else None for each in played]
        if all(losses):
            pairs = zip(entrants, played, strict=True)
            played = [self._played_on(*pair, games, on_batch) for pair in pairs]
        scored = [at for at, loss in enumerate(losses) if all(losses) or not loss]
        queries = np.array([played[at].queries for at in scored])
        has_luck = not all(losses) and self._takes_luck_off(queries, played, games)
        if has_luck:
            queries = self._luck_adjusted(queries, [played[at] for at in scored], games)
        scores = {at: score_of(self._metric, games, queries[row]) for row, at in enumerate(scored)}
        return replace(
            stage,
            scores=[scores.get(at) for at in range(len(played))],
            played=sum(len(each.queries) for each in played),
            luck=has_luck,
            losses=losses,
            first_queries=[int(each.queries[0]) for each in played],
            cut_off=cut_off,
        )

    def _until_hopeless(
        self,
        entrants: Sequence[Entrant],
        games: Sequence[SearchGame],
        cut_off: int,
        on_batch: Callable[[BatchResult], None],
    ) -> tuple[list[CandidateGames], int]:
        """A game is cut short at ten times the longest game of a usual candidate that wins all.

        That is known only afterwards, so a candidate that was cut too early plays again.
        """
        played = self.until_loss(entrants, games, on_batch, cut_off)
        while True:
            longest = [each.queries.max() for each in played if not each.loss]
            fair = _TIMES_THE_LONGEST * int(np.median(longest) if longest else cut_off)
            cut = [at for at, each in enumerate(played) if self._is_cut_short(each.loss)]
            if not cut or fair <= cut_off:
                return played, fair if longest else cut_off
            cut_off = fair
            again = self.until_loss([entrants[at] for at in cut], games, on_batch, cut_off)
            for at, each in zip(cut, again, strict=True):
                played[at] = each

    def until_loss(
        self,
        entrants: Sequence[Entrant],
        games: Sequence[SearchGame],
        on_batch: Callable[[BatchResult], None] = lambda _: None,
        cut_off: int = sys.maxsize,
    ) -> list[CandidateGames]:
        """A game that is cut short is a loss, and is charged the whole query limit."""
        shorter = replace(self._rounds.limits, max_queries=min(self.max_queries, cut_off))
        rounds = Rounds(self._rounds.workers, self._rounds.seed, shorter)
        choices: dict[str, dict[int, bytes]] = {entrant.name: {} for entrant in entrants}

        def keep_choices(batch: BatchResult) -> None:
            for at, _, played in batch.pieces:
                if played.choices:
                    choices[batch.entrant_name][at] = played.choices.of_game(0)[:MOST_QUERIES]
            on_batch(batch)

        self._rounds.workers.admit(entrants, [games[0].board])
        ranges, played = [game.as_range() for game in games], []
        results = rounds.play(entrants, ranges, until_loss=True, on_batch=keep_choices)
        for entrant, (queries, losses) in zip(entrants, results, strict=True):
            loss = None
            if losses:
                last, repeat = min(losses)
                loss = losses[last, repeat]
                queries = [*queries[:last], np.array([self.max_queries], float)]
            played.append(CandidateGames(np.concatenate(queries), loss, choices[entrant.name]))
        return played

    def _played_on(
        self,
        entrant: Entrant,
        played: CandidateGames,
        games: Sequence[SearchGame],
        on_batch: Callable[[BatchResult], None],
    ) -> CandidateGames:
        rest = [game.as_range() for game in games[len(played.queries) :]]
        (result,) = self._rounds.play([entrant], rest, on_batch=on_batch)
        return played._replace(queries=np.concatenate([played.queries, *result.queries]))

    def _takes_luck_off(
        self, queries: Values, played: Sequence[CandidateGames], games: Sequence[SearchGame]
    ) -> bool:
        if self._luck is False or not all(each.choices for each in played):
            return False
        sizes = np.array([game.board.size for game in games])
        short = sum(has_short_games(own, sizes) for own in queries)
        return self._luck or 2 * short >= len(queries)

    def _luck_adjusted(
        self, queries: Values, played: Sequence[CandidateGames], games: Sequence[SearchGame]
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
        example = self._describe(entrant, game, loss)
        raise BrokenPlayer(f"every candidate lost its first game; for one, {example}")

    def _tell_losses(
        self,
        entrants: Sequence[Entrant],
        played: Sequence[CandidateGames],
        games: Sequence[SearchGame],
    ) -> None:
        """The first of each kind. A project remembers it, unless it was only cut short."""
        for entrant, (queries, loss, _) in zip(entrants, played, strict=True):
            if not loss or self._kind_of(loss) in self._shown:
                continue
            self._shown.add(self._kind_of(loss))
            if self._is_cut_short(loss):
                what = f"{entrant.spec} ran away, and was stopped after {loss.queries:,} queries."
                self._progress.note(printable(f"The candidate {what}"))
            else:
                game, rounds = games[len(queries) - 1], self._rounds
                self._progress.note(f"The candidate {self._describe(entrant, game, loss)}")
                entry = NamedBoard("a board of the search", game.board, game.group)
                self._memory.keep_game(
                    entrant, entry, rounds.seed, game.repeat, rounds.limits, loss
                )

    def _is_cut_short(self, loss: GameResult | None) -> bool:
        if not loss or loss.outcome is not Outcome.QUERY_LIMIT:
            return False
        return loss.queries < self.max_queries

    def _kind_of(self, loss: GameResult) -> str:
        return RUNAWAY if self._is_cut_short(loss) else str(loss.outcome)

    def _describe(self, entrant: Entrant, game: SearchGame, loss: GameResult) -> str:
        lines = [f"{entrant.spec} lost a game: {loss.outcome}", f"  {loss.message}"]
        seeds = game_seeds(self._rounds.seed, game.board, game.repeat)
        if place := crash_place(entrant, game.board, seeds, self._rounds.limits, loss):
            lines.append(f"  {place}")
        if tail := abridged(loss.stderr).strip("\n"):
            lines += ["  its standard error ended with:", textwrap.indent(tail, "  | ")]
        return printable("\n".join(lines).rstrip())


def less_noisy(queries: Values, luck: Values, expected: Values) -> Values:
    """Luck-adjusted scores, by candidate and game, with the rare far ones drawn in.

    One very long game would otherwise decide a stage of a few games. Drawing it in is a bias,
    which a search can afford and its measurement cannot.
    """
    scores = np.array([adjusted_scores(*own) for own in zip(queries, luck, expected, strict=True)])
    lengths = expected + _QUERIES_OF_ANY_GAME
    usual = lengths * max(np.median(scores.mean(axis=1)), 1) / lengths.mean()
    drawn_in: Values = usual * np.maximum(1 + np.arcsinh(scores / usual - 1), _LEAST_SHARE)
    return drawn_in


def score_of(metric: Metric, games: Sequence[SearchGame], queries: Values) -> float:
    rows: dict[Group, list[int]] = defaultdict(list)
    for row, game in enumerate(games):
        rows[game.group].append(row)
    return score(metric, map(np.array, rows.values()), queries[:, None])
