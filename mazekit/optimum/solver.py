"""Getting a target's table: from the cache, or by solving it once, in a way that can be resumed."""

import glob
import math
import shutil
import struct
import time
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import filelock
import numpy as np

from mazekit.errors import InputError
from mazekit.files import atomic_file
from mazekit.game.board import Board, Cell
from mazekit.optimum.iteration import MOST_THREADS, Iteration
from mazekit.optimum.table import (
    ENTRY,
    LARGEST_SIZE,
    MAX_ERROR,
    UNITS_PER_QUERY,
    Table,
    check_solvable,
    find_table,
    standard_pawns,
    table_path,
    table_shape,
    tables_folder,
    target_class,
)
from mazekit.progress import Progress
from mazekit.system import available_memory, core_count

TOLERANCE = MAX_ERROR - 0.5 / UNITS_PER_QUERY
"""What is left for the iteration once the table's rounding is allowed for."""

CHECKPOINT_SECONDS = 60.0
GIGABYTE = 10**9
MEMORY_NEEDED = 2.2 * GIGABYTE
CHECKPOINT_BYTES = 1.9 * GIGABYTE


def solved_table(size: int, target: Cell, progress: Progress, jobs: int | None = None) -> Table:
    """`jobs` is the number of threads, by default one for each core."""
    check_solvable(size)
    table = find_table(size, target)
    if table is not None:
        return table
    path = table_path(size, target)
    with locked(path, progress):
        if find_table(size, target) is None:
            _solve(size, target_class(size, target), progress, jobs or core_count())
        table = find_table(size, target)
    if table is None:
        raise InputError(f"{path}: it was written, but cannot be mapped into memory")
    return table


def solve_missing(boards: Iterable[Board], progress: Progress, jobs: int | None = None) -> None:
    """See that each board that is not won already has its table. Refuses before any work."""
    targets = {(board.size, board.target) for board in boards if board.start != board.target}
    for size, _ in targets:
        check_solvable(size)
    classes = {(size, target_class(size, target)) for size, target in targets}
    missing = sorted(each for each in classes if find_table(*each) is None)
    slow = sum(size == LARGEST_SIZE for size, _ in missing)
    if slow > 1:
        progress.note(f"These boards need {slow} large tables that are not in the cache yet.")
    for size, target in missing:
        solved_table(size, target, progress, jobs)


def _solve(size: int, target: Cell, progress: Progress, jobs: int) -> None:
    path = table_path(size, target)
    checkpoint = checkpoint_of(path)
    delete(drafts_of(path))
    if path.exists():
        progress.note(f"{path} is damaged, so it is solved again.")
    if size == LARGEST_SIZE:
        _announce(size, target, progress)
    iteration = Iteration(size, target)
    if checkpoint.exists():
        if load_checkpoint(iteration, checkpoint):
            progress.note(f"Resuming after sweep {iteration.sweeps}.")
        else:
            progress.note(f"{checkpoint} is damaged, so the work starts again.")
    try:
        error = _converge(iteration, checkpoint, progress, jobs)
        _write_table(iteration, target, path)
    except KeyboardInterrupt:
        save_checkpoint(iteration, checkpoint)
        progress.note(f"Saved after sweep {iteration.sweeps}; the same command resumes from there.")
        raise
    checkpoint.unlink(missing_ok=True)
    if size == LARGEST_SIZE:
        error += MAX_ERROR - TOLERANCE
        progress.note(f"Solved in {iteration.sweeps} sweeps; no value is off by over {error:.4f}.")


def _announce(size: int, target: Cell, progress: Progress) -> None:
    """Say what the work takes, and refuse now what would fail minutes later."""
    folder = tables_folder()
    table_bytes = math.prod(table_shape(size, target)) * ENTRY.itemsize
    # A checkpoint is replaced by writing the next one beside it.
    saved = checkpoint_of(table_path(size, target)).exists()
    for what, needed, free in (
        ("memory", MEMORY_NEEDED, available_memory()),
        (
            f"room in {folder}",
            CHECKPOINT_BYTES * (1 if saved else 2),
            shutil.disk_usage(folder).free,
        ),
    ):
        if free < needed:
            raise InputError(
                f"solving a {size} by {size} target needs {needed / GIGABYTE:.1f} GB of {what}, "
                f"but only {free / GIGABYTE:.1f} GB is free"
            )
    progress.note(
        f"Solving all {size} by {size} boards with a target like {target[0]} {target[1]}, once. "
        f"This takes a few minutes and {MEMORY_NEEDED / GIGABYTE:.1f} GB of memory; Ctrl-C keeps "
        f"the work so far.\nThe table ({table_bytes / GIGABYTE:.1f} GB) stays in {folder}; "
        "`maze solve optimum --clear` deletes it."
    )


def _converge(iteration: Iteration, checkpoint: Path, progress: Progress, jobs: int) -> float:
    saved_at, percent = time.monotonic(), 0
    progress.update(percent, 100)
    # Sweeps are driven from a thread of their own, so that Ctrl-C waits for the sweep to end.
    with ThreadPoolExecutor(min(jobs, MOST_THREADS)) as threads, ThreadPoolExecutor(1) as driver:
        while True:
            try:
                error = driver.submit(_advance, iteration, threads).result()
            except KeyboardInterrupt:
                progress.note("Finishing this sweep and saving it; that takes a few seconds.")
                raise
            percent = max(percent, _percent_done(error))
            progress.update(percent, 100)
            if error <= TOLERANCE:
                return error
            if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                save_checkpoint(iteration, checkpoint)
                saved_at = time.monotonic()


def _advance(iteration: Iteration, threads: Executor) -> float:
    """One sweep. The error that it returns is proved if it is within the tolerance."""
    estimate = iteration.improve(threads)
    return iteration.error_bound(threads) if estimate <= TOLERANCE else estimate


def _percent_done(error: float) -> int:
    """The error falls by about the same factor in each sweep, from a few hundred."""
    first_error = 300.0
    error = min(max(error, TOLERANCE), first_error)
    return int(100 * math.log(first_error / error) / math.log(first_error / TOLERANCE))


def _write_table(iteration: Iteration, target: Cell, path: Path) -> None:
    layout = iteration.layout
    header = {"descr": ENTRY.str, "fortran_order": False, "shape": table_shape(layout.size, target)}
    with atomic_file(path) as file:
        np.lib.format.write_array_header_1_0(file, header)
        for pawn in standard_pawns(layout.size, target):
            units = layout.plane_in_reading_order(iteration.values, pawn).flatten()
            units *= UNITS_PER_QUERY
            file.write(np.rint(units, out=units).astype(ENTRY).data)


_MAGIC = b"maze-it1"
_HEADER = struct.Struct("<8sII")
"""Before a checkpoint's raw values: the magic word, the sweeps done, and the values' CRC-32."""


def save_checkpoint(iteration: Iteration, path: Path) -> None:
    with atomic_file(path) as file:
        file.write(_HEADER.pack(_MAGIC, iteration.sweeps, zlib.crc32(iteration.values.data)))
        file.write(iteration.values.data)


def load_checkpoint(iteration: Iteration, path: Path) -> bool:
    """False if the file is damaged; the iteration then starts afresh."""
    try:
        with path.open("rb") as file:
            magic, iteration.sweeps, checksum = _HEADER.unpack(file.read(_HEADER.size))
            whole = file.readinto(iteration.values.data) == iteration.values.nbytes
        if whole and magic == _MAGIC and checksum == zlib.crc32(iteration.values.data):
            return True
    except (OSError, struct.error):
        pass
    iteration.restart()
    return False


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
