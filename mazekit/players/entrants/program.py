"""A user's program as an entrant."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.state import Strategy
from mazekit.players.entrants.base import Entrant
from mazekit.players.entrants.commands import code_files
from mazekit.players.hosting.runner import GameRunner
from mazekit.progress import Progress
from mazekit.system import require_unix

if TYPE_CHECKING:
    from mazekit.players.fingerprint.program_files import Program

_WHAT = "playing a program"


@dataclass(frozen=True)
class ProgramEntrant(Entrant):
    command: tuple[str, ...]
    in_copy: bool = False
    """Each game runs in a copy of the folder."""
    inputs: tuple[str, ...] = ()
    """Files or patterns that a config adds to its fingerprint."""
    outputs: frozenset[str] = field(default=frozenset(), compare=False)
    """Labels of the files that it was seen to write; an earlier fingerprint may have them."""

    @property
    def plays_probe_games(self) -> bool:
        from mazekit.players.fingerprint.program_files import plays_probes

        return plays_probes(self._program)

    def runner(self, limits: Limits, echo: bool = False) -> GameRunner:
        require_unix(_WHAT)
        from mazekit.players.fingerprint.program_files import shown_files
        from mazekit.players.hosting.program import ProgramRunner
        from mazekit.players.hosting.sandbox import Sandbox

        folder, sandbox = self._working_folder, None
        if self.is_sandboxed:
            whole = filter(Path.is_dir, map(folder.joinpath, self.inputs))
            sandbox = Sandbox.of_files([*whole, *shown_files(self._program).values()])
        return ProgramRunner(self.command, folder, limits, echo, self.in_copy, sandbox)

    @property
    def _program(self) -> "Program":
        from mazekit.players.fingerprint.program_files import Program

        folder = self._working_folder
        return Program(self.command, folder, self.inputs, self.in_copy, self.is_sandboxed)

    def maker(self) -> Callable[[], Strategy]:
        raise InputError("a program speaks the protocol already; run it as it is")

    def prepare(self, boards: Sequence[Board], progress: Progress) -> None:
        require_unix(_WHAT)
        code = code_files(self.command, self._working_folder)
        self._note_other_copy([*code, *self.fingerprint], progress)
        if self.is_sandboxed:
            from mazekit.players.hosting.sandbox import require_sandbox

            require_sandbox()

    def checked(self, boards: Sequence[Board], progress: Progress) -> Self:
        self.prepare(boards, progress)
        from mazekit.players.fingerprint.program_files import program_files

        digests, outputs = program_files(self._program, boards)
        return replace(self, fingerprint=digests, outputs=outputs)

    def file_of(self, label: str) -> Path:
        is_on_path = label == self.command[0] and "/" not in label
        found = shutil.which(label) if is_on_path else None
        return Path(found) if found else self._working_folder / label

    def with_inputs(self, patterns: Sequence[str]) -> Self:
        return replace(self, inputs=tuple(patterns))

    def changes_since(self, fingerprint: Mapping[str, str]) -> list[str]:
        inputs = {label: value for label, value in fingerprint.items() if label not in self.outputs}
        return super().changes_since(inputs)
