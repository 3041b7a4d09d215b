"""A duel in words: what the terminal shows, and the sentences that the page shares with it."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from mazekit.errors import counted, printable
from mazekit.game.result import Outcome
from mazekit.terminal import styled
from mazekit.tournaments.analysis.figures import (
    amount,
    percent,
    percent_at_most,
    ratio_with_interval,
)
from mazekit.tournaments.analysis.sequential import LEADER_GAMES, games_to_rule_out
from mazekit.tournaments.duel.result import Duel, DuelGame

LUCK_MEANING = "Luck-adjusted: with the dice's help and harm taken out; the same mean, less noise."


def duel_text(duel: Duel, resuming: Sequence[str], report: Path | None) -> str:
    verdict = styled(printable(str(duel)), bold=True)
    if duel.same_version:
        return verdict + printable(_about_head(duel))
    alarms = "".join(f"{alarm(duel, game)}\n  replay: {game.replay}\n" for game in duel.worst_games)
    pointers = [f"Report: {report}"] if report else []
    if duel.obstacle != "interrupted":  # which has its own advice
        pointers += [f"{aim}: {words}" for aim, words in advice(duel, str(duel.run), resuming)]
    lines = _details(duel)
    if duel.title:
        lines += ["", duel.title.text]
    if pointers:
        lines += ["", *pointers]
    return printable(alarms) + verdict + "".join(f"\n{printable(line)}" for line in lines)


def progress_line(duel: Duel, seconds_left: float | None) -> str:
    line = f"{duel.games:>7,} games: A / B {ratio_with_interval(duel.ratio)}; {duel.standing}"
    if any(duel.lost):
        line += f"; games lost: A {duel.lost.a:,}, B {duel.lost.b:,}"
    if seconds_left is None:
        return line
    wait = f"{seconds_left / 60:,.0f} min" if seconds_left > 90 else f"{max(1, seconds_left):.0f} s"
    if duel.lead == "undecided":
        return f"{line}; perhaps {wait} left"
    return f"{line}; about {wait} left, to look for rare losses"


def alarm(duel: Duel, game: DuelGame) -> str:
    """Of one of the `worst_games`."""
    if game.outcome is Outcome.SOLVED:
        return f"{game.strategy} ran away on {game.board}: {game.message}."
    lost = duel.lost.a if game.strategy == duel.a else duel.lost.b
    example = "for one " if lost > 1 else ""
    return (
        f"{game.strategy} reached the query limit in {counted(lost, 'game')}, "
        f"{example}on {game.board}."
    )


def ratio_line(duel: Duel) -> str:
    ratio = ratio_with_interval(duel.ratio)
    return f"A / B by the {duel.measure}: {ratio}, after {counted(duel.games, 'game')} each"


def loss_line(duel: Duel) -> str:
    assert duel.loss_rate
    if duel.obstacle == "no_wins":
        return "Every game reached the query limit; a higher --max-queries may let them win."
    if 2 * min(duel.lost) > duel.games:
        return "Both lost most games, so the ratio says more of --max-queries than of them."
    if duel.max_loss_rate and duel.verdict in ("a", "equal"):
        return f"A is shown to lose under {percent(duel.max_loss_rate)} of its games."
    letter, rate = ("B", duel.loss_rate.b) if duel.lead == "b" else ("A", duel.loss_rate.a)
    most = percent_at_most(rate.high or 1)
    doubt = f"Not ruled out: that {letter} loses up to {most} of its games."
    if duel.leader_games > duel.games:
        return f"{letter} played on alone, and lost none of {duel.leader_games:,} games. {doubt}"
    return doubt


def advice(duel: Duel, run: str, resuming: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Aims and their commands. `resuming` is the one that goes on with the duel in `run`."""
    if duel.obstacle in ("minutes", "interrupted"):
        yield "To go on", shlex.join(resuming)
    elif duel.obstacle in ("max_games", "loss_rate_not_shown"):
        needed = games_to_rule_out(duel.max_loss_rate) if duel.max_loss_rate else LEADER_GAMES
        games = max(4 * duel.games, 2 * needed)
        yield "To go on", shlex.join([*resuming, "--max-games", str(games)])
    elif duel.obstacle not in ("failure", "no_wins"):
        folder = f"./{run}" if run.startswith("-") else run
        luck = ["--luck"] if duel.luck else []
        yield "Where they differ", shlex.join(["maze", "compare", folder, *luck])


def _about_head(duel: Duel) -> str:
    if not duel.b.endswith("@HEAD"):
        return ""
    file = duel.b.removesuffix("@HEAD")
    return (
        "\nIn a fresh checkout, as in CI, HEAD is the new version. "
        f"For the old one, run `git fetch origin main` and name {file}@FETCH_HEAD."
    )


def _details(duel: Duel) -> list[str]:
    if duel.failure:
        told = duel.failure.message, duel.failure.place, f"replay: {duel.failure.replay}"
        return [f"  {line}" for line in told if line]
    if not duel.queries:
        return []
    lines = [""]
    sides = zip("AB", (duel.a, duel.b), duel.queries, duel.lost, strict=True)
    for letter, name, queries, lost in sides:
        losses = f"lost {lost:,} of {counted(duel.games, 'game')} to the query limit"
        lines.append(f"{letter}: {name}, {duel.measure} {amount(queries)} queries, {losses}")
    lines += [ratio_line(duel), loss_line(duel)]
    return [*lines, LUCK_MEANING] if duel.luck else lines
