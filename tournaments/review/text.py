"""Reviews in the terminal."""

import textwrap
from collections.abc import Sequence

from mazekit.errors import printable
from mazekit.game.caption import Caption
from mazekit.game.state import State
from mazekit.game.words import ACTION_INDEX, COINS, DICE, Action
from mazekit.players.hosting.stderr import abridged
from mazekit.strategies.evaluation.results import Numbers, coin_means, die_means
from mazekit.terminal import styled, table
from mazekit.tournaments.analysis.figures import amount
from mazekit.tournaments.review import wording
from mazekit.tournaments.review.decisions import EVALUATOR, best_choices
from mazekit.tournaments.review.findings import FaultKind, MistakeKind, RunReview
from mazekit.tournaments.review.game import GameReview, Move
from mazekit.tournaments.review.position_text import LEGEND, drawing_of

_MOST_MOVES_LISTED = 2000
_DEAREST_LISTED = 3
_LOOPS_LISTED = 3
_STDERR_LINES = 10
_WIDTH = 100
_CONTINUE = "With --continue-with STRATEGY, a command shows what another version does there."


def run_review_text(review: RunReview) -> str:
    summary = f"Review of {review.strategy}", wording.headline(review), wording.score(review)
    parts = [printable("\n".join(summary))]
    if review.mistakes:
        parts.append(_kinds_table(review.mistakes))
    parts.append("\n".join(textwrap.fill(line, _WIDTH) for line in wording.caveats(review)))
    parts += [_faults_text(review, kind) for kind in review.faults]
    if review.loops.games:
        parts.append(_loops_text(review))
    if review.mistakes:
        parts += [f"In the pictures: {LEGEND}\n{_CONTINUE}"]
        parts += [_kind_text(review, kind) for kind in review.mistakes]
    return "\n\n".join(parts)


def _faults_text(review: RunReview, kind: FaultKind) -> str:
    lines = []
    for example in kind.examples:
        lines.append(f"{example.board}, repeat {example.repeat}: {example.message}")
        written = abridged(example.stderr.strip("\n"), _STDERR_LINES).splitlines()
        lines += [*(f"| {line}" for line in written), wording.command(review, example)]
    return _section(wording.fault_heading(kind), lines)


def _section(heading: str, lines: list[str]) -> str:
    return styled(heading, bold=True) + "\n" + textwrap.indent(printable("\n".join(lines)), "  ")


def _kinds_table(kinds: list[MistakeKind]) -> str:
    rows = [("queries a game", "times a game", "within noise", "mistake")]
    for kind in kinds:
        cost, times, close = kind.queries_per_game, kind.times_per_game, kind.within_noise_per_game
        rows.append((amount(cost), amount(times), amount(close), kind.description))
    return table(rows, left=(3,))


def _loops_text(review: RunReview) -> str:
    lines = [textwrap.fill(wording.loops_summary(review), _WIDTH)]
    for loop in review.loops.examples:
        lines += [f"  {wording.loop_example_text(loop)}", f"  {wording.command(review, loop)}"]
    return printable("\n".join(lines))


def _kind_text(review: RunReview, kind: MistakeKind) -> str:
    lines = wording.split_lines(kind)
    for example in kind.examples[:1]:
        lines += ["", *(f"  {line}" for line in example.drawing)]
        choice = f"It chose {example.mistake.chosen}. {wording.choice_text(example.mistake)}."
        lines += [choice, wording.command(review, example)]
    return _section(f"{amount(kind.queries_per_game)} queries a game: {kind.description}", lines)


def game_review_text(review: GameReview) -> str:
    dearest = review.dearest(_DEAREST_LISTED)
    loops = sorted(review.loops, key=lambda loop: -loop.queries)[:_LOOPS_LISTED]
    summary = [
        wording.game_summary(review),
        *(f"Query {mistake.query}: {wording.mistake_text(mistake)}." for mistake in dearest),
        *(f"There is {wording.loop_text(loop)}." for loop in loops),
    ]
    figures = wording.account_lines(review)
    widest = max(len(figure) for figure, _ in figures)
    account = "\n".join(f"{figure:>{widest}}  {words}" for figure, words in figures)
    return "\n\n".join(["\n".join(summary), account, _moves_table(review)])


def _moves_table(review: GameReview) -> str:
    rows = [
        (
            str(move.query),
            "{} {}".format(*move.pawn),
            f"{move.coin} {move.action}",
            f"{move.die} {move.direction}",
            amount(move.expected),
            f"{move.cost:.1f}",
            f"{move.luck:+z.1f}",
            " and ".join(mistake.better for mistake in move.mistakes),
        )
        for move in review.moves(range(min(review.reviewed, _MOST_MOVES_LISTED)))
    ]
    header = "query", "pawn", "coin", "die", "expected", "cost", "luck", "better"
    text = table([header, *rows], left=(1, 2, 3, 7))
    if unlisted := review.reviewed - len(rows):
        text += f"\n... and {unlisted:,} more, which `maze review --json` lists"
    return text


def query_text(query: int, games: Sequence[tuple[GameReview, Caption]]) -> str:
    """A query, counted from 1, of one game or of one and of another that took over there."""
    parts = [_position_text(games[0][0], query)]
    for (review, caption), role in zip(
        games, ("The original game", "With the same dice"), strict=False
    ):
        lines = [] if len(games) == 1 else [f"{role}, {caption.player}: {caption.ending}"]
        parts.append(printable("\n".join(lines + _choice_lines(review, query))))
    return "\n\n".join(parts)


def _position_text(review: GameReview, query: int) -> str:
    state = review.trace.state_before(query - 1)
    if query <= review.reviewed:
        outcomes = review.decisions.evaluation.outcomes[query - 1]
    else:
        outcomes = EVALUATOR.position(state).outcomes
    heading = f"Before query {query} ({LEGEND}):"
    drawing = drawing_of(state, most_cells=40)
    return "\n".join([heading, *drawing, "", _advice(outcomes, review.exact)])


def _choice_lines(review: GameReview, query: int) -> list[str]:
    if query > review.reviewed:
        return ["It did not finish this query."]
    (move,) = review.moves(range(query - 1, query))
    loops = [loop for loop in review.loops if loop.first < query <= loop.first + loop.queries]
    return [
        f"Played {_rolls(move)}: luck {move.luck:+z.1f}.",
        *([f"Mistake: {wording.mistake_text(m)}." for m in move.mistakes] or ["No mistake."]),
        *(f"There is {wording.loop_text(loop)}." for loop in loops),
    ]


def _rolls(move: Move) -> str:
    return f"{move.coin}, which gave {move.action}, and {move.die}, which gave {move.direction}"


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
