"""One stage of training: rounds of self-play, each followed by gradient steps."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from mazekit.game.board import Board
from mazekit.game.dice import signed
from mazekit.game.seeds import derive
from mazekit.game.state import State
from mazekit.generators.kinds import KINDS, generate
from mazekit.generators.layouts import Stream, board_of
from mazekit.kernels.vectors import LANES, Floats
from mazekit.strategies.champion.features import FEATURES
from mazekit.strategies.champion.player import LARGE, Champion
from mazekit.strategies.champion.search import new_search_state
from mazekit.strategies.champion.value_maps import CELL_PRICES, PRICE_INPUTS
from mazekit.strategies.champion.weights import Model, load_models, save_model, shipped_path
from mazekit.tournaments.adversarial.breeding import mutated
from training import recipe
from training.gradients import SIBLINGS, new_tape
from training.learner import Soap, backward, forward, random_layers, value_gradients
from training.recipe import Stage
from training.rounding import rounded
from training.selfplay import Samples, Style, new_samples, play

log = logging.getLogger(__name__)

REPORTS = 20


def first_model(seed: int) -> Model:
    """Random networks, and nearly the prices of the large model."""
    teacher, rng = load_models(shipped_path(LARGE))[0], np.random.default_rng(seed)
    softness = np.repeat(recipe.SOFTNESS, LANES, axis=1)
    prices = np.maximum(teacher.usual, recipe.LEAST_PRICES)
    usual = prices / (1 - np.minimum(prices * softness, np.float32(recipe.MOST_SATURATION)))
    layers = (random_layers(shapes, rng) for shapes in (recipe.PRICE_SHAPES, recipe.VALUE_SHAPES))
    return Model(teacher.guess, usual, softness, next(layers), next(layers))


def boards(stage: Stage, seed: int) -> Iterator[Board]:
    key = derive("training boards", seed, stage.name)
    rng = np.random.default_rng(key)
    odds = np.array(recipe.SIZES, np.float64) ** recipe.SIZE_POWER
    for index in count():
        size, lot = int(rng.choice(recipe.SIZES, p=odds / odds.sum())), rng.random()
        if lot < recipe.RANDOM_SHARE + recipe.EMPTY_SHARE:
            board = _scattered(size, rng.random() ** 1.4 * (lot < recipe.RANDOM_SHARE), rng)
        else:
            board = generate(str(rng.choice(list(KINDS))), size, None, key, index)
        if rng.random() < recipe.MUTATED_SHARE:
            edits = Stream("training edits", key, index)
            for _ in range(1 + edits.below(recipe.MOST_MUTATIONS)):
                board = mutated(board, edits)
        yield board


def _scattered(size: int, density: float, rng: np.random.Generator) -> Board:
    """As the kind `random`, whose own stream of numbers would take a tenth of training's time."""
    target, start = (divmod(cell, size) for cell in rng.permutation(size * size)[:2].tolist())
    return board_of(
        rng.random((size, size)) < density, *((r + 1, c + 1) for r, c in (target, start))
    )


class ReplayBuffer:
    """The latest samples of self-play, and the price network's gradients since they were taken."""

    def __init__(self, stage: Stage, seed: int) -> None:
        self._rows = 1 + SIBLINGS * stage.siblings
        self._room, self._longest = stage.remembered, stage.longest_game
        self._samples = new_samples(self._room + self._longest, self._rows - 1)
        cells = (recipe.SIZES[-1] + 2) ** 2
        self._tape = new_tape(cells, 18 * self._longest + cells)  # two flips reprice 18 cells
        self._price_rows: list[tuple[Floats, Floats]] = []
        self._boards, self._key = boards(stage, seed), derive("training luck", seed, stage.name)
        self._next = self._filled = 0
        self.positions = self.games = 0

    def add_game(self, model: Model, style: Style) -> None:
        state = State(next(self._boards))
        search = teacher = new_search_state(
            state, model.pricing, model.network, recipe.SEARCH, True
        )
        if style.imitate:
            teacher = Champion(effort=0, generation=1, model=LARGE).new_search(state)
        room = Samples(*(part[self._next :][: self._longest] for part in self._samples))
        key, tape = signed(derive(self._key, self.games)), self._tape
        rows, _ = play(search, teacher, state.grid, state.pawn_index, style, key, room, tape)
        priced, tape.rows[0] = tape.rows[0], 0
        inputs = tape.inputs.reshape(-1, PRICE_INPUTS)[:priced]
        slopes = tape.output_slopes.reshape(-1, CELL_PRICES)[:priced]
        self._price_rows.append((inputs.copy(), slopes.copy()))
        self._next += rows
        self._filled = max(self._filled, self._next)
        if self._next >= self._room:
            self._next = 0
        self.positions += rows
        self.games += 1

    def batch(self, rng: np.random.Generator) -> Samples:
        rows = rng.integers(self._filled, size=recipe.BATCH // self._rows)
        return Samples(*(part.take(rows, axis=0) for part in self._samples))

    def features(self) -> Floats:
        return self._samples.features[: self._filled].reshape(-1, FEATURES)

    def take_price_rows(self) -> tuple[Floats, Floats]:
        """The price network's inputs, and the loss's slopes by its outputs."""
        inputs, slopes = map(np.concatenate, zip(*self._price_rows, strict=True))
        self._price_rows.clear()
        return inputs, slopes / 256


def train(stage: Stage, start: Model, seed: int) -> Model:
    learning, playing = ([layer.copy() for layer in start.value_layers] for _ in range(2))
    pricing = [layer.copy() for layer in start.price_layers]
    value_steps, price_steps = [Soap(x) for x in learning], [Soap(x) for x in pricing]
    rng = np.random.default_rng(derive("training", seed, stage.name))
    replay, rounds = ReplayBuffer(stage, seed), max(1, stage.positions // stage.round)
    errors = []
    for done in range(1, rounds + 1):
        pairs = stage.traces, stage.value_rates, stage.price_rates
        trace, value_rate, price_rate = (float(np.interp(done, (0, rounds), p)) for p in pairs)
        warmth = min(1, done / recipe.WARM_UP_ROUNDS) ** 2
        model = replace(start, price_layers=pricing, value_layers=playing)
        style = stage.style._replace(trace=trace)
        while replay.positions < done * stage.round:
            replay.add_game(model, style)
        inputs, slopes = replay.take_price_rows()
        if style.passes:
            gradients = backward(pricing, forward(pricing, inputs), slopes)
            for optimiser, gradient in zip(price_steps, gradients, strict=True):
                optimiser.step(gradient, price_rate * warmth)
        for _ in range(stage.batches):
            gradients, error = value_gradients(learning, replay.batch(rng), style)
            errors.append(error)
            for optimiser, gradient in zip(value_steps, gradients, strict=True):
                optimiser.step(gradient, value_rate * warmth)
                optimiser.weights *= 1 - value_rate * recipe.WEIGHT_DECAY
        for follower, leader in zip(playing, learning, strict=True):
            follower += stage.following * (leader - follower)
        if done * REPORTS // rounds > (done - 1) * REPORTS // rounds:
            counts = stage.name, replay.positions, replay.games, np.mean(errors)
            log.info("%s: %d positions, %d games, error %.4f", *counts)
            errors.clear()
    return replace(start, price_layers=pricing, value_layers=playing)


def save_rounded(model: Model, seed: int, path: Path) -> None:
    """A little self-play shows the rounding which inputs are typical."""
    replay = ReplayBuffer(
        recipe.STAGES[-1]._replace(name="rounding", remembered=2 * recipe.ROUNDING_POSITIONS), seed
    )
    while replay.positions < recipe.ROUNDING_POSITIONS:
        replay.add_game(model, recipe.MIXED)
    price = rounded(model.price_layers, replay.take_price_rows()[0], recipe.LEVELS)
    save_model(model, price, rounded(model.value_layers, replay.features(), recipe.LEVELS), path)
