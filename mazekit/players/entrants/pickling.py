"""Sending a class or an instance to another process, and telling when it has changed."""

import copyreg
import hashlib
import io
import sys
import threading
import types
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from mazekit.errors import InputError
from mazekit.players.fingerprint.digests import is_users_file

_PROTOCOL = 5
_ATOMS = str, int, float, complex, bool, type(None)
# Where code was typed, and caches that Python fills by itself.
_INCIDENTAL = {"__file__", "__path__", "__firstlineno__", "__slotnames__", "_abc_impl", "__doc__"}
_registry = threading.Lock()


def pickled(strategy: object, name: str) -> tuple[bytes, str]:
    """Its bytes and its digest. The user's own modules go along, as a cluster may lack them."""
    for modules in (_users_modules(), []):
        with _by_value(modules):
            try:
                return cloudpickle.dumps(strategy, _PROTOCOL), _digest(strategy)
            except Exception as error:
                cause = f"{_culprit(strategy)}{error}"
    raise InputError(
        f"{name} cannot be pickled, so no worker can play it: {cause}. Leave that out with "
        "__getstate__, or enter a class that makes it in __init__"
    )


def _users_modules() -> list[types.ModuleType]:
    return [
        module
        for name, module in list(sys.modules.items())
        if isinstance(module, types.ModuleType)
        and vars(module).get("__name__") == name
        and name.partition(".")[0] != "mazekit"
        and isinstance(file := vars(module).get("__file__"), str)
        and file.endswith(".py")
        and is_users_file(Path(file).absolute(), Path.cwd())
    ]


@contextmanager
def _by_value(modules: list[types.ModuleType]) -> Iterator[None]:
    with _registry:
        already = cloudpickle.list_registry_pickle_by_value()
        added = [module for module in modules if module.__name__ not in already]
        try:
            for module in added:
                cloudpickle.register_pickle_by_value(module)
            yield
        finally:
            for module in added:
                cloudpickle.unregister_pickle_by_value(module)


def _culprit(strategy: object) -> str:
    for key, value in getattr(strategy, "__dict__", {}).items():
        try:
            cloudpickle.dumps(value, _PROTOCOL)
        except Exception:
            return f"in its attribute {key}, "
    return ""


def _digest(strategy: object) -> str:
    """Equal for equal code and data. A pickle is not: it holds addresses, cell numbers and ids."""
    digest, pickler = hashlib.sha256(), cloudpickle.Pickler(io.BytesIO(), _PROTOCOL)
    waiting: list[Any] = [strategy]
    seen: dict[int, tuple[int, object]] = {}  # it keeps each alive, so that no id is used again
    while waiting:
        value = waiting.pop()
        if type(value) in _ATOMS:
            digest.update(ascii(value).encode() + b",")
        elif type(value) in (bytes, bytearray):
            digest.update(b"%d:" % len(value) + value)
        elif id(value) in seen:
            digest.update(b"@%d," % seen[id(value)][0])
        else:
            if type(value) not in (tuple, frozenset):  # whether equal ones are shared is chance
                seen[id(value)] = len(seen), value
            parts = _parts(value, pickler)
            digest.update(f"{type(value).__name__}({len(parts)}".encode())
            waiting += parts
    return digest.hexdigest()[:16]


def _parts(value: Any, pickler: Any) -> list[Any]:
    if type(value) in (list, tuple):
        return list(value)
    if type(value) in (set, frozenset):
        return sorted(ascii(each) if type(each) in _ATOMS else _digest(each) for each in value)
    if type(value) is dict:
        return _entries(value)
    if isinstance(value, types.CodeType):
        return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
    if type(value) is np.ndarray and not value.dtype.hasobject:
        return [str(value.dtype), value.shape, value.tobytes()]
    if _is_instance(value, "torch", "Tensor"):
        return [np.array(value.detach().cpu().tolist())]
    if _is_instance(value, "numba.core.dispatcher", "Dispatcher"):
        return [value.py_func]
    if isinstance(value, type | types.FunctionType):
        reduced = pickler.reducer_override(value)
        if reduced is NotImplemented:
            return [value.__module__, value.__qualname__]
        if isinstance(value, type):
            return [value.__name__, value.__bases__, *_entries(dict(sorted(vars(value).items())))]
        state, slots = reduced[2]
        used = dict(sorted(slots["__globals__"].items()))
        return [
            value.__code__,
            value.__defaults__,
            value.__kwdefaults__,
            value.__closure__,
            state,
            used,
        ]
    return _reduced_parts(value, pickler)


def _reduced_parts(value: Any, pickler: Any) -> list[Any]:
    reducer = pickler.dispatch_table.get(type(value)) or copyreg.dispatch_table.get(type(value))
    try:
        reduced: Any = reducer(value) if reducer else value.__reduce_ex__(4)
    except TypeError:  # something that Python puts in a class, and that its pickle leaves out
        return []
    if isinstance(reduced, str):
        return [reduced]
    return [list(part) if at in (3, 4) and part else part for at, part in enumerate(reduced)]


def _is_instance(value: object, module: str, name: str) -> bool:
    """Without importing the module."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _entries(mapping: dict[Any, Any]) -> list[Any]:
    kept = (pair for pair in mapping.items() if pair[0] not in _INCIDENTAL)
    return [part for pair in kept for part in pair]
