"""What the system tells of a player's processes: their family, their memory and their stack."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import psutil

from mazekit.files import MEGABYTE

_LISTS_CHILDREN = Path("/proc/thread-self/children").exists()
_BUSY_STATES = b"R", b"D"


def family_of(pid: int) -> list[int]:
    """The ids of a process and its descendants, the nearest first.

    psutil reads every process of the machine for this, which takes as long as a short game.
    """
    family = [pid]
    if not _LISTS_CHILDREN:
        with contextlib.suppress(psutil.Error):
            family += [child.pid for child in psutil.Process(pid).children(recursive=True)]
        return family
    for member in family:
        for _, children in thread_files(member, "children"):
            family += map(int, children.split())
    return family


def is_at_rest(pid: int) -> bool:
    """Whether none of their threads could run now. Only Linux tells."""
    states = (stat for member in family_of(pid) for _, stat in thread_files(member, "stat"))
    return not any(stat.rpartition(b") ")[2].startswith(_BUSY_STATES) for stat in states)


def holds_open(pids: Sequence[int], descriptor: int) -> bool:
    """Whether one of them may have an end of our pipe open."""
    pipe = f"pipe:[{os.fstat(descriptor).st_ino}]"
    try:
        links = (link for pid in pids for link in Path(f"/proc/{pid}/fd").iterdir())
        return not pids or any(str(link.readlink()) == pipe for link in links)
    except OSError:
        return True


def thread_files(pid: int, name: str) -> Iterator[tuple[str, bytes]]:
    """Each thread's id, and that file of its folder in /proc."""
    with contextlib.suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
            with contextlib.suppress(OSError):
                with open(f"/proc/{pid}/task/{thread}/{name}", "rb", 0) as file:  # noqa: PTH123
                    content = file.read()
                yield thread, content


_stack_lock = threading.RLock()  # Ctrl-C can leave it held, by the very thread that goes on


def peak_bytes(pid: int) -> int:
    """The most that a process has held, or 0 where the system does not tell."""
    try:
        with open(f"/proc/{pid}/status", "rb", 0) as status:  # noqa: PTH123
            return _field(status.read(4096), b"VmHWM")
    except (OSError, IndexError):
        return 0


def own_peak_bytes() -> int:
    import resource  # Windows has none, and may import this module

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
    import resource  # Windows has none, and may import this module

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
