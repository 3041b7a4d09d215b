import shlex
import signal

import numpy as np
import pytest
import yaml
from click.testing import CliRunner

from mazekit import Board, GameResult, Outcome, generate, read_board
from mazekit.cli.group import maze
from mazekit.generators.layouts import Stream
from mazekit.tournaments.adversarial.breeding import Breeder, is_near_copy
from mazekit.tournaments.adversarial.result import LostGame
from mazekit.tournaments.adversarial.search import Evolution, SearchBudget, Shrinker
from mazekit.tournaments.analysis.figures import amount

ADVERSARIAL = "gen", "--kind", "adversarial", "--out", "found"

FLAWED = """
from mazekit.strategies.simple import Greedy

class Dawdler(Greedy):
    '''Wastes 600 queries when the target is in the top row's left half.'''
    def choose_coin(self, state):
        choice, (row, column) = super().choose_coin(state), state.target
        return "COIN2" if row == 1 and column <= 3 and state.queries < 600 else choice

class Brittle(Greedy):
    '''Crashes on a board that starts with blocks in both top corners.'''
    def choose_coin(self, state):
        assert state.queries or not (state.is_block(1, 1) and state.is_block(1, state.size))
        return super().choose_coin(state)
"""


class NoisyScorer:
    """Scores as noisy as real games, whose mean is known."""

    def __init__(self):
        self.random, self.games = np.random.default_rng(0), 0

    @property
    def queries_played(self):
        return 100 * self.games

    @staticmethod
    def mean(board):
        return 1 + 10 * board.density * board.target[0] / board.size

    def scores(self, trials):
        self.games += sum(len(repeats) for _, repeats in trials)
        return [self.random.exponential(self.mean(b), len(repeats)) for b, repeats in trials]


@pytest.mark.parametrize("budget", [1, 2, 7, 50, 700])
def test_the_search_keeps_to_any_budget(budget):
    scorer = NoisyScorer()
    assert isinstance(Evolution(Breeder(6, Stream(0)), scorer, SearchBudget(budget)).run(), Board)
    assert 0 < scorer.games <= budget


def test_long_games_use_up_a_budget_of_queries():
    scorer = NoisyScorer()
    Evolution(Breeder(6, Stream(0)), scorer, SearchBudget(10_000, queries=200_000)).run()
    assert 180_000 < scorer.queries_played <= 200_000


def test_the_search_climbs_through_noise():
    best = Evolution(
        Breeder(12, Stream(1), from_random=True), NoisyScorer(), SearchBudget(10_000)
    ).run()
    assert NoisyScorer.mean(best) > 9


def test_a_turned_board_is_a_near_copy():
    board = generate("random", 10, 0.5)
    mirrored = Board(board.rows[::-1], *[(11 - board.start[0], board.start[1])] * 2)
    assert is_near_copy(board, mirrored)
    assert not is_near_copy(board, generate("random", 10, 0.5, seed=1))


def test_shrinking_leaves_only_the_blocks_that_matter():
    crash = GameResult(0, Outcome.CRASHED)

    class TwoBlocks:
        def until_loss(self, trials):
            hits = (b for b, _ in trials if b.rows[2][3] == b.rows[7][1] == "#")
            return next((LostGame(board, 0, crash) for board in hits), None)

    board = Board((".." + "#" * 7, *["#" * 9] * 8), (1, 1), (1, 2))
    assert (
        "".join(Shrinker(LostGame(board, 0, crash), TwoBlocks()).run().board.rows).count("#") == 2
    )


@pytest.mark.slow
def test_it_finds_a_planted_flaw_by_regret(invoke, tmp_path):
    (tmp_path / "flawed.py").write_text(FLAWED)
    flags = "--against", "flawed.py:Dawdler", "--regret", "greedy", "--size", 7, "--budget", 1000
    invoke(*ADVERSARIAL, *flags)
    board, facts = found_in(tmp_path / "found")
    assert board.target in [(1, 1), (1, 2), (1, 3)]
    assert facts["board"]["regret"]["low"] > 300 > facts["random_boards"]["regret"]["value"]


def found_in(folder):
    (path,) = folder.glob("*.txt")
    return read_board(path), yaml.safe_load(path.with_suffix(".yaml").read_text())


def test_a_crash_is_shrunk_and_saved_with_its_replay(invoke, tmp_path):
    (tmp_path / "it's flawed.py").write_text(FLAWED)
    flags = "--against", "it's flawed.py:Brittle", "--size=8", "--budget=1000", "--jobs=1"
    told = invoke(*ADVERSARIAL[:3], "--out=-a b", *flags)
    board, facts = found_in(tmp_path / "-a b")
    assert board.text().count("#") == 2
    assert facts["failure"]["replay"] in told
    assert "crashed" in invoke(*shlex.split(facts["failure"]["replay"])[1:], code=1)


@pytest.mark.parametrize("density", [0, 0.03, 0.4, 1])
def test_every_board_of_a_search_keeps_its_density(density):
    class Watching(NoisyScorer):
        def scores(self, trials):
            assert {board.text().count("#") for board, _ in trials} == {round(density * 62)}
            return super().scores(trials)

    first = Evolution(Breeder(8, Stream(0), density=density), Watching(), SearchBudget(900)).run()
    breeder = Breeder(8, Stream(0), density=density, unlike=[first])
    assert Evolution(breeder, Watching(), SearchBudget(900)).run() != first


def test_a_search_from_boards_tries_them_all_and_loses_none_that_is_best():
    starts = [generate("random", 9, 0.2, index=index) for index in range(100)]

    class OneIsHard(NoisyScorer):
        @staticmethod
        def mean(board):
            return 1000 if board == starts[77] else 1

    breeder = Breeder(9, Stream(0), starting_boards=starts)
    assert Evolution(breeder, OneIsHard(), SearchBudget(700)).run() == starts[77]


def test_the_result_says_why_a_board_is_hard(invoke, tmp_path):
    (tmp_path / "wasteful.py").write_text(
        "from mazekit.strategies.simple import Greedy\n"
        "class Builder(Greedy):\n"
        "    def choose_coin(self, state):\n"
        "        choice = super().choose_coin(state)\n"
        "        return 'COIN2' if state.queries % 8 else choice\n"
    )
    invoke("gen", "--kind=rooms", "--size=6", "--count=3", "--out=mine")
    flags = "--against=wasteful.py:Builder", "--budget=100", "--jobs=1"
    told = invoke(*ADVERSARIAL, *flags, "--boards", *(tmp_path / "mine").iterdir(), "--density=0.2")
    board, facts = found_in(tmp_path / "found")
    assert (board.size, board.text().count("#")) == (6, 7)
    parts = "board", "champion", "random_boards", "starting_boards"
    means = {part: facts[part]["mean_queries"]["value"] for part in parts}
    assert all(amount(mean) in told for mean in means.values())
    assert means["board"] > 3 * means["champion"]
    assert facts["dearest_mistake"]["kind"] == "coin2"
    assert "built instead of moving" in told
    assert "only the sizes 6" in invoke(*ADVERSARIAL, *flags, "--boards=mine", "--size=7", code=2)
    quick = "--strategy=greedy", "--games=1", "--jobs=1", "--no-report"
    assert "skipped" not in invoke("tournament", "--boards=found", *quick)


@pytest.mark.slow
def test_boards_differ_and_do_not_depend_on_jobs(invoke, tmp_path):
    flags = "--against", "random", "--size", 5, "--budget", 600, "--count", 3
    printed = CliRunner().invoke(maze, list(map(str, [*ADVERSARIAL[:3], *flags, "--jobs=1"])))
    told = invoke(*ADVERSARIAL, *flags, "--jobs", 2)
    paths = sorted((tmp_path / "found").glob("*.txt"))
    assert printed.stdout == "".join(path.read_text() for path in paths)
    assert printed.stderr == told
    assert told.count("fresh dice") == 3
    a, b, c = map(read_board, paths)
    assert not any(is_near_copy(*pair) for pair in ((a, b), (a, c), (b, c)))
    assert "exists" in invoke(*ADVERSARIAL, *flags, code=2)


def test_ctrl_c_keeps_the_best_so_far(start_maze, wait_until, tmp_path):
    (tmp_path / "counted.py").write_text(
        "from mazekit.strategies.simple import Greedy\n"
        "class Counted(Greedy):\n"
        "    def __init__(self): open('games', 'a').write('.')\n"
    )
    games = tmp_path / "games"
    search = start_maze(
        *ADVERSARIAL, "--against", "counted.py:Counted", "--budget", 30_000, "--size", 5
    )
    wait_until(lambda: games.exists() and games.stat().st_size > 400)
    search.send_signal(signal.SIGINT)
    assert search.wait() == 130
    (path,) = (tmp_path / "found").glob("*.txt")
    assert read_board(path).size == 5
