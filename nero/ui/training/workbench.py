"""What the training screen's panels and menus work on: a session, its field and its clock."""

import dataclasses
import secrets
from functools import partial
from itertools import islice

from nero.arena.chassis import Build
from nero.arena.level import Level
from nero.arena.team import Team
from nero.battle.debrief import Debrief
from nero.battle.report import Series
from nero.battle.squad import Platoon
from nero.evolution.settings import Settings
from nero.files.preferences import Role
from nero.training.sparring.terms import by_name
from nero.ui.app import App
from nero.ui.battle.screen import BattleScreen
from nero.ui.field.view import FieldView
from nero.ui.kit.buttons import Command
from nero.ui.kit.screen import Screen
from nero.ui.kit.speed import TickClock
from nero.ui.kit.widgets import Action
from nero.ui.sparring.screen import SparringScreen
from nero.ui.sparring.setup import SparringDialog
from nero.ui.sparring.spells import Spells
from nero.ui.training.driving import Driving
from nero.ui.training.editor import Editor
from nero.ui.training.keeping import ask_before_leaving, save_team
from nero.ui.training.scouting import ScoutDialog
from nero.ui.training.session import Session
from nero.ui.training.starting import start_session

_BEST_SOUGHT = 50  # Robots that Inspect the best compares, since each report judges the whole team.


class Workbench(Screen):
    """The state and the commands of a training screen, with no layout."""

    app: App

    withheld: frozenset[str] = frozenset()  # Captions of the tools and teaching buttons that are greyed out.

    def __init__(self, session: Session) -> None:
        super().__init__(session.app)
        self.begin(session)

    def begin(self, session: Session) -> None:
        self.session, self.view = session, FieldView()
        self.editor, self.clock = Editor(session, self.view), TickClock(self._run)
        self.driving: Driving | None = None
        self.defeat: tuple[Series, Role] | None = None  # The battle that the team was last drilled for.
        self._platoon: Platoon | None = None  # Its part in that battle, if it was not the whole squad.

    def _run(self, ticks: int) -> None:
        planned = self.session.plan
        self.session.run(ticks)
        if planned and not self.session.plan and self.session.just_sparred:
            self.clock.paused = True  # As after any sparring.

    def battle_commands(self) -> list[Command]:
        tip = "Choose an opponent, and watch your chances against it while you train."
        return [
            ("Scout…", tip, lambda: self.app.push(ScoutDialog(self.session))),
            (
                "Spar…",
                "Evolve the team on real battles, against opponents of your choice.",
                lambda: self.app.push(SparringDialog(self.session, self.spar)),
            ),
        ]

    def take_drill(
        self, series: Series, role: Role, debrief: Debrief, platoon: Platoon | None = None
    ) -> None:
        """Come back from a battle to the drill that its debrief suggests, and scout for the rematch."""
        session, ((name, opponent),) = self.session, by_name(series.teams[1:]).items()
        session.trainer.sparring[name] = opponent
        if debrief.cause.approach and "Milestone" not in self.withheld:
            session.act("milestone", session.trainer.milestone)
        session.edit(debrief.drill(name))
        session.start_scouting(opponent, series.level)
        while self.app.top and self.app.top is not self:
            self.app.top.close()
        self.editor.select()
        self.defeat, self._platoon, self.clock.paused = (series, role), platoon, False
        self.app.toast(f"The team now learns to {debrief.cause.lesson}. The chart shows its chances.")

    def rematch(self) -> None:
        assert self.defeat is not None
        old, role = self.defeat
        team, squad = self.session.team(), old.teams[0]
        team = self._platoon.relieved(squad, team) if self._platoon else team
        team = dataclasses.replace(team, deployment=squad.deployment)
        series = Series((team, old.teams[1]), old.level, old.rounds, secrets.randbelow(1_000_000))
        self.app.push(BattleScreen(self.app, series, role, partial(self.take_drill, platoon=self._platoon)))

    def spar(self, spells: Spells, battles: int) -> None:
        """The drill waits afterwards, or it would at once breed away what sparring has taught."""
        self.clock.paused = True
        self.editor.select()
        self.app.push(SparringScreen(spells, battles, lambda: save_team(self.session)))

    def go_back_to_best(self) -> None:
        if self.session.scout and self.session.scout.best:
            self.session.go_back(self.session.scout.best)
            self.clock.paused = True

    def inspect_best(self) -> None:
        trainer = self.session.trainer
        bodies = {
            slot: robot
            for robot, slot in enumerate(trainer.world.robots["brain"][: trainer.world.crew_size].tolist())
        }
        best_first = (bodies[slot] for slot in trainer.ranking() if slot in bodies)
        reports = {robot: trainer.report(robot) for robot in islice(best_first, _BEST_SOUGHT)}
        ranks = {robot: report.rank for robot, report in reports.items() if report and report.rank}
        self.editor.select(robot=min(ranks, key=ranks.__getitem__, default=0))

    def toggle_driving(self) -> None:
        if self.driving:
            self.driving.stop()
            self.driving = None
        else:
            self.driving = Driving(self.session, self.editor.item)
            self.editor.select()
            self.clock.set_speed(1)

    def switch_team(self, team: Team) -> None:
        """The evolution settings stay."""
        self.switch_to(start_session(self.app, team, None, settings=self.session.trainer.settings))

    def start_anew(
        self,
        level: Level,
        settings: Settings | None = None,
        robots: int | None = None,
        build: Build | None = None,
    ) -> None:
        """Random brains. The settings, the number of robots and their build stay, unless others are given."""
        old = self.session.trainer
        settings, robots = settings or old.settings, robots or old.world.crew_size
        alike = level.rules == old.level.rules
        partners, build = (self.session.partners, build or old.build) if alike else (None, build)
        self.switch_to(start_session(self.app, None, level, None, settings, robots, partners, build))

    def switch_to(self, session: Session) -> None:
        def switch() -> None:
            self.session.close()
            self.begin(session)
            self.rebuild()

        self._giving_up_team(switch)

    def leave(self) -> None:
        self._giving_up_team(self.close)

    def _giving_up_team(self, action: Action) -> None:
        def go_on() -> None:
            self.session.forget_changes()
            action()

        if self.session.unsaved:
            ask_before_leaving(self.session, go_on)
        else:
            go_on()

    def closing(self) -> None:
        self.session.close()
