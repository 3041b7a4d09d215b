import os
import pty
import signal
import subprocess
import sys

import msgspec
import pytest

from mazekit import InputError, generate, play, read_board
from mazekit.generators.suites import named
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.tournaments.play.match import new_match
from mazekit.tournaments.project.regressions import Regression
from mazekit.tournaments.setup.settings import Settings


def test_help_does_not_import_numba(maze):
    for command in ([], ["tournament"], ["gen"]):
        done = maze(*command, "--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
        assert "click" in done.stderr
        assert "numba" not in done.stderr


def test_list_has_a_line_for_each(maze):
    listed = {tuple(line.split()[:2]) for line in maze("list").stdout.splitlines()}
    assert {("strategy", "champion"), ("kind", "adversarial"), ("suite", "hard")} < listed


def test_gen_prints_or_writes_the_same_boards(maze, tmp_path):
    flags = "gen", "--kind", "random", "--size", "5-9", "--density", 0.5, "--count", 6, "--seed", 4
    maze(*flags, "--out", "boards"), maze(*flags, "--out", "boards")
    paths = sorted((tmp_path / "boards").iterdir(), key=lambda path: path.stem[-3:])
    boards = [read_board(path) for path in paths]
    assert boards == [generate("random", b.size, 0.5, 4, at) for at, b in enumerate(boards)]
    assert len({board.size for board in boards}) > 1
    assert maze(*flags).stdout == "".join(board.text() for board in boards)
    paths[0].write_text("edited")
    assert "--overwrite" in maze(*flags, "--out", "boards", code=2).stderr
    assert paths[0].read_text() == "edited"


def test_gen_makes_reindeer_mazes(maze):
    made = maze("gen", "--kind", "reindeer", "--size", 21).stdout
    assert maze("solve", "reindeer", stdin=made).stdout.startswith("Part 1: ")


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--kind romos", "did you mean 'rooms'"),
        ("--size 2", "size 2 is out of range"),
        ("--size 5-401", "size 401 is out of range"),
        ("--size 9-5", "LO at most HI"),
        ("--density nan", "from 0 to 1"),
        ("--kind maze --density 0.5", "takes no density"),
        ("--against random", "goes with --kind adversarial"),
        ("--kind adversarial", "needs --against"),
        ("--seed -1", "whole number"),
    ],
)
def test_gen_refuses(maze, flags, complaint):
    assert complaint in maze("gen", *flags.split(), code=2).stderr


def test_play_saves_a_transcript_that_replays(maze, sample, tmp_path):
    flags = "--strategy", "greedy", "--seed", 5, "--transcript", "t.interaction", "--watch"
    queries = play(read_board(sample), "greedy", seed=5).queries
    printed = maze("play", *flags, stdin=sample.read_text()).stdout
    assert f"solved in {queries} queries" in printed
    assert printed.count("P pawn") == queries + 1
    assert "\x1b" not in printed
    assert f"solved in {queries} queries" in maze("replay", "t.interaction").stdout
    wrong = (tmp_path / "t.interaction").read_text().replace("<-1 -1", "<1 1")
    assert f"line {len(wrong.splitlines())}:" in maze("replay", stdin=wrong, code=1).stdout
    assert "would be replaced" in maze("play", "t.interaction", *flags, code=2).stderr


def test_a_transcript_can_be_piped_but_not_share_the_pages_file(maze, sample):
    flags = "play", sample, "--strategy", "random", "--transcript"
    piped = maze(*flags, "-")
    assert "solved in 383 queries" in piped.stderr
    assert "solved in 383 queries" in maze("replay", stdin=piped.stdout).stdout
    assert "both --html and --transcript" in maze(*flags, "game", "--html", "game", code=2).stderr
    assert "cannot both go" in maze(*flags, "-", "--html", "/dev/stdout", code=2).stderr


def test_an_empty_strategy_is_not_the_champion(sample):
    with pytest.raises(InputError, match="strategy"):
        new_match(str(sample), "", Settings(), Settings())


def test_flags_change_a_remembered_games_dice_and_a_projects_seed_does_not(sample, tmp_path):
    entry, path = named("sample", read_board(sample)), tmp_path / "game.json"
    kept = Regression.of(parse_entrant("greedy"), "runaway", "", entry, seed=3, repeat=2)
    path.write_bytes(msgspec.json.encode(kept))
    for flags, dice in ((Settings(), (3, 2)), (Settings(seed=0, repeat=1), (0, 1))):
        match = new_match(str(path), "greedy", flags, flags.over(Settings(seed=7)))
        assert (match.seed, match.repeat) == dice


def test_play_needs_no_arguments_and_a_lost_game_is_exit_1(maze, sample):
    assert maze("play").stdout.startswith("champion on n10-d0.3-000: solved")
    lost = maze("play", sample, "--strategy", "mover", "--max-queries", 50, code=1)
    assert "query-limit after 50 queries" in lost.stdout


def test_a_person_can_play(maze, sample, tmp_path):
    maze("play", sample, "--strategy", "greedy", "--transcript", "greedy")
    lines = (tmp_path / "greedy").read_text().splitlines()
    keys = "oops\n" + "\n".join(line[-1] for line in lines if line[0] == ">")
    printed = maze(
        "play", sample, "--strategy", "human", "--transcript", "human", stdin=keys
    ).stdout
    assert "Answer 1 or 2." in printed
    assert (tmp_path / "human").read_text().splitlines() == lines
    left = maze("play", sample, "--strategy", "human", stdin="2 1 q", code=1)
    assert "left unfinished after 1 query" in left.stdout


def test_an_interrupted_game_is_saved_as_far_as_it_got(maze, start_maze, sample, tmp_path):
    flags = "--strategy", "human", "--transcript", "game", "--html", "game.html"
    game = start_maze("play", sample, *flags, stdin=subprocess.PIPE)
    print("2 1 2 2 1", file=game.stdin, flush=True)
    dice_asked = (line for line in game.stdout if "! die:" in line)
    next(dice_asked), next(dice_asked)
    assert any("coin:" in line for line in game.stdout)
    game.send_signal(signal.SIGINT)
    assert game.wait() == 130
    assert "not won after 2 queries" in maze("replay", "game", code=1).stdout
    assert "left unfinished after 2 queries" in (tmp_path / "game.html").read_text()


def test_a_mistyped_command_gets_the_nearest(maze):
    assert "did you mean 'tournament'?" in maze("tournamnet", code=2).stderr


@pytest.mark.parametrize(("no_color", "has_colour"), [("", True), ("1", False)])
def test_a_terminal_gets_animation_and_colour_unless_refused(sample, no_color, has_colour):
    ours, theirs = pty.openpty()
    flags = ["replay", sample.with_suffix(".interaction"), "--watch", "--delay", "0"]
    environment = {**os.environ, "NO_COLOR": no_color}
    subprocess.run(
        [sys.executable, "-m", "mazekit", *flags], stdout=theirs, env=environment, check=True
    )
    shown = os.read(ours, 4096)
    assert b"\x1b[H" in shown
    assert (b"\x1b[36m" in shown) == has_colour
