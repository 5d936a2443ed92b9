"""The gradebook in the window: each student's marks, and the evidence on their team."""

import webbrowser
from functools import partial
from pathlib import Path

from nero.classroom.gradebook import BOOK_PAGE, Grade, Gradebook
from nero.classroom.handbacks import HAND_BACKS
from nero.ui.app import App
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Canvas, Heading, Label, Panel, Paragraph, Section
from nero.ui.kit.words import clock_text

_MOST_EVIDENCE = 3  # Likenesses that are spelt out. The page has them all.


def show_outside(path: Path) -> None:
    """In the system's web browser, or for a folder its file manager."""
    webbrowser.open(path.resolve().as_uri())


class GradebookScreen(Screen):
    app: App

    def __init__(self, app: App, folder: Path, book: Gradebook) -> None:
        super().__init__(app)
        self._folder, self._book, self._chosen = folder, book, 0

    def build(self, area: Box) -> None:
        bar, grades = title_bar(self, area, "Gradebook"), self._book.grades
        tip = "The whole gradebook in your web browser. gradebook.csv is beside it."
        Button(self, bar.cut_right(96), "Open page", partial(show_outside, self._folder / BOOK_PAGE), tip)
        tip = "A folder for each student, with their report and replays, and nobody's brains."
        Button(self, bar.cut_right(104), "Hand-backs", partial(show_outside, self._folder / HAND_BACKS), tip)
        Label(self, bar, str(self._folder), theme.MUTED, size=12, tip=str(self._folder))
        inner = Panel(self, area.cut_left(360)).inner
        heading = inner.cut_top(20, 4)
        Heading(self, heading, f"Students · {sum(bool(grade.notes) for grade in grades)} with notes")
        Label(self, heading, "mean   place", theme.MUTED, size=11, align="right")
        rows = [_row(number, grade) for number, grade in enumerate(grades)]
        choose, tip = partial(setattr, self, "_chosen"), "Click a student for their marks."
        ListBox(self, inner, rows, lambda number: number == self._chosen, choose, tip, focused=True)
        Section(
            self,
            lambda: self._chosen,
            lambda: self._build_grade(Panel(self, area).inner, grades[self._chosen]),
        )

    def _build_grade(self, box: Box, grade: Grade) -> None:
        Label(self, box.cut_top(36, 0), grade.student, size=22, bold=True, tip=grade.student)
        facts = "No team could be ranked."
        if grade.file:
            facts = f"{grade.team} · {clock_text(grade.trained_seconds or 0)} trained · {grade.file}"
        Label(self, box.cut_top(22, 14), facts, theme.MUTED, tip=facts)
        if grade.file:
            marks = [*zip(self._book.tests, (mark.mean for mark in grade.marks), strict=True)]
            marks.append((f"Tournament, place {grade.place}", grade.points or 0))
            column = box.cut_left(box.w * 2 // 5, 28)
            Heading(self, column.cut_top(20, 4), "Marks")
            column.h = min(column.h, 44 * len(marks))
            for row, mark in zip(column.rows(len(marks), 0), marks, strict=True):
                Canvas(self, row, partial(_draw_mark, *mark), tip=mark[0])
        Heading(self, box.cut_top(20, 4), "Notes", "Evidence, for you to judge. It changes no mark.")
        alike = [row for row in self._book.alike if row.file == grade.file][:_MOST_EVIDENCE]
        notes = [*grade.notes, *(f"Like {row.like}: {row.evidence}" for row in alike)]
        fine = f"Nothing to report. {grade.check}"
        Paragraph(self, box, "\n\n".join(notes) or fine, theme.WARNING if notes else theme.MUTED)


def _row(number: int, grade: Grade) -> Row[int]:
    mean = "" if grade.mean is None else f"{grade.mean:.0f}%   "
    colour = theme.BAD if not grade.file else theme.WARNING if grade.notes else theme.TEXT
    return Row(number, grade.student, f"{mean}{grade.place}" if grade.file else "no team", grade.file, colour)


def _draw_mark(title: str, percent: float, painter: Painter, box: Box) -> None:
    line = box.cut_top(min(box.h - 6, 24), 0)
    painter.text(line.cut_right(44), f"{percent:.0f}%", bold=True, align="right")
    painter.text(line, title, theme.MUTED)
    painter.bar(box.cut_top(6), percent / 100, theme.ACCENT)
