"""A tuning's result for the terminal and as JSON, and the wording that its page shares."""

import shlex

from mazekit.errors import counted, printable
from mazekit.terminal import table
from mazekit.tournaments.analysis.figures import (
    amount,
    percent_at_most,
    ratio_with_interval,
    saving,
)
from mazekit.tournaments.tuning.result import Curve, Losing, Tuning
from mazekit.tournaments.tuning.search import Search
from mazekit.tournaments.views.json_text import json_text

_MOST_LISTED = 3


def short_verdict(tuning: Tuning) -> str:
    if tuning.verdict == "better":
        return f"tuned is {saving(tuning.ratio.value)} better"
    return "no gain shown: keep the start"


def headline(tuning: Tuning) -> str:
    """With a warning if what it recommends loses games."""
    if tuning.lost == tuning.start_lost == tuning.games:
        return "No gain is shown: the start and the tuned values both lost every game."
    who, lost, runaways = "The start", tuning.start_lost, tuning.start_runaways
    if tuning.verdict == "better":
        who, lost, runaways = "They", tuning.lost, tuning.runaways
    failures = [f"{what} {n:,}" for what, n in (("lost", lost), ("ran away in", runaways)) if n]
    if not failures:
        return _advice(tuning)
    return f"{_advice(tuning)} {who} {' and '.join(failures)} of {tuning.games:,} games, though."


def _advice(tuning: Tuning) -> str:
    if tuning.verdict == "better":
        gain = saving(tuning.ratio.value)
        figures = f"{amount(tuning.score)} against {amount(tuning.start_score)}"
        return (
            f"Use the tuned values: they take {gain} fewer queries than the start "
            f"({tuning.measure} {figures})."
        )
    return {
        "worse": "Keep the start: even the best values tried are worse.",
        "undecided": "Keep the start: no gain is shown. A larger budget would tell more.",
        "same": "Keep the start: the search found nothing better.",
    }[tuning.verdict]


def measured_rows(tuning: Tuning) -> list[list[str]]:
    """The last figure before the lost games is the one that the ratio is of."""
    columns = {"mean queries": (amount(tuning.start_mean_queries), amount(tuning.mean_queries))}
    if tuning.luck or tuning.metric != "mean":
        columns[tuning.measure] = amount(tuning.start_score), amount(tuning.score)
    if tuning.lost or tuning.start_lost:
        columns["lost games"] = f"{tuning.start_lost:,}", f"{tuning.lost:,}"
    if tuning.runaways or tuning.start_runaways:
        columns["runaways"] = f"{tuning.start_runaways:,}", f"{tuning.runaways:,}"
    start, tuned = zip(*columns.values(), strict=True)
    return [["", *columns], ["start", *start], ["tuned", *tuned]]


def measured_lines(tuning: Tuning) -> list[str]:
    where = "on fresh boards" if tuning.fresh_boards else "with fresh dice on the same boards"
    lines = [
        f"Tuned over start, by the {tuning.measure}, with a 95% interval: "
        f"{ratio_with_interval(tuning.ratio)}.",
        f"Each played {counted(tuning.games, 'game')} {where}, after a search of "
        f"{counted(tuning.candidates, 'candidate')} in {counted(tuning.search_games, 'game')}.",
    ]
    if tuning.verdict == "better":
        lines.append(
            "Not ruled out: that the tuned values lose or run away in up to "
            f"{percent_at_most(tuning.most_failure_rate)} of their games. A duel checks that."
        )
    if tuning.lost or tuning.start_lost:
        lines.append(
            "A lost game never reached the target, and counts as the query limit; "
            "failures.txt has the causes."
        )
    if tuning.losing_candidates:
        lines.append(
            f"{tuning.losing_candidates:,} of the candidates failed to finish a game in the search."
        )
    if names := [curve.parameter.name for curve in tuning.curves if curve.is_best_at_an_end]:
        lines.append(f"At an end of its range, so a wider one may gain more: {', '.join(names)}.")
    return lines


def percent_more(factor: float) -> str:
    return f"{factor - 1:+,.0%}"


def losing_text(curve: Curve) -> str:
    def values(losing: Losing) -> str:
        if len(losing.values) > _MOST_LISTED:
            return f"{losing.values[0]} to {losing.values[-1]}"
        return ", ".join(losing.values)

    return "; ".join(f"{values(each)} ({', '.join(each.outcomes)})" for each in curve.losing)


def generation_line(search: Search, seconds: float) -> str:
    """The counts are of all generations so far."""
    best = " ".join(f"{name}={value}" for name, value in search.best().items())
    return (
        f"Generation {search.generations}: {counted(len(search.tried), 'candidate')}, "
        f"{search.played:,} games, {seconds:,.0f} s. Best so far: {best}"
    )


def tuning_text(tuning: Tuning, page: str) -> str:
    has_losing = any(curve.losing for curve in tuning.curves)
    rows = [
        ["parameter", "start", "tuned", "worst value", "loses games at" if has_losing else ""],
        *(
            [c.parameter.name, c.start or "default", c.best, percent_more(c.effect), losing_text(c)]
            for c in tuning.curves
        ),
    ]
    strategies = {"Start": tuning.start_strategy, "Winner": tuning.strategy}
    if tuning.verdict != "better":
        strategies = {"Tried": tuning.strategy, "Keep": tuning.start_strategy}
    lines = [
        headline(tuning),
        "",
        table(measured_rows(tuning)),
        "",
        *measured_lines(tuning),
        "",
        table(rows, left={0, 4}),
        "",
        "worst value: the estimated extra queries at the worst value that still wins its games",
        printable(f"Charts in {page}"),
        "",
        *(printable(f"{label + ':':8}{shlex.quote(spec)}") for label, spec in strategies.items()),
    ]
    return "\n".join(lines)


def tuning_json(tuning: Tuning) -> str:
    keys = "verdict", "recommended", *vars(tuning), "effects", "losing_values"
    return json_text({key: getattr(tuning, key) for key in keys if key != "curves"})
