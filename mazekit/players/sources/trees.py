"""Where source files are read from: the disk, a part of it, or a git revision."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from mazekit.errors import InputError, quoted
from mazekit.players.fingerprint.digests import normal


class Tree(Protocol):
    """Paths are absolute, and have no `..`."""

    def size_of(self, path: Path) -> int | None:
        """None if it is no file."""

    def read(self, path: Path) -> bytes: ...

    def files_in(self, folder: Path) -> list[Path]: ...


class WorkingTree:
    def __init__(self, within: Iterable[Path] | None = None) -> None:
        """With `within`, nothing exists but those files and folders, whatever links they hold."""
        self._within = None if within is None else {path.resolve() for path in within}

    def size_of(self, path: Path) -> int | None:
        if not os.path.isfile(path):  # noqa: PTH113 (pathlib's raises for a name that is too long)
            return None
        if self._within is not None and self._within.isdisjoint(_with_parents(path.resolve())):
            return None
        return path.stat().st_size

    def read(self, path: Path) -> bytes:
        try:
            return path.read_bytes()
        except OSError as error:
            raise InputError(f"{path}: cannot read it: {error.strerror}") from None

    def files_in(self, folder: Path) -> list[Path]:
        return [path for path in sorted(folder.glob("[!.]*")) if self.size_of(path) is not None]


def _with_parents(path: Path) -> list[Path]:
    return [path, *path.parents]


class Revision:
    def __init__(self, revision: str, file: Path) -> None:
        """The revision of the repository that holds `file`, which need not exist any more."""
        self._folder = next(parent for parent in file.parents if parent.is_dir())
        up = os.fsdecode(self._git("rev-parse", "--show-cdup")).strip()
        top = normal(self._folder / up)
        listing = self._git("ls-tree", "-rlz", "--full-tree", "--end-of-options", revision)
        self._revision = revision
        self._files: dict[Path, tuple[str, int]] = {}
        for entry in os.fsdecode(listing).split("\0")[:-1]:
            about, _, name = entry.partition("\t")
            _, kind, _, size = about.split()
            if kind == "blob":
                self._files[top / name] = name, int(size)

    def size_of(self, path: Path) -> int | None:
        return self._files[path][1] if path in self._files else None

    def read(self, path: Path) -> bytes:
        name = f"{self._revision}:{self._files[path][0]}"
        answer = self._git("cat-file", "--batch", "--follow-symlinks", request=f"{name}\n")
        header, _, content = answer.partition(b"\n")
        if b" blob " not in header:
            raise InputError(f"{name} is a link to no file of that revision")
        return content[:-1]

    def files_in(self, folder: Path) -> list[Path]:
        return sorted(path for path in self._files if path.parent == folder)

    def _git(self, *arguments: str, request: str = "") -> bytes:
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=self._folder,
                input=os.fsencode(request),
                capture_output=True,
            )
        except OSError as error:
            raise InputError(f"cannot start git: {error.strerror}") from None
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            raise InputError(f"git says {quoted(cause, 200)}")
        return done.stdout
