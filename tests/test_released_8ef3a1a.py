"""What release 8ef3a1a wrote, and a script written against it, must work for good."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

RELEASE = Path(__file__).parent / "data" / "release-8ef3a1a"
MADE_IN = "/tmp/project"
GAME_KEYS = "strategy", "board", "repeat", "queries", "outcome"


def checksum(data, **layout):
    return hashlib.blake2b(json.dumps(data, **layout).encode(), digest_size=8).digest()


@pytest.fixture(autouse=True)
def project(tmp_path):
    """The user's folder. Its runs name it by its path, under a checksum."""
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    for file in [*tmp_path.glob("*/run.json"), *tmp_path.glob("*/tuning.json")]:
        stored = json.loads(file.read_text().replace(MADE_IN, str(tmp_path)))
        if file.name == "run.json":
            del stored["checksum"]
            stored["checksum"] = checksum(stored, sort_keys=True).hex()
        else:
            stored["checksum"] = int.from_bytes(checksum(stored["state"]), "little")
        file.write_text(json.dumps(stored))


@pytest.fixture
def games(rows_of_csv):
    return lambda run: {
        tuple(row[key] for key in GAME_KEYS) for row in rows_of_csv(f"{run}/games.csv")
    }


def assert_keeps(name, printed, figures=True):
    """Every key that the release printed is still there; with `figures`, its value too."""

    def check(old, new):
        if isinstance(old, dict):
            for key in old:
                check(old[key], new[key])
        elif isinstance(old, list):
            assert len(new) == len(old) if figures else bool(new) >= bool(old)
            for pair in zip(old, new, strict=False):
                check(*pair)
        elif figures:
            assert new == (pytest.approx(old, rel=1e-3) if isinstance(old, float) else old)

    check(json.loads((RELEASE / name).read_text()), json.loads(printed))


def test_its_config_passes_its_baseline_exactly(maze):
    gate = "--baseline", "with-luck/leaderboard.yaml", "--exact"
    assert ": passed" in maze("tournament", "tournament.yaml", "--no-report", *gate).stdout


def test_a_run_goes_on_and_keeps_its_games(maze, games):
    before = games("with-luck")
    done = maze("tournament", "--resume", "--out", "with-luck", "--games", 7, "--luck")
    assert "Resuming: 90 of 105" in done.stderr
    assert before < games("with-luck")


def test_kept_games_and_luck_need_no_player(maze, tmp_path):
    (tmp_path / "solution.py").unlink()
    (tmp_path / "players.py").unlink()
    game = "a", "--run", "with-luck", "--strategy", "program", "--repeat", 2, "--transcript", "-"
    assert maze("play", *game).stdout == (RELEASE / "program-a-2.interaction").read_text()
    compared = maze("compare", "with-luck", "program", "mixer", "--luck", "--json")
    assert_keeps("compare.json", compared.stdout)
    reviewed = maze("review", "with-luck", "program", "--json")
    # The release had solved tables, which rank the kinds of mistake otherwise.
    ranks = [m["kind"] for m in json.loads((RELEASE / "review.json").read_text())["mistakes"]]
    found = json.loads(reviewed.stdout)
    found["mistakes"].sort(key=lambda mistake: ranks.index(mistake["kind"]))
    assert_keeps("review.json", json.dumps(found), figures=False)


def test_a_half_finished_duel_goes_on_under_its_terms(maze, games):
    done = maze("duel", "--resume", "--out", "half-duel", "--json", code=3)
    assert_keeps("duel.json", done.stdout, figures=False)
    duel = json.loads(done.stdout)
    terms = [duel[key] for key in ("a", "b", "games", "metric", "margin", "luck")]
    assert terms == ["new", "old", 300, "geomean", 0.01, True]
    assert len(games("half-duel") & games("duel")) >= 2 * 150  # those played before it stopped


def test_a_finished_duel_goes_on_and_keeps_its_games(maze, games):
    before = games("duel")
    maze("duel", "--resume", "--out", "duel", "--max-games", 400, "--no-report", code=3)
    assert before < games("duel")


def test_a_half_finished_tuning_goes_on_under_its_terms(maze):
    done = maze("tune", "--resume", "--out", "half-tuning", "--json")
    assert "Resuming" in done.stderr
    assert_keeps("tune.json", done.stdout, figures=False)
    tuning = json.loads(done.stdout)
    assert tuning["start_strategy"] == "players.py:Mixer"
    assert 160 < tuning["search_games"] <= 400 - 2 * tuning["games"]


def test_a_finished_tuning_tells_the_same_result(maze):
    assert_keeps("tune.json", maze("tune", "--resume", "--out", "tuning", "--json").stdout)


def test_its_runs_are_listed(maze):
    assert_keeps("runs.json", maze("runs", ".", "--json").stdout, figures=False)


@pytest.mark.slow
def test_an_export_keeps_its_keys(maze):
    tests = "--size", 5, "--tests", 2, "--seed", 1, "--games", 40
    players = "--good", "markov", "--strategy", "greedy"
    done = maze("export", "problem", "--format=legacy", "--out=package", *tests, *players, "--json")
    assert_keeps("export.json", done.stdout, figures=False)


def test_a_script_on_the_whole_api_prints_the_same(tmp_path):
    printed = subprocess.check_output([sys.executable, "whole_api.py"], cwd=tmp_path, text=True)
    assert printed == (RELEASE / "whole_api.out").read_text()
