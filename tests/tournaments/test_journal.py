"""Properties of the journal's records, and of the backlog that feeds it."""

import operator
import tempfile
from pathlib import Path

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from mazekit import GameResult, Outcome, generate
from mazekit.game.result import GameResults, Limits, PackedChoices, pack_choices
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.tournaments.execution.batches import Batch, BatchResult, GameRange, RangeResults
from mazekit.tournaments.execution.rounds import Backlog
from mazekit.tournaments.storage.journal import GameKeys, Journal, Record

NAMES = "a", 'b\n"', "ג"
TEXTS = st.sampled_from(["", 'a\n"', "\udcff\0é"])
WORDS = st.lists(TEXTS, max_size=3).map(tuple)
FAULTS = st.builds(GameResult, st.integers(0, 9), st.sampled_from(Outcome), TEXTS, TEXTS, WORDS)
CHOICES = st.binary(max_size=9).map(lambda some: bytes(byte % 4 for byte in some))


@st.composite
def records(draw):
    """Each with the choices of its games."""
    games, moves = (
        {},
        draw(st.lists(st.lists(CHOICES, min_size=1, max_size=3), min_size=1, max_size=2)),
    )
    for board, choices in enumerate(moves):
        counts = np.array([len(game) for game in choices], np.int32)
        used = np.array([[count / 8, np.nan] for count in counts], np.float32)
        games[GameKeys(f"board {board}", 7, len(counts))] = GameResults(
            counts,
            counts.astype(np.uint8) % 5,
            draw(st.dictionaries(st.just(7), FAULTS)),
            PackedChoices(counts, pack_choices(b"".join(choices))),
            draw(st.sampled_from([None, used])),
        )
    return Record.of_games(draw(st.sampled_from(NAMES)), 0.25, games, keep_choices=True), moves


def content(record):
    return record._replace(columns={name: each.tobytes() for name, each in record.columns.items()})


def journal_of(folder, written=()):
    journal = Journal(Path(folder, "journal.bin"), "terms", [])
    list(journal.records())
    ends = [(journal.append(record), journal.size)[1] for record in written]
    journal.close()
    return journal, ends


def read(folder):
    return [content(record) for _, record in journal_of(folder)[0].records()]


@settings(max_examples=25)
@given(records())
def test_a_record_comes_back_whole(drawn):
    record, moves = drawn
    with tempfile.TemporaryDirectory() as folder:
        stored = journal_of(folder, [record])[0].record_at(0)
    assert content(stored) == content(record)
    parts = zip(stored.packed_choices(), moves, strict=True)
    assert [[part.of_game(at) for at in range(len(games))] for part, games in parts] == moves


@settings(max_examples=80)
@given(st.lists(records(), min_size=1, max_size=4), st.data())
def test_damage_anywhere_costs_only_the_records_that_it_touches(drawn, data):
    written = [record for record, _ in drawn]
    with tempfile.TemporaryDirectory() as folder:
        journal, ends = journal_of(folder, written)
        whole, starts = journal.path.read_bytes(), [0, *ends[:-1]]
        # Half of the time in a header, whose length leads to the next record.
        in_header = st.builds(operator.add, st.sampled_from(starts), st.integers(0, 7))
        at = data.draw(in_header | st.integers(0, len(whole) - 1))
        end = min(at + data.draw(st.sampled_from([1, 9, 400, len(whole)])), len(whole))
        flipped = bytes(byte ^ 1 << data.draw(st.integers(0, 7)) for byte in whole[at : at + 1])
        damage = data.draw(st.sampled_from([b"", flipped, b"\0" * (end - at), b'{"terms":' * 3]))
        damaged = whole[:at] + damage + whole[end:]
        journal.path.write_bytes(damaged)
        journal_of(folder, written[:1])
        found = read(folder)
    spans = list(zip(written, starts, ends, strict=True))
    untouched = [record for record, first, last in spans if last <= at or first >= end]
    intact = [record for record, first, last in spans if whole[first:last] in damaged]
    assert found[-1] == content(written[0])
    assert all(content(record) in found[:-1] for record in untouched)
    assert all(record in map(content, intact) for record in found[:-1])


@settings(max_examples=25)
@given(st.lists(records(), min_size=1, max_size=3), st.sampled_from(NAMES))
def test_renaming_an_entrant_leaves_the_others(drawn, name):
    written = [record for record, _ in drawn]
    with tempfile.TemporaryDirectory() as folder:
        journal, _ = journal_of(folder, written)
        journal.rename({name: "earlier"})
        assert content(journal.record_at(journal.append(written[0]))) == content(written[0])
        journal.close()
        kept = [
            r._replace(entrant_name="earlier") if r.entrant_name == name else r for r in written
        ]
        assert read(folder) == list(map(content, [*kept, written[0]]))


@given(st.lists(st.integers(1, 30), min_size=1, max_size=4), st.randoms(use_true_random=True))
def test_a_backlog_hands_out_each_game_until_it_is_played_once(counts, rng):
    """Whatever the order in which batches end, are cut short, or lose their worker."""
    board, backlog = generate("empty", 5), Backlog(parse_entrant("exec:player"))
    backlog.ranges.extend(GameRange(at, board, range(3, 3 + n)) for at, n in enumerate(counts))
    running, settled = [], []
    while backlog.ranges or running:
        if backlog.ranges and (not running or rng.random() < 0.5):
            ranges = backlog.take(most := rng.randint(1, 20))
            assert 1 <= sum(len(games.repeats) for games in ranges) <= most
            running.append(Batch(backlog.entrant, ranges, 0, Limits()))
            continue
        batch = running.pop(rng.randrange(len(running)))
        games = [(each.slot, repeat) for each in batch.ranges for repeat in each.repeats]
        one = GameResults(np.ones(1, np.int32), np.zeros(1, np.uint8), {})
        pieces = [RangeResults(*game, one) for game in games[: rng.randint(1, len(games))]]
        result = BatchResult("", pieces, rng.random()) if rng.random() < 0.7 else None
        settled += [piece[:2] for piece in backlog.settle(batch, result).pieces]
    assert sorted(settled) == [(at, 3 + game) for at, n in enumerate(counts) for game in range(n)]
