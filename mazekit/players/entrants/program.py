"""A user's command as an entrant."""

import os
import shlex
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from mazekit.errors import InputError
from mazekit.files import trying_to
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.state import Strategy
from mazekit.players.digests import digests_of, label_of, normal
from mazekit.players.entrants.base import Entrant
from mazekit.players.hosting.runner import GameRunner
from mazekit.players.sources import mentions
from mazekit.players.sources.languages import LANGUAGES, PROGRAM_MARKS, extension_of
from mazekit.progress import Progress
from mazekit.system import require_unix

_SCRIPT_SUFFIXES = {".py", ".jar", ".java", ".js", ".mjs", ".sh", ".rb", ".pl", ".lua", ".dll"}
NO_SHELL = "no shell is involved; for one, write exec:sh -c '...'"


@dataclass(frozen=True)
class ProgramEntrant(Entrant):
    """It is played where it lies, so a run keeps only the digests of its files."""

    command: tuple[str, ...]
    in_copy: bool = False
    """Each game runs in a copy of the folder."""

    def ready(self, boards: Sequence[Board], progress: Progress) -> Self:
        require_unix("playing a program")
        files = self._own_files()
        self._note_other_copy([*files, *self.fingerprint], progress)
        self._require_sandbox()
        return replace(self, fingerprint=digests_of(files))

    def runner(self, limits: Limits, echo: bool = False) -> GameRunner:
        require_unix("playing a program")
        # Not at the top: these need Unix.
        from mazekit.players.hosting.program import ProgramRunner
        from mazekit.players.hosting.sandbox import Sandbox

        folder, sandbox = self._working_folder, None
        if self.is_sandboxed:
            whole = filter(Path.is_dir, map(folder.joinpath, self.inputs))
            sandbox = Sandbox.of_files([*whole, *self._own_files().values()])
        return ProgramRunner(self.command, folder, limits, echo, sandbox, in_copy=self.in_copy)

    def maker(self) -> Callable[[], Strategy]:
        raise InputError("a program speaks the protocol already; run it as it is")

    @property
    def subject(self) -> object:
        scripts = [word for word in self.command[1:] if Path(word).suffix in _SCRIPT_SUFFIXES]
        return [normal(self.file_of(word)) for word in (self.command[0], *scripts[:1])]

    def file_of(self, label: str) -> Path:
        is_on_path = label == self.command[0] and "/" not in label
        found = shutil.which(label) if is_on_path else None
        return Path(found) if found else self._working_folder / label

    def _is_in_arguments(self, label: str) -> bool:
        return any(label in word for word in self.command[1:])

    def _own_files(self) -> dict[str, Path]:
        """By label: the program, the files in its arguments, its modules and its inputs."""
        command, folder = self.command, self._working_folder
        words = [*command[1:], *" ".join(command[1:]).split()]  # also within one, as of `sh -c`
        files = _code_files(command, folder) | mentions.files_in_arguments(words, folder)
        named = set(map(normal, files.values()))
        found = list(mentions.listed_files(self.inputs, folder))
        for script in filter(mentions.is_python, named):
            found += mentions.imported_files([script], script.parent)
        if "-m" in command[:-1]:
            module = mentions.python_module(f"{command[command.index('-m') + 1]}.__main__", folder)
            found += mentions.imported_files(filter(mentions.is_file, module), folder)
        return files | {label_of(path, folder): path for path in found if path not in named}


def _code_files(command: Sequence[str], folder: Path) -> dict[str, Path]:
    """The program and the scripts that it names. Raises `InputError` if it cannot start."""
    files = {command[0]: _program(command[0], folder)}
    for argument in command[1:]:
        is_plain = not argument.startswith("-") and not set(argument) & set(" \n=:")
        if Path(argument).suffix in _SCRIPT_SUFFIXES and mentions.is_file(folder / argument):
            files[argument] = folder / argument
        elif Path(argument).suffix in _SCRIPT_SUFFIXES and is_plain and len(files) == 1:
            raise InputError(f"cannot start {shlex.join(command)!r}: {argument} does not exist")
    if Path(command[0]).name == "java":
        for place in (".", *command[1:]):
            files |= {str(Path(place, p.name)): p for p in (folder / place).glob("*.class")}
    return files


def is_program(path: Path) -> bool:
    return _first_line(path).startswith(PROGRAM_MARKS)


def _first_line(path: Path) -> bytes:
    with trying_to("read it", path), path.open("rb") as file:
        return file.readline(256)


def _program(name: str, folder: Path) -> Path:
    def cannot_start(cause: str) -> InputError:
        return InputError(f"cannot start {name!r}: {cause}")

    is_source = extension_of(name) in LANGUAGES and (folder / name).is_file()
    if is_source and not is_program(folder / name) and ("/" in name or not shutil.which(name)):
        raise cannot_start("it is a source file; compile it, or leave out the exec: before it")
    found = str(folder / name) if "/" in name else shutil.which(name)
    if found is None:
        if (folder / name).exists():
            raise cannot_start(f"it is not on the PATH; did you mean ./{name}?")
        raise cannot_start(NO_SHELL if "=" in name else "no such program on the PATH")
    path = Path(found)
    if not path.is_file():
        raise cannot_start("no such file")
    if not is_program(path):
        raise cannot_start("it is not a program; compile it, or name its interpreter first")
    if not os.access(path, os.X_OK):
        raise cannot_start("it is not executable; try chmod +x")
    if (first_line := _first_line(path)).startswith(b"#!"):
        words = os.fsdecode(first_line[2:]).strip(" \t\n").split(" ")
        through_env = words[0].endswith("/env") and words[1:] and not words[1].startswith("-")
        if not shutil.which(interpreter := words[1 if through_env else 0]):
            raise cannot_start(f"its interpreter {interpreter!r} does not exist")
    return path
