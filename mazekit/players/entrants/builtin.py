"""A built-in as an entrant."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from mazekit.files import expand_home
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.state import Strategy
from mazekit.players.digests import data_digest
from mazekit.players.entrants.base import Entrant
from mazekit.players.entrants.loading import builtin_class, builtin_maker
from mazekit.players.hosting.runner import GameRunner
from mazekit.progress import Progress
from mazekit.strategies.builtins import BUILTINS, Pace

_FILE = "weights"
"""The one parameter that names a file."""


@dataclass(frozen=True)
class BuiltinEntrant(Entrant):
    builtin: str
    parameters: Mapping[str, Any]

    @property
    def digest(self) -> str:
        parameters = {**self.parameters, "generation": self.generation}
        return data_digest([self.builtin, parameters, self.fingerprint.get(self._file)])

    @property
    def generation(self) -> int | None:
        """Which release of it plays, if it has had several."""
        chosen = self.parameters.get("generation")
        return chosen if isinstance(chosen, int) else BUILTINS[self.builtin].newest_generation

    @property
    def pace(self) -> Pace:
        return BUILTINS[self.builtin].pace

    def with_generation(self, generation: int) -> Self:
        """As an earlier run had it, unless its spec names a generation itself."""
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
    def _file(self) -> str:
        return str(self.parameters.get(_FILE, ""))

    def file_of(self, label: str) -> Path | None:
        return self._working_folder / expand_home(label) if label and label == self._file else None

    def ready(self, boards: Sequence[Board], progress: Progress) -> Self:
        self.maker()()
        if prepare := getattr(builtin_class(self.builtin), "prepare", None):
            prepare(boards, progress)
        path = self.file_of(self._file)
        return self._with_fingerprint({self._file: path} if path else {})

    def admitted(self, boards: Sequence[Board], progress: Progress) -> Self:
        """One query compiles its kernels, which every worker would otherwise do for itself."""
        entrant = self.ready(boards, progress)
        self.runner(Limits(max_queries=1)).play_repeats(boards[0], 0, range(1), 0)
        return entrant

    def resuming(self, earlier: Entrant) -> Entrant:
        if isinstance(earlier, BuiltinEntrant) and earlier.generation:
            return self.with_generation(earlier.generation)
        return self
