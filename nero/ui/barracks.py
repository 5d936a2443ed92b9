"""The barracks: every saved team, its skill card, and what can be done with its file."""

import time
from functools import partial
from pathlib import Path

import pygame

from nero.arena.garrison import GARRISON
from nero.arena.team import Team
from nero.errors import NeroError
from nero.files.library import Entry
from nero.files.teams import TEAM_SUFFIXES
from nero.scoring.skills import Skill, SkillCard
from nero.ui.app import App
from nero.ui.classroom.history import HistoryDialog
from nero.ui.garrison.screen import GarrisonScreen
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import AskText
from nero.ui.kit.file_dialog import PickFile
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Canvas, Heading, Label, Panel, Paragraph, Section
from nero.ui.saving import ask_and_write
from nero.ui.squads.builder import SquadBuilder
from nero.ui.squads.preview import Preview
from nero.ui.squads.team_list import TeamList, summary
from nero.ui.training.screen import TrainingScreen, battle_setup

_EXAM_BUDGET = 0.006  # Seconds of each frame that go to filling in the skill card.
_GARRISON_NOTE = (
    "A Garrison team guards towns. It sits no drills and fights no battles, so it has no skill card."
)


class BarracksScreen(Screen):
    app: App
    gestures = (("Drop a file", "Import a team."), ("Up, Down", "Choose another team."))

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.teams = TeamList(app.library, self._open, garrisons=True)
        self.preview = Preview(app.library)
        self._deleted: list[Path] = []  # Tokens for undoing, latest last.
        self.teams.start_with(None)

    def build(self, area: Box) -> None:
        bar = title_bar(self, area, "Barracks")
        tip = "Copy a team file into the barracks. Dropping one on this window does the same."
        Button(self, bar.cut_right(92), "Import…", self._ask_import, tip)
        Button(
            self, bar.cut_right(110), "Mix a squad", self._mix, "Build a squad from the brains of any teams."
        )
        Button(
            self,
            bar.cut_right(110),
            "Undo delete",
            self._undelete,
            "Bring back the team that you deleted last.",
            key="Ctrl+Z",
            enabled=lambda: bool(self._deleted),
        )
        inner = Panel(self, area.cut_left(300)).inner
        Heading(self, inner.cut_top(20), lambda: f"Teams ({len(self.teams.entries)})")
        self.teams.build(self, inner, focused=True)
        Section(self, lambda: self._entry, lambda: self._build_details(Panel(self, area).inner))

    def _build_details(self, box: Box) -> None:
        entry, team = self._entry, self.team
        header = box.cut_top(58, 10)
        if team and team.rules == GARRISON:
            tip = "Watch this team guard the towns, or go on training it."
            place = header.cut_right(140).middle(140, 34)
            play = partial(GarrisonScreen, self.app, team)
            Button(
                self, place, "Play Garrison", lambda: self.app.push(play()), tip, style="primary", key="Enter"
            )
        elif team:
            actions = header.cut_right(228).middle(228, 34).columns(2)
            Button(self, actions[0], "Train on", partial(self._train, team), "Go on training this team.")
            Button(
                self,
                actions[1],
                "To battle",
                self._fight,
                "Fight with this team.",
                style="primary",
                key="Enter",
            )
        Label(self, header.cut_top(36, 0), entry.name, size=22, bold=True, tip=entry.name)
        facts = summary(team) if team else "This file cannot be loaded."
        Label(self, header, facts, theme.MUTED if team else theme.BAD, tip=facts)
        self._build_file_buttons(box.cut_bottom(32, 14), entry)
        if not team or team.rules == GARRISON:
            Paragraph(self, box, self._problem or _GARRISON_NOTE, theme.TEXT, size=14)
            return
        card = box.cut_left(250, 16)
        Heading(self, card.cut_top(20), "Skill card", "How many of the team pass each of the standard exams.")
        card.h = min(card.h, 46 * len(self.preview.skills))
        for row, skill in zip(card.rows(len(self.preview.skills)), self.preview.skills, strict=True):
            self._build_skill(row, skill)
        self.preview.build(self, box)

    def _build_skill(self, row: Box, skill: Skill) -> None:
        watch, tip = partial(self.preview.set_skill, skill), f"{skill.task} Click to watch."
        Button(
            self, row.cut_left(76, 12), skill.name, watch, tip, selected=lambda: self.preview.skill is skill
        )
        Canvas(self, row, partial(self._draw_score, skill), tip=skill.task)

    def _draw_score(self, skill: Skill, painter: Painter, box: Box) -> None:
        passed = self.card.passed.get(skill.name) if self.card else None
        share = passed / self.card.robots if self.card and passed else 0
        colour = theme.GOOD if share >= 0.8 else theme.WARNING if share >= 0.4 else theme.MUTED
        text = "–" if passed is None else f"{share:.0%}"
        painter.text(box.cut_right(42), text, colour, bold=True, align="right")
        painter.bar(box.middle(box.w, 8), share, colour)

    def _build_file_buttons(self, box: Box, entry: Entry) -> None:
        whole, own = self.team is not None, not entry.shipped
        fixed = "" if own else " Teams that come with the game cannot be changed."
        for text, action, tip, key, enabled in (
            ("Rename", self._ask_name, f"Give this team another name.{fixed}", "F2", whole and own),
            ("Duplicate", self._duplicate, "Make a copy of this team.", "Ctrl+D", whole),
            (
                "Export…",
                self._ask_export,
                "Write this team to a file that you can give away.",
                "Ctrl+E",
                whole,
            ),
            (
                "History",
                self._show_history,
                "The drills, lessons and sparring that made it.",
                "Ctrl+H",
                whole,
            ),
            ("Delete", self._delete, f"Remove this team, in a way that you can undo.{fixed}", "Delete", own),
        ):
            Button(self, box.cut_left(100), text, action, tip, key=key, enabled=enabled)
        Label(self, box, "Drop a team file here to import it.", theme.FAINT, size=12, align="right")

    @property
    def animated(self) -> bool:
        return self.preview.exam is not None

    def update(self, seconds: float) -> None:
        deadline = time.perf_counter() + _EXAM_BUDGET
        while self.card and not self.card.done and time.perf_counter() < deadline:
            self.card.step()
        self.preview.clock.advance(seconds)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.DROPFILE:
            self._import(Path(event.file))
        else:
            self.preview.view.handle(event)

    def revealed(self) -> None:
        self.teams.reload()

    def _open(self, entry: Entry) -> None:
        self._entry = entry
        self.team: Team | None
        try:
            self.team, self._problem = self.teams.team(entry), ""
        except NeroError as error:
            self.team, self._problem = None, str(error)
        self.card = SkillCard(self.team, self.preview.skills) if self.team else None
        self.preview.show(self.team)

    def _train(self, team: Team) -> None:
        self.app.push(TrainingScreen(self.app, team=team))

    def _fight(self) -> None:
        self.app.push(battle_setup(self.app, self._entry.path))

    def _mix(self) -> None:
        self.app.push(
            SquadBuilder(
                self.app, source=self._entry.path if self.team and self.team.rules != GARRISON else None
            )
        )

    def _show_history(self) -> None:
        assert self.team is not None
        self.app.push(HistoryDialog(self.app, self.team))

    def _ask_name(self) -> None:
        def rename(name: str) -> None:
            self.teams.select(self.app.library.rename_team(self._entry, name))

        self.app.push(AskText(self.app, "Rename the team", "", self._entry.name, "Rename", rename))

    def _duplicate(self) -> None:
        self.teams.select(self.app.library.duplicate_team(self._entry))
        self.app.toast(f"Copied as {self._entry.name}.")

    def _ask_export(self) -> None:
        export = partial(self.app.library.export_team, self._entry)
        ask_and_write(self.app, "Export the team", self._entry.name, ".json", export)

    def _ask_import(self) -> None:
        self.app.push(PickFile(self.app, "Import a team", TEAM_SUFFIXES, self._import))

    def _import(self, path: Path) -> None:
        self.teams.select(self.app.library.import_team(path))
        self.app.toast(f"Imported {self._entry.name}.")

    def _delete(self) -> None:
        entry, entries = self._entry, self.teams.entries
        self._deleted.append(self.app.library.delete_team(entry))
        self.teams.select(entries[(entries.index(entry) + 1) % len(entries)].path)
        self.app.toast(f"Deleted {entry.name}. Ctrl+Z brings it back.")

    def _undelete(self) -> None:
        self.teams.select(self.app.library.undelete(self._deleted.pop()))
        self.app.toast(f"{self._entry.name} is back.")
