"""From a class's hand-ins to the tournament, the gradebook and the hand-backs."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from nero.arena.level import Level
from nero.arena.team import Team
from nero.battle.entries import Submission
from nero.battle.results import Standing, places
from nero.battle.tournament import Tournament
from nero.classroom import audit
from nero.classroom.assignment import Assignment
from nero.classroom.gradebook import GRADEBOOK_FILES, Grade, Gradebook, like_note, write_gradebook
from nero.classroom.grading import Mark, Paper, paper_for, standard_paper
from nero.classroom.handbacks import USUAL_REPLAYS, HandBacks, folder_names
from nero.classroom.likeness import Alike, Profile, built_in_profiles, likenesses
from nero.classroom.stock_plans import plans_followed
from nero.classroom.students import Student, latest_attempts, students_of
from nero.files.folders import claimed
from nero.files.library import Library
from nero.training.rerun import Rerun, Verdict
from nero.workers import run_jobs


class Headway(NamedTuple):
    task: str  # What is being counted, such as "battles".
    done: int
    total: int


class Marking:
    """With an assignment, each student's latest team is marked by it. Without, every team is ranked."""

    def __init__(
        self,
        files: Sequence[Submission],
        out: Path,
        level: Level,
        assignment: Assignment | None = None,
        *,
        rounds: int | None = None,
        seed: int = 0,
        verify: bool = False,
        replays: int = USUAL_REPLAYS,
    ) -> None:
        """With `verify`, every history is run again. `replays` is the number that each team gets back."""
        self._students = students_of(files)
        files = latest_attempts(files) if assignment else files
        self.tournament = Tournament(
            files, out, level, rounds=rounds, seed=seed, also_written=GRADEBOOK_FILES
        )
        teams = {file.file: file.team for file in files if file.team}
        self._teams = {entrant.file: teams[entrant.file] for entrant in self.tournament.results.entrants}
        self._library, self._assignment = Library(), assignment
        self._paper = paper_for(assignment) if assignment else standard_paper(level.rules, self._library)
        self._seed, self._verify, self._replays = seed, verify, replays
        titles = [test.title + " (hidden)" * test.hidden for test in self._paper.tests]
        title, skipped = assignment.name if assignment else "", self.tournament.results.skipped
        self.book = Gradebook(title, titles, self._paper.seeds, [], [], skipped)  # `run` fills it.

    def run(self, workers: int | None = None, scheduler: str | None = None) -> Generator[Headway, None, None]:
        tournament, results, count = self.tournament, self.tournament.results, len(self._teams)
        yield Headway("battles", kept := results.fought, len(results.battles))
        with closing(tournament.play(workers, scheduler)) as battles:
            for fought, _ in enumerate(battles, kept + 1):
                yield Headway("battles", fought, len(results.battles))
        with claimed(tournament.out):
            alike: dict[str, list[Alike]] = {}
            for file, rows in zip(self._teams, self._likenesses(), strict=True):
                alike[file] = rows
                yield Headway("teams compared", len(alike), count)
            files, sittings = list(self._teams), {}
            jobs = [(team, self._paper, self._seed, self._partners(team)) for team in self._teams.values()]
            with closing(run_jobs(_sit, jobs, workers=workers, scheduler=scheduler)) as finished:
                for index, sitting in finished:
                    sittings[files[index]] = sitting
                    yield Headway("teams examined", len(sittings), count)
            self._fill_book(alike, sittings)
            write_gradebook(self.book, tournament.out)
            hand_backs = HandBacks(tournament, self.book, self._paper, self._teams)
            with closing(hand_backs.write(self._students, self._replays, workers, scheduler)) as folders:
                for done, _ in enumerate(folders, 1):
                    yield Headway("hand-backs", done, len(self._students))

    def _likenesses(self) -> Iterator[list[Alike]]:
        owners = {
            file.file: number for number, student in enumerate(self._students) for file in student.files
        }
        profiles = {file: Profile(team) for file, team in self._teams.items()}
        return likenesses(profiles, owners, built_in_profiles(self._library))

    def _partners(self, team: Team) -> dict[str, Team] | None:
        """Those to run its history again with; None if it is not to be run."""
        if not (self._verify and team.history.runs):
            return None
        return self._assignment.partners if self._assignment else {}

    def _fill_book(self, alike: dict[str, list[Alike]], sittings: dict[str, "_Sitting"]) -> None:
        standings = self.tournament.results.standings()
        by_file, place = {standing.file: standing for standing in standings}, places(standings)
        reasons = {skipped.file: skipped.reason for skipped in self.book.skipped}
        names = folder_names([student.name for student in self._students])
        for student, folder in zip(self._students, names, strict=True):
            ranked = [by_file[file.file] for file in student.files if file.file in by_file]
            for standing in ranked:
                grade = self._grade(student, standing, sittings[standing.file], alike[standing.file])
                grade.place, grade.hand_back = place[standing.entrant], folder
                self.book.grades.append(grade)
                self.book.alike.extend(alike[standing.file])
            if not ranked:
                notes = [f"{file.file}: {reasons[file.file]}" for file in student.files]
                self.book.grades.append(Grade(student.name, notes=notes, hand_back=folder))

    def _grade(self, student: Student, standing: Standing, sitting: "_Sitting", alike: list[Alike]) -> Grade:
        team, (marks, verdict) = self._teams[standing.file], sitting
        gaps = audit.history_gaps(team)
        notes = [*like_note(alike), *gaps, *plans_followed(team)]
        if assignment := self._assignment:
            notes += audit.breaches(team, assignment)
            if team.history.assignment not in ("", assignment.name):
                notes.append(f'It was handed in for "{team.history.assignment}".')
        if verdict and verdict.outcome in ("differs", "unchecked"):
            notes.append(verdict.text)
        history = "gaps" if gaps else verdict.outcome if verdict else "unchecked"
        points = 100 * standing.points / (standing.wins + standing.draws + standing.losses)
        return Grade(
            student.name, standing.file, team.name, marks, standing.rank, "", round(points, 1),
            round(team.trained_seconds), history if team.history.runs else "none",
            verdict.text if verdict else "", notes,
        )  # fmt: skip


class _Sitting(NamedTuple):
    marks: tuple[Mark, ...]
    verdict: Verdict | None


def _sit(job: tuple[Team, Paper, int, dict[str, Team] | None]) -> _Sitting:
    team, paper, seed, partners = job
    marks = tuple(paper.mark(team, test, seed) for test in paper.tests)
    return _Sitting(marks, None if partners is None else Rerun(team, Library(), partners).finish())
