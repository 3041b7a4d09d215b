"""How other tools call a judge, and how each expects to hear the verdict."""

import contextlib
import html
from collections.abc import Callable, Sequence
from typing import NamedTuple

import click

from mazekit.cli.exit_codes import ANSWER_IS_NO, BAD_INPUT
from mazekit.errors import InputError, printable
from mazekit.files import expand_home, write_text
from mazekit.game.result import GameResult, Limits, Outcome

_KATTIS_ACCEPTED, _KATTIS_WRONG = 42, 43
_TESTLIB_FILES = range(1, 5)


class Call(NamedTuple):
    files: Sequence[str]
    """The arguments after the board."""
    loss_score: int | None
    wants_score_file: bool
    ignored: Sequence[str]


class Convention(NamedTuple):
    usage: str
    arguments: range
    """How many may follow the board."""
    announce: Callable[[GameResult, Call], int]
    """Gives the verdict and returns the exit code."""
    fail: Callable[[str, Sequence[str]], int]
    """The same for a failure of the judge itself, given its cause and the files."""
    default_seconds: float | None = None
    """Contest systems keep the time themselves."""


class _TestlibVerdict(NamedTuple):
    code: int
    prefix: str
    outcome: str


_OK = _TestlibVerdict(0, "ok", "accepted")
_WRONG_ANSWER = _TestlibVerdict(1, "wrong answer", "wrong-answer")
_WRONG_FORMAT = _TestlibVerdict(2, "wrong output format", "presentation-error")
_FAIL = _TestlibVerdict(3, "FAIL", "fail")


def verdict_text(result: GameResult) -> str:
    if result.outcome is Outcome.SOLVED:
        return f"solved in {result.queries} queries"
    return f"{result.outcome}: {result.message or f'not won within {result.queries} queries'}"


def _plain(result: GameResult, call: Call) -> int:
    solved = result.outcome is Outcome.SOLVED
    score = result.queries if solved else call.loss_score or 0
    click.echo(f"{verdict_text(result)}\nScore = {score}", err=True)
    return 0 if solved or call.loss_score else ANSWER_IS_NO


def _plain_failure(cause: str, _files: Sequence[str]) -> int:
    click.echo(f"Error: {cause}", err=True)
    return BAD_INPUT


def _testlib(result: GameResult, call: Call) -> int:
    verdict = _OK if result.outcome is Outcome.SOLVED else _WRONG_ANSWER
    if result.outcome in (Outcome.PROTOCOL_ERROR, Outcome.CRASHED):
        verdict = _WRONG_FORMAT
    expand_home(call.files[0]).write_text(f"{result.queries if verdict is _OK else -1}\n")
    _write_report(verdict, verdict_text(result), call.files)
    click.echo(f"{verdict.prefix} {verdict_text(result)}", err=True)
    return verdict.code


def _testlib_failure(cause: str, files: Sequence[str]) -> int:
    if len(files) in _TESTLIB_FILES:  # else there is no telling which is the report
        with contextlib.suppress(OSError):
            _write_report(_FAIL, cause, files)
    click.echo(f"{_FAIL.prefix} {cause}", err=True)
    return _FAIL.code


def _write_report(verdict: _TestlibVerdict, text: str, files: Sequence[str]) -> None:
    if files[3:]:
        result = f'<result outcome="{verdict.outcome}">{html.escape(text, quote=False)}</result>'
        text = f"<?xml version='1.0' encoding='utf-8'?>\n{result}"
    if files[2:]:
        expand_home(files[2]).write_text(f"{text}\n", "utf-8")


def _kattis(result: GameResult, call: Call) -> int:
    solved, feedback = result.outcome is Outcome.SOLVED, expand_home(call.files[1])
    message = f"{verdict_text(result)}\n"
    if call.ignored:  # a misspelt --seed must not pass unseen
        message += f"ignored arguments: {printable(' '.join(call.ignored))}\n"
    write_text(feedback / "judgemessage.txt", message, durable=False)
    if solved and call.wants_score_file:
        write_text(feedback / "score.txt", f"{result.queries}\n", durable=False)
    return _KATTIS_ACCEPTED if solved else _KATTIS_WRONG


def _kattis_failure(cause: str, files: Sequence[str]) -> int:
    if files[1:]:
        with contextlib.suppress(InputError, OSError):
            write_text(expand_home(files[1]) / "judgeerror.txt", f"{cause}\n", durable=False)
    return _plain_failure(cause, files)


CONVENTIONS = {
    "plain": Convention("BOARD [-- COMMAND...]", range(1), _plain, _plain_failure, Limits.seconds),
    "testlib": Convention(
        "INPUT OUTPUT [ANSWER [REPORT [-appes]]]", _TESTLIB_FILES, _testlib, _testlib_failure
    ),
    "kattis": Convention("INPUT ANSWER FEEDBACK_DIR", range(2, 3), _kattis, _kattis_failure),
}
