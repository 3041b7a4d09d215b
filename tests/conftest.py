import csv
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Background jobs start with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def cases():
    return ROOT / "tests" / "data"


@pytest.fixture(scope="session")
def shared_cases():
    """Other people's cases, which lie beside the checkout and are not part of a clone."""
    folder = ROOT.parent / "shared" / "cases"
    if not folder.is_dir():
        pytest.skip("other people's cases are not in ../shared/cases")
    return folder


@pytest.fixture(scope="session")
def sample():
    return ROOT / "examples" / "sample.txt"


@pytest.fixture
def rows_of_csv(tmp_path):
    def read(name):
        with (tmp_path / name).open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    return read


@pytest.fixture
def data_files(tmp_path):
    """The three files of a run that must be the same bytes however it was played."""
    names = "leaderboard.csv", "leaderboard.yaml", "games.csv"
    return lambda run: [(tmp_path / run / name).read_bytes() for name in names]


@pytest.fixture
def wait_until():
    def wait(condition, seconds=120, interval=0.02):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(interval)

    return wait


@pytest.fixture
def survivors(tmp_path):
    """The live processes that were started in the test's folder."""

    def find():
        found = psutil.process_iter(["cwd", "status"])
        return [p for p in found if p.info["cwd"] == str(tmp_path) and p.info["status"] != "zombie"]

    return find


@pytest.fixture
def start_maze(tmp_path):
    """Start the command in the background, in a process group of its own as a shell would."""
    started = []

    def start(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            [sys.executable, "-m", "mazekit", *map(str, arguments)],
            cwd=tmp_path,
            text=True,
            process_group=0,
            **{**pipes, **options},
        )
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def maze(tmp_path):
    """Run the command as a user would, in an empty folder, and check its exit code."""

    def run(*arguments, code=0, stdin="", env=None):
        done = subprocess.run(
            [sys.executable, "-m", "mazekit", *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert code != 2 or "Traceback" not in done.stderr
        return done

    return run
