"""The story of a duel: play a round, look, and stop or play a larger one."""

import math
from dataclasses import replace
from functools import partial

from mazekit.files import write_text
from mazekit.game.result import SOLVED_CODE
from mazekit.tournaments.analysis.figures import percent, ratio_with_interval
from mazekit.tournaments.analysis.leaderboard import ranked_by_duel
from mazekit.tournaments.analysis.metric import scores
from mazekit.tournaments.analysis.sequential import (
    Decision,
    DuelVerdict,
    decision,
    games_to_rule_out,
    loss_rate,
    sequential_test,
)
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign, Values
from mazekit.tournaments.compare.result import group_gaps
from mazekit.tournaments.duel import schedule
from mazekit.tournaments.duel.luck_choice import luck_pays
from mazekit.tournaments.duel.result import BySide, Duel, DuelFailure, Look
from mazekit.tournaments.duel.terms import Terms
from mazekit.tournaments.duel.text import duel_json
from mazekit.tournaments.luck import LuckMeter, are_possible
from mazekit.tournaments.run import ActiveRun
from mazekit.tournaments.views.commands import replay_command

_SIDES = 0, 1


class OpenDuel:
    def __init__(self, tournament: ActiveRun, terms: Terms) -> None:
        self.tournament, self._progress = tournament, tournament.progress
        # Solved tables would make the verdict depend on what the cache holds.
        self._meter = LuckMeter(tournament.workers, self._progress, exact=False)
        self._terms = terms
        if (
            terms.max_loss_rate
            and (needed := games_to_rule_out(terms.max_loss_rate)) > terms.max_games
        ):
            self._progress.note(
                f"A cannot pass: it takes {needed:,} games to rule out a loss rate of "
                f"{percent(terms.max_loss_rate)}, and --max-games is {terms.max_games:,}."
            )

    def run(self) -> Duel:
        while not (failure := self._play()):
            duel, terms = self._judged(), self._terms
            self._report(duel)
            more = None
            if Decision(duel.verdict, duel.obstacle).needs_more_games:
                plan = self.tournament.results.plan
                more = schedule.next_round(plan, terms.supplies, terms.max_games)
            if not more:
                return self._concluded(duel)
            self._terms = replace(terms, games_judged=duel.games, looks=duel.rounds)
            self.tournament.extend(more.new_boards, more.repeats, self._terms.stored())
        return self._concluded(self._failed(failure))

    def _play(self) -> DuelFailure | None:
        if (fault := self.tournament.play_until_fault()) is None:
            return None
        strategy, board, repeat, result = fault
        replay = replay_command(self.tournament.folder.path, strategy, board, repeat)
        return DuelFailure(strategy, board, repeat, result.outcome, result.message, replay)

    def _judged(self) -> Duel:
        """The result, if the duel were to end with this round."""
        results, terms = self.tournament.results, self._terms
        plan, adjusted = results.plan, self._adjusted()
        a, b = adjusted or map(results.queries, _SIDES)
        by_queries, ratio = self._look(a, b)
        lost, rates = self._lost(a.size), BySide(*map(self._loss_rate, _SIDES))
        decided = decision(by_queries, rates.a, terms.max_loss_rate)
        if lost.a == lost.b == a.size:
            decided, ratio = Decision("undecided", "no_wins"), Estimate(ratio.value)
        return replace(
            self._undecided(),
            verdict=decided.verdict,
            obstacle=decided.obstacle,
            games=a.size,
            ratio=ratio,
            luck=bool(adjusted),
            lost=lost,
            loss_rate=rates,
            queries=BySide(*scores(terms.metric, plan.groups.values(), a, b)),
            rounds=(*terms.looks, Look(a.size, ratio, bool(adjusted))),
            groups=tuple(group_gaps(plan, a, b, on_these_boards=self._are_boards_fixed())),
        )

    def _failed(self, failure: DuelFailure) -> Duel:
        duel = self._undecided()
        a, b = self._lost(duel.games)
        lost = BySide(a + 1, b) if failure.strategy == duel.a else BySide(a, b + 1)
        return replace(duel, obstacle="failure", failure=failure, lost=lost)

    def _undecided(self) -> Duel:
        """As it stood before this round."""
        (a, b), terms = self.tournament.results.plan.names, self._terms
        return Duel(
            a=a,
            b=b,
            verdict="undecided",
            games=terms.games_judged,
            ratio=Estimate(math.nan),
            metric=terms.metric,
            margin=terms.margin,
            luck=self._took_luck_off(),
            run=str(self.tournament.folder.path),
            max_loss_rate=terms.max_loss_rate,
            max_games=terms.max_games,
            rounds=terms.looks,
        )

    def _adjusted(self) -> list[Values] | None:
        """Both sides' scores, if this round takes luck off."""
        if not self._takes_luck_off():
            return None
        results = self.tournament.results
        both = [self._meter.adjusted(results, side).queries for side in _SIDES]
        return both if are_possible(both, results.plan.limits.max_queries) else None

    def _takes_luck_off(self) -> bool:
        results, terms = self.tournament.results, self._terms
        if terms.luck is not None:
            return terms.luck
        # A wide gap needs no luck. Later rounds choose without regard to the verdict.
        if not terms.games_judged and self._look(*map(results.queries, _SIDES))[0] != "undecided":
            return False
        return luck_pays(results, self._meter, terms.metric, self._took_luck_off())

    def _took_luck_off(self) -> bool:
        looks = self._terms.looks
        return looks[-1].luck if looks else bool(self._terms.luck)

    def _look(self, a: Values, b: Values) -> tuple[DuelVerdict, Estimate]:
        plan, terms = self.tournament.results.plan, self._terms
        design = SamplingDesign.of(plan)
        if self._are_boards_fixed():
            design = design.on_these_boards()
        return sequential_test(terms.metric, terms.margin, design, plan.groups.values(), a, b)

    def _are_boards_fixed(self) -> bool:
        """One game on each cannot show the dice's noise apart from the boards'."""
        return not self._terms.supplies and self.tournament.results.plan.games > 1

    def _lost(self, games: int) -> BySide[int]:
        results = self.tournament.results
        counted = schedule.first_games(results.plan, games)
        losses = (results.outcomes(side)[counted] != SOLVED_CODE for side in _SIDES)
        return BySide(*(int(is_lost.sum()) for is_lost in losses))

    def _loss_rate(self, side: int) -> Estimate:
        results = self.tournament.results
        is_lost = results.outcomes(side) != SOLVED_CODE
        return loss_rate(is_lost, results.plan.first_rows, self._are_boards_fixed())

    def _report(self, duel: Duel) -> None:
        if duel.luck != self._took_luck_off() and self._terms.luck is None:
            note = "Using luck-adjusted scores, which save games; --no-luck turns that off."
            self._progress.note(
                note if duel.luck else "Using raw scores again: adjusting no longer saves games."
            )
        line = f"{duel.games:>7,} games: A / B {ratio_with_interval(duel.ratio)}"
        if any(duel.lost):
            line += f"; lost: A {duel.lost.a:,}, B {duel.lost.b:,}"
        self._progress.note(line)

    def _concluded(self, duel: Duel) -> Duel:
        tournament = self.tournament

        def page() -> str:
            from mazekit.tournaments.duel.page import duel_page  # slow to import

            return duel_page(duel, tournament.manifest, tournament.results)

        if duel.failure:
            tournament.finish_early(page, duel.phrase)
        else:
            winner = {"a": duel.a, "b": duel.b}.get(duel.verdict)
            tournament.finish(page, partial(ranked_by_duel, winner=winner), duel.phrase)
        write_text(tournament.folder.duel, duel_json(duel) + "\n")
        return duel
