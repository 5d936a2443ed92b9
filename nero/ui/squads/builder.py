"""The squad builder: watch single brains, take them from any teams, and save or field the mix."""

from collections.abc import Callable
from pathlib import Path

import pygame

from nero.arena.chassis import Build
from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.battle.squad import pick_squad
from nero.evolution.genome import hidden_nodes
from nero.files.library import Entry
from nero.ui.app import App
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, choices
from nero.ui.kit.dialogs import Confirm
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.screen import Screen
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Heading, Label, Panel, Section
from nero.ui.pickers import builds_text
from nero.ui.saving import ask_and_save
from nero.ui.squads.preview import Preview
from nero.ui.squads.team_list import TeamList

_COPIES = 8  # Of the brain on show, since one life may be luck.
_HANDFUL = 5


def _brain_name(team: Team, index: int) -> str:
    """Such as "Brain 3" or, in another chassis, "Scout 3"."""
    return f"{builds_text([Build(team.build_of(index).chassis)]) or 'brain'} {index + 1}".capitalize()


class SquadBuilder(Screen):
    """`use` offers the squad to the screen that opened this one: its file if it is saved, else itself."""

    app: App
    gestures = (("Double click", "Add a brain to the squad, or take it out."),)

    def __init__(
        self,
        app: App,
        *,
        source: Path | Team | None = None,
        use: Callable[[Team | Path], object] | None = None,
    ) -> None:
        super().__init__(app)
        self._use = use
        self.picks: list[tuple[Team, int]] = []
        self._slot: int | None = None  # The place in the squad that is marked.
        self._name = "My squad"
        self._saved: tuple[list[tuple[Team, int]], Path] | None = None
        self.preview = Preview(app.library)
        self.teams = TeamList(app.library, self._open)
        self.teams.start_with(source)

    @property
    def size(self) -> int:
        return rules_named((self.picks[0][0] if self.picks else self._source).rules).squad_size

    def build(self, area: Box) -> None:
        bar = title_bar(self, area, "Squad builder")
        if self._use:
            tip = "Take this squad to the battle."
            Button(
                self,
                bar.cut_right(100),
                "Use squad",
                self._finish,
                tip,
                style="primary",
                key="Enter",
                enabled=self._any,
            )
        tip = "Keep this squad in the barracks."
        Button(self, bar.cut_right(92), "Save…", self._save, tip, key="Ctrl+S", enabled=self._any)
        self._build_sources(area.cut_left(270))
        self._build_squad(Panel(self, area.cut_right(240)).inner)
        inner = Panel(self, area).inner
        Heading(self, inner.cut_top(20), lambda: self._on_show, f"{_COPIES} copies of one brain sit an exam.")
        skills = {skill: (skill.name, skill.task) for skill in self.preview.skills}
        choices(self, inner.cut_top(28), skills, lambda: self.preview.skill, self.preview.set_skill)
        self.preview.build(self, inner)

    def _build_sources(self, box: Box) -> None:
        inner = Panel(self, box.cut_top(box.h * 9 // 20)).inner
        Heading(self, inner.cut_top(20, 4), "1. Choose a team")
        self.teams.build(self, inner)
        inner = Panel(self, box).inner
        Heading(self, inner.cut_top(20, 4), "2. Add its brains")
        adders = (
            ("Add", self._add_shown, "Add the brain on show.", "A"),
            (f"Best {_HANDFUL}", self._add_best, "Add the best that are not in yet.", "B"),
            ("Fill", self._fill, "Fill the squad with this team’s best.", "F"),
        )
        for cell, (text, add, tip, key) in zip(inner.cut_bottom(30).columns(3, 4), adders, strict=True):
            Button(self, cell, text, add, tip, key=key, enabled=lambda: len(self.picks) < self.size)
        Section(self, lambda: self._source, lambda: self._build_brains(inner))

    def _build_brains(self, box: Box) -> None:
        ListBox(
            self,
            box,
            self._brains,
            lambda index: index == self._brain,
            self._choose_brain,
            "Best first. Click a brain to watch it, or double-click to add it.",
            activate=lambda index: self._add([index]),
            row_height=26,
        )

    def _build_squad(self, box: Box) -> None:
        header = box.cut_top(20, 4)
        Label(
            self,
            header.cut_right(70),
            lambda: f"{len(self.picks)} / {self.size}",
            theme.GOOD,
            bold=True,
            align="right",
        )
        Heading(self, header, "3. Your squad", "A squad with empty places repeats its brains to fill them.")
        remove, clear = box.cut_bottom(30).columns(2, 4)
        tip = "Take the marked brain out of the squad."
        Button(
            self, remove, "Remove", self._remove, tip, key="Delete", enabled=lambda: self._slot is not None
        )
        Button(self, clear, "Clear", self._clear, "Empty the squad.", enabled=self._any)
        ListBox(
            self,
            box,
            lambda: [
                Row(slot, team.name, _brain_name(team, index))
                for slot, (team, index) in enumerate(self.picks)
            ],
            lambda slot: slot == self._slot,
            self._choose_slot,
            "Click a brain to watch it, or double-click to take it out.",
            activate=lambda _: self._remove(),
            empty="Add brains from one team or several.",
            row_height=max(24, (box.h - 8) // 20),
        )

    @property
    def animated(self) -> bool:
        return self.preview.exam is not None

    def update(self, seconds: float) -> None:
        self.preview.clock.advance(seconds)

    def handle(self, event: pygame.Event) -> None:
        self.preview.view.handle(event)

    def back(self) -> None:
        if self.picks and not self._file():
            text = "It has not been saved. The teams that it came from are unchanged."
            self.app.push(
                Confirm(self.app, "Discard this squad?", text, "Discard", self._discard, danger=True)
            )
        else:
            self.close()

    def closing(self) -> None:
        """Reached with picks in hand only when the game quits."""
        if self.picks and not self._file():
            library = self.app.library
            library.save_team(pick_squad(library.free_team_name("Unfinished squad"), self.picks))

    def _discard(self) -> None:
        self._clear()
        self.close()

    def _any(self) -> bool:
        return bool(self.picks)

    def _file(self) -> Path | None:
        """Where the squad is saved, unless it has changed since."""
        return self._saved[1] if self._saved and self._saved[0] == self.picks else None

    def _open(self, entry: Entry) -> None:
        team = self.teams.team(entry)
        self._source = team
        self._brains = [
            Row(
                index,
                _brain_name(team, index),
                f"{len(hidden_nodes(brain))} hidden · {brain['enabled'].sum()} links",
            )
            for index, brain in enumerate(team.brains)
        ]
        self._choose_brain(0)

    def _choose_brain(self, index: int) -> None:
        self._brain = index
        self._show(self._source, index)

    def _choose_slot(self, slot: int) -> None:
        self._slot = slot
        self._show(*self.picks[slot])

    def _show(self, team: Team, index: int) -> None:
        self._on_show = f"{_brain_name(team, index)} of {team.name}"
        self.preview.show(pick_squad(team.name, [(team, index)] * _COPIES))

    def _add(self, indices: list[int]) -> None:
        if len(self.picks) == self.size:
            self.app.toast("The squad is full. Remove a brain first.")
        picks = (self.picks + [(self._source, index) for index in indices])[: self.size]
        pick_squad(self._name, picks)  # Refuses a mix of rule sets.
        self.picks = picks

    def _add_shown(self) -> None:
        self._add([self._brain])

    def _fill(self) -> None:
        self._add_best(self.size)

    def _add_best(self, count: int = _HANDFUL) -> None:
        taken = [index for team, index in self.picks if team.name == self._source.name]
        unused_first = sorted(range(len(self._source.brains)), key=taken.count)
        self._add((unused_first * count)[:count])

    def _remove(self) -> None:
        if self._slot is not None:
            del self.picks[self._slot]
            self._slot = min(self._slot, len(self.picks) - 1) if self.picks else None

    def _clear(self) -> None:
        self.picks, self._slot = [], None

    def _save(self) -> None:
        def save(name: str, overwrite: bool) -> None:
            path = self.app.library.save_team(pick_squad(name, self.picks), overwrite)
            self._name, self._saved = name, (list(self.picks), path)
            self.teams.reload()
            self.app.toast(f"Saved {name}.")

        ask_and_save(self.app, "squad", self._name, save)

    def _finish(self) -> None:
        if self._use:
            squad = self._file() or pick_squad(self._name, self.picks)
            self._discard()
            self._use(squad)
