import subprocess

import pytest

from mazekit.export.problem.folder import write_package
from mazekit.export.problem.package import Problem, package_files
from mazekit.game.result import Limits
from mazekit.generators.kinds import generate


@pytest.fixture(scope="session")
def problem():
    tests = {"01": generate("random", 6), "02": generate("maze", 40)}
    solutions = {"accepted/champion.cpp": "// the solution\n"}
    return Problem(tests, 2**64 - 59, Limits(1500, 2.5), solutions, "the report")


@pytest.fixture(scope="session")
def package(problem, tmp_path_factory):
    folder = tmp_path_factory.mktemp("coins")
    write_package(folder, package_files(problem, "legacy"), overwrite=False)
    return folder


@pytest.fixture(scope="session")
def built(package, tmp_path_factory):
    """The package's program of that name, compiled once, with every warning an error."""
    folder = tmp_path_factory.mktemp("programs")

    def build(name):
        if not (folder / name).exists():
            flags = "-std=c++17", "-Wall", "-Wextra", "-Werror", "-D_GLIBCXX_ASSERTIONS"
            source = next(package.rglob(f"{name}.cpp"))
            subprocess.run(["c++", *flags, source, "-o", folder / name], check=True)
        return folder / name

    return build
