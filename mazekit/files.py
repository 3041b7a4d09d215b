"""Reading what users saved, writing atomically, and the one rule for what we may replace."""

import hashlib
import itertools
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mazekit.errors import InputError

MEGABYTE = 1 << 20
STDIN = "-"

Signature = re.Pattern[bytes] | str
"""How a file of ours is known: by the way that its kind starts, or by its recorded SHA-256."""

_SIGNED_BYTES = 1 << 16
_FOLDER_MARK = ".maze"


@contextmanager
def trying_to(action: str, path: str | Path) -> Iterator[None]:
    """Turn the system's refusal into `PATH: cannot ACTION: cause`, as for "read it"."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot {action}: {error.strerror or error}") from None


def source_name(path: str | Path) -> str:
    """What messages call the file."""
    return "standard input" if str(path) == STDIN else str(path)


def expand_home(path: str | os.PathLike[str]) -> Path:
    """With a leading `~` or `~user` replaced; one that names no user stays as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises for an unknown user)


def as_typed(path: Path) -> Path:
    """Relative if it lies in the current folder, as a user would write it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def cache_folder() -> Path:
    """Where compiled kernels and solved tables are kept. It may not exist yet."""
    if chosen := os.environ.get("MAZE_CACHE_DIR"):
        return expand_home(chosen)
    import platformdirs

    return platformdirs.user_cache_path("maze")


def read_text(path: str | Path, max_bytes: int) -> str:
    """The text of a file, or of standard input for `-`, with `\\n` line ends and no BOM."""
    name = source_name(path)
    with trying_to("read it", name):
        if str(path) == STDIN:
            data = sys.stdin.buffer.read(max_bytes + 1)
        else:
            with expand_home(path).open("rb") as file:
                data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise InputError(f"{name}: larger than the limit of {max_bytes // MEGABYTE} MB")
    try:
        text = data.decode(json.detect_encoding(data))  # UTF-8, 16 or 32, with or without a BOM
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise InputError(
            f"{name}, line {line}: not UTF-8 or UTF-16 text; save it as UTF-8"
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")


def make_folder(folder: Path) -> None:
    with trying_to("write there", folder):
        folder.mkdir(parents=True, exist_ok=True)


@contextmanager
def atomic_file(path: Path, durable: bool = True) -> Iterator[BinaryIO]:
    """A file that appears whole at `path` or not at all; if `durable`, even after a power cut."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with trying_to("write it", path):
            with draft.open("wb") as file:
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str, durable: bool = True) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"), durable)


def write_bytes(path: Path, data: bytes, durable: bool = True) -> None:
    """Atomically; a device or a pipe, which cannot be replaced, is written to."""
    if _is_stream(path):
        with trying_to("write it", path), path.open("ab") as stream:
            stream.write(data)
    else:
        with atomic_file(path.resolve() if path.is_symlink() else path, durable) as file:
            file.write(data)


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo() or path.parent == Path("/dev")


def starting(pattern: bytes) -> Signature:
    """The signature of a kind of file. A dot also matches the end of a line."""
    return re.compile(pattern, re.DOTALL)


PAGE = starting(rb'<!doctype html>.*(<title>Tournament report<|"generator" content="maze")')


def digest_of(content: bytes) -> str:
    """The signature of a file with this very content."""
    return hashlib.sha256(content).hexdigest()


def is_ours(path: Path, signature: Signature) -> bool:
    """Whether we may replace or delete this file: nothing else decides that.

    An empty file is what a crash leaves of ours, and is no loss. A digest may be cut short.
    """
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            if not file.peek():
                return True
            if isinstance(signature, str):
                found = hashlib.file_digest(file, "sha256").hexdigest()
                return bool(signature) and found.startswith(signature)
            return bool(signature.match(file.read(_SIGNED_BYTES)))
    except OSError:
        return False


def check_ours(path: Path, signature: Signature, kind: str = "") -> None:
    """Refuse to go on if anything but our own `kind` of file, such as a page, is at `path`."""
    if os.path.lexists(path) and not is_ours(path, signature):
        ours = f"a {kind} from maze" if kind else "from maze"
        raise InputError(
            f"{path} is not {ours}, and would be replaced; move it, or name another place"
        )


def check_output(path: Path, signature: Signature, kind: str) -> None:
    """Before the work: refuse a file that could not be saved, or would replace somebody's."""
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
        raise InputError(f"{path}: cannot write it: {cause}")
    if str(path) != STDIN and not _is_stream(path) and path.exists():
        check_ours(path, signature, kind)


def remove_ours(folder: Path, signatures: Mapping[str, Signature]) -> None:
    """Delete those of the named files that are ours, and the subfolders that this empties.

    Names may come from a stored record, so none is followed out of `folder` or through a link.
    """
    folder = folder.resolve()
    for name, signature in signatures.items():
        path = folder / name
        is_inside = path.is_relative_to(folder) and os.path.realpath(path) == str(path)
        if is_inside and is_ours(path, signature):
            with trying_to("delete it", path):
                path.unlink()
            with suppress(OSError):  # the first folder that is not empty
                for parent in path.relative_to(folder).parents[:-1]:
                    (folder / parent).rmdir()


def set_aside(folder: Path, paths: Iterable[Path]) -> list[Path]:
    """What `--overwrite` does with files that are not ours. Returns where each one went."""
    places = (folder / f"replaced-{number}" for number in itertools.count(1))
    aside = next(place for place in places if not os.path.lexists(place))
    moved = []
    for path in sorted(paths):
        destination = aside / path.relative_to(folder)
        make_folder(destination.parent)
        moved.append(path.rename(destination))
    return moved


def make_way(folder: Path, signatures: Mapping[str, Signature], overwrite: bool) -> list[Path]:
    """For files that are worth keeping even if they are ours. Returns those that it set aside."""
    taken = [name for name in signatures if os.path.lexists(folder / name)]
    if taken and not overwrite:
        raise InputError(f"{folder / taken[0]} exists; use --overwrite or another --out")
    others = [folder / name for name in taken if not is_ours(folder / name, signatures[name])]
    return set_aside(folder, others)


def mark_folder(folder: Path) -> None:
    """For a folder that we have just made, and that holds nothing but what can be made again."""
    write_text(folder / _FOLDER_MARK, "maze made this folder.\n", durable=False)


def is_our_folder(folder: Path) -> bool:
    return not folder.is_symlink() and (folder / _FOLDER_MARK).is_file()
