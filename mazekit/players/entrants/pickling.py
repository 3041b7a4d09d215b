"""Sending a class or an instance to another process."""

import sys
import sysconfig
import threading
import types
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cloudpickle

from mazekit.errors import InputError

_PROTOCOL = 5
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_registry = threading.Lock()


def pickled(strategy: object, name: str) -> bytes:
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
