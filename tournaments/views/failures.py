"""Telling the user about lost games: at once while the run goes on, and in `failures.txt`."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mazekit.errors import counted, plain_output, printable
from mazekit.game.result import GameResult, Outcome
from mazekit.players.hosting.stderr import abridged
from mazekit.progress import Progress
from mazekit.tournaments.analysis.losses import Cause, losses_of
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.storage.games import place_of
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.commands import replay_command

_OTHER_GAMES_LISTED = 20
_CAUSES_WITH_PLACE = 3
_HOPELESS_AFTER = 3
_SECONDS_WORTH_STOPPING = 5
_STDERR_LINES_AT_ONCE = 12
_MOST_SHOWN_AT_ONCE = 5


def describe(
    run: Path | None, strategy: str, board: str, repeat: int, result: GameResult, place: str = ""
) -> str:
    lines = [
        f"{strategy} on {board}, repeat {repeat}: {result.outcome}",
        *(f"  {printable(line)}" for line in (result.message, place) if line),
    ]
    if tail := plain_output(result.stderr).strip("\n"):
        lines += ["  its standard error ended with:", _quoted(tail)]
    if run:
        lines.append(f"  replay: {replay_command(run, strategy, board, repeat)}")
    return "\n".join(lines)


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
            output = plain_output(player.submission.build_output).strip("\n")
            yield f"{name} did not build:\n{_quoted(output)}"
            continue
        for rank, cause in enumerate(losses.causes):
            yield from _cause_entries(run, results, entrant, cause, rank < _CAUSES_WITH_PLACE)
        if losses.forfeited:
            more = counted(losses.forfeited, "more game")
            yield f"{name} lost {more} unplayed, as it only timed out."


def _cause_entries(
    run: Path, results: Results, entrant: int, cause: Cause, has_place: bool
) -> Iterator[str]:
    """One game in full, and the others by name."""
    name, boards = results.plan.names[entrant], results.plan.boards
    (row, repeat), *others = cause.games[: 1 + _OTHER_GAMES_LISTED].tolist()
    game = name, boards[row].name, repeat
    place = place_of(results, *game) if has_place else ""
    yield describe(run, *game, results.loss(entrant, row, repeat), place)
    if others:
        more = len(cause.games) - 1
        among = ", among them" if more > len(others) else ""
        lines = [f"  {boards[row].name}, repeat {repeat}" for row, repeat in others]
        yield "\n".join([f"{name} lost {counted(more, 'more game')} the same way{among}:", *lines])


class Alarm:
    """Shows an entrant's first fault of each kind, and warns of one that never wins.

    It shows only a few, and none of submissions: the table at the end sums them all up.
    """

    def __init__(self, run: Path | None, jobs: int, progress: Progress) -> None:
        """`run` is None if its folder will be gone before a game could be replayed."""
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
                    self._show(results, name, board, repeat, fault)
        if name not in self._settled and (timed_out or self._faults[name] >= _HOPELESS_AFTER):
            self._settled.add(name)
            self._warn(batch, results)

    def _show(
        self, results: Results, name: str, board: str, repeat: int, fault: GameResult
    ) -> None:
        if len(self._shown) <= _MOST_SHOWN_AT_ONCE:
            brief = replace(fault, stderr=abridged(fault.stderr, _STDERR_LINES_AT_ONCE))
            place = place_of(results, name, board, repeat)
            self._progress.note(describe(self._run, name, board, repeat, brief, place))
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
                f" At this rate it takes about {wait} for {counted(left, 'more game')}; "
                "Ctrl-C stops the run and keeps its results."
            )
        self._progress.note(warning)
