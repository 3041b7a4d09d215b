"""What release 0806ba0 wrote, and a script written against it, must work for good."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

RELEASE = Path(__file__).parent / "data" / "release-0806ba0"
MADE_IN = "/tmp/project"


@pytest.fixture(autouse=True)
def project(tmp_path):
    """The user's folder with its runs, which name it by its path."""
    shutil.copytree(RELEASE / "project", tmp_path, dirs_exist_ok=True)
    for run in ("finished", "half-finished", "champion"):
        manifest = shutil.copytree(RELEASE / run, tmp_path / run) / "run.json"
        manifest.write_text(manifest.read_text().replace(MADE_IN, str(tmp_path)))


def test_a_half_finished_run_resumes_to_the_same_games(maze, tmp_path):
    gate = "--baseline", RELEASE / "finished/leaderboard.yaml", "--exact"
    done = maze("tournament", "--resume", "--out", "half-finished", "--no-report", *gate)
    assert "Resuming: 52 of 132" in done.stderr
    games = (tmp_path / "half-finished/games.csv").read_text().splitlines()
    released = (RELEASE / "finished/games.csv").read_text().splitlines()
    assert [line.rsplit(",", 2)[0] for line in games] == released  # two columns came later


def test_its_config_passes_its_baseline_exactly(maze):
    gate = "--baseline", "finished/leaderboard.yaml", "--exact"
    assert ": passed" in maze("tournament", "tournament.yaml", "--no-report", *gate).stdout


def test_a_run_goes_on_with_the_champion_that_it_had(maze):
    gate = "--baseline", "champion/five-games.yaml", "--exact"
    maze("tournament", "--resume", "--out", "champion", "--games", 5, "--no-report", *gate)
    again = "--boards", "large.txt", "--strategy", "champion", "--no-report"
    assert "champion: unchanged" in maze("tournament", *again, *gate).stdout


@pytest.mark.parametrize(
    ("strategy", "board", "repeat"), [("program", "a", 2), ("champion", "b", 1)]
)
def test_its_games_replay(maze, strategy, board, repeat):
    game = board, "--run", "finished", "--strategy", strategy, "--repeat", repeat
    transcript = RELEASE / f"{strategy}-{board}-{repeat}.interaction"
    assert maze("play", *game, "--transcript", "-").stdout == transcript.read_text()
    assert "follows the rules" in maze("replay", transcript).stdout


def test_a_comparison_keeps_its_keys_and_figures(maze):
    def assert_within(old, new):
        if isinstance(old, dict | list):
            for key in old if isinstance(old, dict) else range(len(old)):
                assert_within(old[key], new[key])
        else:
            assert new == (pytest.approx(old) if isinstance(old, float) else old)

    now = json.loads(maze("compare", "finished", "program", "champion", "--json").stdout)
    assert_within(json.loads((RELEASE / "compare.json").read_text()), now)


def test_a_script_on_the_whole_api_prints_the_same(tmp_path):
    printed = subprocess.check_output([sys.executable, "whole_api.py"], cwd=tmp_path, text=True)
    # `astuple` of a result, which no page promised, has two more fields.
    printed = printed.replace("('m', 's', (), None)", "('m', 's')")
    assert printed == (RELEASE / "whole_api.out").read_text()
