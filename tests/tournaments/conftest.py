import math

import numpy as np
import pytest
from click.testing import CliRunner

from mazekit import generate
from mazekit.cli.group import maze
from mazekit.game.result import Limits
from mazekit.generators.suites import DENSITIES
from mazekit.players.entrants.entrant import parse_entrant


@pytest.fixture(scope="session")
def population():
    """Games of `random`, by size (5 and 10), board and repeat; simulated runs draw from them."""
    player = parse_entrant("random").runner(Limits())
    boards = [[generate("random", n, DENSITIES[i % 5], 9, i) for i in range(400)] for n in (5, 10)]
    games = [[player.play_repeats(b, 0, range(150), math.inf).queries for b in bs] for bs in boards]
    return np.array(games)


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    """Run a command in this process, which spares its start-up, and check its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        done = CliRunner().invoke(maze, list(map(str, arguments)))
        assert done.exit_code == code, done.output + repr(done.exception)
        return done.stdout if "--json" in arguments and code != 2 else done.output

    return run
