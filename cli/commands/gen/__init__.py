"""`maze gen`"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from mazekit.cli.options import STRATEGY_FORMS, Checked, jobs_option, limit_options, seed_option
from mazekit.cli.output.boards import BoardOutput
from mazekit.cli.paths import PATH
from mazekit.errors import InputError, unknown
from mazekit.game.board import check_size
from mazekit.game.seeds import derive
from mazekit.generators.kinds import GEN_ONLY_KINDS, KINDS, generate, size_in
from mazekit.generators.reindeer import reindeer_maze
from mazekit.generators.suites import load_suite, sliced
from mazekit.tournaments.setup.readers import size_range

OTHER_KINDS = GEN_ONLY_KINDS
_MOST_BOARDS = 1_000_000
_DEFAULT_SIZES = range(10, 11)


@click.command("gen")
@click.option("--kind", help="A kind of `maze list`.  [default: random]")
@click.option("--suite", metavar="NAME", help="A suite's boards; --size and --density cut it down.")
@click.option("--size", "sizes", type=Checked("N|LO-HI", size_range), help="[default: 10]")
@click.option("--density", type=float, help="0 to 1.  [default: 0.3 for random, 0.1 for walled]")
@click.option("--count", type=click.IntRange(1, _MOST_BOARDS), help="[default: 1]")
@seed_option("The same seed gives the same boards.")
@click.option("--out", type=PATH, help="A folder for one file a board.")
@click.option("--overwrite", is_flag=True, help="Replace other boards of the same names in --out.")
@click.option("--against", metavar="STRATEGY", help=f"The search's victim: {STRATEGY_FORMS}.")
@click.option("--regret", metavar="STRATEGY", help="Seek the most queries beyond this strategy's.")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    help="Games for each board's search.  [default: what takes a few minutes at most]",
)
@click.option("--from-random", is_flag=True, default=None, help="Search from random boards only.")
@jobs_option
@limit_options
def command(
    kind: str | None,
    suite: str | None,
    sizes: range | None,
    density: float | None,
    count: int | None,
    seed: int | None,
    out: Path | None,
    overwrite: bool,
    **search: Any,
) -> None:
    """Generate boards.

    The options from --against on are for --kind adversarial.
    """
    seed, output = seed or 0, BoardOutput(out, overwrite)
    if suite:
        _refuse({"kind": kind, "count": count, **search}, "does not go with --suite")
        boards = sliced(
            load_suite(suite, seed),
            [sizes] if sizes else None,
            None if density is None else [density],
        )
        output.write_all([entry.name for entry in boards], lambda at: boards[at].board.text())
        return
    kind, sizes, count = kind or "random", sizes or _DEFAULT_SIZES, count or 1
    if kind not in KINDS and kind not in OTHER_KINDS:
        raise unknown("kind", kind, [*KINDS, *OTHER_KINDS])
    if kind in OTHER_KINDS and density is not None:
        raise InputError(f"the kind {kind!r} takes no density")
    if kind != "reindeer":
        check_size(sizes[0])
        check_size(sizes[-1])
    chosen_sizes = [size_in(sizes, seed, index) for index in range(count)]
    detail = "" if density is None else f"-d{density:g}"
    names = [f"{kind}-n{n}{detail}-s{seed}-{index:03}" for index, n in enumerate(chosen_sizes)]
    if kind == "adversarial":
        from mazekit.cli.commands.gen.adversarial import search_boards

        search_boards(dict(zip(names, chosen_sizes, strict=True)), seed, output, **search)
        return
    _refuse(search, "goes with --kind adversarial")
    text_of = _maker(kind, density, seed)
    if kind == "reindeer" and len(sizes) > 1:
        text_of(sizes[0], 0), text_of(sizes[-1], 0)  # refuses a bad range before any is written
    output.write_all(names, lambda index: text_of(chosen_sizes[index], index))


def _refuse(options: dict[str, Any], reason: str) -> None:
    if stray := next((key for key, value in options.items() if value is not None), None):
        raise InputError(f"--{stray.replace('_', '-')} {reason}")


def _maker(kind: str, density: float | None, seed: int) -> Callable[[int, int], str]:
    if kind != "reindeer":
        return lambda size, index: generate(kind, size, density, seed, index).text()
    return lambda size, index: reindeer_maze(size, derive("reindeer", size, seed, index))
