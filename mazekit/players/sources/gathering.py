"""From a source file to a snapshot of all that it needs."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from mazekit.errors import InputError
from mazekit.players.digests import file_digest, normal, still_matches
from mazekit.players.sources import mentions, modules
from mazekit.players.sources.builds import telling_blame
from mazekit.players.sources.checkout import checked_out, within
from mazekit.players.sources.compiler import Compiler, as_argument
from mazekit.players.sources.dependencies import (
    Dependencies,
    dependencies,
    is_toolchains,
    remembered_dependencies,
)
from mazekit.players.sources.languages import (
    LANGUAGES,
    RUST_SETTINGS,
    SCRIPTS,
    extension_of,
    words_of,
)
from mazekit.players.sources.snapshot import Snapshot

if TYPE_CHECKING:
    from mazekit.players.entrants.program import ProgramEntrant

_LEVELS_ABOVE = 2
_MOST_WATCHED, _MOST_WATCHED_ABOVE = 1000, 100
_NEVER_DATA = {".git", "__pycache__", "node_modules", "package.json", *sys.stdlib_module_names}
_KEEPS_FOLDER = ".keep"
"""An empty file that stands for an empty folder."""


def gather(entrant: "ProgramEntrant") -> tuple[Snapshot, Compiler]:
    """Its snapshot if it has one, and else its files in the working tree or at its git revision."""
    if entrant.snapshot:
        return entrant.snapshot, _compiler_of(entrant, entrant.snapshot)
    if entrant.names_a_run:  # whoever knows the runs gives it its snapshot
        raise InputError(f"{entrant.file}@{entrant.version}: a stored version cannot stand here")
    if entrant.version is None and not mentions.is_file(entrant.path):
        raise InputError(f"{entrant.file}: no such file")
    if entrant.language is None:
        raise InputError(
            f"{entrant.file}: no language has the extension .{extension_of(entrant.file)}; known: "
            f"{', '.join(LANGUAGES)}. Write ./{entrant.file} if it is a program, or add the "
            "extension under `languages:` in a config"
        )
    revision, path = entrant.version, entrant.path
    if revision:  # git knows a folder by its real place
        path = path.parent.resolve() / path.name
    name = f"{entrant.file}@{revision}" if revision else entrant.file
    with checked_out(revision, path, name) if revision else nullcontext(Path("/")) as root:
        main, folder = (
            within(root, path),
            within(root, entrant.folder.resolve() if revision else normal(entrant.folder)),
        )
        compiler = Compiler.found(name, entrant.language, main.parent, entrant.is_sandboxed)
        home = path.parent if revision else None
        gathering = _Gathering(compiler, main, folder, entrant.arguments, entrant.inputs, home)
        with telling_blame(extension_of(main), compiler):
            snapshot = gathering.snapshot()
        for file, digest in snapshot.outside.items():
            if not still_matches(within(root, normal(file)), digest):
                raise InputError(
                    f"{name} uses {file} by an absolute path, and so would get today's "
                    "file and not the revision's. Name its folder by a relative path"
                )
    return snapshot, compiler


def _compiler_of(entrant: "ProgramEntrant", snapshot: Snapshot) -> Compiler:
    """A version may have its own choice of toolchain. A submission has no say."""
    folder, is_submission = entrant.path.parent, bool(entrant.submission)
    if is_submission or not folder.is_dir():
        folder = Path("/")
    elif snapshot.place and any(Path(name).name in RUST_SETTINGS for name in snapshot.digests):
        folder = snapshot.place / snapshot.start
    return Compiler.found(
        entrant.file, snapshot.language, folder, entrant.is_sandboxed, is_submission
    )


@dataclass(frozen=True)
class _Gathering:
    """Its files are keyed by the place that they have in a game, and name where they are now."""

    compiler: Compiler
    main: Path
    folder: Path
    """Where the paths that the user has typed start from."""
    arguments: Sequence[str]
    inputs: Sequence[str]
    mirrored_home: Path | None = None
    """If this is a checkout: the source's folder in the working tree, which it links to."""

    def snapshot(self) -> Snapshot:
        main, home, language = self.main, self.main.parent, self.compiler.language
        _refuse_class(main)
        usual = LANGUAGES.get(extension_of(main))
        # The paths of a config's command start from the config.
        build_folder = home if usual and usual.build == language.build else self.folder
        listed = list(mentions.listed_files(self.inputs, self.folder))
        named = self._named(listed)
        # Python and Node look for modules beside the file that a link leads to.
        script = _behind_link(main) if extension_of(main) in SCRIPTS else main
        if extension_of(main) in SCRIPTS:
            code = mentions.imported_files([script], script.parent)
            units = [main, *(path for path in code[1:] if path.suffix == ".py")]
            found = Dependencies([], [])
        else:
            found = self._ask_compiler(build_folder, listed, named.values())
            units = [normal(build_folder / name) for name in found.units]
            code = [build_folder / name for name in found.files if not name.startswith("/")]
        files = {normal(path): path for path in code}
        class_folders = modules.class_folders(main)
        inner = [folder for folder in class_folders if folder.is_relative_to(home)]
        files |= self._quoted(code, [home, script.parent, *inner], named)
        if extension_of(main) in SCRIPTS:
            more = mentions.imported_files([*files, *listed], script.parent)
            files = {path: path for path in more} | files
        if self.compiler.sandbox:
            self._check_shown(files.values(), [script, *named.values()], [home, script.parent])

        absolute = [name for name in found.files if name.startswith("/")]
        absolute += self.compiler.files_from_elsewhere()
        outside = [name for name in absolute if not is_toolchains(self.compiler, name)]
        contents = mentions.read_files(files | named | {main: main})
        folders = [build_folder, *class_folders, *(path.parent for path in contents)]
        root = Path(os.path.commonpath(folders))
        snapshot = replace(
            Snapshot.of(main, contents, language, root),
            units=tuple(unit.relative_to(root).as_posix() for unit in units),
            outside={name: file_digest(Path(name)) for name in outside},
            variables={name: self.compiler.digest_of_variable(name) for name in found.variables},
            build_start=os.path.relpath(build_folder, root) if build_folder != home else None,
            link=os.path.relpath(script, home) if script != main else None,
        )
        return watching_neighbours(snapshot, main, self.folder)

    def _ask_compiler(
        self, folder: Path, listed: list[Path], named: Iterable[Path]
    ) -> Dependencies:
        ask = dependencies if self.mirrored_home else remembered_dependencies
        headers = [normal(folder / path) for path in self.compiler.header_folders()]
        own = [self.main.parent, *map(normal, named), *headers, *filter(None, [self.mirrored_home])]
        compiler = self.compiler.showing(*own, self.main.resolve())
        return ask(compiler, self.main, folder, listed)

    def _named(self, listed: list[Path]) -> dict[Path, Path]:
        """What the user names is found from the source's folder under the name that they typed."""
        home, language = self.main.parent, self.compiler.language
        named = {path: path for path in listed}
        for path in listed:
            as_typed = normal(home / os.path.relpath(path, self.folder))
            if not path.is_relative_to(home) and not as_typed.exists():
                named[as_typed] = path
        words = [part for word in words_of(language.build) for part in word.split(os.pathsep)]
        named |= {
            normal(path): path for path in mentions.relative_files(words, self.folder).values()
        }
        words = [part for word in words_of(language.run) for part in word.split(os.pathsep)]
        for start in (home, self.folder):
            found = mentions.relative_files([*words, *self.arguments], start)
            named |= {normal(home / name): path for name, path in found.items()}
        return named

    def _quoted(
        self, code: list[Path], homes: list[Path], named: Mapping[Path, Path]
    ) -> dict[Path, Path]:
        files: dict[Path, Path] = {}
        waiting = [path for path in code if "node_modules" not in path.parts]
        for file in waiting:  # it grows meanwhile
            for path in set(mentions.quoted_paths(file, homes)) - files.keys():
                found = list(mentions.files_under(path))
                if path.is_dir() and not any(path.glob("[!.]*")):
                    files[path / _KEEPS_FOLDER] = Path(os.devnull)
                files |= {each: each for each in found}
                is_script = extension_of(self.main) in SCRIPTS
                scripts = [each for each in found if is_script and each.suffix == self.main.suffix]
                waiting += [each for each in scripts if each not in waiting]
        shown = {*named, *waiting, *map(normal, code), self.main}
        data = [path for path in files if path not in shown and path.name != _KEEPS_FOLDER]
        if data and self.compiler.sandbox:
            raise self._withheld(min(data))
        return files

    def _check_shown(self, files: Iterable[Path], named: list[Path], homes: list[Path]) -> None:
        """A stranger's code must not choose which of the user's files it gets."""
        headers = [self.folder / path for path in self.compiler.header_folders()]
        shown = {p.resolve() for p in (*named, *homes, *headers, self.mirrored_home or homes[0])}
        for file in files:
            real = file.resolve()
            is_settings = file.name in ("package.json", "go.mod", "go.sum") or "toolch" in file.name
            if shown.isdisjoint([real, *real.parents]) and file.is_file() and not is_settings:
                raise self._withheld(file)

    def _withheld(self, file: Path) -> InputError:
        return InputError(
            f"{self.compiler.name} names {as_argument(file, self.folder)}, and in the sandbox code "
            "does not choose its files. List that under `inputs:` in a config, or move it away"
        )


def watching_neighbours(snapshot: Snapshot, main: Path, folder: Path) -> Snapshot:
    """With the names that it leaves out around `main`, which the user names from `folder`."""
    root = snapshot.root_around(main)
    files = [root / name for name in snapshot.digests if "node_modules/" not in name]
    inner = {up for file in files for up in file.parents if up.is_relative_to(root)}
    inner.update(modules.class_folders(main))
    # Each with its real place: behind a link, `..` leads to the folder above the link's target.
    above = [*zip(main.parents, (main.parent.resolve() / main.name).parents, strict=False)]
    folders = [(each, each, _MOST_WATCHED) for each in inner]
    folders += [(*pair, _MOST_WATCHED_ABOVE) for pair in above[1 : _LEVELS_ABOVE + 1]]
    taken, left_out = defaultdict[Path, set[str]](set), {}
    for path in (*files, *inner, *main.parents):
        taken[path.parent].add(path.name)
    for parent, real, most in folders:
        place, shown = os.path.relpath(parent, root), os.path.relpath(real, folder)
        for name in _names_in(real, taken[parent])[:most]:
            # Java looks for a class by its own name.
            for sought in {name, re.sub(r"\.(java|kt)$", ".class", name)}:
                left_out[f"{place}/{sought}"] = os.path.normpath(f"{shown}/{name}")
    return replace(snapshot, left_out=left_out)


def _names_in(folder: Path, taken: set[str]) -> list[str]:
    """But for logs, and for those that a runtime looks for by itself."""
    packages = {name.removesuffix(".py") for name in taken}  # an import tries these first
    with suppress(OSError):
        names = set(os.listdir(folder)) - taken - packages - _NEVER_DATA  # noqa: PTH208
        return sorted(name for name in names if not name.endswith(".log"))
    return []


def _behind_link(path: Path) -> Path:
    """Folders on the way stay as they are named, so that the two files stay near each other."""
    if not path.is_symlink():
        return path
    return normal(path.parent / os.path.relpath(path.resolve(), path.parent.resolve()))


def _refuse_class(main: Path) -> None:
    """As a script, a class's file would end at once, and lose every game."""
    code = mentions.text_of(main) if extension_of(main) == "py" else ""
    before, method, _ = code.partition("def choose_coin")
    classes = re.findall(r"^class (\w+)", before, re.MULTILINE) if method else []
    if classes and not re.search(modules.STARTS_AS_SCRIPT, code):
        as_class = f"{main.name}:{classes[-1]}"
        raise InputError(f"{main.name} reads no input; to play its class, write {as_class}")
