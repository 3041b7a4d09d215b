import os

import pytest

from mazekit import system

FIRST_VERSION = "4:memory:/box\n3:cpu,cpuacct:/box\n1:name=systemd:/box\n"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """64 cores, and these files of control groups."""

    def make(own, files):
        for name, text in {"own": own, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        monkeypatch.setattr(system, "_OWN_GROUPS", tmp_path / "own")
        monkeypatch.setattr(system, "_GROUPS", tmp_path)
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)

    return make


@pytest.mark.parametrize(
    ("own", "files", "count"),
    [
        ("0::/\n", {}, 64),
        ("0::/\n", {"cpu.max": "max 100000\n"}, 64),
        ("0::/\n", {"cpu.max": "200000 100000\n"}, 2),
        ("0::/\n", {"cpu.max": "20000 100000\n"}, 1),
        ("0::/a/b\n", {"a/cpu.max": "250000 100000", "a/b/cpu.max": "800000 100000"}, 3),
        (FIRST_VERSION, {"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4),
        (FIRST_VERSION, {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_quota_limits_the_cores(machine, own, files, count):
    machine(own, files)
    assert system.core_count() == count


def test_a_quota_limits_the_memory_and_cached_files_are_free(machine):
    stat = "anon 300\nactive_file 150\ninactive_file 250\n"
    machine("0::/a\n", {"a/memory.max": "1000", "a/memory.current": "700", "a/memory.stat": stat})
    assert system.available_memory() == 700
    limits = {"memory/box/memory.limit_in_bytes": "900", "memory/box/memory.usage_in_bytes": "100"}
    machine(FIRST_VERSION, limits)
    assert system.available_memory() == 800
    machine("0::/a\n", {"a/memory.max": "max"})
    assert system.available_memory() > 10**6
