"""What release fc4ebda stored must open whole, and go on as it began."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

RELEASE = Path(__file__).parent / "data" / "release-fc4ebda"
MADE_IN = "/tmp/maze-fixture"
# The digests of the interpreters that played, which fingerprints hold.
INTERPRETERS = {"python3": "f1ee188b790e43ca", "sh": "f5adb8bf0100ed0f"}
VERSIONS = [f"runs/2026-12-31_09-09-{second}" for second in (49, 55, 59)]
GAME_KEYS = "strategy", "board", "repeat", "queries", "outcome"
QUICKLY = "--jobs", 1, "--no-report"

needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
needs_sandbox = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")


def checksum(data, **layout):
    return hashlib.blake2b(json.dumps(data, **layout).encode(), digest_size=8).digest()


@pytest.fixture
def restore(tmp_path):
    """Make the test's folder one of the release's, as if that had been made here."""

    def restore(name):
        shutil.copytree(RELEASE / name, tmp_path, dirs_exist_ok=True)
        here = {f"{MADE_IN}/{name}": str(tmp_path)}
        for program, digest in INTERPRETERS.items():
            content = Path(shutil.which(program)).read_bytes()
            here[digest] = hashlib.sha256(content).hexdigest()[:16]
        for file in tmp_path.rglob("*.json"):
            text = file.read_text()
            for there in here:
                text = text.replace(there, here[there])
            stored = json.loads(text)
            if file.name == "run.json":
                del stored["checksum"]
                stored["checksum"] = checksum(stored, sort_keys=True).hex()
            elif file.name == "tuning.json":
                stored["checksum"] = int.from_bytes(checksum(stored["state"]), "little")
            file.write_text(json.dumps(stored))

    return restore


@pytest.fixture
def games(rows_of_csv):
    return lambda run: {
        tuple(row[key] for key in GAME_KEYS) for row in rows_of_csv(f"{run}/games.csv")
    }


def released(name):
    return json.loads((RELEASE / name).read_text())


def files_in(folder):
    files = [file for file in folder.rglob("*") if file.is_file()]
    return {file.relative_to(folder): file.read_bytes() for file in files}


def test_a_project_lists_its_versions(maze, restore):
    restore("project")
    listed = json.loads(maze("runs", "--json").stdout)
    for old, new in zip(released("runs.json"), listed, strict=True):
        assert old.keys() <= new.keys()
        for key in ("folder", "kind", "started", "label", "seed", "finished", "means"):
            assert new[key] == old[key]


@needs_gcc
def test_kept_versions_play_their_games_without_the_working_files(maze, restore, games, tmp_path):
    restore("project")
    (tmp_path / "moves.txt").write_text("1000")
    (tmp_path / "play.h").write_text("#error")
    kept = {"first": VERSIONS[0], "second": VERSIONS[1], "third": "last"}
    entrants = [f"{name}=sol.c@{version}" for name, version in kept.items()]
    maze("tournament", *entrants, "--out", "again", *QUICKLY)
    for name, run in zip(kept, VERSIONS, strict=True):
        assert {(name, *game[1:]) for game in games(run)} <= games("again")


@needs_gcc
@pytest.mark.slow
def test_a_project_goes_on_with_its_newest_run(maze, restore, games):
    restore("project")
    before = games(VERSIONS[-1])
    done = maze("tournament", "--resume", "--games", 3, *QUICKLY)
    assert "Resuming: 24 of 36" in done.stderr
    assert before < games(VERSIONS[-1])
    maze("play", "--strategy", "sol.c@best")


@needs_gcc
@needs_sandbox
@pytest.mark.parametrize("config", [[], pytest.param(["contest.yaml"], marks=pytest.mark.slow)])
def test_a_half_finished_contest_keeps_its_names_seed_and_flags(
    maze, restore, games, tmp_path, config
):
    restore("contest")
    done = maze("tournament", *config, "--resume", "--out", "half", *QUICKLY)
    assert "Resuming" in done.stderr and "esubmit" not in done.stderr
    assert games("half") == games("final")
    assert (
        files_in(tmp_path / "final/sources").items() <= files_in(tmp_path / "half/sources").items()
    )


def test_a_submission_that_did_not_build_has_no_review(maze, restore):
    restore("contest")
    assert (
        "did not build"
        in maze("review", "final", "Student C_100067_assignsubmission_file_", code=2).stderr
    )


@pytest.mark.slow
def test_an_exported_site_is_replaced_by_the_next(maze, restore, tmp_path):
    restore("contest")
    (tmp_path / "site/feedback/notes.html").write_text("mine")
    options = "--title", "Week 4", "--budget", 1, "--jobs", 1
    maze("export", "standings", "final", "--out", "site", *options)
    assert (tmp_path / "site/feedback/notes.html").read_text() == "mine"
    pages = [page for page in (tmp_path / "site").rglob("*.html") if page.name != "notes.html"]
    assert len(pages) == 6
    assert all("Week 4" in page.read_text() for page in pages)


def test_players_with_guessed_fingerprints_go_on(maze, restore, games):
    restore("opaque")
    done = maze("tournament", "--resume", "--out", "short", "--games", 2, *QUICKLY)
    assert "Resuming: 6 of 12" in done.stderr
    assert games("short") == games("long")


@pytest.mark.slow
@pytest.mark.parametrize(("file", "edit"), [("moves.txt", "9"), ("chances.py", "builds = max")])
def test_a_changed_player_with_a_guessed_fingerprint_is_refused(
    maze, restore, tmp_path, file, edit
):
    restore("opaque")
    (tmp_path / file).write_text(edit)
    refused = maze("tournament", "--resume", "--out", "short", "--games", 2, *QUICKLY, code=2)
    assert "changed" in refused.stderr
    assert (tmp_path / "short/games.csv").read_bytes() == (
        RELEASE / "opaque/short/games.csv"
    ).read_bytes()


@needs_gcc
@pytest.mark.parametrize("run", ["half-duel", pytest.param("duel", marks=pytest.mark.slow)])
def test_a_duel_goes_on_to_the_same_games(maze, restore, games, run):
    restore("pairs")
    played, old = games("duel"), released("duel.json")
    new = json.loads(maze("duel", "--resume", "--out", run, "--json", *QUICKLY, code=3).stdout)
    assert old.keys() <= new.keys()
    for key in ("a", "b", "verdict", "games", "queries", "lost", "metric", "margin", "luck"):
        assert new[key] == old[key]
    assert games(run) == played


@needs_gcc
@pytest.mark.slow
def test_a_half_finished_tuning_goes_on_under_its_terms(maze, restore):
    restore("pairs")
    done = maze("tune", "--resume", "--out", "half-tuning", "--json", "--jobs", 1)
    assert "Resuming" in done.stderr
    tuning = json.loads(done.stdout)
    assert released("tune.json").keys() <= tuning.keys()
    assert (tuning["start_strategy"], tuning["luck"]) == ("sol.c 40", False)
    assert 100 < tuning["search_games"] <= 200 - 2 * tuning["games"]


@needs_gcc
def test_a_finished_tuning_tells_the_same_result(maze, restore, games):
    restore("pairs")
    played, old = games("tuning"), released("tune.json")
    new = json.loads(maze("tune", "--resume", "--out", "tuning", "--json", "--jobs", 1).stdout)
    for key in ("verdict", "strategy", "mean_queries", "start_mean_queries", "search_games"):
        assert new[key] == old[key]
    assert games("tuning") == played


def test_a_run_keeps_its_families(maze, restore, games, rows_of_csv):
    restore("family")
    before = games("run")
    maze("tournament", "--resume", "--out", "run", "--games", 3, *QUICKLY)
    assert before < games("run")
    families = [row["family"] for row in rows_of_csv("run/games.csv")]
    assert (families.count("mine"), families.count("open")) == (12, 12)


@pytest.mark.slow
def test_its_page_and_transcript_are_ours_to_replace(maze, restore, tmp_path):
    restore("family")
    game = "play", "mine/random-n5-s4-000.txt", "greedy"
    assert maze(*game, "--transcript", "-").stdout == (tmp_path / "game.interaction").read_text()
    maze(*game, "--seed", 1, "--html", "game.html", "--transcript", "game.interaction")
    for name in ("game.html", "game.interaction"):
        assert (tmp_path / name).read_bytes() != (RELEASE / "family" / name).read_bytes()
