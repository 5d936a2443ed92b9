"""Dialogs for choosing from the library, or else from a file."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from nero.arena.chassis import CHASSIS, USUAL_CHASSIS, Build
from nero.arena.level import Level
from nero.arena.rulebook import STANDARD
from nero.arena.team import Team
from nero.files.library import Entry
from nero.files.teams import TEAM_SUFFIXES
from nero.ui.app import App
from nero.ui.kit import theme
from nero.ui.kit.dialogs import Pick
from nero.ui.kit.file_dialog import PickFile
from nero.ui.kit.listbox import Row
from nero.ui.kit.words import clock_text

T = TypeVar("T")


def unreadable_row(value: T, entry: Entry) -> Row[T]:
    return Row(value, entry.name, "cannot be read", entry.problem or "", theme.BAD)


def builds_text(builds: Iterable[Build]) -> str:
    """Such as "scout" or "long gun, manoeuvres". Empty for the usual build."""
    chassis, manoeuvres = zip(*builds, strict=True)
    names = [row.label.lower() for row in CHASSIS if row.name in chassis and set(chassis) != {USUAL_CHASSIS}]
    return ", ".join(names + ["manoeuvres"] * any(manoeuvres))


def entry_row(entry: Entry, detail: str) -> Row[Path]:
    if entry.problem:
        return unreadable_row(entry.path, entry)
    details = (
        entry.rules * (entry.rules != STANDARD.name),
        builds_text(entry.builds),
        detail,
        "built in" * entry.shipped,
    )
    return Row(entry.path, entry.name, " · ".join(filter(None, details)))


def pick_or_browse(
    app: App,
    title: str,
    text: str,
    rows: list[Row[Path]],
    suffixes: tuple[str, ...],
    use: Callable[[Path], object],
    verb: str = "Load",
) -> None:
    app.push(
        Pick(app, title, text, rows, verb, use, browse=lambda: app.push(PickFile(app, title, suffixes, use)))
    )


def pick_team(app: App, use: Callable[[Team], object]) -> None:
    rows = [entry_row(entry, f"{clock_text(entry.trained_seconds)} trained") for entry in app.library.teams()]
    text = "It goes back to the drill that it was last in."
    pick_or_browse(app, "Load a team", text, rows, TEAM_SUFFIXES, lambda path: use(app.library.team(path)))


def pick_level(app: App, text: str, use: Callable[[Level], object]) -> None:
    entries = sorted(app.library.levels(), key=lambda entry: (entry.shipped, entry.is_arena))
    rows = [entry_row(entry, "arena" if entry.is_arena else "drill") for entry in entries]
    pick_or_browse(app, "Load a level", text, rows, (".toml",), lambda path: use(app.library.level(path)))
