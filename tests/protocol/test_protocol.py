import io
import itertools

import pytest

from mazekit import Board, InputError, generate, read_board
from mazekit.game import simulate
from mazekit.game.seeds import game_seeds
from mazekit.game.turn import turns_of
from mazekit.protocol.judge import judge_game
from mazekit.protocol.player import play_as_bot
from mazekit.protocol.transcript import replay, transcript_text
from mazekit.strategies.simple import Uniform


@pytest.fixture
def interaction(sample):
    return sample.with_suffix(".interaction").read_text()


def spoken(transcript, mark):
    return [line[1:] for line in transcript.splitlines() if line[0] == mark]


def test_the_example_is_the_statements_sample(shared_cases, interaction):
    assert interaction == (shared_cases / "game/sample.interaction").read_text()


def test_the_sample_replays_line_for_line(interaction):
    board, turns, won, fault = replay(interaction, "sample")
    assert (len(turns), won, fault) == (10, True, None)
    assert transcript_text(board, turns) == interaction


def test_the_judge_speaks_the_sample_given_its_dice(interaction, sample):
    dice_key = 11827520672  # found by search: its first ten draws are the sample's
    heard, answers = [], iter(spoken(interaction, ">"))
    result, last = judge_game(
        read_board(sample),
        dice_key,
        99,
        lambda message: heard.append(message) or next(answers).encode(),
    )
    assert result.queries == 10
    assert b"".join([*heard, last]).decode().splitlines() == spoken(interaction, "<")


@pytest.mark.parametrize(
    ("line", "text", "complaint"),
    [
        (9, ">COIN3", "expected COIN1 or COIN2"),
        (9, "<COIN2", "expected a line of the player"),
        (10, "<SLIDE", "expected PLACE or REMOVE from COIN2"),
        (12, "<NW", "expected N, S, W or E from DICE1"),
        (13, "<-1 -1", "a win"),
        (18, "<5 5", "the rules give 6 5"),
        (66, "<4 3", "the rules give -1 -1"),
        (67, ">COIN1", "after the game was won"),
    ],
)
def test_replay_names_the_first_wrong_line(interaction, line, text, complaint):
    lines = interaction.splitlines()
    lines[line - 1 : line] = [text]
    result = replay("\n".join(lines), "t")
    assert not result.won
    assert result.fault.startswith(f"t, line {line}: ")
    assert complaint in result.fault


@pytest.mark.parametrize("seed", range(6))
def test_wire_simulator_and_transcript_agree(seed):
    board = generate("random", 3 * seed, 0.3, seed) if seed else Board(("...",) * 3, (1, 1), (1, 1))
    seeds, choices = game_seeds(seed, board), bytearray()
    result = simulate.play(board, Uniform(), seeds, record=choices.append)
    transcript = transcript_text(board, turns_of(board, seeds.dice_key, choices))
    assert replay(transcript, "t").won
    heard, answers = [], iter(spoken(transcript, ">"))
    judged, last = judge_game(
        board,
        seeds.dice_key,
        10**6,
        lambda message: heard.append(message) or next(answers).encode(),
    )
    assert judged == result
    assert b"".join([*heard, last]).decode().splitlines() == spoken(transcript, "<")

    for separator in ("\n", " ", "\r\n\t "):
        said, judge = [], separator.join(spoken(transcript, "<")).encode()
        play_as_bot(lambda _: Uniform(), seeds.player, OneByteAtATime(judge), said.append)
        assert said == spoken(transcript, ">")


class OneByteAtATime(io.BytesIO):
    def read1(self, size):
        return super().read1(1)


class Builder:
    def choose_coin(self, state):
        return "COIN2"

    def choose_die(self, state, action):
        return "DICE1"


@pytest.mark.parametrize(
    ("rest", "complaint"),
    [
        ("RAM\n", "line 9: expected PLACE or REMOVE"),
        ("PLACE\nNE\n", "line 10: expected N, S, W or E"),
        ("PLACE\nW\n2 2\n", "line 11: .* the rules give 1 5"),
        ("PLACE\n", "it ends where the direction"),
    ],
)
def test_the_bot_reports_a_judge_that_breaks_the_rules(sample, rest, complaint):
    with pytest.raises(InputError, match=complaint):
        play_as_bot(lambda _: Builder(), 0, io.BytesIO(sample.read_bytes() + rest.encode()), len)


def test_cells_of_three_digits():
    board, heard = Board(("." * 120,) * 120, (2, 2), (100, 109)), []
    answers = itertools.cycle([b"COIN1", b"DICE2"])
    judge_game(board, 5, 31, lambda message: heard.append(message) or next(answers))
    expected = transcript_text(board, turns_of(board, 5, [1] * 30))
    assert b"".join(heard[:-1]).decode().splitlines() == spoken(expected, "<")
