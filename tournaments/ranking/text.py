"""What `maze tournament` prints."""

from collections.abc import Iterator, Sequence

import numpy as np

from mazekit.errors import printable
from mazekit.game.result import SOLVED_CODE
from mazekit.game.seeds import shown_seed
from mazekit.terminal import styled, table
from mazekit.tournaments.analysis.figures import amount
from mazekit.tournaments.analysis.group_tables import Cell, GroupTable, merged
from mazekit.tournaments.analysis.losses import Losses
from mazekit.tournaments.analysis.regression import GateVerdict
from mazekit.tournaments.analysis.standing import ShownColumn, shows_optimum
from mazekit.tournaments.analysis.usage import WARNING_SHARE
from mazekit.tournaments.ranking.summary import RunSummary
from mazekit.tournaments.ranking.wording import (
    adjusted_columns,
    answer,
    leaderboard_columns,
    leading_failures,
    where_it_stands,
)
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views import wording
from mazekit.tournaments.views.commands import replay_command

_LONGEST_CAUSE = 90
_FEWEST_FOR_A_MEAN = 30
_MOST_FAMILIES_ACROSS = 8
_MOST_WITH_USAGE = 5
_NOTABLE_SHARE = 0.1
_LEFT_ALIGNED = "strategy", "too close to call"


def summary_text(summary: RunSummary) -> str:
    is_alone = len(summary.standings) == 1
    parts = [
        *_failures(summary),
        _answer(summary),
        *(_groups(summary) if is_alone else _ranking(summary)),
        *details(summary, f"{summary.results.plan.limits.max_queries:,} queries"),
    ]
    return "\n\n".join(parts)


def details(summary: RunSummary, loss_counts_as: str) -> list[str]:
    """The paragraphs that follow the ranking."""
    parts = [
        *_adjusted(summary),
        *_losses(summary, loss_counts_as),
        *_usage(summary),
        _files(summary),
    ]
    return [*parts, _gate(summary.verdict)] if summary.verdict else parts


def _answer(summary: RunSummary) -> str:
    first, *rest = map(printable, answer(summary))
    lines = [styled(first, bold=True), *rest]
    if summary.challenge:
        verdict, figures = map(printable, where_it_stands(summary))
        lines += ["", styled(verdict, bold=True), f"  {figures}"]
    return "\n".join(lines).rstrip()


def _failures(summary: RunSummary) -> Iterator[str]:
    for heading, *details in leading_failures(summary):
        yield "\n".join([styled(printable(heading), fg="red", bold=True), *map(printable, details)])


def games_and_seed(summary: RunSummary) -> str:
    plan = summary.results.plan
    return f"{wording.games_played(plan)}, seed {shown_seed(plan.seed)}"


def _groups(summary: RunSummary) -> Iterator[str]:
    (tables,) = summary.tables.values()
    starred = "; * has lost games" if summary.losses else ""
    yield f"Mean queries by size and density ({games_and_seed(summary)}{starred})"
    yield from (_group_table(each, names_family=len(tables) > 1) for each in tables)


def _group_table(groups: GroupTable, names_family: bool) -> str:
    has_totals = len(groups.densities) > 1
    rows = [["size \\ density", *groups.densities.values(), "all"]]
    for band, cells in groups.rows.items():
        means = (_mean(cells[d]) if d in cells else "" for d in groups.densities)
        rows.append([band, *means, _mean(merged(cells.values()))])
    text = table([row if has_totals else row[:-1] for row in rows], left=())
    heading = printable(groups.family or ("other boards" if names_family else ""))
    return f"{heading}\n{text}" if heading else text


def _mean(cell: Cell) -> str:
    return ("*" if cell.lost else "") + amount(cell.mean)


def _ranking(summary: RunSummary) -> Iterator[str]:
    standings, plan = summary.standings, summary.results.plan
    yield f"Queries to the target ({games_and_seed(summary)})"
    yield _table_with_notes(leaderboard_columns(summary))
    is_mostly_known = 2 * summary.leaderboard.boards_with_optimum >= len(plan.boards)
    if is_mostly_known and len(summary.losses) < len(standings) and not shows_optimum(standings):
        yield "With more --games, the table would show the ratio to perfect play."
    families = [each.family or "other boards" for each in summary.tables[standings[0].strategy]]
    if 1 < len(families) <= _MOST_FAMILIES_ACROSS:
        rows = [
            [name, *(amount(merged(each.cells).mean) for each in tables)]
            for name, tables in summary.tables.items()
        ]
        yield table([["mean by family", *families], *rows])


def _table_with_notes(columns: Sequence[ShownColumn]) -> str:
    rows = list(zip(*([column.title, *column.cells] for column in columns), strict=True))
    left = {at for at, column in enumerate(columns) if column.title in _LEFT_ALIGNED}
    notes = "\n".join(f"{column.title}: {column.meaning}" for column in columns if column.meaning)
    return f"{table(rows, left)}\n\n{notes}".rstrip()


def _adjusted(summary: RunSummary) -> Iterator[str]:
    if summary.adjusted:
        yield "Adjusted for luck; 95% intervals in brackets"
        yield _table_with_notes(adjusted_columns(summary))


def _losses(summary: RunSummary, counts_as: str) -> Iterator[str]:
    if not summary.losses:
        return
    rows = [
        (name, f"{losses.total:,}", wording.ways_lost(losses), _commonest_cause(losses))
        for name, losses in summary.losses.items()
    ]
    columns = 4 if any(cause for *_, cause in rows) else 3
    lines = table([r[:columns] for r in [("strategy", "lost", "how", "cause"), *rows]], {0, 2, 3})
    yield f"Lost games, each counted as {counts_as}; see {summary.folder.failures.name}"
    yield lines


def _commonest_cause(losses: Losses) -> str:
    text = losses.faults[0].text if losses.faults else losses.build_error or ""
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_CAUSE else f"{line[: _LONGEST_CAUSE - 3]}..."


def _usage(summary: RunSummary) -> Iterator[str]:
    """Of many entrants, only those that came near a limit."""
    plan, warnings = summary.results.plan, list[str]()
    nearest = sorted(summary.usage.items(), key=lambda item: -item[1].highest_share)
    if len(nearest) > _MOST_WITH_USAGE:  # the lost games have told of those that passed a limit
        nearest = [
            (name, usage) for name, usage in nearest if _NOTABLE_SHARE <= usage.highest_share < 1
        ]
    rows = [("strategy", "slowest game", "on", "peak memory")]
    for name, usage in nearest[:_MOST_WITH_USAGE]:
        slowest = usage.slowest[0]
        time, memory = wording.time_used(slowest), wording.memory_used(usage.peak)
        rows.append((name, time, wording.game_name(plan, slowest), memory))
        warnings += wording.usage_warnings(name, usage, plan)
        if slowest.is_high and len(summary.usage) == 1:
            board = plan.boards[slowest.row].name
            warnings.append(f"  {replay_command(summary.folder.path, name, board, slowest.repeat)}")
    if len(summary.standings) == len(nearest) == 1:
        _, time, game, memory = rows[1]
        yield printable(f"Slowest game: {time}, on {game}\nPeak memory: {memory}")
    elif nearest:
        yield table(rows, left={0, 2})
    if rest := nearest[_MOST_WITH_USAGE:]:
        yield "Those came nearest to a limit without passing it; resources.csv has the others."
    if more := sum(usage.highest_share > WARNING_SHARE for _, usage in rest):
        warnings.append(f"Warning: {more:,} more used over half of a limit.")
    if warnings:
        yield styled(printable("\n".join(warnings)), fg="yellow")


def _files(summary: RunSummary) -> str:
    folder = summary.folder
    files = [folder.leaderboard_yaml, folder.leaderboard_csv, folder.games_csv]
    files += [file for file in (folder.resources, folder.report, folder.failures) if file.exists()]
    return printable(f"Files in {folder.path}: {', '.join(file.name for file in files)}")


def unfinished_text(results: Results) -> str:
    """What a stopped run has played. Means compare only if they are of the same games."""
    names, distinct = results.plan.names, results.plan.first_rows
    played = [results.is_played(entrant)[distinct] for entrant in range(len(names))]
    under_way = [own for own in played if own.sum() >= _FEWEST_FOR_A_MEAN]
    shared = np.logical_and.reduce(under_way or played)
    has_means = shared.sum() >= _FEWEST_FOR_A_MEAN
    rows = [["strategy", "played", "lost", f"mean of the same {shared.sum():,} games"]]
    for entrant, own in enumerate(played):
        lost = np.count_nonzero(results.outcomes(entrant)[distinct][own] != SOLVED_CODE)
        queries = results.queries(entrant)[distinct][shared]
        mean = amount(float(queries.mean())) if has_means and own[shared].all() else "-"
        rows.append([names[entrant], f"{own.sum():,} of {own.size:,}", f"{lost:,}", mean])
    return table(rows if has_means else [row[:-1] for row in rows], is_plain=True)


def _gate(verdict: GateVerdict) -> str:
    lines = [verdict.heading, *verdict.lines]
    if verdict.renewal:
        lines += [verdict.renewal.reason, f"  {verdict.renewal.command}"]
    return printable("\n".join(lines))
