"""The cause of a failure is never cut off, and a line always belongs to the same query."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazekit import generate, read_board
from mazekit.game.result import Limits, Recording
from mazekit.game.seeds import game_seeds
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.hosting.stderr import StderrLog, abridged
from mazekit.protocol.transcript import replay, transcript_text

JAVA_TRACE = "java.lang.StackOverflowError\n" + "\tat Hungry.dive(Hungry.java:6)\n" * 20_000


@pytest.fixture
def play(cases, sample, tmp_path):
    def run(spec, board=None, folder=cases / "faults", **limits):
        board, recording = board or read_board(sample), Recording(stderr={})
        with parse_entrant(spec, folder=folder).runner(Limits(**limits)) as runner:
            return runner.play(board, game_seeds(0, board), recording), recording.stderr

    return run


@given(
    st.lists(st.tuples(st.sampled_from(["", " "]), st.integers(0, 120)), min_size=1, max_size=40),
    st.integers(3, 20),
    st.integers(100, 900),
)
def test_an_abridged_text_keeps_both_ends_and_counts_the_rest(shapes, lines, characters):
    text = "".join(f"{indent}{at}{'x' * size}\n" for at, (indent, size) in enumerate(shapes))
    short = abridged(text, lines, characters)
    assert len(short) <= characters
    assert len(short.splitlines()) <= lines
    assert (short[:2], short[-2:]) == (text[:2], text[-2:])
    assert (short == text) != ("left out" in short)
    if "[... left out" not in short:
        counts = [int(count) - 1 for count in re.findall(r"(\d+) lines? left out", short)]
        assert len(short.splitlines()) + sum(counts) == len(shapes)


@pytest.mark.parametrize("next_query_at", [0, 4000])
def test_a_cause_survives_the_noise_before_it_and_the_frames_after_it(next_query_at):
    log, data = StderrLog(echo=False), (".\n" * 1500 + JAVA_TRACE).encode()
    log.add(b"long ago\n")
    log.query = 5
    log.add(data[:next_query_at])
    log.query = 6
    log.add(data[next_query_at:])
    text = log.finish()
    assert "StackOverflowError" in text
    assert "[... 19,992 lines left out ...]" in text
    assert "long ago" not in text


def test_a_line_after_the_direction_belongs_to_that_query(play):
    result, by_query = play("exec:python3 -S chatty.py after")
    told = {query: int(text.split()[1]) for query, text in by_query.items()}
    assert told == {query: query + 1 for query in range(result.queries)}


def test_a_long_log_keeps_its_end_and_marks_each_cut(play):
    result, by_query = play("exec:python3 -S chatty.py grid", generate("empty", 40, seed=1))
    assert result.stderr.endswith("ValueError: the cause\n")
    assert by_query[799] == result.stderr
    assert all("left out" in text for text in by_query.values())
    before, after = (query for query, text in by_query.items() if "1 MB a game" in text)
    assert sorted(by_query) == [*range(before + 1), *range(after, 800)]


def test_the_echo_marks_its_cut_and_ends_with_the_cause(capsys):
    log = StderrLog(echo=True)
    log.add(b"noise\n" * 200_000 + b"the cause")
    log.finish()
    assert re.search(r"left out after 1 MB(?s:.*)the cause\n$", capsys.readouterr().err[-3000:])


@pytest.mark.parametrize("spec", ["exec:echo COIN2 dice", "mine.py:Mine"])
def test_a_transcript_has_the_wrong_word(play, tmp_path, sample, spec):
    (tmp_path / "mine.py").write_text(
        "class Mine:\n def choose_coin(*_): return 'COIN2'\n def choose_die(*_): return 'dice'"
    )
    text = transcript_text(read_board(sample), [], play(spec, folder=tmp_path)[0].words)
    assert "expected DICE1 or DICE2, found 'dice'" in replay(text, "t").fault


@pytest.mark.parametrize(
    ("script", "flag"),
    [
        ("echo java.lang.StackOverflowError >&2", "-Xss"),
        ("python3 -Sc 'x = 30 * 10**6 * chr(1); input(); open(0).read()'", "-Xmx15m"),
    ],
)
def test_a_jvm_is_told_its_flags(play, tmp_path, script, flag):
    (tmp_path / "java").write_text(f"#!/bin/sh\n{script}")
    (tmp_path / "java").chmod(0o755)
    assert flag in play("exec:./java", folder=tmp_path, megabytes=20)[0].message
