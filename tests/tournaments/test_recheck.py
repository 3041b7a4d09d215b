"""A change that no fingerprint sees is found by playing stored games again."""

import shutil
import subprocess
from pathlib import Path

import pytest

from mazekit import InputError, generate, run_tournament

# The environment is in no fingerprint.
PLAYERS = """
import os, time

class Biased:
    def __init__(self):
        self.bias = self.choose_bias()
    def choose_bias(self): return int(os.environ["BIAS"])
    def choose_coin(self, state): return "COIN1" if state.rng.randrange(self.bias) else "COIN2"
    def choose_die(self, state, action): return "DICE2"

class ByTheClock(Biased):
    def choose_bias(self): return 2 + int(time.time()) % 50

class Upgraded(Biased):
    def choose_bias(self):
        with open("starts.log", "a") as log:
            log.write(".")
            return 2 if log.tell() < 15 else 5
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "players.py").write_text(PLAYERS)
    boards = [generate("random", 8, index=index) for index in range(6)]
    return lambda name, **flags: run_tournament(
        [f"players.py:{name}"], boards=boards, out="run", jobs=1, max_queries=300, **flags
    )


def test_a_resume_refuses_a_player_that_plays_other_games(run, monkeypatch, data_files, capsys):
    monkeypatch.setenv("BIAS", "2")
    run("Biased", games=2), run("Biased", games=3, resume=True)
    assert "ruled out" not in capsys.readouterr().err
    before = data_files("run")
    monkeypatch.setenv("BIAS", "4")
    with pytest.raises(InputError, match=r"players.py:Biased now plays other games"):
        run("Biased", games=4, resume=True)
    assert data_files("run") == before
    assert run("Biased", games=4, resume=True, recheck=False).standings[0].games == 24


def test_a_player_seeded_by_the_clock_can_be_resumed(run, capsys, monkeypatch):
    run("ByTheClock", games=1, recheck=False)
    assert run("ByTheClock", games=2, resume=True).standings[0].games == 12


def test_a_change_during_the_run_is_refused(run, tmp_path):
    with pytest.raises(InputError, match="changed during the run"):
        run("Upgraded", games=5)
    assert not (tmp_path / "run/leaderboard.csv").exists()


@pytest.mark.slow
def test_a_rebuilt_program_behind_a_wrapper_is_refused(tmp_path, cases, monkeypatch):
    """It differs on one board in thirty."""
    monkeypatch.chdir(shutil.copytree(cases / "sources/c", tmp_path / "work"))
    Path("run.sh").write_text("exec ./sol")
    boards = [generate("random", 6 if index == 17 else 5, index=index) for index in range(30)]
    options = {"boards": boards, "games": 1, "out": "run", "jobs": 1, "max_queries": 200}
    subprocess.run(["gcc", "-o", "sol", "sol.c", "bits.c"], check=True)
    run_tournament(["exec:sh run.sh"], **options)
    code = (
        Path("sol.c")
        .read_text()
        .replace("    while (scanf", "if (n == 6) next_choice(); while (scanf")
    )
    Path("sol.c").write_text(code)
    subprocess.run(["gcc", "-o", "sol", "sol.c", "bits.c"], check=True)
    with pytest.raises(InputError, match="now plays other games"):
        run_tournament(["exec:sh run.sh"], **options, resume=True)
