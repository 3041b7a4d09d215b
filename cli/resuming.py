"""Telling the user how to go on with a run that has stopped."""

import contextlib
import itertools
import json
import shlex
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from mazekit.cli.exits import BAD_INPUT, INTERRUPTED
from mazekit.cli.words import typed_arguments
from mazekit.errors import InputError, InternalError, PlayerChanged, printable
from mazekit.progress import ProgressBar
from mazekit.tournaments.run import ActiveRun
from mazekit.tournaments.storage.folder import RunFolder

_NOT_REMEMBERED = "jobs", "scheduler", "baseline", "loss_tolerance", "exact", "luck", "fail_fast"
_ON_BY_DEFAULT = "report", "recheck"


def resume_words(command: str, run: ActiveRun) -> list[str]:
    """The folder remembers what to play; the rest is said again."""
    words = ["maze", command, "--resume", "--out", str(run.folder.path)]
    flags = click.get_current_context().params
    for key in (*_NOT_REMEMBERED, *_ON_BY_DEFAULT):
        value, name = getattr(run.settings, key) if key in flags else None, key.replace("_", "-")
        if key in _ON_BY_DEFAULT:
            words += [f"--no-{name}"] if value is False else []
        elif value:
            words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return words


@contextlib.contextmanager
def offering_resume(
    words: list[str],
    bar: ProgressBar,
    *final: type[Exception],
    so_far: Callable[[], str] | None = None,
) -> Iterator[None]:
    """`words` is the command that resumes the run in its `--out`. It cannot mend `final` errors.

    After Ctrl-C, `so_far` tells of the finished games.
    """
    folder = RunFolder(Path(words[words.index("--out") + 1]))
    record = folder.first_command
    if not record.exists():
        _note_first_command(record, words[1])
    try:
        yield
    except final:
        raise
    except (KeyboardInterrupt, InputError, InternalError) as stop:
        bar.close()
        is_error = isinstance(stop, Exception)
        cause = f"Error: {stop}" if is_error else "Interrupted."
        if so_far and not is_error:
            cause += f"\n{so_far()}"
        advice = f"Finished games are kept. Resume with:\n  {shlex.join(words)}"
        if isinstance(stop, PlayerChanged):
            advice = _starting_over(record, folder.path)
        click.echo(printable(f"{cause}\n{advice}"), err=True)
        sys.exit(BAD_INPUT if is_error else INTERRUPTED)


def _note_first_command(record: Path, command: str) -> None:
    """A resume does not say what to play, and so cannot start the run over."""
    arguments = typed_arguments()
    if "--resume" not in arguments:
        with contextlib.suppress(OSError):
            record.parent.mkdir(exist_ok=True)
            stored = {"folder": str(Path.cwd()), "command": command, "arguments": arguments}
            record.write_text(json.dumps(stored))


def _starting_over(record: Path, out: Path) -> str:
    hint = "A source file, such as sol.cpp, can be edited during a run; a program cannot."
    try:
        first = json.loads(record.read_bytes())
    except (OSError, ValueError):
        return f"{hint}\nTo play the new version, give the run's first command with --overwrite."
    arguments, is_here = first["arguments"], Path(first["folder"]) == Path.cwd()
    end = arguments.index("--") if "--" in arguments else len(arguments)
    folder = "--out", str(out if is_here else out.absolute())
    again = [*(() if folder in itertools.pairwise(arguments) else folder), "--overwrite"]
    words = ["maze", first["command"], *arguments[:end], *again, *arguments[end:]]
    place = "" if is_here else f"cd {shlex.quote(first['folder'])} && "
    return f"{hint}\nPlay the new version from the start with:\n  {place}{shlex.join(words)}"
