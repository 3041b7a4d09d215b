"""No command replaces or deletes a file that `maze` did not write."""

import shutil
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from mazekit import files
from mazekit.cli.group import maze

MINE = "int main() { return 0; }\n"
FEW = "--size 5 --density 0.3 --kind random --count 1 --jobs 1"
# What each command needs besides an option that names a path.
CALLS = {
    "tournament": f"greedy --games 1 {FEW}",
    "duel": f"greedy random --max-games 2 --no-luck {FEW}",
    "tune": f"markov:horizon={{h}} --param h=1..9 --budget 50 --no-luck {FEW}",
    "play": "n5-d0.3-000 greedy",
    "replay": "game.interaction",
    "review": "game.interaction",
    "gen": "--size 5",
    "export solution": "",
    "export problem": "--format legacy --size 5 --tests 1 --seed 1 --max-queries 999 --games 2 "
    "--good greedy --strategy greedy --jobs 1",
    "export standings": "run --budget 1 --jobs 1",
}
ONLY_READ = {"--boards", "--submissions", "--baseline", "--run"}


def output_options(command=maze, words=()):
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from output_options(command.get_command(context, name), (*words, name))
    for option in command.params:
        flag = option.opts[0]
        shown = f"{option.type.name} {option.metavar}".upper()
        is_path = any(word in shown for word in ("PATH", "DIR", "FILE"))
        if isinstance(option, click.Option) and is_path and flag not in ONLY_READ:
            takes_overwrite = any("--overwrite" in other.opts for other in command.params)
            yield " ".join(words), flag, "--overwrite" if takes_overwrite else ""


OUTPUTS = list(output_options())


def run(line):
    return CliRunner().invoke(maze, line.split(), catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, root):
    monkeypatch.chdir(tmp_path)
    shutil.copy(root / "examples/sample.interaction", "game.interaction")
    shutil.copytree(root / "tests/data/release-fc4ebda/family/run", "run")


def test_the_walk_finds_the_outputs():
    found = {output[:2] for output in OUTPUTS}
    assert {("play", "--transcript"), ("duel", "--out"), ("export solution", "--out")} <= found


@pytest.mark.parametrize(("command", "flag"), [output[:2] for output in OUTPUTS])
def test_a_users_file_is_refused(command, flag):
    Path("sol.c").write_text(MINE)
    done = run(f"{command} {CALLS[command]} {flag} sol.c")
    assert done.exit_code == 2 and "sol.c" in done.stderr
    assert Path("sol.c").read_text() == MINE


@pytest.mark.parametrize(
    ("command", "flag", "overwrite"),
    [
        pytest.param(*output, marks=[pytest.mark.slow] if "--jobs" in CALLS[output[0]] else [])
        for output in OUTPUTS
    ],
)
def test_our_own_output_is_replaced_but_no_users_file_in_its_place(command, flag, overwrite):
    line = f"{command} {CALLS[command]} {flag} output {overwrite}"
    for _ in range(2):
        assert (done := run(line)).exit_code != 2, done.stderr
    output = Path("output")
    written = [output] if output.is_file() else list(output.rglob("[!.]*.*"))
    written = [file for file in written if "/." not in str(file) and file.is_file()]
    assert written
    for file in written:
        file.write_text(MINE)
    run(line)
    kept = [file for file in Path().rglob("*") if file.is_file()]
    assert sum(file.read_bytes() == MINE.encode() for file in kept) == len(written)


def test_an_output_of_another_kind_or_with_notes_is_refused():
    before = Path("game.interaction").read_text()
    assert run("replay game.interaction --html game.interaction").exit_code == 2
    assert run("play n5-d0.3-000 greedy --transcript run/games.csv").exit_code == 2
    Path("game.interaction").write_text(before + "my notes\n")
    assert run("play n5-d0.3-000 greedy --transcript game.interaction").exit_code == 2
    assert Path("game.interaction").read_text() == before + "my notes\n"


def test_only_what_is_as_recorded_is_removed():
    for name in ("out/a/ours", "out/b/edited", "outside/ours"):
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text("edited" if "edited" in name else "ours")
    Path("out/link").symlink_to("../outside")
    Path("out/linked").symlink_to("../outside/ours")
    names = "a/ours", "b/edited", "../outside/ours", "link/ours", "linked", "missing"
    signatures = dict.fromkeys(
        [*names, str(Path("outside/ours").absolute())], files.digest_of(b"ours")
    )
    files.remove_ours(Path("out"), signatures)
    assert {path.name for path in Path("out").iterdir()} == {"b", "link", "linked"}
    assert Path("outside/ours").exists() and Path("out/b/edited").exists()
