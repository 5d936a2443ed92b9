"""Where the player's files are kept, and the lock by which several copies of the game share them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from nero.files.disk import explained

_LOCK_PATIENCE = 10  # Seconds. The lock is held for one save.


def home_folder() -> Path:
    return Path(
        os.environ.get("NERO_HOME") or platformdirs.user_data_dir("nero", appauthor=False)
    ).expanduser()


@contextmanager
def locked(home: Path) -> Iterator[None]:
    """Hold this from looking at the player's files until changing them. It can be nested."""
    from filelock import FileLock  # Slow to import, and only needed for changes.

    with explained(home, "the library cannot be changed"):
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / ".lock", timeout=_LOCK_PATIENCE, is_singleton=True):
            yield
