import runpy

import pytest


@pytest.mark.slow
def test_the_example_sweeps_a_generator_and_draws_the_figure(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    example = runpy.run_path(str(root / "examples/sweep.py"), run_name="__main__")
    rows = example["result"].breakdown
    assert {(row.family, row.size, row.games) for row in rows} == {("rings", 9, 80)}
    lines = example["pyplot"].gca().lines
    for player, line in zip(example["players"], lines, strict=True):
        means = [[row.density, row.mean_queries] for row in rows if row.strategy == player]
        assert line.get_xydata().tolist() == means
    example["pyplot"].close()
    assert (tmp_path / "sweep.png").read_bytes().startswith(b"\x89PNG")
