"""A process and its descendants."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

_LISTS_CHILDREN = Path("/proc/thread-self/children").exists()
_BUSY_STATES = b"R", b"D"


def family_of(pid: int) -> list[int]:
    """Their ids, the nearest first."""
    if not _LISTS_CHILDREN:
        return [pid, *_descendants_by_psutil(pid)]
    family = [pid]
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


def _descendants_by_psutil(pid: int) -> list[int]:
    import psutil

    try:
        return [process.pid for process in psutil.Process(pid).children(recursive=True)]
    except psutil.Error:
        return []
