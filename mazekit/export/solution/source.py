"""Joining the C++ files, the weights and the search's settings into one text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib import resources
from itertools import pairwise

import numpy as np

from mazekit.strategies.champion import search
from mazekit.strategies.champion.player import COMPACT, DEFAULTS
from mazekit.strategies.champion.weights import IntegerLayer, integer_layers, shipped_path

_DIGITS = [chr(code) for code in range(ord("!"), ord("~") + 1) if chr(code) not in '"?\\']
"""The 91 characters that a string literal takes as they are. Two of them hold 13 bits."""
_PAIR_BITS = 13
_LINE = 240
_INCLUDE = re.compile(r'^#include "(.+)"\n', re.MULTILINE)
_INDENT = re.compile(r"^ +", re.MULTILINE)


def assembled(effort: int, seed: int, seconds: float) -> str:
    """A tab indents each level, to save bytes."""

    def part(include: re.Match[str]) -> str:
        if include[1] == "learned.hpp":
            return "\n".join([*_learned(effort, seed, seconds), "", ""])
        return _read(include[1])

    text = _INCLUDE.sub(part, _read("main.cpp"))
    return _INDENT.sub(lambda spaces: "\t" * (len(spaces[0]) // 2), text)


def _read(name: str) -> str:
    return (resources.files(__package__) / "templates" / name).read_text("utf-8") + "\n"


def _learned(effort: int, seed: int, seconds: float) -> Iterator[str]:
    least_gains, options = DEFAULTS[COMPACT]
    yield "// ---- The search's settings, and all that was learned ----\n"
    yield f"#ifndef EFFORT\n#define EFFORT {effort}  // of look-ahead, within BUDGET\n#endif"
    yield f"#ifndef TIME_LIMIT\n#define TIME_LIMIT {seconds:g}  // seconds a game\n#endif"
    yield f"constexpr std::uint64_t SEED = {seed};"
    for name, value in options._asdict().items():
        if name != "least_gain":
            yield f"constexpr auto {name.upper()} = {value!r};"
    for name in "DOUBT_LEFT", "WORTH", "LEAST_WEIGHT":
        yield f"constexpr double {name}[] = {_braced(getattr(search, name))};"
    steps = (f"size <= {(a + b) // 2} ? {least_gains[a]} : " for a, b in pairwise(least_gains))
    last = least_gains[max(least_gains)]
    yield f"constexpr double least_gain(int size) {{ return {''.join(steps)}{last}; }}"
    yield "struct Shape { int inputs, outputs; float step; };"
    with np.load(shipped_path(COMPACT)) as stored:
        for name, key in ("GUESSES", "guess"), ("USUAL", "usual"), ("SOFTNESS", "softness"):
            rows = (_braced(f"{number!s}f" for number in row) for row in stored[key])
            yield f"constexpr float {name}[][8] = {_braced(rows)};"
        for name in "price", "value":
            yield from _network(name.upper(), integer_layers(stored, name))


def _network(name: str, layers: Sequence[IntegerLayer]) -> Iterator[str]:
    shapes = (_braced([len(levels) - 1, levels.shape[1], f"{step!s}f"]) for levels, step in layers)
    yield f"constexpr Shape {name}_SHAPES[] = {_braced(shapes)};"
    bits = "".join(_rice_code(level) for layer in layers for level in layer.levels.ravel().tolist())
    starts = range(0, len(bits), _PAIR_BITS)
    pairs = (int(bits[at : at + _PAIR_BITS].ljust(_PAIR_BITS, "0"), 2) for at in starts)
    text = "".join(_DIGITS[digit] for pair in pairs for digit in divmod(pair, len(_DIGITS)))
    lines = (f'"{text[start : start + _LINE]}"' for start in range(0, len(text), _LINE))
    yield "\n".join([f"const char {name}_WEIGHTS[] =", *lines]) + ";"


def _rice_code(level: int) -> str:
    """The bits that `Levels` in network.hpp reads."""
    eights, rest = divmod(2 * abs(level) - (level < 0), 8)
    return "1" * eights + f"0{rest:03b}"


def _braced(items: Iterable[object]) -> str:
    return "{" + ",".join("1e300" if item == np.inf else str(item) for item in items) + "}"
