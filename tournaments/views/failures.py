"""Telling the user about lost games: at once while the run goes on, and in `failures.txt`."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from mazekit.errors import printable
from mazekit.game.result import QUERY_LIMIT_CODE, GameResult, Outcome
from mazekit.players.hosting.stderr import abridged
from mazekit.progress import Progress
from mazekit.tournaments.analysis.losses import is_forfeit, losses_of
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.commands import replay_command

_QUERY_LIMIT_GAMES_LISTED = 20
_HOPELESS_AFTER = 3
_SECONDS_WORTH_STOPPING = 5
_STDERR_LINES_AT_ONCE = 12
_MOST_SHOWN_AT_ONCE = 5


def describe(run: Path, strategy: str, board: str, repeat: int, result: GameResult) -> str:
    lines = [
        f"{strategy} on {board}, repeat {repeat}: {result.outcome}",
        f"  {printable(result.message)}",
    ]
    if tail := printable(result.stderr).strip("\n"):
        lines += ["  its standard error ended with:", _quoted(tail)]
    return "\n".join([*lines, f"  replay: {replay_command(run, strategy, board, repeat)}"])


def failures_text(run: Path, results: Results) -> str:
    return "\n".join(f"{entry}\n" for entry in _entries(run, results))


def _quoted(text: str) -> str:
    return textwrap.indent(text, "  | ", lambda _: True)


def _entries(run: Path, results: Results) -> Iterator[str]:
    plan = results.plan
    for entrant, player in enumerate(plan.entrants):
        if not (losses := losses_of(results, entrant)):
            continue
        name = player.name
        if player.submission and losses.is_unbuilt:
            output = printable(player.submission.build_output).strip("\n")
            yield f"{name} did not build:\n{_quoted(output)}"
            continue
        faults = (game for game, fault in results.faults[entrant].items() if not is_forfeit(fault))
        listed = [(int(plan.first_rows[slot]), repeat) for slot, repeat in faults]
        endless = np.flatnonzero(results.outcomes(entrant) == QUERY_LIMIT_CODE)
        listed += [divmod(int(game), plan.games) for game in endless[:_QUERY_LIMIT_GAMES_LISTED]]
        for row, repeat in sorted(listed):
            result = results.loss(entrant, row, repeat)
            yield describe(run, name, plan.boards[row].name, repeat, result)
        if more := losses.total - losses.forfeited - len(listed):
            yield f"{name} lost {more:,} more games; games.csv lists them, to replay the same way."
        if losses.forfeited:
            yield f"{name} lost {losses.forfeited:,} more games unplayed, as it only timed out."


class Alarm:
    """Shows an entrant's first fault of each kind, and warns of one that never wins.

    It shows only a few, and none of submissions: the table at the end sums them all up.
    """

    def __init__(self, run: Path, jobs: int, progress: Progress) -> None:
        self._run, self._jobs, self._progress = run, jobs, progress
        self._shown: set[tuple[str, Outcome]] = set()
        self._settled: set[str] = set()
        self._faults: Counter[str] = Counter()
        self._has_room = True

    def observe(self, batch: BatchResult, results: Results) -> None:
        if not results.plan.entrants[results.plan.entrant_index(batch.entrant_name)].submission:
            self._look_for_faults(batch, results)
        if self._has_room and not results.keeps_choices:
            self._has_room = False
            self._progress.note("The journal is full: later games keep their results, not moves.")

    def _look_for_faults(self, batch: BatchResult, results: Results) -> None:
        name, timed_out = batch.entrant_name, False
        for slot, _, played in batch.pieces:
            self._faults[name] += len(played.faults)
            if len(played.faults) < len(played.outcomes):
                self._settled.add(name)
            for repeat, fault in played.faults.items():
                timed_out |= fault.outcome is Outcome.TIMEOUT
                if (name, fault.outcome) not in self._shown:
                    self._shown.add((name, fault.outcome))
                    board = results.plan.boards[results.plan.first_rows[slot]].name
                    self._show(name, board, repeat, fault)
        if name not in self._settled and (timed_out or self._faults[name] >= _HOPELESS_AFTER):
            self._settled.add(name)
            self._warn(batch, results)

    def _show(self, name: str, board: str, repeat: int, fault: GameResult) -> None:
        if len(self._shown) <= _MOST_SHOWN_AT_ONCE:
            brief = replace(fault, stderr=abridged(fault.stderr, _STDERR_LINES_AT_ONCE))
            self._progress.note(describe(self._run, name, board, repeat, brief))
        elif len(self._shown) == _MOST_SHOWN_AT_ONCE + 1:
            self._progress.note("More games are being lost. They are summed up at the end.")

    def _warn(self, batch: BatchResult, results: Results) -> None:
        name = batch.entrant_name
        left = results.count_pending(results.plan.entrant_index(name))
        seconds = left * batch.seconds / batch.games / self._jobs
        wait = f"{seconds / 60:,.0f} min" if seconds > 90 else f"{seconds:.0f} s"
        warning = f"Warning: {name} has failed every game so far."
        if seconds >= _SECONDS_WORTH_STOPPING:
            warning += (
                f" At this rate its other {left:,} games take about {wait}; "
                "Ctrl-C stops the run and keeps its results."
            )
        self._progress.note(warning)
