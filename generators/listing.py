"""The boards that `maze gen` is asked for, under their files' names. Each is made when needed."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from mazekit.errors import InputError
from mazekit.files import Signature, digest_of, is_ours, make_folder, make_way, starting, write_text
from mazekit.game.board import Board, check_size
from mazekit.game.seeds import derive
from mazekit.generators.kinds import ADVERSARIAL, REINDEER, Kind, size_in
from mazekit.generators.reindeer import reindeer_maze
from mazekit.generators.sampler import MOST_BOARDS

BOARD_FILE = starting(rb"(\d+\n)?[.#SE]+\n[.#SE \d\n]*\Z")

Densities = Sequence[float | None]


class ListedBoard(NamedTuple):
    name: str
    text: Callable[[], str]


def listed_boards(
    kinds: Sequence[Kind | str],
    sizes: Sequence[range],
    densities: Sequence[float] | None,
    count: int,
    seed: int,
) -> list[ListedBoard]:
    """`count` for each kind, density and item of `sizes`. Only REINDEER is given as text."""
    takes_density = [isinstance(kind, Kind) and kind.takes_density for kind in kinds]
    if densities and not any(takes_density):
        raise InputError(f"the kind {_stem(kinds[0])!r} takes no density")
    if len({_stem(kind) for kind in kinds}) < len(kinds):
        raise InputError("two kinds would give their files the same names; write --kind NAME=KIND")
    total = len(kinds) * len(sizes) * len(densities or [None]) * count
    if total > MOST_BOARDS:
        raise InputError(f"that is {total:,} boards; at most {MOST_BOARDS:,} are made at once")
    listed = {}
    for kind, takes in zip(kinds, takes_density, strict=True):
        for edge in (size for span in sizes for size in (span[0], span[-1])):
            _check_size(kind, edge)
        own: Densities = densities if takes and densities else [None]
        for name, size, density, index in _named(_stem(kind), sizes, own, count, seed):
            listed[name] = ListedBoard(name, partial(_text, kind, size, density, seed, index))
    return list(listed.values())


def save_boards(boards: Sequence[ListedBoard], folder: Path, overwrite: bool) -> list[Path]:
    """A file that holds the same board needs no `overwrite`. Returns the files set aside."""
    boards[0].text()  # a bad argument is refused before the folder is made
    make_folder(folder)
    in_the_way: dict[str, Signature] = {}
    for board in boards:
        file = folder / f"{board.name}.txt"
        if file.exists() and not is_ours(file, digest_of(board.text().encode())):
            in_the_way[file.name] = BOARD_FILE
    moved = make_way(folder, in_the_way, overwrite)
    for board in boards:
        write_text(folder / f"{board.name}.txt", board.text(), durable=False)
    return moved


def searched_names(
    sizes: Sequence[range] | None,
    starting_boards: Sequence[Board],
    density: float | None,
    count: int,
    seed: int,
) -> dict[str, int]:
    """Each adversarial board's name and size. A search from boards keeps to their sizes."""
    for span in sizes or ():
        check_size(span[0])
        check_size(span[-1])
    choices: Sequence[Sequence[int]] = sizes or ()
    if there := sorted({board.size for board in starting_boards}):
        choices = [[size for size in there if size in span] for span in sizes or ()] or [there]
        if not all(choices):
            raise InputError(f"--boards has only the sizes {', '.join(map(str, there))}")
    return {name: size for name, size, *_ in _named(ADVERSARIAL, choices, [density], count, seed)}


def _named(
    stem: str, sizes: Sequence[Sequence[int]], densities: Densities, count: int, seed: int
) -> Iterator[tuple[str, int, float | None, int]]:
    for span, density, index in product(sizes, densities, range(count)):
        size, detail = size_in(span, seed, index), "" if density is None else f"-d{density:g}"
        yield f"{stem}-n{size}{detail}-s{seed}-{index:03}", size, density, index


def _stem(kind: Kind | str) -> str:
    return re.sub(r"[^\w.+-]+|^[.-]", "_", kind.stem) if isinstance(kind, Kind) else kind


def _check_size(kind: Kind | str, size: int) -> None:
    if kind == REINDEER:
        reindeer_maze(size, 0)
    else:
        check_size(size)


def _text(kind: Kind | str, size: int, density: float | None, seed: int, index: int) -> str:
    if isinstance(kind, Kind):
        return kind.board(size, density, seed, index).text()
    return reindeer_maze(size, derive(REINDEER, size, seed, index))
