"""What the entry point does for every command."""

import os
import subprocess
import sys

import pytest

from mazekit.cli.commands import gen

# Runs `maze` with a command of the test's own.
DRIVER = """
import atexit, click, os, signal, sys, time
from mazekit import InputError
from mazekit.cli.group import LazyGroup
from mazekit.cli.main import main

def interrupt():
    signal.raise_signal(signal.SIGINT)

@click.command()
def command():
{}

LazyGroup.get_command = lambda *_: command
sys.argv = ["maze", "list"]
main()
"""


@pytest.fixture
def run(tmp_path):
    def run(body, redirections="", **options):
        code = DRIVER.format("".join(f"    {line}\n" for line in body.strip().splitlines()))
        command = ["sh", "-c", f'exec "$0" -c "$1" {redirections}', sys.executable, code]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run(command, cwd=tmp_path, text=True, timeout=120, **options)
        assert "Traceback" not in (done.stderr or "")
        return done

    return run


WORK = """
sys.stdin.isatty(), sys.stdin.buffer.read()
with open("kept", "w") as file:
    for _ in range(3000):
        click.echo("result"), print("result"), click.echo("note", err=True)
    file.write("whole")
sys.exit({})
"""


@pytest.mark.parametrize(("streams", "code"), [(">&-", 0), ("2>&-", 1), ("<&- >&- 2>&-", 0)])
def test_closed_streams_change_neither_files_nor_exit_code(run, tmp_path, streams, code):
    assert run(WORK.format(code), streams, stdin=subprocess.DEVNULL).returncode == code
    assert (tmp_path / "kept").read_text() == "whole"


@pytest.mark.parametrize("code", [0, 1])
def test_nor_does_a_reader_that_has_left(run, tmp_path, code):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(WORK.format(code), "</dev/null", stdout=writer, stderr=writer)
    os.close(writer)
    assert (done.returncode, (tmp_path / "kept").read_text()) == (code, "whole")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")  # noqa: PTH110
def test_results_lost_to_a_full_disk_are_an_error(run, tmp_path):
    done = run(WORK.format(0), "</dev/null >/dev/full")
    assert (done.returncode, (tmp_path / "kept").read_text()) == (2, "whole")
    assert done.stderr.endswith("standard output: cannot write it: No space left on device\n")


def test_gen_stops_when_nobody_reads(monkeypatch, capsys):
    monkeypatch.setattr(gen, "is_stdout_gone", iter([False, True]).__next__)
    gen.command.main(["--size", "5", "--count", "4"], standalone_mode=False)
    assert capsys.readouterr().out.splitlines().count("5") == 2


@pytest.mark.parametrize(
    ("error", "said"),
    [
        ("KeyError(7)", "Error: maze itself failed: KeyError(7)"),
        ("EOFError('Ran out of input')", "Error: maze itself failed: EOFError"),
        ("InputError('a\\x1b[2Jb')", "Error: a\\x1b[2Jb\n"),
        ("click.UsageError('a\\x07b')", "Error: a\\x07b\n"),
    ],
)
def test_no_exception_passes_for_the_answer_no(run, error, said):
    done = run(f"raise {error}")
    assert done.returncode == 2 and said in done.stderr


SWALLOWED = """
class Finalised:
    def __del__(self):
        interrupt()
Finalised()
time.sleep(100)
"""
TURNED_INTO_ANOTHER = """
try:
    signal.raise_signal(signal.SIGTERM)
except KeyboardInterrupt:
    raise ImportError from None
"""
TWICE = """
try:
    interrupt()
finally:
    interrupt()
    print("cleaned up")
"""


@pytest.mark.parametrize("body", [SWALLOWED, TURNED_INTO_ANOTHER, TWICE])
def test_an_interrupt_ends_the_command_wherever_it_lands(run, body):
    done = run(body)
    assert (done.returncode, done.stderr) == (130, "Interrupted.\n")
    assert done.stdout == "cleaned up\n" * (body is TWICE)


def test_an_interrupt_at_exit_is_too_late(run):
    done = run("atexit.register(interrupt)")
    assert (done.returncode, done.stderr) == (0, "")
