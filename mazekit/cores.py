"""How many cores and how much memory this process may use, a container's quotas included."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path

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
    import psutil  # slow to import, and few commands need it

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
