"""Where `maze gen` puts its boards: standard output, or one file each in a folder."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from mazekit.cli.streams import is_stdout_gone
from mazekit.errors import printable
from mazekit.files import (
    Signature,
    digest_of,
    is_ours,
    make_folder,
    make_way,
    starting,
    write_text,
)

_BOARD = starting(rb"(\d+\n)?[.#SE]+\n[-.#SE \d\n]*\Z")
_NOTES = starting(rb"format: \d+\nagainst: ")


class BoardOutput:
    def __init__(self, folder: Path | None, overwrite: bool) -> None:
        self.folder, self._overwrite = folder, overwrite

    def path(self, name: str, suffix: str = ".txt") -> Path | None:
        return self.folder / f"{name}{suffix}" if self.folder else None

    def claim(self, names: Sequence[str], text_of: Callable[[int], str] | None = None) -> None:
        """Make the folder, and refuse to replace a file by anything but the same text."""
        if not self.folder:
            return
        make_folder(self.folder)
        signatures: dict[str, Signature] = {}
        for index, name in enumerate(names):
            path = self.folder / f"{name}.txt"
            if text_of is None:  # a search, which also writes notes
                signatures |= {path.name: _BOARD, f"{name}.yaml": _NOTES}
            elif path.exists() and not is_ours(path, digest_of(text_of(index).encode())):
                signatures[path.name] = _BOARD
        for moved in make_way(self.folder, signatures, self._overwrite):
            click.echo(printable(f"Your file is now {moved}"), err=True)

    def write(self, name: str, text: str) -> None:
        if path := self.path(name):
            write_text(path, text, durable=False)
        else:
            click.echo(text, nl=False)

    def write_all(self, names: Sequence[str], text_of: Callable[[int], str]) -> None:
        text_of(0)  # a bad argument is refused before the folder is made
        self.claim(names, text_of)
        for index, name in enumerate(names):
            self.write(name, text_of(index))
            if not self.folder and is_stdout_gone():
                return
        if self.folder:
            click.echo(f"Boards written to {printable(str(self.folder))}: {len(names):,}", err=True)
