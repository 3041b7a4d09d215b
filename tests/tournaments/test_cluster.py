"""A real Dask scheduler and two workers, all on 127.0.0.1."""

import asyncio
import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys

import pytest

from mazekit import InputError, run_tournament
from mazekit.files import cache_folder
from mazekit.progress import Silent
from mazekit.tournaments.execution.cluster import Cluster, _check
from mazekit.version import VERSION

pytestmark = pytest.mark.slow

HOST = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
PLAYER = """
import os, time
from helper import COINS

class Mine:
    def choose_coin(self, state):
        if os.path.exists("hold") and not state.queries:
            open("held", "w")
            time.sleep(5)
        return state.rng.choice(COINS)
    def choose_die(self, state, action): return "DICE2"
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The address, and each worker with the folder that it runs in."""
    pytest.importorskip("distributed")
    import distributed

    started = []

    def start(*arguments):
        folder = tmp_path_factory.mktemp("dask")
        command = [sys.executable, "-m", "dask", *map(str, arguments), *HOST]
        process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL, process_group=0)
        started.append(process)
        return process, folder

    file = tmp_path_factory.mktemp("address") / "scheduler.json"
    try:
        start("scheduler", "--port", 0, "--scheduler-file", file)
        flags = "--scheduler-file", file, "--nthreads", 1, "--no-nanny"
        workers = [start("worker", *flags) for _ in range(2)]
        with distributed.Client(scheduler_file=str(file), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(file.read_text())["address"], workers
    finally:
        for process in started:
            with contextlib.suppress(ProcessLookupError):
                os.kill(process.pid, signal.SIGKILL)
            process.wait()


def test_a_notebook_plays_on_a_cluster_and_gets_each_games_resources(
    cluster, root, sample, tmp_path, rows_of_csv
):
    async def cell():
        starter = f"{root}/examples/starter.py:Starter"
        run_tournament(
            [starter], boards=[sample], games=2, scheduler=cluster[0], out=tmp_path / "r"
        )

    asyncio.run(cell())
    assert [float(game["cpu_seconds"]) >= 0 for game in rows_of_csv("r/resources.csv")] == [
        True
    ] * 2


def test_a_cluster_writes_a_local_runs_bytes(
    cluster, maze, start_maze, wait_until, data_files, tmp_path, root
):
    address, [(victim, its_folder), _] = cluster
    (tmp_path / "mine.py").write_text(PLAYER)
    (tmp_path / "helper.py").write_text("COINS = ['COIN1', 'COIN2']")
    shutil.copy(root / "examples/solution.py", tmp_path)
    shutil.copytree(root / "tests/data/sources/c", tmp_path / "c")
    maze("gen", "--size", "5-7", "--count", 8, "--out", "boards")
    specs = "greedy", "mine.py:Mine", "exec:python3 -S solution.py", "c/sol.c"
    flags = "tournament", "--boards", "boards", "--no-report", *(f"--strategy={s}" for s in specs)
    maze(*flags, "--out", "local")
    apart = {"MAZE_CACHE_DIR": str(tmp_path / "cache")}  # so a worker must build its own copy
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/kernels").symlink_to(cache_folder() / "kernels")
    maze(*flags, "--out", "whole", "--scheduler", address, env=apart)
    assert data_files("whole") == data_files("local")

    (its_folder / "hold").touch()
    run = start_maze(*flags, "--out", "wounded", "--scheduler", address)
    wait_until((its_folder / "held").exists)
    victim.kill()
    assert run.wait() == 0, run.stderr.read()
    assert data_files("wounded") == data_files("local")


def test_a_duel_on_a_cluster_is_the_local_one(cluster, maze):
    flags = "duel", "markov", "markov:rounds=2", "--size", 5, "--max-games", 150, "--luck", "--json"
    local, remote = (
        json.loads(maze(*flags, "--no-report", *where, code=3).stdout)
        for where in ((), ("--scheduler", cluster[0]))
    )
    assert remote["ratio"] == local["ratio"]


def test_a_program_missing_on_a_worker_is_a_clear_error(cluster, maze, tmp_path):
    (tmp_path / "only-here").write_text("#!/bin/sh\n")
    (tmp_path / "only-here").chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    flags = "--strategy", "exec:only-here", "--scheduler", cluster[0]
    said = maze("tournament", *flags, env=path, code=2).stderr
    assert "on the worker tcp://127.0.0.1" in said
    assert "cannot start 'only-here'" in said


def test_a_worker_with_another_version_is_refused():
    assert _check([], [], VERSION) is None
    assert _check([], [], "0.1.0") == f"it has mazekit {VERSION}, and this machine has 0.1.0"


def test_without_dask_it_says_how_to_install_it(maze, tmp_path):
    (tmp_path / "distributed.py").write_text("raise ImportError")
    said = maze("tournament", "--scheduler", "tcp://127.0.0.1:1", code=2).stderr
    assert 'pip install ".[cluster]"' in said


def test_an_address_without_a_port_is_a_clear_error(maze):
    pytest.importorskip("distributed")
    assert "missing port" in maze("tournament", "--scheduler", "tcp://127.0.0.1", code=2).stderr


def test_a_port_that_never_answers_is_given_up(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("mazekit.tournaments.execution.cluster._CONNECT_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match="none answered"):
            Cluster(address, Silent())
