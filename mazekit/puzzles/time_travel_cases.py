"""Reading the input of Time travel."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mazekit.errors import InputError, quoted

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


def parse_walks(text: str, source: str = "input") -> list[Walk]:
    """All cases. Errors name `source`, the line and the case."""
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
        raise InputError(f"{source}, line {numbers.line}{where}: {error}") from None
    return walks
