"""Digests of a player's files, and which files count as a player's."""

import hashlib
import inspect
import json
import os
import sys
from functools import cache, lru_cache
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import cache_folder

_MAY_GROW = " from byte "
_SYSTEM = "bin dev etc lib lib64 nix opt proc run sbin snap sys usr Library System"
_LIBRARY_PARTS = {"site-packages", "dist-packages", "node_modules", "__pycache__"}

Stamp = tuple[int, ...]


def data_digest(data: object) -> str:
    """Of JSON data."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def stamp(path: Path) -> Stamp | None:
    """Changes whenever the file is written. None if it is missing."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def file_digest(path: Path, may_grow: bool = False) -> str:
    """With `may_grow`, the file still matches after something is appended to it."""
    try:
        size = path.stat().st_size
        digest = _digest_of(path, stamp(path), size)
        return f"{digest}{_MAY_GROW}{size}" if may_grow else digest
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None


def still_matches(path: Path, digest: str) -> bool:
    expected, _, size = digest.partition(_MAY_GROW)
    try:
        return _digest_of(path, stamp(path), int(size or path.stat().st_size)) == expected
    except OSError:
        return False


@lru_cache(maxsize=4096)
def _digest_of(path: Path, _stamp: Stamp | None, size: int) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(min(size, 1 << 20)):
            digest.update(chunk)
            size -= len(chunk)
    return digest.hexdigest()[:16]


def is_users_file(path: Path, folder: Path) -> bool:
    """Not part of the system, of a library or of this package, whose updates are not the player's.

    `folder` is the player's, which may well lie in a place such as /opt.
    """
    if not os.path.isfile(path) or path.suffix == ".log":  # noqa: PTH113
        return False
    if _LIBRARY_PARTS.intersection(path.parts):
        return False
    if any(path.is_relative_to(p) and not folder.is_relative_to(p) for p in _libraries()):
        return False
    if path.is_relative_to(folder) and folder not in (folder.parent, Path.home()):
        return True
    return path.parts[1] not in _SYSTEM.split() and not any(p[0] == "." for p in path.parts)


def package_folders() -> list[Path]:
    """Where this package's code lies: in one folder, or in several of a checkout."""
    package = Path(inspect.getfile(InputError)).parent
    return [package, *(part.resolve() for part in package.iterdir() if part.is_symlink())]


@cache
def _libraries() -> list[Path]:
    return [*package_folders(), cache_folder(), Path(sys.prefix, "bin"), Path(os.__file__).parent]


def normal(path: str | Path) -> Path:
    """Absolute and without `..`, with links left as the user named them."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def label_of(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else str(path)
