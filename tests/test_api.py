import inspect
import subprocess
import sys

import pytest

import mazekit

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


def test_bad_arguments_are_input_errors():
    class Local:
        pass

    for strategies, flags, complaint in (
        ([Local], {}, "top of a .py file"),
        ([], {}, "no strategies"),
        (["random"], {"games": 0}, "games must be a whole number"),
    ):
        with pytest.raises(mazekit.InputError, match=complaint):
            mazekit.run_tournament(strategies, **flags)


def test_the_docs_list_the_whole_public_api(root):
    page = (root / "docs/python.md").read_text()
    for name in mazekit.__all__:
        assert f"`{name}" in page
        if inspect.isfunction(member := getattr(mazekit, name)):
            assert all(parameter in page for parameter in inspect.signature(member).parameters)
