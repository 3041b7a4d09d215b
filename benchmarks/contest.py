"""The set-up of a contest, for a small class and a large one.

python benchmarks/contest.py [SMALL LARGE]

It times `--check` on a zip as Moodle gives it, and so all that comes before the games: reading,
building and trial games. Each student has a program of their own, a stub and a test in a zip; every
fifth writes C++. Set-up grows in step with the class if the last figure is at most about 1.
"""

import io
import secrets
import subprocess
import sys
import tempfile
import time
import zipfile
from importlib import resources
from pathlib import Path

SIZES = 20, 200
STARTERS = resources.files("mazekit.tournaments.project") / "templates"


def submission(number: int) -> bytes:
    """A random remark keeps it out of the cache of builds."""
    file, remark = ("sol.py", "#") if number % 5 else ("sol.cpp", "//")
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        source = (STARTERS / file).read_text()
        archive.writestr(f"coins/{file}", f"{source}{remark} {secrets.token_hex()}\n")
        archive.writestr("coins/main.py", "print('Hello')\n")
        archive.writestr("coins/tests/test_sol.py", "import unittest\nunittest.main()\n")
    return data.getvalue()


def seconds_to_check(students: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(Path(folder, "class.zip"), "w") as download:
            for number in range(students):
                name = f"Student {number}_{1000 + number}_assignsubmission_file_/coins.zip"
                download.writestr(name, submission(number))
        command = [sys.executable, "-m", "mazekit", "tournament", "--submissions", "class.zip"]
        began = time.perf_counter()
        done = subprocess.run([*command, "--check"], cwd=folder, capture_output=True, check=True)
        assert done.stdout.startswith(f"{students:,} of {students:,} ".encode())
        return time.perf_counter() - began


def main() -> None:
    small, large = map(int, sys.argv[1:] or SIZES)
    seconds_to_check(2)  # the judge is compiled once on a machine
    each = {}
    for students in (small, large):
        each[students] = seconds_to_check(students) / students
        print(
            f"{students} students: {each[students] * students:.1f} s, {each[students]:.2f} s each"
        )
    print(f"A student of the large class takes {each[large] / each[small]:.2f} times as long.")


if __name__ == "__main__":
    main()
