"""Before a battle: a squad for each side, an arena, the number of rounds, and Go."""

import secrets
from pathlib import Path

from nero.arena.team import Team
from nero.battle.report import Series
from nero.errors import NeroError
from nero.ui.app import App
from nero.ui.battle.arenas import ArenaPicker
from nero.ui.battle.picker import SquadPicker
from nero.ui.battle.screen import BattleScreen
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, choices
from nero.ui.kit.screen import Screen
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Heading, Panel
from nero.ui.pilot import CONTROLS

_ROUNDS = {1: ("1", "A single battle.")} | {
    count: (str(count), f"Best of {count}, with sides swapped after each round.") for count in (3, 5, 9)
}
_ROLES = {
    False: ("Watch", "The brains fight alone."),
    True: ("Drive", f"Drive one of the blue robots yourself. {CONTROLS}"),
}


class BattleSetupScreen(Screen):
    app: App

    def __init__(self, app: App, team: Team | Path | None = None) -> None:
        super().__init__(app)
        self.pickers = SquadPicker(app, 0, team, self._match_rules), SquadPicker(app, 1)
        self.arenas = ArenaPicker(app.library, self.pickers[0].team.rules)
        self._match_rules(self.pickers[0].team)
        self.rounds = 1
        self.driving = False

    def build(self, area: Box) -> None:
        title_bar(self, area, "Battle")
        width = max(260, area.w // 4)
        self.pickers[0].build(self, area.cut_left(width), "Your side")
        self.pickers[1].build(self, area.cut_right(width), "Opponent")
        options = Panel(self, area.cut_bottom(80)).inner
        go = options.cut_right(options.w // 4, 16).inset(0, 4)
        Button(self, go, "Go", self._go, "Start the battle.", style="primary", key="Enter", size=20)
        for cell, heading in zip(cells := options.columns(2, 16), ("Rounds", "You"), strict=True):
            Heading(self, cell.cut_top(20, 4), heading)
            cell.h = 32
        choices(self, cells[0], _ROUNDS, lambda: self.rounds, lambda count: setattr(self, "rounds", count))
        choices(self, cells[1], _ROLES, lambda: self.driving, lambda role: setattr(self, "driving", role))
        self.arenas.build(self, area)

    def revealed(self) -> None:
        for picker in self.pickers:
            picker.teams.reload()

    def _match_rules(self, team: Team) -> None:
        self.arenas.set_rules(team.rules)
        if self.pickers[1].team.rules != team.rules:
            self.pickers[1].teams.start_with(None, opponent=True, rules=team.rules)

    def _go(self) -> None:
        teams = self.pickers[0].team, self.pickers[1].team
        if teams[0].rules != teams[1].rules:
            first, second = (f'"{team.name}" follows the "{team.rules}" rules' for team in teams)
            raise NeroError(f"{first}, but {second}. Choose two teams with the same rules.")
        series = Series(teams, self.arenas.level, self.rounds, secrets.randbelow(1_000_000))
        self.app.push(BattleScreen(self.app, series, driving=self.driving))
