"""What a setter asked of a package."""

from dataclasses import dataclass
from pathlib import Path

from mazekit.errors import InputError

SOLUTION = "solution"
"""In place of a STRATEGY: the package's accepted solution."""
DEFAULT_OTHERS = "greedy", "random"
DEFAULT_PROBABILITY = 0.999
DEFAULT_SEARCHES = 3
DEFAULT_SUITE = "standard"
DEFAULT_SUITE_TESTS = 40
HIGHEST_LIMIT = 1_000_000
"""More queries than this cannot pass through a judge's pipes in a contest's time."""


@dataclass(frozen=True, kw_only=True)
class ProblemRequest:
    """Each field is the option of that name; None leaves it to the default."""

    format_name: str
    out: Path
    overwrite: bool = False
    scored: bool = False
    seed: int | None = None
    suite: str | None = None
    boards: tuple[Path, ...] = ()
    sizes: range | None = None
    density: float | None = None
    tests: int | None = None
    against: str | None = None
    searches: int | None = None
    budget: int | None = None
    good: str = SOLUTION
    others: tuple[str, ...] = ()
    probability: float | None = None
    max_queries: int | None = None
    games: int | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.scored and self.format_name != "legacy":
            raise InputError(
                f"--scored needs --format legacy: no tool can check a scored {self.format_name} "
                "package yet"
            )
        if self.max_queries and self.probability:
            raise InputError("give --max-queries or --probability, not both")
        if self.max_queries and self.max_queries > HIGHEST_LIMIT:
            raise InputError(f"--max-queries must be at most {HIGHEST_LIMIT:,} in a package")
        if (self.searches or self.budget) and not self.against:
            raise InputError("--searches and --budget need --against STRATEGY")
        if (self.tests or self.density is not None) and not (self.chosen_suite or self.boards):
            raise InputError("--tests and --density need --suite or --boards; see --searches")

    @property
    def chosen_suite(self) -> str | None:
        return self.suite or (None if self.boards or self.against else DEFAULT_SUITE)
