"""The files of a problem package, as text."""

import hashlib
import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from typing import NamedTuple

import yaml

from mazekit.game.board import Board
from mazekit.game.board_file import parse_board
from mazekit.game.result import Limits

NAME = "Game with coins"
SIZES = range(5, 41)
"""Those that the statement allows."""

WRONG_SOLUTIONS = {
    "never_moves.cpp": "wrong_answer",
    "stops_early.cpp": "wrong_answer",
    "unknown_word.cpp": "wrong_answer",
    "never_answers.cpp": "time_limit_exceeded",
    "crashes.cpp": "run_time_error",
}
_SOURCE = "Restated from an earlier contest"
_BREAKABLE_SAMPLE = r"""
% BAPCtools keeps a sample on one page, and this one would run off it.
\renewcommand{\nopagebreak}[1][]{}
"""


class Layout(NamedTuple):
    """Where a format wants the files that the two keep in different places."""

    statement: str
    interactor: str
    verification: str
    """The command that checks the package, from inside it."""


FORMATS = {
    "legacy": Layout(
        "problem_statement/problem.en.tex",
        "output_validators/interactor/interactor.cpp",
        "verifyproblem .",
    ),
    "2025-09": Layout("statement/problem.en.tex", "output_validator/interactor.cpp", "bt all"),
}


@dataclass(frozen=True)
class Problem:
    tests: Mapping[str, Board]
    """The secret ones, by their files' stems."""
    seed: int
    limits: Limits
    solution: str
    """The source of the accepted solution."""
    report: str
    """How the query limit came about, for the setter."""


def sample_board() -> Board:
    return parse_board(_source("templates/sample.interaction"))


def package_files(problem: Problem, format_name: str) -> dict[str, str]:
    """The text of each file, by its path in the package."""
    layout, limits, is_legacy = FORMATS[format_name], problem.limits, format_name == "legacy"
    public = {
        "NAME": NAME if is_legacy else "",  # 2025-09 takes it from problem.yaml
        "MIN_SIZE": SIZES[0],
        "MAX_SIZE": SIZES[-1],
        "TEST_COUNT": len(problem.tests),
        "QUERY_LIMIT": limits.max_queries,
        "QUERY_LIMIT_IN_TEX": f"{limits.max_queries:,}".replace(",", r"\,"),
        "TESTLIB_CALL": _source("templates/testlib_call.h").rstrip(),
    }
    private = {
        **public,
        "SEED": problem.seed,
        "INTERACTOR": layout.interactor,
        "VERIFICATION": layout.verification,
        "REPORT": problem.report,
    }
    files = {
        "problem.yaml": yaml.safe_dump(_metadata(problem, is_legacy), sort_keys=False),
        "README.md": _filled("setter_notes.md", private),
        layout.statement: _filled("problem.en.tex", public),
        layout.interactor: _filled("interactor.cpp", private),
        "testlib/checker.cpp": _filled("checker.cpp", public),
        "input_validators/validator/validator.cpp": _filled("validator.cpp", public),
        "attachments/testing_tool.py": _testing_tool(limits),
        "submissions/accepted/champion.cpp": problem.solution,
        "data/sample/1.interaction": _source("templates/sample.interaction"),
    }
    if is_legacy:  # whose problem.yaml has no key for it
        files["domjudge-problem.ini"] = f"timelimit = {limits.seconds:g}\n"
    else:
        files[layout.statement] += _BREAKABLE_SAMPLE
        # An interaction is shown only if the files to download are named too.
        files["data/sample/1.in.download"] = sample_board().text()
        files["data/sample/1.ans.download"] = ""
    for name, verdict in WRONG_SOLUTIONS.items():
        files[f"submissions/{verdict}/{name}"] = _source(f"templates/{name}")
    secret = {f"secret/{stem}": board for stem, board in problem.tests.items()}
    for stem, board in {"sample/1": sample_board(), **secret}.items():
        files[f"data/{stem}.in"], files[f"data/{stem}.ans"] = board.text(), ""
    return files


def _metadata(problem: Problem, is_legacy: bool) -> dict[str, object]:
    # Hashed from the seed, so that a seed gives the same package again and a fresh one another.
    identity = hashlib.blake2b(f"uuid/{problem.seed}".encode(), digest_size=16).digest()
    shared = {"name": NAME, "uuid": str(uuid.UUID(bytes=identity, version=4)), "source": _SOURCE}
    memory = {"memory": problem.limits.megabytes}
    if is_legacy:
        return {**shared, "validation": "custom interactive", "limits": memory}
    limits = {"time_limit": float(problem.limits.seconds), **memory}
    return {"problem_format_version": "2025-09", "type": "interactive", **shared, "limits": limits}


def _source(path: str) -> str:
    return resources.files("mazekit.export.problem").joinpath(path).read_text("utf-8")


def _filled(template: str, values: Mapping[str, object]) -> str:
    """Each `@KEY@` is replaced, since the usual marks all mean something in C++ or TeX."""
    return re.sub(r"@([A-Z_]+)@", lambda key: str(values[key[1]]), _source(f"templates/{template}"))


def _testing_tool(limits: Limits) -> str:
    source = _source("testing_tool.py")
    for name, value in (("QUERY_LIMIT", limits.max_queries), ("TIME_LIMIT", limits.seconds)):
        source = re.sub(rf"(?m)^{name} = .*$", f"{name} = {value}", source)
    return source
