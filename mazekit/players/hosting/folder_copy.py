"""A copy of a program's folder, so that games side by side do not share the files they write."""

import fcntl
import math
import os
import re
import shutil
from collections import deque
from collections.abc import Container, Sequence
from pathlib import Path

from mazekit.files import MEGABYTE, trying_to

_MOST_ENTRIES = 500
_MOST_BYTES = 64 * MEGABYTE
_CLIMBING = re.compile(r"(?:^|(?<==))(?=\.\./)")

_Stamp = tuple[int, ...]


class FolderCopy:
    """Unless it `is_whole`, the nearest and smallest files are copies, and the rest are links."""

    def __init__(self, original: Path, scratch: Path, is_whole: bool) -> None:
        self._original, self._scratch, self._is_whole = original, scratch, is_whole
        # What is written at ../ is thrown away too.
        self.path, self.temporary = scratch / "up/up/folder", scratch / "tmp"
        self._folders: dict[Path, set[str]] = {
            scratch: {"up", "tmp"},
            self.temporary: set(),
            scratch / "up": {"up"},
            scratch / "up/up": {"folder"},
        }
        """Each with the names that belong in it."""
        self._copied: set[Path] = set()
        self._stamps: dict[Path, _Stamp] = {}
        self._survey()
        self.restore()

    def adapted(self, command: Sequence[str]) -> list[str]:
        """Paths that climb out of the folder still lead where they did."""
        return [_CLIMBING.sub(lambda _: f"{self._original}/", word, count=1) for word in command]

    def restore(self, spared: Container[str] = ()) -> None:
        """Undo whatever the last game did here."""
        with trying_to("copy it", self._original):
            for folder, names in self._folders.items():
                folder.mkdir(exist_ok=True)
                for name in {*os.listdir(folder), *names}:  # noqa: PTH208
                    if f"{folder}/{name}" not in spared and folder / name not in self._folders:
                        self._restore(folder / name, belongs=name in names)

    def _restore(self, path: Path, belongs: bool) -> None:
        if os.path.lexists(path):
            if self._stamps.get(path) == _stamp(path):
                return
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
        if belongs:
            source = self._original / path.relative_to(self.path)
            if path not in self._copied:
                path.symlink_to(source)
            elif source.is_symlink() and self._is_whole:
                path.symlink_to(source.readlink())
            elif self._is_whole or source.exists():
                _copy(source, path)
            else:
                return
            self._stamps[path] = _stamp(path)

    def _survey(self) -> None:
        waiting = deque([Path()])
        entries_left = math.inf if self._is_whole else _MOST_ENTRIES
        bytes_left = math.inf if self._is_whole else _MOST_BYTES
        while waiting:
            inner = waiting.popleft()
            entries = _entries(self._original / inner)
            if inner.parts and len(entries) > entries_left:
                continue
            entries_left -= len(entries)
            self._folders[self.path / inner] = {path.name for _, path in entries}
            for size, path in entries:
                if path.is_dir() and not path.is_symlink():
                    is_wanted = self._is_whole or not path.name.startswith(".")
                    if is_wanted and not self._scratch.is_relative_to(path):
                        waiting.append(inner / path.name)
                elif size <= bytes_left and path.is_file() and os.access(path, os.R_OK):
                    bytes_left -= size
                    self._copied.add(self.path / inner / path.name)


def _entries(folder: Path) -> list[tuple[int, Path]]:
    """Smallest first."""
    with trying_to("copy it", folder):
        return sorted((path.lstat().st_size, path) for path in folder.iterdir())


def _copy(source: Path, path: Path) -> None:
    if os.access(source, os.X_OK) and os.statvfs(path.parent).f_flag & getattr(os, "ST_NOEXEC", 0):
        path.symlink_to(source)
        return
    # Linux refuses to run a file that another thread's new child still has open; the lock waits.
    with source.open("rb") as original, path.open("wb") as copy:
        fcntl.flock(copy, fcntl.LOCK_EX)
        shutil.copyfileobj(original, copy)
    with path.open("rb") as copy:
        fcntl.flock(copy, fcntl.LOCK_SH)
    shutil.copystat(source, path)


def _stamp(path: Path) -> _Stamp:
    status = path.lstat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode
