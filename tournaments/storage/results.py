"""The games of a plan, read from the journal into arrays: five bytes a game.

Choices stay on disk until they are asked for.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.result import OUTCOMES, GameResult, Outcome, PackedChoices, out_of_queries
from mazekit.tournaments.execution.batches import BatchResult, GameRange
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.storage.journal import (
    CPU_SECONDS,
    OUTCOME,
    PEAK_MB,
    PLAYED,
    QUERIES,
    GameKeys,
    Journal,
    Record,
)

MOST_FAULTS_KEPT = 1000
MOST_JOURNAL_BYTES = 1 << 30
"""Beyond this a journal takes no more choices."""

_PENDING = 255
_GAMES_PER_RECORD = 100_000


class _Place(NamedTuple):
    """Where the choices of some repeats are."""

    repeats: range
    offset: int
    key: int


class Resources(NamedTuple):
    """By row and repeat. NaN where unknown: for a built-in, or a game of an earlier release."""

    cpu_seconds: NDArray[np.floating[Any]]
    peak_mb: NDArray[np.floating[Any]]


class Results:
    """Without a journal, nothing is read or stored, and there are no choices."""

    def __init__(self, plan: Plan, journal: Journal | None = None) -> None:
        self.plan, self.journal = plan, journal
        self._shape = len(plan.entrants), len(plan.distinct), plan.games
        self._columns: dict[str, NDArray[Any]] = {
            QUERIES: np.zeros(self._shape, np.int32),
            OUTCOME: np.full(self._shape, _PENDING, np.uint8),
        }
        self._index = {name: index for index, name in enumerate(plan.names)}
        self._places: dict[tuple[int, int], list[_Place]] = defaultdict(list)
        self._unpacked = lru_cache(maxsize=4)(self._unpack)
        self.faults: list[dict[tuple[int, int], GameResult]] = [{} for _ in plan.entrants]
        """For each entrant, by (slot, repeat); the first MOST_FAULTS_KEPT to arrive."""
        self.seconds = [0.0] * len(plan.entrants)
        for offset, record in journal.records() if journal else ():
            self._take(record, offset)

    def add(self, batch: BatchResult) -> None:
        games = {
            GameKeys(self.plan.distinct[slot].digest, first, len(played.queries)): played
            for slot, first, played in batch.pieces
        }
        self._store(Record.of_games(batch.entrant_name, batch.seconds, games, self.keeps_choices))

    def add_column(self, name: str, entrant: int, values: Mapping[tuple[int, int], float]) -> None:
        """Store a number for each of these games, given by (row, repeat). See `column`."""
        games = list(values)
        for start in range(0, len(games), _GAMES_PER_RECORD):
            part = games[start : start + _GAMES_PER_RECORD]
            keys = [GameKeys(self.plan.boards[row].board.digest, at, 1) for row, at in part]
            column = np.array([values[game] for game in part], "<f8")
            self._store(Record(self.plan.names[entrant], keys, {name: column}))

    @property
    def keeps_choices(self) -> bool:
        return self.journal is not None and self.journal.size < MOST_JOURNAL_BYTES

    def queries(self, entrant: int) -> NDArray[np.int32]:
        """By row and repeat. An unsolved game counts as the query limit."""
        return self.column(QUERIES, entrant)

    def outcomes(self, entrant: int) -> NDArray[np.uint8]:
        """By row and repeat, as positions in OUTCOMES."""
        return self.column(OUTCOME, entrant)

    def resources(self, entrant: int) -> Resources:
        return Resources(self.column(CPU_SECONDS, entrant), self.column(PEAK_MB, entrant))

    def is_played(self, entrant: int) -> NDArray[np.bool_]:
        """By row and repeat. The other arrays mean nothing where this is false."""
        return np.not_equal(self.outcomes(entrant), _PENDING)

    def column(self, name: str, entrant: int) -> NDArray[Any]:
        """By row and repeat. An added column is NaN where no value was stored."""
        if name not in self._columns:
            return np.full((len(self.plan.boards), self.plan.games), np.nan)
        return self._columns[name][entrant][self.plan.slots]  # type: ignore[no-any-return]

    def has_columns(self, prefix: str) -> bool:
        return any(name.startswith(prefix) for name in self._columns)

    def result(self, entrant: int, row: int, repeat: int) -> GameResult | None:
        """None for a game that has not been played."""
        game = entrant, int(self.plan.slots[row]), repeat
        if repeat >= self.plan.games or self._columns[OUTCOME][game] == _PENDING:
            return None
        if OUTCOMES[self._columns[OUTCOME][game]] is Outcome.SOLVED:
            return GameResult(int(self._columns[QUERIES][game]), Outcome.SOLVED)
        return self.loss(entrant, row, repeat)

    def loss(self, entrant: int, row: int, repeat: int) -> GameResult:
        """What is known of a game that was not solved."""
        slot = int(self.plan.slots[row])
        outcome = OUTCOMES[self._columns[OUTCOME][entrant, slot, repeat]]
        if outcome is Outcome.QUERY_LIMIT:
            return out_of_queries(self.plan.limits)
        if fault := self.faults[entrant].get((slot, repeat)):
            return fault
        if place := self._place(entrant, row, repeat):
            record = self._unpacked(place.offset)[0]
            return record.faults[self.plan.distinct[slot].digest, repeat]
        return GameResult(0, outcome, "replay it for the cause")

    def choices(self, entrant: int, row: int, repeat: int) -> bytes | None:
        """A game's stored choices, if any. Ask in the order of slots for many games."""
        if place := self._place(entrant, row, repeat):
            return self._unpacked(place.offset)[1][place.key].of_game(repeat - place.repeats.start)
        return None

    @property
    def total(self) -> int:
        return self._columns[OUTCOME].size

    def count_pending(self, entrant: int | None = None) -> int:
        outcomes = self._columns[OUTCOME] if entrant is None else self._columns[OUTCOME][entrant]
        return int(np.count_nonzero(outcomes == _PENDING))

    def pending(self, entrant: int) -> Iterator[GameRange]:
        is_pending = np.pad(self._columns[OUTCOME][entrant] == _PENDING, ((0, 0), (1, 1)))
        slots, edges = np.nonzero(is_pending[:, 1:] != is_pending[:, :-1])
        for slot, (first, end) in zip(slots[::2].tolist(), edges.reshape(-1, 2), strict=True):
            yield GameRange(slot, self.plan.distinct[slot], range(first, end))

    def _store(self, record: Record) -> None:
        self._take(record, self.journal.append(record) if self.journal else 0)

    def _take(self, record: Record, offset: int) -> None:
        """A journal may hold entrants, boards and repeats that this plan leaves out."""
        if (entrant := self._index.get(record.entrant_name)) is None:
            return
        self.seconds[entrant] += record.seconds
        names = record.columns.keys() - {PLAYED}
        for name in names - self._columns.keys():
            self._columns[name] = np.full(self._shape, np.nan, record.columns[name].dtype)
        slot_of, end = self.plan.slot_of, 0
        for position, (digest, first, games) in enumerate(record.keys):
            start, end, count = end, end + games, min(games, self.plan.games - first)
            if count <= 0 or (slot := slot_of.get(digest)) is None:
                continue
            for name in names:
                values = record.columns[name][start : start + count]
                self._columns[name][entrant, slot, first : first + count] = values
            if PLAYED in record.columns:
                place = _Place(range(first, first + count), offset, position)
                self._places[entrant, slot].append(place)
        faults = self.faults[entrant]
        for (digest, repeat), fault in record.faults.items():
            if digest in slot_of and repeat < self.plan.games and len(faults) < MOST_FAULTS_KEPT:
                faults[slot_of[digest], repeat] = fault

    def _place(self, entrant: int, row: int, repeat: int) -> _Place | None:
        places = self._places.get((entrant, int(self.plan.slots[row])), [])
        return next((place for place in reversed(places) if repeat in place.repeats), None)

    def _unpack(self, offset: int) -> tuple[Record, list[PackedChoices]]:
        assert self.journal
        record = self.journal.record_at(offset)
        return record, record.packed_choices()
