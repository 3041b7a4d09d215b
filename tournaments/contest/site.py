"""Writing the standings of a finished run: its pages and its grades."""

import codecs
import unicodedata
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mazekit.errors import InputError, counted, printable
from mazekit.files import (
    check_ours,
    digest_of,
    make_folder,
    remove_ours,
    starting,
    write_bytes,
    write_text,
)
from mazekit.game.seeds import LEAST_SECRET_SEED
from mazekit.progress import Progress
from mazekit.tournaments.contest.grades import Gradebook, graded
from mazekit.tournaments.contest.pages import MARK, feedback_page, public_page
from mazekit.tournaments.contest.points import scale_of
from mazekit.tournaments.contest.privacy import distinct, with_public_names, without_secrets
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.ranking.data_files import csv_text
from mazekit.tournaments.ranking.summary import RunSummary, summarize
from mazekit.tournaments.review.findings import RunReview
from mazekit.tournaments.review.run import review_run
from mazekit.tournaments.storage.folder import RunFolder

REVIEW_BUDGET = 50_000

_GRADES = {"grades.csv": b"", "grades-for-excel.csv": codecs.BOM_UTF8}
"""With what each begins. Excel garbles accents without the mark; a script takes it for a letter."""
_LONGEST_FILE_NAME = 200
_OUR_PAGE = starting(b".*" + MARK.encode())


class Site(NamedTuple):
    public_page: Path
    grades: list[Path]
    feedback_pages: dict[str, Path]
    """By the entrant's name."""
    has_aliases: bool
    has_short_seed: bool
    """Then the seed can be found by trying seeds against a feedback page's boards."""


def export_standings(
    run: Path,
    out: Path,
    title: str,
    shows_names: bool,
    budget: int,
    jobs: int | None,
    progress: Progress,
) -> Site:
    folder = RunFolder(run)
    manifest, results = folder.read_manifest(), folder.read_results()
    if manifest.kind == "duel":
        raise InputError(f"{run} is a duel, not a tournament; its verdict is in {folder.report}")
    with LocalPool(jobs) as pool:
        scale = scale_of(results, pool, progress, stores=False)
    book = graded(summarize(folder, manifest, with_public_names(results)), scale)

    index, feedback = out / "public" / "index.html", out / "feedback"
    stems = distinct(sorted(g.name for g in book.grades), _file_name, _as_file_systems_compare)
    pages = {name: feedback / f"{stem}.html" for name, stem in stems.items()}
    for page in (index, *pages.values()):
        check_ours(page, _OUR_PAGE, "page of standings")
    grades = _write_grades(book, out)
    make_folder(index.parent)
    make_folder(feedback)
    write_text(index, public_page(book, title, shows_names))
    hide = partial(without_secrets, seed=manifest.plan.seed)
    for grade in book.grades:
        review = _review(book.summary, grade.name, budget, jobs, progress)
        write_text(pages[grade.name], feedback_page(book, grade, title, shows_names, review, hide))
    # An entrant that has left takes its page along.
    present = {_as_file_systems_compare(page.name) for page in pages.values()}
    names = (page.name for page in feedback.glob("*.html"))
    gone = [name for name in names if _as_file_systems_compare(name) not in present]
    remove_ours(feedback, dict.fromkeys(gone, _OUR_PAGE))
    has_aliases = book.has_students and not shows_names
    return Site(index, grades, pages, has_aliases, manifest.plan.seed < LEAST_SECRET_SEED)


def _write_grades(book: Gradebook, out: Path) -> list[Path]:
    """A teacher who has changed a mark must not lose that, so each file's digest is kept."""
    records = {name: out / f".maze-{Path(name).stem}" for name in _GRADES}
    for name, record in records.items():
        digest = record.read_text() if record.is_file() else ""
        check_ours(out / name, digest, "list of grades as it came")
    rows = list(book.rows())
    text = csv_text([*rows[:1], *(row.values() for row in rows)])
    make_folder(out)
    for name, mark in _GRADES.items():
        content = mark + text.encode(errors="backslashreplace")
        write_bytes(out / name, content)
        write_text(records[name], digest_of(content))
    return [out / name for name in _GRADES]


def _review(
    summary: RunSummary, name: str, budget: int, jobs: int | None, progress: Progress
) -> RunReview | None:
    """None if it has no choices to judge."""
    losses = summary.losses.get(name)
    if name not in summary.entrants or (losses and not losses.has_moved):
        return None
    try:
        run, entrant = summary.folder.path, summary.entrants[name]
        return review_run(run, summary.results, entrant, progress, jobs, budget)
    except InputError as error:
        progress.note(f"The page of {name} has no review: {error}")
        return None


def _file_name(name: str) -> str:
    safe = printable(name).replace("/", "_").encode(errors="backslashreplace")
    stem = safe[:_LONGEST_FILE_NAME].decode(errors="ignore")
    return f"_{stem}" if stem.startswith(".") else stem


def _as_file_systems_compare(stem: str) -> str:
    return unicodedata.normalize("NFC", stem).casefold()


def site_text(site: Site) -> str:
    pages = site.feedback_pages
    folder = next(iter(pages.values())).parent
    hidden = "name, seed" if site.has_aliases else "seed"
    lines = [
        f"For you alone: {' and '.join(map(str, site.grades))}",
        f"To publish: {site.public_page}",
        f"  It has no {hidden}, board, path, source or standard error.",
        f"For each entrant alone: {counted(len(pages), 'page')} in {folder}",
        "  They show boards, so hand them out only after the deadline.",
        *(f"  {name} is in {page.name}" for name, page in pages.items() if page.stem != name),
    ]
    if site.has_short_seed:
        lines.append(
            "The run's seed is short enough to be guessed from those boards. "
            "With --submissions and no --seed, a run gets a secret one."
        )
    return printable("\n".join(lines))
