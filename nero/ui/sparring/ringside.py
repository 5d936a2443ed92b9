"""The battles of a plan's sparring, shown in place of the drill that waits for them."""

import pygame

from nero.battle.match import Match
from nero.training.sparring.session import Sparring
from nero.ui.battlefield.ring import draw_ring
from nero.ui.field.view import FieldView
from nero.ui.kit.speed import TickClock


class Ringside:
    def __init__(self) -> None:
        self._view, self._clock = FieldView(), TickClock(self._run)
        self._match: Match | None = None

    def advance(self, spell: Sparring, seconds: float) -> None:
        """In real time, since the speed buttons cannot hurry the workers."""
        if self._match is None or self._match.result:
            self._match = spell.showpiece()._replace(side=0).match()  # The team is always blue.
        self._clock.advance(seconds)

    def _run(self, ticks: int) -> None:
        if self._match:
            self._match.run(ticks)

    def draw(self, surface: pygame.Surface, viewport: pygame.Rect) -> None:
        if match := self._match:
            view, held = self._view, match.territory.holdings() if match.territory else None
            view.camera.viewport = viewport
            view.draw(
                surface, match.level, match.frame(), blend=self._clock.blend, colour_by="side", holdings=held
            )
            draw_ring(surface, view.camera, match.ring.state() if match.ring else None)
