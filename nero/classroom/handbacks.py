"""A folder for each student: a report, and replays. A replay holds frames, so no brain leaves with it."""

import tempfile
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from nero.arena.level import Level
from nero.arena.team import Team
from nero.battle.debrief import debrief
from nero.battle.pictures import Picture, picture_of
from nero.battle.publish import write_page
from nero.battle.replay import REPLAY_SUFFIX, write_replay
from nero.battle.results import Battle, Bout, Outcome
from nero.battle.tournament import Tournament, refight
from nero.classroom.gradebook import Grade, Gradebook
from nero.classroom.grading import Paper
from nero.classroom.students import Student
from nero.classroom.words import history_lines
from nero.files.disk import contents_of, explained, write_atomically
from nero.files.naming import caseless, safe_stem
from nero.workers import run_jobs

HAND_BACKS, REPORT_FILE = "hand-backs", "report.html"
USUAL_REPLAYS = 6  # For each team.
_PICTURES = 3


class Showing(NamedTuple):
    """A battle to hand back."""

    bout: Bout
    opponent: str  # Its team's name.
    battle: Battle
    squads: tuple[Team, Team]

    @property
    def file(self) -> str:
        bout = self.bout
        return f"match {bout.number} {bout.outcome} v {safe_stem(self.opponent)}{REPLAY_SUFFIX}"


class Footage(NamedTuple):
    replays: dict[str, bytes]  # By file name.
    debriefs: list[tuple[str, str]]  # For each replay: the team's largest weakness in it, and what to teach.
    pictures: list[Picture]


class HandBacks:
    def __init__(
        self, tournament: Tournament, book: Gradebook, paper: Paper, teams: Mapping[str, Team]
    ) -> None:
        """`teams` are those that were ranked, by file."""
        self._tournament, self._book, self._paper, self._teams = tournament, book, paper, teams
        self._standings = {standing.file: standing for standing in tournament.results.standings()}
        self._order = [standing.entrant for standing in self._standings.values()]

    def write(
        self, students: Sequence[Student], replays: int, workers: int | None, scheduler: str | None
    ) -> Generator[Path, None, None]:
        """Yield each folder as it is done."""
        top, level = self._tournament.out / HAND_BACKS, self._tournament.results.level
        _clear(top)
        names = folder_names([student.name for student in students])
        grades = [[grade for grade in self._book.grades if grade.hand_back == name] for name in names]
        jobs = [(level, [self._showings(grade, replays) for grade in own if grade.file]) for own in grades]
        with closing(run_jobs(_film, jobs, workers=workers, scheduler=scheduler)) as filmed:
            for index, footage in filmed:
                self._write_one(top / names[index], students[index], grades[index], footage)
                yield top / names[index]

    def _showings(self, grade: Grade, count: int) -> list[Showing]:
        results, squads, showings = self._tournament.results, self._tournament.squads, []
        for bout in _bouts_to_show(
            results.battles_of(self._standings[grade.file].entrant), self._order, count
        ):
            battle = results.battles[bout.number - 1]
            pair = squads[battle.first], squads[battle.second]
            showings.append(Showing(bout, results.entrants[bout.opponent].name, battle, pair))
        return showings

    def _write_one(self, folder: Path, student: Student, grades: list[Grade], footage: list[Footage]) -> None:
        results, teams = self._tournament.results, []
        for grade, filmed in zip(grades, footage, strict=False):  # With no team there is no footage.
            for name, data in filmed.replays.items():
                write_atomically(folder / name, data)
            standing = self._standings[grade.file]
            record = Counter((bout.opponent, bout.outcome) for bout in results.battles_of(standing.entrant))
            opponents = [
                (other, [record[other.entrant, outcome] for outcome in get_args(Outcome)])
                for other in self._standings.values()
                if other is not standing
            ]
            history = history_lines(self._teams[grade.file])
            teams.append((grade, standing, filmed, opponents, history))
        own = {file.file for file in student.files}
        write_page(
            folder / REPORT_FILE,
            "report.html",
            student=student.name,
            title=self._book.title,
            tests=self._paper.tests,
            teams=teams,
            entrants=len(results.entrants),
            skipped=[skipped for skipped in results.skipped if skipped.file in own],
        )


def _bouts_to_show(bouts: Sequence[Bout], order: Sequence[int], count: int) -> list[Bout]:
    """Against opponents from the top of the `order` to its foot, the most typical battle with each first."""
    against: dict[int, list[Bout]] = {entrant: [] for entrant in order}
    for bout in bouts:
        against[bout.opponent].append(bout)
    series = [met for met in against.values() if met]
    for met in series:
        usual = np.median([bout.score - bout.conceded for bout in met])
        met.sort(key=lambda bout: abs(bout.score - bout.conceded - usual))
    return [series[i][turn] for turn in range(len(series[0])) for i in _spread(len(series), count)][:count]


def _film(job: tuple[Level, list[list[Showing]]]) -> list[Footage]:
    """For each of a student's teams. It may run on another computer, so its caller does the writing."""
    level, teams = job
    return [_footage(level, showings) for showings in teams]


def _footage(level: Level, showings: Sequence[Showing]) -> Footage:
    footage, pictured = Footage({}, [], []), _spread(len(showings), _PICTURES)
    with tempfile.TemporaryDirectory() as scratch:
        for number, showing in enumerate(showings):
            replay, bout = refight(showing.squads, level, showing.battle), showing.bout
            write_replay(replay, path := Path(scratch, "replay"))
            footage.replays[showing.file] = path.read_bytes()
            found = debrief([(replay, bout.side)])
            footage.debriefs.append((found.text, found.cause.lesson))
            if number in pictured:
                caption = (
                    f"{bout.outcome.capitalize()} {bout.score}–{bout.conceded} against {showing.opponent}"
                )
                footage.pictures.append(picture_of(replay, bout.side, caption))
    return footage


def _spread(total: int, count: int) -> list[int]:
    """At most `count` indices, evenly from the first to the last."""
    return [round(index) for index in np.linspace(0, total - 1, min(count, total)).tolist()]


def folder_names(students: Sequence[str]) -> list[str]:
    """Legal and different on every system."""
    names: dict[str, str] = {}
    for student in students:
        name, copies = safe_stem(student), 1
        while caseless(name) in names:
            name = f"{safe_stem(student)} {(copies := copies + 1)}"
        names[caseless(name)] = name
    return list(names.values())


def _clear(folder: Path) -> None:
    """An earlier run's may be of other battles, or students. Whatever the teacher has added stays."""
    for student in contents_of(folder):
        for path in contents_of(student):
            if path.name == REPORT_FILE or (path.name.startswith("match ") and path.suffix == REPLAY_SUFFIX):
                with explained(path, "cannot be replaced"):
                    path.unlink()
        with suppress(OSError):
            student.rmdir()
