"""How versions, runs and remembered games are put to people, and to scripts."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from mazekit.errors import counted, printable
from mazekit.files import as_typed
from mazekit.game.seeds import LEAST_SECRET_SEED
from mazekit.terminal import table
from mazekit.tournaments.analysis.figures import amount, ratio_with_interval
from mazekit.tournaments.project.failures import Retest
from mazekit.tournaments.project.history import PastRun
from mazekit.tournaments.project.title import Challenge, Title, Version
from mazekit.tournaments.setup.settings import PROJECT_FILE
from mazekit.tournaments.views.wording import change

_RUN_HEADER = "started", "folder", "label", "commit", "kind", "strategy", "mean", ""


def title_lines(challenge: Challenge, subject: str = "It") -> tuple[str, str]:
    """Where a version stands, and the figures behind that."""
    _, version, status, holder, gap = challenge
    best = f'"{holder.name}"' if holder else ""
    queries = f"{change(gap.ratio.value, 1)} queries" if gap else ""
    verdict = {
        "first": f"{subject} is the first version scored, and so the best.",
        "holds": f"{subject} is the best version.",
        "better": f"{subject} is the new best version: {queries} than {best}.",
        "inherited": f"{subject} is the new best version: it plays the same games as {best}.",
        "mended": f"{subject} is the new best version: it mends a failure of {best}.",
        "worse": f"{subject} is worse than the best version, {best}: {queries}.",
        "undecided": f"{subject} is not shown to be better than the best version, {best}.",
        "tried_too_often": f"{subject} is not shown to beat {best} over all its tries.",
        "fails": f"{subject} fails a remembered game, so {best} stays the best version.",
        "unpaired": f"{subject} has no games in common with the best version, {best}.",
        "side_run": "A side run, with other boards, seed or limits, or kept elsewhere, "
        "moves no title.",
        "overtaken": f"{subject} was the best version, until {best} took the title.",
    }[status]
    figures = []
    if gap and gap.games and gap.verdict != "identical":
        ratio = ratio_with_interval(gap.ratio)
        figures.append(f"Its queries over those of {best}, in {gap.games:,} games: {ratio}.")
    elif version.games and status != "side_run":
        figures.append(f"Its mean over all its {version.games:,} games is {amount(version.mean)}.")
    elif holder:
        figures.append(f"The best version is still {best}.")
    elif status == "side_run":
        figures.append(f"No version is best yet. The project's own boards are in {PROJECT_FILE}.")
    if not version.repeats:
        figures.append("Its games do not repeat, so one run may be lucky.")
    return verdict, " ".join(figures)


def retest_lines(retest: Retest) -> list[str]:
    """Of a remembered game that was failed again."""
    return [
        f"{retest.strategy} on the remembered game {retest.file}: {retest.cause}",
        *(f"  {line}" for line in (retest.message, retest.place) if line),
        f"  replay: {retest.command}",
    ]


def runs_text(runs: Sequence[PastRun], titles: Sequence[Title]) -> str:
    parts = [_versions_text(title) for title in titles if title.versions]
    parts.append(_table([_RUN_HEADER, *(row for run in runs for row in _rows(run))]))
    if any(run.origin.dirty for run in runs):
        parts.append("+: with changes that were not committed")
    return "\n\n".join(parts)


def _versions_text(title: Title) -> str:
    rows = [("version", "first run", "games", "mean", "failures", "")]
    for version in title.versions:
        first = str(version.played[0].run.folder)
        failures = ", ".join(f"{count:,} {cause}" for cause, count in version.failures.items())
        remarks = {"best": version is title.holder, "its games do not repeat": not version.repeats}
        rows.append(
            (
                version.name,
                "" if first == version.name else first,
                f"{version.games:,}",
                amount(version.mean),
                failures or "none",
                "; ".join(remark for remark, holds in remarks.items() if holds),
            )
        )
    heading = f"{counted(len(title.versions), 'version')} of {as_typed(Path(title.player))}"
    best = f"; the best is {title.holder.name}" if title.holder else ""
    return printable(f"{heading}{best}.\n\n") + _table(rows)


def _table(rows: Sequence[Sequence[str]]) -> str:
    """Without its empty columns."""
    used = [at for at in range(len(rows[0])) if any(row[at] for row in rows[1:])]
    left = {place for place, at in enumerate(used) if rows[0][at] not in ("games", "mean")}
    return table([[row[at] for at in used] for row in rows], left=left)


def _rows(run: PastRun) -> Iterator[tuple[str, ...]]:
    origin, verdict = run.origin, run.verdict or ""
    about: tuple[str, ...] = (
        f"{run.started.astimezone():%Y-%m-%d %H:%M}",
        str(run.folder),
        " ".join((origin.label or "").split()),
        (origin.commit or "")[:7] + ("+" if origin.dirty else ""),
        run.kind,
    )
    if run.means is None:
        yield *about, "" if verdict else "(unfinished)", "", verdict
    for name, mean in (run.means or {}).items():
        yield *about, name, amount(mean), verdict
        about, verdict = ("",) * len(about), ""


def runs_json(runs: Sequence[PastRun], titles: Sequence[Title]) -> str:
    versions: dict[str, dict[str, dict[str, object]]] = {run.location: {} for run in runs}
    for title in titles:
        for version in title.versions:
            data = version_data(version) | {"best": version is title.holder}
            for run, entry in version.played:
                if run.conditions == version.conditions:
                    versions[run.location][entry.name] = data
    series: dict[str, int] = {}
    listed = [
        {
            "folder": str(run.folder),
            **asdict(run.origin),
            "boards": run.boards,
            "games_per_board": run.games_per_board,
            "seed": run.seed if run.seed < LEAST_SECRET_SEED else None,
            "suite": run.suite,
            "means": run.means or {},
            "series": series.setdefault(run.games_digest, len(series) + 1),
            "best": [name for name, data in versions[run.location].items() if data["best"]],
            "finished": run.means is not None,
            "kind": run.kind,
            "verdict": run.verdict,
            "versions": versions[run.location],
        }
        for run in runs
    ]
    return json.dumps(listed, indent=2)


def version_data(version: Version) -> dict[str, object]:
    return {
        "id": version.digest,
        "name": version.name,
        "games": version.games,
        "mean": version.mean if version.games else None,
        "failures": version.failures,
        "repeats": version.repeats,
    }


def challenge_data(challenge: Challenge) -> dict[str, object]:
    strategy, version, status, holder, gap = challenge
    return {
        "strategy": strategy,
        "status": status,
        "is_best": challenge.is_best,
        "version": version_data(version),
        "best_before": holder and version_data(holder),
        "gap": gap,
    }
