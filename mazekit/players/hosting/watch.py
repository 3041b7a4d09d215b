"""Noticing that a game looks for a file that was left out of its copy.

Each such file becomes a link to nothing. It is still absent, but following it sets its access time.
"""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

from mazekit.errors import InputError


class Watch:
    def __init__(self, copy: Path, left_out: Mapping[str, str]) -> None:
        """`left_out` has their places from `copy`, and their names for the user."""
        self.links: dict[str, str] = {}
        # A sandboxed build may have left a link that leads out of the copy.
        folders = {folder for place in left_out for folder in Path(place).parents}
        if any((copy / folder).is_symlink() for folder in folders):
            raise InputError("the build has replaced one of the player's folders with a link")
        for place, name in left_out.items():
            link = os.path.normpath(copy / place)
            with contextlib.suppress(OSError):  # a product has that name, or it lies too far up
                os.symlink("/absent/from/this/copy", link)  # noqa: PTH211
                os.utime(link, ns=(0, 0), follow_symlinks=False)
                self.links[link] = name

    def check(self) -> None:
        for link, name in self.links.items():
            with contextlib.suppress(OSError):
                if os.lstat(link).st_atime_ns:
                    raise InputError(
                        f"the player looks for {name}, which is not among the files that were "
                        "taken with it. List that under its `inputs:` in a config and start anew, "
                        "or move it away"
                    )
