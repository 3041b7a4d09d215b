"""The review of one game, by `review`, `play`, `replay` and the hint."""

import re

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mazekit import Board, State, generate
from mazekit.game.seeds import game_seeds
from mazekit.game.trace import trace_of_choices, trace_of_turns
from mazekit.game.turn import advance, turns_of
from mazekit.game.words import ACTIONS
from mazekit.optimum.table import advise
from mazekit.tournaments.review.decisions import ESTIMATE_NOISE, situations_of
from mazekit.tournaments.review.game import review_game
from mazekit.tournaments.review.loops import loops_of
from mazekit.tournaments.review.position_text import drawing_of

SMALL = Board(("....", ".#..", "....", "..#."), (2, 3), (4, 1))
EMPTY = Board(("." * 7,) * 7, (4, 4), (1, 1))


def cells(size):
    return st.tuples(st.integers(1, size), st.integers(1, size))


@pytest.fixture
def play(run_maze, tmp_path):
    def play(board, strategy, *more, code=0, stdin=""):
        (tmp_path / "board.txt").write_text(board.text())
        words = "board.txt", "--strategy", strategy, "--transcript", "game.interaction", *more
        return run_maze("play", *words, code=code, stdin=stdin).stdout

    return play


@pytest.mark.parametrize("queries", [0, 300, 300_000])
def test_a_trace_is_the_game_that_the_rules_give(queries):
    board = Board(("." * 12,) * 6 + ("#.#..#.##..#",) * 6, (1, 1), (7, 2))
    choices = bytes(query * query % 7 % 4 for query in range(queries))
    trace, state = trace_of_choices(board, 2**63 + 5, choices), State(board)
    turns = list(turns_of(board, 2**63 + 5, choices[:300]))
    for query, turn in enumerate(turns):
        before = trace.part(query, query + 1).state_before(0)
        assert (before.rows, before.pawn, before.queries) == (state.rows, state.pawn, query)
        advance(state, turn.action, turn.die, turn.direction)
    again = trace_of_turns(board, turns)
    for name in ("actions", "dice", "directions", "flips"):
        assert np.array_equal(getattr(again, name), getattr(trace, name)[:300])


def test_with_a_table_the_account_is_exact(play, review, solve):
    solve(SMALL)
    play(SMALL, "random")
    found, advice = review("game.interaction"), advise(SMALL)
    assert found["exact"] and found["expected"] == pytest.approx(advice.optimum, abs=0.01)
    assert found["queries"] == len(found["moves"]) > 10
    total = found["expected"] + found["cost"] - found["luck"]
    assert total == pytest.approx(found["queries"], abs=0.002 * found["queries"])
    first = found["moves"][0]
    worths = {action: min(dice.values()) for action, dice in advice.prospects.items()}
    coin = np.mean(
        [worths[a] for a in worths if (a in ("SLIDE", "RAM")) == (first["coin"] == "COIN1")]
    )
    die = advice.prospects[first["action"]][first["die"]] - worths[first["action"]]
    assert first["cost"] == pytest.approx(coin - advice.optimum + die, abs=0.01)


def test_perfect_play_makes_no_mistake(play, review, solve):
    solve(SMALL)
    assert "0 mistakes" in play(SMALL, "optimal", "--review")
    found = review("game.interaction")
    assert found["mistakes"] == [] and found["cost"] < 0.01
    assert found["moves"][-1]["luck"] > 0


def test_an_estimate_adds_up_with_its_revisions_and_ignores_noise(play, review):
    play(generate("random", 10, 0.1, 3), "greedy", "--max-queries", 60, code=1)
    found = review("game.interaction")
    total = found["expected"] + found["cost"] - found["luck"] + found["revision"]
    assert not found["exact"] and not found["won"]
    assert total - found["remaining"] == pytest.approx(60)
    assert sum(move["cost"] for move in found["moves"]) == pytest.approx(found["cost"])
    clear = [m for m in found["moves"] if m["cost"] > 2 * ESTIMATE_NOISE * m["expected"]]
    assert clear and all(move["mistakes"] for move in clear)
    assert any(move["cost"] and not move["mistakes"] for move in found["moves"])
    for mistake in found["mistakes"]:
        noise = ESTIMATE_NOISE * found["moves"][mistake["query"] - 1]["expected"]
        assert mistake["expected_as_chosen"] - mistake["expected"] > noise


def test_play_replay_and_review_print_the_same_review(play, run_maze):
    played = play(SMALL, "greedy", "--review").split("\n\n")[1:]
    assert re.match(r"\d+ mistakes? cost [\d.]+ queries, by the champion's estimate", played[0])
    assert played[-1].split()[:7] == ["query", "pawn", "coin", "die", "expected", "cost", "luck"]
    for words in (("replay", "--review"), ("review",)):
        assert run_maze(*words, "game.interaction").stdout.split("\n\n")[1:] == played


def test_a_loop_is_named_and_a_budget_is_owned_up_to(play, review, run_maze):
    text = play(EMPTY, "mover", "--max-queries", 500, "--review", code=1)
    assert "There is a loop of 4" in text and " in 4 positions" in text
    found = review("game.interaction", "--budget", 40)
    assert (found["queries"], found["reviewed_queries"], len(found["moves"])) == (500, 40, 40)
    assert "the first of 500" in run_maze("review", "game.interaction", "--budget", 40).stdout


def test_waiting_for_a_die_is_no_loop():
    trace = trace_of_choices(EMPTY, 1, bytes(150))
    assert loops_of(trace, np.zeros(150)) == []
    assert [loop.positions for loop in loops_of(trace, np.ones(150))] == [4]


@pytest.mark.parametrize(
    ("rows", "start", "sides"),
    [
        (
            EMPTY.rows,
            (1, 1),
            ["over 2 cells from the target", "in the open", "with no winning move"],
        ),
        (
            ("#######", "#.#####", "##.####", "###.###", *["#######"] * 3),
            (2, 2),
            ["within 2 cells of the target", "among many blocks", "when a move could win"],
        ),
    ],
)
def test_situations(rows, start, sides):
    decisions = review_game(trace_of_choices(Board(rows, (4, 4), start), 0, b"\2")).decisions
    situations = situations_of(decisions, np.zeros(1, bool))
    assert [side for side, (is_on,) in situations.items() if is_on][:3] == sides


@given(st.integers(3, 40).flatmap(lambda size: st.tuples(st.just(size), cells(size), cells(size))))
def test_a_drawing_shows_the_pawn_and_the_target_under_their_numbers(case):
    size, pawn, target = case
    assume(pawn != target)
    *lines, where = drawing_of(State(Board(("." * size,) * size, target, pawn)))
    heads = [line for line in lines if not set(line) & set(".~")]
    assert len(lines) - len(heads) <= 12 and where.startswith("pawn {} {}".format(*pawn))
    for symbol, cell in (("P", pawn), ("T", target)):
        (line,) = [line for line in lines if symbol in line]
        column = "".join(head[line.index(symbol) :][:1] for head in heads)
        assert (int(line.split()[0]), int(column)) == cell


def test_the_docs_diagram_follows_the_rules(root):
    text = (root / "docs" / "game.md").read_text()
    lines = re.findall(r"^([A-Z]+) +((?:[P.#] ){7}) +((?:[P.#] ?){7})", text, re.MULTILINE)
    assert [action for action, _, _ in lines] == list(ACTIONS)
    for action, before, after in lines:
        rows = before.replace(" ", "").replace("P", "."), *["." * 7] * 6
        state = State(Board(rows, (7, 7), (1, 1))).after(action, "E")
        assert drawing_of(state)[1].split()[1:] == after.split()


def test_a_game_that_starts_on_the_target(play, review):
    play(Board(SMALL.rows, (1, 1), (1, 1)), "random", "--review", "--html", "game.html")
    found = review("game.interaction")
    assert [found[key] for key in ("queries", "expected", "cost", "luck", "moves")] == [0] * 4 + [
        []
    ]


def test_a_wrong_line_ends_the_review(review, sample):
    text = sample.with_suffix(".interaction").read_text()
    found = review("-", code=1, stdin=text.replace("<RAM", "<PLACE", 1))
    assert "standard input, line" in found["fault"] and found["queries"] < 10


def test_a_query_beyond_the_game_is_refused(run_maze, sample):
    words = "replay", sample.with_suffix(".interaction"), "--query"
    assert "Before query 10" in run_maze(*words, 10).stdout
    assert "no query 11: the game has 10" in run_maze(*words, 11, code=2).stderr


def test_a_hint_gives_the_best_choice_and_costs_no_query(play, solve):
    solve(SMALL)
    advice = advise(SMALL)
    text = play(SMALL, "human", code=1, stdin=f"h {advice.coin} ? q")
    choice = 2 * (advice.coin == "COIN2")
    action = next(turns_of(SMALL, game_seeds(0, SMALL).dice_key, [choice])).action
    assert f"Best: {advice.coin}, then" in text and "by exact values" in text
    assert f"Best for {action}: {advice.dice[action]}" in text
    assert "unfinished after 0 queries" in text
