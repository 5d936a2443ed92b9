"""A rolling copy of the team in training, for the next start to offer after a crash.

Each running game writes its own file and holds a lock beside it. The system frees the lock however the game
ends, so a file whose lock is free has been abandoned.
"""

import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

from nero.arena.team import Team
from nero.errors import NeroError
from nero.files.disk import explained
from nero.files.library import Entry, Library, team_entry
from nero.files.teams import write_team

_PAUSE = 0.0003  # Seconds: several times what a brain takes to encode.


class Autosave:
    def __init__(self, library: Library) -> None:
        self.path = library.home / "autosave" / f"{secrets.token_hex(8)}.json"
        self.problem: str | None = None  # Why the latest write failed, if it did.
        self._closing = False
        self._lock = _lock_of(self.path)
        self._writer = ThreadPoolExecutor(max_workers=1, thread_name_prefix="autosave")

    def write(self, team: Team) -> None:
        """Returns at once; the file is written on another thread."""
        self._writer.submit(self._write, team)

    def discard(self) -> None:
        """The team has been saved or given up, so there is nothing to offer."""
        self._writer.submit(self.path.unlink, missing_ok=True)

    def close(self) -> None:
        """Finish writing. Whatever was not discarded is offered at the next start."""
        self._closing = True
        self._writer.shutdown()
        self._lock.release(force=True)
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()

    def _write(self, team: Team) -> None:
        try:
            with explained(self.path, "cannot be saved"):
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._lock.acquire()
            write_team(team, self.path, self._give_way)
            self.problem = None
        except NeroError as error:
            self.problem = str(error)

    def _give_way(self) -> None:
        """Threads share the interpreter, so a large team written flat out would hold up a frame."""
        if not self._closing:
            time.sleep(_PAUSE)


def abandoned(library: Library) -> list[Entry]:
    """Autosaves of games that no longer run, newest first. `Library.delete_team` dismisses one."""
    entries = []
    for entry in library.describe(library.home / "autosave", team_entry):
        with suppress(OSError):  # Includes the timeout on a lock that is held.
            with _lock_of(entry.path).acquire(blocking=False) as lock:
                entries.append(entry)
            Path(lock.lock_file).unlink()
    return sorted(entries, key=lambda entry: -entry.modified)


def _lock_of(path: Path) -> BaseFileLock:
    return FileLock(path.with_name(f".{path.stem}.lock"), thread_local=False)
