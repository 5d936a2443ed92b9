"""The assignments at hand: a student starts one here, and a teacher gives it out and marks it."""

from functools import partial
from pathlib import Path

import pygame

from nero.classroom.assignment import Assignment, read_assignment, shipped_assignments, write_students_copy
from nero.classroom.words import terms_of
from nero.errors import NeroError
from nero.files.disk import contents_of, is_file
from nero.files.naming import name_from_file
from nero.ui.app import App
from nero.ui.classroom.brief import brief_text, maps
from nero.ui.classroom.hand_in import hand_in
from nero.ui.classroom.session import FOLDER, left_path
from nero.ui.classroom.work import work_on
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.file_dialog import PickFile
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.screen import Screen
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Heading, Label, Panel, Paragraph, Section
from nero.ui.pickers import entry_row, pick_or_browse
from nero.ui.saving import ask_and_write
from nero.ui.tournament.setup import TournamentScreen

_ROOM_FOR_MAPS = 480


class ClassScreen(Screen):
    app: App
    gestures = (("Drop a file", "Open an assignment."),)

    def __init__(self, app: App, path: Path | None = None) -> None:
        super().__init__(app)
        own = sorted(path for path in contents_of(app.library.home / FOLDER) if path.suffix == ".toml")
        self._rows = [Row(path, name_from_file(path), "begun") for path in own]
        self._rows += [
            Row(path, name.capitalize(), "built in") for name, path in shipped_assignments().items()
        ]
        if path:
            self._open(path)
        else:
            try:
                self._choose(self._rows[0].value)
            except NeroError:  # It says why when it is clicked.
                self._choose(self._rows[-1].value)

    def build(self, area: Box) -> None:
        bar = title_bar(self, area, "Class")
        tip = "Open an assignment's file. Dropping it on this window does the same."
        Button(self, bar.cut_right(92), "Open…", self._browse, tip)
        inner = Panel(self, area.cut_left(300)).inner
        Heading(self, inner.cut_top(20, 4), "Assignments")
        tip = "Click an assignment to read it."
        ListBox(
            self, inner, lambda: self._rows, lambda path: path == self._path, self._choose, tip, focused=True
        )
        Section(self, lambda: self._path, lambda: self._build_details(Box(area)))

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.DROPFILE:
            self._open(Path(event.file))

    def _build_details(self, area: Box) -> None:
        app, assignment = self.app, self.assignment
        student, teacher = (Panel(self, box).inner for box in area.cut_bottom(84).columns(2))
        Heading(self, student.cut_top(20, 4), "Student")
        start, saved = student.cut_top(38).columns(2)
        left = left_path(app, assignment)
        tip = "Train a team within this assignment's tools and budget."
        Button(
            self,
            start,
            lambda: "Go on" if is_file(left) else "Start",
            self._start,
            tip,
            style="primary",
            key="Enter",
            size=15,
        )
        tip = "Hand in a team or a squad from your barracks, in place of the team in training."
        Button(self, saved, "Hand in a saved team…", self._pick_team, tip)
        Heading(self, teacher.cut_top(20, 4), "Teacher")
        give, mark = teacher.cut_top(38).columns(2)
        write = partial(write_students_copy, assignment)
        tip = "Write the one file to give out. It holds all that students need, and nothing that is hidden."
        ask = partial(
            ask_and_write, app, "Save the students' copy", f"{assignment.name} for students", ".toml", write
        )
        Button(self, give, "Students' copy…", ask, tip)
        tip = "From a folder or a zip of hand-ins to a gradebook, and a folder to hand back to each student."
        Button(self, mark, "Mark hand-ins…", lambda: app.push(TournamentScreen(app, assignment)), tip)

        box = Panel(self, area).inner.inset(8)
        Label(self, box.cut_top(36, 10), assignment.name, size=22, bold=True, tip=assignment.name)
        terms = box.cut_right(250, 28)
        if box.h > _ROOM_FOR_MAPS:
            maps(self, box.cut_bottom(114), assignment)
        brief_text(self, box, assignment.brief)
        for heading, words in terms_of(assignment).items():
            Heading(self, terms.cut_top(20, 0), heading)
            height = min(app.painter.paragraph_height(words, terms.w), 56, terms.h)
            Paragraph(self, terms.cut_top(height, 10), words, theme.TEXT)

    def _browse(self) -> None:
        self.app.push(PickFile(self.app, "Open an assignment", (".toml",), self._open))

    def _open(self, path: Path) -> None:
        self._choose(path)
        if all(row.value != path for row in self._rows):
            self._rows = [Row(path, name_from_file(path), "opened", str(path)), *self._rows]

    def _choose(self, path: Path) -> None:
        self.assignment: Assignment = read_assignment(path, self.app.library)
        self._path = path

    def _start(self) -> None:
        """A copy stays in the library, since the download will not."""
        copy = left_path(self.app, self.assignment).with_suffix(".toml")
        if self._path not in (copy, *shipped_assignments().values()):
            write_students_copy(self.assignment, copy)
        work_on(self.app, self.assignment)

    def _pick_team(self) -> None:
        def use(path: Path) -> None:
            hand_in(self.app, self.assignment, self.app.library.team(path))

        rows = [entry_row(entry, "") for entry in self.app.library.teams() if not entry.shipped]
        text = "Its history must keep to the assignment's tools and budget."
        pick_or_browse(self.app, "Hand in a team", text, rows, (".json",), use, "Next")
