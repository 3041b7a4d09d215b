"""The frontier of Dijkstra's algorithm, for graphs whose edges have only a few prices.

Nodes are settled in order of cost, so those reached over edges of one price are found in order of
cost too. A first-in first-out queue for each price therefore replaces the heap, and the search
takes linear time. The nodes that a search starts from have a queue of their own.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.kernels.jit import no_alloc

UNREACHED = np.iinfo(np.int64).max
NOBODY = -1
SOURCES = 0
"""The queue of the starting nodes."""


class Frontier(NamedTuple):
    costs: NDArray[np.int64]
    """[node]: the least cost found so far."""
    queued_nodes: NDArray[np.int32]
    """[queue, place]"""
    queued_costs: NDArray[np.int64]
    heads: NDArray[np.uint32]
    tails: NDArray[np.uint32]


def new_frontier(nodes: int, prices: int) -> Frontier:
    """Queues 1 to `prices` are for the edges. A node enters each at most once."""
    queues = prices + 1
    return Frontier(
        np.full(nodes, UNREACHED),
        np.empty((queues, nodes), np.int32),
        np.empty((queues, nodes), np.int64),
        np.zeros(queues, np.uint32),
        np.zeros(queues, np.uint32),
    )


@no_alloc
def offer(frontier: Frontier, queue: int, node: int, cost: int) -> None:
    """Note a way to the node. Its cost must not be below any offered to this queue before."""
    if cost < frontier.costs[node]:
        frontier.costs[node] = cost
        tail = frontier.tails[queue]
        frontier.queued_nodes[queue][tail] = node
        frontier.queued_costs[queue][tail] = cost
        frontier.tails[queue] = tail + 1


@no_alloc
def add_source(frontier: Frontier, node: int, cost: int) -> None:
    """Before the search starts: once for each starting node, in any order."""
    frontier.costs[node] = cost
    nodes, costs = frontier.queued_nodes[SOURCES], frontier.queued_costs[SOURCES]
    place = np.int64(frontier.tails[SOURCES])
    while place > 0 and costs[place - 1] > cost:
        nodes[place], costs[place] = nodes[place - 1], costs[place - 1]
        place -= 1
    nodes[place], costs[place] = node, cost
    frontier.tails[SOURCES] += 1


@no_alloc
def settle_next(frontier: Frontier) -> int:
    """The cheapest waiting node, whose cost is now final; NOBODY at the end of the search."""
    costs, queued_nodes, queued_costs, heads, tails = frontier
    while True:
        cheapest, least = NOBODY, UNREACHED
        for queue in range(len(heads)):
            head = heads[queue]
            if head == tails[queue]:
                # An empty queue starts again at the front, where memory is already in the cache.
                heads[queue] = tails[queue] = 0
            elif queued_costs[queue][head] < least:
                cheapest, least = queue, queued_costs[queue][head]
        if cheapest == NOBODY:
            return NOBODY
        node: int = queued_nodes[cheapest][heads[cheapest]]
        heads[cheapest] += 1
        if costs[node] == least:
            return node
