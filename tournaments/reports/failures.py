"""Telling the user about lost games: at once while the run goes on, and in `failures.txt`."""

import shlex
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mazekit.errors import printable
from mazekit.game.result import GameResult, Outcome
from mazekit.game.result_arrays import QUERY_LIMIT_CODE, SOLVED_CODE
from mazekit.progress import Progress
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.storage.results import Results

_QUERY_LIMIT_GAMES_LISTED = 20
_HOPELESS_AFTER = 3
_TAIL_LINES_AT_ONCE = 6


def replay_command(run: Path, strategy: str, board: str, repeat: int) -> str:
    """The command that shows one row of `games.csv`."""
    options = ["--run", str(run), "--strategy", strategy, "--repeat", str(repeat)]
    words = [*options, "--", board] if board.startswith("-") else [board, *options]
    return shlex.join(["maze", "play", *words])


def describe(run: Path, strategy: str, board: str, repeat: int, result: GameResult) -> str:
    lines = [
        f"{strategy} on {board}, repeat {repeat}: {result.outcome}",
        f"  {printable(result.message)}",
    ]
    if tail := printable(result.stderr).strip("\n"):
        lines += ["  its standard error ended with:", textwrap.indent(tail, "  | ", lambda _: True)]
    return "\n".join([*lines, f"  replay: {replay_command(run, strategy, board, repeat)}"])


def failures_text(run: Path, results: Results) -> str:
    return "\n".join(f"{entry}\n" for entry in _entries(run, results))


def _entries(run: Path, results: Results) -> Iterator[str]:
    plan = results.plan
    for entrant, name in enumerate(plan.names):
        outcomes = results.outcomes(entrant)
        listed = [(int(plan.first_rows[slot]), repeat) for slot, repeat in results.faults[entrant]]
        for game in np.flatnonzero(outcomes == QUERY_LIMIT_CODE)[:_QUERY_LIMIT_GAMES_LISTED]:
            listed.append(divmod(int(game), plan.games))
        for row, repeat in sorted(listed):
            result = results.loss(entrant, row, repeat)
            yield describe(run, name, plan.boards[row].name, repeat, result)
        if (
            more := np.count_nonzero(outcomes[results.is_played(entrant)] != SOLVED_CODE)
            - len(listed)
        ) > 0:
            yield f"{name} lost {more:,} more games; games.csv lists them, to replay the same way."


class Alarm:
    """Shows each entrant's first fault of each kind, and warns of one that never wins."""

    def __init__(self, run: Path, jobs: int, progress: Progress) -> None:
        self._run, self._jobs, self._progress = run, jobs, progress
        self._shown: set[tuple[str, Outcome]] = set()
        self._settled: set[str] = set()
        self._faults: Counter[str] = Counter()
        self._has_room = True

    def observe(self, batch: BatchResult, results: Results) -> None:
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
        if self._has_room and not results.keeps_choices:
            self._has_room = False
            self._progress.note("The journal is full: later games keep their results, not moves.")

    def _show(self, name: str, board: str, repeat: int, fault: GameResult) -> None:
        tail = "\n".join(fault.stderr.splitlines()[-_TAIL_LINES_AT_ONCE:])[-600:]
        brief = GameResult(fault.queries, fault.outcome, fault.message, tail)
        self._progress.note(describe(self._run, name, board, repeat, brief))

    def _warn(self, batch: BatchResult, results: Results) -> None:
        name = batch.entrant_name
        left = results.count_pending(results.plan.entrant_index(name))
        seconds = left * batch.seconds / batch.games / self._jobs
        wait = f"{seconds / 60:,.0f} min" if seconds > 90 else f"{seconds:.0f} s"
        self._progress.note(
            f"Warning: {name} has failed every game so far. At this rate its other {left:,} "
            f"games take about {wait}; Ctrl-C stops the run and keeps its results."
        )
