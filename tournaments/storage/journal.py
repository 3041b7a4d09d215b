"""The append-only file of finished games. docs/development.md gives its format."""

import json
import mmap
import os
import re
import struct
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError
from mazekit.files import atomic_file, trying_to
from mazekit.game.result import GameResult, GameResults, PackedChoices
from mazekit.tournaments.storage import migrations

QUERIES, OUTCOME, PLAYED = "queries", "outcome", "played"
CPU_SECONDS, PEAK_MB = "cpu_seconds", "peak_mb"

_HEADER = struct.Struct("<II")
_SYNC_SECONDS = 5.0
_RECORD_START = re.compile(migrations.RECORD_START)


class GameKeys(NamedTuple):
    """Consecutive repeats on the board with this digest."""

    digest: str
    first_repeat: int
    games: int


class Record(NamedTuple):
    """Some columns of some games of one entrant. A later record may add other columns."""

    entrant_name: str
    keys: list[GameKeys]
    columns: Mapping[str, NDArray[Any]]
    """A value for each game, in the order of `keys`."""
    seconds: float = 0.0
    faults: Mapping[tuple[str, int], GameResult] = {}
    """By digest and repeat."""
    choices: bytes = b""
    """Compressed. The column PLAYED counts them, and each of `keys` starts on a new byte."""

    @classmethod
    def of_games(
        cls, name: str, seconds: float, games: Mapping[GameKeys, GameResults], keep_choices: bool
    ) -> Self:
        columns = {
            QUERIES: np.concatenate([part.queries for part in games.values()]).astype("<i4"),
            OUTCOME: np.concatenate([part.outcomes for part in games.values()]),
        }
        if any(part.resources is not None for part in games.values()):
            unknown = [np.full((key.games, 2), np.nan) for key in games]
            known = [part.resources for part in games.values()]
            rows = [u if k is None else k for u, k in zip(unknown, known, strict=True)]
            columns[CPU_SECONDS], columns[PEAK_MB] = np.concatenate(rows).astype("<f4").T
        faults = {(k.digest, r): f for k, part in games.items() for r, f in part.faults.items()}
        choices = [part.choices for part in games.values() if part.choices and keep_choices]
        if len(choices) < len(games):
            return cls(name, list(games), columns, seconds, faults)
        columns[PLAYED] = np.concatenate([part.counts for part in choices]).astype("<i4")
        packed = zlib.compress(b"".join(part.packed for part in choices), level=1)
        return cls(name, list(games), columns, seconds, faults, packed)

    def packed_choices(self) -> list[PackedChoices]:
        """For each of `keys`."""
        ends = np.cumsum([key.games for key in self.keys])
        return PackedChoices.split(
            np.split(self.columns[PLAYED], ends[:-1]), zlib.decompress(self.choices)
        )


class Journal:
    """`terms` stands for the run's seed and limits; `old_digests` for format 1's board numbers."""

    def __init__(self, path: Path, terms: str, old_digests: Sequence[str]) -> None:
        self.path, self._terms, self._old_digests = path, terms, old_digests
        self._file: BinaryIO | None = None
        self._synced_at = time.monotonic()
        self.size = 0
        """Where the last whole record ends, once all have been read. A torn one may follow."""
        self.is_damaged = False
        """Whether it has bytes that are part of no whole record, once all have been read."""

    def records(self) -> Iterator[tuple[int, Record]]:
        """Each whole record with its offset. The games of a damaged one count as not played."""
        return ((offset, self._decode(data)) for offset, data in self._whole_records())

    def mend(self) -> None:
        """Leave out the damage. Like each rewrite, this voids the `Results` read before it."""
        self._rewrite(lambda record: record)

    def rename(self, names: Mapping[str, str]) -> None:
        """Put entrants' games under new names, which frees the old ones."""
        self._rewrite(lambda r: r._replace(entrant_name=names.get(r.entrant_name, r.entrant_name)))

    def _rewrite(self, change: Callable[[Record], Record]) -> None:
        self.close()
        if not self.path.exists():
            return
        with atomic_file(self.path) as file:
            for _, record in self.records():
                file.write(_framed(self._encode(change(record))))
            self.size, self.is_damaged = file.tell(), False

    def _whole_records(self) -> Iterator[tuple[int, bytes]]:
        if not self.path.exists():
            return
        size, offset = self.path.stat().st_size, 0
        with self.path.open("rb") as file:
            while offset < size:
                if data := _whole_record(file, offset, size):
                    self.size = offset + _HEADER.size + len(data)
                    yield offset, data
                    offset = self.size
                else:
                    self.is_damaged = True
                    offset = _next_whole_record(file, offset, size)

    def record_at(self, offset: int) -> Record:
        with self.path.open("rb") as file:
            data = _whole_record(file, offset, self.path.stat().st_size)
        if not data:
            raise InputError(f"{self.path} changed while it was being read")
        return self._decode(data)

    def append(self, record: Record) -> int:
        """Returns its offset. Only whoever holds the folder's lock may call this."""
        data, offset = self._encode(record), self.size
        unwritten = _framed(data)
        with trying_to("write it", self.path):
            if self._file is None:
                self._file = self.path.open("ab", buffering=0)
                self._file.truncate(offset)
            while unwritten:
                unwritten = unwritten[self._file.write(unwritten) :]
            if time.monotonic() > self._synced_at + _SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced_at = time.monotonic()
        self.size += _HEADER.size + len(data)
        return offset

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def _encode(self, record: Record) -> bytes:
        head = {
            "terms": self._terms,
            "entrant": record.entrant_name,
            "seconds": record.seconds,
            "games": record.keys,
            "columns": {name: column.dtype.str for name, column in record.columns.items()},
            "faults": [
                {"board": digest, "repeat": repeat, **msgspec.to_builtins(lost)}
                for (digest, repeat), lost in record.faults.items()
            ],
        }
        columns = (column.tobytes() for column in record.columns.values())
        line = json.dumps(head, separators=(",", ":")).encode()
        return b"".join([line, b"\n", *columns, record.choices])

    def _decode(self, data: bytes) -> Record:
        line, _, body = data.partition(b"\n")
        head = migrations.journal_head(json.loads(line), self._old_digests, self._terms)
        if head["terms"] != self._terms:
            raise InputError(f"{self.path} belongs to another run than the run.json beside it")
        keys, columns, at = [GameKeys(*key) for key in head["games"]], {}, 0
        games = sum(key.games for key in keys)
        for name, dtype in head["columns"].items():
            columns[name] = np.frombuffer(body, dtype, games, at)
            at += columns[name].nbytes
        faults = {
            (fault["board"], fault["repeat"]): msgspec.convert(fault, GameResult)
            for fault in head["faults"]
        }
        return Record(head["entrant"], keys, columns, head["seconds"], faults, body[at:])


def _framed(data: bytes) -> bytes:
    return _HEADER.pack(len(data), zlib.crc32(data)) + data


def _whole_record(file: BinaryIO, offset: int, size: int) -> bytes | None:
    """Its content, if one starts there."""
    file.seek(offset)
    length, checksum = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))
    if not 0 < length <= size - file.tell():
        return None
    data = file.read(length)
    return data if zlib.crc32(data) == checksum else None


def _next_whole_record(file: BinaryIO, damaged: int, size: int) -> int:
    """Its offset, or `size`. The damaged record's own length cannot be trusted to lead there."""
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        position = damaged + _HEADER.size + 1
        while start := _RECORD_START.search(content, position):
            if _whole_record(file, start.start() - _HEADER.size, size):
                return start.start() - _HEADER.size
            position = start.end()
    return size
