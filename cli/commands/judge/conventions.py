"""How other tools call a judge, and how each expects to hear the verdict."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import click

from mazekit.cli.exit_codes import ANSWER_IS_NO, BAD_INPUT
from mazekit.files import write_text
from mazekit.game.result import GameResult, Limits, Outcome

_TESTLIB_CODES = {"ok": 0, "wrong answer": 1, "wrong output format": 2}
_KATTIS_ACCEPTED, _KATTIS_WRONG = 42, 43


class Convention(NamedTuple):
    usage: str
    arguments: range
    """How many may follow the board."""
    announce: Callable[[GameResult, Sequence[str]], int]
    """Gives the verdict, given the arguments after the board, and returns the exit code."""
    default_seconds: float = math.inf
    """Contest systems keep the time themselves."""
    error_prefix: str = "Error: "
    error_code: int = BAD_INPUT


def verdict_text(result: GameResult) -> str:
    if result.outcome is Outcome.SOLVED:
        return f"solved in {result.queries} queries"
    return f"{result.outcome}: {result.message or f'not won within {result.queries} queries'}"


def _plain(result: GameResult, _arguments: Sequence[str]) -> int:
    solved = result.outcome is Outcome.SOLVED
    click.echo(f"{verdict_text(result)}\nScore = {result.queries if solved else 0}", err=True)
    return 0 if solved else ANSWER_IS_NO


def _testlib(result: GameResult, arguments: Sequence[str]) -> int:
    verdict = "ok" if result.outcome is Outcome.SOLVED else "wrong answer"
    if result.outcome in (Outcome.PROTOCOL_ERROR, Outcome.CRASHED):
        verdict = "wrong output format"
    Path(arguments[0]).write_text(f"{result.queries if verdict == 'ok' else -1}\n")
    if arguments[2:]:
        report = verdict_text(result)
        if arguments[3:]:
            outcome = {"ok": "accepted", "wrong answer": "wrong-answer"}
            element = ElementTree.Element("result")
            element.set("outcome", outcome.get(verdict, "presentation-error"))
            element.text = report
            report = ElementTree.tostring(element, "unicode", xml_declaration=True)
        Path(arguments[2]).write_text(f"{report}\n", "utf-8")
    click.echo(f"{verdict} {verdict_text(result)}", err=True)
    return _TESTLIB_CODES[verdict]


def _kattis(result: GameResult, arguments: Sequence[str]) -> int:
    write_text(Path(arguments[1], "judgemessage.txt"), f"{verdict_text(result)}\n", durable=False)
    return _KATTIS_ACCEPTED if result.outcome is Outcome.SOLVED else _KATTIS_WRONG


CONVENTIONS = {
    "plain": Convention("BOARD [-- COMMAND...]", range(1), _plain, Limits.seconds),
    "testlib": Convention(
        "INPUT OUTPUT [ANSWER [REPORT [-appes]]]",
        range(1, 5),
        _testlib,
        error_prefix="FAIL ",
        error_code=3,  # its 2 would blame the player
    ),
    "kattis": Convention("INPUT ANSWER FEEDBACK_DIR", range(2, 100), _kattis),
}
