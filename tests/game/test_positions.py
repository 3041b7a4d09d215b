import pickle
import random
import sys

import pytest

import mazekit
from mazekit import Action, Board, Direction, InputError, Outcome, State, generate, record_game
from mazekit.game.board_file import parse_board
from mazekit.game.seeds import draws, game_seeds
from mazekit.protocol.transcript import replay

OPEN = Board(("....",) * 4, (1, 2), (1, 1))
COVERED = State(OPEN).after("PLACE", "E")


def test_equal_positions_have_equal_keys():
    start = State(OPEN)
    undone = COVERED.after("REMOVE", "E")
    assert undone != start
    assert {start.key, undone.key, State(OPEN, seed=5).key} == {start.key}
    others = [Board(OPEN.rows, (1, 3), (1, 1)), Board((".....",) * 5, (1, 2), (1, 1))]
    states = [start, COVERED, start.after("SLIDE", "S"), *map(State, others)]
    assert len({state.key for state in states}) == len(states)


def test_a_won_state_stays_won():
    won = State(Board(OPEN.rows, (1, 4), (1, 1))).after("SLIDE", "E")
    for action in Action:
        later = won.after(action, "S")
        assert (later.won, later.key, later.queries) == (True, won.key, 1)
    assert mazekit.play(won, "random") == mazekit.GameResult(0, Outcome.SOLVED)


def test_words_index_the_evaluators_arrays():
    evaluator, game = mazekit.Evaluator(), record_game(OPEN, "greedy")
    outcomes = evaluator.position(OPEN).outcomes
    assert (
        outcomes[Action.RAM, Direction.SE] == outcomes[Action.RAM][Direction.SE] == outcomes[1, 7]
    )
    of_game = evaluator.game(OPEN, game.moves).outcomes
    assert of_game[0, Action.PLACE, Direction.E] == of_game[0, 2, 3]


def test_a_state_plays_as_its_board_does():
    assert record_game(State(OPEN), "greedy", seed=3) == record_game(OPEN, "greedy", seed=3)


@pytest.mark.parametrize("form", ["built-in", "class", "program"])
def test_a_game_starts_with_a_block_on_the_target(form, tmp_path):
    (tmp_path / "p.py").write_text("from mazekit.strategies.simple import Uniform\n")
    player = {
        "built-in": "random",
        "class": f"{tmp_path}/p.py:Uniform",
        "program": f"exec:{sys.executable} -m mazekit bot random",
    }[form]
    game = record_game(COVERED, player)
    assert game.result.outcome is Outcome.SOLVED
    state = COVERED
    for move in game.moves:
        state = state.after(move.action, move.direction)
    assert state.won
    assert (state.queries, COVERED.queries) == (1 + game.result.queries, 1)
    assert replay(game.transcript(), "game").won
    with pytest.raises(InputError, match="target 1 2 is on a block"):
        parse_board(game.board.text())


def test_a_continued_game_can_have_the_dice_that_were_to_come():
    seeds = game_seeds(0, OPEN)
    assert (draws(seeds.after(7).dice_key, range(5)) == draws(seeds.dice_key, range(7, 12))).all()


@pytest.mark.parametrize("name", ["greedy", "markov", "champion"])
def test_a_built_in_answers_the_same_whatever_it_was_asked_before(name):
    adviser, rng = mazekit.strategy(name), random.Random(0)
    states = [COVERED, *(State(generate("random", size, seed=size)) for size in (5, 8, 8, 12))]
    states += [state.after(action, "S") for state in states for action in ("PLACE", "RAM")]
    questions = [(state, action) for state in states for action in (None, *Action)]

    def ask(player, state, action):
        return player.choose_die(state, action) if action else player.choose_coin(state)

    alone = {question: ask(mazekit.strategy(name), *question) for question in questions}
    rng.shuffle(questions)
    assert {question: ask(adviser, *question) for question in questions} == alone
    board = generate("rooms", 9)
    for player in (adviser, adviser, pickle.loads(pickle.dumps(adviser))):
        assert record_game(board, player).moves == record_game(board, name).moves


def test_a_built_in_from_python_enters_under_its_own_name():
    players = [mazekit.strategy(name) for name in ("greedy", "random")]
    result = mazekit.run_tournament(players, boards=OPEN, games=1, jobs=1)
    assert {row.strategy for row in result.standings} == {"greedy", "random"}


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda: mazekit.strategy("gredy"), "did you mean 'greedy'"),
        (lambda: mazekit.strategy("exec:ls"), "no built-in"),
        (lambda: mazekit.strategy("markov:horizon=0"), "out of range"),
        (lambda: mazekit.strategy("greedy").choose_coin(OPEN), "expected a State"),
        (lambda: mazekit.strategy("greedy").choose_die(COVERED, "N"), "action is one of"),
        (lambda: parse_board("type octile\nheight 3\nwidth 3\nmap\n@@@\n...\n"), "1: .*MovingAI"),
        (lambda: parse_board("P1 grid\nXX.\n...\n"), "line 3: .* from 'P1 grid' on"),
    ],
)
def test_a_mistake_is_named(mistake, complaint):
    with pytest.raises(InputError, match=complaint):
        mistake()
