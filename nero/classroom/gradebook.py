"""The teacher's record of a class, as a spreadsheet and a page. Neither is for the students' eyes."""

from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec

from nero.battle.publish import write_page
from nero.battle.results import Skipped
from nero.classroom.grading import Mark
from nero.classroom.likeness import Alike
from nero.classroom.words import duration
from nero.files.spreadsheet import write_spreadsheet

GRADEBOOK_FILES = SHEET_FILE, ALIKE_FILE, BOOK_PAGE = "gradebook.csv", "alike.csv", "gradebook.html"
_MOST_NAMED = 3  # Likenesses in a row's notes.


class Grade(msgspec.Struct):
    """A student's team or, for one with none that could be ranked, only the notes on why."""

    student: str
    file: str = ""
    team: str = ""
    marks: tuple[Mark, ...] = ()  # One for each of the gradebook's tests.
    rank: int | None = None
    place: str = ""  # Such as "3–5".
    points: float | None = None  # Percentage of those to be had in the tournament.
    trained_seconds: float | None = None
    history: str = ""  # "none", "gaps", "unchecked", or the outcome of running it again.
    check: str = ""  # That outcome in words.
    notes: list[str] = []
    hand_back: str = ""  # The name of the student's folder.

    @property
    def mean(self) -> float | None:
        return round(fmean(mark.mean for mark in self.marks), 1) if self.marks else None


class Gradebook(NamedTuple):
    title: str
    tests: list[str]
    seeds: int
    grades: list[Grade]
    alike: list[Alike]
    skipped: list[Skipped]


def like_note(rows: list[Alike]) -> list[str]:
    """One file's likenesses, closest first, as a note."""
    named = ", ".join(f"{row.like} ({row.share:.0%})" for row in rows[:_MOST_NAMED])
    more = f", and {len(rows) - _MOST_NAMED} more" if len(rows) > _MOST_NAMED else ""
    return [f"It is related to {named}{more}."] if rows else []


def write_gradebook(book: Gradebook, folder: Path) -> None:
    marks = [f"{title} %" for title in (*book.tests, "mean", "tournament")]
    header = ["student", "file", "team", *marks, "rank", "trained_seconds", "history", "notes"]
    rows = (
        [
            *(grade.student, grade.file, grade.team),
            *((mark.mean for mark in grade.marks) if grade.file else [None] * len(book.tests)),
            *(
                grade.mean,
                grade.points,
                grade.rank,
                grade.trained_seconds,
                grade.history,
                " ".join(grade.notes),
            ),
        ]
        for grade in book.grades
    )
    write_spreadsheet(folder / SHEET_FILE, header, rows)
    write_spreadsheet(folder / ALIKE_FILE, Alike._fields, book.alike)
    write_page(folder / BOOK_PAGE, "gradebook.html", book=book, duration=duration)
