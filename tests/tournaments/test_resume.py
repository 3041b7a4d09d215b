"""However a run is cut short, resuming it gives the bytes of an unbroken one."""

import json
import os
import resource
import shlex
import shutil
import signal

import psutil
import pytest

# Each game leaves a mark; from the twelfth on they hang until the test opens the gate.
PLAYER = """
import os, subprocess, time, solution
open("marks", "a").write(".")
if os.path.getsize("marks") > 11 and not os.path.exists("gate"):
    subprocess.Popen(["sleep", "999"], start_new_session=True)
    open("stuck", "w")
    while not os.path.exists("gate"): time.sleep(0.02)
solution.main()
"""


@pytest.fixture
def command(tmp_path, root, sample):
    shutil.copy(root / "examples/solution.py", tmp_path)
    shutil.copy(sample, tmp_path)
    (tmp_path / "player.py").write_text(PLAYER)
    entrants = "--strategy", "random", "--strategy", "exec:python3 -S player.py"
    flags = "--games", 16, "--time-limit", 600, "--jobs", 2, "--no-report"
    return "tournament", "--boards", "sample.txt", *entrants, *flags


@pytest.fixture
def stuck_run(command, start_maze, wait_until, tmp_path):
    run = start_maze(*command, "--out", "run")
    wait_until((tmp_path / "stuck").exists)
    return run


@pytest.fixture
def unbroken(maze, command, data_files, tmp_path):
    def play(*flags):
        (tmp_path / "gate").touch()
        maze(*command, *flags, "--out", "unbroken")
        return data_files("unbroken")

    return play


def test_ctrl_c_prints_the_resume_command(stuck_run, maze, unbroken, data_files, survivors):
    os.killpg(stuck_run.pid, signal.SIGINT)
    _, said = stuck_run.communicate()
    assert (stuck_run.returncode, "Traceback" in said) == (130, False)
    assert not survivors()
    unfinished = maze("compare", "run", "random", "exec:python3 -S player.py", code=2)
    assert "lacks" in unfinished.stderr
    expected = unbroken()
    assert "Resuming" in maze(*shlex.split(said.splitlines()[-1])[1:]).stderr
    assert data_files("run") == expected


@pytest.mark.slow
def test_sigkill_of_the_parent_and_a_torn_write(
    stuck_run, maze, command, unbroken, data_files, survivors, wait_until, tmp_path
):
    assert "in use by another run" in maze(*command, "--out", "run", "--resume", code=2).stderr
    stuck_run.kill()
    wait_until(lambda: not survivors(), 20)
    journal = tmp_path / "run/journal.bin"
    journal.write_bytes(journal.read_bytes()[:-3] + bytes(40))
    expected = unbroken()
    maze(*command, "--out", "run", "--resume")
    assert data_files("run") == expected
    assert "32 of 32" in maze(*command, "--out", "run", "--resume").stderr


def test_sigkill_of_the_workers_loses_nothing(stuck_run, unbroken, data_files, survivors):
    for worker in psutil.Process(stuck_run.pid).children():
        worker.kill()
    expected = unbroken()
    assert stuck_run.wait() == 0
    assert data_files("run") == expected
    assert not survivors()


@pytest.mark.parametrize("room", [20_000, 300_000], ids=["journal", "games.csv"])
def test_a_full_disk(start_maze, maze, data_files, sample, room):
    flags = "tournament", "--boards", sample, "--strategy", "random", "--games", 20_000
    maze(*flags, "--no-report", "--out", "unbroken")
    run = start_maze(
        *flags,
        "--out",
        "run",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room,) * 2),
    )
    _, said = run.communicate()
    assert (run.returncode, "Traceback" in said) == (2, False)
    assert "cannot write" in said
    maze(*shlex.split(said.splitlines()[-1])[1:], "--no-report")
    assert data_files("run") == data_files("unbroken")


@pytest.mark.slow
def test_only_what_is_new_is_played(maze, command, unbroken, data_files, tmp_path):
    more = "--strategy", "greedy", "--games", 19
    expected = unbroken(*more)
    (tmp_path / "marks").unlink()
    maze(*command, "--out", "run", "--no-recheck")
    maze("tournament", "--out", "run", "--resume", "--strategy", "greedy", "--no-report")
    maze(*command, *more, "--out", "run", "--resume", "--no-recheck")
    assert len((tmp_path / "marks").read_text()) == 19
    assert data_files("run") == expected


def test_a_resume_says_what_changed(maze, command, unbroken, data_files, tmp_path):
    before = unbroken()
    (tmp_path / "player.py").write_text(PLAYER + "\n")
    board = tmp_path / "sample.txt"
    board.write_text(board.read_text().replace("#....", "....."))
    said = maze("tournament", "--out", "unbroken", "--resume", "--max-queries", 9, code=2).stderr
    assert "player.py has changed" in said
    assert "boards changed: sample" in said
    assert "was 1000000 and is now 9" in said
    assert data_files("unbroken") == before


def test_a_rebuild_during_the_run_stops_it(stuck_run, tmp_path):
    (tmp_path / "player.py").write_text(PLAYER + "\n")
    (tmp_path / "gate").touch()
    _, said = stuck_run.communicate()
    assert (stuck_run.returncode, "player.py changed while" in said) == (2, True)


def test_a_run_stored_in_format_1_opens_whole(maze, root, tmp_path, rows_of_csv):
    shutil.copytree(root / "tests/data/run-format-1", tmp_path / "run")
    stored = rows_of_csv("run/games.csv")
    baseline = "--baseline", root / "tests/data/run-format-1/leaderboard.yaml", "--exact"
    resumed = maze("tournament", "--resume", "--out", "run", "--no-report", *baseline)
    assert "Resuming: 240 of 240" in resumed.stderr
    assert [{key: row[key] for key in stored[0]} for row in rows_of_csv("run/games.csv")] == stored
    assert "greedy is better" in maze("compare", "run", "random", "greedy").stdout


def test_a_run_stored_in_format_2_opens_whole_without_its_player(maze, root, tmp_path):
    stored = root / "tests/data/run-format-2"
    shutil.copytree(stored, tmp_path / "run")
    game = "rooms-n6-s0-000", "--run", "run", "--strategy", "mine", "--repeat", 2
    played = maze("play", *game, "--transcript", "-").stdout
    assert played == (stored / "mine-0-2.interaction").read_text()
    now = json.loads(maze("compare", "run", "markov", "mine", "--luck", "--json").stdout)
    then = json.loads((stored / "compare.json").read_text())
    limit = json.loads((stored / "run.json").read_text())["limits"]["max_queries"]
    for new, old in ((now, then), (now["raw"], then["raw"])):
        # That release let the interval reach past the query limit, as no difference can.
        possible = {key: max(-limit, min(limit, x)) for key, x in old["difference"].items()}
        assert new["difference"] == pytest.approx(possible)
    assert json.loads(maze("runs", ".", "--json").stdout)[0]["label"] == "format 2"


def test_a_flipped_bit_costs_only_its_own_records_games(invoke, data_files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    invoke("tournament", "greedy", "--size=5", "--jobs=1", "--no-report", "--out=run")
    whole, journal = data_files("run"), tmp_path / "run/journal.bin"
    data = bytearray(journal.read_bytes())
    data[2] ^= 1  # in the length of the first record, which has one game
    journal.write_bytes(data)
    printed = invoke("tournament", "--resume", "--jobs=1", "--no-report", "--out=run")
    assert "is damaged" in printed and "Resuming: 199 of 200 games" in printed
    assert data_files("run") == whole
    assert "is damaged" not in invoke("tournament", "--resume", "--no-report", "--out=run")


def test_a_tournament_leaves_a_finished_duel_as_it_is(invoke, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    invoke("duel", "greedy", "random", "--size=10", "--max-games=120", "--jobs=1", "--out=run")
    names = "duel.json", "report.html", "leaderboard.yaml"
    before = [(tmp_path / "run" / name).read_bytes() for name in names]
    invoke("tournament", "--resume", "--jobs=1", "--out=run")
    assert [(tmp_path / "run" / name).read_bytes() for name in names] == before
    invoke("tournament", "--resume", "--jobs=1", "--games=2", "--no-report", "--out=run")
    assert (tmp_path / "run/duel.json").read_bytes() == before[0]
