"""The append-only file of finished games. docs/development.md gives its format."""

import json
import os
import struct
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError
from mazekit.files import atomic_file
from mazekit.game.result import GameResult, Outcome, result_with_words, unfinished_words
from mazekit.game.result_arrays import GameResults, PackedChoices
from mazekit.tournaments.storage import format_1

QUERIES, OUTCOME, PLAYED = "queries", "outcome", "played"
CPU_SECONDS, PEAK_MB = "cpu_seconds", "peak_mb"

_HEADER = struct.Struct("<II")
_SYNC_SECONDS = 5.0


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

    def records(self) -> Iterator[tuple[int, Record]]:
        """Each whole record with its offset. The games of a damaged one count as not played."""
        return ((offset, self._decode(data)) for offset, data in self._whole_records())

    def forget(self, entrant_name: str) -> None:
        """Drop all that is stored of an entrant. `Results` read before this are then void."""
        self.close()
        if not self.path.exists():
            return
        with atomic_file(self.path) as file:
            for _, data in self._whole_records():
                if self._decode(data).entrant_name != entrant_name:
                    file.write(_framed(data))
            self.size = file.tell()

    def _whole_records(self) -> Iterator[tuple[int, bytes]]:
        if not self.path.exists():
            return
        size = self.path.stat().st_size
        with self.path.open("rb") as file:
            while len(header := file.read(_HEADER.size)) == _HEADER.size:
                length, checksum = _HEADER.unpack(header)
                if not 0 < length <= size - file.tell():
                    break
                if zlib.crc32(data := file.read(length)) == checksum:
                    self.size = file.tell()
                    yield self.size - length - _HEADER.size, data

    def record_at(self, offset: int) -> Record:
        with self.path.open("rb") as file:
            file.seek(offset)
            length, checksum = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))
            if not length or zlib.crc32(data := file.read(length)) != checksum:
                raise InputError(f"{self.path} changed while it was being read")
        return self._decode(data)

    def append(self, record: Record) -> int:
        """Returns its offset. Only whoever holds the folder's lock may call this."""
        data, offset = self._encode(record), self.size
        unwritten = _framed(data)
        try:
            if self._file is None:
                self._file = self.path.open("ab", buffering=0)
                self._file.truncate(offset)
            while unwritten:
                unwritten = unwritten[self._file.write(unwritten) :]
            if time.monotonic() > self._synced_at + _SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced_at = time.monotonic()
        except OSError as error:
            raise InputError(f"{self.path}: cannot write it: {error.strerror}") from None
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
                [
                    *key,
                    lost.queries,
                    lost.outcome,
                    lost.message,
                    lost.stderr,
                    *unfinished_words(lost),
                ]
                for key, lost in record.faults.items()
            ],
        }
        columns = (column.tobytes() for column in record.columns.values())
        line = json.dumps(head, separators=(",", ":")).encode()
        return b"".join([line, b"\n", *columns, record.choices])

    def _decode(self, data: bytes) -> Record:
        line, _, body = data.partition(b"\n")
        head = json.loads(line)
        if isinstance(head, list):
            head = format_1.journal_head(head, self._old_digests, self._terms)
        if head is None or head["terms"] != self._terms:
            raise InputError(f"{self.path} belongs to another run than the run.json beside it")
        keys, columns, at = [GameKeys(*key) for key in head["games"]], {}, 0
        games = sum(key.games for key in keys)
        for name, dtype in head["columns"].items():
            columns[name] = np.frombuffer(body, dtype, games, at)
            at += columns[name].nbytes
        faults = {
            (digest, repeat): result_with_words(
                GameResult(queries, Outcome(outcome), message, stderr), words
            )
            for digest, repeat, queries, outcome, message, stderr, *words in head["faults"]
        }
        return Record(head["entrant"], keys, columns, head["seconds"], faults, body[at:])


def _framed(data: bytes) -> bytes:
    return _HEADER.pack(len(data), zlib.crc32(data)) + data
