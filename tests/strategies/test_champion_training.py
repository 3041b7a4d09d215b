"""The command that makes the champion's weights, and its gradients."""

from dataclasses import replace

import numpy as np
import pytest

from mazekit.game.seeds import game_seeds
from mazekit.game.simulate import play
from mazekit.game.state import State
from mazekit.generators.kinds import generate
from mazekit.kernels.vectors import LANES
from mazekit.strategies.champion.player import COMPACT, Champion
from mazekit.strategies.champion.search import new_search_state
from mazekit.strategies.champion.weights import load_models, shipped_path


@pytest.fixture
def training(root, monkeypatch):
    monkeypatch.syspath_prepend(root)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # so that its own setting is taken back
    import training.__main__

    stages = [stage._replace(round=64, batches=1) for stage in training.recipe.STAGES[1:5]]
    monkeypatch.setattr(training.recipe, "STAGES", stages)
    monkeypatch.setattr(training.recipe, "ROUNDING_POSITIONS", 100)
    return training


@pytest.mark.slow
def test_a_trial_repeats_plays_and_leaves_the_shipped_weights_alone(training, tmp_path):
    shipped = shipped_path(COMPACT).read_bytes()
    for name in "first", "second":
        training.__main__.main([str(tmp_path / name), "--scale", "1e-6"])
    [first], [second] = (
        load_models(tmp_path / name / "weights.npz") for name in ("first", "second")
    )
    np.testing.assert_equal(vars(first), vars(second))
    assert first.value_layers[-1].any() and first.price_layers[-1].any()
    assert shipped_path(COMPACT).read_bytes() == shipped
    board, made = generate("random", 5), Champion(weights=str(tmp_path / "first" / "weights.npz"))
    assert play(board, made, game_seeds(0, board)).outcome == "solved"


def test_stages_are_kept_until_a_source_is_edited(training, tmp_path, monkeypatch):
    command, trained = training.__main__, []
    monkeypatch.setattr(command, "train", lambda stage, model, _: trained.append(stage) or model)
    (tmp_path / "recipe.py").write_text("WEIGHT_DECAY = 0.05")
    monkeypatch.setattr(command, "__file__", str(tmp_path / "__main__.py"))

    def stages_trained(scale=1.0):
        trained.clear()
        command.trained(tmp_path, 0, scale)
        return len(trained)

    assert [stages_trained(), stages_trained(), stages_trained(0.5)] == [4, 0, 4]
    (tmp_path / "recipe.py").write_text("WEIGHT_DECAY = 0.06")
    assert stages_trained() == 4


@pytest.mark.parametrize("density", [0.1, 0.5])
def test_the_prices_gradient_is_that_of_the_loss(training, density):
    """The loss is that of imitation in one position, with maps that have converged."""
    selfplay, board = training.selfplay, generate("random", 8, density, 4)
    options = training.recipe.SEARCH._replace(first_sweeps=600)
    style = training.recipe.IMITATE._replace(
        passes=300, shared_dropped=0.0, largest_error=9.0, least_weight=1e3, most_weight=1e3
    )

    def loss_and_slopes(price, shift):
        model, state = training.stage.first_model(0), State(board)
        model.value_layers[-1][:] = np.random.default_rng(0).normal(0, 0.5, (33, 1))
        layers = [layer.copy() for layer in model.price_layers]
        layers[-1][-1, price * LANES : (price + 1) * LANES] += shift
        model = replace(model, price_layers=layers)
        search = new_search_state(state, model.pricing, model.network, options, False)
        teacher = Champion(effort=0, generation=1, network=False).new_search(state)
        samples, tape = selfplay.new_samples(1, 5), training.gradients.new_tape(100, 100)
        selfplay.play(search, teacher, state.grid, state.pawn_index, style, 1, samples, tape)
        outputs = training.learner.forward(model.value_layers, samples.features[0, :5])[-1]
        cost = samples.estimate[0, :5] * (1 + outputs[:, 0].astype(float) / 64) ** 64
        loss = (np.log(cost) + samples.cost[0, :5] / cost).sum()
        return loss, tape.output_slopes.reshape(-1, 8, LANES).sum(axis=(0, 2)) / 1e3

    slopes = loss_and_slopes(0, 0)[1]
    measured = [
        (loss_and_slopes(p, 0.01)[0] - loss_and_slopes(p, -0.01)[0]) / 0.02 for p in range(8)
    ]
    assert slopes == pytest.approx(measured, rel=0.05, abs=0.005 * float(np.abs(slopes).max()))
