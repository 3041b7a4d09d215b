"""Finding the line of a crash, by playing its game again with a debug build."""

import os
import re
import shlex
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError, counted, plain_output
from mazekit.files import MEGABYTE
from mazekit.game.board import Board
from mazekit.game.result import GameResult, Limits, Outcome, Reason, Recording
from mazekit.game.seeds import GameSeeds
from mazekit.players.entrants.base import Entrant
from mazekit.players.entrants.program import ProgramEntrant, is_source
from mazekit.players.hosting.toolchains import is_script
from mazekit.players.sources.languages import Language, debug_command
from mazekit.progress import Silent

_SANITIZER_OPTIONS = (
    "handle_abort=1:handle_sigill=1:print_stacktrace=1:detect_leaks=0:alloc_dealloc_mismatch=0:"
    "verify_asan_link_order=0:stack_trace_format='frame|%s|%l|%f'"
)
_SLOWER, _LARGER, _SANITIZER_MEGABYTES = 5, 2, 512
_LONGEST_TEXT = 200
_REPORT = re.compile(r"(?:ERROR: \w+Sanitizer|runtime error): (.+?)(?: on .*|:? 0x.*)?$", re.M)
_FRAME = re.compile(r"^frame\|(.+?)\|([1-9]\d*)\|(.*)", re.M)
_PARAMETERS = re.compile(r"(?<=[\w>)])(?<!operator)\(.*")
_SIGNALS = {"SEGV": "a bad memory access", "FPE": "an arithmetic error", "ABRT": "an abort"}
_BEFORE_ABORT = {
    r"Assertion '__\w+ <=? (this->)?size\(\)' failed": "an index out of range",
    r"Assertion [`'](.*)' failed": r"the assertion `\1` failed",
    r"throwing an instance of '(.*)'(?:\n +what\(\)(:) ( .*))?": r"an uncaught \1\2\3",
}

_debug_builds: dict[tuple[str, Language], ProgramEntrant | str] = {}
"""Or why there is none."""
_places: dict[tuple[str, Language, GameSeeds], str] = {}


def crash_place(
    entrant: Entrant | None, board: Board, seeds: GameSeeds, limits: Limits, crash: GameResult
) -> str:
    """A sentence on where a debug build stops in this game. Empty if there is none to ask."""
    if crash.outcome is not Outcome.CRASHED or not is_source(entrant):
        return ""
    if not entrant.snapshot or (entrant.submission and not entrant.submission.is_built):
        return ""
    own = entrant.snapshot.language
    build = (entrant.language or own).debug or debug_command(own.build)
    if not build:
        return ""
    # It gets more memory for the sanitizers, but an endless recursion must end as it did.
    script = f'ulimit -s {1024 * limits.megabytes} 2>/dev/null; exec env "$@"'
    options = [f"{name}_OPTIONS={_SANITIZER_OPTIONS}" for name in ("ASAN", "UBSAN")]
    language = Language(build, f"{shlex.join(['/bin/sh', '-c', script, 'sh', *options])} {own.run}")
    game = entrant.digest, language, seeds
    if game not in _places:
        try:
            _places[game] = _played_again(
                _debug_build(entrant, language), board, seeds, limits, crash
            )
        except InputError as error:
            _places[game] = f"no line is known, as the debug build fails: {_gist(str(error))}"
    return _places[game]


def _debug_build(entrant: ProgramEntrant, language: Language) -> ProgramEntrant:
    assert entrant.snapshot
    key = entrant.digest, language
    if key not in _debug_builds:
        snapshot = entrant.snapshot  # whose build script this build does not use
        outside = {
            name: each for name, each in snapshot.outside.items() if not is_script(Path(name))
        }
        debug = replace(entrant, snapshot=replace(snapshot, language=language, outside=outside))
        try:
            _debug_builds[key] = debug.ready([], Silent())
        except InputError as error:
            _debug_builds[key] = str(error)
    found = _debug_builds[key]
    if isinstance(found, str):
        raise InputError(found)
    return found


def _played_again(
    debug: ProgramEntrant, board: Board, seeds: GameSeeds, limits: Limits, crash: GameResult
) -> str:
    megabytes = _LARGER * limits.megabytes + _SANITIZER_MEGABYTES
    with debug.runner(Limits(limits.max_queries, _SLOWER * limits.seconds, megabytes)) as runner:
        again = runner.play(board, seeds, Recording(most_stderr=MEGABYTE))
    written = plain_output(again.stderr)
    report = _REPORT.search(written) if again.outcome is Outcome.CRASHED else None
    if not report:
        if again.outcome is not Outcome.CRASHED:
            return f"no line is known: with a debug build, this game's outcome is {again.outcome}"
        if crash.reason is Reason.MEMORY_LIMIT or again.message == crash.message:
            return ""  # such as a plain exit
        return f"no line is known: a debug build ends with: {_gist(written or again.message)}"
    stack = written[report.end() :].partition("\n\n")[0]  # later ones tell of allocations
    frames: dict[str, str] = {}
    for path, line, function in _FRAME.findall(stack):
        if name := _users_name(debug, path):
            frames.setdefault(f"{name}:{line}", _PARAMETERS.sub("", function)[:_LONGEST_TEXT])
    what = _SIGNALS.get(report[1], report[1].replace("-overflow", " overflow"))
    for pattern, wording in _BEFORE_ABORT.items() if report[1] == "ABRT" else ():
        if found := re.search(pattern, written):
            what = found.expand(wording)
            break
    gap = counted(abs(again.queries - crash.queries), "query", "queries")
    when = f" {gap} {'earlier' if again.queries < crash.queries else 'later'},"
    stops = "a debug build stops" + (when if again.queries != crash.queries else "")
    if not frames:
        return f"{stops} at no line of yours: {what[:_LONGEST_TEXT]}"
    (place, function), *callers = frames.items()
    called = f"; called from {callers[0][0]}" if callers else ""
    return f"{stops} at {place}, in {function}: {what[:_LONGEST_TEXT]}{called}"


def _users_name(debug: ProgramEntrant, path: str) -> str | None:
    """None for a library's file. The compiler knew the user's own in a copy of their folders."""
    snapshot = debug.snapshot
    assert snapshot
    if path in snapshot.outside:
        return path
    in_copy = re.search(r"\.draft-\w+/tree/(.*)", path)
    name = in_copy[1] if in_copy else Path(snapshot.build_start or snapshot.start, path)
    if os.path.normpath(name) not in snapshot.digests:
        return None
    return os.path.normpath(Path(debug.file).parent / os.path.relpath(name, snapshot.start))


def _gist(output: str) -> str:
    """The first line that tells of an error, or else the last."""
    lines = output.strip().splitlines()
    errors = (line for line in lines if re.search("error|cannot|fail", line, re.IGNORECASE))
    return next(errors, lines[-1]).strip()[:_LONGEST_TEXT]
