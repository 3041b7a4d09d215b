"""Time travel: the expected distance, from a linear system over the reachable states.

Going back and forth is going round a circle of 2 (N - 1) places, two of which are the goal. In
percent, the system A x = b has whole numbers. It is factorised once in floating point, and the
solution is then refined with exact residuals until the printed digits are certain.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError, quoted
from mazekit.kernels.jit import Function, interpreted, no_alloc, worth_compiling
from mazekit.kernels.linear_solver import Reals, factorise, substitute

MAX_POINTS = 2000
MAX_HOP = 10_000
MAX_CASES = 100_000

AT_AN_END, UPWARD, DOWNWARD = -1, 0, 1

_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")


@dataclass(frozen=True)
class Walk:
    """One case: the statement's N, Y, X and D, and its M percentages. Always valid."""

    points: int
    goal: int
    start: int
    direction: int
    percentages: tuple[int, ...]

    def __post_init__(self) -> None:
        _check_line(self.points, len(self.percentages), self.goal, self.start, self.direction)
        if min(self.percentages) < 0:
            raise InputError(f"the percentage {min(self.percentages)} is negative")
        if sum(self.percentages) != 100:
            raise InputError(f"the percentages sum to {sum(self.percentages)}, not 100")


def _check_range(name: str, number: int, least: int, most: int) -> None:
    if not least <= number <= most:
        raise InputError(f"{name} = {number} is out of range; it must be {least} to {most}")


def _check_line(points: int, hops: int, goal: int, start: int, direction: int) -> None:
    _check_range("N", points, 1, MAX_POINTS)
    _check_range("M", hops, 1, MAX_HOP)
    for name, point in (("Y", goal), ("X", start)):
        if not 0 <= point < points:
            raise InputError(
                f"{name} = {point} is off the line, whose points are 0 to {points - 1}"
            )
    _check_range("D", direction, AT_AN_END, DOWNWARD)
    if direction == AT_AN_END and start not in (0, points - 1, goal):
        raise InputError(f"D = -1, but X = {start} is not an end; use 0 for upward, 1 for downward")


class _Numbers:
    """`line` is where the last one stood."""

    def __init__(self, text: str) -> None:
        self.line = 1
        self.words = self._split(text)

    def _split(self, text: str) -> Iterator[str]:
        for number, line in enumerate(text.split("\n"), 1):
            if words := line.split():
                self.line = number
                yield from words

    def take(self, what: str) -> int:
        word = next(self.words, None)
        if word is None:
            raise InputError(f"the input ends where {what} should be")
        if not _INTEGER.fullmatch(word):
            raise InputError(f"expected a whole number for {what}, found {quoted(word)}")
        return int(word)


def _take_walk(numbers: _Numbers) -> Walk:
    points, hops, goal, start, direction = map(numbers.take, "NMYXD")
    _check_line(points, hops, goal, start, direction)
    what = f"one of its {hops} percentages"
    return Walk(points, goal, start, direction, tuple(numbers.take(what) for _ in range(hops)))


def parse_walks(text: str, file_name: str = "input") -> list[Walk]:
    """All cases. Errors name `file_name`, the line and the case."""
    numbers, walks, where = _Numbers(text), [], ""
    try:
        count = numbers.take("T (the number of cases)")
        _check_range("T", count, 0, MAX_CASES)
        for case in range(1, count + 1):
            where = f", case {case}"
            walks.append(_take_walk(numbers))
        if (extra := next(numbers.words, None)) is not None:
            where = f", after case {count}"
            raise InputError(f"unexpected {quoted(extra)}; T = {count}, so the input should end")
    except InputError as error:
        raise InputError(f"{file_name}, line {numbers.line}{where}: {error}") from None
    return walks


Integers = NDArray[np.int64]

_WHOLE = 100
_NO_STATE = -1
_BITS_A_STEP = 16
"""A float's 53 bits hold these and the 30 or so that the worst walk within the limits can lose."""


class _Chain(NamedTuple):
    """State 0 is the start."""

    successors: NDArray[np.int32]
    """[state, hop]; _NO_STATE where the hop ends on the goal."""
    percentages: Integers
    """[hop]"""
    hop_cost: int
    """The mean length of a hop, times 100."""


class _Enclosure(NamedTuple):
    """The answer is between numerator / (scale + slack) and numerator / (scale - slack)."""

    numerator: int
    scale: int
    slack: int


def expected_cents(walk: Walk) -> int | None:
    """The expected distance in hundredths, an exact tie rounded up; None if the walk never ends."""
    if walk.start == walk.goal:
        return 0
    chain = _chain_of(walk)
    if chain is None:
        return None
    enough = _denominator_bound(chain) * 200
    enclosures = _enclosures(chain)
    while True:
        numerator, scale, slack = next(enclosures)
        low, high = _cents(numerator, scale + slack), _cents(numerator, scale - slack)
        # An answer that is not a tie lies at least 1 / `enough` away from any.
        if low == high or _narrower(_Enclosure(numerator, scale, slack), enough):
            return high


def expected_distance(walk: Walk) -> Fraction | None:
    """The exact expected distance; None if the walk never ends."""
    if walk.start == walk.goal:
        return Fraction(0)
    chain = _chain_of(walk)
    if chain is None:
        return None
    bound = _denominator_bound(chain)
    # Two fractions with denominators up to the bound are at least 1 / bound^2 apart.
    enough = 2 * bound**2
    narrow = next(enclosure for enclosure in _enclosures(chain) if _narrower(enclosure, enough))
    return Fraction(narrow.numerator, narrow.scale).limit_denominator(bound)


def _cents(numerator: int, denominator: int) -> int:
    return (200 * numerator + denominator) // (2 * denominator)


def _narrower(enclosure: _Enclosure, parts: int) -> bool:
    """Whether its width is under 1 / parts."""
    numerator, scale, slack = enclosure
    if slack and scale < parts:  # spares the long products below
        return False
    return 2 * numerator * slack * parts < scale**2 - slack**2


def _denominator_bound(chain: _Chain) -> int:
    """The denominator divides det A, which for such a matrix is at most its diagonal's product."""
    bound: int = _WHOLE ** len(chain.successors)
    return bound


def _chain_of(walk: Walk) -> _Chain | None:
    """None if the goal is out of reach.

    On a circle, a walk can return from wherever it can get to. So if it can reach the goal at all,
    it can from every reachable state, and the system has one solution.
    """
    period = 2 * (walk.points - 1)
    percentages = np.array(walk.percentages, np.int64)
    lengths = np.flatnonzero(percentages) + 1
    percentages = percentages[lengths - 1]
    start = -walk.start % period if walk.direction == DOWNWARD else walk.start
    successors = np.empty((period, len(lengths)), np.int32)
    places, state_at = np.empty(period, np.int64), np.full(period, _NO_STATE, np.int64)
    worth_compiling(_seconds_interpreted(period, len(lengths)))
    explore = _chosen_form(_explore)
    states = explore(start, walk.goal, lengths % period, places, state_at, successors)
    if successors[:states].min() != _NO_STATE:
        return None
    return _Chain(successors[:states], percentages, int(lengths @ percentages))


def _seconds_interpreted(states: int, hops: int) -> float:
    """To explore, to factorise, and to refine as often as an exact answer needs."""
    return 5e-7 * states * (states + hops) * (states + 4)


def _chosen_form(function: Function) -> Function:
    """Compiled, once the walks so far add up to enough work."""
    return function if worth_compiling() else interpreted(function)


@no_alloc
def _explore(
    start: int,
    goal: int,
    hops: Integers,
    places: Integers,
    state_at: Integers,
    successors: NDArray[np.int32],
) -> int:
    """Number the reachable places breadth first and fill in their successors. Returns how many."""
    period = len(places)
    places[0], state_at[start] = start, 0
    state, found = 0, 1
    while state < found:
        for hop in range(len(hops)):
            place = places[state] + hops[hop]
            place -= period if place >= period else 0
            if state_at[place] == _NO_STATE and place != goal and place != period - goal:
                places[found], state_at[place] = place, found
                found += 1
            successors[state, hop] = state_at[place]
        state += 1
    return found


def _enclosures(chain: _Chain) -> Iterator[_Enclosure]:
    """Ever narrower, and proved whatever rounding did to the factors.

    With whole numbers y and r such that A y + r = 2^k b, the error of y is A^-1 r. No entry of A^-1
    is negative and all of b's are equal, so that is at most max |r| / b times the answer.
    """
    states = len(chain.successors)
    factors = np.zeros((states, states))
    _chosen_form(_fill_matrix)(chain, factors)
    _chosen_form(factorise)(factors, states)
    residuals = np.full(states, chain.hop_cost, np.int64)
    total, scale = 0, chain.hop_cost
    while True:
        solution = residuals.astype(np.float64)
        _chosen_form(substitute)(factors, states, solution)
        digits = np.rint(solution * 2.0**_BITS_A_STEP).astype(np.int64)
        slack = int(_chosen_form(_update_residuals)(chain, digits, residuals))
        total, scale = (total << _BITS_A_STEP) + int(digits[0]), scale << _BITS_A_STEP
        yield _Enclosure(total * chain.hop_cost, scale, slack)


@no_alloc
def _fill_matrix(chain: _Chain, matrix: Reals) -> None:
    for state in range(len(matrix)):
        matrix[state, state] = _WHOLE
        for hop in range(len(chain.percentages)):
            successor = chain.successors[state, hop]
            if successor != _NO_STATE:
                matrix[state, successor] -= chain.percentages[hop]


@no_alloc
def _update_residuals(chain: _Chain, digits: Integers, residuals: Integers) -> int:
    """Returns the largest in size."""
    largest = 0
    for state in range(len(digits)):
        residual = residuals[state] << _BITS_A_STEP
        for hop in range(len(chain.percentages)):
            successor = chain.successors[state, hop]
            later = 0 if successor == _NO_STATE else digits[successor]
            residual -= chain.percentages[hop] * (digits[state] - later)
        residuals[state] = residual
        largest = max(largest, abs(residual))
    return largest
