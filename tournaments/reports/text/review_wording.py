"""A review in words, for the terminal and the pages alike."""

from mazekit.game.words import COINS, DICE
from mazekit.strategies.evaluation.results import GameEvaluation
from mazekit.tournaments.reports.wording import amount, interval
from mazekit.tournaments.review.decisions import ESTIMATE_NOISE, Mistake
from mazekit.tournaments.review.findings import Example, LoopExample, MistakeKind, RunReview
from mazekit.tournaments.review.situations import SPLITS

DESCRIPTIONS = {
    "coin1": "moved instead of building",
    "coin2": "built instead of moving",
    "slide-die": "took the worse die for SLIDE",
    "ram-die": "took the worse die for RAM",
    "place-die": "took the worse die for PLACE",
    "remove-die": "took the worse die for REMOVE",
}

CHOICES = [
    f"{coin}, then {first} for {coin.actions[0]} and {second} for {coin.actions[1]}"
    for coin in COINS
    for second in DICE
    for first in DICE
]
"""By `decisions.best_choices`."""

_ESTIMATE = "the champion's estimate"
_NOISE = (
    f"A choice that loses under {ESTIMATE_NOISE:.0%} of the expected queries is within its noise."
)
_IN_LOOPS = SPLITS["loop"][1]
_SHOWN_ONLY_IF_MET = "win", "loop"


def judge_name(exact: bool) -> str:
    return "exact values" if exact else _ESTIMATE


def mistake_text(mistake: Mistake) -> str:
    return f"{DESCRIPTIONS[mistake.kind]}: {choice_text(mistake)}"


def choice_text(mistake: Mistake | Example) -> str:
    better, chosen = amount(mistake.expected), amount(mistake.expected + mistake.cost)
    return f"{mistake.chosen} leaves {chosen} expected queries, and {mistake.better} {better}"


def account(evaluation: GameEvaluation, mistakes: list[Mistake], played: int) -> list[str]:
    """Lines that add up to the queries that were judged."""
    cost, luck = sum(mistake.cost for mistake in mistakes), float(evaluation.luck.sum())
    parts = [
        (cost, f"in {len(mistakes):,} {'mistake' if len(mistakes) == 1 else 'mistakes'}"),
        (float(evaluation.cost.sum()) - cost, "in choices within the noise"),
        (-luck, "good luck" if luck > 0 else "bad luck"),
        (float(evaluation.revision.sum()), "revisions of the estimate"),
        (-evaluation.remaining, "still to come"),
    ]
    shown = [part for place, part in enumerate(parts) if place in (0, 2) or abs(part[0]) >= 0.05]
    total = "played" if evaluation.queries == played else f"reviewed, the first of {played:,}"
    return [
        f"{amount(evaluation.start)} expected at the start, by {judge_name(evaluation.exact)}",
        *(f"{'-' if value < 0 else '+'}{amount(abs(value))} {what}" for value, what in shown),
        f"={evaluation.queries:,} queries {total}",
    ]


def loop_text(first: int, queries: int, positions: int) -> str:
    places = "1 position" if positions == 1 else f"{positions:,} positions"
    return f"a loop of {queries:,} queries in {places}, from query {first:,}"


def loop_example_text(loop: LoopExample) -> str:
    text = loop_text(loop.query, loop.queries, loop.positions)
    return f"{loop.board}, repeat {loop.repeat}: {text}"


def score(review: RunReview) -> str:
    value, low, high = review.adjusted
    lost = review.games - review.solved
    return (
        f"Mean {amount(review.mean_queries)} queries in {review.games:,} games"
        + (f", {lost:,} of them lost" if lost else "")
        + f"; with luck taken off, {amount(value)} (95% interval: {interval(low, high)})."
    )


def headline(review: RunReview) -> str:
    if review.charged_per_game > review.mistakes_per_game:
        return (
            f"Dearest: {amount(review.charged_per_game)} queries a game are charged for crashes, "
            "time-outs and protocol errors. See failures.txt."
        )
    if not review.mistakes:
        return "No mistake was found."
    kind = review.mistakes[0]
    sides = kind.splits["distance"]
    if (in_loops := kind.splits["loop"][_IN_LOOPS]) > kind.queries_per_game / 2:
        sides = {_IN_LOOPS: in_loops}
    side, cost = max(sides.items(), key=lambda item: item[1])
    return f"Dearest: {amount(cost)} queries a game: {kind.description}, {side}."


def split_lines(kind: MistakeKind) -> list[str]:
    lines = []
    for split, sides in kind.splits.items():
        if split in _SHOWN_ONLY_IF_MET:
            met = SPLITS[split][1]
            lines += [f"{amount(sides[met])} {met}"] * (sides[met] >= 0.05)
        elif len(sides) > 1:
            ranked = sorted(sides.items(), key=lambda side: -side[1])
            lines.append(", ".join(f"{amount(cost)} {side}" for side, cost in ranked))
    return lines


def loops_summary(review: RunReview) -> str:
    loops = review.loops
    return (
        f"{loops.games:,} of the {review.reviewed_games:,} games reviewed went round in a loop, "
        f"reaching no new position. Loops took {amount(loops.queries_per_game)} queries a game."
    )


def caveats(review: RunReview) -> list[str]:
    """How far the figures can be trusted."""
    exact, games, gap = review.exact_games, review.reviewed_games, review.measured_gap
    if exact == games:
        judge, reference = "exact values, from the solved tables.", "the optimum"
    elif exact:
        judge = f"exact values in {exact:,} games, and {_ESTIMATE} in {games - exact:,}. {_NOISE}"
        reference = "the optimum, or else the champion with the same dice,"
    else:
        judge, reference = f"{_ESTIMATE}. {_NOISE}", "the champion with the same dice"
    total = f"The mistakes add up to {amount(review.mistakes_per_game)} queries a game"
    if review.within_noise_per_game >= 0.05:
        total += f", and choices within the noise to {amount(review.within_noise_per_game)} more"
    lines = [
        f"Judged by {judge}",
        f"{total}.",
        f"The measured gap to {reference} is {amount(gap.value)} "
        f"(95% interval: {interval(gap.low, gap.high)}).",
    ]
    if exact < games:
        lines.append("The estimate overstates mistakes on sparse boards.")
    if review.charged_per_game:
        lines.append(
            f"{amount(review.charged_per_game)} queries a game were never played, but charged for "
            "crashes, time-outs and protocol errors."
        )
    if games < review.games:
        lines.append(
            f"A sample: {games:,} of the {review.games:,} games were reviewed and scaled up, and "
            "luck is taken off only those. A larger --budget reviews more."
        )
    if review.reviewed_queries < review.played_queries:
        lines.append(
            f"Long games were sampled and scaled up: {review.reviewed_queries:,} of "
            f"{review.played_queries:,} queries were judged."
        )
    return lines
