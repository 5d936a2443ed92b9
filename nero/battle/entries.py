"""Finding a tournament's entries in a folder or a zip, as course websites deliver them.

Archives are read in memory and never unpacked, so no name in one can lead anywhere.
"""

import difflib
import io
import os
import time
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from nero.arena.team import Team
from nero.battle.results import LEFT_OUT, MAX_ENTRANTS, RESULTS_FILE
from nero.errors import NeroError
from nero.files.disk import MEGABYTE, check_size, explained, is_file, is_folder, is_litter, read_bytes
from nero.files.documents import MAX_JSON_BYTES
from nero.files.teams import team_in

SQUADS_FOLDER = "squads"  # In a folder of results.
EMPTY_FOLDER = "this folder is empty"
# Of the whole class. Choosing a whole disk by mistake must not hang the game.
MAX_SEARCHED = 5000  # Files and folders.
MAX_TEAMS = 4 * MAX_ENTRANTS  # With the earlier attempts.
MAX_BYTES = 1024 * MEGABYTE  # In zips.
# Of one zip among the files, with the zips inside it.
MAX_INNER_FILES, MAX_INNER_BYTES, MAX_DEPTH = 500, 64 * MEGABYTE, 3

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, OSError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # Flags of a zip's member.


@dataclass(frozen=True)
class Submission:
    file: str  # Its path within the folder or the zip.
    team: Team | None = None
    reason: str = ""  # Why it has no team.
    modified: float = 0.0  # Seconds since 1970.


@dataclass(frozen=True)
class _File:
    name: str
    size: int
    modified: float
    read: Callable[[], bytes]  # Raises ValueError or NeroError with the cause.
    path: Path | None = None  # On disk.

    @property
    def is_zip(self) -> bool:
        """By its name, since office documents are zips too."""
        return self.name.lower().endswith(".zip")


@dataclass
class _Allowance:
    """Sizes are charged as declared, before anything is read. A member never yields more than it declares."""

    most_files: int
    most_bytes: int
    files: int = 0
    size: int = 0

    def charge(self, files: list[_File]) -> None:
        self.files += len(files)
        packed = (file for file in files if file.path is None or file.is_zip)
        self.size += sum(file.size for file in packed if file.size <= MAX_JSON_BYTES)  # Others are not read.
        if self.files > self.most_files:
            raise ValueError(f"it holds over {self.most_files:,} files")
        if self.size > self.most_bytes:
            raise ValueError(f"its files come to more than the limit of {self.most_bytes // MEGABYTE:,} MB")


def files_in(source: Path, out: Path | None = None) -> list[Submission]:
    """Every file and empty folder in a folder or a zip, each with its team or the reason that it has none.

    Only the system's litter is left out, and `out`, the folder for this tournament's own results.
    """
    with explained(source, "cannot be read as a folder or a zip of teams"):
        if is_folder(source):
            return _submissions(_on_disk(source, out))
        with source.open("rb") if is_file(source) or not source.exists() else io.BytesIO() as stream:
            return _submissions(_members(stream, ""))


def leaving_out(files: Sequence[Submission], names: Collection[str]) -> list[Submission]:
    known = [file.file for file in files]
    for name in set(names).difference(known):
        near = "".join(f'; did you mean "{file}"?' for file in difflib.get_close_matches(name, known, n=1))
        raise NeroError(f"{name}: there is no such file to leave out{near}")
    return [Submission(file.file, reason=LEFT_OUT) if file.file in names else file for file in files]


def submission_at(path: Path) -> Submission:
    """One file, which goes by its own name."""
    return _submission(path.name, _File(path.name, 0, 0.0, partial(read_bytes, path, MAX_JSON_BYTES), path))


def _submissions(files: list[_File]) -> list[Submission]:
    found: dict[str, Submission] = {}
    names: Counter[str] = Counter()
    teams = 0
    for file in _with_zips_opened(files):
        name = label = _storable(file.name)
        while label in found:  # A zip can repeat a name.
            names[name] += 1
            label = f"{name} ({names[name] + 1})"
        found[label] = _submission(label, file)
        if (teams := teams + bool(found[label].team)) > MAX_TEAMS:
            raise ValueError(f"it holds over {MAX_TEAMS:,} teams")
    return list(found.values())


def _with_zips_opened(files: list[_File]) -> list[_File]:
    """Every limit on sizes is checked here, before any team is read."""
    whole, found = _Allowance(MAX_SEARCHED, MAX_BYTES), []
    whole.charge(files)
    for outer in sorted(files, key=lambda file: file.name.split("/")):
        try:
            contents = list(_opened(outer, _Allowance(MAX_INNER_FILES, MAX_INNER_BYTES), MAX_DEPTH))
        except ValueError as error:  # One student's bomb does not stop the class.
            contents = [_refused(outer.name, str(error))]
        whole.charge([file for file in contents if file.name != outer.name])
        found += contents
    return found


def _submission(label: str, file: _File) -> Submission:
    path = file.path or Path(file.name)
    try:
        return Submission(_storable(label), team_in(file.read(), path), modified=file.modified)
    except (NeroError, ValueError) as error:
        reason = str(error).removeprefix(f"{path}: ")
        return Submission(_storable(label), reason=_storable(reason))


def _storable(text: str) -> str:
    """A file's name can hold bytes that are not text."""
    return text.encode(errors="replace").decode()


def _opened(file: _File, allowance: _Allowance, depth: int) -> Iterator[_File]:
    """The file itself or, for a zip, those within it. ValueError if they pass a limit."""
    if not file.is_zip:
        yield file
        return
    if not depth:
        raise ValueError(f"it holds zips within zips, more than {MAX_DEPTH} deep")
    try:
        members = _members(io.BytesIO(file.read()), f"{file.name}/")
    except (NeroError, ValueError) as error:
        members = [_refused(file.name, str(error).removeprefix(f"{file.path}: "))]
    allowance.charge(members)
    for member in members or [_refused(file.name, "this zip is empty")]:
        yield from [member] if member.name == file.name else _opened(member, allowance, depth - 1)


def _members(stream: io.BufferedIOBase, prefix: str) -> list[_File]:
    try:
        archive = zipfile.ZipFile(stream)
    except (*_ZIP_FAULTS, ValueError):
        raise ValueError("it is not a zip archive, or it is damaged") from None
    if len(archive.infolist()) > 4 * MAX_SEARCHED:  # Litter and folders come on top of the files.
        raise ValueError(f"it holds over {MAX_SEARCHED:,} files")
    named = [(PurePosixPath(_name_of(info)), info) for info in archive.infolist()]
    kept = [(path, info) for path, info in named if not any(is_litter(Path(part)) for part in path.parts)]
    folders = {parent for path, _ in kept for parent in path.parents} | {PurePosixPath()}
    files = []
    for path, info in kept:
        if not _name_of(info).endswith("/"):
            modified = time.mktime((*info.date_time, 0, 0, -1))
            files.append(_File(f"{prefix}{path}", info.file_size, modified, partial(_inflate, archive, info)))
        elif path not in folders:
            files.append(_refused(f"{prefix}{path}", EMPTY_FOLDER))
    return files


def _name_of(info: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and some Windows programs write backslashes."""
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")[:1000]


def _inflate(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    check_size(info.file_size, MAX_JSON_BYTES)
    if info.flag_bits & _ENCRYPTED:
        raise ValueError("it is locked with a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # No other inflates in steps.
        raise ValueError("it is packed by an unusual method; make an ordinary zip of it")
    try:
        with archive.open(info) as member:
            return member.read(info.file_size + 1)
    except _ZIP_FAULTS:
        raise ValueError("it is damaged within its zip") from None


def _refused(name: str, reason: str) -> _File:
    def refuse() -> bytes:
        raise ValueError(reason)

    return _File(name, 0, 0.0, refuse)


def _on_disk(folder: Path, out: Path | None) -> list[_File]:
    files: list[_File] = []
    paths, seen = _contents(folder), {os.path.realpath(path) for path in (folder, out) if path}
    for path in paths:  # It grows as folders are opened.
        if len(paths) > MAX_SEARCHED:
            raise ValueError(f"it holds over {MAX_SEARCHED:,} files; choose the folder of the teams")
        name = path.relative_to(folder).as_posix()
        try:
            if not is_folder(path):
                status, read = path.stat(), partial(read_bytes, path, MAX_JSON_BYTES)
                files.append(_File(name, status.st_size, status.st_mtime, read, path))
            elif (real := os.path.realpath(path)) not in seen:  # Links can lead in a circle.
                seen.add(real)
                if _holds_results(path):
                    files.append(_refused(name, "this folder holds a tournament's results"))
                else:
                    paths += (inside := _contents(path))
                    files += [] if inside else [_refused(name, EMPTY_FOLDER)]
        except OSError as error:
            files.append(_refused(name, f"cannot be read: {error.strerror}"))
    return files


def _contents(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_litter(path))


def _holds_results(folder: Path) -> bool:
    """The copies of squads in it would enter every team a second time."""
    top = folder.parent if folder.name == SQUADS_FOLDER else folder
    return is_file(top / RESULTS_FILE) and is_folder(top / SQUADS_FOLDER)
