"""Finding the program among a student's files, by building and playing those that could be it."""

import codecs
import os
import posixpath
import re
import shlex
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mazekit.errors import printable
from mazekit.game.board import Board
from mazekit.game.result import GameResult, Limits, Outcome
from mazekit.game.seeds import game_seeds
from mazekit.players.digests import content_digest, normal
from mazekit.players.entrants.base import Submission
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.entrants.program import ProgramEntrant
from mazekit.players.sources.builds import BuildError
from mazekit.players.sources.languages import (
    C_UNITS,
    LANGUAGES,
    SCRIPTS,
    Language,
    Languages,
    extension_of,
)
from mazekit.players.sources.mentions import read_files
from mazekit.players.sources.modules import STARTS_AS_SCRIPT, class_folders, has_main
from mazekit.players.sources.snapshot import Snapshot
from mazekit.progress import Silent
from mazekit.tournaments.analysis.losses import first_error, what_and_where
from mazekit.tournaments.contest.roster import Upload
from mazekit.tournaments.project.starters import STARTERS, TEMPLATES
from mazekit.tournaments.ready import ready
from mazekit.tournaments.setup.config import MAX_CONFIG_BYTES
from mazekit.tournaments.setup.differences import listed
from mazekit.tournaments.setup.settings import PROJECT_FILE, Settings
from mazekit.tournaments.setup.yaml_file import read_strings

TRIAL_GAMES = 6
MOST_SLOW_LOSSES = 3

_MOST_CANDIDATES = 8
_MOST_FOLDERS_UP = 2
_LONGEST_ERROR = 200
_SLOW_LOSSES = Outcome.TIMEOUT, Outcome.QUERY_LIMIT
_CLEARLY_BETTER = 2
"""A few games tell two programs apart only if one takes this many times the other's queries."""
_USUAL_NAMES = "main", "sol", "solution", "index", "__main__"
_STARTS_AS_SCRIPT = re.compile(STARTS_AS_SCRIPT.encode())
_CHAMPION_WEIGHTS = b"P6;fR9rN!EDwuLQk>P$:%=dd"


class Untried(NamedTuple):
    """A student's versions up to the one to try, whose files are in a scratch folder."""

    name: str
    folder: Path
    versions: list[Upload]

    @property
    def version(self) -> Upload:
        return self.versions[-1]


class Tried(NamedTuple):
    version: Upload
    entrant: Entrant | None


class _Program(NamedTuple):
    file: str
    entrant: Entrant | None
    queries: int = 0
    """Of all its trial games; one that it lost or was spared counts as the limit."""
    problem: str = ""
    output: str = ""
    is_slow: bool = False


class _Solution(NamedTuple):
    """What a student's `maze.yaml` says, of all that it may say."""

    file: str
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Trial:
    boards: Sequence[Board]
    seed: int
    limits: Limits
    languages: Languages
    is_sandboxed: bool

    def __call__(self, entry: Untried) -> Tried:
        """A fault of this machine's is an `InputError`; the student's is the version's problem."""
        version = entry.version
        names = (name for name in version.files if extension_of(name) in self.languages)
        sources = {name: (entry.folder / name).read_bytes() for name in names}
        if not sources:
            only = f", only {listed(list(version.files))}" if version.files else ""
            version.problem = version.problem or f"it holds no source file{only}"
            return Tried(version, None)
        untouched = [name for name in sources if _without_spaces(sources[name]) in _starters()]
        named = _named_solution(entry, sources)
        # `maze init` names the starter, so that says nothing of where the work is.
        files = [named.file] if named and named.file not in untouched else _likeliest(sources)
        work = [file for file in files if file not in untouched]
        tried = [self._candidate(entry, file, named, is_alone=len(work) == 1) for file in work]
        if untouched and untouched[0] in files and all(each.problem for each in tried):
            tried.append(self._candidate(entry, untouched[0], named, is_alone=True))

        failed = [each for each in tried if each.problem]
        running = [each for each in tried if not each.problem]
        chosen = _best(running, entry) if running else failed[0]
        version.file, version.problem = chosen.file, chosen.problem
        version.is_starter = chosen.file in untouched
        parts = _parts_of(chosen.file, entry)
        if running:
            # A module of the program is no rival that failed. The starter has no modules.
            rivals = {name for name in sources if version.is_starter or name not in parts}
            failed = [e for e in failed if e.file in rivals and _is_player(sources[e.file])]
            remarks = [each.problem for each in failed[:1]]
            if others := [each.file for each in running if each is not chosen]:
                remarks.append(f"chosen by trial games over {', '.join(others)}")
            version.remark = "; ".join(remarks)
        version.output = "\n\n".join(f"{e.file}:\n{e.output}" for e in failed if e.output)
        code = b"".join(sorted(map(_without_spaces, parts.values())))
        version.code, version.is_champion = content_digest(code), _CHAMPION_WEIGHTS in code
        return Tried(version, chosen.entrant)

    def _candidate(
        self, entry: Untried, file: str, named: _Solution | None, is_alone: bool
    ) -> _Program:
        main, shown = entry.folder / file, printable(f"{entry.name}/{file}")
        text = main.read_bytes()
        if b"def choose_coin" in text and not _STARTS_AS_SCRIPT.search(text):
            problem = f"{file} is a class, and a contest takes programs that read standard input"
            return _Program(file, None, problem=problem)
        files = [entry.folder / name for name in entry.version.files]
        language = self.languages[extension_of(file)]
        entrant = submitted(entry.name, main, files, language, self.is_sandboxed)
        arguments = named.arguments if named and named.file == file else ()
        entrant = replace(entrant, spec=shown, file=shown, arguments=arguments)
        first = self._played(file, entrant, is_alone)
        if first.problem and not first.is_slow and (is_alone or _starts(text)):
            for snapshot in _other_ways(entry, main, language):
                other = self._played(file, replace(entrant, snapshot=snapshot), is_alone)
                if not other.problem:
                    return other
        return first

    def _played(self, file: str, entrant: Entrant, is_alone: bool) -> _Program:
        """It runs if it wins a game, or makes a move in one and stays within the time."""
        try:
            entrant = ready(entrant, Settings(), Silent())
        except BuildError as error:
            problem = f"{file} does not build: {first_error(error.output)[:_LONGEST_ERROR]}"
            return _Program(file, entrant, problem=problem, output=error.output)
        wins, losses = list[int](), list[GameResult]()
        with entrant.runner(self.limits) as runner:
            for repeat, board in enumerate(self.boards):
                game = runner.play(board, game_seeds(self.seed, board, repeat))
                if game.outcome is Outcome.SOLVED:
                    wins.append(game.queries)
                else:
                    losses.append(game)
                slow = sum(loss.outcome in _SLOW_LOSSES for loss in losses)
                if (is_alone and wins) or slow == MOST_SLOW_LOSSES:
                    break
        if wins or any(loss.queries and loss.outcome is not Outcome.TIMEOUT for loss in losses):
            others = len(self.boards) - len(wins)
            return _Program(file, entrant, sum(wins) + others * self.limits.max_queries)
        problem = f"{file} fails its trial games: {what_and_where(losses[0])[0]}"
        return _Program(file, entrant, problem=problem, output=losses[0].stderr, is_slow=slow > 0)


def submitted(
    name: str, main: Path, files: Sequence[Path], language: Language, is_sandboxed: bool
) -> ProgramEntrant:
    """A submission that consists of these files and can reach no others. It is not built yet."""
    main = normal(main)
    contents = read_files({path: path for path in (main, *map(normal, files))})
    root = Path(os.path.commonpath([*class_folders(main), *(path.parent for path in contents)]))
    return ProgramEntrant(
        name,
        main.name,
        Path.cwd(),
        main.name,
        is_source=True,
        snapshot=Snapshot.of(main, contents, language, root),
        submission=Submission(),
        is_sandboxed=is_sandboxed,
    )


def _other_ways(entry: Untried, main: Path, language: Language) -> Iterator[Snapshot]:
    """As its author may have built or started it."""
    files = {path: path.read_bytes() for path in map(entry.folder.joinpath, entry.version.files)}
    whole = Snapshot.of(main, files, language, entry.folder)
    if extension_of(main) in C_UNITS:  # without old copies and drafts, which have no header
        stems = {path.stem for path in files if extension_of(path).startswith("h")}
        strays = {p for p in files if extension_of(p) in C_UNITS and p.stem not in stems} - {main}
        if strays:
            rest = {path: files[path] for path in files if path not in strays}
            yield Snapshot.of(main, rest, language, entry.folder)
    for folder in PurePosixPath(whole.start).parents[:_MOST_FOLDERS_UP]:
        above = replace(whole, start=str(folder), build_start=whole.start)
        yield above
        if language == LANGUAGES["py"]:  # as a module, which finds those of that folder
            module = ".".join(main.relative_to(entry.folder / folder).with_suffix("").parts)
            if re.fullmatch(r"\w[\w.]*", module):
                yield replace(above, language=replace(language, run=f"{{python}} -m {module}"))


def _named_solution(entry: Untried, sources: Collection[str]) -> _Solution | None:
    """None unless it is one of the student's own source files."""
    configs = [name for name in entry.version.files if PurePosixPath(name).name == PROJECT_FILE]
    if not configs:
        return None
    config = min(configs, key=len)
    try:
        solution = read_strings(entry.folder / config, MAX_CONFIG_BYTES)["solution"]
        text = solution["strategy"] if isinstance(solution, dict) else solution
        readings = [[text], shlex.split(text.replace("\\", "/"))]
        for file, *arguments in readings:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(config), file))
            path = unicodedata.normalize("NFC", path)  # as the download's names are
            if path in sources:
                return _Solution(path, tuple(arguments))
    except (ValueError, LookupError, TypeError, AttributeError):  # it is no project's config
        pass
    return None


def _likeliest(sources: Mapping[str, bytes]) -> list[str]:
    """The files that could be the program, the likeliest first."""
    speaking = {extension_of(name) for name, text in sources.items() if b"COIN" in text}
    names = [name for name in sources if not speaking or extension_of(name) in speaking]
    starting = [name for name in names if extension_of(name) in SCRIPTS or _starts(sources[name])]

    def likelihood(name: str) -> tuple[bool, ...]:
        text = sources[name]
        is_usual = PurePosixPath(name).stem.lower() in _USUAL_NAMES
        return _is_player(text), is_usual, _starts(text), b"COIN" in text

    return sorted(starting or names, key=likelihood, reverse=True)[:_MOST_CANDIDATES]


def _starts(text: bytes) -> bool:
    return has_main(text.decode(errors="replace")) or bool(_STARTS_AS_SCRIPT.search(text))


def _is_player(text: bytes) -> bool:
    return b"COIN" in text and _starts(text)


def _best(running: Sequence[_Program], entry: Untried) -> _Program:
    """A file that was handed in later takes the place of one that was left beside it."""

    def arrival(candidate: _Program) -> int:
        digest = entry.version.files[candidate.file]
        return [digest in version.files.values() for version in entry.versions].index(True)

    latest = max(map(arrival, running))
    newest = [each for each in running if arrival(each) == latest]
    fewest = min(each.queries for each in newest)
    return next(each for each in newest if each.queries <= _CLEARLY_BETTER * fewest)


def _parts_of(main: str, entry: Untried) -> dict[str, bytes]:
    """The program's text, with the files that it names and the files that those name."""
    texts, waiting = {}, [main]
    while waiting:
        name = waiting.pop()
        texts[name] = (entry.folder / name).read_bytes()
        words = set(re.findall(rb"\w+", texts[name])) - {b"main"}
        unread = entry.version.files.keys() - {*texts, *waiting}
        waiting += [other for other in unread if os.fsencode(PurePosixPath(other).stem) in words]
    return texts


def _without_spaces(text: bytes) -> bytes:
    return text.removeprefix(codecs.BOM_UTF8).translate(None, b" \t\r\n")


@cache
def _starters() -> set[bytes]:
    return {_without_spaces((TEMPLATES / name).read_bytes()) for name in STARTERS.values()}
