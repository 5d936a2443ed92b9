"""The player's replays: those saved by hand, which stay, and the latest battles, which make way."""

import time
from functools import partial
from pathlib import Path

from nero.battle.replay import REPLAY_SUFFIX, Replay, write_replay
from nero.errors import NeroError
from nero.files.disk import contents_of, explained, version_of
from nero.files.library import Library
from nero.ui.app import App
from nero.ui.kit.listbox import Row

SAVED, RECENT = "replays", "recent-battles"  # Folders of the library.
MAX_RECENT = 20


def save_replay(library: Library, replay: Replay, folder: str = SAVED) -> Path:
    return library.add(folder, replay.title, REPLAY_SUFFIX, partial(write_replay, replay))


def keep_recent(app: App, replay: Replay) -> None:
    library = app.library

    def write() -> str:
        try:
            save_replay(library, replay, RECENT)
            for _, path in _newest_first(library.home / RECENT)[MAX_RECENT:]:
                with explained(path, "cannot be removed"):
                    path.unlink(missing_ok=True)
        except NeroError as error:
            return str(error)
        return ""

    app.in_background(write, lambda problem: app.toast(problem) if problem else None)


def replay_rows(library: Library) -> list[Row[Path]]:
    dated = sorted(_newest_first(library.home / SAVED) + _newest_first(library.home / RECENT), reverse=True)
    kinds = {SAVED: "saved", RECENT: "recent"}
    return [
        Row(
            path,
            path.stem,
            time.strftime(f"{kinds[path.parent.name]} · %Y-%m-%d %H:%M", time.localtime(when)),
        )
        for when, path in dated
    ]


def _newest_first(folder: Path) -> list[tuple[float, Path]]:
    """With the time of each, in seconds since 1970."""
    files = (path for path in contents_of(folder) if path.suffix.lower() == REPLAY_SUFFIX)
    return sorted(((version[1] / 1e9, path) for path in files if (version := version_of(path))), reverse=True)
