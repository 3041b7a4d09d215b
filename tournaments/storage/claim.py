"""The one way to take a folder for a run or a tuning, or to go on with what it holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from mazekit.errors import InputError
from mazekit.tournaments.storage.folder import RunFolder, fresh_folder
from mazekit.tournaments.storage.manifest import Manifest

Stored = TypeVar("Stored")


class Contents(Protocol[Stored]):
    """What one kind of work keeps in its folder."""

    def is_taken(self, folder: RunFolder) -> bool:
        """Whether a fresh start would lose something. A user's file in the way is an error."""

    def read(self, folder: RunFolder) -> Stored: ...

    def is_same(self, one: Stored, other: Stored) -> bool:
        """Whether checks made against one hold for the other."""


class FolderTaken(InputError):
    def __init__(self, path: Path, resume: str = "--resume", replace: str = "--overwrite") -> None:
        super().__init__(
            f"{path} already holds a run; continue it with {resume}, "
            f"replace it with {replace}, or choose another folder"
        )
        self.path = path


class Claim(Generic[Stored]):
    """It touches nothing until `held`, so that a command can check all its input first."""

    def __init__(
        self,
        contents: Contents[Stored],
        out: Path | None,
        *,
        resume: bool,
        overwrite: bool,
        says_what_to_play: bool,
    ) -> None:
        if resume and overwrite:
            raise InputError("--resume and --overwrite contradict each other")
        if resume and out is None:
            raise InputError("--resume needs --out, the folder of the run")
        self._contents, self._out, self._says_what_to_play = contents, out, says_what_to_play
        self._resume, self._overwrite = resume, overwrite
        self.earlier = self._look()
        """What is to be resumed; None for a fresh start."""

    @contextmanager
    def held(self) -> Iterator[RunFolder]:
        """Lock the folder, and look again: another run may have come and gone meanwhile."""
        folder = RunFolder(self._out or fresh_folder())
        with folder.locked():
            earlier, latest = self.earlier, self._look()
            if earlier is None or latest is None:
                is_same = earlier is latest
            else:
                is_same = self._contents.is_same(earlier, latest)
            if not is_same:
                raise InputError(f"{folder.path} has just been changed by another run; try again")
            self.earlier = latest
            yield folder

    def _look(self) -> Stored | None:
        if self._out is None:
            return None
        folder = RunFolder(self._out)
        is_taken = self._contents.is_taken(folder)
        # A command killed before its first write can be resumed too, if it says what to play.
        if self._resume and (is_taken or not self._says_what_to_play):
            return self._contents.read(folder)
        if is_taken and not self._overwrite:
            raise FolderTaken(folder.path)
        return None


class RunContents:
    def is_taken(self, folder: RunFolder) -> bool:
        return any(file != folder.log for file in folder.own_files())

    def read(self, folder: RunFolder) -> Manifest:
        return folder.read_manifest()

    def is_same(self, one: Manifest, other: Manifest) -> bool:
        return one.plan.slot_of == other.plan.slot_of
