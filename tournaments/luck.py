"""Scores with luck taken off: a control variate, whose mean is 0 for any player.

The luck of a run's games is worked out in parallel, and only once, as the journal keeps it.
"""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Self, TypeVar

import numpy as np

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.result import QUERY_LIMIT_CODE
from mazekit.players.entrants.entrant import BuiltinEntrant
from mazekit.progress import Progress
from mazekit.strategies.builtins import Pace
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.analysis.statistics import Values
from mazekit.tournaments.execution.workers import Workers, parallel_map
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.storage.games import StoredGame, stored_game
from mazekit.tournaments.storage.results import Results

if TYPE_CHECKING:  # the evaluator loads numba, which a run without luck does not need
    from mazekit.strategies.evaluation.evaluator import Evaluator
    from mazekit.strategies.evaluation.results import GameEvaluation

MOST_QUERIES = 2000
"""Luck is counted in this many queries of a game. Any fixed number keeps its mean at 0."""
LEAST_GAIN = 1.5
"""The luck of a query takes about as long as a planning player's choice. So it pays only if one
adjusted game tells as much as this many raw ones."""

_USUAL_LENGTH = 60
# Ridge penalties for the multiple and its slope, each worth a few games, then for the start's value
# and the constant.
_PENALTIES = np.diag([50.0, 50.0, 0.05, 1e-4])

MOST_QUERIES_PER_SIZE = 20
"""The champion needs about 6 and `greedy` 45. Its values say little about games as long as that."""

GAMES_TRIED = 400
NOT_KEPT = "The luck will not be kept for next time"
_EXACT = "exact"
_GAMES_PER_TASK = 30
_GAMES_IN_MEMORY = 20_000
_COLUMNS = "coin_luck", "die_luck", "expected", "seconds"
"""How the journal names the fields of `GameLuck`."""

RowAndRepeat = tuple[int, int]
Item = TypeVar("Item")


class Adjusted(NamedTuple):
    queries: Values
    """By row and repeat; NaN for a game that was not asked for."""
    seconds: float
    """What working out the luck of these games took, whenever that was."""
    is_worth_trying: bool = True


class RecordedGame(NamedTuple):
    board: Board
    dice_key: int
    choices: bytes


class GameLuck(NamedTuple):
    """Of a game's first `MOST_QUERIES` queries."""

    coins: float
    dice: float
    expected: float
    """The queries that the evaluator expects at the start."""
    seconds: float
    """What working it out took."""

    @classmethod
    def of(cls, evaluation: "GameEvaluation", seconds: float) -> Self:
        coins, dice = evaluation.coin_luck[:MOST_QUERIES], evaluation.die_luck[:MOST_QUERIES]
        return cls(float(coins.sum()), float(dice.sum()), evaluation.start, seconds)


LuckByGame = Mapping[RowAndRepeat, GameLuck]


class LuckMeter:
    def __init__(
        self, workers: Workers, progress: Progress, exact: bool = True, keep: bool = True
    ) -> None:
        """With `exact`, solved tables evaluate the boards that they cover.

        With `keep`, the run's journal stores what is worked out, so its folder must be locked.
        """
        self._workers, self._progress, self._exact, self._keep = workers, progress, exact, keep

    def adjusted(
        self,
        results: Results,
        entrant: int,
        wanted: Values | None = None,
        known: LuckByGame | None = None,
    ) -> Adjusted:
        """`wanted` marks played games by slot and repeat; by default, all games.

        `known` is the luck of games that the caller has evaluated anyway.
        """
        plan, figures = results.plan, self.figures(results, entrant, wanted, known)
        if wanted is None:
            wanted = np.ones(figures.shape[1:], bool)
        coin_luck, die_luck, expected, seconds = figures[:, wanted]
        is_fault = results.outcomes(entrant)[plan.first_rows][wanted] > QUERY_LIMIT_CODE
        luck = countable_luck(coin_luck, die_luck, is_fault)
        queries = results.queries(entrant)[plan.first_rows][wanted]
        scores = np.full(wanted.shape, np.nan)
        scores[wanted] = adjusted_scores(queries, luck, expected)
        return Adjusted(
            scores[plan.slots], float(seconds.sum()), _is_worth_trying(results, entrant)
        )

    def figures(
        self,
        results: Results,
        entrant: int,
        wanted: Values | None = None,
        known: LuckByGame | None = None,
    ) -> Values:
        """The fields of `GameLuck`, each by slot and repeat."""
        plan, (figures, is_exact) = results.plan, _kept(results, entrant, self._exact)
        is_missing = np.isnan(figures).any(axis=0) & (True if wanted is None else wanted)
        for evaluator, slots in ((_EXACT, is_exact), (_evaluator(False).identity, ~is_exact)):
            missing = np.argwhere(is_missing & slots[:, None]).tolist()
            games = [(int(plan.first_rows[slot]), repeat) for slot, repeat in missing]
            for found in self._found(results, entrant, games, known or {}):
                for (row, repeat), luck in found.items():
                    figures[:, plan.slots[row], repeat] = luck
                self._store(results, entrant, evaluator, found)
        return figures

    def _found(
        self, results: Results, entrant: int, games: list[RowAndRepeat], known: LuckByGame
    ) -> Iterator[LuckByGame]:
        yield {game: known[game] for game in games if game in known}
        games, done = [game for game in games if game not in known], 0
        for part in _chunks(games, _GAMES_IN_MEMORY):
            self._progress.update(done, len(games))
            stored = [_opening(results, entrant, game) for game in part]
            tasks = _chunks(part, _GAMES_PER_TASK)
            for at, found in _measured(stored, self._exact, self._workers):
                yield dict(zip(tasks[at], found, strict=True))
                done += len(found)
                self._progress.update(done, len(games))

    def _store(self, results: Results, entrant: int, evaluator: str, found: LuckByGame) -> None:
        if not self._keep:
            return
        try:
            for field, name in enumerate(_column_names(evaluator)):
                results.add_column(name, entrant, {g: luck[field] for g, luck in found.items()})
        except InputError as error:
            self._keep = False
            self._progress.note(f"{NOT_KEPT}: {error}")


def is_luck_kept(results: Results) -> bool:
    """Whether the journal has the luck of every game, so that adjusted figures cost nothing."""
    kept = (_kept(results, at, exact=True)[0] for at in range(len(results.plan.entrants)))
    return results.has_columns(_COLUMNS[0]) and not any(np.isnan(each).any() for each in kept)


def are_possible(adjusted: Iterable[Values], limit: int) -> bool:
    """The luck of very few games can take a mean out of range. Raw scores then decide."""
    return all(0 < scores.mean() <= limit for scores in adjusted)


def countable_luck(coin_luck: Values, die_luck: Values, is_fault: Values) -> Values:
    """For distinct games of one player. A fault is any loss but by the query limit.

    The toss after which a player crashes is not stored, so one that crashes on bad tosses would
    look lucky. Coins therefore count only if no other game shows that the player has faults.
    """
    faults_in_other_games = is_fault.sum() - is_fault
    return np.where(faults_in_other_games > 0, die_luck, die_luck + coin_luck)


def adjusted_scores(queries: Values, luck: Values, expected: Values) -> Values:
    """Queries plus a multiple of the luck, for distinct games of one player, in any shape.

    `luck` is positive where the dice helped, and `expected` is the evaluator's value of the start.
    A weak player gains more from luck than the evaluator would, and values are less sure in long
    games, so the multiple is fitted by least squares as a line in the logarithm of `expected`.
    Each game's is fitted on the other games alone, which keeps the score unbiased.
    """
    length = expected.reshape(-1, 1) + 10
    line = np.hstack([np.ones_like(length), np.log(length / _USUAL_LENGTH)])
    luck_inputs = luck.reshape(-1, 1) * line
    # One charge of a million would decide the fit.
    weights = (queries.reshape(-1, 1) <= MOST_QUERIES) / np.sqrt(length)
    inputs = np.hstack([-luck_inputs, length, np.ones_like(length)]) * weights
    unexplained = (queries + luck - expected).ravel() * weights[:, 0]
    solved = inputs @ np.linalg.inv(inputs.T @ inputs + _PENALTIES)
    fit, leverage = solved.T @ unexplained, (solved * inputs).sum(axis=1)
    without_each = fit - solved * ((unexplained - inputs @ fit) / (1 - leverage))[:, None]
    extra = (without_each[:, :2] * luck_inputs).sum(axis=1)
    return queries + luck + extra.reshape(luck.shape)  # type: ignore[no-any-return]


def measure_luck(games: Sequence[RecordedGame], workers: Workers) -> list[GameLuck]:
    """For games that no journal holds. Solved tables are not used, so the figures repeat."""
    found = dict(_measured(games, False, workers))
    return [luck for at in sorted(found) for luck in found[at]]


def has_short_games(queries: Values, sizes: Values) -> bool:
    """Whether the evaluator's values say much about one player's games on boards of these sizes."""
    return bool((queries / sizes).mean() <= MOST_QUERIES_PER_SIZE)


def luck_pays(results: Results, meter: LuckMeter, metric: Metric) -> bool:
    """Whether luck saves a run's two entrants more time than it takes, as their first games show.

    No clock has a say, so that results repeat.
    """
    plan, a, b = results.plan, results.queries(0), results.queries(1)
    if np.array_equal(a, b) or not all(_is_worth_trying(results, at) for at in (0, 1)):
        return False
    tried = plan_order(plan) < GAMES_TRIED
    scales = np.ones(a.shape)
    if metric == "geomean":
        for rows in plan.groups.values():
            scales[rows] = max(1, (a[rows] + b[rows]).mean())
    adjusted = [meter.adjusted(results, at, tried[plan.first_rows]).queries for at in (0, 1)]
    before = ((a - b) / scales)[tried].var()
    after = ((adjusted[0] - adjusted[1]) / scales)[tried].var()
    return bool(before > LEAST_GAIN * after)


def adjusted_pair(
    results: Results, meter: LuckMeter, metric: Metric, luck: bool | None
) -> list[Values] | None:
    """Two entrants' scores with luck taken off, if `luck` says so, or is None and it pays."""
    if luck is None:
        luck = luck_pays(results, meter, metric)
    if not luck:
        return None
    both = [meter.adjusted(results, at).queries for at in (0, 1)]
    return both if are_possible(both, results.plan.limits.max_queries) else None


def plan_order(plan: Plan) -> Values:
    """By row and repeat: each game's number, if all boards are played once before any is again."""
    return np.arange(len(plan.boards) * plan.games).reshape(plan.games, -1).T


def _is_worth_trying(results: Results, entrant: int) -> bool:
    """A compiled built-in plays many games in the time that the luck of one takes."""
    player = results.plan.entrants[entrant]
    if isinstance(player, BuiltinEntrant) and player.pace < Pace.PLANNING:
        return False
    sizes = np.array([[entry.board.size] for entry in results.plan.boards])
    return has_short_games(results.queries(entrant), sizes)


def _opening(results: Results, entrant: int, game: RowAndRepeat) -> StoredGame:
    """Without the choices whose luck is not counted, which can be megabytes."""
    stored = stored_game(results, entrant, *game)
    assert stored
    return stored._replace(stored_choices=stored.stored_choices and stored.choices(MOST_QUERIES))


def _measured(
    games: Sequence[RecordedGame | StoredGame], exact: bool, workers: Workers
) -> Iterator[tuple[int, list[GameLuck]]]:
    """For each `_GAMES_PER_TASK` of them, as they finish: their position and their luck."""
    if games:  # compiled once here, and not in every worker
        _evaluator(exact).recorded(games[0].board, 0, b"")
    return parallel_map(partial(_measure, exact), _chunks(games, _GAMES_PER_TASK), workers)


def _measure(exact: bool, games: Sequence[RecordedGame | StoredGame]) -> list[GameLuck]:
    evaluator, found = _evaluator(exact), []
    evaluator.recorded(games[0].board, 0, b"")  # loading the kernels is not the games' time
    for game in games:
        if isinstance(game, StoredGame):  # which may have to be played again for its choices
            game = RecordedGame(game.board, game.seeds.dice_key, game.choices(MOST_QUERIES))
        started = time.perf_counter()
        evaluation = evaluator.recorded(game.board, game.dice_key, game.choices[:MOST_QUERIES])
        found.append(GameLuck.of(evaluation, time.perf_counter() - started))
    return found


def _chunks(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[at : at + size] for at in range(0, len(items), size)]


def _evaluator(exact: bool) -> "Evaluator":
    from mazekit.strategies.evaluation.evaluator import Evaluator

    return Evaluator(exact)


def _column_names(evaluator: str) -> list[str]:
    """They name the evaluator, so that another one's figures are not used."""
    return [f"{column}/{evaluator}/{MOST_QUERIES}" for column in _COLUMNS]


def _kept(results: Results, entrant: int, exact: bool) -> tuple[Values, Values]:
    """The journal's figures, NaN where it has none; and the slots that a solved table covers."""

    def columns(evaluator: str) -> Values:
        found = [results.column(name, entrant) for name in _column_names(evaluator)]
        return np.stack(found)[:, results.plan.first_rows]

    evaluator, figures = _evaluator(exact), columns(_evaluator(False).identity)
    is_exact = np.array([evaluator.is_exact(board) for board in results.plan.distinct])
    figures[:, is_exact] = np.nan
    if exact:  # figures from a table stay good when it has left the cache
        of_tables = columns(_EXACT)
        figures = np.where(np.isnan(of_tables).any(axis=0), figures, of_tables)
    return figures, is_exact
