"""A crash names its line."""

import json
import shutil
from dataclasses import replace

import pytest

from mazekit.game.board import Board
from mazekit.game.result import Limits, Outcome
from mazekit.game.seeds import GameSeeds
from mazekit.players.crashes import crash_place
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.sources.languages import LANGUAGES, changed_language
from mazekit.progress import Silent
from mazekit.tournaments.ready import configured, ready
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.stored_entrants import entrant_from, stored_entrant

pytestmark = pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")

BOARD, LIMITS = Board(("...",) * 3, (1, 1), (1, 2)), Limits(megabytes=64, seconds=60)
HEADER = """\
inline int deeper(volatile int *n) { volatile int next = *n + 1; return deeper(&next) + *n; }
inline int share(int n, int among) { return n / among; }
"""
SOURCE = """\
#include <cassert>
#include <cstdio>
#include <cstring>
#include <vector>
#include "../my lib/util.h"
int main(int count, char **words) {
  volatile int zero = 0, large = 2147483647;
  std::vector<int> none;
  large = large + count;
  for (int line = 0; line < 9000; line++) fputs("some of its own debugging\\n", stderr);
  switch (words[1][0]) {
    case 'a': assert(zero > 0); break;
    case 'v': return none[zero];
    case 'e': return none.at(3);
    case 'd': return share(count, zero);
    case 's': return deeper(&zero);
    case 'l': return strlen((char *)(long)(zero + 8));
#ifndef __SANITIZE_ADDRESS__
    case 'o': __builtin_trap();
#endif
  }
  return 3;
}
"""
SEGFAULT = "int main(void) {\n  return *(volatile int *)8;\n}\n"


def place_of(folder, spec, languages=LANGUAGES, is_sandboxed=False, seed=0):
    named = configured(parse_entrant(spec, folder=folder), Settings(languages=languages))
    entrant = replace(named, is_sandboxed=is_sandboxed).ready([BOARD], Silent())
    with entrant.runner(LIMITS) as runner:
        crash = runner.play(BOARD, GameSeeds(seed, seed))
    assert crash.outcome is Outcome.CRASHED
    return crash_place(entrant, BOARD, GameSeeds(seed, seed), LIMITS, crash)


@pytest.mark.parametrize(
    ("kind", "place"),
    [
        ("assert", "src/sol.cpp:12, in main: the assertion `zero > 0` failed"),
        ("vector", "src/sol.cpp:13, in main: an index out of range"),
        ("exception", "src/sol.cpp:14, in main: an uncaught std::out_of_range: vector::"),
        ("division", "my lib/util.h:2, in share: division by zero; called from src/sol.cpp:15"),
        ("stack", "my lib/util.h:1, in deeper: stack overflow"),
        ("library", "src/sol.cpp:17, in main: a bad memory access"),
        ("only-optimised", None),
        ("plain-exit", None),
    ],
)
def test_each_kind_of_crash_names_the_users_line(tmp_path, kind, place):
    for name, text in {"src/sol.cpp": SOURCE, "my lib/util.h": HEADER}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    told = place_of(tmp_path, f"src/sol.cpp {kind}")
    if place:
        assert told.startswith(f"a debug build stops at {place}")
    else:
        assert told.startswith("no line is known") if kind == "only-optimised" else not told


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_it_works_in_the_sandbox(tmp_path):
    (tmp_path / "boxed.c").write_text(SEGFAULT)
    assert "at boxed.c:2, in main" in place_of(tmp_path, "boxed.c", is_sandboxed=True)


def test_a_debug_command_stands_in_for_a_build_script(tmp_path):
    (tmp_path / "scripted.c").write_text(SEGFAULT)
    (script := tmp_path / "build").write_text('#!/bin/sh\ngcc -o "$@"')
    debug = "gcc -g -fsanitize=address -o {binary} {sources}"
    language = changed_language("c", f"sh {script} {{binary}} {{sources}}", None, debug)
    assert "scripted.c:2" in place_of(tmp_path, "scripted.c", {"c": language})


def test_a_debug_build_that_fails_is_tried_once_and_is_no_part_of_the_version(tmp_path):
    (tmp_path / "lacking.c").write_text(SEGFAULT)
    tries = tmp_path / "tries"
    debug = f"sh -c 'echo {{source}} >> {tries}; echo cannot find -lasan; exit 1'"
    languages = {"c": changed_language("c", None, None, debug)}
    for seed in range(3):
        told = place_of(tmp_path, "lacking.c", languages, seed=seed)
        assert told == "no line is known, as the debug build fails: cannot find -lasan"
        assert tries.exists() == (seed == 0)
        tries.unlink(missing_ok=True)
    named = parse_entrant("lacking.c", None, tmp_path)
    usual, kept = (ready(named, Settings(languages=each), Silent()) for each in (None, languages))
    assert usual.digest == kept.digest
    assert entrant_from(stored_entrant(kept), tmp_path).snapshot.language.debug == debug


@pytest.mark.slow
def test_every_command_tells_the_place(maze, tmp_path):
    (tmp_path / "sol.c").write_text(SEGFAULT)
    debug = "gcc -g -fsanitize=address -o {binary} {sources}"
    config = f"solution: sol.c\nsize: 5\ngames: 1\njobs: 1\nlanguages:\n  c:\n    debug: {debug}\n"
    (tmp_path / "maze.yaml").write_text(config)
    place = "a debug build stops at sol.c:2, in main: a bad memory access"
    assert place in maze("tournament", "--fail-fast", "--out", "stopped", code=1).stdout
    assert place in (tmp_path / "stopped/failures.txt").read_text()
    assert place in maze("play", code=1).stdout
    assert place in maze("duel", "greedy", code=1).stdout
    told = json.loads(maze("tournament", "--json", "--out", "whole").stdout)
    assert told["failures"][0]["place"] == told["regressions"][0]["place"] == place
    for run in ("stopped", "whole"):
        assert place in (tmp_path / run / "report.html").read_text()
    assert place.encode() not in (tmp_path / "whole/games.csv").read_bytes()
