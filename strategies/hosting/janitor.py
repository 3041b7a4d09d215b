"""Makes sure that no player outlives its run, even if the run is killed.

Every player carries a tag in its environment, and so do its descendants, however they detach.
Run as a script, this file waits for its owner's end and then kills whatever carries the tag.
"""

import atexit
import contextlib
import os
import signal
import subprocess
import sys
import threading
import uuid
from dataclasses import dataclass

TAG_VARIABLE = "MAZE_OWNER"
_MOST_SWEEPS = 50


@dataclass
class _Owner:
    tag: str
    janitor: subprocess.Popen[bytes] | None = None
    players: int = 0


_owners: dict[int, _Owner] = {}  # by process id, since a forked worker inherits this table
_lock = threading.Lock()


def new_tag() -> str:
    return f"{uuid.uuid4().hex}/"


def use_tag(tag: str) -> None:
    """Tag this process's players with a prefix that its parent can sweep."""
    _owners[os.getpid()] = _Owner(tag)


def player_tag() -> str:
    """A tag for one player's processes, watched by this process's janitor."""
    with _lock:
        owner = _owners.setdefault(os.getpid(), _Owner(new_tag()))
        if owner.janitor is None or owner.janitor.poll() is not None:
            owner.janitor = subprocess.Popen(
                [sys.executable, "-P", __file__, owner.tag],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={**os.environ, TAG_VARIABLE: owner.tag},
                start_new_session=True,
            )
        owner.players += 1
        return f"{owner.tag}{owner.players}/"


@atexit.register
def _dismiss() -> None:
    owner = _owners.get(os.getpid())
    if owner and owner.janitor:
        sweep(owner.tag)
        owner.janitor.communicate()


def sweep(tag: str) -> None:
    """Kill the process groups of all whose tag starts with this, until none is left to fork."""
    import psutil

    for _ in range(_MOST_SWEEPS):
        found = False
        for pid in set(psutil.pids()) - {os.getpid()}:
            with contextlib.suppress(psutil.Error, OSError):
                if psutil.Process(pid).environ().get(TAG_VARIABLE, "").startswith(tag):
                    found = True
                    os.killpg(os.getpgid(pid), signal.SIGKILL)
        if not found:
            return


if __name__ == "__main__":
    sys.stdin.buffer.read()
    sweep(sys.argv[1])
