"""Reading what users saved, writing atomically, and the cache folder."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from mazekit.errors import InputError

MEGABYTE = 1 << 20
STDIN = "-"


def source_name(path: str | Path) -> str:
    """What messages call the file."""
    return "standard input" if str(path) == STDIN else str(path)


def expand_home(path: str | os.PathLike[str]) -> Path:
    """With a leading `~` or `~user` replaced; one that names no user stays as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises for an unknown user)


def as_typed(path: Path) -> Path:
    """Relative if it lies in the current folder, as a user would write it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def read_text(path: str | Path, max_bytes: int) -> str:
    """The text of a file, or of standard input for `-`, with `\\n` line ends and no BOM."""
    name = source_name(path)
    try:
        if str(path) == STDIN:
            data = sys.stdin.buffer.read(max_bytes + 1)
        else:
            with expand_home(path).open("rb") as file:
                data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{name}: cannot read it: {error.strerror}") from None
    if len(data) > max_bytes:
        raise InputError(f"{name}: larger than the limit of {max_bytes // MEGABYTE} MB")
    encoding = _encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise InputError(f"{name}, line {line}: not UTF-8 or UTF-16 text") from None
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")


def _encoding_of(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Every format read here starts with ASCII, so a zero byte gives away UTF-16 without a BOM.
    if data[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if data[:1] == b"\0" else "utf-8"


@contextmanager
def atomic_file(path: Path, durable: bool = True) -> Iterator[BinaryIO]:
    """A file that appears whole at `path` or not at all; if `durable`, even after a power cut."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_text(path: Path, text: str, durable: bool = True) -> None:
    """Write UTF-8 atomically; a device or a pipe, which cannot be replaced, is written to."""
    data = text.encode(errors="backslashreplace")
    if path.is_char_device() or path.is_fifo() or path.parent == Path("/dev"):
        try:
            with path.open("ab") as stream:
                stream.write(data)
        except OSError as error:
            raise InputError(f"{path}: cannot write it: {error.strerror}") from None
        return
    with atomic_file(path.resolve() if path.is_symlink() else path, durable) as file:
        file.write(data)


def check_writable(path: Path) -> None:
    """Refuse a file that could not be saved, before the work that it is to hold."""
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
        raise InputError(f"{path}: cannot write it: {cause}")


def cache_folder() -> Path:
    """Where compiled kernels and solved tables are kept. It may not exist yet."""
    if chosen := os.environ.get("MAZE_CACHE_DIR"):
        return expand_home(chosen)
    import platformdirs

    return platformdirs.user_cache_path("maze")
