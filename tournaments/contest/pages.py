"""The pages of `maze export standings`. A template gets only what its readers may see."""

from collections.abc import Callable
from dataclasses import replace

from markupsafe import Markup

from mazekit.errors import plain_output
from mazekit.players.hosting.stderr import abridged
from mazekit.tournaments.analysis.standing import ShownColumn
from mazekit.tournaments.contest.grades import Grade, Gradebook, grade_columns, lead
from mazekit.tournaments.ranking.summary import RunSummary
from mazekit.tournaments.ranking.wording import answer, leaderboard_columns, own_result, place
from mazekit.tournaments.review.findings import RunReview
from mazekit.tournaments.review.page import review_section
from mazekit.tournaments.views import gallery, wording
from mazekit.tournaments.views.charts import heat_maps, interval_chart, mean_bars
from mazekit.tournaments.views.rendering import render

MARK = Markup("<!-- maze export standings -->")
"""A later export replaces only the pages that have it."""

_LONGEST_OUTPUT = 20_000
_MOST_CAUSES = 10


def public_page(book: Gradebook, title: str, shows_names: bool) -> str:
    if book.has_students:
        return _points_page(book, title, shows_names)
    summary = book.summary
    columns, losses = leaderboard_columns(summary), summary.losses
    if losses:
        lost = [wording.ways_lost(losses[n]) if n in losses else "" for n in summary.entrants]
        columns.append(ShownColumn("lost games", lost))
    winners = [standing for standing in summary.standings if standing.solved]
    return render(
        "standings.html",
        **_shared(summary, title),
        answer=answer(summary)[0],
        columns=columns,
        ways={way for own in losses.values() for way in wording.loss_counts(own)},
        means=interval_chart(mean_bars(winners, summary.results.plan.limits)),
        heat_maps=heat_maps(summary.tables, [standing.strategy for standing in winners]),
    )


def _points_page(book: Gradebook, title: str, shows_names: bool) -> str:
    """It does not tell whose entry could not run."""
    grades = [grade for grade in book.grades if grade.standing]
    if not shows_names:
        grades = [replace(grade, name=grade.alias or grade.name) for grade in grades]
    return render(
        "points.html",
        **_shared(book.summary, title),
        answer=lead(grades),
        columns=grade_columns(grades),
        rule=book.scale.rule,
        shows_names=shows_names,
        has_yardsticks=not all(grade.student for grade in grades),
    )


def feedback_page(
    book: Gradebook,
    grade: Grade,
    title: str,
    shows_names: bool,
    review: RunReview | None,
    hide: Callable[[str], str],
) -> str:
    """`hide` takes secrets out of what the entrant's code and its compiler printed."""
    summary, name, standing, student = book.summary, grade.name, grade.standing, grade.student

    def as_printed(output: str) -> str:
        return abridged(plain_output(hide(output)), None, _LONGEST_OUTPUT)

    about = {
        **_shared(summary, title),
        "grade": grade,
        "rule": book.scale.rule,
        "shows_names": shows_names,
        "ranked": sum(bool(each.rank) for each in book.grades),
        "notes": [hide(note) for note in student.own_notes()] if student else [],
        "failure": as_printed(student.versions[-1].output) if student else "",
    }
    if not standing:
        return gallery.page_with_games("feedback.html", {}, **about)
    results, entrant = summary.results, summary.entrants[name]
    usage, losses = summary.usage.get(name), summary.losses.get(name)
    submission = results.plan.entrants[entrant].submission

    def private(game: gallery.ShownGame) -> gallery.ShownGame:
        end = game.result
        end = replace(end, message=hide(end.message), stderr=hide(end.stderr))
        return game._replace(result=end, cause=hide(game.cause))

    lost = list(map(private, gallery.lost_games(results, entrant, _MOST_CAUSES)))
    slowest = list(map(private, gallery.slowest_games(results, entrant, usage))) if usage else []
    html, excerpts = review_section(review, results, entrant) if review else ("", {})
    return gallery.page_with_games(
        "feedback.html",
        excerpts | gallery.excerpts_of(results, [lost, slowest], names_seed=False),
        **about,
        answer=list(own_result(standing, losses, results.plan)),
        place="" if book.has_students else place(summary, standing),
        build_output=as_printed(submission.build_output) if submission else "",
        losses=losses,
        ways=wording.loss_counts(losses) if losses else (),
        lost_games=lost,
        usage=usage,
        slowest_games=slowest,
        heat_maps=heat_maps({name: summary.tables[name]}, [name] if standing.solved else []),
        review=html,
    )


def _shared(summary: RunSummary, title: str) -> dict[str, object]:
    plan = summary.results.plan
    return {
        "mark": MARK,
        "title": title,
        "games_played": wording.games_played(plan),
        "limits": plan.limits,
        "wording": wording,
    }
