"""Where `maze gen` puts its boards: standard output, or one file each in a folder."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from mazekit.cli.streams import is_stdout_gone
from mazekit.errors import InputError, printable
from mazekit.files import write_text


class BoardOutput:
    def __init__(self, folder: Path | None, overwrite: bool) -> None:
        self.folder, self._overwrite = folder, overwrite

    def path(self, name: str, suffix: str = ".txt") -> Path | None:
        return self.folder / f"{name}{suffix}" if self.folder else None

    def claim(self, names: Sequence[str], text_of: Callable[[int], str] | None = None) -> None:
        """Make the folder, and refuse to replace a file by anything but the same text."""
        if not self.folder:
            return
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            for index, name in enumerate(names):
                path = self.folder / f"{name}.txt"
                is_taken = path.exists() and not self._overwrite
                if is_taken and (not text_of or path.read_bytes() != text_of(index).encode()):
                    raise InputError(f"{path} exists; use --overwrite or another --out")
                notes = self.folder / f"{name}.yaml"  # a search, whose boards have no `text_of`
                if not text_of and notes.exists() and not self._overwrite:
                    raise InputError(f"{notes} exists; use --overwrite or another --out")
        except OSError as error:
            raise InputError(f"{self.folder}: cannot write there: {error.strerror}") from None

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
