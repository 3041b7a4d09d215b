"""What `maze export standings` prints."""

from mazekit.errors import counted, printable
from mazekit.tournaments.contest.result import StandingsSite


def standings_text(site: StandingsSite) -> str:
    pages = site.feedback_pages
    folder = next(iter(pages.values())).parent
    lines = [
        f"To publish: {site.public_page}",
        "  It has no seed, board, path, source or standard error.",
        f"For each entrant alone: {counted(len(pages), 'page')} in {folder}",
        "  They show boards, so hand them out only after the deadline.",
        *(f"  {name} is in {page.name}" for name, page in pages.items() if page.stem != name),
    ]
    if site.has_short_seed:
        lines.append(
            "The run's seed is short enough to be guessed from those boards. "
            "Give the next contest a new --seed of 13 digits or more."
        )
    return printable("\n".join(lines))
