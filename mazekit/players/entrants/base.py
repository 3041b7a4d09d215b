"""What every kind of entrant has."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from mazekit.errors import InputError, PlayerChanged
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.seeds import GameSeeds
from mazekit.game.state import Strategy
from mazekit.players.digests import data_digest, stamp, still_matches
from mazekit.players.hosting.runner import GameRunner
from mazekit.progress import Progress

_CLOCK_TICK_SECONDS = 0.02
_known_outputs: set[tuple[str, Path]] = set()


@dataclass(frozen=True)
class Submission:
    """What an entrant of `--submissions` has besides."""

    build_output: str = ""
    is_built: bool = True
    """If not, it loses every game unplayed."""


@dataclass(frozen=True)
class Entrant(ABC):
    """A player under a name, as a recipe that can be pickled. Its `runner` plays its games."""

    name: str
    spec: str
    """The STRATEGY text."""
    folder: Path
    """Where the spec's paths start from, and where a program runs."""
    fingerprint: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """Digests of what decides its play, by the label that a user knows it by; see `ready`."""
    inputs: tuple[str, ...] = field(default=(), kw_only=True)
    """Files, folders or patterns that a config adds to its own."""
    is_sandboxed: bool = field(default=False, kw_only=True)
    """A user's code is built and played in the sandbox. It means nothing for a built-in."""
    submission: Submission | None = field(default=None, kw_only=True)
    stored_in: Path | None = field(default=None, kw_only=True, compare=False)
    """The run that it was read from."""

    @property
    def digest(self) -> str:
        """Names this version of a player that is ready or stored, whatever it is entered as.

        A command or a class may read files that nobody listed, and change under one digest.
        """
        return data_digest([self.spec, self.fingerprint])

    @property
    def _working_folder(self) -> Path:
        return self.folder if self.folder.is_dir() else Path.cwd()  # absent on a cluster's worker

    def _note_other_copy(self, names: Iterable[str], progress: Progress) -> None:
        """In a copy of a project, a stored run still plays the original's files."""
        if self.stored_in is None:
            return
        for name in names:
            played = self._working_folder / name
            for other in (folder / name for folder in (*self.stored_in.parents, Path.cwd())):
                if played.is_file() and other.is_file():
                    if other.samefile(played):
                        break
                    progress.note(
                        f"Note: {self.name} plays {played}, where its run began, and not {other}. "
                        "To play that one, start a new run from its folder."
                    )
                    return

    @abstractmethod
    def runner(self, limits: Limits, echo: bool = False) -> GameRunner:
        """With `echo`, the player's standard error is passed on."""

    @abstractmethod
    def maker(self) -> Callable[[], Strategy]:
        """What makes its strategy in this process, with no protection from it."""

    @abstractmethod
    def ready(self, boards: Sequence[Board], progress: Progress) -> Self:
        """This entrant with its fingerprint, built and able to play there; or an `InputError`."""

    def admitted(self, boards: Sequence[Board], progress: Progress) -> Self:
        """`ready`, after the slower checks that are worth their time before many games."""
        return self.ready(boards, progress)

    def _require_sandbox(self) -> None:
        if self.is_sandboxed:
            from mazekit.players.hosting.sandbox import require_sandbox  # it needs Unix

            require_sandbox()

    def packed(self) -> Self:
        """This entrant with all that can travel to another machine."""
        return self

    @property
    def subject(self) -> object:
        """Equal for two namings of one player, whatever their arguments and versions."""
        return self.spec

    def file_of(self, label: str) -> Path | None:
        """None if that label of a fingerprint names no file."""
        return None

    @property
    def generation(self) -> int | None:
        """Which release of a built-in plays, if it has had several."""
        return None

    def with_generation(self, generation: int) -> Self:
        """This entrant as an earlier run had it, unless its spec names a generation itself."""
        return self

    def with_inputs(self, patterns: Sequence[str]) -> Self:
        """With the files that a config lists as its own."""
        return replace(self, inputs=tuple(patterns))

    def resuming(self, earlier: "Entrant") -> "Entrant":
        """What takes this one's place in a run that has `earlier` under the same name."""
        return self

    def changes_since(self, fingerprint: Mapping[str, str]) -> list[str]:
        """The labels of an earlier fingerprint that this ready entrant no longer matches."""

        def matches(label: str, digest: str) -> bool:
            path = self.file_of(label)
            return still_matches(path, digest) if path else self.fingerprint.get(label) == digest

        changed = [label for label, digest in fingerprint.items() if not matches(label, digest)]
        return [label for label in changed if not self._is_output(label)]

    def _is_in_arguments(self, label: str) -> bool:
        return False

    def _is_output(self, label: str) -> bool:
        """Whether it is the player itself that changes a file among its arguments, as a log."""
        path = self.file_of(label)
        if path is None or not self._is_in_arguments(label):
            return False
        # Twice, since somebody else may be saving it just now.
        if (self.spec, path) in _known_outputs or (self._writes(path) and self._writes(path)):
            _known_outputs.add((self.spec, path))
        return (self.spec, path) in _known_outputs

    def _writes(self, path: Path) -> bool:
        before = stamp(path)
        time.sleep(_CLOCK_TICK_SECONDS)
        # Nearly any player wins here, and so also writes what it writes at the end.
        board = Board(("...",) * 3, (1, 1), (1, 2))
        with suppress(InputError), self.runner(Limits(max_queries=100, seconds=2)) as runner:
            runner.play(board, GameSeeds(0, 0))
        return stamp(path) != before

    def check_unchanged(self) -> None:
        """A rebuild during a long run must not mix two players' games."""
        if changed := self.changes_since(self.fingerprint):
            raise PlayerChanged(f"{changed[0]} changed while {self.name} was playing")
