"""A user's command as an entrant."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.state import Strategy
from mazekit.players.entrants.base import Entrant
from mazekit.players.entrants.commands import SCRIPT_SUFFIXES, code_files
from mazekit.players.fingerprint.digests import digests_of, label_of, normal
from mazekit.players.hosting.runner import GameRunner
from mazekit.players.sources import mentions
from mazekit.progress import Progress
from mazekit.system import require_unix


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
        scripts = [word for word in self.command[1:] if Path(word).suffix in SCRIPT_SUFFIXES]
        return [normal(self.file_of(word)) for word in (self.command[0], *scripts[:1])]

    def file_of(self, label: str) -> Path:
        is_on_path = label == self.command[0] and "/" not in label
        found = shutil.which(label) if is_on_path else None
        return Path(found) if found else self._working_folder / label

    def _argument_files(self) -> dict[str, Path]:
        """Also those within one argument, as of `sh -c`."""
        words = [*self.command[1:], *" ".join(self.command[1:]).split()]
        return mentions.files_in_arguments(words, self._working_folder)

    def _own_files(self) -> dict[str, Path]:
        """By label: the program, the files in its arguments, its modules and its inputs."""
        command, folder = self.command, self._working_folder
        files = code_files(command, folder) | self._argument_files()
        named = set(map(normal, files.values()))
        found = list(mentions.listed_files(self.inputs, folder))
        for script in (path for path in named if path.suffix == ".py"):
            found += mentions.imported_files([script], script.parent)
        if "-m" in command[:-1]:
            module = mentions.python_module(f"{command[command.index('-m') + 1]}.__main__", folder)
            found += mentions.imported_files(filter(mentions.is_file, module), folder)
        return files | {label_of(path, folder): path for path in found if path not in named}
