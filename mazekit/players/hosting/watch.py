"""Noticing that a game looks for a file that was left out of its copy.

Each such file becomes a link to nothing. It is still absent, but following it sets its access time.
All lead through one more link, so that a game costs one look however many there are.
"""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

from mazekit.errors import InputError


class Watch:
    def __init__(self, top: Path, copy: Path, left_out: Mapping[str, str]) -> None:
        """`left_out` has their places from `copy`, and their names for the user."""
        self._shared, self._names = str(top / "absent"), {}
        # A sandboxed build may have left a link that leads out of the copy.
        folders = {os.path.dirname(place) for place in left_out}  # noqa: PTH120
        paths = {up for path in map(Path, folders) for up in (path, *path.parents)}
        if any((copy / path).is_symlink() for path in paths):
            raise InputError("the build has replaced one of the player's folders with a link")
        targets = {folder: os.path.relpath(self._shared, copy / folder) for folder in folders}
        _link(self._shared, "/absent/from/this/copy")
        for place, name in left_out.items():
            link = os.path.normpath(f"{copy}/{place}")
            _link(link, targets[os.path.dirname(place)])  # noqa: PTH120
            self._names[link] = name

    def check(self) -> None:
        for link in filter(_was_followed, self._names if _was_followed(self._shared) else ()):
            raise InputError(
                f"the player looks for {self._names[link]}, which is not among the files that were "
                "taken with it. List that under its `inputs:` in a config and start anew, "
                "or move it away"
            )


def _link(link: str, target: str) -> None:
    with contextlib.suppress(OSError):  # a product of the build may have that name
        os.symlink(target, link)  # noqa: PTH211
        os.utime(link, ns=(0, 0), follow_symlinks=False)


def _was_followed(link: str) -> bool:
    return os.path.islink(link) and bool(os.lstat(link).st_atime_ns)  # noqa: PTH114
