"""`report.html`. It shows a bounded number of everything, so that it stays small for any run."""

import shlex
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mazekit.errors import InputError, printable
from mazekit.game.caption import Caption, ending_of
from mazekit.game.result import OUTCOMES, GameResult, Outcome
from mazekit.game.result_arrays import SOLVED_CODE
from mazekit.game.trace import LONGEST_FOLLOWED, trace_of_choices
from mazekit.players.entrants.entrant import BuiltinEntrant
from mazekit.tournaments.analysis.leaderboard import Leaderboard
from mazekit.tournaments.analysis.pairs import beaten_by_each
from mazekit.tournaments.reports import wording
from mazekit.tournaments.reports.failures import replay_command
from mazekit.tournaments.reports.pages import charts
from mazekit.tournaments.reports.pages.gallery import page_with_games
from mazekit.tournaments.reports.pages.game import GameData, game_data, position_data
from mazekit.tournaments.reports.pages.heat_maps import density_labels, heat_maps
from mazekit.tournaments.storage.games import stored_game
from mazekit.tournaments.storage.results import Results

_MOST_DRAWN = 40
_MOST_WITH_EXAMPLES = 100
_WORST_BOARDS_EACH = 3
_FAILURES_EACH = 3
_LONGEST_MESSAGE, _LONGEST_STDERR = 300, 1000
_ENDLESS_SHOWN = 2000


class Game(NamedTuple):
    entrant: int
    row: int
    repeat: int


class Example(NamedTuple):
    game: Game
    board: str
    result: GameResult
    command: str


def report_page(run: Path, results: Results, leaderboard: Leaderboard) -> str:
    plan, standings = results.plan, leaderboard.standings
    drawn = standings[:_MOST_DRAWN]
    entrants = {standing.strategy: plan.entrant_index(standing.strategy) for standing in standings}
    losers = [standing for standing in standings if standing.solved < standing.games]
    # The commands must work from any folder, the report's own included.
    run = run.resolve()
    examples = partial(_examples, run, results)
    failures = {
        s.strategy: examples(_failures(results, entrants[s.strategy]))
        for s in losers[:_MOST_WITH_EXAMPLES]
    }
    worst = {s.strategy: examples(_worst_games(results, entrants[s.strategy])) for s in drawn}
    # If room runs out, it is each entrant's last games that are left out.
    rounds = zip_longest(*failures.values(), *worst.values())
    opened = {example.game: example for turn in rounds for example in turn if example}
    maps = heat_maps(leaderboard.breakdown)
    return page_with_games(
        "report.html",
        [partial(_excerpt, results, example) for example in opened.values()],
        game_numbers={game: number for number, game in enumerate(opened)},
        plan=plan,
        leaderboard=leaderboard,
        drawn=drawn,
        wording=wording,
        change=_change,
        beaten=beaten_by_each(results, list(worst)),
        axis_around=charts.LogAxis.around,
        means=[
            (s.strategy, wording.amount(s.mean_queries), (s.mean_queries, s.ci_low, s.ci_high))
            for s in drawn
        ],
        optimum_ratios=[
            (s.strategy, wording.factor(ratio), (ratio, s.optimum_low, s.optimum_high))
            for s in drawn
            if (ratio := s.optimum_ratio) and wording.optimum_margin(s) is not None
        ],
        histograms=charts.histograms([results.queries(entrants[name]) for name in worst]),
        densities=density_labels(plan),
        heat_maps={name: maps[name] for name in worst},
        losers=losers,
        failures=failures,
        worst_games=worst,
        review_commands={name: _review_command(run, name) for name in worst},
    )


def _change(mean: float, other: float) -> str:
    """Such as -28%, +93% or, beyond double or half, x5.4 and /5.4."""
    if not mean or not other:
        return "more" if mean else "fewer"
    if (factor := max(mean / other, other / mean)) < 2:
        return f"{mean / other - 1:+.{int(factor < 1.02)}%}"
    sign = "\N{MULTIPLICATION SIGN}" if mean > other else "\N{DIVISION SIGN}"
    return sign + (f"{factor:.1f}" if factor < 10 else wording.brief(factor))


def _review_command(run: Path, name: str) -> str:
    return shlex.join(["maze", "review", *["--"] * name.startswith("-"), str(run), name])


def _failures(results: Results, entrant: int) -> list[Game]:
    """One of each kind of loss and then more, each on a board of its own where there is one."""
    rows = np.sort(results.plan.first_rows)
    outcomes = results.outcomes(entrant)[rows]
    boards_with = {
        code: np.flatnonzero(lost.any(axis=1)).tolist()
        for code in range(len(OUTCOMES))
        if code != SOLVED_CODE and (lost := outcomes == code).any()
    }
    rarest_first = sorted(boards_with, key=lambda code: len(boards_with[code]))
    chosen: list[tuple[int, int]] = []
    for turn, code in enumerate(rarest_first * _FAILURES_EACH):
        taken = {board for _, board in chosen}
        unused = [board for board in boards_with[code][: len(taken) + 1] if board not in taken]
        if turn < len(rarest_first) or (unused and len(chosen) < _FAILURES_EACH):
            chosen.append((code, (unused or boards_with[code])[0]))
    return [
        Game(entrant, int(rows[board]), int(np.argmax(outcomes[board] == code)))
        for code, board in sorted(chosen)
    ]


def _worst_games(results: Results, entrant: int) -> list[Game]:
    """The longest game on each of the boards where the longest were played."""
    queries, rows = results.queries(entrant), np.sort(results.plan.first_rows)
    worst = rows[np.argsort(-queries.max(axis=1)[rows], kind="stable")[:_WORST_BOARDS_EACH]]
    return [Game(entrant, int(row), int(queries[row].argmax())) for row in worst]


def _examples(run: Path, results: Results, games: list[Game]) -> list[Example]:
    plan, entrant = results.plan, games[0].entrant
    queries, outcomes, examples = results.queries(entrant), results.outcomes(entrant), []
    for game in games:
        _, row, repeat = game
        result = GameResult(int(queries[row, repeat]), Outcome.SOLVED)
        if outcomes[row, repeat] != SOLVED_CODE:
            loss = results.loss(*game)
            texts = loss.message[:_LONGEST_MESSAGE], loss.stderr[-_LONGEST_STDERR:]
            result = GameResult(loss.queries, loss.outcome, *map(printable, texts))
        board = plan.boards[row].name
        command = replay_command(run, plan.names[entrant], board, repeat)
        examples.append(Example(game, board, result, command))
    return examples


def _excerpt(results: Results, example: Example, most: int) -> GameData | None:
    """A game's end says most, unless the query limit merely cut it off."""
    game, result = stored_game(results, *example.game), example.result
    # A user's player is never started for the sake of a picture.
    if not game or (game.stored_choices is None and not isinstance(game.entrant, BuiltinEntrant)):
        return None
    is_endless = result.outcome is Outcome.QUERY_LIMIT or result.queries > LONGEST_FOLLOWED
    try:
        choices = game.choices(min(most, _ENDLESS_SHOWN) if is_endless else None)
    except InputError:  # it does not repeat, which the game's command will explain
        return None
    trace, length = trace_of_choices(game.board, game.seeds.dice_key, choices), result.queries
    dice = f"seed {results.plan.seed}, repeat {example.game.repeat}"
    caption = Caption(game.entrant.name, example.board, ending_of(result, length), dice)
    excerpt = trace.part(max(0, len(trace) - most), len(trace))
    data = game_data(excerpt, caption, length, {length: result.stderr} if result.stderr else None)
    return {**data, "preview": position_data(trace, 0)} if excerpt.skipped else data
