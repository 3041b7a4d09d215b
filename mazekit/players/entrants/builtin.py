"""A built-in as an entrant."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from mazekit.errors import InputError
from mazekit.files import expand_home
from mazekit.game.board import Board
from mazekit.game.result import Limits, Recording
from mazekit.game.seeds import GameSeeds
from mazekit.game.state import Strategy
from mazekit.players.digests import data_digest, file_digest
from mazekit.players.entrants.base import Entrant
from mazekit.players.entrants.loading import builtin_class, builtin_maker
from mazekit.players.hosting.runner import GameRunner
from mazekit.progress import Progress
from mazekit.strategies.builtins import BUILTINS, Pace

_PROBE_QUERIES = 60
_FILE = "weights"
"""The one parameter that names a file."""


@dataclass(frozen=True)
class BuiltinEntrant(Entrant):
    builtin: str
    parameters: Mapping[str, Any]

    @property
    def digest(self) -> str:
        parameters = {**self.parameters, "generation": self.generation}
        return data_digest([self.builtin, parameters, self.fingerprint.get(self._file or "")])

    @property
    def generation(self) -> int | None:
        chosen = self.parameters.get("generation")
        return chosen if isinstance(chosen, int) else BUILTINS[self.builtin].newest_generation

    @property
    def pace(self) -> Pace:
        return BUILTINS[self.builtin].pace

    def with_generation(self, generation: int) -> Self:
        if self.generation is None:
            return self
        return replace(self, parameters={"generation": generation, **self.parameters})

    def runner(self, limits: Limits, echo: bool = False) -> GameRunner:
        # Not at the top: playing a program must not wait for these.
        from mazekit.players.hosting.builtin_runner import BuiltinRunner, CompiledRunner

        if self.pace is Pace.COMPILED:
            return CompiledRunner(builtin_class(self.builtin), limits)
        return BuiltinRunner(self.maker(), limits)

    def maker(self) -> Callable[[], Strategy]:
        file = {_FILE: str(self.file_of(self._file))} if self._file else {}
        return builtin_maker(self.builtin, {**self.parameters, **file})

    @property
    def _file(self) -> str | None:
        return str(self.parameters[_FILE]) if _FILE in self.parameters else None

    def file_of(self, label: str) -> Path | None:
        return self._working_folder / expand_home(label) if label == self._file else None

    def with_inputs(self, patterns: Sequence[str]) -> Self:
        raise InputError(f"`inputs` is for a player of your own, and {self.spec} is a built-in")

    def ready(self, boards: Sequence[Board], progress: Progress) -> Self:
        self.maker()()
        if prepare := getattr(builtin_class(self.builtin), "prepare", None):
            prepare(boards, progress)
        if self._file and (path := self.file_of(self._file)):
            return replace(self, fingerprint={**self.fingerprint, self._file: file_digest(path)})
        return self

    def admitted(self, boards: Sequence[Board], progress: Progress) -> Self:
        """The first moves of two games compile its kernels, and tell its versions apart."""
        fingerprint = self.ready(boards, progress).fingerprint
        runner, choices = self.runner(Limits(_PROBE_QUERIES)), bytearray()
        for pick in (min, max):
            board = pick(boards, key=lambda board: (board.size, board.digest))
            runner.play(board, GameSeeds(0, 0), Recording(choices))
        runner.play_repeats(board, 0, range(1), 0)
        digest = hashlib.blake2b(choices, digest_size=8).hexdigest()
        label = f"the play of the built-in {self.builtin}"
        return replace(self, fingerprint={**fingerprint, label: digest})
