"""The story of a duel: open it, play a round, test the games, and stop or play a larger round."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import msgspec

from mazekit.errors import InputError
from mazekit.files import write_text
from mazekit.game.result import SOLVED_CODE, Outcome
from mazekit.generators.sampler import Sampler, samplers_of
from mazekit.generators.suites import NamedBoard
from mazekit.players.entrants.entrant import OBJECT_PREFIX, Entrant
from mazekit.progress import Progress
from mazekit.system import deferred_signals
from mazekit.tournaments.analysis import sequential
from mazekit.tournaments.analysis.figures import percent
from mazekit.tournaments.analysis.leaderboard import ranked_by_duel
from mazekit.tournaments.analysis.losses import count_lost
from mazekit.tournaments.analysis.metric import scores
from mazekit.tournaments.analysis.runaways import runaways_of
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign, Values
from mazekit.tournaments.compare.result import group_gaps
from mazekit.tournaments.duel import schedule
from mazekit.tournaments.duel.page import duel_page
from mazekit.tournaments.duel.result import BySide, Duel, DuelGame, Round, TitleNews
from mazekit.tournaments.duel.schedule import DuelState, RoundSize, StoredRound
from mazekit.tournaments.duel.text import progress_line
from mazekit.tournaments.luck import LuckMeter, adjusted_pair, plan_order
from mazekit.tournaments.project.failures import failures_of
from mazekit.tournaments.project.history import is_users_own, summed_up
from mazekit.tournaments.project.text import title_lines
from mazekit.tournaments.project.versions import challenge_in
from mazekit.tournaments.ready import ready, run_build_step, seed_of
from mazekit.tournaments.run import ActiveRun, draft_run, start_run
from mazekit.tournaments.setup.plan import Plan, chosen_boards, drawn_like, with_boards
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.games import first_fault, place_of
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.storage.resuming import Claim
from mazekit.tournaments.views.commands import replay_command
from mazekit.tournaments.views.json_text import json_text

_SIDES = 0, 1
_HOPELESS_RATIO = 10
"""A player that needs so many times the leader's queries would only hold up its further games."""
_SECONDS_BETWEEN_LINES = 3


@contextmanager
def open_duel(settings: Settings, progress: Progress) -> Iterator["ActiveDuel | Duel"]:
    """A new duel, or the one that a folder holds. One version on both sides has its result."""
    deadline = time.monotonic() + 60 * (settings.minutes or math.inf)
    if settings.strategies and settings.strategies[0].name == settings.strategies[1].name:
        a, b = settings.strategies
        settings = replace(settings, strategies=(a, replace(b, name=f"{b.name} (B)")))
    is_named = bool(settings.strategies)
    claim = Claim("duel", settings, says_what_to_play=is_named)
    if claim.earlier:
        state, samplers = _resumed(settings, claim.earlier, progress)
        state, settings = state.with_options(settings), settings.with_only(())
    elif settings.strategies:
        state = DuelState(leader_games=sequential.LEADER_GAMES).with_options(settings)
        run_build_step(settings, progress)
        a, b = (ready(player, settings, progress) for player in settings.strategies)
        seed = seed_of([a, b]) if settings.seed is None else settings.seed
        settings = replace(settings, strategies=(a, b), seed=seed, build=None)
        settings, samplers = _with_first_round(settings, state.max_games, progress)
        if _is_same_version(a, b):
            same = _unplayed(a.name, b.name.removesuffix(" (B)"), state)
            yield replace(same, verdict="equal", lead="equal", same_version=True)
            return
    else:
        raise InputError("name two strategies")
    state = msgspec.structs.replace(state, samplers=tuple(each.stored() for each in samplers))
    draft = draft_run(claim, settings, progress, msgspec.to_builtins(state))
    with start_run(draft, progress) as run:
        yield ActiveDuel(run, state, samplers, deadline)


def _is_same_version(a: Entrant, b: Entrant) -> bool:
    """Two Python objects of one class can differ in ways that no digest sees."""
    return a.digest == b.digest and not a.spec.startswith(OBJECT_PREFIX)


def _with_first_round(
    settings: Settings, max_games: int, progress: Progress
) -> tuple[Settings, Sequence[Sampler]]:
    chosen = chosen_boards(settings, progress).boards
    samplers = _samplers_like(chosen)
    boards, repeats = schedule.first_round(chosen, samplers, settings.seed or 0, max_games)
    # Files stay files, so that a resume notices one that was edited.
    if samplers:
        if settings.count:
            progress.note("A duel draws as many boards as it needs, whatever --count says.")
        settings = settings.with_only(boards)
    return replace(settings, games=repeats), samplers


def _samplers_like(chosen: Sequence[NamedBoard]) -> list[Sampler]:
    """None unless more can be drawn of every board's kind."""
    return list(samplers_of(chosen).values()) if all(entry.is_drawn for entry in chosen) else []


def _resumed(
    settings: Settings, earlier: Manifest, progress: Progress
) -> tuple[DuelState, Sequence[Sampler]]:
    plan, state = earlier.plan, msgspec.convert(earlier.extras["duel"], DuelState)
    samplers = [Sampler.from_stored(stored) for stored in state.samplers]
    names = [entrant.name for entrant in settings.strategies or plan.entrants]
    if len(names) != 2 or sorted(names) != sorted(plan.names):
        players = ", ".join(plan.names)
        raise InputError(f"cannot resume: the players of {settings.out} are {players}")
    if names != plan.names:
        state = msgspec.structs.replace(state, rounds=())  # they are of the inverse ratio
    if not settings.chooses_boards:
        for sampler in samplers:
            sampler.check_unchanged()
        return state, samplers
    chosen = chosen_boards(drawn_like(replace(settings, seed=plan.seed), samplers), progress).boards
    given = _samplers_like(chosen)
    are_same = given or {entry.board.digest for entry in chosen} == plan.slot_of.keys()
    if given != samplers or not are_same:
        raise InputError(f"cannot resume: the duel in {settings.out} is on other boards")
    return state, given


def _unplayed(a: str, b: str, state: DuelState) -> Duel:
    return Duel(
        a=a,
        b=b,
        metric=state.metric,
        margin=state.margin,
        max_games=state.max_games,
        max_loss_rate=state.max_loss_rate,
    )


class _OutOfTime(Exception):
    pass


class ActiveDuel:
    """A round's games go to the journal as they end, but join the run's plan only once it is over.

    So wherever a duel stops, its folder is a whole run, and a resume plays no game twice.
    """

    def __init__(
        self, run: ActiveRun, state: DuelState, samplers: Sequence[Sampler], deadline: float
    ) -> None:
        self.run, self._state, self._samplers, self._deadline = run, state, samplers, deadline
        # Solved tables would make the verdict depend on what the cache holds.
        self._meter = LuckMeter(run.workers, run.progress, exact=False)
        self._known = replace(
            _unplayed(run.results.plan.names[0], run.results.plan.names[1], state),
            games=state.games_judged,
            rounds=tuple(stored.as_round() for stored in state.rounds),
            seed=run.results.plan.seed,
            run=str(run.folder.path),
        )
        """The result, if the duel were to end now."""
        self._last_line = -math.inf

    def play(self) -> Duel:
        """After Ctrl-C too it returns what is known, if a round was finished."""
        rate, max_games = self._state.max_loss_rate, self._state.max_games
        if rate and sequential.games_to_rule_out(rate) > max_games:
            self.run.progress.note(
                f"A cannot pass: it takes {sequential.games_to_rule_out(rate):,} games to rule "
                f"out a loss rate of {percent(rate)}, and --max-games is {max_games:,}."
            )
        try:
            self._play_rounds()
        except _OutOfTime:
            self._known = replace(self._known, obstacle="minutes")
        except KeyboardInterrupt:
            if not self._known.queries:
                raise
            if self._known.obstacle in sequential.OPEN_OBSTACLES:
                self._known = replace(self._known, obstacle="interrupted")
        return self._concluded()

    def _play_rounds(self) -> None:
        results = self.run.results
        if self._has_failed_again():
            return
        while True:
            started, before, pending = time.monotonic(), self._known, results.count_pending()
            if not self._play_out(results):
                return
            duel = self._judged(results)
            self._keep(results.plan, duel)
            # Only now is it known how long a game must be to be a runaway.
            if self._has_failed_again():
                return
            size = self._next_size(results.plan)
            if duel.obstacle not in sequential.OPEN_OBSTACLES or not size:
                return
            # Of a pair of games. A round that was played before a resume shows no pace.
            self._report(before, 2 * (time.monotonic() - started) / pending if pending else None)
            if self._has_leader_finished_alone(results):
                return
            results = Results(self._grown(results.plan, size), results.journal)

    def _has_failed_again(self) -> bool:
        """Whether A has failed a game that its project remembers, which ends the duel."""
        fatal = self.run.play_regressions()
        if fatal:
            replay = fatal[0]
            ending = replay.outcome, replay.queries, replay.message, replay.command
            game = DuelGame(replay.strategy, replay.file, 0, *ending, is_remembered=True)
            self._known = self._failed(replace(game, place=replay.place), self.run.results)
        return bool(fatal)

    def _play_out(self, results: Results) -> bool:
        """False if a crash, a time-out or a broken protocol has ended the duel."""

        def should_stop(_: object = None) -> bool:
            has_failed = any(results.faults) and first_fault(results)
            return bool(has_failed) or time.monotonic() > self._deadline

        if not should_stop():
            self.run.play(should_stop, results)
        if fault := first_fault(results):
            plan = results.plan
            place = plan.entrant_index(fault.strategy), plan.row_of(fault.board), fault.repeat
            self._keep(plan, self._failed(self._game(results, *place), results))
            return False
        if results.count_pending():
            raise _OutOfTime
        return True

    def _has_leader_finished_alone(self, results: Results) -> bool:
        """If it loses a game or runs away, both go on, so that the ratio takes that game in."""
        duel, state = self._known, self._state
        side = 0 if duel.lead == "a" else 1
        is_hopeless = not 1 / _HOPELESS_RATIO < duel.ratio.value < _HOPELESS_RATIO
        if not duel.leader or not is_hopeless or duel.lost[side] or state.max_loss_rate:
            return False
        size = schedule.next_size(results.plan, self._samplers, state.leader_games, state.max_games)
        assert size
        plan = replace(self._grown(results.plan, size), entrants=(results.plan.entrants[side],))
        alone = Results(plan, results.journal)
        if not self._play_out(alone):
            return True
        if count_lost(alone, 0) or runaways_of(alone, 0) or not self._has_played_enough(plan):
            return False
        assert duel.loss_rate
        rates = duel.loss_rate._replace(**{duel.lead: self._loss_rate(alone, 0)})
        self._known = replace(
            duel, verdict=duel.lead, obstacle=None, leader_games=_games(plan), loss_rate=rates
        )
        return True

    def _judged(self, results: Results) -> Duel:
        state, plan, games = self._state, results.plan, _games(results.plan)
        earlier = tuple(each for each in self._known.rounds if each.games < games)
        adjusted = self._adjusted(results, earlier)
        a, b = adjusted or map(results.queries, _SIDES)
        lead, ratio = self._test(plan, a, b)
        lost = BySide(*(count_lost(results, side) for side in _SIDES))
        rates = BySide(*(self._loss_rate(results, side) for side in _SIDES))
        if lost.a == lost.b == games:
            verdict, obstacle = sequential.Decision("undecided", "no_wins")
            lead, ratio = verdict, Estimate(ratio.value)
        elif state.max_loss_rate or not state.leader_games:
            verdict, obstacle = sequential.decision(lead, rates.a, state.max_loss_rate)
        else:
            is_enough = self._has_played_enough(plan)
            verdict, obstacle = sequential.usual_decision(lead, rates.a, lost.b, is_enough)
        return replace(
            self._known,
            verdict=verdict,
            obstacle=obstacle,
            lead=lead,
            games=games,
            leader_games=games,
            ratio=ratio,
            luck=bool(adjusted),
            lost=lost,
            loss_rate=rates,
            queries=BySide(*scores(state.metric, plan.groups.values(), a, b)),
            worst_games=tuple(game for side in _SIDES for game in self._worst(results, side)),
            rounds=(*earlier, Round(games, ratio, bool(adjusted))),
            groups=tuple(group_gaps(plan, a, b, on_these_boards=self._are_boards_fixed(plan))),
        )

    def _adjusted(self, results: Results, earlier: Sequence[Round]) -> list[Values] | None:
        """A gap that raw scores have shown in every round needs no luck."""
        luck = self._state.luck
        if luck is None and all(not each.luck and each.ratio.excludes(1) for each in earlier):
            _, raw = self._test(results.plan, results.queries(0), results.queries(1))
            if raw.excludes(1):
                return None
        return adjusted_pair(results, self._meter, self._state.metric, luck)

    def _test(self, plan: Plan, a: Values, b: Values) -> tuple[sequential.DuelVerdict, Estimate]:
        design, state = SamplingDesign.of(plan), self._state
        if self._are_boards_fixed(plan):
            design = design.on_these_boards()
        groups = plan.groups.values()
        return sequential.sequential_test(state.metric, state.margin, design, groups, a, b)

    def _are_boards_fixed(self, plan: Plan) -> bool:
        """One game on each cannot show the dice's noise apart from the boards'."""
        return not self._samplers and plan.games > 1

    def _loss_rate(self, results: Results, side: int) -> Estimate:
        plan, is_lost = results.plan, results.outcomes(side) != SOLVED_CODE
        return sequential.loss_rate(is_lost, plan.first_rows, self._are_boards_fixed(plan))

    def _worst(self, results: Results, side: int) -> Iterator[DuelGame]:
        """That a built-in loses under a low limit is no news."""
        for failure in failures_of(results, side):
            row, repeat, message = failure.examples[0]
            game = self._game(results, side, row, repeat)
            if failure.cause == "runaway":
                share = game.queries / results.queries(side).sum()
                yield replace(game, message=f"{message}; that is {share:.1%} of its total")
            elif is_users_own(results.plan.entrants[side]):
                yield game

    def _game(self, results: Results, side: int, row: int, repeat: int) -> DuelGame:
        name, board = results.plan.names[side], results.plan.boards[row].name
        result = results.result(side, row, repeat)
        assert result
        replay = replay_command(self.run.folder.path, name, board, repeat)
        ending = result.outcome, result.queries, result.message, replay
        return DuelGame(name, board, repeat, *ending, place=place_of(results, name, board, repeat))

    def _failed(self, failure: DuelGame, played: Results) -> Duel:
        """No figure of the earlier games may stand for a player that has failed."""
        known, results = self._known, self.run.results
        is_judged = plan_order(results.plan) < known.games
        lost = [int((results.outcomes(side)[is_judged] != SOLVED_CODE).sum()) for side in _SIDES]
        if failure.outcome is not Outcome.SOLVED:
            lost[results.plan.entrant_index(failure.strategy)] += 1
        sides = range(len(played.plan.entrants))
        worst = (game for side in sides for game in self._worst(played, side))
        return replace(
            _unplayed(known.a, known.b, self._state),
            obstacle="failure",
            failure=failure,
            worst_games=tuple(game for game in worst if game.outcome is Outcome.SOLVED),
            games=known.games,
            lost=BySide(*lost),
            rounds=known.rounds,
            luck=known.rounds[-1].luck if known.rounds else bool(self._state.luck),
            seed=known.seed,
            run=known.run,
        )

    def _next_size(self, plan: Plan) -> RoundSize | None:
        leader_games = 0 if self._state.max_loss_rate else self._state.leader_games
        games = schedule.games_after(_games(plan), leader_games)
        return schedule.next_size(plan, self._samplers, games, self._state.max_games)

    def _has_played_enough(self, plan: Plan) -> bool:
        return _games(plan) >= self._state.leader_games or not self._next_size(plan)

    def _grown(self, plan: Plan, size: RoundSize) -> Plan:
        positions = range(len(plan.boards), size.boards)
        boards = schedule.fresh_boards(self._samplers, plan.seed, positions, plan.slot_of)
        return with_boards(plan, boards, size.repeats)

    def _keep(self, plan: Plan, duel: Duel) -> None:
        """Make `plan`'s games the run's, and `duel` what is known."""
        rounds = tuple(map(StoredRound.of, duel.rounds))
        state = msgspec.structs.replace(self._state, games_judged=duel.games, rounds=rounds)
        new_boards = plan.boards[len(self.run.results.plan.boards) :]
        with deferred_signals():
            self.run.extend(new_boards, plan.games, msgspec.to_builtins(state))
            self._known = duel

    def _report(self, before: Duel, seconds_a_pair: float | None) -> None:
        duel, state, now = self._known, self._state, time.monotonic()
        if duel.lead == before.lead and now < self._last_line + _SECONDS_BETWEEN_LINES:
            return
        rate = state.max_loss_rate
        needed = sequential.games_to_rule_out(rate) if rate else state.leader_games
        if duel.lead == "undecided":
            needed = max(needed, sequential.games_to_decide(duel.ratio, duel.games, state.margin))
        left, seconds = min(needed, state.max_games) - duel.games, None
        if seconds_a_pair and left > 0:
            seconds = min(left * seconds_a_pair, self._deadline - now)
        self.run.progress.note(progress_line(duel, seconds))
        self._last_line = now

    def _concluded(self) -> Duel:
        run, duel = self.run, self._known

        def page() -> str:
            return duel_page(duel, run.manifest, run.results)

        if duel.queries:
            winner = duel.leader if duel.verdict == duel.lead else None
            run.finish(page, partial(ranked_by_duel, winner=winner), duel.phrase)
        else:
            run.finish_early(page, duel.phrase)
        write_text(run.folder.duel, json_text(duel) + "\n")
        if title := self._title_news():  # which follows from that file
            duel = replace(duel, title=title)
            write_text(run.folder.duel, json_text(duel) + "\n")
        return duel

    def _title_news(self) -> TitleNews | None:
        """If B was the best version of A's player."""
        run = self.run
        a, b = run.results.plan.entrants
        if not is_users_own(a) or not is_users_own(b):
            return None
        try:
            challenge, _ = challenge_in(summed_up(run.folder, run.manifest, run.results), a)
        except InputError as error:
            run.progress.note(f"Not compared with earlier versions: {error}")
            return None
        holder = challenge.holder
        if not holder or holder.digest != b.digest or challenge.status == "unpaired":
            return None
        return TitleNews(challenge.status, challenge.is_best, title_lines(challenge, a.name)[0])


def _games(plan: Plan) -> int:
    """Of each player."""
    return len(plan.boards) * plan.games
