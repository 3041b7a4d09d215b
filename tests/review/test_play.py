"""`maze play` of a run's games, and `--continue-with`."""

import contextlib
import shutil
from pathlib import Path

import pytest

from mazekit import Board
from mazekit.game.state import State
from mazekit.game.turn import advance
from mazekit.protocol.transcript import replay

BESIDE_THE_TARGET = Board((".....",) * 5, (3, 3), (3, 2))
PLAYERS = """
class Builder:
    def choose_coin(self, state):
        return "COIN2"

    def choose_die(self, state, action):
        return "DICE1"

class Wrong(Builder):
    def choose_die(self, state, action):
        return "DICE1" if state.queries < 2 else "DICE3"
"""


@pytest.fixture(scope="module")
def original(run_maze, tmp_path_factory):
    """A folder with a run of one entrant, which soon puts a block on the target."""
    with contextlib.chdir(folder := tmp_path_factory.mktemp("original")):
        Path("b.txt").write_text(BESIDE_THE_TARGET.text())
        Path("p.py").write_text(PLAYERS)
        options = "--boards=b.txt", "--max-queries=3000", "-j1", "--no-report", "--out=run"
        run_maze("tournament", "--strategy=old=p.py:Builder", "--games=3", *options)
    return folder


@pytest.fixture
def stored(original):
    shutil.copytree(original, ".", dirs_exist_ok=True)


def turns_in(file):
    found = replay(Path(file).read_text(), file)
    assert found.fault is None
    return found.turns


@pytest.mark.parametrize("player", ["champion", "p.py:Builder", "solution.py"])
def test_another_player_goes_on_from_a_block_on_the_target(stored, run_maze, root, player):
    shutil.copy(root / "examples" / "solution.py", ".")
    run_maze("play", "b", "--run=run", "--transcript=old", code=1)
    old, state = turns_in("old"), State(BESIDE_THE_TARGET)
    while not state.is_block(3, 3):
        turn = old[state.queries]
        advance(state, turn.action, turn.die, turn.direction)
    before, is_same = state.queries, "Builder" in player
    options = "--run=run", "--query", before + 1, "--continue-with", player, "--transcript=new"
    text = run_maze("play", "b", *options, code=int(is_same)).stdout
    new = turns_in("new")
    assert new[:before] == old[:before] and (new == old) == is_same
    assert text.startswith(f"{player} from query {before + 1} on b: ")
    assert f"{len(new)} queries" in text.splitlines()[0] and " P X " in text
    assert "The original game, old: query-limit after 3000 queries" in text


def test_a_fault_after_the_handover_is_counted_from_the_games_start(stored, run_maze):
    options = "--query=11", "--continue-with=p.py:Wrong", "--transcript=t"
    text = run_maze("play", "b", "--run=run", *options, code=1).stdout
    assert "protocol-error after 12 queries: query 13:" in text
    assert "DICE3" in run_maze("replay", "t", code=1).stdout


def test_the_query_that_a_fault_names_can_be_shown(stored, run_maze):
    Path("q.py").write_text(PLAYERS.replace('return "COIN2"', "return 1 / 0"))
    for player, query in (("p.py:Wrong", 3), ("q.py:Builder", 1)):
        game = "play", "b.txt", player, "--html=game.html", "--query"
        shown = run_maze(*game, query, code=1).stdout
        assert f"query {query}: expected" in shown and f"Before query {query} " in shown
        assert f"no query {query + 1}" in run_maze(*game, query + 1, code=2).stderr
    game = "play", "b.txt", "p.py:Builder", "--max-queries=5", "--query=6"
    assert "no query 6" in run_maze(*game, code=2).stderr


def test_a_lost_game_goes_on_from_the_query_that_it_never_finished(stored, run_maze):
    game = "play", "b.txt", "p.py:Wrong", "--continue-with=champion", "--query"
    assert "It did not finish this query." in run_maze(*game, 3).stdout
    assert "no query 4: the game has 2" in run_maze(*game, 4, code=2).stderr
    assert "needs --query" in run_maze(*game[:-1], code=2).stderr


def test_a_file_goes_on_as_it_is_today_and_a_name_as_the_run_has_it(run_maze, root):
    shutil.copy(root / "examples" / "solution.py", "sol.py")
    Path("b.txt").write_text(BESIDE_THE_TARGET.text())
    options = "--boards=b.txt", "--games=1", "-j1", "--no-report", "--out=run"
    run_maze("tournament", "sol.py", "--strategy=named=random", *options)
    Path("sol.py").write_text("raise SystemExit('the new version')")
    game = "play", "b", "--run=run", "--query=1", "--continue-with"
    assert "the new version" in run_maze(*game, "sol.py", code=1).stderr
    assert "With the same dice, named: solved" in run_maze(*game, "named").stdout


def test_a_run_shows_its_only_entrants_game_even_if_fewer_are_now_asked_for(stored, run_maze):
    before = run_maze("play", "b", "--run=run", "--repeat=2", "--transcript=-", code=1)
    run_maze("tournament", "--resume", "--out=run", "--games=1", "-j1", "--no-report")
    assert "does not hold" in run_maze("play", "b", "--run=run", "--repeat=3", code=1).stderr
    after = run_maze("play", "b", "--run=run", "--repeat=2", "--transcript=-", code=1)
    assert after.stdout == before.stdout and after.stderr.startswith("old on b:")


def test_a_live_game_in_a_copied_folder_says_whose_player_it_is(stored, original, run_maze):
    assert str(original) in run_maze("play", "b", "--run=run", "--live", code=1).stderr


def test_a_project_needs_no_arguments(run_maze, tallied):
    Path("p.py").write_text(PLAYERS)
    assert "only a project" in run_maze("review", code=2).stderr
    Path("maze.yaml").write_text("solution: p.py:Builder\nmax_queries: 9\nsize: 5\ndensity: 0\n")
    assert "p.py:Builder on n10-d0.3-000: query-limit after 9" in run_maze("play", code=1).stdout
    assert "no finished run of p.py:Builder" in run_maze("review", code=2).stderr
    for games in (2, 1):
        run_maze("tournament", "--games", games, "-j1", "--no-report", "--out", f"runs/{games}")
    done = run_maze("review")
    assert "runs/1" in done.stderr and done.stdout.startswith("Review of p.py:Builder\n")


def test_a_source_file_alone_is_the_strategy(run_maze, root):
    shutil.copy(root / "examples" / "solution.py", "sol.py")
    assert run_maze("play", "sol.py").stdout.startswith("sol.py on n10-d0.3-000: solved")
    assert "once" in run_maze("play", "b", "sol.py", "--strategy=random", code=2).stderr


def test_only_a_player_from_outside_the_run_gets_the_hint_to_name_one(run_maze):
    flags = "--size", 5, "--density", 0, "--games", 1, "--jobs", 1, "--no-report"
    game = "play", "n5-d0-000", "--max-queries", 1, "--run"
    for run, players in (("one", ["greedy"]), ("two", ["greedy", "random"])):
        run_maze("tournament", *players, *flags, "--out", run)
        said = run_maze(*game, run, code=None).stderr
        assert "does not hold this game" in said
        assert ("Name one of the run's entrants" in said) == (run == "two")
