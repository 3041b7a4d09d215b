import math
from fractions import Fraction
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mazekit.errors import InputError
from mazekit.puzzles import time_travel
from mazekit.puzzles.time_travel import (
    MAX_HOP,
    MAX_POINTS,
    Walk,
    expected_cents,
    expected_distance,
    parse_walks,
)


def hop_ends(walk, point, way):
    """Each possible hop's length, chance and end, by walking it a point at a time."""
    for length, percentage in enumerate(walk.percentages, 1):
        if not 0 <= point + way < walk.points:
            way = -way
        point += way
        if percentage:
            yield length, Fraction(percentage, 100), (point, way)


def by_exact_elimination(walk):
    if walk.start == walk.goal:
        return 0
    states, equations, can_end = [(walk.start, -1 if walk.direction == 1 else 1)], {}, False
    for state in states:
        equation = equations[state] = {"cost": 0}
        for length, chance, end in hop_ends(walk, *state):
            equation["cost"] += chance * length
            if end[0] == walk.goal:
                can_end = True
                continue
            equation[end] = equation.get(end, 0) + chance
            if end not in states:
                states.append(end)
    if not can_end:
        return None
    for state in reversed(states):
        equation = equations.pop(state)
        leaves = 1 - equation.pop(state, 0)
        for other in equations.values():
            if weight := other.pop(state, 0):
                for term, factor in equation.items():
                    other[term] = other.get(term, 0) + weight * factor / leaves
    return equation["cost"] / leaves


def percentages_of(shares):
    return tuple(shares.get(length, 0) for length in range(1, max(shares) + 1))


@st.composite
def walks(draw, most_points, shares):
    points = draw(st.integers(1, most_points))
    goal, start = draw(st.integers(0, points - 1)), draw(st.integers(0, points - 1))
    parts = draw(shares)
    lengths = st.integers(1, 4 * points + 4)
    chosen = draw(st.lists(lengths, min_size=len(parts), max_size=len(parts), unique=True))
    percentages = percentages_of(dict(zip(chosen, parts, strict=True)))
    return Walk(points, goal, start, draw(st.integers(0, 1)), percentages)


ANY_SHARES = st.lists(st.integers(0, 100), max_size=5).map(
    lambda cuts: [b - a for a, b in zip([0, *sorted(cuts)], [*sorted(cuts), 100], strict=True)]
)
LOPSIDED_SHARES = st.sampled_from([[99, 1], [98, 1, 1]])


def check(walk):
    exact = by_exact_elimination(walk)
    cents = None if exact is None else math.floor(100 * exact + Fraction(1, 2))
    for is_compiled in {True, walk.points > 6}:
        with mock.patch.object(time_travel, "worth_compiling", return_value=is_compiled):
            assert (expected_distance(walk), expected_cents(walk)) == (exact, cents)


@settings(max_examples=300)
@given(walks(9, ANY_SHARES))
def test_agrees_with_exact_elimination(walk):
    check(walk)


@given(walks(30, LOPSIDED_SHARES))
def test_agrees_on_ill_conditioned_walks(walk):
    check(walk)


def test_exact_ties_round_upward():
    candidates = [
        Walk(points, 1, 0, -1, percentages_of({1: share, far: 100 - share}))
        for points in (2, 3)
        for far in range(2, 9)
        for share in range(4, 100, 4)
    ]
    answers = [(walk, by_exact_elimination(walk)) for walk in candidates]
    ties = [(walk, exact) for walk, exact in answers if exact and 200 * exact % 2 == 1]
    assert len(ties) > 3
    for walk, exact in ties:
        assert expected_cents(walk) == 100 * exact + Fraction(1, 2)


@pytest.mark.parametrize("points", [100, 1000, MAX_POINTS])
def test_the_slowest_walk_matches_the_gamblers_ruin(points):
    """98 hops in 100 go full circle, and the others one place forward or back."""
    period = 2 * (points - 1)
    lap = (MAX_HOP - 1) // period * period
    walk = Walk(points, 0, points - 1, -1, percentages_of({lap - 1: 1, lap: 98, lap + 1: 1}))
    distance = (points - 1) ** 2 * 50 * lap
    assert expected_cents(walk) == 100 * distance
    assert points > 100 or expected_distance(walk) == distance


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the input ends where T"),
        ("2\n2 1 1 0 -1\n100\n4 2 0 1 0\n50 49", "line 5, case 2: the percentages sum to 99"),
        ("1\n4 2 0 1 0\n101 -1", "line 3, case 1: the percentage -1 is negative"),
        ("1\n4 1 4 1 0\n100", "line 2, case 1: Y = 4 is off the line"),
        ("1\n4 1 0 -1 0\n100", "line 2, case 1: X = -1 is off the line"),
        ("1\n4 1 0 1 2\n100", "line 2, case 1: D = 2 is out of range"),
        ("1\n4 1 0 1 -1\n100", "line 2, case 1: D = -1, but X = 1 is not an end"),
        ("1\n4 2 0 1 0\n50\n\n", "line 3, case 1: the input ends where one of its 2 percentages"),
        ("2\n4 1 0 1 0\n100", "line 3, case 2: the input ends where N"),
        ("1\n4 2 0 1 0\n49.5 50.5", "line 3, case 1: expected a whole number .* '49.5'"),
        ("1\n4 1 0 1 0\n100\n7", "line 4, after case 1: unexpected '7'"),
        (f"1\n{MAX_POINTS + 1} 1 0 1 0\n100", "line 2, case 1: N = .* out of range"),
        (f"1\n4 {MAX_HOP + 1} 0 1 0\n100", "line 2, case 1: M = .* out of range"),
    ],
)
def test_flaws_are_named_with_line_and_case(text, message):
    with pytest.raises(InputError, match=f"^in.txt, {message}"):
        parse_walks(text, "in.txt")
