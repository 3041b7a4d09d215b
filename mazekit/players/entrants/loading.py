"""Finding a strategy class, built-in or a user's, and giving it its parameters."""

import ast
import importlib
import importlib.util
import inspect
import math
import pickle
import re
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, get_args

from mazekit.errors import InputError, quoted, unknown
from mazekit.game.state import Strategy
from mazekit.strategies.builtins import BUILTINS

PLAYER_MODULE = "maze_player"
_TRUTHS = {"true": True, "false": False}


def parse_parameters(text: str, is_stored: bool = False) -> dict[str, Any]:
    """`key=value,key=value`, with numbers and truth values converted."""
    parameters: dict[str, Any] = {}
    for pair in text.split(",") if text else []:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (key.isidentifier() and equals and value):
            raise InputError(f"expected a parameter as key=value, found {quoted(pair)}")
        joined = re.search(r":(\w+=)", value)
        if joined and not is_stored:  # a stored run goes on with the text that it took for a value
            raise InputError(f"in {quoted(pair)}, write a comma before {joined[1]}, not a colon")
        if key in parameters:
            raise InputError(f"the parameter {key!r} is given twice")
        parameters[key] = _TRUTHS.get(value.lower(), _number_or_text(value))
    return parameters


def _number_or_text(text: str) -> object:
    try:
        value = ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
    return value if isinstance(value, int | float) else text


def builtin_class(name: str) -> Any:
    module = importlib.import_module(f"mazekit.strategies.{BUILTINS[name].module}")
    return getattr(module, BUILTINS[name].class_name)


def builtin_maker(name: str, parameters: Mapping[str, Any]) -> Callable[[], Strategy]:
    """Each value must suit the type of its parameter."""
    strategy = builtin_class(name)
    known = inspect.signature(strategy, eval_str=True).parameters
    values = {}
    for key, value in parameters.items():
        if key not in known:
            raise unknown(f"parameter of {name}", key, known)
        kind, *_ = get_args(known[key].annotation) or [known[key].annotation]
        is_number = not isinstance(value, str) and math.isfinite(value)
        if kind is not str and not (is_number and kind(value) == value):
            expected = {bool: "true or false", int: "a whole number"}.get(kind, "a number")
            raise InputError(f"{name}: {key} must be {expected}, not {value!r}")
        values[key] = kind(value)
    return partial(strategy, **values)


@dataclass(frozen=True)
class ClassInFile:
    path: Path
    name: str
    parameters: Mapping[str, Any]

    def __str__(self) -> str:
        return str(self.path)

    def load(self) -> Callable[[], Strategy]:
        """Run a user's file in this process, with its folder on the import path."""
        return _load_class(self.path, self.name, self.parameters)


@dataclass(frozen=True)
class Pickled:
    name: str
    pickled: bytes = field(repr=False)
    import_path: tuple[str, ...]
    """The `sys.path` of the process that pickled it."""

    def __str__(self) -> str:
        return self.name

    def load(self) -> Callable[[], Strategy]:
        """A class makes a new instance for each game; an instance is unpickled anew."""
        sys.path += [place for place in self.import_path if place not in sys.path]
        try:
            strategy = pickle.loads(self.pickled)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise InputError(f"{self.name} cannot be unpickled in a new process: {cause}") from None
        return strategy if isinstance(strategy, type) else partial(pickle.loads, self.pickled)


Code = ClassInFile | Pickled
"""What a host process loads its player from."""


def check_strategy(strategy: Any, name: str, parameters: Mapping[str, Any]) -> None:
    """Refuse a class or an instance that could not play."""
    for method in ("choose_coin", "choose_die"):
        if not callable(getattr(strategy, method, None)):
            raise InputError(f"the class {name} has no method {method}")
    if isinstance(strategy, type):
        try:
            inspect.signature(strategy).bind(**parameters)
        except TypeError as error:
            raise InputError(f"cannot make a {name}: {error}") from None


def _load_class(path: Path, name: str, parameters: Mapping[str, Any]) -> Callable[[], Strategy]:
    members = run_module(path, PLAYER_MODULE)
    classes = [key for key, value in members.items() if hasattr(value, "choose_coin")]
    strategy: Any = members.get(name)
    if not callable(strategy):
        raise InputError(f"{path}: {unknown('class', name, classes)}")
    try:
        check_strategy(strategy, name, parameters)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return partial(strategy, **parameters)


def run_module(path: Path, name: str) -> dict[str, Any]:
    # Not under its own name: a file called random.py must not replace that module.
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    sys.dont_write_bytecode = True  # bytecode would miss an edit within one second
    try:
        spec.loader.exec_module(module)
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        where = f"{path}{''.join(lines[-1:])}"
        raise InputError(f"{where}: loading it raised {type(error).__name__}: {error}") from None
    return vars(module)
