"""Weights files. Format 1 has a network for each range of sizes; format 2 has learned prices."""

import hashlib
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError
from mazekit.files import atomic_file, trying_to
from mazekit.game.board import MIN_SIZE
from mazekit.kernels.vectors import LANES, WIDE, Floats, aligned
from mazekit.strategies.champion import features, value_maps
from mazekit.strategies.champion.network import Layers, Network, packed
from mazekit.strategies.champion.value_maps import CELL_PRICES, Pricing

FORMAT = 2

_LAYOUT = [
    sorted((name, value) for name, value in vars(module).items() if name in names.split())
    for module, names in (
        (features, "REACH NEAR LEVELS CHANGES TARGET_RAYS WINDOWS SIDES OFFSET CROWD FEATURES"),
        (
            value_maps,
            "DENSITY MARGINS TARGET_MARGINS NEIGHBOURS PRICE_INPUTS CELL_PRICES SQUARINGS",
        ),
    )
]
FEATURES_HASH = hashlib.blake2b(repr(_LAYOUT).encode(), digest_size=4).hexdigest()
"""Names the layout of both networks' inputs. A file for another layout is refused."""


class IntegerLayer(NamedTuple):
    """How a layer is stored: its weights are `levels * step`, in float32."""

    levels: NDArray[np.int16]
    step: np.float32

    @property
    def weights(self) -> Floats:
        return self.levels.astype(np.float32) * self.step


@dataclass(frozen=True, eq=False)
class Model:
    """All that is learned. See `Pricing` for the first three, which have a column for each lane."""

    guess: Floats
    usual: Floats
    softness: Floats
    price_layers: Layers
    value_layers: Layers
    smallest: int = MIN_SIZE
    """It plays the boards from this size up to the next model's."""

    @cached_property
    def pricing(self) -> Pricing:
        tables = (aligned(table.ravel()) for table in (self.guess, self.usual, self.softness))
        guess, usual, softness = tables
        return Pricing(
            guess, usual, softness, packed(self.price_layers), len(self.price_layers) > 1
        )

    @cached_property
    def network(self) -> Network:
        return packed(self.value_layers)


@cache
def shipped_path(name: str) -> Path:
    return Path(__file__).parent / "data" / f"{name}.npz"


def model_for(size: int, models: Sequence[Model]) -> Model:
    return [model for model in models if model.smallest <= size][-1]


def load_models(path: Path) -> tuple[Model, ...]:
    with trying_to("read it", path):
        status = path.stat()
        return _read(path, status.st_mtime_ns, status.st_size)


def integer_layers(stored: Mapping[str, Any], name: str) -> list[IntegerLayer]:
    steps = stored[f"{name}_steps"].astype(np.float32)
    return [IntegerLayer(stored[f"{name}{depth}"], step) for depth, step in enumerate(steps)]


def save_model(
    model: Model, price: Sequence[IntegerLayer], value: Sequence[IntegerLayer], path: Path
) -> None:
    """With these rounded forms of its layers."""
    arrays: dict[str, Any] = {"format": FORMAT, "features": FEATURES_HASH}
    arrays |= {"guess": model.guess, "usual": model.usual, "softness": model.softness}
    for name, layers in ("price", price), ("value", value):
        arrays[f"{name}_steps"] = np.array([layer.step for layer in layers], np.float32)
        arrays |= {f"{name}{depth}": layer.levels for depth, layer in enumerate(layers)}
    with atomic_file(path) as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


@lru_cache(maxsize=8)
def _read(path: Path, _changed_at: int, _size: int) -> tuple[Model, ...]:
    try:
        with np.load(path) as stored:
            if stored["format"] not in (1, FORMAT):
                raise InputError(f"{path}: format {stored['format']} is not format 1 or {FORMAT}")
            if stored["format"] == FORMAT and stored["features"] != FEATURES_HASH:
                found = f"{stored['features']!s:.16}"
                raise InputError(f"{path}: it expects the features {found}, not {FEATURES_HASH}")
            models = _first_format(stored) if stored["format"] == 1 else (_second_format(stored),)
        if models and models[0].smallest <= MIN_SIZE and all(map(_is_sound, models)):
            return models
    except InputError:
        raise
    except (KeyError, ValueError, TypeError, IndexError, EOFError, zipfile.BadZipFile, zlib.error):
        pass
    raise InputError(f"{path}: not a weights file of the champion, or a damaged one")


def _first_format(stored: Mapping[str, Any]) -> tuple[Model, ...]:
    """Its prices are the same in every cell, and it has no WRECK and no CREEP."""
    models = []
    for smallest in stored["smallest"].tolist():
        table = stored[f"prices{smallest}"].astype(np.float32)
        usual = np.pad(table[3:], ((1, 2), (0, 0)))
        constant = [np.zeros((value_maps.PRICE_INPUTS + 1, CELL_PRICES), np.float32)]
        names = "first", "second", "third", "last"
        layers = [stored[f"{name}{smallest}"].astype(np.float32) for name in names]
        models.append(Model(table[:3], usual, np.zeros_like(usual), constant, layers, smallest))
    return tuple(models)


def _second_format(stored: Mapping[str, Any]) -> Model:
    guess, usual, softness = (stored[n].astype(np.float32) for n in ("guess", "usual", "softness"))
    price, value = ([x.weights for x in integer_layers(stored, n)] for n in ("price", "value"))
    return Model(guess, usual, softness, price, value)


def _is_sound(model: Model) -> bool:
    """Kernels check no index, so no other shape may reach them."""
    tables = model.guess, model.usual, model.softness
    return (
        [table.shape for table in tables] == [(3, LANES), *[(CELL_PRICES // LANES, LANES)] * 2]
        and all(np.isfinite(x).all() for x in (*tables, *model.price_layers, *model.value_layers))
        and all((table >= 0).all() for table in tables)
        and (len(model.price_layers) > 1 or not model.price_layers[0].any())
        and _connects(model.price_layers, value_maps.PRICE_INPUTS, CELL_PRICES)
        and _connects(model.value_layers, features.FEATURES, 1)
    )


def _connects(layers: Layers, inputs: int, outputs: int) -> bool:
    shapes = [(rows - 1, columns) for rows, columns in (layer.shape for layer in layers)]
    return (shapes[0][0], shapes[-1][1]) == (inputs, outputs) and all(
        given % WIDE == 0 and taken in (given, 2 * given)
        for (_, given), (taken, _) in pairwise(shapes)
    )
