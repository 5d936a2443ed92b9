"""Folders of results: one run writes to each at a time, and what an earlier run left there is kept."""

import itertools
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from nero.errors import NeroError
from nero.files.disk import explained

_LOCK_FILE = ".nero.lock"


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other runs out. The system frees the lock however this one ends."""
    lock = FileLock(folder / _LOCK_FILE, thread_local=False)
    with explained(folder, "cannot hold results"):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise in_use(folder) from None
    try:
        yield
    finally:
        lock.release()


def in_use(folder: Path) -> NeroError:
    return NeroError(
        f"{folder}: another run is writing its results here; let it end, or choose another folder"
    )


def next_archive(folder: Path) -> Path:
    """A place inside `folder` for its present results."""
    archives = (folder / f"earlier {number}" for number in itertools.count(1))
    return next(archive for archive in archives if not os.path.lexists(archive))


def set_aside(folder: Path, names: Sequence[str]) -> Path | None:
    """Move those of the files and folders that exist to a new folder inside, and return that."""
    if not (present := [name for name in names if os.path.lexists(folder / name)]):
        return None
    archive = next_archive(folder)
    with explained(archive, "cannot be made"):
        archive.mkdir()
        for name in present:
            (folder / name).rename(archive / name)
    return archive
