"""`maze gen`"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mazekit.cli.options import (
    STRATEGY_FORMS,
    Checked,
    jobs_option,
    limit_options,
    seed_option,
    setting_option,
    whole,
)
from mazekit.cli.output.boards import BoardOutput
from mazekit.cli.paths import PATH
from mazekit.errors import InputError
from mazekit.files import write_text
from mazekit.generators.kinds import ADVERSARIAL, REINDEER
from mazekit.generators.listing import listed_boards, searched_names
from mazekit.generators.suites import load_suite, sliced
from mazekit.tournaments.setup.board_settings import DEFAULT_SIZE, exact_densities, size_list
from mazekit.tournaments.setup.settings import KEYS, Settings

if TYPE_CHECKING:
    from mazekit.tournaments.adversarial.result import HardBoard

_DEFAULT_SIZES = (range(DEFAULT_SIZE, DEFAULT_SIZE + 1),)


@click.command("gen")
@click.argument("more_boards", nargs=-1, type=PATH, metavar="")
@click.option(
    "--kind",
    "kinds",
    metavar="KIND",
    multiple=True,
    help="A kind of `maze list`, or FILE.py:function; repeatable.  [default: random]",
)
@click.option("--suite", metavar="NAME", help="A suite's boards; --size and --density cut it down.")
@click.option(
    "--size",
    "sizes",
    type=Checked("N|LO-HI,...", size_list),
    help=f"A range gives each board a size within it.  [default: {DEFAULT_SIZE}]",
)
@click.option(
    "--density",
    "densities",
    type=Checked("D,...", exact_densities),
    help="0 to 1.  [default: 0.3, or 0.1 for walled kinds]",
)
@click.option("--count", type=whole("count"), help="For each kind, size and density.  [default: 1]")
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
@setting_option("boards", "Search from these boards")
@click.option("--from-random", is_flag=True, default=None, help="Search from random boards only.")
@jobs_option
@limit_options
def command(
    more_boards: tuple[Path, ...],
    kinds: tuple[str, ...],
    suite: str | None,
    sizes: tuple[range, ...] | None,
    densities: tuple[float, ...] | None,
    count: int | None,
    seed: int | None,
    out: Path | None,
    overwrite: bool,
    **search: Any,
) -> None:
    """Generate boards.

    The options from --against on are for --kind adversarial.
    """
    if more_boards and not search["boards"]:
        raise click.UsageError(f"Got an unexpected extra argument ({more_boards[0]}).")
    search["boards"] += more_boards  # what a shell makes of `--boards *.txt`
    seed, output = seed or 0, BoardOutput(out, overwrite)
    if suite:
        _refuse({"kind": kinds, "count": count, **search}, "does not go with --suite")
        boards = sliced(load_suite(suite, seed), sizes, densities)
        output.write_all([entry.name for entry in boards], lambda at: boards[at].board.text())
    elif kinds == (ADVERSARIAL,):
        _search(sizes, densities, count or 1, seed, output, **search)
    else:
        if ADVERSARIAL in kinds:
            raise InputError(f"--kind {ADVERSARIAL} goes with no other kind")
        _refuse(search, f"goes with --kind {ADVERSARIAL}")
        chosen = [k if k == REINDEER else KEYS["kinds"].value(k) for k in kinds or ["random"]]
        listed = listed_boards(chosen, sizes or _DEFAULT_SIZES, densities, count or 1, seed)
        output.write_all([entry.name for entry in listed], lambda at: listed[at].text())


def _refuse(options: Mapping[str, object], reason: str) -> None:
    if stray := next((key for key, value in options.items() if value not in (None, ())), None):
        raise InputError(f"--{stray.replace('_', '-')} {reason}")


def _search(
    sizes: tuple[range, ...] | None,
    densities: tuple[float, ...] | None,
    count: int,
    seed: int,
    output: BoardOutput,
    *,
    against: str | None,
    regret: str | None,
    budget: int | None,
    from_random: bool | None,
    **flags: Any,
) -> None:
    # Not at the top: the other kinds should not wait for these.
    from mazekit.progress import ProgressBar
    from mazekit.tournaments.adversarial.finder import SearchRequest, open_search
    from mazekit.tournaments.adversarial.result import hard_board_text
    from mazekit.tournaments.setup.board_sources import load_boards

    if against is None:
        raise InputError(f"--kind {ADVERSARIAL} needs --against STRATEGY")
    if densities and len(densities) > 1:
        raise InputError("a search keeps to one --density")
    settings, density = Settings(**flags), densities[0] if densities else None
    with ProgressBar("game") as bar:
        starts = [entry.board for entry in load_boards(settings.boards or (), bar)]
        wanted = searched_names(
            sizes or (None if starts else _DEFAULT_SIZES), starts, density, count, seed
        )
        request = SearchRequest(
            against=against,
            sizes=list(wanted.values()),
            seed=seed,
            regret=regret,
            budget=budget,
            from_random=bool(from_random),
            starting_boards=starts,
            density=density,
            limits=settings.limits,
            jobs=settings.jobs,
        )
        with open_search(request, bar) as finder:
            output.claim(list(wanted))
            for name in wanted:
                found = None
                try:
                    found = finder.find_next()
                    found = finder.explained(found)
                finally:  # Ctrl-C keeps the best so far
                    if found := found or finder.best_so_far():
                        _save(found, name, output)
                        bar.note(hard_board_text(name, found, output.path(name)))


def _save(found: "HardBoard", name: str, output: BoardOutput) -> None:
    from mazekit.tournaments.adversarial.result import hard_board_data
    from mazekit.tournaments.setup.yaml_file import yaml_text

    output.write(name, found.board.text())
    if notes := output.path(name, ".yaml"):
        write_text(notes, yaml_text(hard_board_data(found, output.path(name))))
