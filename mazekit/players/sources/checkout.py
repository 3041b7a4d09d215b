"""A git revision, checked out by git itself, away from the working tree."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mazekit.errors import InputError, quoted
from mazekit.players.digests import normal

# A hook has these, and they would turn every call to the hook's own repository and index.
_HOOK_VARIABLES = "GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"
_SUBMODULE_MODE = "160000"


@contextmanager
def checked_out(revision: str, file: Path, name: str) -> Iterator[Path]:
    """A folder that stands for `/`, as that would be after a checkout of the file's repository.

    Whatever the revision does not decide is a link to today's: untracked files, and all outside.
    """
    folder = next(parent for parent in file.parents if parent.is_dir())
    try:
        top = normal(folder / _git(folder, "rev-parse", "--show-cdup").strip())
        tree = _git(folder, "rev-parse", "--verify", "--end-of-options", revision).strip()
    except InputError as error:
        raise InputError(
            f"{name}: {quoted(revision)} is not last, best, a run's folder or a git revision; "
            f"{error}"
        ) from None
    with tempfile.TemporaryDirectory(prefix="maze-checkout-") as scratch:
        root = Path(scratch).resolve() / "root"
        _check_out(top, tree, root)
        if not within(root, file).is_file():
            raise InputError(f"{file.name}: no such file at the revision {revision}")
        _link_untracked(top, root)
        for parent in top.parents:
            _link_entries(parent, root)
        yield root


def within(root: Path, path: Path) -> Path:
    return root / path.relative_to("/")


def _check_out(top: Path, revision: str, root: Path) -> None:
    target = within(root, top)
    target.mkdir(parents=True, exist_ok=True)
    # An index of our own leaves the user's as it is. Filters such as LFS apply as in any checkout.
    variables = {
        "GIT_DIR": _git(top, "rev-parse", "--absolute-git-dir").rstrip("\n"),
        "GIT_WORK_TREE": str(target),
        "GIT_INDEX_FILE": str(Path(tempfile.mkdtemp(dir=root.parent), "index")),
    }
    settings = "core.sparseCheckout=false", "core.splitIndex=false", "core.hooksPath=/dev/null"
    options = [word for setting in settings for word in ("-c", setting)]
    _git(target, *options, "read-tree", "--no-recurse-submodules", revision, **variables)
    _git(target, *options, "checkout-index", "--all", **variables)
    for entry in _git(target, "ls-files", "--stage", "-z", **variables).split("\0"):
        about, _, name = entry.partition("\t")
        if about.startswith(_SUBMODULE_MODE) and (top / name / ".git").exists():
            _check_out(top / name, about.split()[1], root)
            _link_untracked(top / name, root)


def _link_untracked(top: Path, root: Path) -> None:
    for name in _git(top, "ls-files", "--others", "--directory", "-z").split("\0")[:-1]:
        within(root, top / name).parent.mkdir(parents=True, exist_ok=True)
        _link(top / name, root)


def _link(path: Path, root: Path) -> None:
    place = within(root, path)
    if not os.path.lexists(place):
        place.symlink_to(path)
    elif place.is_dir() and not place.is_symlink() and path.is_dir():
        for entry in path.iterdir():
            _link(entry, root)


def _link_entries(folder: Path, root: Path) -> None:
    for path in folder.iterdir() if os.access(folder, os.R_OK) else ():
        if not os.path.lexists(within(root, path)):
            within(root, path).symlink_to(path)


def _git(folder: Path, *arguments: str, **variables: str) -> str:
    ours = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env=ours | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except OSError as error:
        raise InputError(f"cannot start git: {error.strerror}") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise InputError(f"git says {quoted(cause, 200)}")
    return os.fsdecode(done.stdout)
