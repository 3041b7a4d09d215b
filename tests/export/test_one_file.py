"""A user's player as one file."""

import shutil

import pytest

from mazekit.errors import InputError
from mazekit.export.solution.one_file import one_file
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.sources.languages import LANGUAGES, changed_language
from mazekit.progress import Silent
from mazekit.tournaments.setup.settings import Settings

pytestmark = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")

# It plays a few queries by its `die`, and leaves.
PLAYER = """\
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
%s
int main(int argc, char **argv) {
  int die = 0;
  %s
  for (int query = 0; query < 20; query++) printf("COIN1\\nDICE%%d\\n", 1 + (die >> query & 1));
  fflush(stdout);
  puts("enough");
  fflush(stdout);
  while (getchar() != EOF) {}
}
"""
READS = 'FILE *file = fopen("%s", "r"); if (file) die += getc(file);'
BY_THE_CLOCK = "struct timespec now; timespec_get(&now, TIME_UTC); die = now.tv_nsec / 1000;"


class Notes(Silent):
    text = ""

    def note(self, message):
        self.text += message + "\n"


@pytest.fixture
def export(tmp_path):
    def run(spec, files, languages=LANGUAGES):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        notes, entrant = Notes(), parse_entrant(spec, folder=tmp_path)
        return one_file(entrant, Settings(languages=languages), notes), notes.text

    return run


def test_headers_units_macros_and_arguments_become_one_readable_file(export):
    top = """\
#include "once.h"
#include "once.h"
/* by its folder */ #include <guarded.h> // of ours
#include "lib/guarded.h"
#ifdef LOCAL
#include "absent.h"
#endif
#define ITEM(n) + n
#define LIST "lïst.def"
int sum = 0
#include LIST
#include \\
  "lïst.def"
;"""
    files = {
        "sol.c": PLAYER % (top, "die = sum + twice(DEPTH) + GUARDED + atoi(argv[2]);"),
        "once.h": b"\xef\xbb\xbf#pragma once\r\n// caf\xe9\r\nstruct S {} *s();int twice();",
        "once.c": '#include "once.h"\nint twice(int n) { return 2 * n; }\n',
        "lib/guarded.h": '#ifndef GUARDED\n#define GUARDED 5\n#include "../once.h"\n#endif\n',
        "lïst.def": "ITEM(1) ITEM(2)\n",
    }
    build = "gcc -I lib -DDEPTH=3 -o {binary} {sources}"
    languages = {"c": changed_language("c", build, None, "")}
    text, notes = export("""sol.c 'a "b"' 77""", files, languages)
    assert "it plays the same 20 games" in notes
    assert text.count(b"// caf\xe9\nstruct S") == text.count(b"#define GUARDED") == 1
    assert text.count(b"ITEM(1)") == 2
    assert b"#define DEPTH 3" in text
    assert b"pragma" not in text
    includes = [line for line in text.splitlines() if line.startswith(b"#include")]
    assert includes[3:] == [b'#include "absent.h"']


@pytest.mark.slow
@pytest.mark.parametrize("first", ["", BY_THE_CLOCK])
def test_a_data_file_is_refused_and_named_alone(export, first):
    source = PLAYER % ('char *unused = "notes.txt";', first + READS % "data/weights.txt")
    with pytest.raises(InputError, match=r"sol\.c needs data/, and a judge"):
        export("sol.c", {"sol.c": source, "data/weights.txt": "7", "notes.txt": "no"})


@pytest.mark.slow
@pytest.mark.parametrize(("body", "verdict"), [("", "the same"), (BY_THE_CLOCK, "not compared")])
def test_a_file_that_is_only_named_is_no_reason_to_refuse(export, body, verdict):
    source = PLAYER % ('char *unused = "notes.txt";', body)
    text, notes = export("sol.c", {"sol.c": source, "notes.txt": "no"})
    assert text.endswith(source.encode())
    assert verdict in notes
    assert "It does without notes.txt." in notes


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_a_file_with_an_absolute_path_is_missed_too(export, tmp_path):
    source = PLAYER % ("", READS % (tmp_path / "weights.txt"))
    with pytest.raises(InputError, match="games go otherwise"):
        export("sol.c", {"sol.c": source, "weights.txt": "7"})


def test_units_that_clash_get_the_compilers_words(export):
    files = {
        "sol.c": PLAYER % ('#include "util.h"\nstatic int own = 1;', ""),
        "util.h": "",
        "util.c": "static int own = 2;",
    }
    with pytest.raises(InputError, match=r"(?s)cannot stand as one file.*redefinition of .own"):
        export("sol.c", files)


def test_several_files_of_another_language_are_named(export):
    with pytest.raises(InputError, match=r"sol\.py needs helper\.py"):
        export("sol.py", {"sol.py": "import helper\ninput()\n", "helper.py": ""})
    with pytest.raises(InputError, match="greedy is no source file"):
        export("greedy", {})


@pytest.mark.slow
def test_the_best_version_is_written_with_its_arguments_and_replaces_no_source(maze, tmp_path):
    best = PLAYER % ("", "die = atoi(argv[1]);")
    (tmp_path / "sol.c").write_text(best)
    (tmp_path / "maze.yaml").write_text("solution: sol.c 77\nsize: 5\ngames: 1\njobs: 1\n")
    maze("tournament")
    (tmp_path / "sol.c").write_text("edited since")
    assert "exists" in maze("export", "solution", "sol.c@best", "--out", "sol.c", code=2).stderr
    assert (tmp_path / "sol.c").read_text() == "edited since"
    (tmp_path / "one.c").write_text(maze("export", "solution", "sol.c@best").stdout + "// old")
    maze("export", "solution", "sol.c@best", "--out", "one.c", "--overwrite")
    assert '{"player", "77", 0}' in (tmp_path / "one.c").read_text()
    assert not (tmp_path / "replaced-1").exists()
