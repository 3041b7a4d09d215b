"""The one table of settings: each is declared once, for its flag, its key and its argument.

Flags, a config and a resumed run each give one layer of `Settings`.
"""

# ruff: noqa: RUF009 (`_setting` returns a dataclass field)
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from mazekit.errors import InputError
from mazekit.files import STDIN
from mazekit.game.result import MOST_QUERIES, Limits
from mazekit.generators.kinds import Kind
from mazekit.generators.suites import DEFAULT_SUITE, NamedBoard
from mazekit.tournaments.setup import readers
from mazekit.tournaments.setup.board_sources import BoardSource, path_in

if TYPE_CHECKING:  # `maze judge` takes its options from here, and needs no players
    from mazekit.players.entrants.entrant import Entrant
    from mazekit.players.sources.languages import Languages

PROJECT_FILE = "maze.yaml"
DEFAULT_GAMES = 5
DEFAULT_COUNT = 20
DEFAULT_SIZES = (range(10, 11),)
PROJECT_SUITE = "contest"
_MOST_GAMES = 100_000_000


@dataclass(frozen=True)
class Key:
    read: Callable[..., Any]
    help: str
    metavar: str | None = None
    default: object = None
    """As the help tells it. Whoever uses the setting fills it in."""
    singular: str | None = None
    """The flag's name, where the setting's is a plural."""
    is_repeatable: bool = False
    """`read` takes one value, and the setting is a tuple of them."""
    takes_list: bool = False
    """`read` takes a whole list, as well as one value."""
    has_paths: bool = False
    """`read` also takes the folder that paths start from."""
    is_in_configs: bool = True

    def value(self, given: object, folder: Path = Path()) -> Any:
        return self.read(given, folder) if self.has_paths else self.read(given)


def _setting(*arguments: Any, **traits: Any) -> Any:
    return field(default=None, metadata={"key": Key(*arguments, **traits)})


def _whole(low: int, high: int, help: str, default: object = None, **traits: Any) -> Any:
    return _setting(readers.whole_numbers(low, high), help, "INTEGER", default, **traits)


def _path(help: str, default: object = None) -> Any:
    return _setting(readers.path, help, "PATH", default, has_paths=True)


def _switch(help: str, default: str | None = None, **traits: Any) -> Any:
    return _setting(readers.truth, help, default=default, **traits)


class BuildStep(NamedTuple):
    """A config's `build:`, for a shell in the config's folder."""

    command: str
    folder: Path


@dataclass(frozen=True, kw_only=True)
class Settings:
    """None stands for "not said"."""

    # Who plays
    strategies: "tuple[Entrant, ...] | None" = None
    solution: "Entrant | None" = None
    """A project's own player. A config puts it first among its `strategies`."""
    with_inputs: "tuple[Entrant, ...] | None" = None
    """A config's players that have `inputs:`, which they keep however they are named."""
    languages: "Languages | None" = None
    build: BuildStep | None = None
    submissions: Path | None = _path(
        "A class's download, as a folder or a zip; each student is entered"
    )
    sandbox: bool | None = _switch("Build and play users' code in a sandbox", "for submissions")

    # Boards. Sizes and densities say what to draw from kinds, and which other boards to keep.
    suite: str | None = _setting(readers.suite, "A suite of `maze list`", "NAME", DEFAULT_SUITE)
    boards: tuple[BoardSource, ...] | None = _setting(
        readers.board_source,
        "Board files, folders or patterns; with a NAME, they are a family",
        "[NAME=]PATH",
        is_repeatable=True,
        has_paths=True,
    )
    kinds: tuple[Kind, ...] | None = _setting(
        readers.kind,
        "Draw boards of a kind of `maze list`, or from FILE.py:function",
        "KIND",
        singular="kind",
        is_repeatable=True,
        has_paths=True,
    )
    sizes: tuple[range, ...] | None = _setting(
        readers.size_list, "Sizes to draw or keep", "N|LO-HI,...", singular="size", takes_list=True
    )
    densities: tuple[float, ...] | None = _setting(
        readers.density_list,
        "Densities to draw or keep",
        "D,...",
        singular="density",
        takes_list=True,
    )
    count: int | None = _whole(1, 1_000_000, "Boards of each kind, size and density", DEFAULT_COUNT)

    # Games
    games: int | None = _whole(1, _MOST_GAMES, "Games on each board", DEFAULT_GAMES)
    repeat: int | None = _whole(
        0, _MOST_GAMES, "Which of the seed's games on this board", 0, is_in_configs=False
    )
    seed: int | None = _whole(0, 2**64 - 1, "Decides the dice, and the boards that are drawn", 0)
    max_queries: int | None = _whole(
        1, MOST_QUERIES, "Queries before a game is lost", Limits.max_queries
    )
    time_limit: float | None = _setting(
        readers.positive_number, "Seconds for your player in each game", "SECONDS", Limits.seconds
    )
    memory_limit: int | None = _whole(1, 1 << 30, "MB for your player", Limits.megabytes)

    # The run
    jobs: int | None = _whole(1, 1024, "Worker processes", "all cores")
    scheduler: str | None = _setting(
        readers.text, "Play on the Dask cluster at tcp://HOST:PORT", "ADDRESS"
    )
    out: Path | None = _path("The run's folder", "a new one in runs/")
    is_scratch: bool | None = None
    """`out` is deleted when the call returns, so no message may send the user there."""
    label: str | None = _setting(readers.text, "Describe the run, for `maze runs`", "TEXT")
    resume: bool | None = _switch(
        "Play only what the run in --out still lacks", is_in_configs=False
    )
    overwrite: bool | None = _switch("Replace the run in --out", is_in_configs=False)
    recheck: bool | None = _switch(
        "Play a few stored games again, to notice a changed player", "yes"
    )
    report: bool | None = _switch("Write report.html", "yes")
    fail_fast: bool | None = _switch("Stop at the first crash, timeout or protocol error; exit 1")
    luck: bool | None = _switch("Also give luck-adjusted figures, which have less noise")

    # The gate
    baseline: Path | None = _path("Exit 1 if worse than in this leaderboard.yaml")
    exact: bool | None = _switch("With --baseline: exit 1 if anything differs")
    loss_tolerance: readers.LossTolerance | None = _setting(
        readers.loss_tolerance,
        "With --baseline: extra lost games to allow; noise allows what chance explains",
        "N|P%|noise",
        "noise if the baseline has lost games, else 0",
    )

    # Duels and tunings
    metric: Literal["mean", "geomean"] | None = _setting(
        readers.metric,
        "What decides: the mean, or the geometric mean over sizes and densities",
        "[mean|geomean]",
        "mean",
    )
    margin: float | None = _setting(
        readers.share, "Call them equal if surely this close", "FRACTION"
    )
    max_games: int | None = _whole(1, _MOST_GAMES, "Give up after this many games each")
    max_loss_rate: float | None = _setting(
        readers.share,
        "No pass until A is shown to lose less often than this, such as 0.1%",
        "FRACTION",
    )
    minutes: float | None = _setting(
        readers.positive_number, "A budget in time", "NUMBER", is_in_configs=False
    )
    budget: int | None = _whole(1, MOST_QUERIES, "Games in all", is_in_configs=False)

    # The search for hard boards
    against: str | None = _setting(
        readers.text, "Search for boards that are hard for it", "STRATEGY", is_in_configs=False
    )
    regret: str | None = _setting(
        readers.text, "Seek the most queries beyond its own", "STRATEGY", is_in_configs=False
    )
    from_random: bool | None = _switch("Search from random boards only", is_in_configs=False)

    # Problem packages
    scored: bool | None = _switch(
        "Give points for few queries, in place of pass or fail; for legacy", is_in_configs=False
    )
    tests: int | None = _whole(1, _MOST_GAMES, "How many of the suite to keep", is_in_configs=False)
    searches: int | None = _whole(1, _MOST_GAMES, "Boards to find", is_in_configs=False)
    good: str | None = _setting(
        readers.text, "The player that must pass", "STRATEGY", is_in_configs=False
    )
    probability: float | None = _setting(
        readers.share, "Its chance of passing all tests", "P", is_in_configs=False
    )

    def over(self, lower: Self) -> Self:
        """These settings, with the gaps filled from `lower`.

        Boards that these name replace the lower ones, and are not cut down by its sizes or
        densities. Only a kind, which has no size of its own, is drawn as the lower layer says.
        """
        if self.suite or self.boards:
            lower = lower.with_only(())
        elif self.kinds:
            lower = replace(lower, suite=None, boards=None)
        said = {key: value for key, value in vars(self).items() if value is not None}
        return replace(lower, **said)

    def with_only(self, boards: Sequence[NamedBoard]) -> Self:
        """With these boards in place of all that is said about boards."""
        return replace(self.without(*BOARD_KEYS), boards=tuple(boards) or None)

    def without(self, *keys: str) -> Self:
        unsaid: dict[str, Any] = dict.fromkeys(keys)
        return replace(self, **unsaid)

    @property
    def names_boards(self) -> bool:
        return bool(self.suite or self.boards or self.kinds)

    @property
    def chooses_boards(self) -> bool:
        """Whether anything at all is said about boards."""
        return any(getattr(self, key) for key in BOARD_KEYS)

    @property
    def board_paths(self) -> tuple[Path, ...]:
        paths = filter(None, map(path_in, self.boards or ()))
        return tuple(path.absolute() for path in paths if str(path) != STDIN)

    @property
    def limits(self) -> Limits:
        return Limits(
            self.max_queries or Limits.max_queries,
            self.time_limit or Limits.seconds,
            self.memory_limit or Limits.megabytes,
        )


KEYS: dict[str, Key] = {f.name: f.metadata["key"] for f in fields(Settings) if f.metadata}
FIELD_OF_FLAG = {key.singular: name for name, key in KEYS.items() if key.singular}
BOARD_KEYS = "suite", "boards", "kinds", "sizes", "densities", "count"
LIMIT_KEYS = "max_queries", "time_limit", "memory_limit"


def checked_argument(name: str, given: object, key: Key | None = None) -> Any:
    """A Python argument, read as the setting of that name, or as `key`."""
    key = key or KEYS[FIELD_OF_FLAG.get(name, name)]
    try:
        if not key.is_repeatable:
            return key.value(given)
        items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        return tuple(map(key.value, items)) or None
    except InputError as error:
        subject = f"{name} " if str(error).startswith("must") else ""
        raise InputError(f"{subject}{error}") from None


def checked_settings(**arguments: object) -> Settings:
    """From Python arguments, where None is the default."""
    values = {
        FIELD_OF_FLAG.get(name, name): checked_argument(name, given)
        for name, given in arguments.items()
        if given is not None
    }
    return Settings(**values)


def refuse_unread_config() -> None:
    """Before the built-ins play for want of a solution: the user may think that they named one."""
    for name, cause in (
        (PROJECT_FILE, "has no `solution:`"),
        ("maze.yml", f"is not {PROJECT_FILE}"),
    ):
        if Path(name).is_file():
            raise InputError(
                f"{name} {cause}, so this folder is no project; mend that, or name who is to play"
            )
