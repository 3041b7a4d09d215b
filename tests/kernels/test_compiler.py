"""These fail when numba changes something private that the kernels rely on."""

import gc
import importlib
import math
import os
import pickle
import shutil
import subprocess
import sys
import time

import filelock
import numba
import numpy as np
import pytest

import mazekit
from mazekit import InputError
from mazekit.game import rules
from mazekit.kernels import cache, compiler, jit


def total(count):
    return 2 * len(np.empty(count)) + int(math.exp(0.0))


def cached_call(folder):
    """The result, and whether it came from the disk."""
    dispatcher = compiler.dispatcher(total, {}, folder)
    return dispatcher(5), bool(dispatcher.stats.cache_hits)


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    assert cached_call(folder) == (11, False)
    (file,) = folder.glob("*.nbc")
    return file


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda good: good[: len(good) // 2],
        lambda good: good[:999] + bytes([good[999] ^ 1]) + good[1000:],
        lambda good: bytes(len(good)),
    ],
)
def test_a_damaged_file_is_compiled_again_and_replaced(filled, tmp_path, damage):
    (tmp_path / filled.name).write_bytes(damage(filled.read_bytes()))
    assert [cached_call(tmp_path), cached_call(tmp_path)] == [(11, False), (11, True)]


def test_a_new_process_runs_cached_code_without_setting_up_the_compiler(filled):
    code = (
        "import pathlib, sys, test_compiler as t;"
        "print(t.cached_call(pathlib.Path(sys.argv[1])), 'numba.np.linalg' in sys.modules)"
    )
    environment = {**os.environ, "PYTHONPATH": os.path.dirname(__file__)}  # noqa: PTH120
    printed = subprocess.check_output([sys.executable, "-c", code, filled.parent], env=environment)
    assert printed.split() == [b"(11,", b"True)", b"False"]


def test_a_kernel_that_another_process_is_making_is_loaded(filled, tmp_path, monkeypatch):
    acquire = filelock.FileLock.acquire

    def after_the_other(lock, *arguments, **keywords):
        shutil.copy(filled, tmp_path)
        return acquire(lock, *arguments, **keywords)

    monkeypatch.setattr(filelock.FileLock, "acquire", after_the_other)
    assert cached_call(tmp_path) == (11, True)


def test_a_lock_that_is_never_released_only_delays(filled, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_LONGEST_WAIT_SECONDS", 0)
    with filelock.FileLock((tmp_path / filled.name).with_suffix(".lock")):
        assert cached_call(tmp_path) == (11, False)


@jit.kernel
def filled_with(number):
    return np.full(2, number)


@jit.kernel
def doubled(number):
    return 2 * filled_with(number)


def test_callees_have_one_version_for_all_constants():
    entry = compiler.dispatcher(lambda: (filled_with(1) + doubled(2) + doubled(3)).sum(), {}, None)
    find, before = numba.types.BaseFunction.get_call_type, gc.isenabled()
    assert entry() == 22
    assert (numba.types.BaseFunction.get_call_type, gc.isenabled()) == (find, before)
    (version,) = entry.overloads.values()
    names = [code.name for code in version.library._linking_libraries]
    ours = [name for name in names if name in ("doubled", "filled_with")]
    assert ours == ["doubled", "filled_with"]


def test_a_callee_that_one_process_shares_is_not_translated_by_another(tmp_path, monkeypatch):
    def further(direction):
        return max(rules.step_of(direction, 7), 0) + 1

    compiler.Callee(further, {}, tmp_path).share((numba.int64,))
    callee, other = jit.kernel(further), compiler.Callee(further, {}, tmp_path)
    monkeypatch.setattr(other, "_translator", None)
    callee._for_kernels = other
    assert compiler.dispatcher(lambda: callee(1), {}, None)() == 8


def test_a_users_own_numba_function_can_call_a_kernel():
    grid = np.array([2, 0, 0, 1, 0, 2], np.uint8)
    assert numba.njit(lambda grid: rules.travel(grid, 1, rules.RAM, 1))(grid) == (3, 3, 4)


def test_lean_kernels_count_no_references():
    with pytest.raises((numba.core.errors.NumbaError, RuntimeError), match="NRT"):
        jit.no_alloc(lambda: np.empty(1))()


def test_kernels_call_and_paste_one_another():
    @jit.inlined
    def twice(function, number):
        return function(function(number, 7), 7)

    def outer(number):
        return twice(rules.step_of, number)

    assert compiler.dispatcher(outer, {}, None)(3) == 7 == twice.py_func(rules.step_of, 3)
    assert twice.targetoptions["inline"] == "always"
    assert pickle.loads(pickle.dumps(rules.step_of)) is rules.step_of


@pytest.fixture
def imported_with(tmp_path, monkeypatch):
    """A kernel that calls one in another file, as a new process would import it."""
    monkeypatch.setattr(mazekit, "__path__", [*mazekit.__path__, str(tmp_path)])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(jit, "_sources", set())
    header = "from mazekit.kernels.jit import kernel\n"
    outer = f"{header}from mazekit.inner import g\n@kernel\ndef f(): return g()"
    (tmp_path / "outer.py").write_text(outer)

    def forget():
        for name in ("inner", "outer"):
            sys.modules.pop(f"mazekit.{name}", None)
        cache._digest.cache_clear(), cache._made_folder.cache_clear(), cache._new_sources.clear()

    def load(value, folder="cache"):
        monkeypatch.setenv("MAZE_CACHE_DIR", str(tmp_path / folder))
        (tmp_path / "inner.py").write_text(f"{header}@kernel\ndef g(): return {value}")
        forget(), importlib.invalidate_caches()
        return importlib.import_module("mazekit.outer").f

    yield load
    forget()


def test_the_cache_notices_a_change_in_another_file(imported_with):
    for value, is_new in ((1, True), (22, True), (1, False)):
        f = imported_with(value)
        assert (jit.has_new_kernels(), f(), not f.stats.cache_hits) == (is_new, value, is_new)
        assert not jit.has_new_kernels()
    assert imported_with(333, folder="outer.py/unwritable")() == 333


def test_code_from_before_an_upgrade_is_not_cached_as_the_new(imported_with, tmp_path):
    old, inner = imported_with(1), tmp_path / "inner.py"
    inner.write_text(inner.read_text().replace("return 1", "return 2"))
    os.utime(inner, (time.time(),) * 2)
    assert (old(), imported_with(2)()) == (1, 2)


def test_without_the_jit_small_work_is_interpreted_and_the_rest_refused(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    assert not jit.worth_compiling()
    with pytest.raises(InputError, match="NUMBA_DISABLE_JIT"):
        jit.kernel(lambda: 1)()
