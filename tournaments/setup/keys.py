"""How a setting is declared: once, for its flag, its config key and its Python argument."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import Any

from mazekit.errors import InputError
from mazekit.tournaments.setup import readers


@dataclass(frozen=True)
class Key:
    read: Callable[..., Any]
    help: str
    metavar: str | None = None
    default: object = None
    """As the help tells it. Whoever uses the setting fills it in."""
    singular: str | None = None
    """The flag's name, where the setting's is a plural."""
    is_repeatable: bool = False
    """`read` takes one value, and the setting is a tuple of them."""
    takes_list: bool = False
    """`read` takes a whole list, as well as one value."""
    has_paths: bool = False
    """`read` also takes the folder that paths start from."""

    def value(self, given: object, folder: Path = Path()) -> Any:
        return self.read(given, folder) if self.has_paths else self.read(given)

    def argument(self, name: str, given: object) -> Any:
        """The setting for a Python argument."""
        try:
            if not self.is_repeatable:
                return self.value(given)
            items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
            return tuple(map(self.value, items)) or None
        except InputError as error:
            subject = f"{name} " if str(error).startswith("must") else ""
            raise InputError(f"{subject}{error}") from None


def setting(key: Key) -> Any:
    """A field of a settings class. None stands for "not said"."""
    return field(default=None, metadata={"key": key})


def whole_setting(name: str, help: str, default: object) -> Any:
    return setting(Key(partial(readers.whole_number, name), help, "INTEGER", default))


def path_setting(help: str, default: object = None) -> Any:
    return setting(Key(readers.path, help, "PATH", default, has_paths=True))


def switch(help: str, default: str | None = None) -> Any:
    return setting(Key(readers.truth, help, default=default))


def keys_of(settings: type[Any]) -> dict[str, Key]:
    return {each.name: each.metadata["key"] for each in fields(settings) if each.metadata}
