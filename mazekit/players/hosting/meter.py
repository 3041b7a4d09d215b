"""Holding a player to its time and memory without blaming it for a busy machine."""

import contextlib
import time
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from mazekit.files import MEGABYTE
from mazekit.game.result import Limits, Outcome, PlayerError
from mazekit.players.hosting.memory import joint_bytes, peak_bytes

if TYPE_CHECKING:
    import psutil

TICK_SECONDS = 0.05
# A round trip through two pipes can take this long with neither side at work.
_SECONDS_PER_EXCHANGE = 1e-4
_TICKS_PER_CENSUS = 4
_HAS_QUEUE_TIMES = Path("/proc/self/schedstat").exists()


class Meter(Protocol):
    def check(self, exchanges: int) -> None:
        """Called each tick with the messages sent since the last; raises `PlayerError`."""


class OutOfTime(PlayerError):
    def __init__(self, seconds: float, was_idle: bool) -> None:
        doing = "was idle until" if was_idle else "ran past"
        super().__init__(Outcome.TIMEOUT, f"it {doing} the time limit of {seconds:g} s")
        self.was_idle = was_idle


class OutOfMemory(PlayerError):
    def __init__(self, megabytes: int) -> None:
        super().__init__(Outcome.CRASHED, f"it used more than the memory limit of {megabytes} MB")


class WallClock:
    """For a player that another tool started: only the waiting can be seen."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._waited = 0.0
        self._last_tick = time.monotonic()

    def check(self, exchanges: int) -> None:
        if self.waited(exchanges) > self._seconds:
            raise OutOfTime(self._seconds, was_idle=not exchanges)

    def waited(self, exchanges: int) -> float:
        now = time.monotonic()
        # A late tick means that the judge itself was held up, by load or by Ctrl-Z.
        passed = min(now - self._last_tick, 2 * TICK_SECONDS)
        self._waited += max(0.0, passed - exchanges * _SECONDS_PER_EXCHANGE)
        self._last_tick = now
        return self._waited


class ProcessMeter:
    """Charges the larger of the CPU time and the wait for answers, less time queued for a core."""

    def __init__(self, pid: int, limits: Limits, resident_before: int | None = None) -> None:
        """Given `resident_before`, the process is older than the game and its past is free."""
        self._pid, self._limits = pid, limits
        self._most_bytes = limits.megabytes * MEGABYTE + (resident_before or 0)
        self._free: tuple[float, float] | None = (0.0, 0.0) if resident_before is None else None
        self._clock = WallClock(limits.seconds)
        self._family: list[psutil.Process] = []
        self._queued: dict[Path, float] = {}
        self._ticks = 0

    def check(self, exchanges: int) -> None:
        cpu, queued, resident = self._usage()
        most = self._most_bytes
        # Read twice, since a fork or an exit between two processes' readings counts pages double.
        if sum(resident.values()) > most and all(joint_bytes(resident) > most for _ in range(2)):
            raise OutOfMemory(self._limits.megabytes)
        free_cpu, free_queued = self._free = self._free or (cpu, queued)
        cpu -= free_cpu
        waited = self._clock.waited(exchanges)
        waited = waited - (queued - free_queued) if _HAS_QUEUE_TIMES else waited / 2
        if max(cpu, waited) > self._limits.seconds:
            raise OutOfTime(self._limits.seconds, was_idle=not exchanges and cpu < 0.7 * waited)

    def check_peak_memory(self) -> None:
        """Catches a peak that fell between two ticks, where the system records one."""
        if max(map(peak_bytes, {self._pid, *(p.pid for p in self._family)})) > self._most_bytes:
            raise OutOfMemory(self._limits.megabytes)

    def _usage(self) -> tuple[float, float, dict[int, int]]:
        import psutil  # a short game ends before the first tick, and is spared this

        if self._ticks % _TICKS_PER_CENSUS == 0:
            with contextlib.suppress(psutil.Error):
                leader = psutil.Process(self._pid)
                self._family = [leader, *leader.children(recursive=True)]
        self._ticks += 1
        cpu, resident = 0.0, {}
        for process in self._family:
            with contextlib.suppress(psutil.Error, OSError):
                cpu += sum(process.cpu_times()[:4])
                resident[process.pid] = process.memory_info().rss
                for thread in Path(f"/proc/{process.pid}/task").glob("*/schedstat"):
                    self._queued[thread] = int(thread.read_bytes().split()[1]) / 1e9
        return cpu, sum(self._queued.values()), resident
