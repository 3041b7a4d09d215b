"""How much memory processes hold, and how much stack a player may use."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path

from mazekit.files import MEGABYTE

_stack_lock = threading.RLock()  # Ctrl-C can leave it held, by the very thread that goes on


def peak_bytes(pid: int) -> int:
    """The most that a process has held, or 0 where the system does not tell."""
    try:
        with open(f"/proc/{pid}/status", "rb", 0) as status:  # noqa: PTH123
            return _field(status.read(4096), b"VmHWM")
    except (OSError, IndexError):
        return 0


def own_peak_bytes() -> int:
    import resource

    # On Linux ru_maxrss survives exec, so it may be the peak of whoever started this process.
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak_bytes(os.getpid())


def peak_bytes_at_exit(reported: int) -> int:
    """A child's peak from its `ru_maxrss`, or 0 where that may be ours instead."""
    if sys.platform == "darwin":
        return reported
    return 1024 * reported if 1024 * reported > own_peak_bytes() + MEGABYTE else 0


def restart_own_peak() -> int:
    """Lower the peak to what is held now, where the system can. Returns the peak."""
    with contextlib.suppress(OSError):
        Path("/proc/self/clear_refs").write_bytes(b"5")
    return own_peak_bytes()


def joint_bytes(resident: Mapping[int, int]) -> int:
    """What these processes hold together, given each one's resident bytes by its id.

    Pages that they share count once. Where the system does not say which, the largest counts.
    """
    anonymous = mapped = 0
    for pid in resident:
        with contextlib.suppress(OSError, IndexError):
            totals = Path(f"/proc/{pid}/smaps_rollup").read_bytes()
            anonymous += _field(totals, b"Pss_Anon")
            # Not by Pss_File, which would fall as other games use the same libraries.
            mapped = max(mapped, _field(totals, b"Rss") - _field(totals, b"Anonymous"))
    return max(anonymous + mapped, *resident.values())


def _field(text: bytes, name: bytes) -> int:
    return 1024 * int(text.split(b"\n%s:" % name, 1)[1].split(None, 1)[0])


@contextlib.contextmanager
def stack_for_children(size: int) -> Iterator[None]:
    """A process started meanwhile may grow its stack to this size, as on a contest system.

    It inherits the limit: a `preexec_fn` would cost a whole fork, and after exec is too late.
    """
    if sys.platform != "linux":
        yield
        return
    import resource

    # Each thread reserves as much, and Linux refuses a reservation as large as the machine.
    size = min(size, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2)
    with _stack_lock:
        soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
        allowed = size if hard == resource.RLIM_INFINITY else min(size, hard)
        try:
            if soft != resource.RLIM_INFINITY and soft < allowed:
                resource.setrlimit(resource.RLIMIT_STACK, (allowed, hard))
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_STACK, (soft, hard))
