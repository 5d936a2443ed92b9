"""The main menu."""

import itertools
import string
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from nero.arena.rulebook import STANDARD
from nero.battle.replay import REPLAY_SUFFIX, read_replay
from nero.files.disk import is_folder
from nero.teaching.advice.neurons import compile_advice
from nero.ui.app import App
from nero.ui.backdrop import Backdrop
from nero.ui.barracks import BarracksScreen
from nero.ui.campaign.screen import open_campaign
from nero.ui.classroom.screen import ClassScreen
from nero.ui.garrison.screen import GarrisonScreen
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, Command
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Action, Heading, Label, Panel, Paragraph
from nero.ui.lan.lobby import LobbyScreen
from nero.ui.pickers import pick_team
from nero.ui.replay.screen import ReplayScreen, pick_replay
from nero.ui.settings import settings_command
from nero.ui.tournament.setup import TournamentScreen
from nero.ui.training.screen import TrainingScreen, battle_setup

_TITLE_HEIGHT, _GROUP_GAP = 136, 28


def _groups(app: App) -> dict[str, list[Command]]:

    def opener(screen: Callable[[App], Screen]) -> Action:
        return lambda: app.push(screen(app))

    def train_saved() -> None:
        pick_team(app, lambda team: app.push(TrainingScreen(app, team)))

    return {
        "Train": [
            (
                "Train a new team",
                "Fifty robots with random brains start learning at once.",
                opener(TrainingScreen),
            ),
            ("Train a saved team", "Load a team and teach it more.", train_saved),
        ],
        "Play": [
            ("Battle", "Pick two squads and an arena, and watch or join the fight.", opener(battle_setup)),
            ("Network battle", "Host or join a battle with another computer.", opener(LobbyScreen)),
            ("Tournament", "Fight many teams against each other, and rank them.", opener(TournamentScreen)),
            (
                "Garrison",
                "Five robots with one brain guard three towns from raiders.",
                opener(GarrisonScreen),
            ),
        ],
        "Your work": [
            ("Barracks", "Your teams, their skills and their files.", opener(BarracksScreen)),
            (
                "Replays",
                "Watch your recent battles, and those that you have saved.",
                partial(pick_replay, app),
            ),
            ("Class", "Work on an assignment, or give one out and mark it.", opener(ClassScreen)),
        ],
    }


def prepare(app: App) -> None:
    """Do while loading what is slow the first time only, and would drop frames later."""
    app.library.teams()
    app.library.levels()
    compile_advice("output fire 1", STANDARD.name)
    for size, bold in itertools.product(range(11, 17), (False, True)):
        app.painter.text_width(string.printable, size, bold)


class MainMenu(Screen):
    app: App
    gestures = (("Drop a file", "Open a team, an assignment, a replay, or a folder or zip of hand-ins."),)

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.backdrop = Backdrop(app.library)

    def build(self, area: Box) -> None:
        column = Panel(self, area.cut_left(380, 0), radius=0).box.inset(32, 16)
        self._viewport = area.inset(theme.GAP).pixels(self.app.scale)
        Label(self, column.cut_bottom(20), "F1 lists the keys of any screen.", theme.FAINT, size=12)
        groups = _groups(self.app)
        rows = 2 + sum(-(-len(commands) // 2) for commands in groups.values())
        fixed = _TITLE_HEIGHT + _GROUP_GAP * (len(groups) + 1)
        step = min(48, (column.h - fixed) // rows)
        column = column.middle(column.w, fixed + step * rows)
        title = column.cut_top(_TITLE_HEIGHT, 0)
        Label(self, title.cut_top(76, 0), "NERO", theme.ACCENT, size=64, bold=True)
        pitch = "Evolve the brains of a robot team while you watch, then send it into battle."
        Paragraph(self, title, pitch, size=14)
        tip = "Missions that teach the game, one idea at a time. Start here."
        campaign, first = partial(open_campaign, self.app), column.cut_top(step - theme.GAP)
        Button(self, first, "Campaign", campaign, tip, style="primary", key="Enter", size=15)
        last: list[Command] = [settings_command(self.app), ("Quit", "Close the game.", self.app.quit)]
        for heading, commands in (groups | {"": last}).items():
            Heading(self, column.cut_top(_GROUP_GAP, 0).cut_bottom(22), heading)
            for pair in (commands[start : start + 2] for start in range(0, len(commands), 2)):
                cells = column.cut_top(step - theme.GAP).columns(len(pair))
                for cell, (text, tip, action) in zip(cells, pair, strict=True):
                    Button(self, cell, text, action, tip, size=14)

    @property
    def animated(self) -> bool:
        return True

    def update(self, seconds: float) -> None:
        self.backdrop.update(seconds)

    def draw(self, painter: Painter) -> None:
        self.backdrop.draw(painter.surface, self._viewport)

    def handle(self, event: pygame.Event) -> None:
        if event.type != pygame.DROPFILE:
            return
        app, path = self.app, Path(event.file)
        if (suffix := path.suffix.lower()) == ".toml":
            app.push(ClassScreen(app, path))
        elif suffix == REPLAY_SUFFIX:
            app.push(ReplayScreen(app, read_replay(path)))
        elif suffix == ".zip" or is_folder(path):
            app.push(tournament := TournamentScreen(app))
            tournament.use_hand_ins(path)
        else:
            app.push(barracks := BarracksScreen(app))
            barracks.handle(event)

    def back(self) -> None:
        """There is nowhere further back, and one Esc too many must not close the game."""
