"""`report.html`. It shows a bounded number of everything, so that it stays small for any run."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mazekit.errors import plain_output
from mazekit.game.result import SOLVED_CODE
from mazekit.game.seeds import shown_seed
from mazekit.players.hosting.stderr import abridged
from mazekit.tournaments.analysis.figures import amount, factor
from mazekit.tournaments.analysis.leaderboard import is_unbuilt
from mazekit.tournaments.analysis.losses import losses_of
from mazekit.tournaments.analysis.standing import Standing, optimum_margin, shows_optimum
from mazekit.tournaments.analysis.statistics import Estimate, Values
from mazekit.tournaments.ranking import wording as ranking
from mazekit.tournaments.ranking.summary import RunSummary
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.games import place_of
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views import charts, gallery, wording
from mazekit.tournaments.views.charts import Bar, heat_maps, interval_chart, mean_bars
from mazekit.tournaments.views.commands import from_parent, replay_command, review_command

_MOST_DRAWN = 40
_MOST_WITH_EXAMPLES = 100
_MOST_VERSIONS = 30
_MOST_IN_TITLE = 3
_MOST_LISTED = 8
_BUILD_LINES = 30
_MOST_ALL_PAIRED, _LEADERS = 8, 4
_NAME_ENDS = 16


class _PairCell(NamedTuple):
    verdict: str
    text: str


class _Pairs(NamedTuple):
    titles: list[str]
    rows: dict[str, list[_PairCell | None]]


def report_page(summary: RunSummary) -> str:
    results, drawn = summary.results, dict(islice(_players(summary), _MOST_DRAWN))
    standings = [standing for standing in summary.standings if standing.strategy in drawn]
    losers = islice(summary.losses, _MOST_WITH_EXAMPLES)
    games = {
        "lost": {name: gallery.lost_games(results, summary.entrants[name]) for name in losers},
        "longest": {name: gallery.longest_games(results, at) for name, at in drawn.items()},
        "slowest": {
            name: gallery.slowest_games(results, at, summary.usage[name])
            for name, at in drawn.items()
            if name in summary.usage
        },
    }
    optimum_bars = [
        Bar(s.strategy, factor(ratio), Estimate(ratio, s.optimum_low, s.optimum_high))
        for s in standings
        if (ratio := s.optimum_ratio) and optimum_margin(s) is not None
    ]
    return _page(
        summary.folder.path,
        summary.manifest,
        results,
        games,
        summary=summary,
        losses=summary.losses,
        drawn=standings,
        pairs=_pairs(summary, standings),
        means=interval_chart(mean_bars(standings, results.plan.limits)),
        optimum_ratios=interval_chart(optimum_bars) if shows_optimum(summary.standings) else None,
        versions=interval_chart(_version_bars(summary)) if summary.versions[1:] else None,
        histograms=charts.histograms({name: _wins(results, at) for name, at in drawn.items()}),
        heat_maps=heat_maps(summary.tables, list(drawn)),
    )


def stopped_page(folder: RunFolder, results: Results) -> str:
    """For a run that stopped at a failure, and so has no figures."""
    found = {name: losses_of(results, at) for at, name in enumerate(results.plan.names)}
    losses = {name: lost for name, lost in found.items() if lost}
    lost_games = {
        name: gallery.lost_games(results, results.plan.entrant_index(name))
        for name in islice(losses, _MOST_WITH_EXAMPLES)
    }
    manifest, games = folder.read_manifest(), {"lost": lost_games}
    return _page(folder.path, manifest, results, games, summary=None, losses=losses)


def _players(summary: RunSummary) -> Iterator[tuple[str, int]]:
    entrants = summary.results.plan.entrants
    return ((name, at) for name, at in summary.entrants.items() if not is_unbuilt(entrants[at]))


def _pairs(summary: RunSummary, standings: list[Standing]) -> _Pairs:
    """Each beside each; of many, each beside the leaders and its two neighbours."""
    leaders = standings if len(standings) <= _MOST_ALL_PAIRED else standings[:_LEADERS]
    titles, rows = _short_names([leader.strategy for leader in leaders]), {}
    has_neighbours = len(leaders) < len(standings)
    for line, own in enumerate(standings):
        cells = [_pair_cell(summary, own, leader) for leader in leaders]
        for other in (line - 1, line + 1) if has_neighbours else ():
            is_further = len(leaders) <= other < len(standings)
            cells.append(_pair_cell(summary, own, standings[other]) if is_further else None)
        rows[own.strategy] = cells
    return _Pairs([*titles, "the line above", "the line below"] if has_neighbours else titles, rows)


def _pair_cell(summary: RunSummary, own: Standing, other: Standing) -> _PairCell | None:
    if own is other:
        return None
    change = wording.change(own.mean_queries, other.mean_queries)
    if other.strategy in summary.beaten.get(own.strategy, ()):
        return _PairCell("win", change)
    if own.strategy in summary.beaten.get(other.strategy, ()):
        return _PairCell("loss", change)
    return _PairCell("tie", "too close to call")


def _short_names(names: list[str]) -> list[str]:
    """Without their middles, unless that is where they differ."""
    short = {name: f"{name[:_NAME_ENDS]}…{name[-_NAME_ENDS:]}" for name in names}
    uses = Counter(short.values())
    return [min(name, short[name], key=len) if uses[short[name]] == 1 else name for name in names]


def _wins(results: Results, entrant: int) -> Values:
    wins: Values = results.queries(entrant)[results.outcomes(entrant) == SOLVED_CODE]
    return wins


def _version_bars(summary: RunSummary) -> list[Bar]:
    """One whose mean is ten times the best's has surely lost games, or is a first try."""
    means = [(version.name, version.mean) for version in summary.versions[-_MOST_VERSIONS:]]
    least = min(mean for _, mean in means)
    return [
        Bar(name, amount(mean), Estimate(mean), sets_scale=mean <= 10 * least)
        for name, mean in means
    ]


def _page(
    run: Path,
    manifest: Manifest,
    results: Results,
    games: Mapping[str, Mapping[str, list[gallery.ShownGame]]],
    **values: object,
) -> str:
    plan, folder = results.plan, from_parent(run)
    unbuilt = (e for e in plan.entrants[:_MOST_WITH_EXAMPLES] if is_unbuilt(e))
    return gallery.page_with_games(
        "report.html",
        gallery.excerpts_of(results, (own for kind in games.values() for own in kind.values())),
        games=games,
        build_outputs={
            e.name: abridged(plain_output(e.submission.build_output), _BUILD_LINES)
            for e in unbuilt
            if e.submission
        },
        plan=plan,
        title=_title(manifest, run.resolve().name),
        about=dict(_about(manifest)),
        folder_name=run.resolve().name,
        wording=wording,
        ranking=ranking,
        replay=lambda game: replay_command(folder, game.strategy, game.board, game.place.repeat),
        place=lambda game: place_of(results, game.strategy, game.board, game.place.repeat),
        review=lambda name: review_command(folder, name),
        **values,
    )


def _title(manifest: Manifest, folder_name: str) -> str:
    names = manifest.plan.names
    entrants = ", ".join(names) if len(names) <= _MOST_IN_TITLE else f"{len(names):,} entrants"
    return f"{manifest.origin.label or folder_name}: {entrants}"


def _about(manifest: Manifest) -> Iterator[tuple[str, str]]:
    plan, origin, limits = manifest.plan, manifest.origin, manifest.plan.limits
    if origin.started:
        yield "Started", f"{datetime.fromisoformat(origin.started):%Y-%m-%d %H:%M %Z}"
    if origin.commit:
        yield "Commit", origin.commit[:7] + (", with uncommitted changes" if origin.dirty else "")
    yield "Games", f"{wording.games_played(plan)}, seed {shown_seed(plan.seed)}"
    yield "Boards", (f"suite {plan.suite}; " if plan.suite else "") + _board_ranges(plan)
    if families := sorted({group.family for group in plan.groups} - {""}):
        yield "Families", ", ".join(families)
    yield "Limits", wording.limits_of_a_game(limits)


def _board_ranges(plan: Plan) -> str:
    def listed(values: set[float]) -> str:
        texts = [f"{value:g}" for value in sorted(values)]
        return ", ".join(texts) if len(texts) <= _MOST_LISTED else f"{texts[0]} to {texts[-1]}"

    sizes, densities = {float(g.size) for g in plan.groups}, {g.density for g in plan.groups}
    return f"size {listed(sizes)}; density {listed(densities)}"
