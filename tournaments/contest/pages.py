"""The pages of `maze export standings`. A template gets only what its readers may see."""

from collections.abc import Callable
from dataclasses import replace

from markupsafe import Markup

from mazekit.errors import printable
from mazekit.players.hosting.stderr import abridged
from mazekit.tournaments.analysis.standing import ShownColumn
from mazekit.tournaments.ranking.summary import RunSummary
from mazekit.tournaments.ranking.wording import answer, leaderboard_columns, own_result, place
from mazekit.tournaments.review.findings import RunReview
from mazekit.tournaments.review.page import review_section
from mazekit.tournaments.views import examples, wording
from mazekit.tournaments.views.charts import interval_chart, mean_bars
from mazekit.tournaments.views.gallery import page_with_games
from mazekit.tournaments.views.heat_maps import heat_maps
from mazekit.tournaments.views.rendering import render

MARK = Markup("<!-- maze export standings -->")
"""A later export replaces only the pages that have it."""

_LONGEST_BUILD_OUTPUT = 20_000
_MOST_CAUSES = 10


def public_page(summary: RunSummary, title: str) -> str:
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


def feedback_page(
    summary: RunSummary, name: str, title: str, review: RunReview | None, hide: Callable[[str], str]
) -> str:
    """`hide` takes secrets out of what the entrant's code and its compiler printed."""
    results, entrant = summary.results, summary.entrants[name]
    standing = next(line for line in summary.standings if line.strategy == name)
    usage, losses = summary.usage.get(name), summary.losses.get(name)
    submission = results.plan.entrants[entrant].submission

    def private(games: list[examples.ShownGame]) -> list[examples.ShownGame]:
        ends = (
            replace(game.result, message=hide(game.result.message), stderr=hide(game.result.stderr))
            for game in games
        )
        return [
            game._replace(result=end, cause=hide(game.cause))
            for game, end in zip(games, ends, strict=True)
        ]

    lost = private(examples.lost_games(results, entrant, _MOST_CAUSES))
    slowest = private(examples.slowest_games(results, entrant, usage)) if usage else []
    opened = examples.in_turns([lost, slowest])
    html, excerpts = review_section(review, results, entrant, True) if review else ("", [])
    build_output = printable(hide(submission.build_output)) if submission else None
    return page_with_games(
        "feedback.html",
        [*excerpts, *examples.excerpts_of(results, opened, names_seed=False)],
        **_shared(summary, title),
        name=name,
        answer=list(own_result(standing, losses, results.plan)),
        place=place(summary, standing),
        build_output=build_output and abridged(build_output, None, _LONGEST_BUILD_OUTPUT),
        losses=losses,
        ways=wording.loss_counts(losses) if losses else (),
        lost_games=lost,
        usage=usage,
        slowest_games=slowest,
        game_numbers={game: number for number, game in enumerate(opened, len(excerpts))},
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
