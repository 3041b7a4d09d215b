"""The judge over real pipes, interpreted and compiled."""

import itertools
import os
import threading

import pytest

from mazekit import Outcome, generate
from mazekit.game.result import Recording
from mazekit.game.turn import turns_of
from mazekit.game.words import COINS, DICE
from mazekit.players.hosting import exchange, link
from mazekit.players.hosting.meter import WallClock
from mazekit.protocol.judge import judge_game
from mazekit.protocol.transcript import transcript_text

BOARD, LUCK = generate("random", 120, 0.1), 2**64 - 3
CHOICES = bytes(at * at // 7 % 4 for at in range(300))
LINES = transcript_text(BOARD, turns_of(BOARD, LUCK, CHOICES)).splitlines()


def scripted_player(incoming, outgoing, last_words, heard):
    with os.fdopen(incoming) as judge, os.fdopen(outgoing, "w", buffering=1) as answers:
        for line in LINES:
            if line[0] == "<":
                heard.append(f"<{judge.readline().rstrip()}")
            else:
                heard.append(line)
                print(line[1:], file=answers)
        print(last_words, end="", file=answers)


@pytest.mark.parametrize("interpreted_exchanges", [0, 101, 10**9])
@pytest.mark.parametrize(
    ("last_words", "outcome"),
    [("", Outcome.CRASHED), (f"{COINS[0]}\n{DICE[0]}x\n", Outcome.PROTOCOL_ERROR)],
)
def test_lines_and_choices_are_the_same_whenever_it_compiles(
    monkeypatch, interpreted_exchanges, last_words, outcome
):
    calls = itertools.count()
    monkeypatch.setattr(link, "worth_compiling", lambda _: next(calls) >= interpreted_exchanges)
    monkeypatch.setattr(exchange, "_QUERIES_PER_CALL", 50)
    (incoming, answers), (lines, outgoing) = os.pipe(), os.pipe()
    heard, recording = [], Recording()
    player = threading.Thread(target=scripted_player, args=(lines, answers, last_words, heard))
    player.start()
    pipes = link.Link(incoming, outgoing, WallClock(600))
    result, _ = judge_game(BOARD, LUCK, 999, pipes.ask, pipes.run_compiled, recording)
    player.join(), os.close(incoming), os.close(outgoing)
    assert (heard, recording.choices) == (LINES, CHOICES)
    assert (result.queries, result.outcome) == (len(CHOICES), outcome)
    is_all_interpreted = next(calls) >= 2 * len(CHOICES)
    assert is_all_interpreted == (interpreted_exchanges > 1000)


@pytest.mark.parametrize(("said", "may_await_the_end"), [(b"", True), (b"COIN1\n", False)])
def test_only_a_player_that_never_answered_may_be_waiting_for_the_end(said, may_await_the_end):
    (incoming, answers), (lines, outgoing) = os.pipe(), os.pipe()
    os.write(answers, said)
    pipes = link.Link(incoming, outgoing, WallClock(0.2))
    result, _ = judge_game(BOARD, LUCK, 9, pipes.ask)
    for descriptor in incoming, answers, lines, outgoing:
        os.close(descriptor)
    assert (result.outcome, "flush" in result.message) == (Outcome.TIMEOUT, True)
    assert ("the end of its input" in result.message) == may_await_the_end


def test_standard_error_is_kept_without_the_compiled_loop():
    answers, recording = itertools.cycle([b"COIN2", b"DICE1"]), Recording(stderr={})
    judge_game(BOARD, LUCK, 5, lambda _: next(answers), pytest.fail, recording)
    assert recording.choices == bytes([2] * 5)
