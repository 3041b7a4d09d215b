"""The one way to learn which files a program's play depends on."""

import glob
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mazekit.errors import InputError
from mazekit.files import expand_home
from mazekit.game.board import Board
from mazekit.players.entrants.commands import code_files
from mazekit.players.fingerprint import mentions
from mazekit.players.fingerprint.digests import file_digest, is_users_file, label_of, normal


class Program(NamedTuple):
    command: Sequence[str]
    folder: Path
    inputs: Sequence[str]
    """Files, folders or patterns that its user lists."""
    in_copy: bool
    is_sandboxed: bool


class ProgramFiles(NamedTuple):
    digests: dict[str, str]
    """By label."""
    outputs: frozenset[str] = frozenset()
    """The labels of the arguments that it writes."""


def program_files(program: Program, boards: Sequence[Board]) -> ProgramFiles:
    """A sandbox shows a known set of files, and keeps them from change. Else they are guessed."""
    if program.is_sandboxed:
        return ProgramFiles(_digests(shown_files(program)))
    from mazekit.players.fingerprint.guessing import guessed_files, guessed_in_copy

    listed = _digests(_listed_files(program))
    guess = guessed_in_copy if program.in_copy else guessed_files
    digests, outputs = guess(program.command, program.folder, boards)
    return ProgramFiles(digests | listed, outputs - listed.keys())


def plays_probes(program: Program) -> bool:
    """Whether `program_files` would run it."""
    from mazekit.players.fingerprint.guessing import needs_probes

    return not program.is_sandboxed and needs_probes(program.command, program.folder)


def shown_files(program: Program) -> dict[str, Path]:
    """What a sandbox shows, by label. No file gets in because the program's code mentions it."""
    command, folder = program.command, program.folder
    files = code_files(command, folder)
    scripts = [path for path in map(normal, files.values()) if is_users_file(path, folder)]
    files |= {label_of(path, folder): path for path in mentions.sources(command, scripts, folder)}
    return files | mentions.named_files(command, folder) | _listed_files(program)


def _listed_files(program: Program) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for pattern in program.inputs:
        exact = program.folder / expand_home(pattern)
        names = glob.glob(str(expand_home(pattern)), root_dir=program.folder, recursive=True)  # noqa: PTH207
        found = [exact] if exact.exists() else [program.folder / name for name in names]
        found = [normal(file) for path in found for file in (path, *path.rglob("*"))]
        found = [path for path in found if path.is_file() and "__pycache__" not in path.parts]
        if not found:
            raise InputError(f"inputs: {pattern!r} matches no file in {program.folder}")
        files |= {label_of(path, program.folder): path for path in sorted(found)}
    return files


def _digests(files: dict[str, Path]) -> dict[str, str]:
    return {label: file_digest(path) for label, path in files.items()}
