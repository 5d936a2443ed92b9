"""One side's choice of squad: any saved team, or a mix from the squad builder."""

from collections.abc import Callable
from pathlib import Path

from nero.arena.rulebook import STANDARD, rules_named
from nero.arena.team import Team
from nero.files.library import Entry
from nero.ui.app import App
from nero.ui.battlefield.display import side_header
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Label, Panel
from nero.ui.squads.builder import SquadBuilder
from nero.ui.squads.team_list import TeamList, summary


class SquadPicker:
    """`team` is the choice. It starts as `TeamList.start_with` has it."""

    team: Team

    def __init__(
        self,
        app: App,
        side: int,
        team: Team | Path | None = None,
        changed: Callable[[Team], object] | None = None,
        *,
        name: str = "",
        rules: str = STANDARD.name,
    ) -> None:
        self._app, self._side, self._changed = app, side, None
        self.teams = TeamList(app.library, self._load)
        self.teams.start_with(team, opponent=side == 1, rules=rules, name=name)
        self._changed = changed

    @property
    def saved_name(self) -> str:
        """Empty for a team that is only in hand."""
        chosen = self.teams.chosen
        return chosen.name if chosen and isinstance(self.teams.choice, Path) else ""

    def build(self, screen: Screen, box: Box, heading: str) -> None:
        inner = Panel(screen, box).inner
        side_header(screen, inner, self._side, heading, lambda: self.team.name)
        Label(
            screen, inner.cut_top(20, 10), lambda: summary(self.team), theme.MUTED, size=12, tip=self._fielded
        )
        tip = "Pick this side’s robots one by one, from one team or several."
        Button(screen, inner.cut_bottom(32), "Mix a squad…", self._mix, tip)
        self.teams.build(screen, inner)

    def _fielded(self) -> str:
        size = rules_named(self.team.rules).squad_size
        return f"{summary(self.team)}\nThe best {size} fight, repeated if there are fewer."

    def _load(self, entry: Entry) -> None:
        team = self.teams.team(entry)
        if self._changed:
            self._changed(team)  # It may refuse.
        self.team = team

    def _mix(self) -> None:
        self._app.push(SquadBuilder(self._app, source=self.teams.choice, use=self.teams.select))
