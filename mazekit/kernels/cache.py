"""Compiled kernels on disk, in a cache that neither goes stale nor stays damaged.

A module's kernels are kept in a folder named after its source and that of every module of this
package that it imports. Each file starts with a checksum; one that fails it is compiled again.
"""

import contextlib
import hashlib
import os
import re
import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from filelock import FileLock

from mazekit.errors import InputError
from mazekit.files import atomic_file, cache_folder

_IMPORT = re.compile(r"^from mazekit([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_COMPILER = Path(__file__).with_name("compiler.py")
_NO_KERNELS = {"mazekit", "mazekit.errors", "mazekit.files"}
"""No kernel takes anything from these, so a change in them leaves the cache as it is."""
_CHECKSUM_BYTES = 32
_LONGEST_WAIT_SECONDS = 60
"""The process that is compiling may have been suspended."""

_new_sources: set[Path] = set()


def kernel_folder(source: Path, read_at: float) -> Path | None:
    """None if nothing can be kept; kernels are then compiled in each process."""
    try:
        # After an upgrade, a running process holds other code than the files that name the folder.
        if any(read_at < path.stat().st_mtime <= time.time() for path in _with_imports(source)):
            return None
    except OSError:
        return None
    return _made_folder(source)


def is_new(source: Path) -> bool:
    """Whether this process is the first to come across this version of the module. True once."""
    is_first = _made_folder(source) is not None and source in _new_sources
    _new_sources.discard(source)
    return is_first


@contextlib.contextmanager
def turn_to_make(path: Path) -> Iterator[None]:
    """Wait while another process makes this file. Without a lock, both make it."""
    with contextlib.ExitStack() as stack:
        if not os.path.exists(path):  # noqa: PTH110 (that raises for an unreadable folder)
            with contextlib.suppress(OSError, NotImplementedError):
                stack.enter_context(FileLock(path.with_suffix(".lock"), _LONGEST_WAIT_SECONDS))
        yield


def load_when_made(path: Path) -> bytes | None:
    """None, at once, unless another process has begun to make it."""
    if not os.path.exists(path.with_suffix(".lock")):  # noqa: PTH110
        return load(path)
    with turn_to_make(path):
        return load(path)


def load(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    content = stored[_CHECKSUM_BYTES:]
    return content if stored[:_CHECKSUM_BYTES] == _checksum(path, content) else None


def save(path: Path, content: bytes) -> None:
    """A full disk is no error."""
    with contextlib.suppress(InputError, OSError), atomic_file(path, durable=False) as file:
        file.write(_checksum(path, content) + content)


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + content).digest()


@cache
def _made_folder(source: Path) -> Path | None:
    try:
        digests = sorted(_digest(path) for path in _with_imports(source) | {_COMPILER})
        name = hashlib.blake2b(b"".join(digests), digest_size=8).hexdigest()
        folder = cache_folder().absolute() / "kernels" / f"{source.stem}-{name}"
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            _new_sources.add(source)
    except OSError:
        return None
    return folder if os.access(folder, os.R_OK) else None


@cache
def _digest(source: Path) -> bytes:
    return hashlib.sha256(source.read_bytes()).digest()


@cache
def _with_imports(source: Path) -> set[Path]:
    found, waiting = {source}, [source]
    while waiting:
        fresh = _imported_by(waiting.pop()) - found
        found |= fresh
        waiting += fresh
    return found


@cache
def _imported_by(source: Path) -> set[Path]:
    names: set[str] = set()
    for module, members in _IMPORT.findall(source.read_text(encoding="utf-8")):
        names.add(f"mazekit{module}")
        names.update(f"mazekit{module}.{member}" for member in re.findall(r"\w+", members))
    files = (getattr(sys.modules.get(name), "__file__", None) for name in names - _NO_KERNELS)
    return {Path(file) for file in files if file}
