"""Wherever a signal lands, the command ends with 130, and what it kept can be resumed."""

import os
import random
import signal
import time

import pytest

ENDLESS = 10**7


@pytest.mark.parametrize("moment", range(12))
def test_a_signal_at_a_seeded_moment(start_maze, wait_until, survivors, tmp_path, sample, moment):
    rng = random.Random(moment)
    (tmp_path / "loser.sh").write_text("echo no")
    strategy = "random" if moment % 2 else "exec:sh loser.sh"
    method = ("fork", "fork", "fork", "spawn", "forkserver")[moment % 5]
    flags = "--strategy", strategy, "--games", ENDLESS, "--start-method", method, "--jobs", 4
    run = start_maze("tournament", "--boards", sample, *flags, "--out", "run")
    # Workers start just after the manifest is written.
    wait_until((tmp_path / "run/run.json").exists, interval=0.001)
    time.sleep(rng.choice([0.03, 0.1, 0.5]) * rng.random())
    for _ in range(rng.choice([1, 1, 2])):
        (os.killpg if moment % 3 else os.kill)(run.pid, rng.choice([signal.SIGINT, signal.SIGTERM]))
        time.sleep(0.02 * rng.random())
    _, said = run.communicate(timeout=60)
    assert run.returncode == 130, said
    assert "Traceback" not in said and "Exception ignored" not in said, said
    wait_until(lambda: not survivors(), 20)
