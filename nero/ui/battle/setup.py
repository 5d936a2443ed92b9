"""Before a battle: a squad for each side, an arena, the number of rounds, and Go."""

import dataclasses
import secrets
from pathlib import Path

from nero.arena.team import Team
from nero.battle.report import Series
from nero.errors import NeroError
from nero.files.preferences import BattleChoices, Role
from nero.ui.app import App
from nero.ui.battle.arenas import ArenaPicker
from nero.ui.battle.choices import last_choices, remember, with_fixture
from nero.ui.battle.picker import SquadPicker
from nero.ui.battle.screen import BattleScreen, Coach
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, choices
from nero.ui.kit.screen import Screen
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Heading, Panel
from nero.ui.pilot import CONTROLS

_ROUNDS = {1: ("1", "A single battle.")} | {
    count: (str(count), f"Best of {count}, with sides swapped after each round.") for count in (3, 5, 9)
}
_ROLES: dict[Role, tuple[str, str]] = {
    "watch": ("Watch", "The brains fight alone. In territory, you give blue its orders."),
    "drive": ("Drive", f"Drive one of the blue robots yourself. {CONTROLS}"),
    "two players": ("Two players", "A second player deploys orange and, in territory, gives its orders."),
}


class BattleSetupScreen(Screen):
    app: App

    def __init__(self, app: App, team: Team | Path | None = None, coach: Coach | None = None) -> None:
        super().__init__(app)
        self._coach = coach
        self._last = last = last_choices(app)
        blue = SquadPicker(app, 0, team, self._match_rules, name=last.team)
        if last.posts.keys() & set(blue.team.origins or [blue.team.name]):
            blue.team = dataclasses.replace(blue.team, deployment=last.posts)
        self.pickers = blue, SquadPicker(app, 1, name=last.opponent, rules=blue.team.rules)
        self.arenas = ArenaPicker(app.library, blue.team.rules, last)
        self.rounds, self.role = last.rounds, last.role
        self._last = self._choices()

    def build(self, area: Box) -> None:
        title_bar(self, area, "Battle")
        width = max(260, area.w // 4)
        self.pickers[0].build(self, area.cut_left(width), "Your side")
        self.pickers[1].build(self, area.cut_right(width), "Opponent")
        options = Panel(self, area.cut_bottom(80)).inner
        go = options.cut_right(options.w // 6, 12).inset(0, 4)
        Button(self, go, "Go", self._go, "Start the battle.", style="primary", key="Enter", size=20)
        cells = options.cut_left(options.w * 2 // 7, 10), options
        for cell, heading in zip(cells, ("Rounds", "You"), strict=True):
            Heading(self, cell.cut_top(20, 4), heading)
            cell.h = 32
        choices(self, cells[0], _ROUNDS, lambda: self.rounds, lambda count: setattr(self, "rounds", count))
        choices(self, cells[1], _ROLES, lambda: self.role, lambda role: setattr(self, "role", role))
        self.arenas.build(self, area, self.pickers, lambda: 2 if self.role == "two players" else 1)

    def revealed(self) -> None:
        for picker in self.pickers:
            picker.teams.reload()

    def closing(self) -> None:
        if self._choices() != self._last:
            remember(self.app, self._choices())

    def _choices(self) -> BattleChoices:
        team = self.pickers[0].saved_name or self._last.team
        own = BattleChoices(
            team,
            self._last.opponent,
            rounds=self.rounds,
            role=self.role,
            posts=dict(self.pickers[0].team.deployment),
        )
        return with_fixture(own, self.pickers[1], self.arenas)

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
        self._last = self._choices()
        remember(self.app, self._last)
        self.app.push(BattleScreen(self.app, series, self.role, self._coach))
