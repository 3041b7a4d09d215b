"""An unfinished iteration on disk: a header, then the raw values."""

import struct
import zlib
from pathlib import Path

from mazekit.files import atomic_file
from mazekit.optimum.iteration import Iteration

_MAGIC = b"maze-it1"
_HEADER = struct.Struct("<8sII")
"""The magic word with the format's version, the sweeps done, and the values' CRC-32."""


def save_checkpoint(iteration: Iteration, path: Path) -> None:
    with atomic_file(path) as file:
        file.write(_HEADER.pack(_MAGIC, iteration.sweeps, zlib.crc32(iteration.values.data)))
        file.write(iteration.values.data)


def load_checkpoint(iteration: Iteration, path: Path) -> bool:
    """False if the file is damaged; the iteration then starts afresh."""
    try:
        with path.open("rb") as file:
            magic, iteration.sweeps, checksum = _HEADER.unpack(file.read(_HEADER.size))
            whole = file.readinto(iteration.values.data) == iteration.values.nbytes
        if whole and magic == _MAGIC and checksum == zlib.crc32(iteration.values.data):
            return True
    except (OSError, struct.error):
        pass
    iteration.restart()
    return False
