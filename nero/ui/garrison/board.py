"""Drawing Garrison's board and pieces."""

import math
from collections.abc import Mapping

import numpy as np
import pygame

from nero.garrison.board import CELLS, PLACES, RADIUS
from nero.garrison.game import GONE
from nero.jit import Floats, Record
from nero.ui.field import shapes
from nero.ui.field.art import ENEMY, GROUND, LEAF, SAND, SIDE_COLOURS, WHITE, Colour, Sprites, mix
from nero.ui.field.camera import Pair
from nero.ui.kit import theme

_ACROSS = 2 * RADIUS + 1.4  # Cell widths, with a margin.
_CORNER = 1 / math.sqrt(3)  # From the middle of a cell, in cell widths.


class BoardView:
    def __init__(self, viewport: pygame.Rect) -> None:
        self._viewport, self._sprites = viewport, Sprites()
        self._width = min(viewport.w / _ACROSS, viewport.h / (_ACROSS * math.sqrt(0.75)))
        self._pixels: Floats = PLACES * (self._width, -self._width) + viewport.center
        self._fields = pygame.Surface(viewport.size)
        self._fields.fill(theme.BACKGROUND)
        for cell, shade in zip(
            CELLS.tolist(), np.random.default_rng(0).integers(4, size=len(CELLS)), strict=True
        ):
            corners = np.subtract(self._outline(cell), viewport.topleft).tolist()
            colour = mix(GROUND, LEAF, 0.1 + 0.05 * int(shade))
            pygame.draw.polygon(self._fields, colour, corners)
            pygame.draw.aalines(self._fields, colour, True, corners)

    def pixel_of(self, cell: int) -> Pair:
        x, y = self._pixels[cell].tolist()
        return x, y

    def cell_at(self, pixel: Pair) -> int | None:
        distances = np.hypot(*(self._pixels[CELLS] - pixel).T)
        return int(CELLS[distances.argmin()]) if distances.min() <= _CORNER * self._width else None

    def draw(
        self,
        surface: pygame.Surface,
        before: Record,
        game: Record,
        blend: float,
        posts: Mapping[int, int],
        selected: int | None,
    ) -> None:
        surface.blit(self._fields, self._viewport)
        raiders = game["raiders"][: game["turn"]].tolist()
        for town in game["towns"].tolist():
            colour = ENEMY if town in raiders else SAND
            shapes.wash(surface, colour, 110, self._outline(town))
            self._put(surface, "town", WHITE, self._pixels[town], 1.25)
            pygame.draw.lines(surface, colour, True, self._outline(town), 2)
        for raider, cell in enumerate(raiders):
            was = int(before["raiders"][raider]) if raider < before["turn"] else cell
            if cell != GONE:
                self._put_moving(surface, "rival", ENEMY, was, cell, blend)
            elif was != GONE and blend < 1:
                self._put(surface, "spark", WHITE, self._pixels[was], 1.0)
        for robot, cell in enumerate(game["robots"].tolist()):
            if robot in posts:
                shapes.dashes(surface, WHITE, [self.pixel_of(cell), self.pixel_of(posts[robot])])
                pygame.draw.aalines(surface, WHITE, True, self._outline(posts[robot]))
            place = self._put_moving(surface, "robot", SIDE_COLOURS[0], before["robots"][robot], cell, blend)
            if robot == selected:
                pygame.draw.aacircle(surface, WHITE, place.tolist(), 0.62 * self._width, 2)

    def _outline(self, cell: int) -> list[Pair]:
        return shapes.arc(self.pixel_of(cell), 0.95 * _CORNER * self._width, math.pi / 6, 13 * math.pi / 6, 7)

    def _put_moving(
        self, surface: pygame.Surface, name: str, colour: Colour, was: int, cell: int, blend: float
    ) -> Floats:
        step = self._pixels[cell] - self._pixels[was]
        degrees = round(math.degrees(math.atan2(-step[1], step[0]))) if was != cell else 90
        place: Floats = self._pixels[was] + step * blend
        self._put(surface, name, colour, place, 1.1, degrees)
        return place

    def _put(
        self,
        surface: pygame.Surface,
        name: str,
        colour: Colour,
        place: Floats,
        cells: float,
        degrees: int = 0,
    ) -> None:
        size = round(cells * self._width)
        surface.blit(self._sprites[name, size, colour, degrees, 1, False], (place - size / 2).tolist())
