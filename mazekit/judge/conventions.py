"""How other tools call a judge, and how each expects to hear the verdict."""

import contextlib
import html
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mazekit.errors import InputError, printable
from mazekit.files import Signature, check_output, expand_home, starting, trying_to, write_text
from mazekit.game.caption import queries_text
from mazekit.game.result import GameResult, Limits, Outcome

_LOST, _OWN_FAILURE = 1, 2
_KATTIS_ACCEPTED, _KATTIS_WRONG = 42, 43
_TESTLIB_FILES = range(1, 5)
_FAILED = "the judge failed"
_OUTPUT = starting(rb"-?\d+\n\Z")
_REPORT = starting(
    rf"<\?xml.*<result outcome=|solved in |({'|'.join(Outcome)}|{_FAILED}): ".encode()
)


class Invocation(NamedTuple):
    files: Sequence[str]
    """The arguments after the board."""
    max_queries: int
    charges_loss: bool
    wants_score_file: bool
    ignored: Sequence[str]
    fresh_seed: int | None
    """The secret one that was drawn, if none was given."""


class Announcement(NamedTuple):
    """How the judge ends, once it has written the convention's files."""

    exit_code: int
    message: str = ""
    """For standard error."""


class Convention(NamedTuple):
    usage: str
    arguments: range
    """How many may follow the board."""
    announce: Callable[[GameResult, Invocation], Announcement]
    fail: Callable[[str, Sequence[str]], Announcement]
    """For a failure of the judge itself, given its cause and the files."""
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
    """In the words of an exported package's interactor."""
    queries = queries_text(result.queries)
    if result.outcome is Outcome.SOLVED:
        return f"solved in {queries}"
    return f"{result.outcome}: {result.message or f'not won within {queries}'}"


def _contest_message(result: GameResult, call: Invocation) -> str:
    """For the jury alone. A system may drop our flags, or pass a misspelt one: both show here."""
    lines = [verdict_text(result)]
    if call.ignored:
        lines.append(f"ignored arguments: {printable(' '.join(call.ignored))}")
    if call.fresh_seed is not None:
        lines.append(f"the dice were those of a fresh secret seed: --seed {call.fresh_seed}")
    return "\n".join(lines)


def _plain(result: GameResult, call: Invocation) -> Announcement:
    solved = result.outcome is Outcome.SOLVED
    score = result.queries if solved else call.max_queries
    code = 0 if solved or call.charges_loss else _LOST
    return Announcement(code, f"{verdict_text(result)}\nScore = {score}")


def _plain_failure(cause: str, _files: Sequence[str]) -> Announcement:
    return Announcement(_OWN_FAILURE, f"Error: {cause}")


def _testlib(result: GameResult, call: Invocation) -> Announcement:
    verdict = _OK if result.outcome is Outcome.SOLVED else _WRONG_ANSWER
    if result.outcome in (Outcome.PROTOCOL_ERROR, Outcome.CRASHED):
        verdict = _WRONG_FORMAT
    queries = result.queries if verdict is _OK else -1
    _write_for_testlib(call.files[0], f"{queries}\n", _OUTPUT, "judge's output")
    _write_report(verdict, _contest_message(result, call), call.files)
    # Standard error is the judge's message only where there is no report.
    message = verdict_text(result) if call.files[2:] else _contest_message(result, call)
    return Announcement(verdict.code, f"{verdict.prefix} {message}")


def _testlib_failure(cause: str, files: Sequence[str]) -> Announcement:
    cause = f"{_FAILED}: {cause}"
    if len(files) in _TESTLIB_FILES:  # else there is no telling which is the report
        with contextlib.suppress(InputError):
            _write_report(_FAIL, cause, files)
    return Announcement(_FAIL.code, f"{_FAIL.prefix} {cause}")


def _write_report(verdict: _TestlibVerdict, text: str, files: Sequence[str]) -> None:
    if files[3:]:
        result = f'<result outcome="{verdict.outcome}">{html.escape(text, quote=False)}</result>'
        text = f"<?xml version='1.0' encoding='utf-8'?>\n{result}"
    if files[2:]:
        _write_for_testlib(files[2], f"{text}\n", _REPORT, "judge's report")


def _write_for_testlib(file: str, text: str, signature: Signature, kind: str) -> None:
    """In place, since the system may have made the file and hold it open."""
    path = expand_home(file)
    check_output(path, signature, kind)
    with trying_to("write it", path):
        path.write_text(text, "utf-8")


def _kattis(result: GameResult, call: Invocation) -> Announcement:
    solved, feedback = result.outcome is Outcome.SOLVED, expand_home(call.files[1])
    message = f"{_contest_message(result, call)}\n"
    write_text(feedback / "judgemessage.txt", message, durable=False)
    if solved and call.wants_score_file:
        write_text(feedback / "score.txt", f"{result.queries}\n", durable=False)
    return Announcement(_KATTIS_ACCEPTED if solved else _KATTIS_WRONG)


def _kattis_failure(cause: str, files: Sequence[str]) -> Announcement:
    if files[1:]:
        with contextlib.suppress(InputError):
            write_text(expand_home(files[1]) / "judgeerror.txt", f"{cause}\n", durable=False)
    return _plain_failure(cause, files)


CONVENTIONS = {
    "plain": Convention("BOARD [-- COMMAND...]", range(1), _plain, _plain_failure, Limits.seconds),
    "testlib": Convention(
        "INPUT OUTPUT [ANSWER [REPORT [-appes]]]", _TESTLIB_FILES, _testlib, _testlib_failure
    ),
    "kattis": Convention("INPUT ANSWER FEEDBACK_DIR", range(2, 3), _kattis, _kattis_failure),
}
