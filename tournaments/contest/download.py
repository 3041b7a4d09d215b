"""Reading a class's download: who handed in which files. Nothing is written, and nothing is run."""

import codecs
import io
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from mazekit.errors import InputError, printable, quoted
from mazekit.files import MEGABYTE
from mazekit.players.sources.languages import extension_of

MOST_FILES, MOST_MEGABYTES = 500, 64
"""Of one student, without what is no part of a program."""
_MOST_ARCHIVE_MEGABYTES, _MOST_ARCHIVES, _MOST_TAR_MEMBERS = 256, 20, 100_000
_LONGEST_PATH = 500

_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS = re.compile(
    r"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>\d+)_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
_UPLOADED_AGAIN = re.compile(r"-\d{1,2}(?=(\.tar)?\.\w+$)")
_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.gz|tar\.xz|rar|7z)$", re.IGNORECASE)
_ARCHIVE_ERRORS = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, LZMAError),
    *(EOFError, OSError, ValueError, NotImplementedError),
)

_LEFT_BY_TOOLS = re.compile(r"\..+|__MACOSX|__pycache__|node_modules|site-packages")
_OUTPUT_FOLDER = re.compile(r"venv|runs|regressions|target|CMakeFiles|cmake-build-.*")
_OUTPUT_MARKS = "pyvenv.cfg", "CMakeCache.txt", "run.json"
_NOT_READ_BY_PROGRAMS = re.compile(
    r".*\.(pdf|docx?|pptx?|odt|md|html|png|jpe?g|gif|mp4|mov|exe|o|obj|pdb|class|pyc)"
    r"|a\.out|Thumbs\.db|module-info\.java"  # Eclipse adds the last, and it stops a plain build
)
_TEST = re.compile(r"(.*/)?([Tt]ests?/.*|__tests__/.*|test_[^/]*|[^/]+([._]test|Tests?)\.\w+)")
_PROJECT_PART = re.compile(r"maze\.yaml|src|(main|sol|solution)\.\w+", re.IGNORECASE)


class HandIn(NamedTuple):
    """What a student handed in at one time."""

    files: dict[str, bytes]
    is_late: bool = False
    refusal: str = ""
    """Why its files were not read."""


class Sender(NamedTuple):
    key: str
    """The same in every download, whatever the files are called."""
    name: str
    id: str = ""


class _File(NamedTuple):
    """A folder is listed too, under a name that ends in `/`, since it may be empty."""

    name: str
    size: int = 0
    open: Callable[[], IO[bytes] | None] = io.BytesIO
    upload: int = 0
    """Canvas numbers its uploads in their order."""
    is_late: bool = False


@dataclass
class Download:
    """With `raw_names`, a name is never taken apart, and an archive is not opened."""

    path: Path
    extensions: Collection[str]
    known_keys: Collection[str]
    raw_names: bool = False

    def __post_init__(self) -> None:
        self.senders: dict[str, Sender] = {}
        self.skipped: list[str] = []
        self._files: dict[str, list[_File]] = defaultdict(list)
        for entry, files in sorted(self._entries().items()):
            if not self._is_submission(entry, files):
                self.skipped.append(entry)
                continue
            sender, files = self._identified(entry, files)
            self.senders[sender.key] = sender
            self._files[sender.key] += files

    def names(self, key: str) -> set[str]:
        return {file.name for file in self._files[key]}

    def hand_ins(self, key: str) -> list[HandIn]:
        """The oldest first. One download that was unpacked over another may hold several."""
        hand_ins, files, uploaded = [], dict[str, _File](), set[str]()
        is_late = False
        for file in self._under_own_names(sorted(self._files[key], key=lambda file: file.upload)):
            if uploaded and (file.name in uploaded or file.is_late != is_late) and file.upload:
                hand_ins.append(self._hand_in(list(files.values()), is_late))
                uploaded.clear()
            files[file.name], is_late = file, file.is_late
            uploaded.add(file.name)
        return [*hand_ins, self._hand_in(list(files.values()), is_late)]

    def _under_own_names(self, files: list[_File]) -> list[_File]:
        """Canvas turns a second `a.h` into `a-1.h`. A name that the code uses is the student's."""
        numbered = {f.name for f in files if f.upload and _UPLOADED_AGAIN.search(f.name)}
        for file in files:
            if numbered and self._is_code(file.name) and file.size < MEGABYTE:
                with suppress(InputError):  # what holds it is refused, with the cause
                    code = self._content(file)
                    numbered = {name for name in numbered if os.fsencode(name) not in code}
        own = {name: _UPLOADED_AGAIN.sub("", name) for name in numbered}
        return [file._replace(name=own.get(file.name, file.name)) for file in files]

    def _entries(self) -> dict[str, list[_File]]:
        """By the names at the top, or in the one folder or zip that holds the whole class."""
        is_folder = self.path.is_dir()
        try:
            entries = _by_entry(_walked(self.path) if is_folder else _zipped(self.path))
            while len(entries) == 1 and not self.raw_names:
                ((entry, files),) = entries.items()
                inside = _by_entry(iter(files))
                if not self._is_class(entry, inside, is_folder):
                    break
                entries = inside
        except _ARCHIVE_ERRORS as error:
            cause = getattr(error, "strerror", None) or "it is no folder and no whole zip"
            raise InputError(f"{self.path}: cannot read it: {cause}") from None
        return entries

    def _is_class(self, entry: str, inside: Collection[str], is_folder: bool) -> bool:
        if entry in self.known_keys or _MOODLE.fullmatch(entry) or _CANVAS.fullmatch(entry):
            return False
        if any(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name) for name in inside):
            return True
        if len(inside) < 2 or any(map(_PROJECT_PART.fullmatch, inside)):
            return False
        return not is_folder or not any(map(self._is_source, inside))

    def _is_submission(self, entry: str, files: list[_File]) -> bool:
        if not self.raw_names and (_MOODLE.fullmatch(entry) or _CANVAS.fullmatch(entry)):
            return True
        if files[0].name == entry:
            return self._is_source(entry) or self._is_archive(entry)
        is_run = {"run.json", "journal.bin"} <= {file.name for file in files}
        return not is_run and entry not in ("runs", "..", "")

    def _identified(self, entry: str, files: list[_File]) -> tuple[Sender, list[_File]]:
        is_loose = files[0].name == entry
        if not self.raw_names and (found := _MOODLE.fullmatch(entry)):
            sender = Sender(f"moodle {found['id']}", _as_name(found["name"]), found["id"])
            return sender, [files[0]._replace(name=found["file"])] if is_loose else files
        if not self.raw_names and (found := _CANVAS.fullmatch(entry)):
            sender = Sender(f"canvas {found['id']}", _as_name(found["name"]), found["id"])
            upload, is_late = int(found["upload"] or 0), bool(found["late"])
            if is_loose:
                files = [files[0]._replace(name=found["file"] or "text.html")]
            return sender, [file._replace(upload=upload, is_late=is_late) for file in files]
        name = _as_name(entry)
        if is_loose and name not in self.known_keys:
            name = _as_name(
                _ARCHIVE.sub("", entry) if self._is_archive(entry) else Path(entry).stem
            )
        return Sender(name, name), files

    def _hand_in(self, files: list[_File], is_late: bool) -> HandIn:
        try:
            files = _program_parts(self._unpacked(files))
            tests = {file.name for file in files if _TEST.fullmatch(file.name)}
            if any(self._is_source(file.name) for file in files if file.name not in tests):
                files = [file for file in files if file.name not in tests]
            if len(files) > MOST_FILES or sum(f.size for f in files) > MOST_MEGABYTES * MEGABYTE:
                raise InputError(f"it has more than {MOST_FILES} files or {MOST_MEGABYTES} MB")
            _refuse_unwritable({file.name for file in files})
            return HandIn({file.name: self._content(file) for file in files}, is_late)
        except InputError as error:
            return HandIn({}, is_late, str(error))

    def _unpacked(self, files: list[_File]) -> list[_File]:
        """An archive becomes a folder of the same name."""
        found, room, opened = [], _MOST_ARCHIVE_MEGABYTES * MEGABYTE, 0
        waiting = [files]
        while waiting:
            for file in _program_parts(waiting.pop()):
                if not self._is_archive(file.name):
                    found.append(file)
                    continue
                room, opened = room - file.size, opened + 1
                if room < 0 or opened > _MOST_ARCHIVES:
                    limit = f"{_MOST_ARCHIVES} archives, or {_MOST_ARCHIVE_MEGABYTES} MB of them"
                    raise InputError(f"it has more than {limit}")
                waiting.append(_members(file))
        return found

    def _content(self, file: _File) -> bytes:
        """Visual Studio saves and builds UTF-16, which no compiler here reads."""
        content = _read(file)
        if (
            self._is_code(file.name)
            and content.startswith(codecs.BOM_UTF16_LE)
            and not self.raw_names
        ):
            return content.decode("utf-16", "replace").encode()
        return content

    def _is_source(self, name: str) -> bool:
        return extension_of(name) in self.extensions

    def _is_code(self, name: str) -> bool:
        return self._is_source(name) or extension_of(name) in ("h", "hpp")

    def _is_archive(self, name: str) -> bool:
        return not self.raw_names and bool(_ARCHIVE.search(name))


def _as_name(text: str) -> str:
    return printable(" ".join(text.split())) or ascii(text)


def _by_entry(files: Iterator[_File]) -> dict[str, list[_File]]:
    """A folder's files are named from within it. A loose file keeps its name."""
    entries = defaultdict(list)
    for file in files:
        entry, slash, rest = file.name.partition("/")
        if file.name and (entry == ".." or not _LEFT_BY_TOOLS.fullmatch(entry)):
            entries[entry].append(file._replace(name=rest) if slash else file)
    return entries


def _walked(top: Path) -> Iterator[_File]:
    """A link at the top is the organiser's. A student's own must not lead out of its folder."""
    for entry in top.iterdir():
        if entry.is_file():
            yield _File(_plain(entry.name), entry.stat().st_size, partial(io.FileIO, entry))
        for parent, folders, names in os.walk(entry):
            folders[:] = [name for name in folders if not _LEFT_BY_TOOLS.fullmatch(name)]
            folder = Path(parent)
            yield _File(_plain(f"{folder.relative_to(top)}/"))
            for path in (folder / name for name in names):
                if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
                    name = _plain(str(path.relative_to(top)))
                    yield _File(name, path.stat().st_size, partial(io.FileIO, path))


def _zipped(source: Path | IO[bytes]) -> Iterator[_File]:
    try:  # macOS writes names in UTF-8 without saying so
        archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(source)
    for member in archive.infolist():
        if not stat.S_ISLNK(member.external_attr >> 16):
            name = _plain(member.filename.replace("\\", "/"))
            yield _File(name, member.file_size, partial(_open_member, archive, member))


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    """Other methods are unpacked with no bound on memory, whatever size a member claims."""
    if member.flag_bits & 1:
        raise zipfile.BadZipFile("it needs a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("it is packed by an unusual method")
    return archive.open(member)


def _tarred(source: IO[bytes]) -> Iterator[_File]:
    archive = tarfile.open(fileobj=source)  # noqa: SIM115 (its members are read later)
    for count, member in enumerate(archive):
        end = member.offset_data + member.size
        if count > _MOST_TAR_MEMBERS or end > _MOST_ARCHIVE_MEGABYTES * MEGABYTE:
            raise tarfile.TarError("it is too large")
        if member.isfile():
            yield _File(_plain(member.name), member.size, partial(archive.extractfile, member))


def _members(archive: _File) -> list[_File]:
    if extension_of(archive.name) in ("rar", "7z"):
        raise InputError(f"{archive.name} cannot be opened; only zip and tar archives can")
    lister = _zipped if extension_of(archive.name) == "zip" else _tarred
    try:
        members = list(lister(io.BytesIO(_read(archive))))
    except _ARCHIVE_ERRORS as error:
        raise InputError(f"{archive.name} cannot be opened: {error}") from None
    _refuse_escapes(members)
    return [member._replace(name=f"{archive.name}/{member.name}") for member in members]


def _plain(name: str) -> str:
    """macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", re.sub(r"(?<![^/])\./|(?<=/)/", "", name))


def _refuse_escapes(files: list[_File]) -> None:
    for file in files:
        if re.match(r"/|[A-Za-z]:/", file.name) or ".." in file.name.split("/"):
            raise InputError(f"the path {quoted(file.name)} leads outside its folder")


def _refuse_unwritable(names: Collection[str]) -> None:
    for name in names:
        path = PurePosixPath(name)
        is_long = len(name) > _LONGEST_PATH or max(len(os.fsencode(p)) for p in path.parts) > 255
        if is_long or any(str(folder) in names for folder in path.parents):
            raise InputError(f"no file can have the name {quoted(name)}")


def _program_parts(files: list[_File]) -> list[_File]:
    """Without environments, builds, runs and documents."""
    _refuse_escapes(files)
    places = [file.name.rpartition("/") for file in files]
    marked = {folder for folder, _, name in places if folder and name in _OUTPUT_MARKS}

    def is_part(path: str) -> bool:
        *folders, name = path.split("/")
        return not (
            not name
            or _NOT_READ_BY_PROGRAMS.fullmatch(name)
            or any(map(_LEFT_BY_TOOLS.fullmatch, [*folders, name]))
            or any(map(_OUTPUT_FOLDER.fullmatch, folders))
            or not marked.isdisjoint(accumulate(folders, "{}/{}".format))
        )

    return [file for file in files if is_part(file.name)]


def _read(file: _File) -> bytes:
    try:
        with file.open() or io.BytesIO() as opened:
            return opened.read(file.size)
    except _ARCHIVE_ERRORS as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{file.name} cannot be read: {cause}") from None
