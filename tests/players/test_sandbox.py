"""A sandboxed player plays the same games, and sees only its own files."""

import multiprocessing
import os
import pwd
import shutil
import socket
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from mazekit import InputError, Outcome, read_board
from mazekit.game.result import Limits, Recording
from mazekit.game.seeds import game_seeds
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.hosting.launch import run_bounded
from mazekit.players.hosting.sandbox import Sandbox, require_sandbox
from mazekit.progress import Silent

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")

IMPORTS = "import os, socket, subprocess, sys, time\nfrom solution import main\n"


@pytest.fixture
def play(tmp_path, root, sample, monkeypatch):
    """Plays a STRATEGY, or lines of Python that may call the starter's `main`."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(root / "examples/solution.py", tmp_path)
    board = read_board(sample)

    def run(code="", spec="exec:python3 -S player.py", sandboxed=True, inputs=(), **limits):
        (tmp_path / "player.py").write_text(IMPORTS + code)
        entrant = replace(parse_entrant(spec), is_sandboxed=sandboxed)
        entrant = replace(entrant, inputs=inputs) if inputs else entrant
        with entrant.runner(Limits(**limits)) as runner:
            result = runner.play(board, game_seeds(0, board), recording := Recording())
        return result, recording.choices

    return run


@pytest.mark.parametrize(
    "code",
    [
        "open('log.txt', 'w').write('x'); main()",
        "os.abort()",
        "os.write(1, b'COIN1'); os.close(1); time.sleep(99)",
        "time.sleep(0.06); print('hello')",
        "sys.exit(255)",
        "print('COIN1'); print('oops', file=sys.stderr); print('dice')",
        "os.close(1); time.sleep(99)",
        "subprocess.Popen(['sleep', '99']); sys.exit(4)",
        "x = b'x' * 70_000_000; time.sleep(99)",
        "import resource as r; sys.exit(r.getrlimit(r.RLIMIT_STACK)[0] >> 20)",
        "sys.exit(os.environ['MAZE_SEED'] + os.environ['PYTHONHASHSEED'])",
    ],
)
def test_the_game_and_the_verdict_are_the_same(play, code):
    assert play(code, megabytes=50) == play(code, sandboxed=False, megabytes=50)


def test_time_counts_and_nothing_is_left(play, survivors, wait_until):
    code = "subprocess.Popen(['sleep', '99'], start_new_session=True, env={})\nwhile 1: pass"
    assert "ran past the time limit" in play(code, seconds=0.3)[0].message
    wait_until(lambda: [p.pid for p in survivors()] == [os.getpid()], 10)


def test_it_sees_its_own_files_and_nothing_else(play, tmp_path, monkeypatch):
    for name in ("other.py", "runs/a/run.json", "home/notes.txt", "tables/a.bin", "w.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_text("kept")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TEACHERS_VARIABLE", "kept")
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"""
assert set(os.listdir()) <= {{'__pycache__', 'player.py', 'solution.py', 'tables', 'w.txt'}}
assert not os.path.exists('runs/a/run.json') and open('tables/a.bin').read() == 'kept'
assert not any(os.access(p, os.W_OK) for p in ('w.txt', 'tables', '/usr'))
assert 'TEACHERS_VARIABLE' not in os.environ
assert sorted(p for p in os.listdir('/proc') if p.isdigit()) == ['1', str(os.getpid())]
assert socket.socket().connect_ex({server.getsockname()})
assert os.statvfs('/tmp').f_blocks * os.statvfs('/tmp').f_frsize == 64 << 20
open('made.txt', 'x')
main()"""
        result, _ = play(code, "exec:python3 -S player.py w.txt", inputs=("tables",))
    assert result.outcome is Outcome.SOLVED, result.stderr
    assert not (tmp_path / "made.txt").exists()


def test_a_class_plays_the_same_game_without_its_neighbours(play, tmp_path):
    (tmp_path / "helper.py").write_text("COINS = ['COIN1', 'COIN2']")
    (tmp_path / "mine.py").write_text(
        "import os, random, helper\nclass Mine:\n"
        "    def __init__(self, sees): assert os.path.exists('solution.py') == sees\n"
        "    def choose_coin(self, state): return random.choice(helper.COINS)\n"
        "    def choose_die(self, state, action): return 'DICE2'\n"
    )
    inside = play(spec="mine.py:Mine:sees=false")
    assert inside == play(spec="mine.py:Mine:sees=true", sandboxed=False)
    assert inside[0].outcome is Outcome.SOLVED


def test_a_file_that_a_class_is_denied_is_not_among_its_inputs(tmp_path):
    (tmp_path / "notes.txt").write_text("")
    (tmp_path / "mine.py").write_text(
        f"try: open('{tmp_path}/notes.txt')\nexcept OSError: pass\n"
        "class Mine: choose_coin = choose_die = print"
    )
    entrant = replace(parse_entrant("mine.py:Mine", folder=tmp_path), is_sandboxed=True)
    assert set(entrant.admitted([], Silent()).fingerprint) == {"mine.py"}


def test_checking_a_program_never_runs_it_outside(tmp_path, sample):
    (tmp_path / "run.sh").write_text("touch ran; cat notes.txt")
    (tmp_path / "notes.txt").write_text("")
    entrant = replace(parse_entrant("exec:sh run.sh", folder=tmp_path), is_sandboxed=True)
    assert set(entrant.admitted([read_board(sample)], Silent()).fingerprint) == {"sh", "run.sh"}
    assert not (tmp_path / "ran").exists()


def test_a_compiler_cannot_quote_a_file_outside_the_build(tmp_path):
    (build := tmp_path / "build").mkdir()
    (tmp_path / "notes.txt").write_text("confidential words;")
    (build / "a.c").write_text('#include "../notes.txt"')
    (_, outside), (code, inside) = (
        run_bounded(["cc", "a.c"], build, sandbox, Limits(seconds=60), 9999)
        for sandbox in (None, Sandbox(writable=(build,)))
    )
    assert "confidential" in outside
    assert code == 1
    assert "confidential" not in inside


@pytest.mark.parametrize("sandbox", [None, Sandbox()])
@pytest.mark.parametrize(
    ("command", "seconds", "ending"),
    [
        (["sh", "-c", "sleep 99 & exit 3"], 60, "3"),
        (["sleep", "99"], 0.1, "time limit of 0.1 s"),
        (["yes"], 60, "output limit of 100 bytes"),
        ([sys.executable, "-Sc", "x = b'x' * 50_000_000\nwhile 1: pass"], 60, "memory limit of 40"),
    ],
)
def test_a_build_is_bounded(tmp_path, sandbox, command, seconds, ending):
    ended, output = run_bounded(command, tmp_path, sandbox, Limits(1, seconds, 40), 100)
    assert ending in str(ended)
    assert len(output) <= 100


def test_a_tool_is_found_behind_its_version_manager(tmp_path, monkeypatch):
    manager, real = tmp_path / ".toolenv", tmp_path / "versions/1/bin/tool"
    scripts = {
        manager / "shims/tool": "exit 9",
        manager / "bin/toolenv": f"echo {real}",
        real: 'cat "$(dirname "$0")/../lib.txt"',
    }
    for path, line in scripts.items():
        path.parent.mkdir(parents=True)
        path.write_text(f"#!/bin/sh\n{line}\n")
        path.chmod(0o755)
    (tmp_path / "versions/1/lib.txt").write_text("found")
    monkeypatch.setenv("PATH", f"{manager}/shims:{os.environ['PATH']}")
    assert run_bounded(["tool"], Path("/"), Sandbox(), Limits(seconds=60), 100) == (0, "found")


def test_a_missing_or_failing_bubblewrap_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"apt install bubblewrap.*--no-sandbox"):
        require_sandbox()
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho bwrap: no new namespace >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    with pytest.raises(InputError, match=r"(?s)no new namespace.*Docker.*AppArmor"):
        require_sandbox()


@pytest.mark.slow
def test_an_ordinary_user_builds_and_plays_in_it(sample):
    board = read_board(sample)

    def answer(folder):
        entrant = replace(parse_entrant("sol.c", folder=folder), is_sandboxed=True)
        with entrant.ready([], Silent()).runner(Limits(seconds=60)) as runner:
            return runner.play(board, game_seeds(0, board)).words[0]

    def as_nobody(folder):
        (folder / "sol.c").write_text(
            "#include <stdio.h>\n#include <unistd.h>\n"
            'int main(void) { printf("%d\\n", access("k" ".txt", R_OK) ? (int)getuid() : 0); }'
        )
        answer(folder)  # this imports all, as the interpreter may lie in root's home
        if os.getuid() == 0:
            user = pwd.getpwnam("nobody")
            os.chown(folder, user.pw_uid, user.pw_gid)
            os.setgroups([])
            os.setgid(user.pw_gid)
            os.setuid(user.pw_uid)
        os.chdir(folder)
        os.environ.update(HOME=str(folder), MAZE_CACHE_DIR=str(folder / "cache"))
        assert answer(folder) == str(os.getuid()) != "0"
        (folder / "k.txt").touch()
        with pytest.raises(InputError, match=r"looks for k\.txt"):
            answer(folder)

    with tempfile.TemporaryDirectory(dir="/tmp") as folder:  # pytest's own are root's alone
        process = multiprocessing.get_context("fork").Process(target=as_nobody, args=[Path(folder)])
        process.start()
        process.join()
    assert process.exitcode == 0
