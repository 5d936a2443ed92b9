"""A searchable list of the library's teams."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from nero.arena.rulebook import STANDARD
from nero.arena.team import Team
from nero.errors import NeroError
from nero.files.library import TEAMS, Entry, Library
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Section, TextEntry
from nero.ui.kit.words import clock_text
from nero.ui.pickers import builds_text, unreadable_row


class TeamList:
    """`choose` gets the entry that was clicked, and may raise NeroError to refuse it."""

    def __init__(
        self, library: Library, choose: Callable[[Entry], object], *, garrisons: bool = False
    ) -> None:
        self._library, self._choose, self._garrisons = library, choose, garrisons
        self._unsaved: dict[Entry, Team] = {}
        self._search = ""
        self._jumps = 0  # Choices made from outside the list, which must scroll it.
        self.chosen: Entry | None = None
        self._read()

    def reload(self) -> None:
        """Catch up with what other screens have saved, the chosen team included."""
        self._read()
        if self.chosen and self.chosen not in self.entries:
            self.select(self.chosen.path)

    @property
    def choice(self) -> Team | Path | None:
        """What `select` needs to make the same choice in another list."""
        return self._unsaved.get(self.chosen) or self.chosen.path if self.chosen else None

    def team(self, entry: Entry) -> Team:
        return self._unsaved.get(entry) or self._library.team(entry.path)

    def select(self, choice: Team | Path) -> None:
        """Choose a file of the library, or add and choose a team that has none."""
        path = choice if isinstance(choice, Path) else Path(str(len(self._unsaved)))
        if isinstance(choice, Team):
            self._unsaved[Entry(choice.name, path)] = choice
        self._read()
        self._pick(next((entry for entry in self.entries if entry.path == path), self.entries[0]))
        if all(row.value != self.chosen for row in self._rows):
            self._filter("")
        self._jumps += 1

    def start_with(
        self,
        choice: Team | Path | None,
        *,
        opponent: bool = False,
        rules: str = STANDARD.name,
        name: str = "",
    ) -> None:
        """With no choice: the team of that name, the player's newest, or a built-in one, if it loads."""
        if choice:
            self.select(choice)
            return
        own = [entry for entry in self.entries if not (opponent or entry.shipped or entry.problem)]
        shipped = [entry for entry in self.entries if entry.shipped and entry.rules == rules]
        named = [
            entry for entry in self.entries if entry.name == name and (entry.rules == rules or not opponent)
        ]
        own.sort(key=lambda entry: -entry.modified)
        shipped.sort(key=lambda entry: entry.trained_seconds)
        for entry in named + (shipped if opponent else own + shipped[1:]):  # The least trained opposes.
            with contextlib.suppress(NeroError):
                self.select(entry.path)
                return

    def build(self, screen: Screen, box: Box, *, focused: bool = False) -> None:
        def fill() -> None:
            space = Box(box)
            tip = "Show only the teams whose names contain this."
            TextEntry(screen, space.cut_top(32), self._search, self._filter, tip, placeholder="Search")
            ListBox(
                screen,
                space,
                lambda: self._rows,
                lambda entry: self.chosen is not None and entry.path == self.chosen.path,
                self._pick,
                "Click a team to choose it.",
                empty="No team has such a name.",
                focused=focused,
            )

        Section(screen, lambda: self._jumps, fill)

    def _read(self) -> None:
        self.entries = [
            *self._unsaved,
            *(self._library.entries(TEAMS) if self._garrisons else self._library.teams()),
        ]
        self._filter(self._search)

    def _pick(self, entry: Entry) -> None:
        self._choose(entry)
        self.chosen = entry

    def _filter(self, search: str) -> None:
        self._search, wanted = search, search.strip().casefold()
        self._rows = [self._row(entry) for entry in self.entries if wanted in entry.name.casefold()]

    def _row(self, entry: Entry) -> Row[Entry]:
        if entry.problem:
            return unreadable_row(entry, entry)
        if entry in self._unsaved:
            return Row(
                entry, entry.name, "in hand", "This team as it is now, whether saved or not.", theme.ACCENT
            )
        kind = "squad" if entry.is_squad else f"{clock_text(entry.trained_seconds)} trained"
        detail = entry.rules if entry.rules != STANDARD.name else "built in" if entry.shipped else kind
        return Row(
            entry,
            entry.name,
            detail if entry.is_squad else builds_text(entry.builds) or detail,  # There is no room for both.
            f"{entry.name}\n{entry.brains} brains, {kind}, {entry.rules} rules.",
        )


def summary(team: Team) -> str:
    if not team.origins:
        facts = (
            f"{len(team.brains)} brains",
            f"{clock_text(team.trained_seconds)} trained",
            builds_text(team.builds),
        )
        return " · ".join(filter(None, facts))
    return " · ".join(f"{team.origins.count(name)} {name}" for name in dict.fromkeys(team.origins))
