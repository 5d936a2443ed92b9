"""Before sparring: its opponents, its arenas and the number of battles."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeAlias

from nero.errors import NeroError
from nero.training.sparring.terms import MAX_ARENAS, MAX_OPPONENTS, by_name
from nero.ui.app import App
from nero.ui.battle.arenas import arena_of, arena_row, arenas_on_offer
from nero.ui.battle.choices import last_choices
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import choices
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.widgets import Heading
from nero.ui.pickers import entry_row
from nero.ui.sparring.screen import ALLOWANCES
from nero.ui.sparring.spells import Sitting, Spells

Opener: TypeAlias = Callable[[Spells, int], object]  # Given the battles to fight.

_ITSELF = Row(Path(), "Itself", "earlier selves", "Each squad that is kept becomes an opponent.")
_BATTLES = {count: (f"{count:,}", f"Stop after {count:,} battles. You can add more.") for count in ALLOWANCES}


def _named(rows: list[Row[Path]], name: str) -> Path:
    return next((row for row in rows if row.text == name), rows[0]).value


class SparringDialog(Dialog):
    app: App

    def __init__(self, sitting: Sitting, start: Opener) -> None:
        text = (
            "The team evolves on real battles, and meets most often those that it finds hardest. Every "
            "battle counts as training time, so this is much dearer than a drill."
        )
        super().__init__(sitting.app, "Spar", text)
        self._sitting, self._start = sitting, start
        library, rules, last = self.app.library, sitting.trainer.level.rules, last_choices(self.app)
        teams = [entry for entry in library.teams() if entry.rules == rules and not entry.problem]
        self._arenas = [entry for entry in arenas_on_offer(library, rules) if not entry.problem]
        self._rows = (
            [*(entry_row(entry, "") for entry in teams), _ITSELF],
            [Row(entry.path, entry.name, arena_row(entry).detail) for entry in self._arenas],
        )
        self.opponents = {_named(self._rows[0], last.opponent)}
        self.arenas = {_named(self._rows[1], last.arena)}
        self.battles = ALLOWANCES[1]

    def build(self, area: Box) -> None:
        body = self.frame(620, 400)
        row = body.cut_bottom(32, 14)
        Heading(self, row.cut_left(70), "Battles")
        choices(self, row, _BATTLES, lambda: self.battles, partial(setattr, self, "battles"))
        left, right = body.columns(2, 20)
        self._build_list(left, "Opponents", self._rows[0], self.opponents, MAX_OPPONENTS)
        self._build_list(right, "Arenas", self._rows[1], self.arenas, MAX_ARENAS)
        self.button("Spar", self._accept, "Begin.", "primary", lambda: bool(self.opponents and self.arenas))
        self.cancel_button()

    def _build_list(self, box: Box, title: str, rows: list[Row[Path]], chosen: set[Path], most: int) -> None:
        def toggle(path: Path) -> None:
            if path not in chosen and len(chosen) == most:
                raise NeroError(f"Sparring takes at most {most} {title.lower()}.")
            chosen.symmetric_difference_update({path})

        Heading(self, box.cut_top(20, 4), lambda: f"{title} · {len(chosen)} chosen")
        ListBox(
            self,
            box,
            rows,
            chosen.__contains__,
            toggle,
            "Click to add it, or to leave it out.",
            row_height=26,
        )

    def _accept(self) -> None:
        library = self.app.library
        opponents = by_name(
            library.team(row.value) for row in self._rows[0][:-1] if row.value in self.opponents
        )
        arenas = [arena_of(library, entry) for entry in self._arenas if entry.path in self.arenas]
        spells = Spells(self._sitting, opponents, _ITSELF.value in self.opponents, arenas)
        self.finish(lambda: self._start(spells, self.battles))
