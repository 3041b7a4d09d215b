"""Writing the standings of a finished run."""

import unicodedata
from collections.abc import Collection
from functools import partial
from pathlib import Path

from mazekit.errors import InputError, printable
from mazekit.files import write_text
from mazekit.progress import Progress
from mazekit.tournaments.contest.pages import MARK, feedback_page, public_page
from mazekit.tournaments.contest.privacy import distinct, with_public_names, without_secrets
from mazekit.tournaments.contest.result import StandingsSite
from mazekit.tournaments.ranking.summary import RunSummary, summarize
from mazekit.tournaments.review.findings import RunReview
from mazekit.tournaments.review.run import review_run
from mazekit.tournaments.storage.folder import RunFolder

REVIEW_BUDGET = 50_000

_LONGEST_FILE_NAME = 200
_LEAST_SAFE_SEED = 10**12


def export_standings(
    run: Path, out: Path, title: str, budget: int, jobs: int | None, progress: Progress
) -> StandingsSite:
    folder = RunFolder(run)
    results = folder.read_results()
    if folder.duel.exists():
        raise InputError(f"{run} is a duel, not a tournament; its verdict is in {folder.report}")
    summary = summarize(folder, folder.read_manifest(), with_public_names(results))
    plan, index = summary.results.plan, out / "public" / "index.html"
    stems = distinct(plan.names, _file_name, key=_as_file_systems_compare)
    pages = [out / "feedback" / f"{stems[name]}.html" for name in plan.names]
    _make_room([index, *pages])
    write_text(index, public_page(summary, title))
    hide = partial(without_secrets, seed=plan.seed)
    for name, page in zip(plan.names, pages, strict=True):
        review = _review(summary, name, budget, jobs, progress)
        write_text(page, feedback_page(summary, name, title, review, hide))
    for page in set(pages[0].parent.glob("*.html")) - set(pages):
        if _is_ours(page) and not any(map(page.samefile, pages)):
            page.unlink()  # of an entrant that has left
    by_name = dict(zip(results.plan.names, pages, strict=True))
    return StandingsSite(index, by_name, has_short_seed=plan.seed < _LEAST_SAFE_SEED)


def _review(
    summary: RunSummary, name: str, budget: int, jobs: int | None, progress: Progress
) -> RunReview | None:
    """None if it has no choices to judge."""
    losses = summary.losses.get(name)
    if losses and (losses.is_unbuilt or not losses.has_moved):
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


def _make_room(pages: Collection[Path]) -> None:
    for page in pages:
        if (page.exists() or page.is_symlink()) and not _is_ours(page):
            raise InputError(
                f"{page} is not from an export of standings, and would be replaced; "
                "move it, or choose another --out"
            )
    for folder in {page.parent for page in pages}:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder}: cannot write there: {error.strerror}") from None


def _is_ours(page: Path) -> bool:
    return page.is_file() and not page.is_symlink() and MARK.encode() in page.read_bytes()
