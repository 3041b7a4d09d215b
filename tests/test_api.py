import csv
import inspect
import random
import re
import runpy
import subprocess
import sys

import pytest

import mazekit
from mazekit.api.tournaments import RunOptions
from mazekit.game.board_file import parse_board

SCRIPT = """
import mazekit

class Mine:
    def choose_coin(self, state): return state.rng.choice(list(mazekit.Coin))
    def choose_die(self, state, action): return mazekit.Die.DICE2

if __name__ == "__main__":
    board = mazekit.generate("rooms", 7)
    (mine,) = mazekit.run_tournament([Mine], boards=[board], games=4, seed=2).standings
    games = [mazekit.play(board, Mine, seed=2, repeat=repeat).queries for repeat in range(4)]
    print(mine.strategy, mine.mean_queries == sum(games) / 4)
"""


def test_a_script_can_enter_its_own_class(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path) == b"Mine True\n"
    assert [path.name for path in tmp_path.iterdir()] == ["script.py"]


@pytest.mark.parametrize(
    ("strategies", "flags", "complaint"),
    [
        ([], {}, "no strategies"),
        ([3], {}, "choose_coin"),
        (["random"], {"games": 0}, "games must be a whole number"),
        (["random"], {"density": 30}, "density must be a number from 0 to 1"),
        (["random"], {"size": [5, "big"]}, "size must be N"),
        (["random"], {"boards": [7]}, "must be a path"),
        (["random"], {"suite": ["quick"]}, "suite must be text"),
    ],
)
def test_bad_arguments_are_input_errors(strategies, flags, complaint):
    with pytest.raises(mazekit.InputError, match=complaint):
        mazekit.run_tournament(strategies, **flags)


def test_a_number_is_the_same_however_it_is_written():
    board = mazekit.generate("random", 9)
    expected = mazekit.record_game(board, "greedy", seed=1000, repeat=2)
    assert mazekit.record_game(board, "greedy", seed=1e3, repeat=2.0, max_queries=1e6) == expected
    assert mazekit.generate("random", 9.0, 0.3, 1e3, 1.0) == mazekit.generate(
        "random", 9, 0.3, 1000, 1
    )
    assert mazekit.load_suite("quick", 1e3) == mazekit.load_suite("quick", 1000)
    with pytest.raises(mazekit.InputError, match="size must be"):
        mazekit.generate("random", 9.5)


def test_a_class_that_uses_the_global_generator_plays_the_tournaments_game(cases, tmp_path):
    board, plain = (
        mazekit.generate("random", 6),
        runpy.run_path(cases / "faults/players.py")["Plain"],
    )
    entrants = {"plain": f"{cases}/faults/players.py:Plain"}
    mazekit.run_tournament(entrants, boards={"b": board}, games=2, out=tmp_path, jobs=1)
    before = random.getstate()
    assert mazekit.record_game(board, plain, repeat=1) == mazekit.open_run(tmp_path).game(
        "plain", "b", 1
    )
    assert random.getstate() == before


def test_a_games_moves_lead_to_its_end():
    game = mazekit.record_game(mazekit.generate("rooms", 8), "greedy")
    state = mazekit.State(game.board)
    for move in game.moves:
        state = state.after(move.action, move.direction)
        assert (state.pawn, state.won) == (move.pawn, move.won)
    assert (state.won, state.queries) == (True, game.result.queries)
    assert game._repr_html_().startswith("<iframe")


def test_the_exact_optimum_of_a_position(cases):
    with (cases / "game/optimum.tsv").open() as file:
        row = next(csv.DictReader(file, delimiter="\t"))
    board = parse_board(row["board"])
    assert mazekit.exact_optimum(board) == pytest.approx(float(row["optimum"]), abs=0.005)
    assert mazekit.exact_optimum(mazekit.State(board)) == mazekit.exact_optimum(board)
    with pytest.raises(mazekit.InputError, match="5"):
        mazekit.exact_optimum(mazekit.generate("empty", 6))


def test_a_runs_games_are_the_columns_of_its_csv(tmp_path, rows_of_csv):
    flags = {"size": 5, "games": 2, "max_queries": 99, "jobs": 1, "label": "first"}
    leaderboard = mazekit.run_tournament(["random", "greedy"], out=tmp_path, **flags)
    run = mazekit.open_run(tmp_path)
    rows = [dict(zip(run.games, row, strict=True)) for row in zip(*run.games.values(), strict=True)]
    kinds = {"repeat": int, "queries": int, "size": int, "density": float}
    kinds["measured_density"] = float
    stored = [{k: kinds.get(k, str)(v) for k, v in row.items()} for row in rows_of_csv("games.csv")]
    assert (rows, run.leaderboard, run.label) == (stored, leaderboard, "first")
    assert run.boards.items() <= mazekit.load_suite("quick").items()


def documented_parameters(page, name):
    """From the one place where the manual writes the call out in full."""
    (call,) = re.findall(rf"^\| `{name}\((.*?)\)`", page, re.MULTILINE)
    return [part.partition("=")[0].strip() for part in call.split(",") if part]


def test_the_docs_list_the_whole_public_api(root):
    page = (root / "docs/python.md").read_text()
    manual = "".join(path.read_text() for path in (root / "docs").rglob("*.md"))
    for name in mazekit.__all__:
        assert re.search(rf"`{name}[`(]", page), name
        if inspect.isfunction(member := getattr(mazekit, name)):
            parameters = list(inspect.signature(member).parameters.values())
            names = [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
            keywords = [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]
            keywords += [f"**{p.name}" for p in parameters if p.kind is p.VAR_KEYWORD]
            assert documented_parameters(manual, name) == names + ["*"] * bool(keywords) + keywords
    for option in RunOptions.__annotations__:
        assert f"`{option}`" in manual, option


def test_no_replay_is_offered_from_a_folder_that_is_deleted(capsys, tmp_path):
    options = {"kind": "random", "size": 5, "count": 1, "games": 1, "jobs": 1}
    for out in (None, tmp_path):
        mazekit.run_tournament(["exec:true"], out=out, **options)
        said = capsys.readouterr().err
        assert "repeat 0: crashed" in said
        assert ("maze play" in said) == bool(out)
