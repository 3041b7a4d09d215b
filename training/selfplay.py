"""Games against the dice, turned into positions with the cost that the network should give them."""

from typing import NamedTuple

import numpy as np

from mazekit.game import rules
from mazekit.game.board import Grid
from mazekit.game.dice import draw, roll, toss
from mazekit.kernels.jit import inlined, no_alloc, no_alloc_noinline
from mazekit.kernels.vectors import LANES, Floats, unchecked
from mazekit.strategies.champion.features import FEATURES
from mazekit.strategies.champion.node import UNCHANGED, WON, Node, cost_of, rank_tactics
from mazekit.strategies.champion.search import SearchState, best_tactic, examine
from mazekit.strategies.champion.value_maps import NOWHERE
from training.gradients import SIBLINGS, Tape, charge, collect, hand_on, linearise

PLAYED = -1
LAST_PASSES = 6
USUAL_COST = 60

_STRIDES = (29, 31, 37, 41, 43, 47, 53, 59)
"""Primes above any number of successors, so that each steps through all of them."""


class Samples(NamedTuple):
    """By position and row. The rows are some of its successors, and last the PLAYED one."""

    features: Floats
    estimate: Floats  # by the value maps
    cost: Floats  # to be learned
    weight: Floats
    said: Floats  # by position, as is the next: what the search gave the played successor
    trace: Floats  # how much of that one's error is also the position's


class Style(NamedTuple):
    """How games are played and judged."""

    imitate: bool  # whether the large model plays, and its costs are the targets
    study_share: float  # of positions, whose siblings teach the prices
    passes: int  # of backpropagation through the maps, for each of those
    shared_dropped: float  # tactics depend on differences, so this much of their mean error is cut
    largest_error: float  # beyond which the loss grows in a straight line
    exploration: float  # the chance of a random tactic
    least_weight: float  # a position weighs its cost over USUAL_COST, within these limits,
    most_weight: float  # as a relative error in a higher cost loses more queries
    trace: float = 0.0  # the lambda of TD(lambda)


def new_samples(positions: int, siblings: int) -> Samples:
    features = np.zeros((positions, siblings + 1, FEATURES), np.float32)
    estimate, cost, weight = np.ones((3, positions, siblings + 1), np.float32)
    said, trace = np.ones((2, positions), np.float32)
    return Samples(features, estimate, cost, weight, said, trace)


@no_alloc_noinline
def play(
    state: SearchState,
    teacher: SearchState,
    grid: Grid,
    pawn: int,
    style: Style,
    key: int,
    samples: Samples,
    room: Tape,
) -> tuple[int, float]:
    """Play until the game is won or `samples` is full. Returns its length, and the adjusted score.

    A sibling's target is its cost one query deeper. The played successor's also gets the later
    errors, faded by the trace. An error is an expectation over the dice, so luck drops out.
    """
    search, tape, root = unchecked(state), unchecked(room), state.nodes[0]
    maps, length, queries, score = search.maps, 0, 0, 0.0
    while True:
        best_tactic(state, grid, pawn, queries)
        bits = draw(key, queries)
        for item in range(root.successors * FEATURES):
            tape.kept_features[item] = search.network.signals[item]
        is_studied = bits >> 40 & 0xFFFF < style.study_share * 0x10000
        for number in range(SIBLINGS if is_studied else 0):
            linearise(maps, search.network, root, _sibling(root, bits, number), tape, number)
        if style.imitate:
            best_tactic(teacher, grid, pawn, queries)
            for row in range(root.successors):
                root.searched[row] = teacher.nodes[0].searched[row]
                root.corrected[row] = teacher.nodes[0].corrected[row]
        elif is_studied:
            _examine_siblings(search, bits)
        weight = min(max(rank_tactics(root) / USUAL_COST, style.least_weight), style.most_weight)
        if is_studied:
            _charge_siblings(root, tape, bits, style, weight)
            for _ in range(style.passes):
                hand_on(maps, tape)
        backup = cost_of(root, root.best, root.searched)
        if length and not style.imitate:
            samples.cost[length - 1, PLAYED] = backup
        exploring = bits & 0xFFFF < style.exploration * 0x10000
        action, direction, tries = _query(root, root.best, exploring, bits)
        outcome, queries = root.outcome[action, direction], queries + tries
        score += backup - root.searched[outcome]
        is_last = outcome == WON or length + 1 == len(samples.cost)
        for row in range(PLAYED, samples.cost.shape[1] - 1):
            successor = outcome if row == PLAYED and not is_last else _sibling(root, bits, row)
            first = successor * FEATURES
            for item in range(FEATURES):
                samples.features[length, row, item] = tape.kept_features[first + item]
            samples.estimate[length, row] = root.estimate[successor]
            samples.cost[length, row] = root.searched[successor]
            samples.weight[length, row] = 0 if row == PLAYED and is_last else weight
        samples.said[length] = samples.cost[length, PLAYED]
        samples.trace[length] = 0 if exploring else style.trace
        length += 1
        if is_last:
            break
        for changed in root.emptied[outcome], root.filled[outcome]:
            for near in range(9 if style.passes and changed != NOWHERE else 0):
                collect(maps, tape, changed + (near // 3 - 1) * maps.width + near % 3 - 1)
        pawn = rules.apply(grid, pawn, action, maps.steps[direction])[0]
    for later in range(length - 1, 0, -1):
        error = samples.cost[later, PLAYED] - samples.said[later]
        samples.cost[later - 1, PLAYED] += samples.trace[later] * error
    if style.passes:
        for _ in range(LAST_PASSES):
            hand_on(maps, tape)
        for cell in range(len(grid)):
            collect(maps, tape, cell)
            tape.touched[cell] = 0
            for lane in range(LANES):
                tape.adjoint[cell * LANES + lane] = 0
    return length, score + root.searched[outcome]


@no_alloc
def _sibling(root: Node, bits: int, number: int) -> int:
    first, stride = bits >> 20 & 0xFFFF, _STRIDES[bits >> 16 & 7]
    return int((first + number * stride) % root.successors)


@inlined
def _examine_siblings(search: SearchState, bits: int) -> None:
    root = search.nodes[0]
    for number in range(SIBLINGS):
        row = _sibling(root, bits, number)
        if root.level[row] == 0:
            correction = root.corrected[row] / root.cost[row]
            examine(search, row)
            root.corrected[row] *= correction


@no_alloc
def _charge_siblings(root: Node, tape: Tape, bits: int, style: Style, weight: float) -> None:
    """The loss of `learner.value_gradients`, for the prices."""
    shared = 0.0
    for number in range(SIBLINGS):
        row = _sibling(root, bits, number)
        shared += style.shared_dropped * (1 - root.searched[row] / root.cost[row]) / SIBLINGS
    for number in range(SIBLINGS):
        row = _sibling(root, bits, number)
        error = 1 - root.searched[row] / root.cost[row] - shared
        charge(tape, number, weight * min(max(error, -style.largest_error), style.largest_error))


@no_alloc
def _query(root: Node, tactic: int, exploring: bool, key: int) -> tuple[int, int, int]:
    """The action and direction of the first query that changes something, and the queries."""
    tries = 0
    while True:
        bits = draw(key, tries)
        tries += 1
        action = toss(bits >> 8 & 1 if exploring else tactic >> 2, bits)
        direction = roll(rules.DICE2 if exploring else tactic >> (action & 1) & 1, bits)
        if root.outcome[action, direction] != UNCHANGED:
            return action, direction, tries
