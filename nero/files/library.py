"""The player's saved teams, levels and recordings, beside the shipped ones.

A name is kept inside its file, so any name will do. The file's own name is merely a safe likeness of it.
"""

import dataclasses
import difflib
import itertools
import stat
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from nero.arena.chassis import USUAL_BUILD, Build
from nero.arena.garrison import GARRISON
from nero.arena.level import MAX_NAME_LENGTH, Level
from nero.arena.team import Team
from nero.errors import NeroError
from nero.files.disk import contents_of, explained, is_file
from nero.files.home import home_folder, locked
from nero.files.levels import read_level, write_level
from nero.files.naming import STEM_LENGTH, caseless, name_from_file, plain, safe_stem, unused
from nero.files.schema import fold
from nero.files.shipped import data_folder
from nero.files.team_schema import builds_in
from nero.files.teams import read_team, skim_team, write_team


class NameTaken(NeroError):
    """Saving would replace another of that name. `shipped` ones cannot be replaced at all."""

    def __init__(self, message: str, shipped: bool = False) -> None:
        super().__init__(message)
        self.shipped = shipped


@dataclass(frozen=True)
class Entry:
    name: str
    path: Path
    shipped: bool = False
    modified: float = 0.0  # Seconds since 1970.
    problem: str | None = None  # Why it cannot be loaded.
    rules: str = "nero"
    # Teams:
    brains: int = 0
    trained_seconds: float = 0.0  # Also the length of a recording.
    is_squad: bool = False
    builds: tuple[Build, ...] = (USUAL_BUILD,)
    # Levels:
    is_arena: bool = False
    is_territory: bool = False


@dataclass(frozen=True)
class Shelf:
    """One kind of thing that is saved by name."""

    noun: str
    suffix: str
    shipped: Path  # The folder of those that come with the game.
    entry_of: Callable[[Path], Entry]

    @property
    def folder(self) -> str:
        """The player's, within the library."""
        return f"{self.noun}s"


def damaged_entry(path: Path, error: NeroError) -> Entry:
    return Entry(name_from_file(path), path, problem=str(error))


def team_entry(path: Path) -> Entry:
    try:
        team = skim_team(path)
    except NeroError as error:
        return damaged_entry(path, error)
    return Entry(
        team.name.strip() or name_from_file(path),
        path,
        rules=fold(team.rules),
        brains=len(team.brains),
        trained_seconds=team.trained_seconds,
        is_squad=bool(team.origins),
        builds=builds_in(team),
    )


def level_entry(path: Path) -> Entry:
    try:
        level = read_level(path)
    except NeroError as error:
        return damaged_entry(path, error)
    return Entry(
        level.name.strip() or name_from_file(path),
        path,
        rules=level.rules,
        is_arena=level.battle is not None,
        is_territory=bool(level.control_points),
    )


TEAMS = Shelf("team", ".json", data_folder("teams"), team_entry)
LEVELS = Shelf("level", ".toml", data_folder("levels"), level_entry)


class Library:
    def __init__(self, home: Path | None = None) -> None:
        """Nothing is created on disk until something is saved."""
        self.home = home or home_folder()
        self._seen: dict[Path, tuple[tuple[int, int, int], Entry]] = {}

    def entries(self, shelf: Shelf) -> list[Entry]:
        """The player's, by name, and then the shipped ones."""
        own = self.describe(self.home / shelf.folder, shelf.entry_of)
        return own + self.describe(shelf.shipped, shelf.entry_of, shipped=True)

    def teams(self) -> list[Entry]:
        """Those for drills and battles."""
        return [entry for entry in self.entries(TEAMS) if entry.rules != GARRISON]

    def garrisons(self) -> list[Entry]:
        return [entry for entry in self.entries(TEAMS) if entry.rules == GARRISON]

    def levels(self) -> list[Entry]:
        return self.entries(LEVELS)

    def team(self, ref: str | Path) -> Team:
        return read_team(self.locate(TEAMS, ref))

    def level(self, ref: str | Path) -> Level:
        return read_level(self.locate(LEVELS, ref))

    def locate(self, shelf: Shelf, ref: str | Path) -> Path:
        """`ref` is a path, or the name of something saved or shipped."""
        if isinstance(ref, Path) or is_file(ref):
            return Path(ref)
        for path in contents_of(shelf.shipped):  # These always win, so no file need be read.
            if path.name == ref + shelf.suffix:
                return path
        entries = self.entries(shelf)
        for likeness in (plain, caseless, fold):
            name = likeness(ref)
            by_name = [entry for entry in entries if likeness(entry.name) == name]
            by_file = [entry for entry in entries if likeness(entry.path.stem) == name]
            shipped = [entry for entry in by_file if entry.shipped]
            found = shipped or [entry for entry in by_name if not entry.problem] or by_file or by_name
            if len(found) > 1:
                raise NeroError(f"{ref}: this could be {found[0].path} or {found[1].path}; give its path")
            if found:
                return found[0].path
        known = [entry.path.stem if entry.shipped else entry.name for entry in entries]
        near = difflib.get_close_matches(ref[:MAX_NAME_LENGTH], known, n=1)
        raise NeroError(
            f"{ref}: there is no such file, and no saved or shipped {shelf.noun} has this name"
            + (f'; did you mean "{near[0]}"?' if near else "")
        )

    def save(self, shelf: Shelf, name: str, write: Callable[[Path], None], overwrite: bool) -> Path:
        if not name.strip():
            raise NeroError(f"The {shelf.noun} needs a name.")
        with locked(self.home):
            holder = _holder(self.entries(shelf), name)
            if holder is None:
                return self.add(shelf.folder, name, shelf.suffix, write)
            if holder.shipped:
                message = f'"{name}" is a {shelf.noun} that comes with the game; choose another name.'
                raise NameTaken(message, shipped=True)
            if not overwrite:
                raise NameTaken(f'There is already a {shelf.noun} called "{name}".')
            write(holder.path)
        return holder.path

    def add(self, folder: str, name: str, suffix: str, write: Callable[[Path], None]) -> Path:
        """Write a new file, such as a replay or a log, that has no name but its file's."""
        with locked(self.home):
            write(path := unused(self.home / folder, safe_stem(name), suffix))
        return path

    def save_team(self, team: Team, overwrite: bool = False) -> Path:
        return self.save(TEAMS, team.name, partial(write_team, team), overwrite)

    def save_level(self, level: Level, overwrite: bool = False) -> Path:
        return self.save(LEVELS, level.name, partial(write_level, level), overwrite)

    def free_name(self, shelf: Shelf, name: str) -> str:
        """`name` or, if that is taken, "NAME 2"."""
        entries = self.entries(shelf)
        names = itertools.chain([name], (f"{name[:STEM_LENGTH]} {n}" for n in itertools.count(2)))
        return next(name for name in names if not _holder(entries, name))

    def free_team_name(self, name: str) -> str:
        return self.free_name(TEAMS, name)

    def rename_team(self, entry: Entry, name: str) -> Path:
        _refuse_shipped(entry, "renamed")
        if plain(name) == plain(entry.name):
            return entry.path
        with locked(self.home):
            path = self.save_team(dataclasses.replace(read_team(entry.path), name=name))
            _remove(entry.path)
        return path

    def duplicate_team(self, entry: Entry) -> Path:
        return self.import_team(entry.path)

    def import_team(self, path: Path) -> Path:
        """Copy a team into the library, under a name that is free."""
        team = read_team(path)
        with locked(self.home):
            return self.save_team(dataclasses.replace(team, name=self.free_team_name(team.name)))

    def export_team(self, entry: Entry, path: Path) -> None:
        write_team(read_team(entry.path), path)

    def delete_team(self, entry: Entry) -> Path:
        """The result is the token for `undelete`."""
        _refuse_shipped(entry, "deleted")
        return self.trash(entry.path)

    def trash(self, path: Path) -> Path:
        """Move a file or folder to the library's trash folder."""
        with locked(self.home), explained(path, "cannot be deleted"):
            return _move(path, self.home / "trash")

    def undelete(self, token: Path) -> Path:
        with locked(self.home), explained(token, "cannot be restored"):
            if not _holder(self.entries(TEAMS), team_entry(token).name):
                return _move(token, self.home / TEAMS.folder)
            path = self.import_team(token)
            _remove(token)
        return path

    def describe(self, folder: Path, entry_of: Callable[[Path], Entry], shipped: bool = False) -> list[Entry]:
        """An entry for every visible file of a folder. Only files that changed are read again."""
        entries = []
        for path in contents_of(folder):
            try:
                status = path.stat()
            except OSError:  # Another copy of the game has just removed it.
                continue
            if not stat.S_ISREG(status.st_mode):
                continue
            version = (status.st_ino, status.st_mtime_ns, status.st_size)
            if path not in self._seen or self._seen[path][0] != version:
                entry = dataclasses.replace(entry_of(path), shipped=shipped, modified=status.st_mtime)
                self._seen[path] = (version, entry)
            entries.append(self._seen[path][1])
        return sorted(entries, key=lambda entry: (entry.name.casefold(), entry.path.name))


def _holder(entries: list[Entry], name: str) -> Entry | None:
    """A file that cannot be read holds no name, and so is never overwritten."""
    name = plain(name)
    for entry in reversed(entries):  # Shipped ones first.
        if (entry.shipped and entry.path.stem == name) or (not entry.problem and plain(entry.name) == name):
            return entry
    return None


def _refuse_shipped(entry: Entry, change: str) -> None:
    if entry.shipped:
        raise NeroError(f'"{entry.name}" comes with the game and cannot be {change}.')


def _remove(path: Path) -> None:
    with explained(path, "cannot be removed"):
        path.unlink()


def _move(path: Path, folder: Path) -> Path:
    """It keeps its file's name where it can, since that may be the only name it has."""
    folder.mkdir(exist_ok=True)
    return path.rename(unused(folder, path.stem, path.suffix))
