"""The C program that every speed is compared with."""

import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

_BESIDE_CHECKOUT = Path(__file__).resolve().parents[2] / "shared" / "peers" / "baseline.c"
_FOLDER = tempfile.TemporaryDirectory()


@cache
def build_baseline() -> Path:
    """Compile `baseline.c`, from `MAZE_BASELINE_C` or from beside the checkout."""
    source = Path(os.environ.get("MAZE_BASELINE_C", _BESIDE_CHECKOUT))
    if not source.is_file():
        sys.exit(f"{source} is missing; set MAZE_BASELINE_C to the path of baseline.c")
    program = Path(_FOLDER.name) / "baseline"
    subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
    return program


def run_baseline(*arguments: object) -> tuple[int, float]:
    """The queries and seconds that `baseline loop` or `baseline judge` reports."""
    printed = subprocess.check_output([build_baseline(), *map(str, arguments)], text=True)
    queries, seconds = printed.split()
    return int(queries), float(seconds)
