"""A class or an instance as an entrant, which other processes can play."""

import inspect
import sys
import sysconfig
import threading
import types
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cloudpickle

from mazekit.api.adviser import Adviser
from mazekit.errors import InputError
from mazekit.players.entrants.entrant import OBJECT_PREFIX, Entrant, checked_name, parse_entrant
from mazekit.players.entrants.loading import Pickled, check_strategy
from mazekit.players.entrants.python import PythonEntrant

_PROTOCOL = 5
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_registry = threading.Lock()


def entrant_of(strategy: object, name: str | None = None) -> Entrant:
    """The entrant for a STRATEGY text, a class or an instance, as that is at this moment.

    A class at the top of an imported file is loaded from there. Anything else is pickled.
    """
    if isinstance(strategy, str):
        return parse_entrant(strategy, name)
    if isinstance(strategy, Adviser):
        return entrant_of(strategy.entrant.spec, name)
    class_name = (strategy if isinstance(strategy, type) else type(strategy)).__name__
    name = checked_name(class_name if name is None else name)
    check_strategy(strategy, class_name, {})
    module, spec_of_file = inspect.getmodule(strategy), _spec_of_file(strategy)
    # A script's class may depend on what the script has done since, such as training.
    if spec_of_file and module and module.__name__ != "__main__" and not module.__package__:
        return parse_entrant(spec_of_file, name)
    import_path = tuple(str(Path(place).absolute()) for place in sys.path)
    source = Pickled(name, _pickled(strategy, name), import_path)
    return PythonEntrant(name, OBJECT_PREFIX + class_name, Path.cwd(), source, spec_of_file)


def _spec_of_file(strategy: object) -> str | None:
    module = inspect.getmodule(strategy)
    file = getattr(module, "__file__", None) or ""
    if not isinstance(strategy, type) or not file.endswith(".py"):
        return None
    is_at_top = getattr(module, strategy.__name__, None) is strategy
    return f"{file}:{strategy.__name__}" if is_at_top else None


def _pickled(strategy: object, name: str) -> bytes:
    """The user's own modules go along, as a cluster may lack them."""
    for modules in (_users_modules(), []):
        with _by_value(modules):
            try:
                return bytes(cloudpickle.dumps(strategy, _PROTOCOL))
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
        and _LIBRARY_FOLDERS.isdisjoint(Path(file).parts)
        and not file.startswith(sysconfig.get_path("stdlib"))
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
