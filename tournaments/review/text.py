"""Reviews in the terminal."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import chain

from mazekit.errors import plain_output, printable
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
from mazekit.tournaments.review.game import GameReview
from mazekit.tournaments.review.position_text import LEGEND, drawing_of

_MOST_MOVES_LISTED = 2000
_DEAREST_LISTED = 3
_LOOPS_LISTED = 3
_KINDS_LISTED = _EXAMPLES_LISTED = 2
_STDERR_LINES = 10
_WIDTH = 100
_CONTINUE = "With --continue-with STRATEGY, a command shows what another version does there."


def run_review_text(review: RunReview, shows_all: bool = False) -> str:
    """Lost games and loops, and then the dearest kinds of mistake, or all."""
    headline = wording.headline(review)
    parts = [printable(f"Review of {review.strategy}\n{headline}\n{wording.score(review)}")]
    most = None if shows_all else _EXAMPLES_LISTED
    parts += [_faults_text(kind, shows_all) for kind in review.faults]
    if review.runaways:
        games = [(wording.runaway_text(game), game.command) for game in review.runaways[:most]]
        parts.append(_section("Games that took far longer than usual", chain(*games)))
    if review.loops.games:
        summary = wording.loops_summary(review)
        games = [(wording.loop_example_text(e), e.command) for e in review.loops.examples[:most]]
        lines = chain(textwrap.wrap(summary, _WIDTH) if summary != headline else [], *games)
        parts.append(_section("Loops, in which a game reaches no new position", lines))
    kinds = review.mistakes if shows_all else review.mistakes[:_KINDS_LISTED]
    if kinds and shows_all:
        parts.append(_kinds_table(kinds))
    parts += [_kind_text(kind, shows_all) for kind in kinds]
    return "\n\n".join([*parts, _notes(review, shows_all)])


def _notes(review: RunReview, shows_all: bool) -> str:
    notes = [f"In the pictures: {LEGEND}."] if review.mistakes else []
    notes += wording.caveats(review, is_brief=not shows_all)
    if review.reviewed_games < review.games:
        notes.append("A larger --budget reviews more.")
    if shows_all:
        return "\n".join(textwrap.fill(note, _WIDTH) for note in [*notes, _CONTINUE])
    if len(review.mistakes) > _KINDS_LISTED:
        notes.append(f"With --all, it shows all {len(review.mistakes)} kinds of mistake.")
    return textwrap.fill(" ".join(notes), _WIDTH, break_on_hyphens=False)


def _section(heading: str, lines: Iterable[str]) -> str:
    return styled(heading, bold=True) + "\n" + textwrap.indent(printable("\n".join(lines)), "  ")


def _faults_text(kind: FaultKind, shows_all: bool) -> str:
    lines = []
    for example in kind.examples:
        lines.append(wording.fault_text(example))
        if shows_all:
            written = abridged(plain_output(example.stderr).strip("\n"), _STDERR_LINES)
            lines += [f"| {line}" for line in written.splitlines()]
        lines.append(example.command)
    return _section(wording.fault_heading(kind), lines)


def _kinds_table(kinds: list[MistakeKind]) -> str:
    rows = [("queries a game", "times a game", "within noise", "mistake")]
    for kind in kinds:
        figures = kind.queries_per_game, kind.times_per_game, kind.within_noise_per_game
        cost, times, close = map(amount, figures)
        rows.append((cost, times, close, kind.description))
    return table(rows, left=(3,))


def _kind_text(kind: MistakeKind, shows_all: bool) -> str:
    lines = wording.split_lines(kind) if shows_all else [wording.dearest_sides(kind)]
    for example in kind.examples[:1]:
        lines += [f"  {line}" for line in example.drawing]
        lines += [f"It chose {example.chosen}. {wording.choice_text(example)}.", example.command]
    return _section(wording.kind_heading(kind), lines)


def game_review_text(review: GameReview) -> str:
    dearest = review.dearest(_DEAREST_LISTED)
    loops = sorted(review.loops, key=lambda loop: -loop.queries)[:_LOOPS_LISTED]
    summary = [
        wording.game_summary(review),
        *(f"Query {mistake.query}: {wording.mistake_text(mistake)}." for mistake in dearest),
        *(f"There is {wording.loop_text(loop)}." for loop in loops),
    ]
    account = table(wording.account_lines(review), left=(1,), is_plain=True)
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
            " and ".join(mistake.better for mistake in review.mistakes_of(move.query - 1)),
        )
        for move in review.moves(range(min(review.reviewed, _MOST_MOVES_LISTED)))
    ]
    header = "query", "pawn", "coin", "die", "expected", "cost", "luck", "better"
    text = table([header, *rows], left=(1, 2, 3, 7))
    if len(rows) < review.reviewed:
        text += f"\n... and {review.reviewed - len(rows):,} more, which `maze review --json` lists"
    return text


def query_text(query: int, games: Sequence[tuple[GameReview, Caption]]) -> str:
    """A query, counted from 1, of one game or of one and of another that took over there."""
    parts = [_position_text(games[0][0], query)]
    roles = "The original game", "With the same dice"
    for (review, caption), role in zip(games, roles, strict=False):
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
    loops = [loop for loop in review.loops if query - 1 in loop.span]
    mistakes = [f"Mistake: {wording.mistake_text(each)}." for each in review.mistakes_of(query - 1)]
    rolls = f"{move.coin}, which gave {move.action}, and {move.die}, which gave {move.direction}"
    return [
        f"Played {rolls}: luck {move.luck:+z.1f}.",
        *(mistakes or ["No mistake."]),
        *(f"There is {wording.loop_text(loop)}." for loop in loops),
    ]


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
