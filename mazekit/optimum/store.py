"""The files beside a table: its lock, its checkpoint and half-written drafts."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from mazekit.errors import InputError
from mazekit.optimum.table import tables_folder
from mazekit.progress import Progress


def clear_tables(progress: Progress) -> int:
    """Delete the tables and checkpoints that no solver is working on. Returns the bytes freed."""
    freed = 0
    names = {file.name.lstrip(".").split(".")[0] for file in tables_folder().glob("*x*-target-*")}
    for path in sorted(tables_folder() / f"{name}.npy" for name in names):
        try:
            with _lock_of(path).acquire(blocking=False):
                freed += delete([path, checkpoint_of(path), *drafts_of(path)])
        except filelock.Timeout:
            progress.note(f"Left {path.name} alone: another process is solving it.")
        except OSError as error:
            raise InputError(f"{path}: cannot delete it: {error.strerror}") from None
    return freed


@contextmanager
def locked(path: Path, progress: Progress) -> Iterator[None]:
    lock = _lock_of(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            progress.note(f"Waiting for another process that is solving {path.name}.")
            lock.acquire()
    except OSError as error:
        raise InputError(
            f"{path.parent}: cannot keep tables there: {error.strerror}; "
            "set MAZE_CACHE_DIR to another folder"
        ) from None
    try:
        yield
    finally:
        lock.release()


def _lock_of(path: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(path.with_suffix(".lock"))


def checkpoint_of(path: Path) -> Path:
    return path.with_suffix(".checkpoint")


def drafts_of(path: Path) -> list[Path]:
    """Half-written files, left by a solver that was killed."""
    return list(path.parent.glob(f".{glob.escape(path.stem)}.*.part"))


def delete(files: list[Path]) -> int:
    freed = 0
    for file in filter(Path.exists, files):
        freed += file.stat().st_size
        file.unlink()
    return freed
