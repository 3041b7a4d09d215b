"""The cache: solving once, resuming, damage and clearing."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import filelock
import pytest

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.optimum import solver
from mazekit.optimum.solver import checkpoint_of, clear_tables, solve_missing, solved_table
from mazekit.optimum.table import advise, cached_optimum, table_path

TARGET = (2, 2)
BOARD = Board(("....",) * 4, TARGET, (4, 4))


class Listener:
    """Records progress, and raises `stop` at half way if given one."""

    def __init__(self, stop=None):
        self.notes, self.percents, self.stop = "", [], stop

    def note(self, message):
        self.notes += message

    def update(self, done, total):
        self.percents.append(100 * done / total)
        if self.stop and self.percents[-1] >= 50:
            raise self.stop


def solve(jobs=None, stop=None):
    listener = Listener(stop)
    solved_table(4, TARGET, listener, jobs)
    return listener


def take_table():
    path = table_path(4, TARGET)
    content = path.read_bytes()
    path.unlink()
    return content


def test_a_class_of_targets_is_solved_once(empty_cache):
    assert cached_optimum(BOARD) is None and not empty_cache.exists()
    percents = solve().percents
    assert percents == sorted(percents) and (percents[0], percents[-1]) == (0, 100)
    again = Listener()
    solved_table(4, (3, 2), again)
    assert not again.percents
    assert cached_optimum(Board(BOARD.rows, (3, 2), (1, 4))) == cached_optimum(BOARD) > 1


def test_the_table_is_the_same_on_any_number_of_threads(empty_cache):
    solve(jobs=1)
    alone = take_table()
    solve(jobs=5)
    assert take_table() == alone


@pytest.mark.parametrize("stop", [KeyboardInterrupt, SystemExit])
def test_resuming_gives_the_same_table_for_less_work(empty_cache, monkeypatch, stop):
    """SystemExit stands for a kill, after which only the periodic checkpoint is there."""
    unbroken = solve()
    expected = take_table()
    if stop is SystemExit:
        monkeypatch.setattr(solver, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(stop):
        solve(stop=stop)
    assert cached_optimum(BOARD) is None
    resumed = solve()
    assert "Resuming after sweep" in resumed.notes
    assert len(resumed.percents) < len(unbroken.percents) - 5
    assert take_table() == expected
    assert not checkpoint_of(table_path(4, TARGET)).exists()


@pytest.mark.parametrize("damage", [lambda b: b[:5], lambda b: b[:-9], lambda b: b[:-1] + b"\x7f"])
def test_a_damaged_checkpoint_is_not_used(empty_cache, damage):
    solve()
    expected = take_table()
    with pytest.raises(KeyboardInterrupt):
        solve(stop=KeyboardInterrupt)
    checkpoint = checkpoint_of(table_path(4, TARGET))
    checkpoint.write_bytes(damage(checkpoint.read_bytes()))
    assert "damaged" in solve().notes
    assert take_table() == expected


@pytest.mark.parametrize("kept", [0, 20, -2])
def test_a_table_that_is_cut_short_is_solved_again(empty_cache, kept):
    solve()
    whole = take_table()
    table_path(4, TARGET).write_bytes(whole[:kept])
    assert cached_optimum(BOARD) is None
    assert "damaged" in solve().notes
    assert take_table() == whole


def test_a_table_with_wrong_values_is_noticed(empty_cache):
    solve()
    whole = take_table()
    table_path(4, TARGET).write_bytes(whole[:128] + bytes(len(whole) - 128))
    with pytest.raises(InputError, match="damaged"):
        advise(BOARD)


def test_two_solvers_share_the_work(empty_cache):
    with ThreadPoolExecutor(2) as threads:
        listeners = list(threads.map(solve, [1, 1]))
    assert sorted(bool(listener.percents) for listener in listeners) == [False, True]


def test_clearing_spares_other_files_and_work_in_progress(empty_cache):
    solve()
    solved_table(3, (1, 1), Listener())
    busy, draft = table_path(3, (1, 1)), empty_cache / f".{table_path(4, (1, 1)).name}.7.part"
    draft.write_text("half")
    (empty_cache / "notes.txt").write_text("mine")
    size, listener = table_path(4, TARGET).stat().st_size, Listener()
    with filelock.FileLock(busy.with_suffix(".lock")):
        assert clear_tables(listener) == size + len("half")
    assert busy.name in listener.notes
    left = {file.name for file in empty_cache.iterdir() if file.suffix != ".lock"}
    assert left == {busy.name, "notes.txt"}
    assert cached_optimum(BOARD) is None


def test_a_large_board_is_refused_before_any_work(empty_cache):
    with pytest.raises(InputError, match="6 by 6 is too large"):
        solve_missing([BOARD, Board(("." * 6,) * 6, (1, 1), (2, 2))], Listener())
    assert not empty_cache.exists()


def test_5_by_5_is_announced_before_it_starts(empty_cache, monkeypatch):
    plenty = SimpleNamespace(free=10**12, available=10**12)
    monkeypatch.setattr(solver, "available_memory", lambda: plenty.available)
    monkeypatch.setattr(solver.shutil, "disk_usage", lambda _: plenty)
    monkeypatch.setattr(solver, "Iteration", lambda *_: sys.exit())
    listener = Listener()
    with pytest.raises(SystemExit):
        solved_table(5, (4, 3), listener)
    for fact in ("minutes", "GB of memory", str(empty_cache), "--clear"):
        assert fact in listener.notes
    plenty.free = 10**9
    with pytest.raises(InputError, match="GB of room in"):
        solved_table(5, (4, 3), listener)
    plenty.available = 10**9
    with pytest.raises(InputError, match="GB of memory, but"):
        solved_table(5, (4, 3), listener)


def test_a_cache_that_cannot_be_made_is_reported(empty_cache):
    empty_cache.write_text("a file is in the way")
    with pytest.raises(InputError, match="MAZE_CACHE_DIR"):
        solve()


def test_looking_up_needs_no_numba():
    code = "import sys, mazekit.optimum.table; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
