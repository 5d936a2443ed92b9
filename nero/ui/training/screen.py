"""The training screen: the field in the middle, rewards and tools at the left, details at the right."""

import functools
from pathlib import Path

import pygame

from nero.arena.level import Level
from nero.arena.team import Team
from nero.battle.debrief import Debrief
from nero.battle.report import Series
from nero.battle.squad import Platoon
from nero.files.preferences import Role
from nero.scoring.hints import EVERYTHING, hints
from nero.ui.app import App
from nero.ui.battle.screen import BattleScreen
from nero.ui.battle.setup import BattleSetupScreen
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, Command
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Hotkey, Panel, Section
from nero.ui.pilot import CONTROLS
from nero.ui.sparring.ringside import Ringside
from nero.ui.training import panels
from nero.ui.training.advise import AdviceDialog
from nero.ui.training.banner import banner
from nero.ui.training.charts import progress_panel, species_panel
from nero.ui.training.inspector import Inspector
from nero.ui.training.menu import training_menu
from nero.ui.training.platoons import choose_platoon, holds, source_of
from nero.ui.training.properties import Properties
from nero.ui.training.recruits import RecruitsDialog
from nero.ui.training.scene import build_notice, draw_drill
from nero.ui.training.scouting import scouting_panel
from nero.ui.training.session import Session
from nero.ui.training.show import ShowScreen
from nero.ui.training.starting import start_session
from nero.ui.training.workbench import Workbench

_TURN_STEP = 15  # Degrees.
_SUCCESS = 0.9  # The pass rate that earns a fanfare.

_hints = functools.lru_cache(maxsize=1)(hints)


class TrainingScreen(Workbench):
    gestures = (
        ("Delete", "Remove the selected object."),
        ("F", "Follow the selected robot."),
        ("Click", "Select a robot or an object, or use the chosen tool."),
        ("Drag", "Move an object, or one of its knobs."),
        ("Wheel", "Zoom at the pointer."),
        ("Right drag", "Pan the field."),
        ("W A S D", "Steer while driving; Space then fires."),
    )

    may_change = EVERYTHING  # What hints can ask the player to change.

    def __init__(
        self,
        app: App,
        team: Team | None = None,
        level: Level | None = None,
        *,
        seed: int | None = None,
        session: Session | None = None,
    ) -> None:
        super().__init__(session or start_session(app, team, level, seed))

    def begin(self, session: Session) -> None:
        super().begin(session)
        self._struggling = True  # Whether the team has done badly since its last fanfare.
        self._ringside = Ringside()

    def build(self, area: Box) -> None:
        narrow = area.w < 1200
        panels.top_bar(self, area.cut_top(44, 0), self.open_menu, self.main_button)
        area = area.inset(theme.GAP)
        withheld = self.withheld | ({"Advise", "Show"} if self.session.trainer.build.manoeuvres else set())
        panels.side_bar(self, area.cut_left(224 if narrow else 236), self.teaching_buttons(), withheld)
        details = Panel(self, area.cut_right(232 if narrow else 244)).inner
        panels.history_buttons(self, details.cut_bottom(theme.BUTTON_HEIGHT))
        charts = area.cut_bottom(96)
        Section(self, lambda: self.session.scout, lambda: self._build_charts(Box(charts)))
        strip = area.cut_top(36)
        Section(
            self, lambda: (self.defeat, not self.session.level.goal), lambda: self.build_banner(Box(strip))
        )
        self.view.camera.viewport = area.pixels(self.app.scale)
        Section(self, self.notice, lambda: build_notice(self, Box(area), self.notice()))
        Section(self, self._subject, lambda: self._build_details(Box(details)))
        Hotkey(self, "R", "Turn the selected object left.", lambda: self.editor.turn(_TURN_STEP))
        Hotkey(self, "Shift+R", "Turn it right.", lambda: self.editor.turn(-_TURN_STEP))

    def _build_charts(self, box: Box) -> None:
        progress_panel(self, box.cut_left(box.w // (3 if self.session.scout else 2) - 4), self.session)
        if self.session.scout:
            scouting_panel(self, box, self.session, self.session.scout, self.go_back_to_best)
        else:
            species_panel(self, box, self.session)

    def main_button(self, box: Box) -> None:
        def to_battle() -> None:
            coach = functools.partial(_coach, self.app, self)
            self.app.push(BattleSetupScreen(self.app, self.session.team(), coach))

        tip = "Send the best of this team into battle. Training waits until you come back."
        Button(self, box, "To battle", to_battle, tip, style="primary")

    def open_menu(self) -> None:
        self.app.push(training_menu(self))

    def build_overview(self, box: Box) -> None:
        """The right panel while nothing is selected."""
        rules, build = self.session.trainer.world.rules, self.session.trainer.build
        label = rules.chassis[rules.chassis_row(build.chassis)].label
        tip = "Start a new team in another chassis, or with another kind of actions."
        Button(
            self,
            box.cut_bottom(22).inset(-3, 0),
            f"Chassis: {label.lower()}{', manoeuvres' * build.manoeuvres}…",
            lambda: self.app.push(RecruitsDialog(self)),
            tip,
            style="link",
            size=12,
        )
        panels.overview(self, box)

    def teaching_buttons(self) -> list[Command]:
        """The row under the tools."""
        tip = "Keep today's best aside. Their offspring keep returning, so a skill survives later drills."
        push, session = self.app.push, self.session
        return [
            ("Milestone", tip, lambda: panels.set_milestone(session)),
            ("Advise", "Tell the team what to do, in rules.", lambda: push(AdviceDialog(session))),
            ("Show", "Drive a robot yourself, for the team to imitate.", lambda: push(ShowScreen(session))),
        ]

    def build_banner(self, box: Box) -> None:
        """The strip above the field, which shows how the team is doing."""
        banner(self, box)

    def notice(self) -> str:
        if self.session.missing:
            return self.session.waiting_text
        if self.clock.paused and self.session.just_sparred:
            return "The team has sparred. Save it or go to battle: more of this drill will change it again."
        return CONTROLS if self.driving else next(iter(_hints(self.session.level, self.may_change)), "")

    def _subject(self) -> object:
        """What decides which controls the right panel has."""
        thing = self.editor.thing
        return (
            self.editor.robot is None,
            self.session.trainer.tutor is None,
            self.editor.item,
            getattr(thing, "kind", ""),
            getattr(thing, "route", ""),
        )

    def _build_details(self, box: Box) -> None:
        close = Box(box.right - 52, box.y, 52, 20)
        if self.editor.robot is not None:
            Inspector(self, box, self.session, self.view)
        elif self.editor.item:
            Properties(self, box, self.session, self.editor, self.editor.item, self.toggle_driving)
        else:
            self.build_overview(box)
            return
        Button(self, close, "Close", self.editor.select, "Back to the overview.  (Esc)", size=11)

    def back(self) -> None:
        if self.driving:
            self.toggle_driving()
        elif self.editor.tool != "select":
            self.editor.choose_tool("select")
        elif self.editor.item or self.editor.robot is not None:
            self.editor.select()
        else:
            self.leave()

    def dispatch(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self.editor.let_go()  # A key may undo or delete what is being dragged.
        if not (self.driving and self.driving.handle(event)):
            super().dispatch(event)

    def handle(self, event: pygame.Event) -> None:
        if not (self.session.trainer.spell or self.view.handle(event)):
            self.editor.handle(event)

    def covered(self) -> None:
        self.editor.let_go()
        if self.app.top and not self.app.top.overlay:  # `update` stops, and the regular autosave with it.
            self.session.keep_safe(at_once=True)
        if self.driving:
            self.driving.pilot.let_go()

    @property
    def animated(self) -> bool:
        return not self.clock.paused

    def update(self, seconds: float) -> None:
        if self.driving and self.driving.interrupted:
            self.toggle_driving()
        if self.driving:
            self.driving.steer()
        self.clock.advance(seconds)
        if spell := self.session.trainer.spell:
            self._ringside.advance(spell, 0 if self.clock.paused else seconds)
        self.session.keep_safe()
        self.session.keep_scouting(self.clock.paused)
        pass_rate = self.session.trainer.pass_rate or 0
        if pass_rate < _SUCCESS / 2:
            self._struggling = True
        elif pass_rate >= _SUCCESS and self._struggling:
            self._struggling = False
            self.celebrate()

    def celebrate(self) -> None:
        self.app.play("success")
        if not self.session.plan:
            self.app.toast("The team has learned this drill. Make it harder, or go to battle.")

    def draw(self, painter: Painter) -> None:
        if self.session.trainer.spell:
            self._ringside.draw(painter.surface, self.view.camera.viewport)
        else:
            draw_drill(self, painter)


def battle_setup(app: App, team: Path | None = None) -> BattleSetupScreen:
    """For battles that do not start from training, but whose debriefs lead there."""
    return BattleSetupScreen(app, team, functools.partial(_coach, app, None))


def _coach(app: App, home: TrainingScreen | None, series: Series, role: Role, debrief: Debrief) -> None:
    """Any team but that of `home` gets a sitting of its own, so that the one in training stays as it is."""

    def drill(platoon: Platoon | None) -> None:
        team = platoon.team if platoon else series.teams[0]
        if home and holds(home.session.team(), team) and (platoon or not team.origins):
            screen = home
        else:
            screen = TrainingScreen(app, source_of(app.library, team) if platoon else team)
            app.close(next(each for each in reversed(app.screens) if isinstance(each, BattleScreen)))
            app.push(screen)
        screen.take_drill(series, role, debrief, platoon)

    choose_platoon(app, series, drill)
