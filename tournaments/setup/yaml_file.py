"""Reading and writing YAML. Files are measured before they are built, so a bomb costs nothing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from mazekit.errors import InputError
from mazekit.files import read_text, source_name

MAX_DEPTH = 20
MAX_ALIASED_VALUES = 10_000
NULLS = ("", "~", "null", "Null", "NULL")

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_StringLoader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    """PyYAML quotes only the text that it would itself misread, and it knows only YAML 1.1."""


# What other readers take for a number, such as 1e3, 089 and 0o17, or for a truth value.
_Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:float",
    re.compile(r"[-+]?(?:[0-9._]*[0-9][0-9._]*(?:[eE][-+]?[0-9]+)?|0[oOxXbB][0-9a-fA-F_]+)$"),
    list("-+.0123456789"),
)
_Dumper.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile("[yYnN]$"), list("yYnN"))


def read_nodes(path: Path, max_bytes: int) -> yaml.Node | None:
    """The document with its line numbers, and its values still as they were typed."""
    with _bounded_text(path, max_bytes) as text:
        node: yaml.Node | None = yaml.compose(text, _Loader)
        return node


def read_strings(path: Path, max_bytes: int) -> Any:
    """Lists, mappings and strings, so that it makes no difference which values are quoted."""
    with _bounded_text(path, max_bytes) as text:
        return yaml.load(text, _StringLoader)


def yaml_text(data: object) -> str:
    """Lists and mappings of plain values each take one line."""
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=10**6)


@contextmanager
def _bounded_text(path: Path, max_bytes: int) -> Iterator[str]:
    name, text = source_name(path), read_text(path, max_bytes)
    text = text.replace(":\u00a0", ": ").replace("-\u00a0", "- ")  # as pasted from a web page
    try:
        _check_growth(text, name)
        yield text
    except yaml.MarkedYAMLError as error:
        line = _line_of(error.problem_mark)
        has_tab = "\t" in "".join(text.split("\n")[line - 1 : line])
        hint = "; indent with spaces, not tabs" if has_tab else ""
        raise InputError(f"{name}, line {line}: not valid YAML: {error.problem}{hint}") from None
    except InputError:
        raise
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{name}: not valid YAML: {error}") from None


def _check_growth(text: str, name: str) -> None:
    sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    values = aliased = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            # An alias inside its own anchor has no size yet, and no end.
            is_loop = any(anchor == event.anchor for anchor, _ in open_collections)
            size = MAX_ALIASED_VALUES + 1 if is_loop else sizes.get(event.anchor, 1)
            values, aliased = values + size, aliased + size
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before = open_collections.pop()
            sizes[anchor] = values - values_before
        else:
            values += 1
        if aliased > MAX_ALIASED_VALUES:
            cause = f"its aliases expand to more than {MAX_ALIASED_VALUES:,} values"
        elif len(open_collections) > MAX_DEPTH:
            cause = f"it is nested more than {MAX_DEPTH} deep"
        else:
            continue
        raise InputError(f"{name}, line {_line_of(event.start_mark)}: {cause}")


def _line_of(mark: Any) -> int:
    return int(mark.line) + 1 if mark else 1
