"""Asking a compiler which files it reads for a source file, and remembering its answer."""

import contextlib
import json
import os
import re
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mazekit.errors import InputError
from mazekit.files import write_text
from mazekit.players.digests import data_digest, normal, stamp
from mazekit.players.hosting.toolchains import C_COMPILER
from mazekit.players.sources import modules
from mazekit.players.sources.compiler import BuildError, Compiler, as_argument
from mazekit.players.sources.languages import C_UNITS, RUST_SETTINGS, cache_entry, extension_of
from mazekit.players.sources.mentions import is_file, text_of

_RULE = re.compile(r"^maze-target[^:\n]*:(.*)", re.MULTILINE)
_RULE_WORD = re.compile(r"(?:\\[ #]|\S)+")
_OPTIONAL_HEADER = re.compile(r'__has_include[ \t(]++"([^"\n\0]++)"')
_GO_FILES = (
    "{{if .Standard}}{{else if and .Module .Module.Version (not .Module.Replace)}}{{else}}"
    + "".join(
        "{{range .KIND}}file {{$.Dir}}/{{.}}\n{{end}}".replace("KIND", f"{kind}Files")
        for kind in ("Go", "Cgo", "C", "H", "S", "Embed")
    )
    + "{{with .Module}}file {{.GoMod}}\n{{end}}{{end}}"
)
_GO_SETTINGS = ("go.mod", "go.sum", "vendor/modules.txt"), ("go.work",)
_SYSTEM_HEADERS = "/usr/include/", "/usr/lib", "/Library/", "/Applications/"


class Dependencies(NamedTuple):
    units: list[str]
    """The files that the build command names, the main one first."""
    files: list[str]
    """All that are read. Those with an absolute name are no part of the player's folder."""
    is_certain: bool = True
    """If not, the compiler is asked again each time."""
    variables: Sequence[str] = ()
    """Those of the environment whose values are compiled in."""


def dependencies(
    compiler: Compiler, main: Path, folder: Path, listed: Sequence[Path] = ()
) -> Dependencies:
    """Names start from `folder`, where the compiler runs. It may raise `BuildError`.

    `listed` are the user's choice, and those that are code are compiled with the rest.
    """
    extension = "c" if extension_of(main) in C_UNITS else extension_of(main)
    if extension not in _QUESTIONS or not compiler.language.build:
        return Dependencies([as_argument(main, folder)], [as_argument(main, folder)])
    with tempfile.TemporaryDirectory(prefix="maze-") as scratch:
        return _QUESTIONS[extension](_Question(compiler, main, folder, listed, Path(scratch)))


def remembered_dependencies(
    compiler: Compiler, main: Path, folder: Path, listed: Sequence[Path]
) -> Dependencies:
    """The compiler is asked again when one of the files, or a neighbour of theirs, has changed."""
    key = [compiler.identity, compiler.language.build, *map(str, (main, folder, *listed))]
    record = cache_entry(data_digest(key)) / "dependencies.json"
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(record.read_bytes())
        if stored["state"] == data_digest(_state_of(compiler, stored["files"], folder)):
            return Dependencies(stored["units"], stored["files"])
    began = time.time_ns()
    found = dependencies(compiler, main, folder, listed)
    state = _state_of(compiler, found.files, folder)
    was_edited_meanwhile = any(each and each[-1] > began for each in state.values())
    if found.is_certain and not was_edited_meanwhile:
        stored = {"units": found.units, "files": found.files, "state": data_digest(state)}
        with contextlib.suppress(OSError, InputError):
            record.parent.mkdir(parents=True, exist_ok=True)
            write_text(record, json.dumps(stored), durable=False)
    return found


def _state_of(
    compiler: Compiler, files: Sequence[str], folder: Path
) -> dict[str, tuple[int, ...] | None]:
    """The stamps of the files, and the names beside them: a new file may join or replace one."""
    state = {name: stamp(os.path.join(folder, name)) for name in files}  # noqa: PTH118 (quicker)
    own = [Path(name) for name in state if not is_toolchains(compiler, name)]
    suffixes = {path.suffix for path in own}
    on_paths = {part for path in own for part in path.parts}
    if extension_of(files[0]) in C_UNITS:
        for path in filter(is_file, map(folder.joinpath, own)):
            optional = (path.parent / name for name in _OPTIONAL_HEADER.findall(text_of(path)))
            state |= {str(header): stamp(header) for header in optional}
    for place in {*(path.parent for path in own), *compiler.header_folders()}:
        with contextlib.suppress(OSError):
            for entry in os.scandir(folder / place):
                # Beside the source, folders come and go with every run.
                may_matter = place.parts or entry.is_file() or entry.name in on_paths
                if entry.name[0] != "." and may_matter:
                    is_code = os.path.splitext(entry.name)[1] in suffixes  # noqa: PTH122
                    state[str(place / entry.name)] = stamp(entry.path) if is_code else None
    return state


def is_toolchains(compiler: Compiler, name: str) -> bool:
    """Whether the file comes with the compiler or the system, and so is no part of a version."""
    installations = (f"{path}/" for tool in compiler.tools for path in tool.installation)
    return name.startswith((*_SYSTEM_HEADERS, *installations))


@dataclass(frozen=True)
class _Question:
    compiler: Compiler
    main: Path
    folder: Path
    listed: Sequence[Path]
    scratch: Path

    def c(self) -> Dependencies:
        """A unit without `main` is compiled too, if it is listed or is named as a header."""
        read = {self.main: self._included_by(self.main)}
        while True:
            files = [name for names in read.values() for name in names]
            own = [normal(self.folder / name) for name in files if not name.startswith("/")]
            places = [*own, *(self.main.with_name(path.name) for path in own)]
            twins = [path.with_suffix(f".{each}") for path in places for each in C_UNITS]
            fresh = self._without_main({*twins, *self.listed} - {*own}, C_UNITS)
            if not fresh:
                break
            read[fresh[0]] = self._included_by(fresh[0])
        included = {normal(self.folder / name) for names in read.values() for name in names[1:]}
        units = [unit for unit in read if unit == self.main or unit not in included]
        return Dependencies(self._names(units), list(dict.fromkeys(files)))

    def _included_by(self, unit: Path) -> list[str]:
        name = as_argument(unit, self.folder)
        command = self.compiler.command([name], self.scratch)
        if "-o" in command and any(C_COMPILER.fullmatch(Path(word).name) for word in command):
            del command[command.index("-o") : command.index("-o") + 2]
            rules = self._run([*command, "-w", "-M", "-MT", "maze-target"])
        else:  # gcc heeds this variable behind any script
            (report := self.scratch / "rules").write_text("")
            with contextlib.suppress(BuildError):  # one unit alone need not link
                self._run(command, SUNPRO_DEPENDENCIES=f"{report} maze-target")
            rules = text_of(report)
        rules = " ".join(_RULE.findall(rules.replace("\\\n", " ")))
        return list(dict.fromkeys([name, *_words_of_rule(rules.replace("$$", "$"))]))

    def rust(self) -> Dependencies:
        name = as_argument(self.main, self.folder)
        command = self.compiler.command([name], self.scratch)
        if Path(command[0]).name != "rustc":
            command = ["rustc", "--edition=2021", "--crate-name=player", name]
        self._run([*command, f"--emit=dep-info={self.scratch}/rules"])
        rules = text_of(self.scratch / "rules")
        rule = rules.partition("\n")[0].partition(": ")[2]
        files = [*_words_of_rule(rule), *self._nearest(RUST_SETTINGS)]
        variables = re.findall(r"^# env-dep:([^=\n]+)", rules, re.MULTILINE)
        return Dependencies([name], files, is_certain=not variables, variables=variables)

    def go(self) -> Dependencies:
        """Its package is every file of its folder, but for other programs."""
        template = "{{range .GoFiles}}file {{.}}\n{{end}}{{range .CgoFiles}}file {{.}}\n{{end}}"
        place = f"./{as_argument(self.main.parent, self.folder)}"
        package = self._run(["go", "list", "-e", "-f", template, place], GO111MODULE="off")
        others = self._without_main(map(self.main.with_name, _files_told(package)), ["go"])
        others = [path for path in others if modules.package_of(path) == "main"]
        units = self._names(dict.fromkeys([self.main, *others]))
        told = self._run(["go", "list", "-deps", "-f", _GO_FILES, *units], PWD=str(self.folder))
        files = self._names(map(Path, _files_told(told)))
        settings = [name for names in _GO_SETTINGS for name in self._nearest(names)]
        return Dependencies(units, [*units, *files, *settings])

    def java(self) -> Dependencies:
        """javac finds a class by its file's name. If that fails, the build says why."""
        main = modules.as_javac_wants(self.main, self.scratch / "main")
        command = self.compiler.command([str(main)], self.scratch)
        if Path(command[0]).name != "javac":
            command = ["javac", "-d", str(self.scratch), str(main)]
        options = "-verbose", "-Xprefer:source", "-XDshould-stop.ifError=FLOW", "-sourcepath"
        try:
            told = self._run(
                [command[0], *options, str(modules.package_root(self.main)), *command[1:]]
            )
        except BuildError as error:
            told, is_certain = error.args[1], False
        else:
            is_certain = True
        parsed = re.findall(r"FileObject\[(?:([^:\n]*):)?(.*?\.java)\]", told)
        paths = [self.folder / Path(*parts) for parts in parsed]
        units = [self.main, *(path for path in paths if path != main and is_file(path))]
        if not self.compiler.is_submission:  # all of whose files are listed, drafts too
            units += self._without_main(self.listed, ["java"])
        units = list(dict.fromkeys(units))
        if not is_certain:
            units = modules.with_helpers(units, self._neighbours())
        return Dependencies(self._names(units), self._names(units), is_certain)

    def kotlin(self) -> Dependencies:
        """kotlinc looks for nothing by itself, and so has nothing to tell."""
        units = self._names(modules.with_helpers([self.main], self._neighbours()))
        return Dependencies(units, units, is_certain=False)

    def _neighbours(self) -> list[Path]:
        """Files of its language: those listed, in its folder, and in the packages it imports."""
        imports = re.findall(r"^import +(?:static +)?([\w.]+)\.", text_of(self.main), re.MULTILINE)
        root = modules.package_root(self.main)
        folders = [self.main.parent, *(root.joinpath(*name.split(".")) for name in imports)]
        files = {*self.listed, *(file for folder in folders for file in folder.glob("[!.]*"))}
        return sorted(f for f in files if extension_of(f) == extension_of(self.main) and is_file(f))

    def _without_main(self, paths: Iterable[Path], extensions: Sequence[str]) -> list[Path]:
        code = [path for path in sorted(paths) if extension_of(path) in extensions]
        return [path for path in code if is_file(path) and not modules.has_main(text_of(path))]

    def _nearest(self, names: Sequence[str]) -> list[str]:
        """Those of these settings that the nearest folder with any has."""
        for folder in self.main.parents:
            if found := [folder / name for name in names if is_file(folder / name)]:
                return self._names(found)
        return []

    def _names(self, paths: Iterable[Path]) -> list[str]:
        return [as_argument(path, self.folder) for path in paths]

    def _run(self, command: Sequence[str], **variables: str) -> str:
        return self.compiler.run(command, self.folder, self.scratch, **variables)


def _words_of_rule(rule: str) -> Iterator[str]:
    return (re.sub(r"\\([ #])", r"\1", word) for word in _RULE_WORD.findall(rule))


def _files_told(output: str) -> list[str]:
    return re.findall(r"^file (.+)", output, re.MULTILINE)


_QUESTIONS = {
    "c": _Question.c,
    "rs": _Question.rust,
    "go": _Question.go,
    "java": _Question.java,
    "kt": _Question.kotlin,
}
