"""What every kind of entrant has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from mazekit.errors import InputError, PlayerChanged
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.state import Strategy
from mazekit.players.fingerprint.digests import data_digest, still_matches
from mazekit.players.hosting.runner import GameRunner
from mazekit.progress import Progress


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
    """Digests of what decides its play, by the label that a user knows it by; see `checked`."""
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
    def plays_probe_games(self) -> bool:
        """Whether `checked` runs the user's code, which then belongs in a worker."""
        return False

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
    def prepare(self, boards: Sequence[Board], progress: Progress) -> None:
        """Do what must come before any game, or raise `InputError`."""

    @abstractmethod
    def checked(self, boards: Sequence[Board], progress: Progress) -> Self:
        """This entrant with its fingerprint, ready to play; or an `InputError`."""

    def packed(self) -> Self:
        """This entrant with all that can travel to another machine."""
        return self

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
        raise InputError(f"`inputs` is for a source file or a program, which {self.spec} is not")

    def resuming(self, earlier: "Entrant") -> "Entrant":
        """What takes this one's place in a run that has `earlier` under the same name."""
        return self

    def changes_since(self, fingerprint: Mapping[str, str]) -> list[str]:
        """The labels of an earlier fingerprint that this `checked` entrant no longer matches."""

        def matches(label: str, digest: str) -> bool:
            path = self.file_of(label)
            return still_matches(path, digest) if path else self.fingerprint.get(label) == digest

        return [label for label, digest in fingerprint.items() if not matches(label, digest)]

    def check_unchanged(self) -> None:
        """A rebuild during a long run must not mix two players' games."""
        if changed := self.changes_since(self.fingerprint):
            raise PlayerChanged(f"{changed[0]} changed while {self.name} was playing")
