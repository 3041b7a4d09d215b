import csv
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mazekit.errors import InputError
from mazekit.generators.reindeer import reindeer_maze
from mazekit.puzzles import reindeer
from mazekit.puzzles.reindeer import HEADINGS, MAX_COST, best_paths, draw_maze, parse_maze

STEPS = {"north": (-1, 0), "east": (0, 1), "south": (1, 0), "west": (0, -1)}


def answer(text, *options):
    """Which must be the same interpreted and compiled."""
    found = []
    for is_compiled in (False, True):
        with mock.patch.object(reindeer, "worth_compiling", return_value=is_compiled):
            paths = best_paths(parse_maze(text), *options)
        found.append(paths and (paths.score, set(map(tuple, np.argwhere(paths.tiles).tolist()))))
    assert found[0] == found[1]
    return found[0]


def tiles_of(text):
    rows = enumerate(text.split(), 1)
    return {(r, c): mark for r, row in rows for c, mark in enumerate(row, 1) if mark != "#"}


def by_listing_every_path(text, step_cost, turn_cost, heading):
    tiles, found = tiles_of(text), []

    def extend(path, facing, score):
        if tiles[path[-1]] == "E":
            found.append((score, path))
            return
        for rows, columns in STEPS.values():
            tile = path[-1][0] + rows, path[-1][1] + columns
            turns = 1 - (rows * facing[0] + columns * facing[1])
            if tile in tiles and tile not in path:
                extend([*path, tile], (rows, columns), score + step_cost + turns * turn_cost)

    extend([tile for tile in tiles if tiles[tile] == "S"], STEPS[heading], 0)
    if not found:
        return None
    best = min(found)[0]
    return best, {tile for score, path in found if score == best for tile in path}


def by_relaxing_until_nothing_changes(text, step_cost, turn_cost):
    """Keeps the set of tiles with each score, and turns on the spot as the puzzle does."""
    tiles = tiles_of(text)
    start = next(tile for tile in tiles if tiles[tile] == "S")
    best = {(start, (0, 1)): (0, {start})}
    waiting = list(best)
    for tile, (rows, columns) in waiting:
        score, used = best[tile, (rows, columns)]
        for node, price in (
            (((tile[0] + rows, tile[1] + columns), (rows, columns)), step_cost),
            ((tile, (columns, rows)), turn_cost),
            ((tile, (-columns, -rows)), turn_cost),
        ):
            old_score, old_used = best.get(node, (float("inf"), set()))
            if node[0] in tiles and score + price <= old_score:
                new = used | {node[0]} | (old_used if score + price == old_score else set())
                if (score + price, new) != (old_score, old_used):
                    best[node] = score + price, new
                    waiting.append(node)
    ends = [found for (tile, _), found in best.items() if tiles[tile] == "E"]
    least = min(score for score, _ in ends)
    return least, set().union(*(used for score, used in ends if score == least))


@st.composite
def small_mazes(draw):
    height, width = draw(st.integers(1, 4)), draw(st.integers(2, 5))
    count = height * width
    marks = draw(st.lists(st.sampled_from("...#"), min_size=count, max_size=count))
    start, end = draw(st.permutations(range(count)))[:2]
    marks[start], marks[end] = "S", "E"
    return "\n".join("".join(marks[at : at + width]) for at in range(0, count, width))


@settings(max_examples=400)
@given(
    small_mazes(),
    st.sampled_from([1, 2, 7, MAX_COST]),
    st.sampled_from([0, 1, 2, 1000, MAX_COST]),
    st.sampled_from(HEADINGS),
)
def test_agrees_with_listing_every_path(text, step_cost, turn_cost, heading):
    options = step_cost, turn_cost, heading
    assert answer(text, *options) == by_listing_every_path(text, *options)


@given(st.integers(5, 25), st.integers(0, 2**64 - 1), st.sampled_from([0, 1, 3, 1000]))
def test_agrees_with_plain_relaxation_on_generated_mazes(size, key, turn_cost):
    text = reindeer_maze(size, key)
    assert answer(text, 1, turn_cost) == by_relaxing_until_nothing_changes(text, 1, turn_cost)


def test_shared_cases(shared_cases):
    with (shared_cases / "reindeer" / "answers.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        paths = best_paths(parse_maze((shared_cases / "reindeer" / row["file"]).read_text()))
        found = (str(paths.score), str(paths.tile_count)) if paths else ("none", "0")
        assert found == (row["score"], row["tiles"]), row["file"]


def test_a_first_step_west_costs_two_turns():
    assert answer("ES") == (2001, {(1, 1), (1, 2)})


def test_countless_tied_paths_are_not_listed():
    rows = ["S" + "." * 299, *["." * 300] * 298, "." * 299 + "E"]
    paths = best_paths(parse_maze("\n".join(rows)), turn_cost=0)
    assert (paths.score, paths.tile_count) == (598, 300 * 300)


def test_drawing_marks_the_best_tiles():
    maze = parse_maze("S..\n.#.\n..E")
    assert draw_maze(maze, best_paths(maze).tiles) == "SOO\n.#O\n..E\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "line 1, column 1: there is no maze"),
        ("\n..\n.E\n", "line 3, column 2: the maze ends without an S"),
        ("S.", "line 1, column 2: the maze ends without an E"),
        ("\nS.E\n..S", "line 3, column 3: a second S; the first is on line 2"),
        ("SEE", "line 1, column 3: a second E"),
        ("S.E\n..", "line 2, column 3: the row has 2 tiles, but the first has 3"),
        ("S.E\n.....", "line 2, column 4: the row has 5 tiles"),
        ("  S.E\n  .x.", "line 2, column 4: stray character 'x'"),
        ("S.E\n.é.", "line 2, column 2: stray character 'é'"),
        ("S E", "line 1, column 2: stray character ' '"),
        ("S.E\n\n...", "line 2, column 1: a blank line inside"),
    ],
)
def test_flaws_are_named_with_line_and_column(text, message):
    with pytest.raises(InputError, match=f"^in.txt, {message}"):
        parse_maze(text, "in.txt")


@pytest.mark.parametrize("options", [(0, 1), (1, -1), (MAX_COST + 1, 1), (1, 1, "up")])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        answer("SE", *options)
