"""Dialogs for choosing a team or a level from the library, or from a file."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from nero.arena.level import Level
from nero.arena.rulebook import STANDARD
from nero.arena.team import Team
from nero.files.library import Entry
from nero.files.teams import TEAM_SUFFIXES
from nero.ui.kit import theme
from nero.ui.kit.dialogs import Pick
from nero.ui.kit.file_dialog import PickFile
from nero.ui.kit.listbox import Row
from nero.ui.kit.painter import clock_text

if TYPE_CHECKING:
    from nero.ui.app import App


def _row(entry: Entry, detail: str) -> Row[str]:
    if entry.problem:
        return Row(str(entry.path), entry.name, "cannot be read", entry.problem, theme.BAD)
    details = entry.rules * (entry.rules != STANDARD.name), detail, "built in" * entry.shipped
    return Row(str(entry.path), entry.name, " · ".join(filter(None, details)))


def _pick(
    app: "App",
    title: str,
    text: str,
    rows: list[Row[str]],
    suffixes: tuple[str, ...],
    load: Callable[[str], object],
) -> None:
    browser = PickFile(app, title, suffixes, lambda path: load(str(path)))
    app.push(Pick(app, title, text, rows, "Load", load, browse=lambda: app.push(browser)))


def pick_team(app: "App", text: str, use: Callable[[Team], object]) -> None:
    rows = [_row(entry, f"{clock_text(entry.trained_seconds)} trained") for entry in app.library.teams()]
    _pick(app, "Load a team", text, rows, TEAM_SUFFIXES, lambda path: use(app.library.team(path)))


def pick_level(app: "App", text: str, use: Callable[[Level], object]) -> None:
    entries = sorted(app.library.levels(), key=lambda entry: (entry.shipped, entry.is_arena))
    rows = [_row(entry, "arena" if entry.is_arena else "drill") for entry in entries]
    _pick(app, "Load a level", text, rows, (".toml",), lambda path: use(app.library.level(path)))
