import os
import tomllib


def sources(root):
    for folder, _, files in os.walk(root / "mazekit", followlinks=True):
        yield from (
            (root / folder / file).relative_to(root) for file in files if file.endswith(".py")
        )


def test_every_package_is_listed_for_the_wheel(root):
    listed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    modules = [path for path in sources(root) if path.parent.name != "templates"]  # those are data
    assert {".".join(path.parent.parts) for path in modules} == set(listed)
