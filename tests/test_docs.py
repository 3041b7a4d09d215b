"""The docs' commands and code are run, a page at a time, in a folder that holds `examples/`.

A block after a `<!-- not run: reason -->` line is left out. In a `console` block, the lines after
each `$` command are what it must print, and `...` stands for any text. A `cd` in a `sh` block
lasts for the rest of the page.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
SLOW_PAGES = "guide.md", "export.md", "tournaments.md", "comparing.md", "review.md"


def runnable_blocks(page):
    blocks = re.findall(r"(<!-- not run: [^\n]+ -->\n)?```(\w*)\n(.*?)```", page.read_text(), re.S)
    languages = "sh", "console", "python"
    return [
        (language, text) for skip, language, text in blocks if language in languages and not skip
    ]


def case_of(page):
    return pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.name in SLOW_PAGES))


@pytest.mark.parametrize("page", [*map(case_of, filter(runnable_blocks, PAGES))])
def test_its_commands_work(page, tmp_path):
    if "c++ " in page.read_text() and not shutil.which("c++"):
        pytest.skip("needs a C++ compiler")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    folder = tmp_path

    def run(*command):
        options = {"cwd": folder, "env": {**os.environ, "PATH": path}, "input": "", "text": True}
        done = subprocess.run(command, capture_output=True, **options)
        assert done.returncode == 0, f"{command[-1]}\n{done.stdout}{done.stderr}"
        return done.stdout

    for language, text in runnable_blocks(page):
        if language == "sh":
            printed = run("bash", "-e", "-o", "pipefail", "-c", f"{text}echo; pwd")
            folder = Path(printed.splitlines()[-1])
        elif language == "python":
            (folder / "mine.py").write_text(text)
            run(sys.executable, "mine.py")
        else:
            for session in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                command, _, expected = session.partition("\n")
                printed = run("bash", "-c", command)
                is_as_shown = doctest.OutputChecker().check_output(
                    expected, printed, doctest.ELLIPSIS
                )
                assert is_as_shown, f"{command}\nprinted:\n{printed}\nand not:\n{expected}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for file, _, heading in (
        t.partition("#") for t in re.findall(r"\]\((\S+?)\)", page.read_text())
    ):
        target = page.parent / file if file else page
        assert file.startswith("https://") or target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
