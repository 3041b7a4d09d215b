import ast
import os
import subprocess
import sys
import tomllib

LAYERS = [{"cli"}, {"tournaments"}, {"strategies", "generators"}, {"game", "puzzles", "optimum"}]


def sources(root):
    for folder, _, files in os.walk(root / "mazekit", followlinks=True):
        yield from (
            (root / folder / file).relative_to(root) for file in files if file.endswith(".py")
        )


def test_every_package_is_listed_for_the_wheel(root):
    listed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert {".".join(path.parent.parts) for path in sources(root)} == set(listed)


def test_imports_run_one_way(root):
    depth = {name: level for level, names in enumerate(LAYERS) for name in names}
    for path in sources(root):
        if (own := path.parts[1]) not in depth:
            continue
        for node in ast.walk(ast.parse((root / path).read_text())):
            module = node.module if isinstance(node, ast.ImportFrom) else ""
            top, other, *_ = (node.names[0].name if isinstance(node, ast.Import) else module).split(
                "."
            ) * 2
            assert own == "cli" or top not in ("click", "tqdm"), path
            if top == "mazekit" and other in depth and other != own:
                assert depth[other] > depth[own] or depth[own] == len(LAYERS) - 1, (path, other)


def test_the_kernel_cache_notices_a_change_in_another_file(tmp_path, root):
    package = tmp_path / "mazekit"
    package.mkdir()
    for name in ("__init__.py", "jit.py", "files.py", "errors.py"):
        (package / name).write_bytes((root / "mazekit" / name).read_bytes())
    header = "from mazekit.kernels.jit import kernel\n"
    (package / "outer.py").write_text(
        f"{header}from mazekit.inner import g\n@kernel\ndef f(): return g()"
    )
    for value, cache in ((1, "cache"), (22, "cache"), (333, "mazekit/jit.py/unwritable")):
        (package / "inner.py").write_text(f"{header}@kernel\ndef g(): return {value}")
        printed = subprocess.check_output(
            [sys.executable, "-c", "from mazekit.outer import f; print(f())"],
            cwd=tmp_path,
            env={**os.environ, "MAZE_CACHE_DIR": cache},
        )
        assert int(printed) == value
    assert list((tmp_path / "cache").rglob("*.nbc"))
