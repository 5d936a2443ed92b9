"""An assignment in play: the training screen, with its budget, its levels, its exams and Hand in."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.team import Team
from nero.battle.report import Series
from nero.classroom.assignment import Assignment, students_copy
from nero.classroom.grading import Mark, paper_for
from nero.files.disk import is_file
from nero.files.naming import safe_stem
from nero.ui.app import App
from nero.ui.battle.screen import BattleScreen
from nero.ui.classroom.hand_in import hand_in
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, Command, button_row
from nero.ui.kit.dialogs import Confirm, Message, Pick
from nero.ui.kit.listbox import Row
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Canvas, Heading, Label
from nero.ui.kit.words import clock_text
from nero.ui.settings import settings_command
from nero.ui.training.drill import move_to_level
from nero.ui.training.goal import describe_goal
from nero.ui.training.imitation import imitation_controls
from nero.ui.training.limits import LimitedScreen, LimitedSession
from nero.ui.training.menu import MenuDialog
from nero.ui.training.panels import team_buttons
from nero.ui.training.session import start_session

FOLDER = "assignments"  # In the library: those that were begun, each with its team as it was left.
_BATTLE_ROUNDS = 3
_MARK_HEIGHT = 20


def left_path(app: App, assignment: Assignment) -> Path:
    return app.library.home / FOLDER / f"{safe_stem(assignment.name)}.json"


def work_on(app: App, assignment: Assignment) -> None:
    """Go on where the student left it, or else begin with random brains."""
    path = left_path(app, assignment)
    team = app.library.team(path) if is_file(path) else None
    app.push(AssignmentScreen(AssignmentSession(app, students_copy(assignment), team)))


class AssignmentSession(LimitedSession):
    refusal = "This assignment keeps to its own fields and rules."

    def __init__(self, app: App, assignment: Assignment, team: Team | None) -> None:
        level = (
            team.level if team and team.level and assignment.permits(team.level) else assignment.own_fields[0]
        )
        started = start_session(app, team, assignment.admitted(level), partners=assignment.teams)
        super().__init__(started, assignment, left_path(app, assignment))
        self.assignment = assignment

    @property
    def ticks_left(self) -> int:
        return max(round((self.assignment.budget - self.trainer.trained_seconds) * TICKS_PER_SECOND), 0)

    def run(self, ticks: int) -> None:
        if self.ticks_left:
            super().run(min(ticks, self.ticks_left))


class AssignmentScreen(LimitedScreen):
    session: AssignmentSession

    def __init__(self, session: AssignmentSession) -> None:
        super().__init__(session)
        self.assignment, self.clock.paused = session.assignment, True  # Looking round must cost nothing.
        self._paper = paper_for(self.assignment)
        self.marks: list[Mark] = []
        self._marked_at = 0.0  # Seconds of training.

    def main_button(self, box: Box) -> None:
        tip = "Write the one file that your teacher needs. You can go on, and hand in again."
        Button(self, box, "Hand in", self._hand_in, tip, style="primary")

    def build_overview(self, box: Box) -> None:
        session, assignment = self.session, self.assignment
        Heading(self, box.cut_top(20, 0), "Assignment")
        Label(self, box.cut_top(24, 2), assignment.name, size=16, bold=True, tip=assignment.name)
        tip = f"The team may have {clock_text(assignment.budget)} of training. Going back gives time back."
        Canvas(self, box.cut_top(32), self._draw_budget, tip=tip)
        brief = partial(Message, self.app, assignment.name, assignment.brief)
        button_row(
            self,
            box,
            ("Brief", "Read the brief again.", lambda: self.app.push(brief())),
            ("Levels…", "Train in another of the assignment's levels.", self._pick_level),
        )
        if assignment.opponents:
            button_row(self, box, *self.battle_commands())
        team_buttons(self, box)
        if session.trainer.tutor:
            imitation_controls(self, box.cut_top(80), session)
        if self._paper.tests:
            self._build_marks(box)

    def battle_commands(self) -> list[Command]:
        session, arena = self.session, self.assignment.arena

        def fight(opponent: Team) -> None:
            series = Series((session.team(), opponent), arena, _BATTLE_ROUNDS, random.randrange(1_000_000))
            self.app.push(BattleScreen(self.app, series))

        def scout(opponent: Team) -> None:
            session.start_scouting(opponent, arena)

        return [
            (
                "Fight…",
                "Watch a practice battle. It costs no training time.",
                partial(self._pick, "Fight", fight),
            ),
            (
                "Scout…",
                "Chart your chances against an opponent as you train.",
                partial(self._pick, "Scout", scout),
            ),
        ]

    def open_menu(self) -> None:
        app = self.app
        text = f"{self.session.name} goes to the trash. The new team has random brains, and the whole budget."
        again = Confirm(app, "Start a new team?", text, "New team", self._start_over, danger=True)
        groups: dict[str, list[Command]] = {
            "Assignment": [
                ("Leave", "It goes on from here when you come back.", self.leave),
                ("New team…", "Begin again with random brains.", partial(app.push, again)),
            ],
            "Game": [settings_command(app), ("Quit", "Close the game. Your work is saved.", app.quit)],
        }
        app.push(MenuDialog(app, groups))

    def notice(self) -> str:
        if not self.session.ticks_left:
            return "The budget is spent. Hand in, or press Go back… to spend part of it another way."
        if self.clock.paused and not self.session.trainer.seconds:
            return super().notice() or "Training is paused. Set the sliders, then choose a speed above."
        return super().notice()

    def celebrate(self) -> None:
        self.app.play("success")
        self.app.toast("The team has learned this drill. The clock is still running.")

    def _draw_budget(self, painter: Painter, box: Box) -> None:
        left = self.session.ticks_left / TICKS_PER_SECOND
        share = left / self.assignment.budget
        colour = theme.ACCENT if share > 0.1 else theme.WARNING
        painter.bar(box.cut_bottom(6, 2), share, colour)
        painter.text(box, "Training time left", theme.MUTED)
        painter.text(box, clock_text(left), colour, bold=True, align="right")

    def _build_marks(self, box: Box) -> None:
        def mark(number: int) -> str:
            return f"{self.marks[number].mean:.0f}%" if self.marks else "–"

        Heading(
            self,
            box.cut_top(20, 2),
            lambda: f"Marks at {clock_text(self._marked_at)}" if self.marks else "Marks",
        )
        tip = "Sit every exam and fight every opponent, as in marking but with other seeds. It costs no time."
        Button(
            self,
            box.cut_top(theme.BUTTON_HEIGHT, 4),
            "Mark me now",
            self._mark,
            tip,
            enabled=lambda: not self.app.jobs,
        )
        for number, test in enumerate(self._paper.tests[: box.h // _MARK_HEIGHT]):
            row = box.cut_top(_MARK_HEIGHT, 0)
            tip = "Battles won." if test.opponent else describe_goal(test.level)
            Label(self, row.cut_right(44), partial(mark, number), bold=True, align="right", tip=tip)
            Label(self, row, test.title, theme.MUTED, tip=tip)

    def _hand_in(self) -> None:
        hand_in(self.app, self.assignment, self.session.team())

    def _mark(self) -> None:
        def show(marks: list[Mark]) -> None:
            self.marks, self._marked_at = marks, team.trained_seconds

        team, paper, seed = self.session.team(), self._paper, random.randrange(1, 2**31)
        self.app.in_background(lambda: [paper.mark(team, test, seed) for test in paper.tests], show)

    def _pick_level(self) -> None:
        exams = self.assignment.exams
        rows = [
            Row(level, level.name, "exam" if level in exams else "practice", describe_goal(level))
            for level in self.assignment.own_fields
        ]
        text = "The team stays, and goes on learning there."
        self.app.push(Pick(self.app, "Levels", text, rows, "Load", partial(move_to_level, self.session)))

    def _pick(self, verb: str, use: Callable[[Team], object]) -> None:
        teams = (self.assignment.teams[name] for name in self.assignment.opponents)
        self.app.push(Pick(self.app, "Choose an opponent", "", [Row(t, t.name) for t in teams], verb, use))

    def _start_over(self) -> None:
        self.close()
        if is_file(path := left_path(self.app, self.assignment)):
            self.app.library.trash(path)
        work_on(self.app, self.assignment)
