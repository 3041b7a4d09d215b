"""Programs that misbehave lose that game, with a message that says how."""

import os
import re
import resource
import shlex
import shutil
import subprocess
import sys

import psutil
import pytest

from mazekit import InputError, Outcome, generate, read_board
from mazekit.game.result import Limits, Recording
from mazekit.game.seeds import game_seeds
from mazekit.game.simulate import load_kernels
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.hosting import janitor
from mazekit.progress import Silent

CRASHED, TIMEOUT, WRONG = Outcome.CRASHED, Outcome.TIMEOUT, Outcome.PROTOCOL_ERROR


@pytest.fixture
def play_script(tmp_path, root, sample):
    """Play a few lines of Python, which may call the starter program's `main`."""

    def play(code, board=None, recording=None, **limits):
        shutil.copy(root / "examples/solution.py", tmp_path)
        imports = "import os, subprocess, sys, time, solution\nfrom solution import main\n"
        (tmp_path / "player.py").write_text(imports + code)
        spec = f"exec:{shlex.quote(sys.executable)} -S player.py"
        board = board or read_board(sample)
        with parse_entrant(spec, folder=tmp_path).runner(Limits(**limits)) as player:
            return player.play(board, game_seeds(0, board), recording)

    return play


@pytest.mark.parametrize(
    ("code", "outcome", "message"),
    [
        ("os.abort()", CRASHED, "expected COIN1 or COIN2, but it was killed by signal 6"),
        ("sys.exit(0)", CRASHED, "it exited with code 0"),
        ("print('COIN1'); sys.exit(3)", CRASHED, "DICE2, but it exited with code 3"),
        ("os.close(1); time.sleep(99)", CRASHED, "it closed its output"),
        ("subprocess.Popen(['sleep', '99']); sys.exit(4)", CRASHED, "it exited with code 4"),
        ("print('coin1')", WRONG, "query 1: expected COIN1 or COIN2, but got 'coin1'"),
        ("os.write(1, b'\\xff\\x1b\\n')", WRONG, "\\x1b"),
        ("while 1: print('COIN1')", WRONG, "expected DICE1 or DICE2, but got 'COIN1'"),
        ("while 1: os.write(1, b'x' * 9999)", WRONG, "got 'xxx"),
        ("b = open(1, 'w'); b.write('COIN1\\n'); sys.stdin.read()", TIMEOUT, "flush"),
        ("os.write(1, b'COIN1'); sys.stdin.read()", TIMEOUT, "'COIN1' with no newline"),
        ("while 1: pass", TIMEOUT, "ran past the time limit of 0.6 s"),
        ("while 1: os.write(1, b' \\n' * 999)", TIMEOUT, "time limit"),
        ("while 1: os.write(2, b'x' * 9999)", TIMEOUT, "time limit"),
        ("while 1: print('COIN2 DICE1')", TIMEOUT, "without reading"),
        ("while 1: print('COIN2\\nDICE1', flush=True); time.sleep(0.004)", TIMEOUT, "time limit"),
        ("x = b'x' * 99_000_000; time.sleep(99)", CRASHED, "memory limit of 60 MB"),
    ],
)  # fmt: skip
def test_a_fault_loses_the_game(play_script, survivors, code, outcome, message):
    result = play_script(code, seconds=0.6 if outcome is TIMEOUT else 60, megabytes=60)
    assert result.outcome is outcome
    assert message in result.message
    assert len(result.stderr) <= 2000
    assert not survivors()


def test_never_reading_a_board_larger_than_the_pipe(play_script):
    result = play_script("time.sleep(99)", generate("empty", 400), seconds=0.3)
    assert (result.outcome, "without reading" in result.message) == (TIMEOUT, True)


def test_a_brief_peak_of_memory_is_seen(play_script):
    assert "memory limit" in play_script("b'x' * 70_000_000; main()", megabytes=50).message


def test_the_tail_of_stderr_is_kept(play_script):
    result = play_script("print('noise ' * 99999, file=sys.stderr); 1 / 0")
    assert result.stderr.endswith("ZeroDivisionError: division by zero\n")


@pytest.mark.parametrize(
    "code",
    [
        "main(); sys.exit(1)",
        "main(); time.sleep(99)",
        "os.write(2, b'x' * 5_000_000); main()",
        "sys.stdout.reconfigure(newline='\\r\\n'); print(' \\n'); main()",
        "subprocess.Popen(['sleep', '99']); main()",
        "subprocess.Popen(['sleep', '99'], start_new_session=True); main()",
        "import mmap; reserved = mmap.mmap(-1, 3 << 30); main()",
    ],
)
def test_odd_but_correct_players_win_the_same_game(play_script, survivors, wait_until, code):
    assert play_script(code) == play_script("main()")
    wait_until(lambda: not survivors(), 5)


def test_it_gets_its_seed_and_time_to_finish(play_script, tmp_path, sample):
    play_script("main(); open('seed', 'w').write(os.environ['MAZE_SEED'])")
    assert int((tmp_path / "seed").read_text()) == game_seeds(0, read_board(sample)).player


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells the time queued for a core")
def test_a_loaded_machine_does_not_fail_a_correct_player(play_script):
    core = {min(os.sched_getaffinity(0))}
    hogs = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(5)]
    try:
        for hog in hogs:
            os.sched_setaffinity(hog.pid, core)
        work = f"os.sched_setaffinity(0, {core})\nwhile time.process_time() < 0.4: pass\nmain()"
        assert play_script(work, seconds=1).outcome is Outcome.SOLVED
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_the_default_limits_suit_a_jvm(tmp_path, sample):
    (tmp_path / "Main.java").write_text(
        """public class Main { public static void main(String[] arguments) {
            var in = new java.util.Scanner(System.in);
            var random = new java.util.Random(1);
            for (int words = in.nextInt() + 2; words > 0; words--) in.next();
            while (in.nextInt() != -1) {
                in.next();
                System.out.println(random.nextBoolean() ? "COIN1" : "COIN2");
                int words = in.next().equals("RAM") ? 5 : 1;
                System.out.println("DICE2");
                while (words-- > 0) in.next();
            }}}"""
    )
    subprocess.run(["javac", "Main.java"], cwd=tmp_path, check=True)
    board = read_board(sample)
    entrant = parse_entrant("exec:java Main", folder=tmp_path).admitted([board], Silent())
    assert "Main.class" in entrant.fingerprint
    with entrant.runner(Limits()) as player:
        assert player.play(board, game_seeds(0, board)).outcome is Outcome.SOLVED


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("./missing", "no such file"),
        ("plain", r"did you mean \./plain"),
        ("./plain", "chmod"),
        ("./source.cpp", "compile it"),
        ("./orphan", "interpreter '/no/shell'"),
        ("sh missing.sh", "missing.sh does not exist"),
        ("cat | cat", "no shell"),
        ("'cat", "cannot read the command"),
        ("", "needs a command"),
    ],
)
def test_a_command_that_cannot_start_is_refused(tmp_path, command, complaint):
    (tmp_path / "plain").write_text("#!/bin/sh\n")
    (tmp_path / "source.cpp").write_text("int main() {}\n")
    (tmp_path / "orphan").write_text("#!/no/shell\n")
    (tmp_path / "orphan").chmod(0o755)
    with pytest.raises(InputError, match=complaint):
        parse_entrant(f"exec:{command}", folder=tmp_path).admitted([], Silent())


def test_the_verdict_does_not_depend_on_who_is_quicker(play_script, sample):
    """A player may write all its answers and leave before the judge has read the first."""
    board, choices = read_board(sample), bytearray()
    expected = (
        parse_entrant("greedy")
        .runner(Limits())
        .play(board, game_seeds(0, board), Recording(choices))
    )
    answers = " ".join(f"COIN{1 + choice // 2} DICE{1 + choice % 2}" for choice in choices)
    for before, after in (("", ""), ("time.sleep(0.2)", ""), ("", "time.sleep(0.2)")):
        assert play_script(f"{before}\nos.write(1, b'{answers} ')\n{after}") == expected


def test_keeping_standard_error_changes_no_game(root):
    """It also takes the judge from its compiled loop to its Python one."""
    entrant = parse_entrant(f"exec:python3 -S {root}/examples/solution.py")
    load_kernels()
    with entrant.runner(Limits(900)) as runner:
        for size in (6, 15, 120):
            board = generate("random", size)
            seeds, fast, slow = game_seeds(0, board), Recording(), Recording(stderr={})
            assert runner.play(board, seeds, fast) == runner.play(board, seeds, slow)
            assert fast.choices == slow.choices != b""


CHATTY = """
for query in range(5):
    os.write(2, b"coin %d\\n" % query)
    print("COIN2", flush=True)
    while input() not in ("PLACE", "REMOVE"): pass
    if query == 3: os.abort()
    os.write(2, b"die\\n")
    print("DICE1", flush=True)
    input(); os.write(2, b"direction\\n"); input()
"""


def test_a_lost_game_keeps_its_queries_and_what_was_written_in_each(play_script):
    assert play_script(CHATTY, recording=(recording := Recording(stderr={}))).queries == 3
    assert recording.choices == bytes([2, 2, 2])
    assert recording.stderr == {
        **{q: f"coin {q}\ndie\ndirection\n" for q in range(3)},
        3: "coin 3\n",
    }


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("g++"), reason="needs Linux, g++")
def test_the_stack_may_use_the_memory_limit(tmp_path, cases, sample):
    source = cases / "faults/player.cpp"
    subprocess.run(["g++", "-DDEPTH=1500000", source, "-o", tmp_path / "sol"], check=True)
    board, before = read_board(sample), resource.getrlimit(resource.RLIMIT_STACK)
    for megabytes, outcome in ((1024, Outcome.SOLVED), (100, CRASHED)):
        limits = Limits(megabytes=megabytes)
        with parse_entrant("exec:./sol", folder=tmp_path).runner(limits) as runner:
            assert runner.play(board, game_seeds(0, board)).outcome is outcome
    assert resource.getrlimit(resource.RLIMIT_STACK) == before


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells which pages are shared")
@pytest.mark.parametrize(("own", "outcome"), [(0, Outcome.SOLVED), (30 << 20, CRASHED)])
def test_pages_that_forks_share_count_once(play_script, own, outcome):
    forks = f"for _ in range(3):\n if not os.fork(): y = b'y' * {own}; time.sleep(99)\n"
    code = f"x = b'x' * (30 << 20)\n{forks}time.sleep({9 if own else 0.5}); main()"
    assert play_script(code, megabytes=100).outcome is outcome


def test_a_program_that_is_killed_once_loses_no_game(play_script):
    once = "if not os.path.exists('killed'): open('killed', 'w'); os.kill(os.getpid(), 9)\n"
    assert play_script(once + "main()") == play_script("main()")


def test_each_game_can_have_a_fresh_copy_of_the_folder(tmp_path, root, sample):
    folder, board = tmp_path / "project", read_board(sample)
    (folder / "data").mkdir(parents=True)
    shutil.copy(root / "examples/solution.py", tmp_path)
    (folder / "data/count.txt").write_text("")
    (folder / "run.sh").write_text(
        'echo x >> data/count.txt; [ "$(cat data/count.txt)" = x ] && mkdir new "$TMPDIR/new" '
        f'&& pwd >> {tmp_path}/places.log && exec python3 -S "$1"'
    )
    entrant = parse_entrant("exec-copy:sh run.sh ../solution.py", folder=folder)
    entrant = entrant.admitted([board], Silent())
    with entrant.runner(Limits()) as runner:
        assert not runner.play_repeats(board, 0, range(3), float("inf")).outcomes.any()
    assert not entrant.changes_since(entrant.fingerprint)
    assert {path.name for path in folder.rglob("*")} == {"data", "count.txt", "run.sh"}
    assert (folder / "data/count.txt").read_text() == ""
    assert not any(map(os.path.exists, (tmp_path / "places.log").read_text().split()))


def test_a_tilde_is_the_home_folder_unless_quoted(monkeypatch):
    monkeypatch.setenv("HOME", "/my home")
    command = parse_entrant("exec:~/sol ~ --w=~/w '~/a' \"b ~/c\" d~/e \\~/f ~nobody-here").command
    home = "/my home/sol", "/my home", "--w=/my home/w"
    assert command == (*home, "~/a", "b ~/c", "d~/e", "~/f", "~nobody-here")


def test_ctrl_c_at_any_line_leaves_no_process(tmp_path, sample, survivors, wait_until):
    board, entrant = (
        read_board(sample),
        parse_entrant("exec:sh -c 'echo no; sleep 99'", folder=tmp_path),
    )

    def play(lines_left):
        def trace(frame, event, _):
            nonlocal lines_left
            if event == "line" and not (lines_left := lines_left - 1):
                raise KeyboardInterrupt
            watched = re.search("hosting/(?!meter)|subprocess", frame.f_code.co_filename)
            return trace if watched and frame.f_code.co_name != "__del__" else None

        with entrant.runner(Limits()) as runner:
            try:
                sys.settrace(trace)
                runner.play(board, game_seeds(0, board))
            except KeyboardInterrupt:
                return 0
            finally:
                sys.settrace(None)
        return lines_left

    lines = -play(0)
    assert sum(play(moment) == 0 for moment in range(1, lines, 7)) > 20
    wait_until(lambda: not survivors(), 10)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_process_shows_its_tag_even_as_it_starts():
    for _ in range(200):
        process = subprocess.Popen(["/bin/sleep", "99"], env={janitor.TAG_VARIABLE: "tag/"})
        try:
            assert janitor._tag_of(psutil.Process(process.pid)) == "tag/"
        finally:
            process.kill()
            process.wait()
