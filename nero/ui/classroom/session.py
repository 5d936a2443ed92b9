"""A sitting in an assignment: its budget, and its own place on disk."""

import math
from pathlib import Path

from nero.arena.chassis import Build
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.team import Team
from nero.classroom.assignment import Assignment
from nero.files.naming import safe_stem
from nero.ui.app import App
from nero.ui.training.limits import LimitedSession
from nero.ui.training.starting import start_session

FOLDER = "assignments"  # In the library: those that were begun, each with its team as it was left.


def left_path(app: App, assignment: Assignment) -> Path:
    return app.library.home / FOLDER / f"{safe_stem(assignment.name)}.json"


class AssignmentSession(LimitedSession):
    refusal = "This assignment keeps to its own fields and rules."

    def __init__(self, app: App, assignment: Assignment, team: Team | None, build: Build | None) -> None:
        last = team and team.level
        level = assignment.admitted(last if last and assignment.permits(last) else assignment.own_fields[0])
        started = start_session(app, team, level, partners=assignment.teams, build=build)
        super().__init__(started, assignment, left_path(app, assignment))
        self.assignment = assignment

    @property
    def seconds_left(self) -> float:
        return max(round(self.assignment.budget - self.trainer.trained_seconds, 3), 0)

    def run(self, ticks: int) -> None:
        if ticks := min(ticks, math.ceil(self.seconds_left * TICKS_PER_SECOND - 0.1)):
            super().run(ticks)
