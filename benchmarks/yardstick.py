"""The C program that every speed is compared with."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

_SOURCE = Path(__file__).with_name("baseline.c")
_FOLDER = tempfile.TemporaryDirectory()


@cache
def build_baseline() -> Path:
    program = Path(_FOLDER.name) / "baseline"
    subprocess.run(["cc", "-O3", "-march=native", _SOURCE, "-o", program], check=True)
    return program


def run_baseline(*arguments: object) -> tuple[int, float]:
    """The queries and seconds that `baseline loop` or `baseline judge` reports."""
    printed = subprocess.check_output([build_baseline(), *map(str, arguments)], text=True)
    queries, seconds = printed.split()
    return int(queries), float(seconds)
