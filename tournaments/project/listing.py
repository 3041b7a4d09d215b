"""The list of past runs, as text and as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime

from mazekit.terminal import table
from mazekit.tournaments.analysis.figures import amount
from mazekit.tournaments.project.history import TOURNAMENT, PastRun

_HEADER = "started", "folder", "label", "commit", "kind", "terms", "strategy", "mean", ""


def runs_json(runs: Sequence[PastRun]) -> str:
    return json.dumps([_as_data(run) for run in runs], indent=2)


def runs_text(runs: Sequence[PastRun]) -> str:
    rows = [_HEADER, *(row for run in runs for row in _rows(run))]
    used = [at for at in range(len(_HEADER)) if any(row[at] for row in rows[1:])]
    left = {place for place, at in enumerate(used) if _HEADER[at] != "mean"}
    lines = [table([[row[at] for at in used] for row in rows], left=left), ""]
    if terms := {run.series: run for run in runs if run.kind == TOURNAMENT}:
        lines.append("Means compare between runs with the same terms: boards, dice and limits.")
    for series, run in terms.items():
        suite = f"suite {run.suite}; " if run.suite else ""
        lines.append(
            f"  {series}: {suite}boards: {run.boards:,}; "
            f"games on each: {run.games_per_board:,}; seed: {run.seed}"
        )
    if any(run.best for run in runs):
        lines.append("best: the lowest mean on those terms; `maze compare` tells if it is chance")
    if any(run.origin.dirty for run in runs):
        lines.append("+: with changes that were not committed")
    return "\n".join(lines).rstrip()


def _rows(run: PastRun) -> Iterator[tuple[str, ...]]:
    origin = run.origin
    about = (
        f"{datetime.fromisoformat(origin.started or '').astimezone():%Y-%m-%d %H:%M}",
        str(run.folder),
        " ".join((origin.label or "").split()),
        (origin.commit or "")[:7] + ("+" if origin.dirty else ""),
        run.kind,
        str(run.series) if run.kind == TOURNAMENT else "",
    )
    if run.means is None:
        yield *about, "(unfinished)", "", run.verdict or ""
    for line, (name, mean) in enumerate((run.means or {}).items()):
        mark = "best" if name in run.best else ""
        if line:
            yield *[""] * len(about), name, amount(mean), mark
        else:
            yield *about, name, amount(mean), run.verdict or mark


def _as_data(run: PastRun) -> dict[str, object]:
    return {
        "folder": str(run.folder),
        **asdict(run.origin),
        "boards": run.boards,
        "games_per_board": run.games_per_board,
        "seed": run.seed,
        "suite": run.suite,
        "means": run.means or {},
        "series": run.series,
        "best": run.best,
        "finished": run.means is not None,
        "kind": run.kind,
        "verdict": run.verdict,
    }
