#!/usr/bin/env python3
"""Plays the judge of "Game with coins" against your program.

    python3 testing_tool.py -f 1.in ./solution
    python3 testing_tool.py -f 1.in --seed 7 --transcript game.txt python3 solution.py

The file holds a board as the judge first sends it: n, the rows, the target and the start. The rules
and the query limit are the real judge's, but the dice are not, and memory is not measured.
Exit 0 means accepted, 1 rejected and 2 bad usage. It needs Python 3.7 or later, and nothing else.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

QUERY_LIMIT = 1000000
TIME_LIMIT = 12.0

COINS = {"COIN1": ["SLIDE", "RAM"], "COIN2": ["PLACE", "REMOVE"]}
DICE = {"DICE1": ["N", "S", "W", "E"], "DICE2": ["N", "S", "W", "E", "NW", "NE", "SW", "SE"]}
LONGEST_WORD = 40


class WrongAnswerError(Exception):
    pass


class OutputEndedError(WrongAnswerError):
    pass


class Board:
    def __init__(self, text: str) -> None:
        size, *words = text.split() or [""]
        rows, numbers = words[:-4], words[-4:]
        if not (rows and size == str(len(rows)) and all(map(str.isdecimal, numbers))):
            raise ValueError("expected n, n rows, the target's row and column, and the start's")
        if any(len(row) != len(rows) or row.strip(".#") for row in rows):
            raise ValueError(f"each row must be {size} of '.' and '#'")
        self.cells = {
            (row, column): symbol
            for row, line in enumerate(rows, 1)
            for column, symbol in enumerate(line, 1)
        }
        self.target = int(numbers[0]), int(numbers[1])
        self.pawn = int(numbers[2]), int(numbers[3])
        if self.cells.get(self.target) != "." or self.cells.get(self.pawn) != ".":
            raise ValueError("the target and the start must be empty cells of the board")
        self.opening = [size, *rows, line_of(self.target)]

    def last_free(self, cell: tuple[int, int], direction: str) -> tuple[int, int]:
        while self.cells.get(moved(cell, direction)) == ".":
            cell = moved(cell, direction)
        return cell

    def apply(self, action: str, direction: str) -> list[str]:
        """Play one query, and return the lines that only a RAM has."""
        if action in COINS["COIN2"]:
            neighbour = moved(self.pawn, direction)
            if neighbour in self.cells:
                self.cells[neighbour] = "#" if action == "PLACE" else "."
            return []
        self.pawn = self.last_free(self.pawn, direction)
        if action == "SLIDE":
            return []
        hit = pushed = moved(self.pawn, direction)
        if hit in self.cells:
            pushed = self.last_free(hit, direction)
            self.cells[hit] = "."
            self.cells[pushed] = "#"
            self.pawn = moved(pushed, direction, -1)
        return [line_of(hit), line_of(pushed)]


def moved(cell: tuple[int, int], direction: str, steps: int = 1) -> tuple[int, int]:
    down, right = ("S" in direction) - ("N" in direction), ("E" in direction) - ("W" in direction)
    return cell[0] + steps * down, cell[1] + steps * right


def line_of(cell: tuple[int, int]) -> str:
    return f"{cell[0]} {cell[1]}"


def queries_text(count: int) -> str:
    return "1 query" if count == 1 else f"{count} queries"


class Game(threading.Thread):
    """A thread, so that the time limit holds whatever the program does with its pipes."""

    def __init__(self, board: Board, seed: int, program: subprocess.Popen[bytes]) -> None:
        super().__init__(daemon=True)
        assert program.stdin and program.stdout
        self.to_program, self.from_program = program.stdin, program.stdout
        self.board, self.dice_key = board, random.Random(seed)
        self.transcript: list[str] = []
        self.queries = 0
        self.fault: WrongAnswerError | None = None

    def run(self) -> None:
        try:
            self.play()
        except WrongAnswerError as fault:
            self.fault = fault
            return
        self.to_program.close()
        while self.from_program.read(4096):
            pass

    def play(self) -> None:
        board, unsent = self.board, self.board.opening
        while board.pawn != board.target:
            if self.queries == QUERY_LIMIT:
                raise WrongAnswerError(f"not won within {queries_text(QUERY_LIMIT)}")
            action = self.ask([*unsent, line_of(board.pawn)], COINS)
            direction = self.ask([action], DICE)
            unsent = [direction, *board.apply(action, direction)]
            self.queries += 1
        self.tell([*unsent, "-1 -1"])

    def ask(self, lines: list[str], faces: dict[str, list[str]]) -> str:
        """Send the lines, and return a random face of the coin or die that the program chooses."""
        self.tell(lines)
        word = self.read_word()
        expected = f"query {self.queries + 1}: expected {' or '.join(faces)}"
        if not word:
            raise OutputEndedError(f"{expected}, but its output ended")
        self.transcript.append(f">{word}\n")
        if word not in faces:
            raise WrongAnswerError(f"{expected}, but got {word!a}")
        return self.dice_key.choice(faces[word])

    def tell(self, lines: list[str]) -> None:
        self.transcript += [f"<{line}\n" for line in lines]
        with contextlib.suppress(OSError):  # the verdict comes from what the program wrote
            self.to_program.write("".join(f"{line}\n" for line in lines).encode())

    def read_word(self) -> str:
        word = b""
        while len(word) <= LONGEST_WORD:
            letter = self.from_program.read(1)
            if not letter or (word and letter.isspace()):
                break
            word += letter.strip()
        return word.decode(errors="replace")


def verdict_of(game: Game, program: subprocess.Popen[bytes], seconds: float) -> str:
    deadline = time.monotonic() + seconds
    game.start()
    game.join(seconds)
    if game.fault and not isinstance(game.fault, OutputEndedError):
        return f"Wrong answer: {game.fault}"
    with contextlib.suppress(subprocess.TimeoutExpired):
        program.wait(max(0, deadline - time.monotonic()))
    played = queries_text(game.queries)
    if program.returncode:
        return f"Run-time error: exit status {program.returncode} after {played}"
    if game.fault:
        return f"Wrong answer: {game.fault}"
    if game.board.pawn != game.board.target:
        return f"Time limit exceeded in query {game.queries + 1}; does it flush after every line?"
    if program.returncode is None:
        return "Time limit exceeded: it won, but did not exit"
    return f"Accepted: solved in {played}"


def stop(program: subprocess.Popen[bytes]) -> None:
    """End the program and, where there are process groups, whatever it started."""
    with contextlib.suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(program.pid, signal.SIGKILL)
        program.kill()
    program.wait()


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("-f", dest="board", type=Path, required=True, help="the board's file")
    add("--seed", type=int, default=random.randrange(10**9), help="for the dice (default: fresh)")
    add("--time-limit", type=float, default=TIME_LIMIT, help="wall seconds (default: %(default)g)")
    add("--transcript", type=Path, help="save the game: < marks the judge's lines and > yours")
    add("command", nargs=argparse.REMAINDER, help="what starts your program")
    options = parser.parse_args()
    command = options.command[1:] if options.command[:1] == ["--"] else options.command
    if not command:
        parser.error("name your program after the options")
    if not 0 < options.time_limit <= threading.TIMEOUT_MAX:
        parser.error("--time-limit must be a number of seconds above 0")
    transcript = options.transcript
    if transcript and transcript.is_file() and transcript.read_bytes()[:1] not in (b"", b"<"):
        parser.error(f"{transcript} is not a transcript, and would be replaced")
    try:
        saved = options.board.read_bytes()
        is_wide = saved.startswith((b"\xff\xfe", b"\xfe\xff"))  # as PowerShell's > saves it
        board = Board(saved.decode("utf-16" if is_wide else "utf-8-sig"))
    except (OSError, ValueError) as error:
        parser.error(f"{options.board}: {error}")
    try:
        pipe = subprocess.PIPE
        program = subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, start_new_session=True)
    except OSError as error:
        parser.error(f"cannot start {command[0]}: {error.strerror}")
    game = Game(board, options.seed, program)
    try:
        verdict = verdict_of(game, program, options.time_limit)
    finally:
        stop(program)
    print(f"{verdict} (--seed {options.seed})")
    if options.transcript:
        try:
            options.transcript.write_text("".join(game.transcript), "utf-8")
        except OSError as error:
            parser.error(f"cannot write {options.transcript}: {error.strerror}")
    return 0 if verdict.startswith("Accepted") else 1


if __name__ == "__main__":
    sys.exit(main())
