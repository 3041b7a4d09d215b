"""Reviews in the terminal."""

import textwrap

from mazekit.errors import printable
from mazekit.game.state import State
from mazekit.game.words import ACTION_INDEX, COINS, DICE, Action
from mazekit.strategies.evaluation.results import Numbers, coin_means, die_means
from mazekit.terminal import styled, table
from mazekit.tournaments.reports.text import review_wording as wording
from mazekit.tournaments.reports.text.position import LEGEND, drawing_of
from mazekit.tournaments.reports.wording import amount
from mazekit.tournaments.review.decisions import EVALUATOR, best_choices
from mazekit.tournaments.review.findings import MistakeKind, RunReview
from mazekit.tournaments.review.game import GameReview

_MOST_MOVES_LISTED = 2000
_DEAREST_LISTED = 3
_WIDTH = 100


def run_review_text(review: RunReview) -> str:
    """The details come first, so that a terminal is left showing the summary."""
    parts = [printable(f"Review of {review.strategy}"), *map(_kind_text, review.mistakes)]
    if review.mistakes:
        parts[0] += f"\nIn the pictures: {LEGEND}"
    if review.loops.games:
        parts.append(_loops_text(review))
    if review.mistakes:
        parts.append(_kinds_table(review.mistakes))
    lines = [wording.headline(review), wording.score(review), *wording.caveats(review)]
    return "\n\n".join([*parts, "\n".join(textwrap.fill(line, _WIDTH) for line in lines)])


def _kinds_table(kinds: list[MistakeKind]) -> str:
    rows = [("queries a game", "times a game", "within noise", "mistake")]
    for kind in kinds:
        cost, times, close = kind.queries_per_game, kind.times_per_game, kind.within_noise_per_game
        rows.append((amount(cost), amount(times), amount(close), kind.description))
    return table(rows, left=(3,))


def _loops_text(review: RunReview) -> str:
    lines = [textwrap.fill(wording.loops_summary(review), _WIDTH)]
    for loop in review.loops.examples:
        lines += [f"  {wording.loop_example_text(loop)}", f"  {loop.command}"]
    return printable("\n".join(lines))


def _kind_text(kind: MistakeKind) -> str:
    lines = wording.split_lines(kind)
    for example in kind.examples[:1]:
        lines += ["", *(f"  {line}" for line in example.drawing)]
        lines += [f"It chose {example.chosen}. {wording.choice_text(example)}.", example.command]
    heading = f"{amount(kind.queries_per_game)} queries a game: {kind.description}"
    return styled(heading, bold=True) + "\n" + textwrap.indent(printable("\n".join(lines)), "  ")


def game_review_text(review: GameReview) -> str:
    dearest = sorted(review.mistakes, key=lambda mistake: -mistake.cost)[:_DEAREST_LISTED]
    notes = [f"Query {m.query}: {wording.mistake_text(m)}." for m in dearest]
    figures = [line.split(" ", 1) for line in review.account()]
    widest = max(len(figure) for figure, _ in figures)
    account = "\n".join(f"{figure:>{widest}}  {words}" for figure, words in figures)
    parts = _moves_table(review), "\n".join([*notes, *review.loop_notes()]), account
    return "\n\n".join(filter(None, parts))


def _moves_table(review: GameReview) -> str:
    better: dict[int, list[str]] = {}
    for mistake in review.mistakes:
        better.setdefault(mistake.query, []).append(mistake.better)
    rows = [
        (
            str(move["query"]),
            "{} {}".format(*move["pawn"]),
            "{coin} {action}".format(**move),
            "{die} {direction}".format(**move),
            amount(move["expected"]),
            f"{move['cost']:.1f}",
            f"{move['luck']:+z.1f}",
            " and ".join(better.get(move["query"], ())),
        )
        for move in review.moves[:_MOST_MOVES_LISTED]
    ]
    header = "query", "pawn", "coin", "die", "expected", "cost", "luck", "better"
    text = table([header, *rows], left=(1, 2, 3, 7))
    if unlisted := len(review.moves) - len(rows):
        text += f"\n... and {unlisted:,} more, which `maze review --json` lists"
    return text


def query_text(review: GameReview, query: int) -> str:
    """The position before a query, counted from 1, and what was made of it."""
    evaluation, at = review.decisions.evaluation, query - 1
    played = "Played {coin}, which gave {action}, and {die}, which gave {direction}"
    return "\n".join(
        [
            f"Before query {query} ({LEGEND}):",
            *drawing_of(review.trace.state_before(at), most_cells=40),
            "",
            _advice(evaluation.outcomes[at], evaluation.exact),
            (played + ": cost {cost:.1f}, luck {luck:+z.1f}.").format(**review.moves[at]),
            *(f"Mistake: {wording.mistake_text(m)}." for m in review.mistakes if m.query == query),
            *review.loop_notes(query),
        ]
    )


def hint_text(state: State, action: Action | None) -> str:
    """For the coin, or for the die once the action is known."""
    position = EVALUATOR.position(state)
    if action is None:
        return _advice(position.outcomes, position.exact)
    worths = die_means(position.outcomes)[ACTION_INDEX[action]]
    figures = " and ".join(f"{amount(worths[at])} with {die}" for at, die in enumerate(DICE))
    judge = wording.judge_name(position.exact)
    return f"Best for {action}: {DICE[worths.argmin()]}. Expected queries, by {judge}: {figures}."


def _advice(outcomes: Numbers, exact: bool) -> str:
    """What each choice is worth, and the best."""
    dice = die_means(outcomes)
    rows = [("coin", "", "action", *DICE)]
    for coin, worth in zip(COINS, coin_means(dice.min(axis=-1)), strict=True):
        for start, action in zip([(coin, amount(worth)), ("", "")], coin.actions, strict=True):
            rows.append((*start, action, *map(amount, dice[ACTION_INDEX[action]])))
    best = wording.CHOICES[best_choices(outcomes[None])[0]]
    heading = f"Expected queries, by {wording.judge_name(exact)}:"
    return f"{heading}\n{table(rows, left=(0, 2))}\nBest: {best}."
