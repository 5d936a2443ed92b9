"""Finding a tournament's entries. Course websites give each student a folder, so folders are searched."""

import os
from pathlib import Path

from nero.battle.results import RESULTS_FILE
from nero.errors import NeroError
from nero.files.disk import explained, is_file, is_folder, is_litter

SQUADS_FOLDER = "squads"  # In a folder of results.
MAX_SEARCHED = 5000  # Files and folders. Choosing a whole disk by mistake must not hang the game.


def files_in(folder: Path, out: Path | None = None) -> list[Path]:
    """All that may be a team, and the folders that were not searched, which `check_entry` explains.

    Only the system's litter is left out, and `out`, the folder for this tournament's own results.
    """
    found: list[Path] = []
    paths, seen = _contents(folder), {os.path.realpath(path) for path in (folder, out) if path}
    for path in paths:  # It grows as folders are opened.
        if len(paths) > MAX_SEARCHED:
            raise NeroError(f"{folder}: it holds over {MAX_SEARCHED:,} files; choose the folder of the teams")
        if not is_folder(path) or (os.path.realpath(path) not in seen and _holds_results(path)):
            found.append(path)
        elif (real := os.path.realpath(path)) not in seen:  # Links can lead in a circle.
            seen.add(real)
            try:
                inside = _contents(path)
            except NeroError:
                inside = []
            paths += inside
            found += [] if inside else [path]
    return sorted(found, key=lambda path: path.parts)


def check_entry(path: Path) -> None:
    if is_folder(path):
        cause = "holds a tournament's results" if _holds_results(path) else "is empty"
        _contents(path)
        raise NeroError(f"{path}: this folder {cause}")


def _contents(folder: Path) -> list[Path]:
    with explained(folder, "cannot be read as a folder of teams"):
        return sorted(path for path in folder.iterdir() if not is_litter(path))


def _holds_results(folder: Path) -> bool:
    """The copies of squads in it would enter every team a second time."""
    top = folder.parent if folder.name == SQUADS_FOLDER else folder
    return is_file(top / RESULTS_FILE) and is_folder(top / SQUADS_FOLDER)
