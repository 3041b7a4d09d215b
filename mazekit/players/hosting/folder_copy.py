"""A copy of a program's folder, so that games side by side do not share the files they write."""

import fcntl
import math
import os
import re
import shutil
import stat
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from mazekit.files import MEGABYTE, trying_to
from mazekit.players.hosting.watch import Watch

_MOST_ENTRIES = 500
_MOST_BYTES = 64 * MEGABYTE
_CLIMBING = re.compile(r"(?:^|(?<==))(?=\.\./)")

_Stamp = tuple[int, ...]


class FolderCopy:
    """Unless it `is_whole`, the nearest and smallest files are copies, and the rest are links."""

    def __init__(self, original: Path, scratch: Path, root: Path, is_whole: bool) -> None:
        """It has the folders of `root` above it, so what is written there is thrown away too."""
        self._original, self._scratch, self._is_whole = original, scratch, is_whole
        self.path, self.temporary = scratch / "up" / root.relative_to("/"), scratch / "tmp"
        self._is_copied = dict(self._survey())
        self._stamps: dict[str, _Stamp] = {}
        self._open_to_change: list[str] = []
        """A link is not, unless its folder changes."""

    def adapted(self, command: Sequence[str]) -> list[str]:
        """Paths that climb out of the folder still lead where they did."""
        return [_CLIMBING.sub(lambda _: f"{self._original}/", word, count=1) for word in command]

    def restore(self, left_out: Mapping[str, str]) -> None:
        """Undo whatever the last game did here, or make the copy for the first."""
        if self._stamps and all(_stamp(at) == self._stamps[at] for at in self._open_to_change):
            return
        with trying_to("copy it", self._original):
            for path in _paths_under(str(self._scratch)):
                now, before = _stamp(path), self._stamps.get(path)
                if stat.S_ISDIR(now[0]):
                    if not before or before[:2] != now[:2]:  # its contents were seen to already
                        shutil.rmtree(path)
                elif now != before:
                    Path(path).unlink()
            self._fill()
            self.watch = Watch(self._scratch, self.path, left_out)
            paths = [str(self._scratch), *_paths_under(str(self._scratch))]
            self._open_to_change = [path for path in paths if not os.path.islink(path)]  # noqa: PTH114
            for folder in filter(os.path.isdir, self._open_to_change):
                os.utime(folder, (0, 0))  # or a write within this tick of the clock would not show
            self._stamps = {path: _stamp(path) for path in paths}

    def _fill(self) -> None:
        self.temporary.mkdir(exist_ok=True)
        self.path.mkdir(parents=True, exist_ok=True)
        for inner, is_copied in self._is_copied.items():
            source, path = self._original / inner, self.path / inner
            if os.path.lexists(path):
                continue
            if not is_copied:
                path.symlink_to(source)
            elif source.is_symlink() and self._is_whole:
                path.symlink_to(source.readlink())
            elif source.is_dir():
                path.mkdir()
            elif self._is_whole or source.exists():
                _copy(source, path)

    def _survey(self) -> Iterator[tuple[Path, bool]]:
        """Each entry after its folder, and whether it is copied."""
        waiting = deque([Path()])
        entries_left = math.inf if self._is_whole else _MOST_ENTRIES
        bytes_left = math.inf if self._is_whole else _MOST_BYTES
        while waiting:
            inner = waiting.popleft()
            entries = _entries(self._original / inner)
            is_copied = not inner.parts or len(entries) <= entries_left
            yield inner, is_copied
            entries_left -= len(entries) if is_copied else 0
            for size, path in entries if is_copied else ():
                is_wanted = self._is_whole or not path.name.startswith(".")
                is_folder = path.is_dir() and not path.is_symlink()
                if is_folder and is_wanted and not self._scratch.is_relative_to(path):
                    waiting.append(inner / path.name)
                else:
                    fits = size <= bytes_left and path.is_file() and os.access(path, os.R_OK)
                    bytes_left -= size if fits else 0
                    yield inner / path.name, fits


def _paths_under(folder: str) -> Iterator[str]:
    """Each folder after what lies in it. Unlike `os.walk`, this touches no link's target."""
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            yield from _paths_under(entry.path)
        yield entry.path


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


def _stamp(path: str) -> _Stamp:
    try:
        status = os.lstat(path)
    except OSError:
        return ()
    return status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns
