"""Wherever a signal lands, the command ends with 130, and what it kept can be resumed."""

import os
import random
import signal
import time

import pytest

from mazekit.tournaments.analysis.figures import amount
from mazekit.tournaments.storage.results import Results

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


def test_ctrl_c_tells_of_the_games_so_far(invoke, monkeypatch, sample):
    add, seen = Results.add, {}

    def add_and_interrupt(results, batch):
        add(results, batch)
        played = [results.is_played(entrant)[0] for entrant in range(2)]
        if all(own.sum() >= 30 for own in played):
            shared = played[0] & played[1]
            seen.update(played=played[0].sum(), shared=shared.sum())
            seen["queries"] = results.queries(0)[0, played[0]]
            seen["mean"] = results.queries(0)[0, shared].mean()
            raise KeyboardInterrupt

    monkeypatch.setattr(Results, "add", add_and_interrupt)
    flags = "--boards", sample, "--games", 50_000, "--max-queries", 500, "--jobs", 1
    said = invoke("tournament", "mover", "greedy", *flags, "--out", "run", code=130)
    lost = (seen["queries"] == 500).sum()
    assert f"mean of the same {seen['shared']:,} games" in said and "--resume" in said
    row = f"mover {seen['played']:,} of 50,000 {lost:,} {amount(seen['mean'])}"
    assert row in " ".join(said.split())
