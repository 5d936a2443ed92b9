"""The choice of arena, with a map of it."""

import functools
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from nero.arena.level import BattleSetup, Level
from nero.arena.rulebook import rules_named
from nero.battle.ring import ring_seconds
from nero.battle.territory import for_destruction, for_territory
from nero.errors import NeroError
from nero.files.library import Entry, Library
from nero.files.preferences import MAX_RING_SECONDS, BattleChoices
from nero.ui.battle.line_up import LineUp
from nero.ui.battle.picker import SquadPicker
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import choices
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.screen import Screen
from nero.ui.kit.slider import SLIDER_HEIGHT, Slider
from nero.ui.kit.widgets import Heading, Panel
from nero.ui.pickers import unreadable_row

_MODES = {
    False: ("Destruction", "Destroy the other squad, or have more robots standing when time runs out."),
    True: ("Territory", "Capture and hold control points, giving orders as you go. Destroyed robots return."),
}


class ArenaPicker:
    """Offers the arenas of one set of rules."""

    def __init__(self, library: Library, rules: str, last: BattleChoices | None = None) -> None:
        last = last or BattleChoices()
        self._library = library
        self._rules = ""
        self.territory: bool | None = None  # What the player has asked for. None leaves it to the arena.
        self.ring_seconds: int | None = None  # Likewise, with 0 for no ring.
        self.set_rules(rules)
        if named := [row.value for row in self._rows if row.text == last.arena and not row.value.problem]:
            self._choose(named[0])
            self.territory, self.ring_seconds = last.territory, last.ring_seconds

    @property
    def level(self) -> Level:
        return _adapted(self._arena, self.territory, self.ring_seconds)

    def set_rules(self, rules: str) -> None:
        if rules == self._rules:
            return
        offered = arenas_on_offer(self._library, rules)
        self._choose(offered[0])
        self._rules, self._rows = rules, [arena_row(entry) for entry in offered]

    def build(
        self, screen: Screen, box: Box, pickers: Sequence[SquadPicker] = (), players: Callable[[], int] = int
    ) -> None:
        """`pickers` and `players` are as in `LineUp`."""
        inner = Panel(screen, box).inner
        top = inner.cut_top(theme.BUTTON_HEIGHT, 6)
        choices(screen, top.cut_right(208), _MODES, lambda: bool(self.level.control_points), self._set_mode)
        Heading(screen, top, lambda: "Arena" + " · drag platoons to deploy" * bool(players()))
        ListBox(
            screen,
            inner.cut_bottom(6 * 24 + 8),
            lambda: self._rows,
            lambda entry: entry == self._chosen,
            self._choose,
            "Any level that you save in training can be an arena. Its enemies and flags are left out.",
            row_height=24,
        )
        Slider(
            screen,
            inner.cut_bottom(SLIDER_HEIGHT, 6),
            "Stalemate ring",
            lambda: ring_seconds(self.level) or 0,
            self._set_ring,
            "When nobody has been hit for this long, a ring closes in, and robots outside it wear down.",
            span=(0, MAX_RING_SECONDS),
            step=1,
            default=0,
            show=lambda seconds: f"after {seconds:g} s without a hit" if seconds else "never",
            idle=lambda: "none in territory" * bool(self.level.control_points),
        )
        LineUp(screen, inner, lambda: self.level, pickers, players)

    def _choose(self, entry: Entry) -> None:
        self._chosen, self._arena = entry, arena_of(self._library, entry)
        self.territory, self.ring_seconds = self.territory or None, None  # Territory is for every arena.

    def _set_mode(self, territory: bool) -> None:
        self.territory = territory

    def _set_ring(self, seconds: float) -> None:
        self.ring_seconds = round(seconds)


@functools.lru_cache(maxsize=1)
def _adapted(level: Level, territory: bool | None, ring: int | None) -> Level:
    if territory is not None:
        level = (for_territory if territory else for_destruction)(level)
    if ring is not None:
        level = replace(level, battle=replace(level.battle or BattleSetup(), ring_seconds=ring or None))
    return level


def arenas_on_offer(library: Library, rules: str) -> list[Entry]:
    """The shipped arenas, the usual one first, and every level that the player has saved."""
    levels = [entry for entry in library.levels() if entry.problem or entry.rules == rules]
    offered = [entry for entry in levels if entry.is_arena or not entry.shipped]
    if not offered:
        raise NeroError(f'There is no arena with the "{rules}" rules.')
    return sorted(offered, key=lambda entry: (not entry.shipped, entry.path.stem != rules_named(rules).arena))


def arena_of(library: Library, entry: Entry) -> Level:
    return replace(library.level(entry.path), name=entry.name, enemies=(), flags=())


def arena_row(entry: Entry) -> Row[Entry]:
    if entry.problem:
        return unreadable_row(entry, entry)
    return Row(entry, entry.name, "territory" * entry.is_territory if entry.shipped else "your level")
