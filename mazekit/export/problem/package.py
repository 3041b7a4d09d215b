"""The files of a problem package, as text, and a scored one's points."""

import hashlib
import math
import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from statistics import fmean
from typing import NamedTuple

import yaml

from mazekit.game.board import Board
from mazekit.game.board_file import parse_board
from mazekit.game.result import Limits
from mazekit.game.seeds import derive
from mazekit.generators.kinds import generate

FULL_SCORE = 100
SAMPLE = "sample"
"""The sample's name among the tests. A secret test's begins with a number."""
_SIZE_BANDS = range(5, 6), range(6, 11), range(11, 21), range(21, 41)
"""One for each size of `standard`."""


class ScoreGroup(NamedTuple):
    smallest: int
    largest: int
    tests: tuple[str, ...]
    points: int

    @property
    def name(self) -> str:
        """Of its folder. The names sort by size."""
        return f"size{self.largest:02}"

    def sizes(self) -> str:
        if self.smallest == self.largest:
            return str(self.largest)
        return f"{self.smallest} to {self.largest}"


def score_groups(tests: Mapping[str, Board]) -> tuple[ScoreGroup, ...]:
    """The bands that have tests share the points equally; the largest get what is left over."""
    bands = ({n: b.size for n, b in tests.items() if b.size in band} for band in _SIZE_BANDS)
    members = [sizes for sizes in bands if sizes]
    return tuple(
        ScoreGroup(
            smallest=min(sizes.values()),
            largest=max(sizes.values()),
            tests=tuple(sizes),
            points=(FULL_SCORE + position) // len(members),
        )
        for position, sizes in enumerate(members)
    )


@dataclass(frozen=True)
class Scoring:
    groups: tuple[ScoreGroup, ...]
    reference: Mapping[str, int]
    """The accepted solution's queries in each test, with that test's own dice."""

    def score(self, queries: Mapping[str, int], limit: int) -> float:
        """What the judge gives a player that needs so many queries in each test."""

        def share(test: str) -> float:
            return min(1, self.reference[test] / queries[test]) if queries[test] <= limit else 0

        if queries[SAMPLE] > limit:
            return 0
        return sum(group.points * fmean(map(share, group.tests)) for group in self.groups)


NAME = "Game with coins"
SIZES = range(5, 41)
"""Those that the original problem allows."""

WRONG_SOLUTIONS = {
    "never_moves.cpp": "wrong_answer",
    "stops_early.cpp": "wrong_answer",
    "unknown_word.cpp": "wrong_answer",
    "never_answers.cpp": "time_limit_exceeded",
    "crashes.cpp": "run_time_error",
}
_SOURCE = "Restated from an earlier contest"
_BYTES_A_QUERY = len("COIN1\r\nDICE1\r\n")
_DEFAULT_OUTPUT_MIB = 8
_EXAMPLE_DENSITIES = 0.0, 0.3
_BREAKABLE_SAMPLE = r"""
% BAPCtools keeps a sample on one page, and this one would run off it.
\renewcommand{\nopagebreak}[1][]{}
"""


class PackageFormat(NamedTuple):
    """Where a format wants the files that the two keep in different places."""

    statement: str
    interactor: str
    verification: str
    """The command that checks the package, from inside it."""


FORMATS = {
    "legacy": PackageFormat(
        "problem_statement/problem.en.tex",
        "output_validators/interactor/interactor.cpp",
        "verifyproblem .",
    ),
    "2025-09": PackageFormat(
        "statement/problem.en.tex", "output_validator/interactor.cpp", "bt all"
    ),
}


@dataclass(frozen=True)
class Problem:
    tests: Mapping[str, Board]
    """The secret ones, by their files' stems."""
    seed: int
    limits: Limits
    solutions: Mapping[str, str]
    """The sources of those that win, by their paths under `submissions/`."""
    report: str
    """How the query limit came about, for the setter."""
    scoring: Scoring | None = None
    """None if the package is pass or fail."""

    @property
    def sizes(self) -> range:
        """From the smallest secret test to the largest."""
        sizes = [board.size for board in self.tests.values()]
        return range(min(sizes), max(sizes) + 1)


def sample_board() -> Board:
    return parse_board(_shipped("templates/sample.interaction"))


def package_files(problem: Problem, format_name: str) -> dict[str, str]:
    """The text of each file, by its path in the package."""
    places, limits, is_legacy = FORMATS[format_name], problem.limits, format_name == "legacy"
    public = {
        "NAME": NAME if is_legacy else "",  # 2025-09 takes it from problem.yaml
        "MIN_SIZE": sample_board().size,  # the smallest that the problem allows
        "MAX_SIZE": problem.sizes[-1],
        "SIZES_IN_TEX": _sizes_in_tex(problem.sizes),
        "IS_SCORED": "true" if problem.scoring else "false",
        "MUST_WIN": "" if problem.scoring else ", and must win them all",
        "SCORING": _scoring_in_tex(problem.scoring) if problem.scoring else "",
        "TEST_COUNT": len(problem.tests),
        "QUERY_LIMIT": limits.max_queries,
        "QUERY_LIMIT_IN_TEX": f"{limits.max_queries:,}".replace(",", r"\,"),
        "TESTLIB_CALL": _shipped("templates/testlib_call.h").rstrip(),
    }
    private = {
        **public,
        "SEED": problem.seed,
        "INTERACTOR": places.interactor,
        "VERIFICATION": places.verification,
        "AND_POINTS": " and the points" if problem.scoring else "",
        "REPORT": problem.report,
    }
    files = {
        "problem.yaml": yaml.safe_dump(_metadata(problem, is_legacy), sort_keys=False),
        "README.md": _filled("setter_notes.md", private),
        places.statement: _filled("problem.en.tex", public),
        places.interactor: _filled("interactor.cpp", private),
        "testlib/checker.cpp": _filled("checker.cpp", public),
        "input_validators/validator/validator.cpp": _filled("validator.cpp", public),
        "attachments/testing_tool.py": _testing_tool(limits),
        **{f"attachments/{name}.in": board.text() for name, board in _examples(problem).items()},
        **{f"submissions/{path}": source for path, source in problem.solutions.items()},
        "data/sample/1.interaction": _shipped("templates/sample.interaction"),
    }
    if is_legacy:  # whose problem.yaml has no key for it
        files["domjudge-problem.ini"] = f"timelimit = {limits.seconds:g}\n"
    else:
        files[places.statement] += _BREAKABLE_SAMPLE
        # An interaction is shown only if the files to download are named too.
        files["data/sample/1.in.download"] = sample_board().text()
        files["data/sample/1.ans.download"] = ""
    for name, verdict in WRONG_SOLUTIONS.items():
        files[f"submissions/{verdict}/{name}"] = _shipped(f"templates/{name}")
    if problem.scoring:
        return files | _scored_tests(problem.tests, problem.scoring)
    secret = {f"secret/{stem}": board for stem, board in problem.tests.items()}
    for stem, board in {"sample/1": sample_board(), **secret}.items():
        files[f"data/{stem}.in"], files[f"data/{stem}.ans"] = board.text(), ""
    return files


def _scored_tests(tests: Mapping[str, Board], scoring: Scoring) -> dict[str, str]:
    """A lost test scores 0 and the others go on, but a lost sample ends the judging."""

    def grading(on_reject: str, flags: str, points: int) -> str:
        keys = {"on_reject": on_reject, "grader_flags": flags, "range": f"0 {points}"}
        return yaml.safe_dump(keys, sort_keys=False)

    files = {
        "data/testdata.yaml": grading("break", "first_error sum", FULL_SCORE),
        "data/sample/testdata.yaml": grading("break", "first_error sum", 0),
        "data/sample/1.in": sample_board().text(),
        "data/sample/1.ans": f"{scoring.reference[SAMPLE]} 0\n",
        "data/secret/testdata.yaml": grading("continue", "accept_if_any_accepted sum", FULL_SCORE),
    }
    for group in scoring.groups:
        folder, points = f"data/secret/{group.name}", group.points
        files[f"{folder}/testdata.yaml"] = grading("continue", "accept_if_any_accepted avg", points)
        for stem in group.tests:
            files[f"{folder}/{stem}.in"] = tests[stem].text()
            files[f"{folder}/{stem}.ans"] = f"{scoring.reference[stem]} {points}\n"
    return files


def _scoring_in_tex(scoring: Scoring) -> str:
    rows = (rf"{g.sizes()} & {len(g.tests)} & {g.points} \\ \hline" for g in scoring.groups)
    return _filled("scoring.en.tex", {"FULL_SCORE": FULL_SCORE, "GROUP_ROWS": "\n".join(rows)})


def _sizes_in_tex(sizes: range) -> str:
    bounds = rf"${sizes[0]} \le n \le {sizes[-1]}$" if len(sizes) > 1 else f"$n = {sizes[0]}$"
    sample = sample_board().size
    return bounds if sample in sizes else f"{bounds}, except that the sample has $n = {sample}$"


def _examples(problem: Problem) -> dict[str, Board]:
    """Boards for the testing tool. The legacy format hands out no sample of an interactive problem.

    Their seed is public, so they tell nothing of the tests.
    """
    drawn = {
        f"example-{size}-{round(100 * density)}": generate(
            "random", size, density, derive("example")
        )
        for size in (problem.sizes[0], problem.sizes[-1])
        for density in _EXAMPLE_DENSITIES
    }
    secret = set(problem.tests.values())
    return {"sample": sample_board(), **{n: b for n, b in drawn.items() if b not in secret}}


def _metadata(problem: Problem, is_legacy: bool) -> dict[str, object]:
    # Hashed from the seed, so that a seed gives the same package again and a fresh one another.
    identity = hashlib.blake2b(f"uuid/{problem.seed}".encode(), digest_size=16).digest()
    shared = {"name": NAME, "uuid": str(uuid.UUID(bytes=identity, version=4)), "source": _SOURCE}
    limits: dict[str, float] = {"memory": problem.limits.megabytes}
    output = math.ceil(problem.limits.max_queries * _BYTES_A_QUERY / 2**20)
    if output > _DEFAULT_OUTPUT_MIB:
        limits["output"] = output
    if problem.scoring:
        return {
            **shared,
            "type": "scoring",
            "validation": "custom interactive score",
            "grading": {"show_test_data_groups": True},
            "limits": limits,
        }
    if is_legacy:
        return {**shared, "validation": "custom interactive", "limits": limits}
    seconds = float(problem.limits.seconds)
    if not seconds.is_integer():
        # The limit must be a multiple of it, and a float such as 7.3 is no multiple of 0.1.
        limits["time_resolution"] = next(step for step in (0.5, seconds) if seconds % step == 0)
    limits = {"time_limit": seconds, **limits}
    return {"problem_format_version": "2025-09", "type": "interactive", **shared, "limits": limits}


def _shipped(path: str) -> str:
    return resources.files("mazekit.export.problem").joinpath(path).read_text("utf-8")


def _filled(template: str, values: Mapping[str, object]) -> str:
    """Each `@KEY@` is replaced, since the usual marks all mean something in C++ or TeX."""
    return re.sub(
        r"@([A-Z_]+)@", lambda key: str(values[key[1]]), _shipped(f"templates/{template}")
    )


def _testing_tool(limits: Limits) -> str:
    source = _shipped("testing_tool.py")
    for name, value in (("QUERY_LIMIT", limits.max_queries), ("TIME_LIMIT", limits.seconds)):
        source = re.sub(rf"(?m)^{name} = .*$", f"{name} = {value}", source)
    return source
