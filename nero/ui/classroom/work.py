"""An assignment in play: the training screen, with its budget, its levels, its exams and Hand in."""

import random
from collections.abc import Callable
from functools import partial

from nero.arena.chassis import Build
from nero.arena.level import Level
from nero.battle.report import Series
from nero.classroom.assignment import Assignment, students_copy
from nero.classroom.audit import tools_of
from nero.classroom.grading import Mark, paper_for
from nero.errors import NeroError
from nero.evolution.settings import Settings
from nero.files.disk import is_file
from nero.ui.app import App
from nero.ui.battle.screen import BattleScreen
from nero.ui.classroom.brief import BriefDialog
from nero.ui.classroom.hand_in import hand_in
from nero.ui.classroom.session import AssignmentSession, left_path
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, Command, button_row
from nero.ui.kit.dialogs import Confirm, Pick
from nero.ui.kit.listbox import Row
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Canvas, Heading, Label
from nero.ui.kit.words import clock_text
from nero.ui.pickers import pick_level
from nero.ui.settings import settings_command
from nero.ui.sparring.screen import ALLOWANCES
from nero.ui.sparring.spells import Spells
from nero.ui.training.charts import ChartsDialog
from nero.ui.training.drill import move_to_level
from nero.ui.training.filing import save_level
from nero.ui.training.goal import GoalDialog, describe_goal
from nero.ui.training.imitation import imitation_controls
from nero.ui.training.limits import LimitedScreen
from nero.ui.training.menu import MenuDialog
from nero.ui.training.panels import team_buttons
from nero.ui.training.recruits import RecruitsDialog

_BATTLE_ROUNDS = 3
_MARK_HEIGHT = 20


def work_on(app: App, assignment: Assignment, build: Build | None = None) -> None:
    """Go on where the student left it, or else begin with random brains in this `build`."""
    path = left_path(app, assignment)
    team = app.library.team(path) if is_file(path) else None
    app.push(AssignmentScreen(AssignmentSession(app, students_copy(assignment), team, build)))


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
        app, session, assignment = self.app, self.session, self.assignment
        Heading(self, box.cut_top(20, 0), "Assignment")
        Label(self, box.cut_top(24, 2), assignment.name, size=16, bold=True, tip=assignment.name)
        tip = f"The team may have {clock_text(assignment.budget)} of training. Going back gives time back."
        Canvas(self, box.cut_top(32), self._draw_budget, tip=tip)
        brief: Command = "Brief", "Read the brief again.", lambda: app.push(BriefDialog(app, assignment))
        button_row(self, box, brief, ("Levels…", "Train in another level.", self._pick_level))
        if "field" in assignment.allows:
            goal: Command = (
                "Set goal…",
                "Choose what counts as passing.",
                lambda: app.push(GoalDialog(session)),
            )
            button_row(self, box, goal, ("Save level…", "Keep this drill.", partial(save_level, session)))
        if assignment.opponents:
            button_row(self, box, *self.battle_commands())
        team_buttons(self, box)
        if session.trainer.tutor:
            imitation_controls(self, box.cut_top(80), session)
        if self._paper.tests:
            self._build_marks(box)

    def battle_commands(self) -> list[Command]:
        session, teams, arena = self.session, self.assignment.teams, self.assignment.arena

        def fight(name: str) -> None:
            series = Series((session.team(), teams[name]), arena, _BATTLE_ROUNDS, random.randrange(1_000_000))
            coach = self.take_drill if "field" in self.assignment.allows else None
            self.app.push(BattleScreen(self.app, series, coach=coach))

        def scout(name: str) -> None:
            session.start_scouting(teams[name], arena)

        def spar(name: str) -> None:
            chosen = {key: teams[key] for key in self.assignment.opponents if name in (key, "")}
            self.spar(Spells(session, chosen, False, [arena]), ALLOWANCES[0])

        commands = [
            ("Fight", "Watch a practice battle. It costs no training time.", fight),
            ("Scout", "Chart your chances against an opponent as you train.", scout),
        ]
        if "sparring" in self.assignment.allows:
            commands.append(("Spar", "Evolve the team on real battles. Each costs its game time.", spar))
        return [(f"{verb}…", tip, partial(self._pick_opponent, verb, use)) for verb, tip, use in commands]

    def start_anew(
        self,
        level: Level,
        settings: Settings | None = None,
        robots: int | None = None,
        build: Build | None = None,
    ) -> None:
        """The team in training goes to the trash, and the new one has the whole budget."""
        if build and (forbidden := set(tools_of(build)) - set(self.assignment.allows)):
            raise NeroError(f"This assignment does not allow the choice of {min(forbidden)}.")

        def begin() -> None:
            self.close()
            if is_file(path := left_path(self.app, self.assignment)):
                self.app.library.trash(path)
            work_on(self.app, self.assignment, build)

        text = f"{self.session.name} goes to the trash, unless you cancel and press Save first."
        if self.session.trainer.trained_seconds:
            self.app.push(Confirm(self.app, "Start a new team?", text, "New team", begin, danger=True))
        else:
            begin()

    def open_menu(self) -> None:
        app = self.app
        groups: dict[str, list[Command]] = {
            "Assignment": [
                ("Leave", "It goes on from here when you come back.", self.leave),
                ("New team…", "Begin again with random brains, and the whole budget.", self._recruit),
            ],
            "Game": [settings_command(app), ("Quit", "Close the game. Your work is saved.", app.quit)],
        }
        app.push(MenuDialog(app, groups))

    def notice(self) -> str:
        if not self.session.seconds_left:
            return "The budget is spent. Hand in, or win time back with Go back… or Menu, New team…"
        if self.clock.paused and not self.session.trainer.seconds:
            return super().notice() or "Training is paused. Set the sliders, then choose a speed above."
        return super().notice()

    def update(self, seconds: float) -> None:
        """The budget does not run down behind a dialog, unless that shows the charts."""
        watching = self.app.top is self or isinstance(self.app.top, ChartsDialog)
        super().update(seconds if watching else 0.0)

    def celebrate(self) -> None:
        self.app.play("success")
        self.app.toast("The team has learned this drill. The clock is still running.")

    def _draw_budget(self, painter: Painter, box: Box) -> None:
        left = self.session.seconds_left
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
        app, assignment, move = self.app, self.assignment, partial(move_to_level, self.session)
        rows = [
            Row(level, level.name, "exam" if level in assignment.exams else "practice", describe_goal(level))
            for level in assignment.own_fields
        ]
        text = "The team stays, and goes on learning there."
        browse = partial(pick_level, app, text, move) if "field" in assignment.allows else None
        app.push(Pick(app, "Levels", text, rows, "Load", move, browse=browse))

    def _pick_opponent(self, verb: str, use: Callable[[str], object]) -> None:
        rows = [Row(name, self.assignment.teams[name].name) for name in self.assignment.opponents]
        if verb == "Spar" and len(rows) > 1:
            rows.insert(0, Row("", "All of them"))
        self.app.push(Pick(self.app, "Choose an opponent", "", rows, verb, use))

    def _recruit(self) -> None:
        if {"chassis", "manoeuvres"} & set(self.assignment.allows):
            self.app.push(RecruitsDialog(self))
        else:
            self.start_anew(self.session.level)
