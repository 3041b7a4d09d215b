from types import SimpleNamespace

from mazekit import progress


def test_through_a_pipe_a_line_comes_now_and_then(monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=lambda: second)
    monkeypatch.setattr(progress, "time", clock)
    second = 0
    with progress.ProgressBar("game") as bar:
        for second in range(61):
            bar.update(100 * second, 6000)
    lines = "2,000 of 6,000 games after 00:20", "4,000 of 6,000 games after 00:40"
    assert capsys.readouterr() == ("", "".join(f"{line}\n" for line in lines))


def test_work_that_tells_its_own_progress_gets_no_second_count(monkeypatch, capsys):
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: second))
    second = 0
    with progress.ProgressBar("game") as bar:
        for second in range(0, 60, 15):
            bar.update(second, 60)
            bar.note("A round is over.")
    assert capsys.readouterr().err == "A round is over.\n" * 4
