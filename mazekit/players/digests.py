"""Digests and stamps, by which a change in a player's files is noticed."""

import hashlib
import inspect
import json
import os
from functools import lru_cache
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import trying_to

Stamp = tuple[int, ...]


def data_digest(data: object) -> str:
    """Of JSON data."""
    return content_digest(json.dumps(data, sort_keys=True).encode())


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def stamp(path: str | Path) -> Stamp | None:
    """Changes whenever the file is written. None if it is missing."""
    try:
        status = os.stat(path)  # noqa: PTH116 (it is asked of thousands)
    except OSError:
        return None
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def file_digest(path: Path) -> str:
    with trying_to("read it", path):
        return _digest_of(path, stamp(path))


def still_matches(path: Path, digest: str) -> bool:
    try:
        return _digest_of(path, stamp(path)) == digest
    except OSError:
        return False


@lru_cache(maxsize=4096)
def _digest_of(path: Path, _stamp: Stamp | None) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def package_folders() -> list[Path]:
    """Where this package's code lies: in one folder, or in several of a checkout."""
    package = Path(inspect.getfile(InputError)).parent
    return [package, *(part.resolve() for part in package.iterdir() if part.is_symlink())]


def normal(path: str | Path) -> Path:
    """Absolute and without `..`, with links left as the user named them."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def label_of(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else str(path)
