"""Running and judging players needs Unix's pipes, signals and process groups."""

import importlib.util
import os
import select
import signal
import time

from mazekit.errors import InputError

_CALLS = (
    (select, "poll"),
    (os, "environb"),
    (os, "killpg"),
    (os, "set_blocking"),
    (signal, "SIGKILL"),
    (time, "CLOCK_MONOTONIC"),
)


def require_unix(what: str) -> None:
    """`what` is the subject of the message, such as "playing a program"."""
    if not all(hasattr(*call) for call in _CALLS) or not importlib.util.find_spec("resource"):
        raise InputError(
            f"{what} needs Linux or macOS. On Windows, run maze inside WSL (`wsl --install`)."
        )
