"""The append-only file of finished games, from which a run is resumed.

A record is its length and CRC-32 (little-endian, 4 bytes each), then a line of JSON, then the
games' queries (little-endian int32) and outcomes (one byte). Its format is that of `run.json`.
"""

import json
import os
import struct
import time
import zlib
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path
from typing import Self

import numpy as np

from mazekit.errors import InputError
from mazekit.game.result import GameResult, Outcome
from mazekit.game.result_arrays import GameResults
from mazekit.tournaments.execution.batches import BatchResult, RangeResults

_HEADER = struct.Struct("<II")
_SYNC_SECONDS = 5.0


def read_journal(path: Path, take: Callable[[BatchResult], None]) -> int:
    """Pass on each whole record, and return where they end: a torn one may follow."""
    if not path.exists():
        return 0
    end, size = 0, path.stat().st_size
    with path.open("rb") as file:
        while len(header := file.read(_HEADER.size)) == _HEADER.size:
            length, checksum = _HEADER.unpack(header)
            if not 0 < length <= size - end or zlib.crc32(record := file.read(length)) != checksum:
                break
            take(_decode(record))
            end = file.tell()
    return end


class Journal:
    def __init__(self, path: Path, keep_bytes: int) -> None:
        self._path = path
        self._file = path.open("ab", buffering=0)
        self._file.truncate(keep_bytes)
        self._synced_at = time.monotonic()

    def append(self, report: BatchResult) -> None:
        record = _encode(report)
        unwritten = _HEADER.pack(len(record), zlib.crc32(record)) + record
        try:
            while unwritten:
                unwritten = unwritten[self._file.write(unwritten) :]
            if time.monotonic() > self._synced_at + _SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced_at = time.monotonic()
        except OSError as error:
            raise InputError(f"{self._path}: cannot write it: {error.strerror}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()


def _encode(report: BatchResult) -> bytes:
    pieces = [
        [slot, first, len(played.queries), [[r, *astuple(f)] for r, f in played.faults.items()]]
        for slot, first, played in report.pieces
    ]
    head = json.dumps([report.entrant_name, report.seconds, pieces], separators=(",", ":"))
    queries = np.concatenate([piece.played.queries for piece in report.pieces]).astype("<i4")
    outcomes = np.concatenate([piece.played.outcomes for piece in report.pieces])
    return head.encode() + b"\n" + queries.tobytes() + outcomes.tobytes()


def _decode(record: bytes) -> BatchResult:
    head, _, body = record.partition(b"\n")
    name, seconds, listed = json.loads(head)
    games = sum(count for _, _, count, _ in listed)
    queries = np.frombuffer(body, "<i4", games)
    outcomes = np.frombuffer(body, np.uint8, games, offset=queries.nbytes)
    pieces, at = [], 0
    for slot, first, count, faults in listed:
        lost = {r: GameResult(q, Outcome(o), message, tail) for r, q, o, message, tail in faults}
        played = GameResults(queries[at : at + count], outcomes[at : at + count], lost)
        pieces.append(RangeResults(slot, first, played))
        at += count
    return BatchResult(name, pieces, seconds)
