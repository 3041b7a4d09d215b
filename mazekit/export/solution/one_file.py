"""A user's player as one file to submit, and the check that it plays the same games alone."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from mazekit.errors import InputError
from mazekit.export.solution import MARK
from mazekit.export.solution.inlining import inlined, with_arguments
from mazekit.game.board import Board
from mazekit.game.result import GameResult, Limits, Outcome, Recording
from mazekit.game.seeds import game_seeds
from mazekit.generators.suites import load_suite
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.entrants.program import ProgramEntrant, is_source
from mazekit.players.hosting.sandbox import Sandbox, require_sandbox
from mazekit.players.hosting.stderr import abridged
from mazekit.players.sources.builds import Build
from mazekit.players.sources.compiler import BuildError, Compiler
from mazekit.players.sources.languages import C_UNITS, LANGUAGES, extension_of, is_c_compiler
from mazekit.players.sources.snapshot import Snapshot
from mazekit.progress import Progress, Silent
from mazekit.tournaments.project.versions import with_winning_arguments
from mazekit.tournaments.ready import configured, ready_for_many_games
from mazekit.tournaments.setup.settings import Settings

_LIMITS = Limits(max_queries=1000)
_PLAYED_OUT = Outcome.SOLVED, Outcome.QUERY_LIMIT
Game = tuple[GameResult, bytes]
"""How it ended, and its choices."""


def one_file(named: Entrant, settings: Settings, progress: Progress) -> bytes:
    """An `InputError` says why the player cannot stand alone."""
    if not is_source(configured(named, settings)):
        raise InputError(f"{named.spec} is no source file; name one, or nothing for the champion")
    (entrant,) = ready_for_many_games([with_winning_arguments(named)], settings, progress, [])
    assert is_source(entrant)
    build = entrant.build(progress)
    alone, text, left = _alone(entrant, build)
    boards = list({each.group: each.board for each in load_suite("contest")}.values())
    games = _play(build, entrant.arguments, boards, progress)
    games_alone = _play(_as_on_a_judge(alone), (), boards, progress)
    faults = [result for result, _ in games_alone if result.outcome not in _PLAYED_OUT]
    differing = [at for at in range(len(boards)) if not _is_same(games[at], games_alone[at])]
    verdict = f"it plays the same {len(boards)} games"
    if differing:
        how = f"{len(differing)} of {len(boards)} games go otherwise"
        known = {result.outcome for result, _ in games}
        if new := [fault for fault in faults if fault.outcome not in known]:
            how = f"it fails: {new[0].message}\n{abridged(new[0].stderr, 6)}".rstrip()
        needed = [name for name in left if _looks_for(alone, name, boards[::5])]
        if needed or new or _repeats(entrant, {boards[at]: games[at] for at in differing[:5]}):
            raise _refusal(entrant, needed, how)
        verdict = "it plays, but its games do not repeat, and so were not compared"
    progress.note(f"Checked: alone in an empty folder, {verdict}.")
    if left:
        progress.note(f"It does without {', '.join(left)}.")
    if faults:
        progress.note(f"Warning: it lost {len(faults)} of them, for one: {faults[0].message}")
    return text


def _alone(entrant: ProgramEntrant, build: Build) -> tuple[Build, bytes, list[str]]:
    """The one file's build and text, and the files and folders that it leaves behind."""
    snapshot, language = build.snapshot, build.snapshot.language
    main, start = build.folder / snapshot.main, build.folder / snapshot.start
    text, taken = main.read_bytes(), {main}
    if extension_of(main) in C_UNITS:
        if not is_c_compiler(language.build):
            language = LANGUAGES[extension_of(main)]
        compiler = Compiler.found(entrant.file, language, start, entrant.is_sandboxed)
        text, taken = inlined(snapshot, build.folder, compiler)
        text = f"{MARK}{main.name}\n".encode() + with_arguments(text, entrant.arguments)
    elif others := [os.path.relpath(unit, snapshot.start) for unit in snapshot.units[1:]]:
        raise _refusal(entrant, others, "")
    paths = [path for name in snapshot.digests if (path := build.folder / name) not in taken]
    left = sorted({re.sub(r"(?<=[^.]/).*", "", os.path.relpath(path, start)) for path in paths})
    single = Snapshot.of(main, {main: text}, language, main.parent)
    try:
        return replace(entrant, snapshot=single).build(Silent()), text, left
    except BuildError as error:
        code = [name for name in left if name.endswith(("/", main.suffix))]
        if code and extension_of(main) not in C_UNITS:
            raise _refusal(entrant, code, "") from None
        raise _refusal(entrant, [], f"it does not build:\n{error.output}") from None


def _as_on_a_judge(build: Build) -> Build:
    """Only a sandbox also hides a file that has an absolute path."""
    with suppress(InputError):
        require_sandbox()
        return replace(build, compiler=replace(build.compiler, sandbox=Sandbox()))
    return build


def _play(
    build: Build, arguments: Sequence[str], boards: Sequence[Board], progress: Progress
) -> list[Game]:
    games = []
    with build.runner(arguments, _LIMITS, echo=False) as runner:
        for board in boards:
            recording = Recording()
            result = runner.play(board, game_seeds(0, board), recording)
            games.append((result, bytes(recording.choices)))
            progress.update(len(games), len(boards))
    return games


def _is_same(one: Game, other: Game) -> bool:
    """A time-out cuts a game short at no fixed query."""
    if Outcome.TIMEOUT in (one[0].outcome, other[0].outcome):
        return one[0].outcome is other[0].outcome
    return one[1] == other[1]


def _repeats(entrant: ProgramEntrant, games: Mapping[Board, Game]) -> bool:
    time.sleep(1)  # a seed from the clock moves on
    again = _play(entrant.build(Silent()), entrant.arguments, list(games), Silent())
    return all(map(_is_same, again, games.values()))


def _looks_for(alone: Build, name: str, boards: Sequence[Board]) -> bool:
    watching = replace(alone, snapshot=replace(alone.snapshot, left_out={name.rstrip("/"): name}))
    try:
        _play(watching, (), boards, Silent())
    except InputError:
        return True
    return False


def _refusal(entrant: ProgramEntrant, needed: Sequence[str], how: str) -> InputError:
    lines = [f"{entrant.spec} cannot stand as one file."]
    if needed:
        lines = [f"{entrant.spec} needs {', '.join(needed)}, and a judge takes one file."]
    if how:
        lines.append(f"Alone in an empty folder, {how}")
    if entrant.arguments and extension_of(entrant.file) not in C_UNITS:
        lines.append("A judge passes no arguments, so move them into the source.")
    return InputError("\n".join(lines))
