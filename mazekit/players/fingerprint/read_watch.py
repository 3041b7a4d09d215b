"""Seeing which of some files are opened, by Linux's inotify."""

import contextlib
import ctypes
import os
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mazekit.players.fingerprint.digests import stamp

_ACCESS, _CLOSE_WRITE, _CLOSE_NOWRITE = 0x1, 0x8, 0x10
_EVENT = struct.Struct("iIII")


@dataclass
class Uses:
    read: set[Path] = field(default_factory=set)
    opened_to_write: set[Path] = field(default_factory=set)
    changed: set[Path] = field(default_factory=set)
    unwatched: set[Path] = field(default_factory=set)


@contextlib.contextmanager
def watching(paths: Iterable[Path], uses: Uses) -> Iterator[None]:
    """Add to `uses` what any process does with these files meanwhile."""
    stamps, libc = {path: stamp(path) for path in paths}, ctypes.CDLL(None)
    flags = os.O_NONBLOCK | os.O_CLOEXEC
    events = libc.inotify_init1(flags) if hasattr(libc, "inotify_init1") else -1
    watched: dict[int, list[Path]] = {}
    try:
        for path in stamps:
            mask = _ACCESS | _CLOSE_WRITE | _CLOSE_NOWRITE
            number = libc.inotify_add_watch(events, bytes(path), mask) if events >= 0 else -1
            watched.setdefault(number, []).append(path)
        uses.unwatched.update(watched.pop(-1, ()))
        yield
        for number, mask in _drained(events) if watched else ():
            if mask & (_ACCESS | _CLOSE_NOWRITE):
                uses.read.update(watched.get(number, ()))
            if mask & _CLOSE_WRITE:
                uses.opened_to_write.update(watched.get(number, ()))
        uses.changed.update(path for path in stamps if stamp(path) != stamps[path])
    finally:
        if events >= 0:
            os.close(events)


def _drained(events: int) -> Iterator[tuple[int, int]]:
    with contextlib.suppress(BlockingIOError):
        while True:
            for number, mask, _, _ in _EVENT.iter_unpack(os.read(events, 65536)):
                yield number, mask
