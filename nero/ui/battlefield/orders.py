"""Giving platoons their targets in a battle for territory, by mouse or from either end of a keyboard."""

import math
from collections.abc import Callable
from functools import partial

from nero.arena.level import Level, Point
from nero.ui.field.art import SIDE_COLOURS, SIDE_NAMES, hex_code
from nero.ui.field.points import point_name
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Label, Panel

_KEYS = (("Q", "E"), ("U", "O"))  # For each team: the next platoon, and its next target.


class Orders:
    """`platoons` lists their names for each team that is ordered from this window, blue first."""

    def __init__(
        self, level: Level, platoons: list[tuple[str, ...]], give: Callable[[int, int, Point | None], object]
    ) -> None:
        self._level, self.platoons, self._give = level, platoons, give
        self.chosen = [0] * len(platoons)
        self._targets: dict[tuple[int, int], Point | None] = {}  # By team and platoon.

    def build(self, screen: Screen, box: Box) -> None:
        for team, cell in enumerate(
            Panel(screen, box).box.inset(theme.PADDING, 6).columns(len(self.platoons), 20)
        ):
            Label(screen, cell.cut_left(48, 4), "Orders", hex_code(SIDE_COLOURS[team]), bold=True)
            colour, click = SIDE_NAMES[team].lower(), "Shift-click" if team else "Click"
            Button(
                screen,
                cell.cut_right(104, 4),
                partial(self._target_caption, team),
                partial(self._next_target, team),
                f"Change the {colour} platoon’s target. {click} the field to send it anywhere. "
                "Only robots trained with Approach flag obey. On Auto, the computer gives the orders.",
                key=_KEYS[team][1],
            )
            Button(
                screen,
                cell,
                partial(self._platoon_caption, team),
                partial(self._next_platoon, team),
                f"Choose the next {colour} platoon. A platoon is the robots of one source team.",
                key=_KEYS[team][0],
            )

    def point_near(self, place: Point) -> Point | None:
        assert self._level.battle is not None
        nearest = min(self._level.control_points, key=partial(math.dist, place))
        return nearest if math.dist(nearest, place) <= self._level.battle.capture_radius else None

    def send(self, team: int, target: Point | None) -> None:
        """Order the team's chosen platoon."""
        self._targets[team, self.chosen[team]] = target
        self._give(team, self.chosen[team], target)

    def _point_index(self, team: int) -> int | None:
        target, points = self._targets.get((team, self.chosen[team])), self._level.control_points
        return points.index(target) if target in points else None

    def _platoon_caption(self, team: int) -> str:
        return f"Platoon {self.chosen[team] + 1}: {self.platoons[team][self.chosen[team]]}"

    def _target_caption(self, team: int) -> str:
        if (index := self._point_index(team)) is not None:
            return f"Target: {point_name(index)}"
        return "Target: field" if self._targets.get((team, self.chosen[team])) else "Target: Auto"

    def _next_platoon(self, team: int) -> None:
        self.chosen[team] = (self.chosen[team] + 1) % len(self.platoons[team])

    def _next_target(self, team: int) -> None:
        index = self._point_index(team)
        self.send(team, (*self._level.control_points, None)[0 if index is None else index + 1])
