"""The menu of the training screen."""

from functools import partial

from nero.ui.app import App
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, Command
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.widgets import Heading
from nero.ui.pickers import pick_team
from nero.ui.settings import settings_command
from nero.ui.training import filing
from nero.ui.training.evolution import EvolutionDialog
from nero.ui.training.keeping import save_team
from nero.ui.training.workbench import Workbench

_COLUMN_WIDTH, _ROW_HEIGHT = 160, 40


class MenuDialog(Dialog):
    def __init__(self, app: App, groups: dict[str, list[Command]]) -> None:
        super().__init__(app, "Menu")
        self._groups = groups

    def build(self, area: Box) -> None:
        groups = self._groups
        body = self.frame(_COLUMN_WIDTH * len(groups), 20 + _ROW_HEIGHT * max(map(len, groups.values())))
        for column, (title, commands) in zip(body.columns(len(groups), 16), groups.items(), strict=True):
            Heading(self, column.cut_top(18), title)
            for text, tip, action in commands:
                Button(self, column.cut_top(_ROW_HEIGHT - theme.GAP), text, partial(self.finish, action), tip)
        self.button("Back to training", self.close, "Close this menu.", "primary")


def training_menu(screen: Workbench) -> MenuDialog:
    app, session = screen.app, screen.session
    advanced = "Advanced settings: the size of the team, the method of breeding, and every number in it."
    groups: dict[str, list[Command]] = {
        "Team": [
            ("Save team…", "Save the team under a name.", lambda: save_team(session)),
            ("Load team…", "Train a saved team further.", lambda: pick_team(app, screen.switch_team)),
            (
                "New team",
                "Start again in this level, with random brains.",
                lambda: screen.start_anew(session.level),
            ),
            ("Evolution…", advanced, lambda: app.push(EvolutionDialog(screen))),
        ],
        "Level": filing.level_commands(screen),
        "Plans and logs": [
            (
                "Watch a plan…",
                "See a team trained by a stored list of drills.",
                lambda: filing.watch_plan(screen),
            ),
            ("Save as plan…", "Store what you did here, to be run again.", lambda: filing.save_plan(session)),
            ("Export log…", "Write this run's figures to a CSV file.", lambda: filing.export_log(session)),
        ],
        "Game": [
            settings_command(app),
            ("Main menu", "Leave training.", screen.leave),
            ("Quit", "Close the game. Unsaved training is offered at the next start.", app.quit),
        ],
    }
    return MenuDialog(app, groups)
