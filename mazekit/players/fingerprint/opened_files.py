"""Seeing which files a class opens, from inside its process."""

import contextlib
import importlib.util
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

_WRITING = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_TRUNC


class Opened(NamedTuple):
    path: str
    """Absolute."""
    is_relative: bool
    """It was named from the folder in which the process started."""
    is_written: bool


def report_opened_files(report: Callable[[Opened], None]) -> None:
    """From now on, and for good: an audit hook cannot be removed. Each is reported once."""
    start, seen = Path.cwd(), set()

    def note(name: object, is_written: bool = False) -> None:
        if isinstance(name, str | bytes | os.PathLike):
            given = os.fsdecode(name)
            if given.endswith(".pyc"):
                given = importlib.util.source_from_cache(given)
            is_relative = not Path(given).is_absolute() and Path.cwd() == start
            opened = Opened(os.path.abspath(given), is_relative, is_written)  # noqa: PTH100
            if opened not in seen:
                seen.add(opened)
                report(opened)

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.rename", "import", "ctypes.dlopen"):
            with contextlib.suppress(OSError, ValueError):
                if event == "open":
                    note(arguments[0], bool(arguments[2] & _WRITING))
                else:
                    note(arguments[0 if event == "ctypes.dlopen" else 1], event == "os.rename")

    sys.addaudithook(hook)
