"""What we need of the operating system: its cores and memory, its signals, and Unix's calls."""

import contextlib
import importlib.util
import math
import os
import select
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from mazekit.errors import InputError

_OWN_GROUPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


def core_count() -> int:
    counts = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()]
    for group in _control_groups("cpu"):
        match _numbers(group, "cpu.max") or _numbers(
            group, "cpu.cfs_quota_us", "cpu.cfs_period_us"
        ):
            case [quota, period] if quota > 0 and period > 0:
                counts.append(math.ceil(quota / period))
    return min(count or 1 for count in counts)


def available_memory() -> int:
    """In bytes. Cached files count as free, since the system drops them when it must."""
    amounts = [int(psutil.virtual_memory().available)]
    for group in _control_groups("memory"):
        second_version = _numbers(group, "memory.max", "memory.current")
        match second_version or _numbers(group, "memory.limit_in_bytes", "memory.usage_in_bytes"):
            case [limit, used]:
                amounts.append(max(0, min(limit, limit - used + _cached_bytes(group))))
    return min(amounts)


def _control_groups(controller: str) -> Iterator[Path]:
    """Ours and those above it, in either version of cgroups. Each may set a quota, or not exist."""
    try:
        lines = _OWN_GROUPS.read_text(errors="replace").splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            root, own = _GROUPS / (controller if controllers else ""), Path(name.lstrip("/"))
            yield from (root / group for group in (own, *own.parents))


def _numbers(group: Path, *files: str) -> list[int]:
    """None at all if a file is missing or says `max`."""
    try:
        return [int(word) for file in files for word in (group / file).read_text().split()]
    except (OSError, ValueError):
        return []


def _cached_bytes(group: Path) -> int:
    with contextlib.suppress(OSError, ValueError):
        counts = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
        kinds = "active_file", "inactive_file"
        return sum(int(counts.get(f"total_{kind}", counts.get(kind, 0))) for kind in kinds)
    return 0


_STOPS = signal.SIGINT, signal.SIGTERM


@contextmanager
def deferred_signals() -> Iterator[None]:
    """SIGINT and SIGTERM take effect when the block ends."""
    if threading.current_thread() is not threading.main_thread():
        yield  # handlers run in the main thread only
        return
    arrived: list[int] = []
    handlers = {number: signal.getsignal(number) for number in _STOPS}
    replaced = {number: handler for number, handler in handlers.items() if callable(handler)}
    try:
        for number in replaced:
            signal.signal(number, lambda number, _: arrived.append(number))
        yield
    finally:
        for number, handler in replaced.items():
            signal.signal(number, handler)
        if arrived:
            signal.raise_signal(arrived[0])


@contextmanager
def blocked_signals() -> Iterator[None]:
    """As `deferred_signals`; a process started here is deaf too, until `unblock_signals`."""
    with deferred_signals():
        if not hasattr(signal, "pthread_sigmask"):
            yield
            return
        before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def unblock_signals() -> None:
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)


_CALLS = (
    (select, "poll"),
    (os, "environb"),
    (os, "killpg"),
    (os, "set_blocking"),
    (signal, "SIGKILL"),
    (time, "CLOCK_MONOTONIC"),
)


def require_unix(what: str) -> None:
    """`what` is the subject of the message, such as "playing a program"."""
    if not all(hasattr(*call) for call in _CALLS) or not importlib.util.find_spec("resource"):
        raise InputError(
            f"{what} needs Linux or macOS. On Windows, run maze inside WSL (`wsl --install`)."
        )
