"""What a run adds to its leaderboard at its end: the gate, the title, luck, and its files."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError, counted
from mazekit.files import write_text
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.entrants.program import is_source
from mazekit.progress import Progress
from mazekit.tournaments.analysis.gate import Judgement
from mazekit.tournaments.analysis.regression import Baseline, GateVerdict
from mazekit.tournaments.analysis.statistics import SamplingDesign
from mazekit.tournaments.compare.pairing import scores_of
from mazekit.tournaments.compare.result import compare_scores
from mazekit.tournaments.luck import LuckMeter
from mazekit.tournaments.project.history import is_users_own, summed_up
from mazekit.tournaments.project.versions import challenge_in
from mazekit.tournaments.ranking.data_files import write_data_files
from mazekit.tournaments.ranking.summary import AdjustedMean, RunSummary
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.folder import RunFolder, is_same_file
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.failures import failures_text


def with_verdict(summary: RunSummary, baseline: Baseline, settings: Settings) -> RunSummary:
    """The gate's. A remembered game that is failed again fails it too."""
    verdict = baseline.judge(summary.results, bool(settings.exact), settings.loss_tolerance)
    for name in summary.entrants:
        if fatal := [each for each in summary.retests if each.strategy == name and each.is_fatal]:
            lines = [f"FAILED in {counted(len(fatal), 'remembered game')}"]
            for each in fatal:
                lines.append(f"{each.file}: {each.cause}{each.place and '; '}{each.place}")
            lines += verdict.strategies[name].lines
            judged = {**verdict.strategies, name: Judgement(False, "worse", lines)}
            verdict = replace(verdict, strategies=judged)
    figures = _place_for_figures(summary.folder, settings.baseline, verdict)
    is_renewed = verdict.passed and is_same_file(figures, settings.baseline)
    return replace(summary, verdict=verdict if is_renewed else verdict.with_renewal(figures))


def _place_for_figures(folder: RunFolder, baseline: Path | None, gate: GateVerdict | None) -> Path:
    """A run that fails the gate must not replace its own baseline."""
    if gate and not gate.passed and is_same_file(folder.leaderboard_yaml, baseline):
        return folder.failed_leaderboard
    return folder.leaderboard_yaml


def write_results(summary: RunSummary, baseline: Path | None, progress: Progress) -> None:
    """All files but the report."""
    folder = summary.folder
    folder.own_files()  # the user may have saved something there while the games were played
    for outdated in (folder.failures, folder.report, folder.resources, folder.failed_leaderboard):
        outdated.unlink(missing_ok=True)
    figures = _place_for_figures(folder, baseline, summary.verdict)
    write_data_files(summary, figures)
    if summary.losses:
        write_text(folder.failures, failures_text(folder.path, summary.results))
    if figures == folder.failed_leaderboard:
        progress.note(f"The baseline {baseline} is kept; this run's figures are in {figures}.")


def write_failures_only(folder: RunFolder, results: Results, baseline: Path | None) -> None:
    """For a run that stops at a failure: no figure of its earlier games may stand for it."""
    kept = {folder.journal, folder.manifest, folder.log, folder.duel, folder.tuning_page}
    for file in set(folder.own_files()) - kept:
        if not is_same_file(file, baseline):
            file.unlink()
    if failures := failures_text(folder.path, results):
        write_text(folder.failures, failures)


def adjusted_means(summary: RunSummary, meter: LuckMeter) -> Iterator[AdjustedMean]:
    plan, above = summary.results.plan, None
    for name, entrant in summary.entrants.items():
        if name in summary.losses and summary.losses[name].is_unbuilt:
            continue
        scores = scores_of(summary.folder.path, summary.results, entrant, meter)
        assert scores.adjusted
        mean = SamplingDesign.of(plan).mean(scores.adjusted.queries, plan.limits.max_queries)
        yield AdjustedMean(name, mean, compare_scores(plan, scores, above) if above else None)
        above = scores


def with_title(summary: RunSummary, solution: Entrant | None, progress: Progress) -> RunSummary:
    """For a project's solution, or for the one entrant that is the user's own."""
    own = [
        entrant
        for entrant in summary.results.plan.entrants
        if is_users_own(entrant) and not (is_source(entrant) and entrant.version)
    ]
    own = [entrant for entrant in own if solution and entrant.name == solution.name] or own
    if len(own) != 1 or summary.manifest.kind != "tournament":
        return summary
    try:
        run = summed_up(summary.folder, summary.manifest, summary.results)
        challenge, title = challenge_in(run, own[0])
    except InputError as error:
        progress.note(f"Not compared with earlier versions: {error}")
        return summary
    if not solution and len(title.versions) < 2 and challenge.version.repeats:
        return summary  # outside a project, one version is no news
    return replace(summary, challenge=challenge, versions=tuple(title.versions))
