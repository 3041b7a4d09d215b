"""Which version is best: a title that the first one holds, and that moves only on evidence.

Nothing is stored for it. It follows from the runs, taken in the order in which they were started.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from mazekit.tournaments.analysis.sequential import (
    DEFAULT_MARGIN,
    sequential_test,
    standard_errors,
)
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign, Values
from mazekit.tournaments.project.failures import FailureCause, is_excused
from mazekit.tournaments.project.history import (
    Conditions,
    PairedGap,
    PastEntrant,
    PastRun,
    cached,
    player_in,
)
from mazekit.tournaments.project.project import Project
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.manifest import RunKind

Status = Literal[
    # It has the title after this run.
    "first", "holds", "better", "inherited", "mended",
    # It does not.
    "worse", "undecided", "tried_too_often", "fails", "unpaired", "side_run", "overtaken",
]  # fmt: skip
_TAKES_TITLE = "first", "holds", "better", "inherited", "mended"
_BY_LUCK: set[FailureCause] = {"runaway", "query-limit"}
"""Any other course of the game ends these."""
_ENOUGH_GAMES = 150
"""To show that a version is not worse, unless the holder itself has played fewer."""


class Appearance(NamedTuple):
    run: PastRun
    entry: PastEntrant


@dataclass(eq=False)
class Version:
    """A player's files, arguments and build commands, with all that runs have shown of them."""

    digest: str
    conditions: Conditions
    """The project's own."""
    played: list[Appearance] = field(default_factory=list)
    causes: set[FailureCause] = field(default_factory=set)
    """Of its known failures."""
    repeats: bool = True
    """False once it has been seen to play one game in two ways."""
    namesakes: int = 0
    """Earlier versions with the same label, commit or first run."""
    _openings: dict[str, str] = field(default_factory=dict)
    _tournaments: dict[tuple[Conditions, int], Appearance] = field(default_factory=dict)

    def add(self, run: PastRun, entry: PastEntrant) -> None:
        self.played.append(Appearance(run, entry))
        self.causes.update(self._failures_in(run, entry))
        self.causes.update(retest.cause for retest in entry.retests if retest.cause)
        longest = self.tournament_like(run)
        is_longest = not longest or entry.games > longest.entry.games
        if run.kind == "tournament" and run.means and is_longest:
            self._tournaments[run.conditions, run.seed] = Appearance(run, entry)
        if "timeout" in entry.failures:  # near a time limit, no version repeats
            return
        self.repeats &= entry.repeats
        if entry.opening:
            games, results = entry.opening
            self.repeats &= self._openings.setdefault(games, results) == results

    def tournament_like(self, run: PastRun) -> Appearance | None:
        """Its longest one whose games pair with this run's."""
        return self._tournaments.get((run.conditions, run.seed))

    @property
    def scored(self) -> list[Appearance]:
        """Its tournaments and duels on the project's own boards and limits."""
        return [
            Appearance(run, entry)
            for run, entry in self._distinct()
            if run.conditions == self.conditions and run.kind != "tuning" and entry.games
        ]

    @property
    def games(self) -> int:
        return sum(entry.games for _, entry in self.scored)

    @property
    def mean(self) -> float:
        return sum(entry.games * entry.mean for _, entry in self.scored) / max(1, self.games)

    @property
    def failures(self) -> dict[FailureCause, int]:
        """In any run."""
        counts = Counter[FailureCause]()
        for run, entry in self._distinct():
            counts.update(self._failures_in(run, entry))
        return {cause: counts[cause] or 1 for cause in sorted(self.causes)}

    @property
    def name(self) -> str:
        """Its label, or else its commit, or else its first run."""
        origins = [run.origin for run, entry in self.played if not entry.is_old]
        labels = (" ".join(origin.label.split()) for origin in origins if origin.label)
        commits = (origin.commit[:7] for origin in origins if origin.commit and not origin.dirty)
        name = next(labels, None) or next(commits, None) or str(self.played[0].run.folder)
        return f"{name} ({self.namesakes + 1})" if self.namesakes else name

    def _distinct(self) -> Iterable[Appearance]:
        """A game that is played again counts once, unless it may go otherwise."""
        longest: dict[object, Appearance] = {}
        for run, entry in sorted(self.played, key=lambda each: each.entry.games):
            again = None if self.repeats else run.origin.started  # a copy of a run shares it
            longest[run.kind, run.conditions, run.seed, again] = Appearance(run, entry)
        return longest.values()

    def _failures_in(self, run: PastRun, entry: PastEntrant) -> dict[FailureCause, int]:
        limits = run.conditions.limits, self.conditions.limits
        return {cause: n for cause, n in entry.failures.items() if not is_excused(cause, *limits)}


class Challenge(NamedTuple):
    """What one run meant for one version."""

    strategy: str
    version: Version
    status: Status
    holder: Version | None
    """Before this run."""
    gap: PairedGap | None = None
    """A is the version, and B the holder."""

    @property
    def is_best(self) -> bool:
        return self.status in _TAKES_TITLE


class _Try(NamedTuple):
    kind: RunKind
    seed: int
    gap: PairedGap


class Title:
    """The versions of one player, and the one of them that holds the title."""

    def __init__(self, runs: Sequence[PastRun], player: str, project: Project | None) -> None:
        """Outside a project, its own boards and limits are those that it has played most."""
        self.player = player
        self.holder: Version | None = None
        self._versions: dict[str, Version] = {}
        self._attempts: dict[object, dict[object, _Try]] = defaultdict(dict)
        """By challenger and holder, and then by the run's start, which its copies share."""
        self.challenges: dict[tuple[str, str], Challenge] = {}
        """By a run's location and an entrant's name."""
        entered = [(run, [e for e in run.entries if player_in(run, e) == player]) for run in runs]
        entered = [(run, entries) for run, entries in entered if entries]
        if not entered:
            return
        if project:
            self._conditions, self._seed = project.conditions, project.own_settings.seed or 0
        else:
            self._conditions, self._seed = _most_played([run for run, _ in entered])
        for run, entries in entered:
            self._take(run, entries)
        uses = Counter[str]()
        for version in self.versions:
            name = version.name
            version.namesakes = uses[name]
            uses[name] += 1

    @property
    def versions(self) -> list[Version]:
        """Those that were scored on the project's own boards and limits, the oldest first."""
        return [version for version in self._versions.values() if version.scored]

    def add_failure(self, digest: str, cause: FailureCause) -> None:
        """One that `regressions/` knows of: a single game belongs to no run."""
        if digest in self._versions:
            self._versions[digest].causes.add(cause)

    def _take(self, run: PastRun, entries: list[PastEntrant]) -> None:
        for entry in entries:
            version = Version(entry.version, self._conditions)
            self._versions.setdefault(entry.version, version).add(run, entry)
            for retest in entry.retests:
                self.add_failure(retest.failed_version, retest.failed_by)
        if not (run.duel or (run.kind == "tournament" and run.means)):
            return
        # In a project's first run, the version that was there before has the title to lose.
        for entry in sorted(entries, key=lambda entry: entry.is_old)[::-1]:
            challenge = self.challenges[run.location, entry.name] = self._challenge(run, entry)
            if challenge.is_best:
                self.holder = challenge.version

    def _challenge(self, run: PastRun, entry: PastEntrant) -> Challenge:
        version, holder = self._versions[entry.version], self.holder
        rival = gap = None
        if holder and holder is not version:
            rival, gap = _paired(Appearance(run, entry), holder)
        is_own = run.conditions == self._conditions and (run.duel or run.seed == self._seed)
        status: Status
        if not is_own:
            status = "side_run"
        elif not entry.games:
            status = "unpaired"
        elif holder is None:
            status = "first"
        elif holder is version:
            status = "holds"
        else:
            status = self._status(Appearance(run, entry), version, holder, rival, gap)
        return Challenge(entry.name, version, status, holder, gap)

    def _status(
        self,
        now: Appearance,
        version: Version,
        holder: Version,
        rival: PastEntrant | None,
        gap: PairedGap | None,
    ) -> Status:
        if not rival or not gap:
            return "unpaired"
        run, entry = now
        by_start = self._attempts[version, holder]
        by_start[run.origin.started] = _Try(run.kind, run.seed, gap)
        attempts = by_start.values()
        if _is_worse(gap):
            return "worse"
        if any(retest.is_fatal and retest.cause not in holder.causes for retest in entry.retests):
            return "fails"
        alike = [(each.seed, each.gap) for each in attempts if each.kind == run.kind]
        if gap.verdict == "a" and leads_over_all(alike, version.repeats and holder.repeats):
            return "better"
        # A few games would show no version to be worse, or to play otherwise.
        if run.duel or gap.games >= min(rival.games, _ENOUGH_GAMES):
            was_worse = any(_is_worse(each.gap) for each in attempts)
            if _has_mended(version, entry, holder, rival) and not was_worse:
                return "mended"
            if all(each.gap.verdict == "identical" for each in attempts) and not entry.is_old:
                return "inherited"
        return "tried_too_often" if gap.verdict == "a" else "undecided"


def _most_played(runs: Sequence[PastRun]) -> tuple[Conditions, int]:
    """With their seed."""
    games = Counter[tuple[Conditions, int]]()
    for run in [run for run in runs if run.kind == "tournament" and run.means] or runs:
        games[run.conditions, run.seed] += run.boards * run.games_per_board
    return games.most_common(1)[0][0]


def _is_worse(gap: PairedGap) -> bool:
    return (gap.ratio.low or 0) > 1


def _has_mended(version: Version, entry: PastEntrant, holder: Version, rival: PastEntrant) -> bool:
    """It has played games that the holder failed, never fails so, and loses in no new way."""
    tested = {retest.failed_by for retest in entry.retests}
    if entry.games >= rival.games:
        tested.update(rival.failures)
    mended = (tested & holder.causes) - version.causes
    if not version.repeats:
        mended -= _BY_LUCK
    new = version.causes - holder.causes
    return bool(mended) and (not new or (new == {"runaway"} and bool(mended - _BY_LUCK)))


def leads_over_all(attempts: Sequence[tuple[int, PairedGap]], repeats: bool) -> bool:
    """Whether all of a challenger's attempts, each with its seed, pass the duel's test as one.

    That test may be repeated as games are added, so trying again adds nothing to its risk. Attempts
    with one seed share their games, and count as the longest, or as their average if they differ.
    """
    by_seed = defaultdict(list)
    for seed, gap in attempts:
        if gap.games:
            by_seed[seed].append(gap)
    games, total = 0, 0.0
    for gaps in by_seed.values():
        longest = max(reversed(gaps), key=lambda gap: gap.games)
        counted = [longest] if repeats else gaps
        lead = np.average([_lead(gap) for gap in counted], weights=[gap.games for gap in counted])
        games, total = games + longest.games, total + math.sqrt(longest.games) * float(lead)
    return total >= math.sqrt(games) * standard_errors(games)


def _lead(gap: PairedGap) -> float:
    """By how many standard errors A is ahead."""
    value, low, high = gap.ratio
    nearer = high if value < 1 else low
    if nearer is None or value in (1, math.inf):
        return 0
    return standard_errors(gap.games) * (1 - value) / max(abs(nearer - value), 1e-9)


def _paired(now: Appearance, holder: Version) -> tuple[PastEntrant | None, PairedGap | None]:
    """The holder in the run that pairs with this one, and the gap to it."""
    run, entry = now
    if run.duel:
        a, b, *_ = run.entries
        if entry is a and b.version == holder.digest:
            return b, run.duel
        if entry is b and a.version == holder.digest:
            return a, _from_the_other_side(run.duel)
        return None, None
    then = holder.tournament_like(run)
    if then is None:
        return None, None
    return then.entry, cached([entry.digest, then.entry.digest], PairedGap, lambda: _gap(now, then))


def _from_the_other_side(gap: PairedGap) -> PairedGap:
    value, low, high = (1 / figure if figure else None for figure in gap.ratio)
    verdict = "b" if gap.verdict == "a" else "a" if gap.verdict == "b" else gap.verdict
    return PairedGap(gap.games, Estimate(value or math.inf, high, low), verdict)


def _gap(now: Appearance, then: Appearance) -> PairedGap:
    a, b = (RunFolder(run.folder).read_results([entry.name]) for run, entry in (now, then))
    rows = [row for row, entry in enumerate(a.plan.boards) if entry.board.digest in b.plan.slot_of]
    if not rows:
        return PairedGap(0, Estimate(1.0), "undecided")
    boards, repeats = tuple(a.plan.boards[row] for row in rows), min(a.plan.games, b.plan.games)
    twins = b.plan.first_rows[[b.plan.slot_of[entry.board.digest] for entry in boards]]
    plan = replace(a.plan, boards=boards, games=repeats)
    return gap_between(plan, a.queries(0)[rows, :repeats], b.queries(0)[twins, :repeats])


def gap_between(plan: Plan, a: Values, b: Values) -> PairedGap:
    """`a` and `b` are queries by row and repeat."""
    design, groups = SamplingDesign.of(plan), plan.groups.values()
    verdict, ratio = sequential_test("mean", DEFAULT_MARGIN, design, groups, a, b)
    return PairedGap(a.size, ratio, "identical" if np.array_equal(a, b) else verdict)
