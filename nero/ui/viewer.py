"""Just the field, in a window or as an array, for the environments of `nero.env`."""

import numpy as np
import pygame
from numpy.typing import NDArray

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.world import World
from nero.battle.match import Match
from nero.ui.battlefield.ring import draw_ring
from nero.ui.field.view import FieldView

SIZE = (800, 600)


class Viewer:
    def __init__(self, in_window: bool) -> None:
        pygame.font.init()
        self._in_window = in_window
        if in_window:
            pygame.display.init()
        self._window = pygame.Window("NERO", SIZE, resizable=True) if in_window else None
        self._picture, self._view, self._clock = pygame.Surface(SIZE), FieldView(), pygame.Clock()

    def show(self, world: World, match: Match | None) -> NDArray[np.uint8] | None:
        """A window keeps to the speed of the game. Once its user has closed it, nothing more is drawn."""
        if not self._in_window:
            self._draw(self._picture, world, match)
            return (
                np.frombuffer(pygame.image.tobytes(self._picture, "RGB"), np.uint8)
                .reshape(*SIZE[::-1], 3)
                .copy()
            )
        for event in pygame.event.get() if self._window else ():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.close()
            else:
                self._view.handle(event)
        if self._window:
            self._draw(self._window.get_surface(), world, match)
            self._window.flip()
            self._clock.tick(TICKS_PER_SECOND)
        return None

    def close(self) -> None:
        if self._window:
            self._window.destroy()
        self._window = None

    def _draw(self, surface: pygame.Surface, world: World, match: Match | None) -> None:
        self._view.camera.viewport = surface.get_rect()
        holdings = match.territory.holdings() if match and match.territory else None
        self._view.draw(
            surface, world.level, world.frame(), colour_by="side" if match else "species", holdings=holdings
        )
        draw_ring(surface, self._view.camera, match.ring.state() if match and match.ring else None)
