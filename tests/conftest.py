import os
import subprocess
import sys
from pathlib import Path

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


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def cases():
    """The shared cases beside the checkout, which a user's clone does not have."""
    folder = ROOT.parent / "shared" / "cases"
    if not folder.is_dir():
        if os.environ.get("CI") == "true":
            pytest.fail(f"CI needs the shared cases in {folder}")
        pytest.skip("../shared/cases is not beside this checkout")
    return folder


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
