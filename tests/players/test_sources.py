import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import mazekit
from mazekit.errors import InputError
from mazekit.game.result import Limits, Outcome
from mazekit.game.seeds import game_seeds
from mazekit.players.entrants.entrant import named_entrant, parse_entrant
from mazekit.players.entrants.program import ProgramEntrant
from mazekit.players.sources.gathering import gather
from mazekit.players.sources.languages import LANGUAGES, memory_flags
from mazekit.progress import Silent

slow = pytest.mark.slow
# Every player of tests/data/sources makes the same choices, with the help of a second file.
QUERIES = 129


@pytest.fixture
def folder_of(cases, tmp_path, monkeypatch):
    def enter(language):
        shutil.copytree(cases / "sources" / language, tmp_path / "work")
        monkeypatch.chdir(tmp_path / "work")
        return tmp_path / "work"

    return enter


@pytest.fixture
def play(sample):
    return lambda spec: mazekit.play(mazekit.read_board(sample), spec)


def files_of(spec):
    return list(gather(parse_entrant(spec))[0].digests)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def git(*arguments):
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("language", "files"),
    [
        ("c", ["bits.c", "bits.h", "sol.c"]),
        ("cpp", ["lib/bits.hpp", "sol.cpp", "start.hpp"]),
        ("py", ["sol.py", "util/bits.py"]),
        ("js", ["bits.js", "sol.js"]),
        pytest.param("rs", ["bits.rs", "sol.rs"], marks=slow),
        pytest.param("go", ["bits.go", "sol.go"], marks=slow),
        pytest.param("java", ["Bits.java", "sol.java"], marks=slow),
        pytest.param("kt", ["bits.kt", "sol.kt"], marks=slow),
    ],
)
def test_each_language_plays_with_its_own_modules_and_no_others(folder_of, play, language, files):
    compiler = LANGUAGES[language].build.split()[0]
    if language != "py" and not shutil.which(compiler) and not os.environ.get("CI"):
        pytest.skip(f"{compiler} is not installed")
    before = sorted(folder_of(language).rglob("*"))
    assert files_of(f"sol.{language}") == files
    assert play(f"sol.{language}").queries == QUERIES
    assert sorted(before[0].parent.rglob("*")) == before


@pytest.mark.parametrize(
    "texts",
    [
        pytest.param(
            {
                "app/Sol.java": "package app; import lib.Grid; class Sol {}",
                "lib/Grid.java": "package lib; public class Grid {}",
            },
            marks=slow,
            id="java",
        ),
        {"sol.py": "import p.a", "p/a.py": "from ..q import b as c", "q/b.py": ""},
        {"sol.mjs": "import a from './a/b.mjs'", "a/b.mjs": "", "package.json": "{}"},
    ],
    ids=lambda texts: next(iter(texts)),
)
def test_modules_in_other_folders_are_found(tmp_path, monkeypatch, texts):
    monkeypatch.chdir(tmp_path)
    main = next(iter(texts))
    for name, text in {**texts, "unused" + Path(main).suffix: ""}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert files_of(main) == sorted(texts)


def test_a_build_is_cached_by_content_headers_included(folder_of, play, tmp_path):
    folder = folder_of("cpp")
    first = parse_entrant("sol.cpp").build(Silent()).folder
    shutil.copytree(folder, tmp_path / "copy")
    assert parse_entrant("sol.cpp", folder=tmp_path / "copy").build(Silent()).folder == first
    edit(folder / "start.hpp", "1", "2")
    assert play("sol.cpp").queries != QUERIES


def test_a_header_with_an_absolute_path_is_never_stale(folder_of, play, tmp_path):
    folder = folder_of("cpp")
    header = (folder / "start.hpp").rename(tmp_path / "start.hpp")
    edit(folder / "lib/bits.hpp", "../start.hpp", str(header))
    old = replace(named := parse_entrant("sol.cpp"), snapshot=gather(named)[0])
    edit(header, "1", "2")
    assert play("sol.cpp").queries != QUERIES
    with pytest.raises(InputError, match="is not as it was"):
        old.build(Silent())


def test_data_that_it_names_goes_with_it_and_what_it_writes_does_not(folder_of, play):
    folder = folder_of("py")
    for name in ("in-folder.txt", "util/beside.txt", "argument.txt"):
        (folder / name).write_text("1")
    start = (
        "import pathlib, sys\nopen('log.txt', 'a').write('x')\n"
        "state = len(open('log.txt').read()) * int(open('in-folder.txt').read())"
        " * int(open(sys.argv[1].partition('=')[2]).read())"
        " * int((pathlib.Path(__file__).parent / 'beside.txt').read_text())"
    )
    edit(folder / "util/bits.py", "state = 1", start)
    assert [play("sol.py --start=argument.txt").queries for _ in range(2)] == [QUERIES] * 2
    assert not (folder / "log.txt").exists()
    (folder / "in-folder.txt").write_text("2")
    assert play("sol.py --start=argument.txt").queries != QUERIES


def test_a_git_revision_has_its_own_modules_and_leaves_the_working_tree(folder_of, play):
    folder = folder_of("py")
    git("init")
    git("add", ".")
    git("commit", "-m", "first")
    edit(folder / "util/bits.py", "state = 1", "state = 2")
    git("commit", "-am", "second")
    second = play("sol.py").queries
    (folder / "sol.py").unlink()
    assert (play("sol.py@HEAD~1").queries, play("sol.py@HEAD").queries) == (QUERIES, second)
    assert second != QUERIES and not (folder / "sol.py").exists()
    with pytest.raises(InputError, match="'v9' is not last, best, a run's folder or a git rev"):
        play("sol.py@v9")
    with pytest.raises(InputError, match=r"other\.py: no such file at the revision HEAD"):
        play("other.py@HEAD")


@pytest.mark.parametrize("name", ["my sol.c", "it's.c", "-x.c", "a@b.c", "a=b.c", "פתרון.c"])
def test_any_file_name_and_windows_text_play_the_same(folder_of, name):
    folder = folder_of("c")
    text = (folder / "sol.c").read_text().replace("\n", "\r\n")
    (folder / name).write_bytes(text.encode("utf-8-sig"))
    entrant = named_entrant(f"{name}\u00a0--depth=2 'two words'")
    assert (entrant.file, entrant.arguments) == (name, ("--depth=2", "two words"))
    assert entrant.build(Silent()).output == ""


@pytest.mark.parametrize(
    ("text", "name"),
    [("a=sol.c --x=1", "a"), ("sol.c v2=greedy", "sol.c v2"), ("sol.c=greedy", "sol.c")],
)
def test_a_name_may_look_like_a_file(folder_of, text, name):
    folder_of("c")
    assert named_entrant(text).name == name


def test_a_path_that_is_no_source_is_a_program():
    entrant = parse_entrant("./a.out --data x.py")
    assert isinstance(entrant, ProgramEntrant) and entrant.command == ("./a.out", "--data", "x.py")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "bad.c",
            "int main() { return x; }",
            r"bad\.c does not build:\nbad\.c.*\nbad\.c:1:21: error",
        ),
        ("bad.py", "def f(:", r"(?s)bad\.py does not build:.*line 1.*SyntaxError"),
        ("mine.py", "class Mine:\n  def choose_coin(s, t): ...", r"write mine\.py:Mine"),
        ("sol.rb", "", r"no language has the extension \.rb"),
        ("gone.c", None, r"gone\.c: no such file"),
        pytest.param("a.java", "public class B { int }", r"\na\.java:1: error", marks=slow),
        pytest.param("a.java", "class B {}", "no class has `public static void main", marks=slow),
    ],
)
def test_a_source_that_cannot_play_is_refused(tmp_path, monkeypatch, play, name, text, message):
    monkeypatch.chdir(tmp_path)
    if text is not None:
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        play(name)


def test_the_judge_builds_a_source_file_too(maze, cases, sample):
    assert f"Score = {QUERIES}" in maze("judge", sample, "--", cases / "sources/c/sol.c").stderr


@pytest.mark.parametrize(
    ("spec", "message"), [("exec:sol.cpp", "leave out the exec:"), ("lib", "lib is a folder")]
)
def test_a_near_miss_is_told_what_to_type(folder_of, play, spec, message):
    folder_of("cpp")
    with pytest.raises(InputError, match=message):
        play(spec)


def test_a_missing_compiler_is_named(folder_of, play, monkeypatch):
    folder_of("rs")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=r"sol\.rs needs rustc, which is not on the PATH"):
        play("sol.rs")


def test_too_much_data_is_refused_unread(folder_of, play):
    with (folder_of("py") / "table.bin").open("wb") as file:
        file.truncate(1 << 40)
    with pytest.raises(InputError, match=r"with work/table\.bin, .* pass the limit of 64 MB"):
        play("sol.py table.bin")


@pytest.mark.parametrize("megabytes", [256, 1024, 4096])
def test_heap_and_stack_fit_the_memory_limit(megabytes):
    flags = memory_flags(megabytes)
    assert megabytes / 2 <= int(flags["heap"]) < megabytes - int(flags["stack"])


@slow
def test_a_jvm_has_room_for_garbage_and_for_recursion(folder_of, sample):
    work = (
        "static byte[] kept; static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }"
        "static { deep(200000); for (int i = 0; i < 600; i++) kept = new byte[1 << 20]; }"
    )
    edit(folder_of("java") / "Bits.java", "class Bits {", "class Bits {" + work)
    board = mazekit.read_board(sample)
    with parse_entrant("sol.java").runner(Limits(seconds=60, megabytes=256)) as runner:
        result = runner.play(board, game_seeds(0, board, 0))
    assert (result.outcome, result.queries) == (Outcome.SOLVED, QUERIES)


def test_in_the_sandbox_the_user_chooses_its_files_and_the_code_does_not(folder_of, tmp_path):
    folder = folder_of("py")
    for name in ("secret.txt", "../listed.txt"):
        (folder / name).write_text("1")
    edit(folder / "sol.py", "from util", "SECRET = 'secret.txt'\nfrom util")
    (folder / "sol.py").rename(tmp_path / "linked.py")
    (folder / "sol.py").symlink_to(tmp_path / "linked.py")
    entrant = replace(parse_entrant("sol.py"), inputs=("../listed.txt",), is_sandboxed=True)
    with pytest.raises(InputError, match=r"names secret\.txt, and in the sandbox .* `inputs:`"):
        gather(entrant)
    (folder / "secret.txt").unlink()
    names = {"listed.txt", "linked.py", "work/sol.py"}
    assert set(gather(entrant)[0].digests) == names
