"""The one way to compile a function, with a disk cache that cannot go stale.

numba notices a change only in a kernel's own file. So each module's kernels are cached in a folder
named after its source and that of every module of this package that it imports.
"""

import contextlib
import hashlib
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from mazekit.files import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_IMPORT = re.compile(r"^from mazekit([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_new_folders: list[Path] = []


def kernel(function: Function) -> Function:
    """Compile on first call. Arithmetic stays strict, so results are the same on every CPU."""
    return compiled()(function)


def lean(function: Function) -> Function:
    """A kernel that makes no arrays, and so is spared the cost of counting references to them."""
    return compiled(_nrt=False, forceinline=True)(function)


def inlined(function: Function) -> Function:
    """A kernel that is pasted into its callers; it may take kernels as arguments and be cached."""
    return compiled(inline="always")(function)


def compiled(**options: object) -> Callable[[Function], Function]:
    """`kernel` with further options for `numba.njit`."""

    def decorate(function: Function) -> Function:
        folder = _kernel_folder(Path(function.__code__.co_filename))
        usual = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(folder or "")
        try:
            settings = {"nogil": True, "error_model": "numpy", "cache": bool(folder), **options}
            dispatcher = numba.njit(**settings)(function)
        finally:
            numba.config.CACHE_DIR = usual
        if folder and hasattr(dispatcher, "_cache"):
            _guard_saving(dispatcher._cache, folder)
        return cast(Function, dispatcher)

    return decorate


def has_new_kernels() -> bool:
    """Whether a module imported so far was new to the cache, so that compiling lies ahead."""
    return bool(_new_folders)


def _guard_saving(kernel_cache: Any, folder: Path) -> None:
    """Two processes that save at once can swap signatures' files; a full disk is no error."""
    save = kernel_cache.save_overload

    def save_alone(signature: object, code: object) -> None:
        import filelock

        with contextlib.suppress(OSError), filelock.FileLock(folder / ".lock"):
            save(signature, code)

    kernel_cache.save_overload = save_alone


@cache
def _kernel_folder(source: Path) -> Path | None:
    """None if it cannot be written; kernels are then compiled in each process."""
    digest = hashlib.blake2b(digest_size=8)
    for path in sorted(_with_imports(source)):
        digest.update(path.read_bytes())
    folder = cache_folder() / "kernels" / f"{source.stem}-{digest.hexdigest()}"
    try:
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            _new_folders.append(folder)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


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
    files = (getattr(sys.modules.get(name), "__file__", None) for name in names - {"mazekit"})
    return {Path(file) for file in files if file}
