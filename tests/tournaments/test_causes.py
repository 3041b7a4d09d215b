"""Lost games by their causes, and what a lost game or a long name does to the report."""

import re
from pathlib import Path

import pytest

from mazekit import run_tournament
from mazekit.game.result import GameResult, Outcome
from mazekit.tournaments.analysis.group_tables import Cell
from mazekit.tournaments.analysis.losses import _causes
from mazekit.tournaments.ranking.page import _short_names
from mazekit.tournaments.views.charts import _heat

TWO_BUGS = """
class TwoBugs:
    def choose_coin(self, state):
        if state.size == 5 and state.seed % 8 == 0:
            raise KeyError("the rare bug")
        raise IndexError(f"the common bug at {state.seed}")

    def choose_die(self, state, action):
        return "DICE2"
"""


def test_each_cause_is_told_once_with_its_count(tmp_path):
    (tmp_path / "p.py").write_text(TWO_BUGS)
    run_tournament([f"{tmp_path}/p.py:TwoBugs"], size=5, games=2, jobs=1, out=tmp_path / "run")
    page, failures = (Path(tmp_path, "run", f).read_text() for f in ("report.html", "failures.txt"))
    common, rare = re.findall(r"<b>(\d+) games?, crashed</b>: <bdi>(.*?)</bdi>", page)
    assert "the common bug" in common[1] and common[1].endswith("(p.py:6)")
    assert "the rare bug" in rare[1] and int(common[0]) + int(rare[0]) == 80
    assert failures.count("Traceback") == failures.count("replay: ") == 2
    assert f"lost {int(common[0]) - 1} more games the same way" in failures


@pytest.mark.parametrize(
    ("one", "other", "causes"),
    [
        ("KeyError: 3", "\x1b[1mKeyError\x1b[0m: -41", 1),
        ("KeyError: 3", "IndexError: 3", 2),
        ('  File "/a/s.py", line 3\nKeyError: 3', '  File "/a/s.py", line 9\nKeyError: 3', 2),
        ("s: s.cpp:7: int f(): Assertion `n' failed.", "s: s.cpp:8: Assertion `m' failed.", 2),
        ("thread 'main' panicked at s.rs:3:5:", "thread 'main' panicked at s.rs:4:5:", 2),
        ("thinking of 12", "thinking of the target", 1),
    ],
)
def test_which_crashes_have_one_cause(one, other, causes):
    crashes = {
        (row, 0): GameResult(row, Outcome.CRASHED, f"query {row}: it exited with code 1", written)
        for row, written in enumerate((one, other))
    }
    assert len(_causes(crashes)) == causes


def test_exit_codes_are_causes_of_their_own():
    crashes = {(0, n): GameResult(0, Outcome.CRASHED, f"it exited with code {n}") for n in (1, 2)}
    assert len(_causes(crashes)) == 2


def test_the_worst_of_many_cells_with_lost_games_is_the_darkest():
    means = [20, 40, *range(100_000, 1_000_001, 100_000)]
    blank = dict.fromkeys(Cell._fields, 0)
    cells = {mean: Cell(**blank | {"mean": mean, "lost": mean > 40}) for mean in means}
    heat = _heat(cells, dict.fromkeys(means, 20))
    assert len({cell.background for cell in heat.values()}) == len(means)
    assert min(means[2:], key=lambda mean: heat[mean].background) == 1_000_000


def test_long_names_are_told_apart():
    long = "x" * 40
    names = [f"{long}1", f"{long}2", f"{long}a{long}", f"{long}b{long}", "short"]
    short = _short_names(names)
    assert len(set(short)) == 5 and len(short[0]) < 40 and short[-1] == "short"


def test_quick_games_are_not_called_near_a_limit(invoke, sample):
    entrants = [f"--strategy=e{number}=exec:false" for number in range(6)]
    options = "--boards", sample, "--games=1", "--no-report", "-j1"
    printed = invoke("tournament", *entrants, *options, "--out=run")
    assert "nearest to a limit" not in printed and "slowest game" not in printed
