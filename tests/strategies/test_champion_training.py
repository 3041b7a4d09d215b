"""The command that makes the champion's weights."""

import subprocess
import sys

import numpy as np
import pytest

from mazekit.game.seeds import game_seeds
from mazekit.game.simulate import play
from mazekit.generators.kinds import generate
from mazekit.strategies.champion import player
from mazekit.strategies.champion.weights import load_experts


@pytest.fixture
def train(root, tmp_path):
    def run(name, scale):
        out = tmp_path / f"{name}.npz"
        command = [sys.executable, "-m", "training", tmp_path / name, "--out", out]
        subprocess.run([*command, "--scale", str(scale)], cwd=root, check=True, capture_output=True)
        return load_experts(out)

    return run


def test_a_short_run_repeats_and_makes_weights_that_play(train, monkeypatch):
    first, second = train("first", 0.0001), train("second", 0.0001)
    np.testing.assert_equal(first, second)
    for made, shipped in zip(first, load_experts(), strict=True):
        assert made.smallest == shipped.smallest
        assert np.array_equal(made.prices, shipped.prices)
        assert [layer.shape for layer in made.network] == [layer.shape for layer in shipped.network]
        assert made.network.last.any()
    monkeypatch.setattr(player, "load_experts", lambda: first)
    board = generate("random", 5)
    assert play(board, player.Champion(), game_seeds(0, board)).outcome == "solved"
