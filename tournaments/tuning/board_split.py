"""Which games the search plays, and the others on which its winner is measured."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle, islice
from typing import NamedTuple

from mazekit.game.board import Board
from mazekit.game.seeds import derive
from mazekit.generators.sampler import Sampler, samplers_of
from mazekit.generators.suites import Group, NamedBoard

BoardSource = Sampler | NamedBoard
"""A sampler gives a new board each time."""

# The search numbers its boards and repeats from here, far beyond those of the measurement.
_SEARCH_FROM = 10_000_000
_FEWEST_TO_SPLIT = 20
_HELD_BACK_ONE_IN = 4
_MOST_MEASURED_BOARDS = 3000


class SearchGame(NamedTuple):
    board: Board
    repeat: int
    group: Group

    def as_range(self) -> tuple[Board, range]:
        return self.board, range(self.repeat, self.repeat + 1)


def sources_of(boards: Sequence[NamedBoard]) -> list[BoardSource]:
    samplers = samplers_of(boards)
    return [samplers[entry.group] if entry.is_drawn else entry for entry in boards]


def examples_of(sources: Sequence[BoardSource]) -> list[Board]:
    """The given boards, and one of each group, for an entrant to refuse or to prepare for."""
    distinct = dict.fromkeys(sources)
    return [(s.board(0, 0) if isinstance(s, Sampler) else s).board for s in distinct]


class BoardSplit:
    def __init__(self, sources: Sequence[BoardSource], seed: int) -> None:
        self.seed = seed
        mixed = _mixed(sources, random.Random(derive("lineup", seed)))
        given = sorted((s for s in mixed if isinstance(s, NamedBoard)), key=lambda s: s.group)
        digests = list(dict.fromkeys(entry.board.digest for entry in given))
        is_split = len(digests) >= _FEWEST_TO_SPLIT
        held_back = set(digests[::_HELD_BACK_ONE_IN] if is_split else ())
        self.has_fresh_boards = is_split or not given
        self._is_endless = not given
        self._searched = [s for s in mixed if _digest_of(s) not in held_back]
        # The groups are thinned like the given boards, so that the mix stays the same.
        groups = [s for s in mixed if isinstance(s, Sampler)][::_HELD_BACK_ONE_IN]
        kept = _mixed(
            [*groups, *(s for s in given if s.board.digest in held_back)], random.Random(0)
        )
        self._measured = kept if is_split else mixed

    def for_search(self, first: int, count: int) -> list[SearchGame]:
        games = []
        for number in range(first, first + count):
            source = self._searched[number % len(self._searched)]
            entry = self._board(source, _SEARCH_FROM + number)
            games.append(SearchGame(entry.board, _SEARCH_FROM + number, entry.group))
        return games

    def for_measurement(self, games: int) -> tuple[list[NamedBoard], int]:
        """Boards, and the games on each, that come to at most so many games."""
        if self._is_endless:
            repeats = -(-games // _MOST_MEASURED_BOARDS)
            count, groups = games // repeats, len(set(self._measured))
            if count > groups:
                count -= count % groups
        else:
            count = min(games, len(self._measured))
        numbers: dict[Group, int] = defaultdict(int)
        boards = []
        for source in islice(cycle(self._measured), count):
            boards.append(self._board(source, numbers[source.group]))
            numbers[source.group] += 1
        return boards, repeats if self._is_endless else games // count

    def extending(self, games: int) -> int:
        """At most so many games, whose measurement has all those of any smaller one."""
        if self._is_endless and games > _MOST_MEASURED_BOARDS:
            return games - games % _MOST_MEASURED_BOARDS
        return games

    def _board(self, source: BoardSource, index: int) -> NamedBoard:
        return source.board(self.seed, index) if isinstance(source, Sampler) else source


def _mixed(sources: Sequence[BoardSource], chance: random.Random) -> list[BoardSource]:
    """In an order where any stretch has each group in about its share."""
    by_group: dict[Group, list[BoardSource]] = defaultdict(list)
    for source in chance.sample(sources, len(sources)):
        by_group[source.group].append(source)
    places = [
        ((at + 0.5) / len(members), source)
        for members in by_group.values()
        for at, source in enumerate(members)
    ]
    return [source for _, source in sorted(places, key=lambda place: place[0])]


def _digest_of(source: BoardSource) -> str | None:
    return None if isinstance(source, Sampler) else source.board.digest
