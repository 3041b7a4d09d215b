"""Which files decide how a program plays.

Its code does. Any other file that it mentions does if two short games read it and leave it as it
was. That tells weights from a log, and a wrapper's binary from one in a comment.
"""

import contextlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mazekit.game.board import Board
from mazekit.game.result import GameResult
from mazekit.players.entrants import commands
from mazekit.players.fingerprint import mentions
from mazekit.players.fingerprint.digests import file_digest, is_users_file, label_of, normal
from mazekit.players.fingerprint.probes import EASY_BOARD, PROBE_LIMITS, answers_in_time, largest
from mazekit.players.fingerprint.read_watch import Uses, watching
from mazekit.players.hosting import janitor
from mazekit.players.hosting.child import Child, Conversation
from mazekit.players.hosting.folder_copy import FolderCopy
from mazekit.players.hosting.processes import family_of
from mazekit.players.hosting.program import ProgramRunner
from mazekit.players.hosting.toolchains import INTERPRETER

_OUTPUT_NAME = re.compile(r"(?<![a-z])(log|out|err|trace|debug|dump|stats|result|report)", re.I)


class _Candidates(NamedTuple):
    code: dict[str, Path]
    named: dict[str, Path]
    """The other files among its arguments. Both are by label."""
    certain: set[Path]
    possible: set[Path]


def _candidates(command: Sequence[str], folder: Path) -> _Candidates:
    code = commands.code_files(command, folder)
    named = {w: p for w, p in mentions.named_files(command, folder).items() if w not in code}
    certain = {*map(normal, code.values())}
    certain |= mentions.sources(command, [p for p in certain if is_users_file(p, folder)], folder)
    possible = mentions.mentioned_files(command, certain, folder) - certain
    return _Candidates(code, named, certain, possible | {*map(normal, named.values())})


def needs_probes(command: Sequence[str], folder: Path) -> bool:
    found = _candidates(command, folder)
    return bool(found.possible) or _may_be_wrapper(found.code[command[0]], folder)


def guessed_files(
    command: Sequence[str], folder: Path, boards: Sequence[Board]
) -> tuple[dict[str, str], frozenset[str]]:
    """Their digests by label, and the labels of the arguments that turned out to be outputs.

    Without boards, no game is played.
    """
    code, named, certain, possible = _candidates(command, folder)
    uses = Uses(unwatched=set(possible))
    if boards and needs_probes(command, folder):
        uses = _probe(command, folder, boards, possible)
    written = uses.changed | uses.opened_to_write - uses.read
    inputs = certain | {path for path in uses.read - written if is_users_file(path, folder)}
    inputs |= {p for p in uses.unwatched - written if p.is_file() and commands.is_program(p)}
    inputs |= mentions.sources((), [path for path in inputs if path.suffix == ".py"], folder)

    digests = {label: file_digest(path) for label, path in code.items()}
    outputs = set()
    for label, path in named.items():
        is_read = normal(path) in uses.read
        looks_written = path.suffix == ".log" or (not is_read and _is_output_name(label, command))
        if normal(path) in written or looks_written:
            outputs.add(label)
        else:  # one that went unopened may be a table for rare boards, or a log of rare events
            digests[label] = file_digest(path, may_grow=not is_read)
    labelled = {normal(path) for path in (*code.values(), *named.values())}
    digests |= {label_of(path, folder): file_digest(path) for path in sorted(inputs - labelled)}
    return digests, frozenset(outputs)


def guessed_in_copy(
    command: Sequence[str], folder: Path, boards: Sequence[Board]
) -> tuple[dict[str, str], frozenset[str]]:
    """The same for a program that must not write in its folder."""
    tag = janitor.player_tag()
    try:
        copy = FolderCopy(folder, janitor.scratch_folder(tag))
        copy.restore()
        digests, outputs = guessed_files(copy.adapted(command), copy.path, boards)
    finally:
        janitor.sweep(tag)
    kept = {k: v for k, v in digests.items() if k == command[0] or (folder / k).exists()}
    return kept, outputs


def _may_be_wrapper(program: Path, folder: Path) -> bool:
    if commands.is_binary(program):
        return not is_users_file(normal(program), folder) and not INTERPRETER.fullmatch(
            program.name
        )
    with program.open("rb") as file:
        return not INTERPRETER.search(os.fsdecode(file.readline(256)))


def _is_output_name(label: str, command: Sequence[str]) -> bool:
    at = next(at for at, word in enumerate(command) if at and word.endswith(label))
    option = command[at - 1] if command[at - 1].startswith("-") else ""
    return bool(
        _OUTPUT_NAME.search(f"{option} {command[at].removesuffix(label)} {Path(label).name}")
    )


def _probe(
    command: Sequence[str], folder: Path, boards: Sequence[Board], possible: set[Path]
) -> Uses:
    uses = Uses()
    with _ObservedRunner(command, folder) as runner:
        with watching(possible, uses):
            is_responsive = answers_in_time(runner, largest(boards))
        programs = {path for path in runner.programs if is_users_file(path, folder)}
        possible = possible | programs | mentions.mentioned_files(runner.words, programs, folder)
        # A wrapper may build what is out of date. One that builds every time will do so again.
        uses.changed -= programs
        uses.read |= programs
        if is_responsive:
            with watching(possible, uses):
                answers_in_time(runner, EASY_BOARD)
    return uses


class _ObservedRunner(ProgramRunner):
    """Notes what is really running at the end of a game, behind any wrappers."""

    def __init__(self, command: Sequence[str], folder: Path) -> None:
        super().__init__(command, folder, PROBE_LIMITS, echo=False, in_copy=False)
        self.programs: set[Path] = set()
        self.words: list[str] = []

    def _finish(
        self, child: Child, talk: Conversation, result: GameResult, last_message: bytes
    ) -> GameResult:
        import psutil

        for pid in family_of(child.pid):
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                self.words += process.cmdline()
                self.programs.add(Path(process.exe()))
        return super()._finish(child, talk, result, last_message)
