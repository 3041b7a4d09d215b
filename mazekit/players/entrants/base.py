"""What the three kinds of entrant have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.state import Strategy
from mazekit.players.digests import data_digest, file_digest, still_matches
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
    """Digests of the files that it uses where they lie, by the label that a user knows."""
    inputs: tuple[str, ...] = field(default=(), kw_only=True)
    """Files, folders or patterns that a config adds to its own."""
    is_sandboxed: bool = field(default=False, kw_only=True)
    """A user's code is built and played in the sandbox. It means nothing for a built-in."""
    submission: Submission | None = field(default=None, kw_only=True)

    @abstractmethod
    def ready(self, boards: Sequence[Board], progress: Progress) -> Self:
        """This entrant with its fingerprint, built and able to play there; or an `InputError`."""

    def admitted(self, boards: Sequence[Board], progress: Progress) -> Self:
        """`ready`, and loaded or compiled once, which is worth its time before many games."""
        return self.ready(boards, progress)

    @abstractmethod
    def runner(self, limits: Limits, echo: bool = False) -> GameRunner:
        """With `echo`, the player's standard error is passed on."""

    @abstractmethod
    def maker(self) -> Callable[[], Strategy]:
        """What makes its strategy in this process, with no protection from it."""

    @abstractmethod
    def file_of(self, label: str) -> Path | None:
        """None if that label of a fingerprint names no file."""

    @property
    def digest(self) -> str:
        """Names this version of a player that is ready or stored, whatever it is entered as.

        A command or a class may read files that nobody listed, and change under one digest.
        """
        return data_digest([self.spec, self.fingerprint])

    @property
    def subject(self) -> object:
        """Equal for two namings of one player, whatever their arguments and versions."""
        return self.spec

    def packed(self) -> Self:
        """This entrant with all that can travel to another machine."""
        return self

    def resuming(self, earlier: "Entrant") -> "Entrant":
        """What takes this one's place where `earlier` has played."""
        return replace(self, fingerprint=earlier.fingerprint) if earlier.spec == self.spec else self

    def may_write(self, label: str) -> bool:
        """Whether an argument names that file, so that only a game can tell it from a log."""
        return False

    def changes_since(self, fingerprint: Mapping[str, str]) -> list[str]:
        """The labels of the files that are no longer as in that fingerprint."""
        return [
            label
            for label, digest in fingerprint.items()
            if (path := self.file_of(label)) and not still_matches(path, digest)
        ]

    def sure_changes_since(self, fingerprint: Mapping[str, str]) -> list[str]:
        """Those that are known without a game."""
        return [label for label in self.changes_since(fingerprint) if not self.may_write(label)]

    def _with_fingerprint(self, files: Mapping[str, Path]) -> Self:
        """A file that it may write keeps an earlier digest, which its next game is held to."""
        digests = {
            label: file_digest(path) for label, path in files.items() if path.suffix != ".log"
        }
        earlier = {label: old for label, old in self.fingerprint.items() if self.may_write(label)}
        return replace(self, fingerprint=digests | earlier)

    @property
    def _working_folder(self) -> Path:
        return self.folder if self.folder.is_dir() else Path.cwd()  # absent on a cluster's worker
