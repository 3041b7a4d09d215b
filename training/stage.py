"""One stage of training: rounds of self-play, each followed by gradient steps."""

import logging
from collections.abc import Iterator
from itertools import count

import numpy as np

from mazekit.game.board import Board
from mazekit.game.luck import signed
from mazekit.game.seeds import derive
from mazekit.game.state import State
from mazekit.generators.kinds import KINDS, generate
from mazekit.generators.search.mutations import mutated
from mazekit.generators.stream import Stream
from mazekit.kernels.vectors import aligned
from mazekit.strategies.champion.mind import Habits, new_mind
from mazekit.strategies.champion.network import Network
from training import recipe
from training.learner import Soap, gradients
from training.recipe import Stage
from training.selfplay import Lessons, Style, new_lessons, play

log = logging.getLogger(__name__)

REPORTS = 20


def boards(stage: Stage, seed: int) -> Iterator[Board]:
    key = derive("training boards", seed, stage.name)
    rng = np.random.default_rng(key)
    odds = np.array(stage.sizes, np.float64) ** stage.size_power
    for index in count():
        size, lot = int(rng.choice(stage.sizes, p=odds / odds.sum())), rng.random()
        if lot < recipe.RANDOM_SHARE:
            board = generate("random", size, rng.random() ** 1.4, key, index)
        elif lot < recipe.RANDOM_SHARE + recipe.EMPTY_SHARE:
            board = generate("empty", size, None, key, index)
        else:
            board = generate(str(rng.choice(list(KINDS))), size, None, key, index)
        if stage.mutated_share and rng.random() < stage.mutated_share:
            edits = Stream("training edits", key, index)
            for _ in range(1 + edits.below(recipe.MOST_MUTATIONS)):
                board = mutated(board, edits)
        yield board


class Replay:
    """The latest positions of self-play."""

    def __init__(self) -> None:
        self._lessons = new_lessons(recipe.REMEMBERED + recipe.LONGEST_GAME)
        self._next = self._filled = 0
        self.positions = self.games = 0

    def add_game(self, board: Board, network: Network, style: Style, key: int) -> None:
        state = State(board)
        mind = new_mind(state, recipe.PRICES, network, Habits())
        room = Lessons(*(part[self._next :][: recipe.LONGEST_GAME] for part in self._lessons))
        rows = play(mind, state.pawn_index, style, signed(key), room)
        self._next += rows
        self._filled = max(self._filled, self._next)
        if self._next >= recipe.REMEMBERED:
            self._next = 0
        self.positions += rows
        self.games += 1

    def batch(self, rng: np.random.Generator) -> Lessons:
        rows = rng.integers(self._filled, size=recipe.BATCH)
        return Lessons(*(part[rows] for part in self._lessons))


def train(stage: Stage, start: Network, seed: int) -> Network:
    learning, playing = Network(*map(aligned, start)), Network(*map(aligned, start))
    optimisers = [Soap(layer) for layer in learning]
    rng = np.random.default_rng(derive("training", seed, stage.name))
    replay, supply = Replay(), boards(stage, seed)
    rounds = max(1, stage.positions // recipe.ROUND)
    for done in range(1, rounds + 1):
        trace, rate = (float(np.interp(done, (0, rounds), e)) for e in (stage.traces, stage.rates))
        rate *= min(1, done / recipe.WARM_UP_ROUNDS)
        while replay.positions < done * recipe.ROUND:
            key = derive("training luck", seed, stage.name, replay.games)
            replay.add_game(next(supply), playing, Style(recipe.EXPLORATION, trace), key)
        for _ in range(recipe.BATCHES_A_ROUND):
            slopes, error = gradients(learning, replay.batch(rng))
            for optimiser, slope in zip(optimisers, slopes, strict=True):
                optimiser.step(slope, rate)
        for follower, leader in zip(playing, learning, strict=True):
            follower += recipe.FOLLOWING * (leader - follower)
        if done * REPORTS // rounds > (done - 1) * REPORTS // rounds:
            message = "%s: %d positions, %d games, error %.4f"
            log.info(message, stage.name, replay.positions, replay.games, error)
    return playing
