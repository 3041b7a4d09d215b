"""The rule: a source file plays as it does when it is built and run by hand in its folder.

Each program answers with the number that its files decide, which a lost game's words then hold.
"""

import os
import shutil
import subprocess
import sys
import venv
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pytest

from mazekit import InputError, read_board
from mazekit.game.result import Limits
from mazekit.game.seeds import game_seeds
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.sources import mentions, modules
from mazekit.players.sources.builds import BuildError
from mazekit.players.sources.languages import LANGUAGES, Language
from mazekit.progress import Silent
from mazekit.tournaments.contest.trial import submitted

C = '#include <stdio.h>\n{}\nint main(int n, char **words) {{ printf("%d\\n", {}); }}\n'.format
READ_C = (
    "static int get(const char *name) {"
    ' int k = 0; FILE *f = fopen(name, "r"); return f && fscanf(f, "%d", &k) ? k : 0; }'
)
GO = 'package main\nimport "fmt"\n{}\nfunc main() {{ fmt.Println({}) }}\n'.format
JAVA = (
    "{} public class {} {{ public static void main(String[] a) throws Exception"
    " {{ System.out.println({}); }} }}"
).format
RESOURCE = '(char) Sol.class.getResourceAsStream("k.txt").read()'
GCC, PYTHON = "gcc -o hand *.c && ./hand", f"{sys.executable} -B sol.py"


class Layout(NamedTuple):
    main: str
    by_hand: str
    files: dict
    """A text that starts with `-> ` makes a link. Every 7 in them decides the answer."""
    inputs: tuple = ()
    """What the sandbox must be told."""


QUICK = {
    "c-unit-beside-its-header": Layout("sol.c", "gcc -o hand sol.c lib/k.c && ./hand", {
        "sol.c": C('#define H "lib/k.h"\n#include H', "k()"),
        "lib/k.h": "int k(void);", "lib/k.c": "int k(void) { return 7; }", "other.c": "#error",
    }),
    "c-in-a-subfolder": Layout("src/sol.c", GCC, {
        "src/sol.c": C(f'#include "../a b/k.h"\n{READ_C}', 'K * get("one.txt")'),
        "a b/k.h": "#define K 7", "src/one.txt": "1", "one.txt": "2",
    }, ("src/one.txt", "a b")),
    "c-linked-folder": Layout("sol.c", GCC, {
        "sol.c": C('#include "lib/k.h"', "K"), "lib": "-> deep/real",
        "deep/real/k.h": '#include "../j.h"', "deep/j.h": "#define K 7",
    }),
    "c-include-and-src": Layout("src/sol.c", GCC, {
        "src/sol.c": C('#include "../include/k.h"', "k()"),
        "include/k.h": "int k(void);", "src/k.c": "int k(void) { return 7; }",
    }, ("include",)),
    "py-out-and-back": Layout("it's {src}/sol.py", PYTHON, {
        "it's {src}/sol.py": "import os; here = os.getcwd().rpartition('/')[2]\n"
        "print(open(f'../{here}/' + 'k.txt').read())",
        "it's {src}/k.txt": "7",
    }, ("it's {src}/k.txt",)),
    "py-formatted-paths": Layout("sol.py", PYTHON, {
        "sol.py": "here = '.'; open('logs/%d.txt' % 1, 'w'); print(open(f'{here}/k.txt').read())",
        "k.txt": "7", "logs/.gitkeep": "",
    }, ("k.txt",)),
    "py-linked-script": Layout("sol.py", PYTHON, {
        "sol.py": "-> real/sol.py", "real/sol.py": "import k; print(k.K)",
        "real/k.py": "K = 7", "k.py": "K = 2",
    }),
    "py-joined-path": Layout("sol.py", PYTHON, {
        "sol.py": "import os; f = os.path.join('data', 'k' + '.txt')\n"
        "k = open(f).read() if os.path.exists(f) else 2; open(f, 'a').write(' '); print(int(k))",
        "data/k.txt": "7",
    }, ("data",)),
    "py-search-path": Layout("sol.py", PYTHON, {
        "sol.py": "import sys; sys.path.append('lib'); import k; print(k.K)",
        "lib/k.py": "from j import K", "j.py": "K = 7", "j/notes.txt": "", "random/a.txt": "",
    }),
}  # fmt: skip
SLOW = {
    "c-data-beside-the-binary": Layout("sol.c", GCC, {
        "sol.c": C(
            f"#include <unistd.h>\n#include <libgen.h>\n{READ_C}\nchar p[999];",
            '(readlink("/proc/self/exe", p, 998), chdir(dirname(p)), get("k.txt"))',
        ),
        "k.txt": "7", "player/README": "It has the binary's name.",
    }, ("k.txt",)),
    "cpp-optional-header": Layout("sol.cpp", "g++ -o hand sol.cpp && ./hand", {
        "sol.cpp": C('#if __has_include("k.hpp")\n#include "k.hpp"\n#else\nint k;\n#endif', "k"),
        "k.hpp": "int k = 7;",
    }),
    "py-dynamic-import": Layout("sol.py", PYTHON, {
        "sol.py": "import importlib; print(importlib.import_module('p.k').K)",
        "p/__init__.py": "", "p/k.py": "from .j import K", "p/j.py": "K = 7",
    }),
    "js-node-modules": Layout("sol.js", "node sol.js", {
        "sol.js": "import k from 'k'; console.log(k)", "package.json": '{"type": "module"}',
        "node_modules/k/package.json": '{"main": "lib/k.js"}',
        "node_modules/k/lib/k.js": "module.exports = require('@a/j')",
        "node_modules/@a/j/index.js": "module.exports = 7",
    }),
    "rs-modules": Layout("sol.rs", "rustc -o hand sol.rs && ./hand", {
        "sol.rs": 'mod a; fn main() { println!("{}", a::b::K.trim()) }', "a.rs": "pub mod b;",
        "a/b/mod.rs": 'pub const K: &str = include_str!(concat!("../", "k"));', "a/k": "7",
    }),
    "go-init-and-embed": Layout("sol.go", "go build -o hand sol.go init.go && ./hand", {
        "sol.go": GO("var k string", "k"), "other.go": GO("", 2), "k.txt": "7",
        "init.go": 'package main\nimport _ "embed"\n//go:embed k.txt\nvar text string\n'
        "func init() { k = text }",
        "sol_test.go": "package main\nbroken", "off.go": "//go:build ignore\n\npackage main\nx",
    }),
    "go-module": Layout("cmd/sol.go", "go build -o hand . && ./hand", {
        "cmd/sol.go": GO('import "m/grid"', "grid.K"), "go.mod": "module m\ngo 1.18",
        "grid/grid.go": "package grid\nconst K = 7",
    }, ("grid", "go.mod")),
    "java-neighbours": Layout("Sol.java", "javac Sol.java && java -DONLINE_JUDGE=true Sol", {
        "Sol.java": JAVA("", "Sol", 'Boolean.getBoolean("ONLINE_JUDGE") ? A.k() : 2'),
        "A.java": "class A { static int k() { return lib.B.K; } }", "Old.java": "broken",
        "lib/B.java": "package lib; public class B { public static int K = 7; }",
    }),
    "java-resources-in-a-package": Layout("a/b/Sol.java", "javac *.java; java -cp ../.. a.b.Sol", {
        "a/b/Sol.java": JAVA("package a.b;", "Sol", RESOURCE), "a/b/k.txt": "7",
    }, ("a/b/k.txt",)),
    "java-resources-below": Layout("Sol.java", "javac -d . Sol.java; java a.b.Sol", {
        "Sol.java": JAVA("package a.b;", "Sol", RESOURCE), "a/b/k.txt": "7",
    }, ("a/b/k.txt",)),
}  # fmt: skip


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).unlink(missing_ok=True)
        if text.startswith("-> "):
            Path(name).symlink_to(text[3:])
        else:
            Path(name).write_text(text, errors="surrogateescape")


def git(*arguments):
    settings = "user.name=A", "user.email=a@example.com", "protocol.file.allow=always"
    options = [word for each in (*settings, "commit.gpgsign=false") for word in ("-c", each)]
    return subprocess.run(["git", *options, *arguments], check=True, capture_output=True).stdout


def commit(folder="."):
    for step in (["init"], ["add", "."], ["commit", "-m", "A version"]):
        git("-C", folder, *step)


def require(*tools):
    for tool in tools:
        if not shutil.which(tool) and not os.environ.get("CI"):
            pytest.skip(f"{tool} is not installed")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("MAZE_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "work"


@pytest.fixture
def answer(sample):
    board = read_board(sample)

    def play(player, **fields):
        entrant = replace(parse_entrant(player) if isinstance(player, str) else player, **fields)
        with entrant.ready([], Silent()).runner(Limits(seconds=60)) as runner:
            first, second = (runner.play(board, game_seeds(0, board)) for _ in range(2))
        assert first == second
        return first.words[0] if first.words else first.message

    return play


@pytest.mark.parametrize(
    "layout",
    [
        *(pytest.param(layout, id=name) for name, layout in QUICK.items()),
        *(pytest.param(layout, id=name, marks=pytest.mark.slow) for name, layout in SLOW.items()),
    ],
)
def test_a_layout_plays_as_by_hand(layout, answer, folder):
    require("git", "bwrap", layout.by_hand.split()[0], "javac" if "java" in layout.main else "sh")
    write(layout.files)
    commit()
    hand = shutil.copytree(folder, folder.with_name("hand"), symlinks=True)
    by_hand = subprocess.check_output(layout.by_hand, shell=True, cwd=(hand / layout.main).parent)
    assert by_hand == b"7\n"

    assert answer(layout.main) == "7"
    assert answer(layout.main, is_sandboxed=True, inputs=layout.inputs) == "7"
    kept = parse_entrant(layout.main).ready([], Silent())
    assert not git("status", "--porcelain")

    write({name: text.replace("7", "9") for name, text in layout.files.items() if "7" in text})
    assert answer(layout.main) == "9"
    revision = parse_entrant(f"{layout.main}@HEAD").ready([], Silent())
    assert (answer(revision), revision.digest) == ("7", kept.digest)
    assert answer(kept.packed(), folder=folder / "gone") == "7"


@pytest.mark.slow
def test_a_go_workspace_goes_with_its_modules(answer):
    require("go")
    write({
        "app/sol.go": GO('import "x.org/k"', "k.K"), "app/go.mod": "module m\ngo 1.18",
        "go.work": "go 1.18\nuse ./app\nuse ./k",
        "k/go.mod": "module x.org/k", "k/k.go": "package k\nconst K = 7",
    })  # fmt: skip
    assert answer("app/sol.go") == "7"


@pytest.mark.slow
def test_a_java_file_may_have_any_name_and_old_text(answer):
    require("javac")
    write({
        "my sol.java": JAVA("// caf\udce9\npackage a.b;", "Main", "Helper.K"),
        "util.java": "package a.b;\nclass Helper { static int K = 7; }",
    })  # fmt: skip
    assert answer("my sol.java") == "7"


@pytest.mark.parametrize("variable", ["CPATH", "C_INCLUDE_PATH", None])
def test_a_header_from_elsewhere_is_never_stale(answer, tmp_path, monkeypatch, variable):
    write({"sol.c": C("#include <k.h>", "K"), "../far/k.h": "#define K 7"})
    language = LANGUAGES["c"]
    if variable:
        monkeypatch.setenv(variable, f"{tmp_path}/near:{tmp_path}/far")
    else:
        script = f"gcc -isystem {tmp_path}/near -isystem {tmp_path}/far -o $0 $1"
        language = Language(f"sh -c '{script}' {{binary}} {{source}}", "{binary}")
    entrant = replace(parse_entrant("sol.c"), language=language)
    old = entrant.ready([], Silent())
    write({"../far/k.h": "#define K 9"})
    assert answer(entrant) == "9"
    assert entrant.ready([], Silent()).digest != old.digest
    assert answer(old.packed()) == "7"
    if variable:
        write({"../near/k.h": "#define K 3"})
        assert answer(entrant) == "3"


@pytest.mark.parametrize("flags", ["-L{far} -lk", "-L {far} -lk", "-lk", "{far}/k.o"])
def test_a_library_from_elsewhere_is_never_stale(answer, tmp_path, monkeypatch, flags):
    def install(k):
        write({"../far/k.c": f"int k(void) {{ return {k}; }}"})
        subprocess.run("gcc -c k.c && ar rc libk.a k.o", shell=True, cwd="../far", check=True)

    write({"sol.c": C("int k(void);", "k()")})
    if flags == "-lk":
        monkeypatch.setenv("LIBRARY_PATH", f"{tmp_path}/far")
    build = "gcc -o {binary} {sources} " + flags.format(far=tmp_path / "far")
    entrant = replace(parse_entrant("sol.c"), language=Language(build, "{binary}"))
    install(7)
    old = entrant.ready([], Silent())
    install(9)
    assert (answer(entrant), answer(old.packed())) == ("9", "7")
    assert entrant.ready([], Silent()).digest != old.digest


def test_a_build_script_from_elsewhere_and_its_variables_count(answer, tmp_path, monkeypatch):
    script = tmp_path / "build"
    write({"sol.c": C("", "K + J")})
    language = Language(f"sh -c '{script} $0 $1 $MY_FLAG' {{binary}} {{source}}", "{binary}")
    for k, j in (3, 4), (5, 4), (5, 1):
        script.write_text(f"#!/bin/sh\ngcc -DK={k} -o $1 $2 $3")
        script.chmod(0o755)
        monkeypatch.setenv("MY_FLAG", f"-DJ={j}")
        assert answer("sol.c", language=language) == str(k + j)


def test_a_new_neighbour_is_seen(answer):
    write({"sol.c": C('#include "k.h"', "k()")})
    write({"k.h": "__attribute__((weak)) int k(void) { return 7; }"})
    assert answer("sol.c") == "7"
    write({"k.c": "int k(void) { return 9; }"})
    assert answer("sol.c") == "9"


def test_a_header_that_appears_is_seen(answer, tmp_path, monkeypatch):
    monkeypatch.setenv("CPATH", f"{tmp_path}/far")
    optional = '#if __has_include("../j.h")\n#include "../j.h"\n#else\n#define J 0\n#endif'
    write({"sol.c": C(f'#include "lib/k.h"\n{optional}', "K + J"), "../far/lib/k.h": "#define K 7"})
    assert answer("sol.c") == "7"
    write({"../j.h": "#define J 2"})
    assert answer("sol.c") == "9"
    write({"lib/k.h": "#define K 1"})
    assert answer("sol.c") == "3"


@pytest.mark.slow
def test_a_rust_module_may_lie_anywhere(answer, tmp_path):
    require("rustc")
    write({"sol.rs": f'#[path = "{tmp_path}/k.rs"] mod k; fn main() {{ println!("{{}}", k::K) }}'})
    for k in "79":
        write({"../k.rs": f"pub const K: i32 = {k};"})
        assert answer("sol.rs") == k


def test_the_compiler_is_asked_who_it_is(answer, tmp_path, monkeypatch):
    real = shutil.which("gcc")
    wrapper = f'#!/bin/sh\n[ $1 = --version ] && exec cat {tmp_path}/k\nexec {real} -DK=$(cat {tmp_path}/k) "$@"'  # noqa: E501 # fmt: skip
    write({"sol.c": C("", "K"), "../bin/gcc": wrapper, "../k": "7"})
    (tmp_path / "bin/gcc").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    assert answer("sol.c") == "7"
    write({"../k": "9"})
    assert answer("sol.c") == "9"


@pytest.mark.slow
def test_rustup_chooses_in_the_players_folder(answer, tmp_path):
    require("rustup")
    real = subprocess.check_output(["rustup", "which", "rustc"], text=True).strip()
    write({
        "a/sol.rs": 'fn main() { println!("{}", if cfg!(other) { 9 } else { 7 }) }',
        "../other/bin/rustc": f'#!/bin/sh\nexec {real} --cfg other "$@"', "../other/lib/x": "",
    })  # fmt: skip
    (tmp_path / "other/bin/rustc").chmod(0o755)
    assert answer("a/sol.rs") == "7"
    write({"a/rust-toolchain.toml": f'[toolchain]\npath = "{tmp_path}/other"'})
    assert answer("a/sol.rs") == "9"


@pytest.mark.parametrize("damage", [b"", None], ids=["cut", "gone"])
def test_a_damaged_build_is_made_again(answer, damage):
    write({"sol.c": C("", 7)})
    binary = parse_entrant("sol.c").build(Silent()).folder / "player"
    binary.unlink() if damage is None else binary.write_bytes(damage)
    assert answer("sol.c") == "7"


def test_the_cache_drops_only_its_own_old_builds(answer, folder, monkeypatch):
    monkeypatch.setenv("MAZE_CACHE_DIR", ".")
    own = ["builds/v1/sol", "builds/0123456789abcdef/sol", "sources/ideas/a.c"]
    write({"sol.c": C("", 7), **dict.fromkeys(own, "kept")})
    old = parse_entrant("sol.c").build(Silent()).folder
    for path in (*folder.glob("builds/*"), *folder.glob("sources/*")):
        os.utime(path, (0, 0))
    write({"sol.c": C("", 9)})
    assert answer("sol.c") == "9"
    assert all(map(os.path.exists, own)) and not old.exists()


def test_quotes_take_nothing_hidden_and_nothing_above(folder, capsys):
    names = ".env", "../notes.txt", "data/.key", "data/k.txt", "runs/a/journal.bin", "unnamed.txt"
    write({"sol.py": f"# {names[:3]} 'data' 'runs' '.' '..' '/'", **dict.fromkeys(names, "")})
    assert list(parse_entrant("sol.py").ready([], Silent()).snapshot.digests) == [
        "data/k.txt",
        "sol.py",
    ]


def test_named_files_are_found_from_both_folders(answer):
    code = C(READ_C, 'get(words[1]) + get("da" "ta/k") + get("../da" "ta/k")')
    write({"src/sol.c": code, "data/k": "3", "w.txt": "1"})
    assert answer("src/sol.c w.txt", inputs=("data",)) == "7"


def test_a_kept_version_takes_the_files_of_new_arguments(answer):
    write({"sol.c": C(READ_C, "get(words[1])"), "a.txt": "7", "../b.txt": "9"})
    kept = parse_entrant("sol.c a.txt").ready([], Silent())
    write({"a.txt": "2"})
    assert answer(parse_entrant("sol.c a.txt").resuming(kept)) == "7"
    assert answer(parse_entrant("sol.c ../b.txt").resuming(kept)) == "9"


@pytest.mark.parametrize("name", ["k.txt", "../k.txt", "../../k.txt", ".k", "tables/k.txt", "k.c"])
@pytest.mark.parametrize("is_sandboxed", [False, True])
def test_a_file_that_was_not_taken_is_never_silently_absent(answer, name, is_sandboxed):
    require("bwrap" if is_sandboxed else "sh")
    spelled = f"bytes({list(name.encode())})"
    code = f"import os; f = {spelled}; print(open(f).read() if os.path.exists(f) else 2)"
    write({"a/b/sol.py": code})
    os.chdir("a/b")
    write({name: "7", **{f"board-{number}.txt": "" for number in range(150)}})
    looked_for = name.removesuffix("/k.txt") if "tables" in name else name
    with pytest.raises(InputError, match=f"looks for {looked_for}, .* `inputs:`"):
        answer("sol.py", is_sandboxed=is_sandboxed)
    assert answer("sol.py", inputs=(name,), is_sandboxed=is_sandboxed) == "7"


def test_above_a_linked_folder_lies_that_of_its_target(answer):
    code = "import os; print(7 if os.path.exists('../k') else 2)"
    write({"../far/real/sol.py": code, "../far/k": "", "linked": "-> ../far/real"})
    with pytest.raises(InputError, match=r"looks for \.\./far/k,"):
        answer("linked/sol.py")


@pytest.mark.slow
def test_a_java_class_that_is_loaded_by_name_is_asked_for(answer):
    require("javac")
    loaded = 'Class.forName("K").getField("K").get(null)'
    write({"Sol.java": JAVA("", "Sol", loaded), "K.java": "class K { public static int K = 7; }"})
    with pytest.raises(InputError, match=r"looks for K\.java"):
        answer("Sol.java")
    assert answer("Sol.java", inputs=("K.java",)) == "7"


def test_a_folder_that_a_game_turns_into_a_link_is_not_cleared(answer, tmp_path):
    swap = f"shutil.rmtree('data'); os.symlink({str(tmp_path / 'own')!r}, 'data')"
    code = f"import os, shutil; k = open('data/k').read(); {swap}; print(k)"
    write({"sol.py": code, "data/k": "7", "../own/notes.txt": "kept"})
    assert answer("sol.py") == "7"
    assert [path.name for path in (tmp_path / "own").iterdir()] == ["notes.txt"]


@pytest.mark.slow
def test_a_variable_that_is_compiled_in_is_part_of_the_version(answer, tmp_path, monkeypatch):
    require("rustc")
    write({"sol.rs": 'fn main() { println!("{}", option_env!("MY_K").unwrap_or("7")) }'})
    old = parse_entrant("sol.rs").ready([], Silent()).packed()
    monkeypatch.setenv("MY_K", "9")
    new = parse_entrant("sol.rs").ready([], Silent())
    assert (answer(old), answer(new)) == ("7", "9") and old.digest != new.digest
    shutil.rmtree(tmp_path / "cache/builds")
    with pytest.raises(InputError, match="another value of the variable MY_K"):
        answer(old)


def test_a_crash_over_a_missing_module_names_inputs(answer):
    write({"sol.py": "import nowhere"})
    assert "under `inputs:`" in answer("sol.py")


def test_a_revision_is_what_git_would_check_out(answer, folder, monkeypatch):
    write({"../lib/k.h": "#define K 1", "../above.h": "#define J 1"})
    commit("../lib")
    git("init")
    git("submodule", "add", "../lib", "lib")
    git("config", "filter.twice.smudge", "tr 1 2")
    git("config", "filter.twice.clean", "tr 2 1")
    includes = f'#include "lib/k.h"\n#include "../above.h"\n{READ_C}'
    write({
        "sol.c": C(includes, 'K + J + get("ignored.txt") + get("filtered.txt")'),
        ".gitignore": "ignored.txt", "ignored.txt": "3",
        ".gitattributes": "filtered.txt filter=twice", "filtered.txt": "2",
    })  # fmt: skip
    commit()
    write({"lib/k.h": "#error", "filtered.txt": "0", "staged.c": ""})
    git("add", "staged.c")
    before = git("status", "--porcelain"), (folder / ".git/index").read_bytes()
    with monkeypatch.context() as hook:
        hook.setenv("GIT_DIR", ".git")
        hook.setenv("GIT_INDEX_FILE", ".git/index")
        assert answer("sol.c@HEAD") == "7"
    assert before[1] == (folder / ".git/index").read_bytes()
    assert before[0] == git("status", "--porcelain")


@pytest.mark.parametrize("is_sandboxed", [False, True])
def test_a_broken_machine_is_not_the_players_fault(answer, is_sandboxed):
    require("bwrap")
    write({"sol.c": C("", 7), "bad.c": C("#error No space left on device", 7)})
    broken = Language("gcc -o {binary} {sources} -lnowhere", "{binary}")
    with pytest.raises(InputError, match=r"known-good \.c program fails") as refusal:
        answer("sol.c", language=broken, is_sandboxed=is_sandboxed)
    assert not isinstance(refusal.value, BuildError)
    with pytest.raises(BuildError):
        answer("bad.c", is_sandboxed=is_sandboxed)


@pytest.mark.slow
@pytest.mark.parametrize("link", ["folder", "file"])
def test_a_tool_behind_a_link_works_in_the_sandbox(answer, tmp_path, monkeypatch, link):
    require("bwrap")
    finds_home = '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../lib/k"'
    write({"sol.x": "", "../sdk/17/bin/tool": finds_home, "../sdk/17/lib/k": "7\n"})
    (tmp_path / "sdk/17/bin/tool").chmod(0o755)
    write({"../sdk/current": "-> 17", "../links/bin/tool": f"-> {tmp_path}/sdk/current/bin/tool"})
    place = "sdk/current" if link == "folder" else "links"
    monkeypatch.setenv("PATH", f"{tmp_path}/{place}/bin:{os.environ['PATH']}")
    assert answer("sol.x", language=Language("", "tool"), is_sandboxed=True) == "7"


def submission(files, language=None):
    write(files)
    main, *others = map(Path, files)
    return submitted("A", main, others, language or LANGUAGES[main.suffix[1:]], is_sandboxed=True)


@pytest.mark.parametrize(
    "files",
    [
        {
            "src/main.c": C('#include "my/k.h"\n#include "part.c"', "k() + j"),
            "include/my/k.h": "int k(void);",
            "src/a.c": "int k(void) { return 6; }",
            "src/part.c": "int j = 1;",
            "src/other.c": C("", 2),
        },
        pytest.param(
            {"main.go": GO("", "k"), "k.go": "package main\nconst k = 7"}, marks=pytest.mark.slow
        ),
    ],
    ids=["c", "go"],
)
def test_a_submission_is_built_from_all_its_code(answer, files):
    require("bwrap", "go" if "main.go" in files else "gcc")
    assert answer(submission(files)) == "7"


def test_a_submission_finds_no_toolkit_however_it_was_installed(answer, tmp_path):
    require("bwrap")
    venv.create(tmp_path / "env", symlinks=True)
    (packages,) = tmp_path.glob("env/lib/python*/site-packages")
    write(
        {f"{packages}/{name}": "" for name in ("mazekit/__init__.py", "mazekit/a.py", "other.py")}
    )
    write({"../env/bin/maze": "#!/bin/sh"})
    (tmp_path / "env/bin/maze").chmod(0o755)
    code = (
        "import other, os, shutil\ntry: import mazekit\nexcept ImportError: mazekit = None\n"
        f"print(sum(map(bool, [mazekit, shutil.which('maze'), os.path.exists('{packages}/mazekit/a.py')])))"  # noqa: E501
    )
    entrant = submission({"sol.py": code}, Language("", f"{tmp_path}/env/bin/python {{source}}"))
    assert answer(entrant) == "0"
    assert answer(entrant, submission=None) == "3"


def test_a_runtime_that_cannot_start_is_not_a_submissions_fault(answer):
    require("bwrap")
    with pytest.raises(InputError, match=r"known-good \.py program fails in the sandbox"):
        answer(submission({"sol.py": "print(7)"}, Language("", "false {source}")))


def test_unclosed_comments_and_quotes_take_linear_time():
    for at, piece in enumerate(("/* ", '"\\', "from ", "require (", "final ", "main ", "fun <")):
        write({"a.py": piece * 100_000, "a.js": piece * 100_000})
        assert not modules.has_main(piece * 100_000)
        assert modules.as_javac_wants(Path("a.py"), Path(str(at))).name == "a.java"
        assert len(mentions.imported_files([Path("a.py"), Path("a.js")], Path.cwd())) == 2
