"""Scores with luck taken off: a control variate, whose mean is 0 for any player.

The luck of a run's games is worked out in parallel, and only once, as the journal keeps it.
"""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, Self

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
from mazekit.tournaments.storage.folder import RunFolder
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
_EXACT = "exact"
_QUERIES_PER_TASK = 2000
_GAMES_PER_TASK = 30
_GAMES_IN_MEMORY = 20_000
_COLUMNS = "coin_luck", "die_luck", "expected", "seconds"
"""How the journal names the fields of `GameLuck`."""

RowAndRepeat = tuple[int, int]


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
        known: Mapping[RowAndRepeat, GameLuck] | None = None,
    ) -> Adjusted:
        """`wanted` marks played games by slot and repeat; by default, all games.

        `known` is the luck of games that the caller has evaluated anyway.
        """
        figures = self.figures(results, entrant, wanted, known)
        return _adjusted(results, entrant, figures, wanted)

    def figures(
        self,
        results: Results,
        entrant: int,
        wanted: Values | None = None,
        known: Mapping[RowAndRepeat, GameLuck] | None = None,
    ) -> Values:
        """The fields of `GameLuck`, each by slot and repeat."""
        plan, evaluators = results.plan, _evaluator_names(results, self._exact)
        figures = _stored(results, entrant, evaluators)
        if self._exact:  # figures from a table stay good when it has left the cache
            figures = _filled(_columns(results, entrant, _EXACT), figures)
        is_missing = np.isnan(figures).any(axis=0) & (True if wanted is None else wanted)
        games = [(int(plan.first_rows[s]), r) for s, r in np.argwhere(is_missing).tolist()]
        for found in self._found(results, entrant, games, known or {}):
            for (row, repeat), luck in found.items():
                figures[:, plan.slots[row], repeat] = luck
            self._store(results, entrant, evaluators, found)
        return figures

    def _found(
        self,
        results: Results,
        entrant: int,
        games: list[RowAndRepeat],
        known: Mapping[RowAndRepeat, GameLuck],
    ) -> Iterator[dict[RowAndRepeat, GameLuck]]:
        yield {game: known[game] for game in games if game in known}
        games = [game for game in games if game not in known]
        if not games:
            return
        # Compiled once here, and not in every worker.
        _evaluator(self._exact).recorded(results.plan.boards[games[0][0]].board, 0, b"")
        done, unread = 0, iter(games)
        self._progress.update(done, len(games))
        while part := list(islice(unread, _GAMES_IN_MEMORY)):
            stored = {game: stored_game(results, entrant, *game) for game in part}
            tasks = list(_shared_out({game: s for game, s in stored.items() if s}))
            items = (list(task.values()) for task in tasks)
            for at, found in parallel_map(
                partial(_measure_stored, self._exact), items, self._workers
            ):
                yield dict(zip(tasks[at], found, strict=True))
                done += len(found)
                self._progress.update(done, len(games))

    def _store(
        self,
        results: Results,
        entrant: int,
        evaluators: Values,
        found: dict[RowAndRepeat, GameLuck],
    ) -> None:
        if not self._keep:
            return
        by_evaluator: dict[str, dict[RowAndRepeat, GameLuck]] = {}
        for game, luck in found.items():
            by_evaluator.setdefault(evaluators[results.plan.slots[game[0]]], {})[game] = luck
        try:
            for evaluator, games in by_evaluator.items():
                for field, name in enumerate(_column_names(evaluator)):
                    results.add_column(name, entrant, {g: luck[field] for g, luck in games.items()})
        except InputError as error:
            self._keep = False
            _note_not_kept(self._progress, error)


def is_luck_kept(results: Results) -> bool:
    """Whether the journal has the luck of every game, so that adjusted figures cost nothing."""
    if not results.has_columns(_COLUMNS[0]):
        return False
    evaluators = _evaluator_names(results, exact=True)
    return not any(
        np.isnan(_filled(_columns(results, at, _EXACT), _stored(results, at, evaluators))).any()
        for at in range(len(results.plan.entrants))
    )


@contextmanager
def results_for_luck(
    folder: RunFolder, names: Sequence[str], progress: Progress
) -> Iterator[tuple[Results, bool]]:
    """A stored run's results, and the `keep` for its meter: false if it cannot be locked."""
    with ExitStack() as stack:
        try:
            results, keep = stack.enter_context(folder.results_to_extend(names)), True
        except InputError as error:
            results, keep = folder.read_results(names, whole=False), False
            _note_not_kept(progress, error)
        yield results, keep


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
    luck_inputs = luck.reshape(-1, 1) * np.hstack(
        [np.ones_like(length), np.log(length / _USUAL_LENGTH)]
    )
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
    if not games:
        return []
    _evaluator(False).recorded(games[0].board, 0, b"")
    tasks = (games[at : at + _GAMES_PER_TASK] for at in range(0, len(games), _GAMES_PER_TASK))
    found = dict(parallel_map(partial(_measure, False), tasks, workers))
    return [luck for at in sorted(found) for luck in found[at]]


def has_short_games(queries: Values, sizes: Values) -> bool:
    """Whether the evaluator's values say much about one player's games on boards of these sizes."""
    return bool((queries / sizes).mean() <= MOST_QUERIES_PER_SIZE)


def is_worth_trying(results: Results) -> bool:
    return all(_is_worth_trying(results, at) for at in range(len(results.plan.entrants)))


def luck_pays(results: Results, meter: LuckMeter, metric: Metric) -> bool:
    """Whether luck saves a run's two entrants more time than it takes, as their first games show.

    No clock has a say, so that results repeat.
    """
    plan, a, b = results.plan, results.queries(0), results.queries(1)
    if np.array_equal(a, b) or not is_worth_trying(results):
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


def _measure_stored(exact: bool, games: Sequence[StoredGame]) -> list[GameLuck]:
    recorded = [RecordedGame(g.board, g.seeds.dice_key, g.choices(MOST_QUERIES)) for g in games]
    return _measure(exact, recorded)


def _measure(exact: bool, games: Sequence[RecordedGame]) -> list[GameLuck]:
    evaluator, found = _evaluator(exact), []
    evaluator.recorded(games[0].board, 0, b"")  # loading the kernels is not the games' time
    for board, dice_key, choices in games:
        started = time.perf_counter()
        evaluation = evaluator.recorded(board, dice_key, choices[:MOST_QUERIES])
        found.append(GameLuck.of(evaluation, time.perf_counter() - started))
    return found


def _evaluator(exact: bool) -> "Evaluator":
    from mazekit.strategies.evaluation.evaluator import Evaluator

    return Evaluator(exact)


def _evaluator_names(results: Results, exact: bool) -> Values:
    """By slot: what evaluates its games. Another evaluator's stored figures are not used."""
    evaluator, network = _evaluator(exact), _evaluator(False).identity
    names = [_EXACT if evaluator.is_exact(board) else network for board in results.plan.distinct]
    return np.array(names, object)


def _column_names(evaluator: str) -> list[str]:
    return [f"{column}/{evaluator}/{MOST_QUERIES}" for column in _COLUMNS]


def _columns(results: Results, entrant: int, evaluator: str) -> Values:
    rows = results.plan.first_rows
    return np.stack([results.column(name, entrant)[rows] for name in _column_names(evaluator)])


def _stored(results: Results, entrant: int, evaluators: Values) -> Values:
    figures = np.empty((len(_COLUMNS), len(evaluators), results.plan.games))
    for evaluator in set(evaluators):
        slots = evaluators == evaluator
        figures[:, slots] = _columns(results, entrant, evaluator)[:, slots]
    return figures


def _filled(figures: Values, fallback: Values) -> Values:
    return np.where(np.isnan(figures).any(axis=0), fallback, figures)


def _adjusted(results: Results, entrant: int, figures: Values, wanted: Values | None) -> Adjusted:
    plan = results.plan
    if wanted is None:
        wanted = np.ones(figures.shape[1:], bool)
    coin_luck, die_luck, expected, seconds = figures[:, wanted]
    is_fault = results.outcomes(entrant)[plan.first_rows][wanted] > QUERY_LIMIT_CODE
    luck = countable_luck(coin_luck, die_luck, is_fault)
    queries = results.queries(entrant)[plan.first_rows][wanted]
    scores = np.full(wanted.shape, np.nan)
    scores[wanted] = adjusted_scores(queries, luck, expected)
    return Adjusted(scores[plan.slots], float(seconds.sum()), _is_worth_trying(results, entrant))


def _note_not_kept(progress: Progress, error: InputError) -> None:
    progress.note(f"The luck will not be kept for next time: {error}")


def _shared_out(games: dict[RowAndRepeat, StoredGame]) -> Iterator[dict[RowAndRepeat, StoredGame]]:
    task, queries = {}, 0
    for game, stored in games.items():
        choices = stored.stored_choices and stored.stored_choices[:MOST_QUERIES]
        task[game] = stored._replace(stored_choices=choices)
        queries += 1 + stored.result.queries
        if queries >= _QUERIES_PER_TASK:
            yield task
            task, queries = {}, 0
    if task:
        yield task
