"""When, by what and from where a run was started."""

import subprocess
from datetime import datetime
from typing import NamedTuple

from mazekit.version import VERSION

_GIT_SECONDS = 5


class Origin(NamedTuple):
    """A run of format 1 has none of these."""

    started: str | None = None
    """ISO 8601, with the offset of its time zone."""
    version: str | None = None
    label: str | None = None
    commit: str | None = None
    """Of the git checkout that it was started in."""
    dirty: bool = False
    """Whether tracked files differed from that commit."""


def origin_now(label: str | None) -> Origin:
    started = datetime.now().astimezone().isoformat(timespec="milliseconds")
    commit = _git("rev-parse", "--verify", "HEAD")
    dirty = bool(commit and _git("status", "--porcelain", "--untracked-files=no"))
    return Origin(started, VERSION, label, commit, dirty)


def _git(*arguments: str) -> str | None:
    command = ["git", "--no-optional-locks", *arguments]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_GIT_SECONDS, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace").strip()
