"""A map of the arena with the squads drawn up, on which players drag their platoons to their posts."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import pygame

from nero.arena.frame import FIGURE, LONG_AGO, Frame
from nero.arena.level import Level
from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.battle.deployment import place_of, post_at, start_area
from nero.battle.squad import field_squad
from nero.jit import Records
from nero.ui.battle.picker import SquadPicker
from nero.ui.field import art, shapes
from nero.ui.field.view import FieldView
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Control

_MOST_SHOWN, _RANK = 20, 5  # Robots.
_TIP = "Drag a platoon to where it starts, within the dashed area. A double click calls them all back."


class LineUp(Control):
    """`pickers` go by side. The first so many, as `players` says, can be deployed."""

    def __init__(
        self,
        screen: Screen,
        box: Box,
        level: Callable[[], Level],
        pickers: Sequence[SquadPicker],
        players: Callable[[], int],
    ) -> None:
        super().__init__(screen, box, "Map", self._describe)
        self._level, self._pickers, self._players = level, pickers, players
        self._dragged: tuple[int, str] | None = None  # A side, and one of its platoons.
        self.view = FieldView(theme.PANEL)
        self.view.camera.viewport = box.pixels(screen.scale)

    def focus(self) -> None:
        """It takes no keys."""

    def process_event(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT and self.under_pointer:
            self._grab(event.pos)
            return True
        if event.type == pygame.MOUSEMOTION and self._dragged and event.buttons[0]:
            side, platoon = self._dragged
            picker, post = (
                self._pickers[side],
                post_at(self._level(), side, self.view.camera.to_field(event.pos)),
            )
            picker.team = dataclasses.replace(
                picker.team, deployment={**picker.team.deployment, platoon: post}
            )
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragged = None
        return False

    def _grab(self, pixel: tuple[int, int]) -> None:
        if self.screen.double_click:
            for picker in self._pickers[: self._players()]:
                picker.team = dataclasses.replace(picker.team, deployment={})
        else:
            self._dragged = self._platoon_at(pixel)

    def _platoon_at(self, pixel: tuple[float, float]) -> tuple[int, str] | None:
        """Only one that can be deployed."""
        robot = self.view.robot_at(pixel)
        if robot is None or robot >= self._players() * _MOST_SHOWN:
            return None
        side, place = divmod(robot, _MOST_SHOWN)
        return side, field_squad(self._pickers[side].team, _MOST_SHOWN).origins[place]

    def _describe(self) -> str:
        if not self._players():
            return "The arena, with its two starts."
        x, y = self.screen.pointer
        platoon = self._platoon_at((x * self.screen.scale, y * self.screen.scale))
        return f"{platoon[1]}\n{_TIP}" if platoon else _TIP

    def paint_behind(self, painter: Painter) -> None:
        level, camera = self._level(), self.view.camera
        teams = [picker.team if picker.team.rules == level.rules else None for picker in self._pickers]
        frame = _frame(level, *[*teams, None, None][:2])
        self.view.draw(painter.surface, level, frame, colour_by="side")
        painter.surface.set_clip(camera.viewport)
        for side in range(self._players()):
            corners = [camera.to_screen(tuple(np.clip(c, 0, level.size))) for c in start_area(level, side)]
            colour = art.mix(art.SIDE_COLOURS[side], art.GROUND, 0.3)
            shapes.dashes(painter.surface, colour, [*corners, corners[0]])
        painter.surface.set_clip(None)


@lru_cache(maxsize=1)
def _frame(level: Level, blue: Team | None, orange: Team | None) -> Frame:
    return Frame(0, np.concatenate([_ranks(level, side, team) for side, team in enumerate((blue, orange))]))


def _ranks(level: Level, side: int, team: Team | None) -> Records:
    """The robots that share a post stand in ranks around it. With no team, standard ones do."""
    rules, figures = rules_named(level.rules), np.zeros(_MOST_SHOWN, FIGURE)
    posts = [(0.0, 0.0)] * _MOST_SHOWN
    if team:
        squad = field_squad(team, _MOST_SHOWN)
        posts = [squad.deployment.get(origin, (0.0, 0.0)) for origin in squad.origins]
        figures["chassis"] = [rules.chassis_row(squad.build_of(i).chassis) for i in range(_MOST_SHOWN)]
    figures["active"], figures["health"], figures["side"] = True, rules.full_health(figures), side
    figures["shot_age"] = figures["hurt_age"] = figures["arrival_age"] = LONG_AGO
    figures["heading"] = np.arctan2(*np.subtract(level.starts[1 - side], level.starts[side])[::-1])
    spacing = max(rules.factory_size / 4, max(level.size) / 36)
    for post in set(posts):
        rows = [row for row in range(_MOST_SHOWN) if posts[row] == post]
        (x, y), (file, rank) = place_of(level, side, post), np.divmod(np.arange(len(rows)), _RANK)
        figures["x"][rows] = x + (file - file.max() / 2) * spacing
        figures["y"][rows] = y + (rank - rank.max() / 2) * spacing
    return figures
