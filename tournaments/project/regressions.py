"""`regressions/`: a few games that versions of a project's solution failed, a file for each."""

import json
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal, Self

import msgspec

from mazekit.errors import InputError, counted
from mazekit.files import MEGABYTE, digest_of, make_folder, read_text, trying_to, write_text
from mazekit.game.board_file import parse_board
from mazekit.game.result import OUTCOMES, GameResult, Limits, Outcome, out_of_queries
from mazekit.game.seeds import LEAST_SECRET_SEED, game_seeds
from mazekit.generators.suites import BoardCopy, Group, NamedBoard
from mazekit.players.crashes import crash_place
from mazekit.players.entrants.entrant import Entrant
from mazekit.progress import Progress
from mazekit.tournaments.analysis.runaways import goes_in_circles
from mazekit.tournaments.execution.batches import GameRange
from mazekit.tournaments.execution.rounds import Rounds
from mazekit.tournaments.execution.workers import Workers
from mazekit.tournaments.project.failures import (
    EXAMPLES,
    FailureCause,
    Retest,
    cause_of,
    failures_of,
    is_excused,
    retests_of,
    runaway_message,
)
from mazekit.tournaments.project.project import Project
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.results import Results

FOLDER = "regressions"
_MOST_OF_A_CAUSE = 5


class Regression(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """The keys of a file."""

    format: Literal[1]
    cause: FailureCause
    message: str
    version: str
    """The digest of the version that failed."""
    found: str
    """When, in ISO 8601."""
    seed: Annotated[int, msgspec.Meta(ge=0)]
    repeat: Annotated[int, msgspec.Meta(ge=0, lt=10**9)]
    name: str
    density: float
    family: str
    copy: str | None
    """The name that gives the board dice of its own, if it was drawn twice."""
    board: list[str]
    """The lines of its board file."""

    @classmethod
    def of(
        cls,
        entrant: Entrant,
        cause: FailureCause,
        message: str,
        entry: NamedBoard,
        seed: int,
        repeat: int,
    ) -> Self:
        return cls(
            format=1,
            cause=cause,
            message=message,
            version=entrant.digest,
            found=datetime.now(UTC).isoformat(timespec="seconds"),
            seed=seed,
            repeat=repeat,
            name=entry.name,
            density=entry.group.density,
            family=entry.group.family,
            copy=entry.board.name if isinstance(entry.board, BoardCopy) else None,
            board=entry.board.text().splitlines(),
        )

    def named_board(self) -> NamedBoard:
        board = parse_board("\n".join(self.board), "its board")
        if self.copy:
            board = BoardCopy.of(board, self.copy)
        return NamedBoard(self.name, board, Group(board.size, self.density, self.family))

    @property
    def game(self) -> str:
        """Names its board and dice."""
        board = self.named_board().board
        return digest_of(f"{board.digest} {self.seed} {self.repeat}".encode())[:8]

    @property
    def bug(self) -> tuple[str, str]:
        """Games that share this probably show the same."""
        return self.version, "" if self.cause == "runaway" else self.message


def read_regression(path: Path) -> Regression:
    text = read_text(path, MEGABYTE)
    try:
        regression = msgspec.convert(json.loads(text), Regression)
        regression.named_board()
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(
            f"{path}: it is damaged, or is not a game that this maze remembered: {error}. "
            "Restore the file, or delete it"
        ) from None
    return regression


def read_regressions(project: Project) -> dict[Path, Regression]:
    """Hidden files are those of editors and file systems."""
    paths = sorted((project.folder / FOLDER).glob("[!.]*"))
    return {path: read_regression(path) for path in paths if path.suffix.lower() == ".json"}


class Memory:
    """A command's use of `regressions/`. Outside a project it does nothing."""

    def __init__(self, project: Project | None, progress: Progress) -> None:
        """A damaged file is refused here, before the run has begun."""
        self._project, self._progress = project, progress
        self._kept = read_regressions(project) if project else {}

    def play(self, manifest: Manifest, results: Results, workers: Workers) -> list[Retest]:
        """For versions that have yet to play: all those of a tournament, and a duel's A."""
        project, plan = self._project, results.plan
        if not project or not self._kept or manifest.kind == "tuning":
            return []
        done = {retest.strategy for retest in retests_of(manifest, results)}
        entrants = [
            entrant
            for at, entrant in enumerate(plan.entrants[: 1 if manifest.kind == "duel" else None])
            if project.is_solution(entrant)
            and not results.is_played(at).any()
            and entrant.name not in done
        ]
        # A tight limit of a side run would prove nothing, and a slow machine may need a wide one.
        own = project.own_settings.limits
        limits = Limits(
            own.max_queries,
            max(own.seconds, plan.limits.seconds),
            max(own.megabytes, plan.limits.megabytes),
        )
        if entrants:
            self._progress.note(f"Playing {counted(len(self._kept), 'remembered game')} first.")
        retests = []
        for entrant in entrants:
            for path, regression in self._kept.items():
                rounds = Rounds(workers, regression.seed, limits)
                retests.append(_retest(entrant, path, regression, rounds))
                if retests[-1].outcome is Outcome.TIMEOUT:
                    break  # it has failed, and may well hang in all the others too
        return retests

    def keep(self, results: Results) -> None:
        plan = results.plan
        found = [
            Regression.of(entrant, failure.cause, message, plan.boards[row], plan.seed, repeat)
            for at, entrant in enumerate(plan.entrants)
            if self._project and self._project.is_solution(entrant)
            for failure in failures_of(results, at)
            for row, repeat, message in failure.examples
        ]
        self._store(found, plan.limits)

    def keep_game(
        self,
        entrant: Entrant,
        entry: NamedBoard,
        seed: int,
        repeat: int,
        limits: Limits,
        result: GameResult,
        choices: bytes | None = None,
    ) -> None:
        """One that is in no run's results, if it was failed."""
        cause: FailureCause
        if not self._project or not self._project.is_solution(entrant):
            return
        if result.outcome is not Outcome.SOLVED:
            cause, message = cause_of(result.outcome), result.message
        elif goes_in_circles(entry.board, seed, repeat, choices):
            cause, message = "runaway", runaway_message(result.queries, None)
        else:
            return
        self._store([Regression.of(entrant, cause, message, entry, seed, repeat)], limits)

    def _store(self, found: Sequence[Regression], limits: Limits) -> None:
        """A folder that cannot be written costs a note, and not the result of the run."""
        if not self._project or not found:
            return
        own = self._project.own_settings.limits
        found = [new for new in found if not is_excused(new.cause, limits, own)]
        found = [new for new in found if new.seed < LEAST_SECRET_SEED]  # the files are committed
        try:
            added = _write(self._project, found)
        except InputError as error:
            self._progress.note(f"Warning: the failed games are not remembered. {error}")
            return
        if added:
            games, causes = counted(len(added), "game"), dict.fromkeys(new.cause for new in added)
            self._progress.note(f"Remembered {games} in {FOLDER}/: {', '.join(causes)}.")


def _retest(entrant: Entrant, path: Path, regression: Regression, rounds: Rounds) -> Retest:
    entry, repeat = regression.named_board(), regression.repeat
    board = entry.board
    (batch,) = rounds.stream([(entrant, [GameRange(0, board, range(repeat, repeat + 1))])])
    played = batch.pieces[0].played
    result = GameResult(int(played.queries[0]), OUTCOMES[played.outcomes[0]])
    if result.outcome is not Outcome.SOLVED:
        result = played.faults.get(repeat) or out_of_queries(rounds.limits)
    choices = played.choices.of_game(0) if played.choices else None
    seeds = game_seeds(regression.seed, board, repeat)
    return Retest(
        strategy=entrant.name,
        spec=entrant.spec,
        file=str(path),
        failed_version=regression.version,
        failed_by=regression.cause,
        group=entry.group,
        outcome=result.outcome,
        queries=result.queries,
        message=result.message,
        in_circles=goes_in_circles(board, regression.seed, repeat, choices),
        place=crash_place(entrant, board, seeds, rounds.limits, result),
    )


def _write(project: Project, found: Sequence[Regression]) -> list[Regression]:
    """Those that were new, and had room."""
    folder, kept = project.folder / FOLDER, read_regressions(project)
    earlier = set(kept)
    for new in found:
        _add(new, kept, earlier, folder)
    added = {path: new for path, new in kept.items() if path not in earlier}
    for path, new in added.items():
        make_folder(folder)
        write_text(path, json.dumps(msgspec.to_builtins(new), indent=2) + "\n")
    for path in earlier - kept.keys():
        with trying_to("delete it", path):
            path.unlink(missing_ok=True)
    return list(added.values())


def _add(new: Regression, kept: dict[Path, Regression], earlier: set[Path], folder: Path) -> None:
    """If its cause has too many games, the bug with the most gives up its oldest."""
    alike = {path: old for path, old in kept.items() if old.cause == new.cause}
    games_of = Counter(old.bug for old in alike.values())
    if games_of[new.bug] >= EXAMPLES or new.game in (old.game for old in alike.values()):
        return
    if len(alike) >= _MOST_OF_A_CAUSE:
        others = [path for path in alike if path in earlier and alike[path].version != new.version]
        if not others:
            return
        del kept[min(others, key=lambda path: (-games_of[alike[path].bug], alike[path].found))]
    kept[folder / f"{new.cause}-{new.game}.json"] = new
