"""Handing a team in: the student's name, and then the file."""

from functools import partial

from nero.arena.team import Team
from nero.classroom.assignment import Assignment
from nero.classroom.audit import check_hand_in, signed
from nero.files.teams import write_team
from nero.ui.app import App
from nero.ui.kit.dialogs import AskText
from nero.ui.kit.words import clock_text
from nero.ui.saving import ask_and_write


def hand_in(app: App, assignment: Assignment, team: Team) -> None:
    def write(student: str) -> None:
        job = partial(write_team, signed(team, assignment, student))
        ask_and_write(app, "Save the file to hand in", f"{student} - {assignment.name}", ".json", job)

    check_hand_in(team, assignment)
    text = (
        f"{team.name} goes into one file, with the history of its {clock_text(team.history.seconds_spent)} "
        "of training. Send that file to your teacher. What is your name?"
    )
    app.push(AskText(app, "Hand in", text, "", "Next", write))
