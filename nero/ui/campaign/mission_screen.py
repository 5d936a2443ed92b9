"""A mission in play: the training screen, with the mission's limits, guide, exams and battle."""

import math
import random
from functools import partial

import pygame

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.team import Team
from nero.battle.report import Series
from nero.campaign.judging import battle_score, mean_standing, start_series
from nero.campaign.mission import GuideStep, Mission
from nero.campaign.progress import Campaign
from nero.files.disk import is_file
from nero.ui.app import App
from nero.ui.battle.screen import BattleScreen, Coach
from nero.ui.campaign import panels
from nero.ui.campaign.dialogs import Briefing, MixSquad, StartOver, Victory, WhichTeam
from nero.ui.campaign.session import MissionSession
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, Command
from nero.ui.kit.dialogs import Message
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Action
from nero.ui.settings import settings_command
from nero.ui.training.limits import LimitedScreen
from nero.ui.training.menu import MenuDialog

_EXAM_SPEED = 8  # Times real time.
_LONGEST_FRAME = 0.1  # Seconds.


def play_mission(app: App, campaign: Campaign, mission: Mission) -> None:
    """Go on where the player left it, or else begin with the team that carries over."""

    def begin(team: Team | None) -> None:
        _open(MissionSession(app, campaign, mission, team, mission.level))

    if is_file(path := campaign.left_path(mission)):
        team = app.library.team(path)
        resuming = team.level and mission.permits(team.level)
        _open(MissionSession(app, campaign, mission, team, None if resuming else mission.level))
    elif (winner := campaign.arriving_team(mission)) and (left := campaign.team_trained_on(mission)):
        app.push(WhichTeam(app, campaign.winners(mission)[-1], winner, left, begin))
    else:
        begin(winner)


def start_over(app: App, campaign: Campaign, mission: Mission, leave: Action = lambda: None) -> None:
    def begin(team: Team | None) -> None:
        leave()
        if is_file(path := campaign.left_path(mission)):
            app.library.trash(path)
        _open(MissionSession(app, campaign, mission, team, mission.level))

    app.push(StartOver(app, campaign, mission, begin))


def _open(session: MissionSession) -> None:
    session.app.push(screen := MissionScreen(session))
    screen.brief()


class MissionScreen(LimitedScreen):
    session: MissionSession

    def __init__(self, session: MissionSession) -> None:
        super().__init__(session)
        self.campaign, self.mission = session.campaign, session.mission
        self._stars_shown = self.campaign.stars(self.mission)
        self._guide = [] if self._stars_shown else list(self.mission.guide)

    def brief(self) -> None:
        self.app.push(Briefing(self.app, self.campaign, self.mission))

    def build_banner(self, box: Box) -> None:
        panels.banner(self, box, self.session)

    def build_overview(self, box: Box) -> None:
        panels.overview(self, box, self.session, self.brief)

    def main_button(self, box: Box) -> None:
        if self.mission.battle:
            tip = "Fight this mission's battle. Losing costs nothing."
            Button(self, box, "Fight", self._pick_squad, tip, style="primary")
        else:
            tip = "Go on to the next mission, once this one has a star."
            Button(
                self, box, "Next", self._go_on, tip, style="primary", enabled=lambda: self._stars_shown > 0
            )

    def battle_commands(self) -> list[Command]:
        """A fight costs nothing, so scouting this mission's opponent tells no secret."""
        session, battle, library = self.session, self.mission.battle, self.app.library
        assert battle is not None

        def toggle() -> None:
            if session.scout:
                session.stop_scouting()
            else:
                session.start_scouting(library.team(battle.against), library.level(battle.arena))

        return [("Scout", "Chart your chances in this mission's battle while you train, or stop.", toggle)]

    def open_menu(self) -> None:
        app = self.app
        again = partial(start_over, app, self.campaign, self.mission, self.close)
        groups: dict[str, list[Command]] = {
            "Mission": [
                ("All missions", "Leave this mission. It goes on from here when you come back.", self.leave),
                ("Start over…", "Begin this mission again.", again),
            ],
            "Game": [settings_command(app), ("Quit", "Close the game. The campaign is saved.", app.quit)],
        }
        app.push(MenuDialog(app, groups))

    def notice(self) -> str:
        if self._guide and not (self._guide[0].until == "won" and super().notice()):
            return self._guide[0].text
        practising = self.mission.exams and not self.mission.is_own_field(self.session.level)
        reminder = "This is a practice field. The exam is still sat on the mission's own."
        return super().notice() or (reminder if practising else "")

    def celebrate(self) -> None:
        """Only stars are celebrated here."""

    def update(self, seconds: float) -> None:
        if any(isinstance(screen, Briefing | Message | Victory) for screen in self.app.screens):
            return  # With no reward set, a team would drift away from its skills while the player reads.
        super().update(seconds)
        # The exam that earned a star stays on show until the star has been announced.
        if not self.clock.paused and self.campaign.stars(self.mission) == self._stars_shown:
            self.session.examine(round(min(seconds, _LONGEST_FRAME) * TICKS_PER_SECOND * _EXAM_SPEED))
        self._guide = [step for step in self._guide if not self._has_done(step)]
        stars = self.campaign.stars(self.mission)
        if stars > self._stars_shown and self.app.top is self and not any(pygame.mouse.get_pressed()):
            if stars == 2 and self._stars_shown and not self.mission.battle:
                self.app.toast("A second star.")  # The player has chosen to train on.
            else:
                self.app.push(Victory(self.session, self._go_on))
            self._stars_shown = stars
            self._guide.clear()
            self.app.play("success")

    def render(self, painter: Painter) -> None:
        super().render(painter)
        if self._guide and (caption := self._guide[0].points_at):
            pulse = pygame.Color(theme.PANEL).lerp(theme.WARNING, 0.7 + 0.3 * math.sin(5 * self.app.time))
            for widget in self.widgets:
                if widget.solid and widget.caption == caption:
                    rect = widget.box.inset(-6, -3).pixels(painter.scale)
                    pygame.draw.rect(painter.surface, pulse, rect, painter.px(2), painter.px(8))

    def _has_done(self, step: GuideStep) -> bool:
        return {
            "reward": self.session.level.rewards.approach_enemy > 0,
            "inspect": self.editor.robot is not None,
            "speed": self.clock.speed > 1,
            "won": False,
        }[step.until]

    def _go_on(self) -> None:
        self.leave()
        if self not in self.app.screens and (following := self.campaign.after(self.mission)):
            if is_file(self.campaign.left_path(following)):
                self.app.toast(f"{following.name} goes on with the team that you left there.")
            play_mission(self.app, self.campaign, following)

    def _pick_squad(self) -> None:
        battle, app = self.mission.battle, self.app
        assert battle is not None

        def fight(squad: Team) -> None:
            series = start_series(battle, squad, random.randrange(1_000_000), app.library)
            app.push(
                MissionBattle(
                    self.session, series, self.take_drill if "field" in self.mission.allows else None
                )
            )

        if "squad" in self.mission.allows:
            app.push(MixSquad(self.session, battle.platoons, fight))
        else:
            fight(self.session.team())


class MissionBattle(BattleScreen):
    app: App

    def __init__(self, session: MissionSession, series: Series, coach: Coach | None) -> None:
        super().__init__(session.app, series, coach=coach)
        self._session = session

    def show_result(self) -> None:
        super().show_result()
        self.display.caption = self._caption
        self._session.award(battle_score(self.series), self._session.team())

    def result_note(self) -> str:
        series, needed = self.series, self._session.mission.stars[0]
        if not battle_score(series) and series.over:
            return "This mission needs a win."
        rounds = ", ".join(map(str, series.survivors[0]))
        figure = f"Left standing: {mean_standing(series)}"
        figure += f" on average, from rounds of {rounds}." if series.played > 1 else "."
        won = battle_score(series) >= needed
        return f"{figure} " + (
            "The mission is won. Press Leave to go on." if won else f"This mission needs {needed}."
        )

    def _caption(self) -> str:
        wins = self.series.wins
        return f"{wins[0]} – {wins[1]} · {mean_standing(self.series)} standing on average"
