"""What an export of standings wrote."""

from pathlib import Path
from typing import NamedTuple


class StandingsSite(NamedTuple):
    public_page: Path
    feedback_pages: dict[str, Path]
    """By the entrant's name in the run."""
    has_short_seed: bool
    """Then the seed can be found by trying seeds against a feedback page's boards."""
