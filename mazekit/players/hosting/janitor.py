"""Makes sure that no player outlives its run, even if the run is killed.

Every player carries a tag in its environment, and so do its descendants, however they detach.
The janitor is a shell that waits for its owner's end. Unless the owner has cleaned up and said so,
it then runs this file, which kills whatever carries the tag.
"""

import atexit
import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import psutil

TAG_VARIABLE = "MAZE_OWNER"
_PLAYERS = "players/"
_MOST_SWEEPS = 50
_MOST_EXEC_WAITS = 500
_WAIT_THEN_RUN = "/bin/sh", "-c", 'read dismissed || exec "$@"', "maze-janitor"


@dataclass
class _Owner:
    tag: str
    janitor: subprocess.Popen[bytes] | None = None
    players: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


_owners: dict[int, _Owner] = {}  # by process id, since a forked worker inherits this table


def new_tag() -> str:
    return f"{os.urandom(16).hex()}/"


def use_tag(tag: str) -> None:
    """Tag this process's players with a prefix that its parent can sweep."""
    _owners[os.getpid()] = _Owner(tag)


def player_tag() -> str:
    """A tag for one player's processes, watched by this process's janitor."""
    owner = _owners.setdefault(os.getpid(), _Owner(new_tag()))
    with owner.lock:
        if owner.janitor is None or _has_ended(owner.janitor):
            owner.janitor = subprocess.Popen(
                [*_WAIT_THEN_RUN, sys.executable, "-P", __file__, owner.tag],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={**os.environ, TAG_VARIABLE: owner.tag},
                start_new_session=True,
            )
        owner.players += 1
        return f"{owner.tag}{_PLAYERS}{owner.players}/"


def _has_ended(janitor: subprocess.Popen[bytes]) -> bool:
    """Not by `poll`, which Ctrl-C can leave holding a lock that `wait` then needs for ever."""
    try:
        return os.waitpid(janitor.pid, os.WNOHANG)[0] != 0
    except ChildProcessError:
        return True


def scratch_folder(tag: str) -> Path:
    """A new folder, which `sweep` removes."""
    return Path(tempfile.mkdtemp(prefix=_folder_prefix(tag)))


def _folder_prefix(tag: str) -> str:
    return f"maze-{tag.replace('/', '-')}"


@atexit.register
def _dismiss() -> None:
    owner = _owners.get(os.getpid())
    if owner and owner.janitor and owner.janitor.stdin:
        with contextlib.suppress(KeyboardInterrupt, OSError):  # the janitor then takes over
            sweep(owner.tag + _PLAYERS)
            owner.janitor.stdin.write(b"\n")
            owner.janitor.stdin.close()
            owner.janitor.wait()


def sweep(tag: str) -> None:
    """Leave nothing of those whose tag starts with this."""
    kill_tagged(tag)
    with contextlib.suppress(OSError), os.scandir(tempfile.gettempdir()) as entries:
        for entry in entries:
            if entry.name.startswith(_folder_prefix(tag)):
                shutil.rmtree(entry.path, ignore_errors=True)


def kill_tagged(tag: str) -> None:
    """Kill their process groups, until none is left to fork."""
    for _ in range(_MOST_SWEEPS):
        found = list(_tagged(tag))
        if not found:
            return
        for pid in found:
            with contextlib.suppress(OSError):
                os.killpg(os.getpgid(pid), signal.SIGKILL)


def _tagged(tag: str) -> Iterator[int]:
    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error, OSError):
            if pid != os.getpid() and _tag_of(psutil.Process(pid)).startswith(tag):
                yield pid


def _tag_of(process: psutil.Process) -> str:
    """In the middle of an exec, a process shows no environment and no command; that is waited for.

    Nor do the kernel's own threads, but they have no program.
    """
    environment = process.environ()
    if not environment and process.exe():
        for _ in range(_MOST_EXEC_WAITS):
            is_under_way = not process.cmdline()
            time.sleep(0.001)  # also after the command shows, which is just before the environment
            if not is_under_way:
                break
        environment = process.environ()
    return environment.get(TAG_VARIABLE, "")


if __name__ == "__main__":
    sweep(sys.argv[1])
