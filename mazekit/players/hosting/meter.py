"""Holding a player to its time and memory without blaming it for a busy machine."""

import contextlib
import time
from pathlib import Path
from typing import NamedTuple, Protocol

import psutil

from mazekit.files import MEGABYTE
from mazekit.game.result import Limits, Outcome, PlayerError, Reason
from mazekit.players.hosting.processes import family_of, joint_bytes, peak_bytes, thread_files

TICK_SECONDS = 0.05
# A round trip through two pipes can take this long with neither side at work.
_SECONDS_PER_EXCHANGE = 1e-4
_TICKS_PER_CENSUS = 4
_HAS_QUEUE_TIMES = Path("/proc/self/schedstat").exists()


class Usage(NamedTuple):
    """What a game took. NaN where that is unknown."""

    cpu_seconds: float
    peak_mb: float


class Meter(Protocol):
    def check(self, exchanges: int) -> None:
        """Called each tick with the messages sent since the last; raises `PlayerError`."""


class OutOfTime(PlayerError):
    def __init__(self, seconds: float, was_idle: bool) -> None:
        doing = "was idle until" if was_idle else "ran past"
        super().__init__(Outcome.TIMEOUT, f"it {doing} the time limit of {seconds:g} s")
        self.was_idle = was_idle


class OutOfMemory(PlayerError):
    reason = Reason.MEMORY_LIMIT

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

    def excuse(self, seconds: float) -> None:
        self._last_tick += seconds

    def waited(self, exchanges: int) -> float:
        now = time.monotonic()
        # A late tick means that the judge itself was held up, by load or by Ctrl-Z.
        passed = min(now - self._last_tick, 2 * TICK_SECONDS)
        self._waited += max(0.0, passed - exchanges * _SECONDS_PER_EXCHANGE)
        self._last_tick = now
        return self._waited


class ProcessMeter:
    """Charges the larger of the CPU time and the wait for answers, less time queued for a core."""

    def __init__(
        self, pid: int, limits: Limits, resident_before: int | None = None, wrappers: int = 0
    ) -> None:
        """Given `resident_before`, the process is older than the game and its past is free.

        The memory of the first `wrappers` processes is not the player's.
        """
        self._pid, self._limits, self._wrappers = pid, limits, wrappers
        self._free_bytes = resident_before or 0
        self._free: tuple[float, float] | None = (0.0, 0.0) if resident_before is None else None
        self._clock = WallClock(limits.seconds)
        self._family: list[int] = []
        self._queued: dict[str, float] = {}
        self._ticks = 0
        self.cpu_seconds, self.peak_bytes = 0.0, 0
        """As far as they have been read."""

    def check(self, exchanges: int) -> None:
        if self._ticks % _TICKS_PER_CENSUS == 0:
            self._family = family_of(self._pid)
        self._ticks += 1
        queued = self._read_family()
        self._check_memory()
        waited = self._clock.waited(exchanges)
        waited = waited - queued if _HAS_QUEUE_TIMES else waited / 2
        if max(self.cpu_seconds, waited) > self._limits.seconds:
            was_idle = not exchanges and self.cpu_seconds < 0.7 * waited
            raise OutOfTime(self._limits.seconds, was_idle)

    def excuse(self, seconds: float) -> None:
        """This much of the waiting was the judge's own doing."""
        self._clock.excuse(seconds)

    def read(self) -> None:
        """Bring `cpu_seconds` and `peak_bytes` up to date."""
        self._family = family_of(self._pid)
        self._read_family()
        self._read_peaks()

    def check_peak_memory(self) -> None:
        """Catches a peak that fell between two ticks, where the system records one."""
        self._family = family_of(self._pid)
        self._read_peaks()
        self._check_memory()

    def _check_memory(self) -> None:
        if self.peak_bytes > self._limits.megabytes * MEGABYTE:
            raise OutOfMemory(self._limits.megabytes)

    def _read_peaks(self) -> None:
        peaks = (peak_bytes(pid) - self._free_bytes for pid in self._family[self._wrappers :])
        self.peak_bytes = max([self.peak_bytes, *peaks])

    def _read_family(self) -> float:
        """Returns the seconds that it has spent queued for a core."""
        cpu, resident = 0.0, {}
        for position, pid in enumerate(self._family):
            with contextlib.suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                cpu += sum(process.cpu_times()[:4])
                if position >= self._wrappers:
                    resident[pid] = process.memory_info().rss
            for thread, times in thread_files(pid, "schedstat"):
                self._queued[thread] = int(times.split()[1]) / 1e9
        held = sum(resident.values())
        if held - self._free_bytes > self.peak_bytes:
            # Twice, since a fork or an exit between two processes' readings counts pages double.
            held = min(joint_bytes(resident) for _ in range(2)) if len(resident) > 1 else held
            self.peak_bytes = max(self.peak_bytes, held - self._free_bytes)
        queued = sum(self._queued.values())
        if self._free is None:
            self._free = cpu, queued
        free_cpu, free_queued = self._free
        self.cpu_seconds = max(self.cpu_seconds, cpu - free_cpu)
        return queued - free_queued
