"""A review in words, for the terminal and the pages alike."""

from mazekit.errors import counted
from mazekit.game.words import COINS, DICE
from mazekit.tournaments.analysis.figures import amount, interval
from mazekit.tournaments.review.decisions import DESCRIPTIONS, ESTIMATE_NOISE, SPLITS, Mistake
from mazekit.tournaments.review.findings import (
    FaultExample,
    FaultKind,
    LoopExample,
    MistakeKind,
    RunawayExample,
    RunReview,
)
from mazekit.tournaments.review.game import GameReview
from mazekit.tournaments.review.loops import TOO_LONG_FOR_LUCK, Loop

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
_ROUNDS_TO_ZERO = 0.05
_NOTABLE_SHARE = 0.02


def judge_name(exact: bool) -> str:
    return "exact values" if exact else _ESTIMATE


def mistake_text(mistake: Mistake) -> str:
    return f"{DESCRIPTIONS[mistake.kind]}: {choice_text(mistake)}"


def choice_text(mistake: Mistake) -> str:
    better, chosen = amount(mistake.expected), amount(mistake.expected_as_chosen)
    return f"{mistake.chosen} leaves {chosen} expected queries, and {mistake.better} {better}"


def game_summary(review: GameReview) -> str:
    judge, count = judge_name(review.exact), review.mistake_count
    first = counted(review.reviewed, "query", "queries")
    part = f" in the first {first}" if review.reviewed < review.played else ""
    if not count:
        return f"No mistake{part}, by {judge}."
    cost = amount(review.account.in_mistakes)
    return f"{counted(count, 'mistake')}{part} cost {cost} queries, by {judge}."


def account_lines(review: GameReview) -> list[tuple[str, str]]:
    """Figures that add up to the queries that were judged, each with what it is."""
    account = review.account
    revision = (
        "in setbacks beyond the queries played"
        if review.exact
        else "corrections that the estimate made to itself on the way"
    )
    always = [
        (account.in_mistakes, f"in {counted(review.mistake_count, 'mistake')}"),
        (-account.luck, "good luck" if account.luck > 0 else "bad luck"),
    ]
    if_any = [
        (account.within_noise, "in choices within the noise"),
        (account.revision, revision),
        (-account.remaining, "still to come"),
    ]
    parts = always + [part for part in if_any if abs(part[0]) >= _ROUNDS_TO_ZERO]
    is_whole = review.reviewed == review.played
    total = "played" if is_whole else f"reviewed, the first of {review.played:,}"
    unit = "query" if review.reviewed == 1 else "queries"
    return [
        (amount(account.expected), "expected at the start"),
        *((f"{'-' if value < 0 else '+'}{amount(abs(value))}", what) for value, what in parts),
        (f"={review.reviewed:,}", f"{unit} {total}"),
    ]


def loop_text(loop: Loop) -> str:
    places = counted(loop.positions, "position")
    return f"a loop of {loop.queries:,} queries in {places}, from query {loop.query:,}"


def loop_example_text(example: LoopExample) -> str:
    return f"{example.board}, repeat {example.repeat}: {loop_text(example)}"


def runaway_text(example: RunawayExample) -> str:
    return f"{example.board}, repeat {example.repeat} took {example.queries:,} queries"


def fault_text(example: FaultExample) -> str:
    return f"{counted(example.games, 'game')}: {example.cause}"


def score(review: RunReview) -> str:
    value, low, high = review.adjusted
    lost = review.games - review.solved
    return (
        f"Mean {amount(review.mean_queries)} queries in {counted(review.games, 'game')}"
        + (f", {lost:,} of them lost" if lost else "")
        + f"; adjusted for luck, {amount(value)}{_with_interval(low, high)}."
    )


def _with_interval(low: float | None, high: float | None) -> str:
    return "" if low is None else f" (95% interval: {interval(low, high)})"


def headline(review: RunReview) -> str:
    """Bugs come before mistakes: they are easier to mend, and a mean hides how bad they can get."""
    if review.charged_per_game > review.mistakes_per_game:
        counts = " and ".join(f"{kind.games:,} {kind.outcome}" for kind in review.faults)
        return (
            f"Dearest: {amount(review.charged_per_game)} queries a game are charged for lost "
            f"games ({counts}). One of them: {review.faults[0].examples[0].cause}"
        )
    if review.runaways:
        return f"A game ran away: {runaway_text(review.runaways[0])}."
    is_long = any(loop.queries >= TOO_LONG_FOR_LUCK for loop in review.loops.examples)
    if is_long or review.loops.queries_per_game > _NOTABLE_SHARE * review.mean_queries:
        return loops_summary(review)
    if not review.mistakes:
        return "No mistake was found."
    kind = review.mistakes[0]
    side, cost = max(kind.splits["distance"].items(), key=lambda item: item[1])
    total, part = amount(kind.queries_per_game), amount(cost)
    where = f"all {side}" if part == total else f"{part} of them {side}"
    return f"Dearest: {total} queries a game: {kind.description} ({where})."


def fault_heading(kind: FaultKind) -> str:
    return f"{counted(kind.games, 'game')} lost: {kind.outcome}"


def kind_heading(kind: MistakeKind) -> str:
    return f"{amount(kind.queries_per_game)} queries a game: {kind.description}"


def split_lines(kind: MistakeKind) -> list[str]:
    lines = []
    for split, sides in kind.splits.items():
        if split in _SHOWN_ONLY_IF_MET:
            met = SPLITS[split][1]
            if sides[met] >= _ROUNDS_TO_ZERO:
                lines.append(f"{amount(sides[met])} {met}")
        elif len(sides) > 1:
            ranked = sorted(sides.items(), key=lambda side: -side[1])
            lines.append(", ".join(f"{amount(cost)} {side}" for side, cost in ranked))
    return lines


def dearest_sides(kind: MistakeKind) -> str:
    """Where most of its cost lies, by the splits that say most."""
    splits = (kind.splits[split] for split in ("distance", "crowding", "size"))
    dearest = [max(sides.items(), key=lambda side: side[1]) for sides in splits if len(sides) > 1]
    in_loops = kind.splits["loop"][_IN_LOOPS]
    if in_loops > kind.queries_per_game / 2:
        dearest.insert(0, (_IN_LOOPS, in_loops))
    return "; ".join(f"{amount(cost)} {side}" for side, cost in dearest)


def loops_summary(review: RunReview) -> str:
    loops, worst = review.loops, review.loops.examples[0]
    return (
        f"Loops take {amount(loops.queries_per_game)} queries a game. Of "
        f"{counted(review.reviewed_games, 'game')} reviewed, {loops.games:,} had one; "
        f"the worst looped for {worst.queries_in_loops:,} of its {worst.game_queries:,} queries."
    )


def caveats(review: RunReview, is_brief: bool = False) -> list[str]:
    """How far the figures can be trusted."""
    exact, games, gap = review.exact_games, review.reviewed_games, review.measured_gap
    if exact == games:
        judge, reference = "exact values, from the solved tables.", "the optimum"
    elif exact:
        judge = f"exact values in {counted(exact, 'game')}, and {_ESTIMATE} in {games - exact:,}."
        reference = "the optimum, or else the champion with the same dice,"
    else:
        judge, reference = f"{_ESTIMATE}.", "the champion with the same dice"
    total = f"The mistakes add up to {amount(review.mistakes_per_game)} queries a game"
    if review.within_noise_per_game >= _ROUNDS_TO_ZERO:
        total += f", and choices within the noise to {amount(review.within_noise_per_game)} more"
    lines = [
        f"{total}.",
        f"The measured gap to {reference} is {amount(gap.value)}"
        f"{_with_interval(gap.low, gap.high)}.",
        f"Judged by {judge}",
    ]
    if exact < games and not is_brief:
        lines.append(f"{_NOISE} It overstates mistakes on sparse boards.")
    if review.charged_per_game and not is_brief:
        lines.append(
            f"{amount(review.charged_per_game)} queries a game were never played, but charged for "
            "crashes, time-outs and protocol errors."
        )
    if games < review.games:
        lines.append(
            f"A sample: {games:,} of the {review.games:,} games were reviewed and scaled up, and "
            "only those are adjusted for luck."
        )
    if review.reviewed_queries < review.played_queries and not is_brief:
        lines.append(
            f"Long games were sampled and scaled up: {review.reviewed_queries:,} of "
            f"{review.played_queries:,} queries were judged."
        )
    return lines
