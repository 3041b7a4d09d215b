"""From a run's games to its result and its files."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from mazekit.errors import InputError, counted
from mazekit.files import write_text
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.entrants.source import SourceEntrant
from mazekit.progress import Progress
from mazekit.tournaments.analysis.gate import Judgement
from mazekit.tournaments.analysis.leaderboard import Leaderboard
from mazekit.tournaments.analysis.regression import Baseline, GateVerdict
from mazekit.tournaments.analysis.statistics import SamplingDesign
from mazekit.tournaments.compare.pairing import scores_of
from mazekit.tournaments.compare.result import compare_scores
from mazekit.tournaments.execution.workers import Workers
from mazekit.tournaments.luck import LuckMeter, is_luck_kept
from mazekit.tournaments.project.history import is_users_own, summed_up
from mazekit.tournaments.project.versions import challenge_in
from mazekit.tournaments.ranking.data_files import write_data_files
from mazekit.tournaments.ranking.summary import AdjustedMean, RunSummary, summarize
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.folder import RunFolder, is_same_file
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.failures import failures_text

Page = Callable[[], str]
"""Makes a feature's own `report.html`, in place of the tournament's."""

Ranking = Callable[[Leaderboard], Leaderboard]
"""Puts a feature's own verdict in the ranks and ties."""


def conclude(
    folder: RunFolder,
    manifest: Manifest,
    results: Results,
    settings: Settings,
    baseline: Baseline | None,
    workers: Workers,
    progress: Progress,
    page: Page | None,
    ranking: Ranking | None = None,
    keeps_files: bool = False,
) -> RunSummary:
    """For a run that has all its games. With `keeps_files`, those of its own kind stay."""
    summary = summarize(folder, manifest, results)
    if ranking:
        summary = replace(summary, leaderboard=ranking(summary.leaderboard))
    if baseline:
        summary = replace(summary, verdict=_judged(summary, baseline, settings))
    has_failed = summary.verdict is not None and not summary.verdict.passed
    keeps_baseline = has_failed and is_same_file(folder.leaderboard_yaml, settings.baseline)
    if not keeps_files:
        _write_data(summary, keeps_baseline)
    if keeps_baseline:
        progress.note(
            f"The baseline {settings.baseline} is kept; "
            f"this run's figures are in {folder.failed_leaderboard}."
        )
    if not page:
        summary = _with_title(summary, settings.solution, progress)
        if settings.luck or (settings.luck is None and is_luck_kept(results)):
            meter = LuckMeter(workers, progress)
            summary = replace(summary, adjusted=tuple(_adjusted_means(summary, meter)))
    if settings.report is not False and not keeps_files:
        # The page's modules are slow to import.
        from mazekit.tournaments.ranking.page import report_page

        write_text(folder.report, page() if page else report_page(summary))
    return summary


def conclude_early(
    folder: RunFolder, results: Results, settings: Settings, page: Page | None
) -> None:
    """For a run that stops at a failure: no figure of its earlier games may stand for it."""
    kept = {folder.journal, folder.manifest, folder.log, folder.duel, folder.tuning_page}
    for file in set(folder.own_files()) - kept:
        if not is_same_file(file, settings.baseline):
            file.unlink()
    if failures := failures_text(folder.path, results):
        write_text(folder.failures, failures)
    if settings.report is not False:
        from mazekit.tournaments.ranking.page import stopped_page

        write_text(folder.report, page() if page else stopped_page(folder, results))


def _judged(summary: RunSummary, baseline: Baseline, settings: Settings) -> GateVerdict:
    folder = summary.folder
    verdict = baseline.judge(summary.results, bool(settings.exact), settings.loss_tolerance)
    for name in summary.entrants:
        if fatal := [each for each in summary.replays if each.strategy == name and each.is_fatal]:
            lines = [f"FAILED in {counted(len(fatal), 'remembered game')}"]
            for each in fatal:
                lines.append(f"{each.file}: {each.cause}{each.place and '; '}{each.place}")
            lines += verdict.strategies[name].lines
            judged = {**verdict.strategies, name: Judgement(False, "worse", lines)}
            verdict = replace(verdict, strategies=judged)
    if not is_same_file(folder.leaderboard_yaml, settings.baseline):
        return verdict.with_renewal(folder.leaderboard_yaml)
    return verdict if verdict.passed else verdict.with_renewal(folder.failed_leaderboard)


def _write_data(summary: RunSummary, keeps_baseline: bool) -> None:
    """With `keeps_baseline`, `leaderboard.yaml` stays as it is, and the new one goes beside it."""
    folder = summary.folder
    folder.own_files()  # the user may have saved something there while the games were played
    outdated = folder.failures, folder.report, folder.resources
    for file in (*outdated, folder.failed_leaderboard):
        file.unlink(missing_ok=True)
    yaml_path = folder.failed_leaderboard if keeps_baseline else folder.leaderboard_yaml
    write_data_files(summary, yaml_path)
    if summary.losses:
        write_text(folder.failures, failures_text(folder.path, summary.results))


def _adjusted_means(summary: RunSummary, meter: LuckMeter) -> Iterator[AdjustedMean]:
    plan, above = summary.results.plan, None
    for name, entrant in summary.entrants.items():
        if name in summary.losses and summary.losses[name].is_unbuilt:
            continue
        scores = scores_of(summary.folder.path, summary.results, entrant, meter)
        assert scores.adjusted
        mean = SamplingDesign.of(plan).mean(scores.adjusted.queries, plan.limits.max_queries)
        yield AdjustedMean(name, mean, compare_scores(plan, scores, above) if above else None)
        above = scores


def _with_title(summary: RunSummary, solution: Entrant | None, progress: Progress) -> RunSummary:
    """For a project's solution, or for the one entrant that is the user's own."""
    own = [
        entrant
        for entrant in summary.results.plan.entrants
        if is_users_own(entrant) and not (isinstance(entrant, SourceEntrant) and entrant.version)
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
