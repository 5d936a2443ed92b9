"""The player's saved teams and levels, beside the shipped ones.

A name is kept inside its file, so any name will do. The file's own name is merely a safe likeness of it.
"""

import dataclasses
import difflib
import itertools
import os
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from pathvalidate import sanitize_filename

from nero.arena.level import Level
from nero.arena.team import Team
from nero.errors import NeroError
from nero.files.disk import explained
from nero.files.home import home_folder
from nero.files.levels import read_level, write_level
from nero.files.schema import fold
from nero.files.shipped import data_folder
from nero.files.teams import read_team, skim_team, write_team

Shelf: TypeAlias = Literal["teams", "levels"]

_LOCK_PATIENCE = 10  # Seconds. The lock is held for one save.
_STEM_LENGTH = 60  # Bytes of a name that go into a file's name or the name of a copy.


class NameTaken(NeroError):
    """Saving would replace another team or level. `shipped` ones cannot be replaced at all."""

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
    trained_seconds: float = 0.0
    is_squad: bool = False
    # Levels:
    is_arena: bool = False
    is_territory: bool = False


def team_entry(path: Path) -> Entry:
    try:
        team = skim_team(path)
    except NeroError as error:
        return Entry(path.stem, path, problem=str(error))
    return Entry(
        team.name.strip() or path.stem,
        path,
        rules=fold(team.rules),
        brains=len(team.brains),
        trained_seconds=team.trained_seconds,
        is_squad=bool(team.origins),
    )


def level_entry(path: Path) -> Entry:
    try:
        level = read_level(path)
    except NeroError as error:
        return Entry(path.stem, path, problem=str(error))
    return Entry(
        level.name.strip() or path.stem,
        path,
        rules=level.rules,
        is_arena=level.battle is not None,
        is_territory=bool(level.control_points),
    )


def safe_stem(name: str) -> str:
    """A likeness of `name` that is a legal, visible file name on every system."""
    text = name.encode(errors="replace").decode().replace(".", "_")
    return sanitize_filename(text, "_", max_len=_STEM_LENGTH) or "_"


def free_path(folder: Path, name: str, suffix: str) -> Path:
    """An unused path in `folder` that resembles `name`, and stays distinct when copied to any system."""
    used = {_plain(path.name).casefold() for path in folder.glob("*")}
    names = (f"{safe_stem(name)}{f' {n}' if n > 1 else ''}{suffix}" for n in itertools.count(1))
    return folder / next(name for name in names if _plain(name).casefold() not in used)


class Library:
    def __init__(self, home: Path | None = None) -> None:
        """Nothing is created on disk until something is saved."""
        self.home = home or home_folder()
        self._seen: dict[Path, tuple[tuple[int, int, int], Entry]] = {}

    def teams(self) -> list[Entry]:
        """The player's, by name, and then the shipped ones."""
        return self._shelf("teams")

    def levels(self) -> list[Entry]:
        return self._shelf("levels")

    def team(self, ref: str | Path) -> Team:
        """`ref` is a path, or the name of a saved or shipped team."""
        return read_team(self.locate("teams", ref))

    def level(self, ref: str | Path) -> Level:
        return read_level(self.locate("levels", ref))

    def locate(self, shelf: Shelf, ref: str | Path) -> Path:
        if isinstance(ref, Path) or os.path.isfile(ref):  # noqa: PTH113 (Path.is_file raises on long names)
            return Path(ref)
        entries, name = self._shelf(shelf), _plain(ref)
        for likeness in (_plain, lambda text: _plain(text).casefold()):
            by_name = [entry for entry in entries if likeness(entry.name) == likeness(name)]
            by_file = [entry for entry in entries if likeness(entry.path.stem) == likeness(name)]
            shipped = [entry for entry in by_file if entry.shipped]
            found = shipped or [entry for entry in by_name if not entry.problem] or by_file
            if len(found) > 1:
                raise NeroError(f"{ref}: this could be {found[0].path} or {found[1].path}; give its path")
            if found:
                return found[0].path
        known = [entry.path.stem if entry.shipped else entry.name for entry in entries]
        near = difflib.get_close_matches(name[:200], known, n=1)
        raise NeroError(
            f"{ref}: there is no such file, and no saved or shipped {shelf[:-1]} has this name"
            + (f'; did you mean "{near[0]}"?' if near else "")
        )

    def save_team(self, team: Team, overwrite: bool = False) -> Path:
        with self._locked():
            path = self._place("teams", team.name, overwrite)
            write_team(team, path)
        return path

    def save_level(self, level: Level, overwrite: bool = False) -> Path:
        with self._locked():
            path = self._place("levels", level.name, overwrite)
            write_level(level, path)
        return path

    def rename_team(self, entry: Entry, name: str) -> Path:
        _refuse_shipped(entry, "renamed")
        if _plain(name) == _plain(entry.name):
            return entry.path
        path = self.save_team(dataclasses.replace(read_team(entry.path), name=name))
        with explained(entry.path, "cannot be removed"):
            entry.path.unlink()
        return path

    def duplicate_team(self, entry: Entry) -> Path:
        return self.import_team(entry.path)

    def import_team(self, path: Path) -> Path:
        """Copy a team into the library. If its name is taken, it becomes "NAME 2"."""
        team = read_team(path)
        return self.save_team(dataclasses.replace(team, name=self.free_team_name(team.name or path.stem)))

    def export_team(self, entry: Entry, path: Path) -> None:
        write_team(read_team(entry.path), path)

    def free_team_name(self, name: str) -> str:
        entries = self.teams()
        names = itertools.chain([name], (f"{name[:_STEM_LENGTH]} {n}" for n in itertools.count(2)))
        return next(name for name in names if not _holder(entries, name))

    def delete_team(self, entry: Entry) -> Path:
        """Move a file to the library's trash folder. The result is the token for `undelete`."""
        _refuse_shipped(entry, "deleted")
        with self._locked(), explained(entry.path, "cannot be deleted"):
            return _move(entry.path, self.home / "trash")

    def undelete(self, token: Path) -> Path:
        with self._locked(), explained(token, "cannot be restored"):
            if not _holder(self.teams(), team_entry(token).name):
                return _move(token, self.home / "teams")
        path = self.import_team(token)
        token.unlink()
        return path

    def describe(self, folder: Path, entry_of: Callable[[Path], Entry], shipped: bool = False) -> list[Entry]:
        """An entry for every visible file of a folder. Only files that changed are read again."""
        entries = []
        for path in folder.glob("[!.]*"):
            try:
                status = path.stat()
            except OSError:  # Another copy of the game has just removed it.
                continue
            version = (status.st_ino, status.st_mtime_ns, status.st_size)
            if path not in self._seen or self._seen[path][0] != version:
                entry = dataclasses.replace(entry_of(path), shipped=shipped, modified=status.st_mtime)
                self._seen[path] = (version, entry)
            if path.is_file():
                entries.append(self._seen[path][1])
        return sorted(entries, key=lambda entry: (entry.name.casefold(), entry.path))

    def _shelf(self, shelf: Shelf) -> list[Entry]:
        entry_of = team_entry if shelf == "teams" else level_entry
        shipped = self.describe(data_folder(shelf), entry_of, shipped=True)
        return self.describe(self.home / shelf, entry_of) + [
            e for e in shipped if e.path.suffix == _suffix(shelf)
        ]

    def _place(self, shelf: Shelf, name: str, overwrite: bool) -> Path:
        if not name.strip():
            raise NeroError(f"The {shelf[:-1]} needs a name.")
        holder = _holder(self._shelf(shelf), name)
        if holder is None:
            return free_path(self.home / shelf, name, _suffix(shelf))
        if holder.shipped:
            raise NameTaken(
                f'"{name}" is a {shelf[:-1]} that comes with the game; choose another name.', True
            )
        if not overwrite:
            raise NameTaken(f'There is already a {shelf[:-1]} called "{name}".')
        return holder.path

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Keep two copies of the game from choosing the same free name."""
        from filelock import FileLock  # Slow to import, and only needed for changes.

        with explained(self.home, "the library cannot be changed"):
            self.home.mkdir(parents=True, exist_ok=True)
            with FileLock(self.home / ".lock", timeout=_LOCK_PATIENCE):
                yield


def _suffix(shelf: Shelf) -> str:
    return ".json" if shelf == "teams" else ".toml"


def _plain(name: str) -> str:
    """Names that look the same are the same."""
    return unicodedata.normalize("NFC", name.strip())


def _holder(entries: list[Entry], name: str) -> Entry | None:
    """A file that cannot be read holds no name, and so is never overwritten."""
    name = _plain(name)
    for entry in reversed(entries):  # Shipped ones first.
        if (entry.shipped and entry.path.stem == name) or (not entry.problem and _plain(entry.name) == name):
            return entry
    return None


def _refuse_shipped(entry: Entry, change: str) -> None:
    if entry.shipped:
        raise NeroError(f'"{entry.name}" comes with the game and cannot be {change}.')


def _move(path: Path, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    return path.rename(free_path(folder, path.stem, path.suffix))
