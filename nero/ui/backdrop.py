"""Two shipped teams fighting behind the main menu, one battle after another."""

import random

import pygame

from nero.arena.frame import TICKS_PER_SECOND
from nero.battle.match import Match
from nero.files.library import Library
from nero.ui.field.view import FieldView
from nero.ui.kit.speed import TickClock

_AFTERMATH = 2.0  # Seconds between battles.
_LONGEST = 45.0  # Seconds. A stand-off is dull to watch.


class Backdrop:
    def __init__(self, library: Library) -> None:
        teams = [entry for entry in library.teams() if entry.shipped and entry.rules == "nero"]
        self._library, self._teams, self._level = library, teams, library.level("open")
        self._clock = TickClock(lambda ticks: self.match.run(ticks))
        self._start()

    def _start(self) -> None:
        first, second = (self._library.team(entry.path) for entry in random.sample(self._teams, 2))
        self.match = Match((first, second), self._level, seed=random.randrange(2**31))
        self._view, self._seconds_left = FieldView(), _LONGEST
        self._view.framing = True

    def update(self, seconds: float) -> None:
        self._clock.advance(seconds)
        self._seconds_left = min(self._seconds_left, _AFTERMATH if self.match.result else _LONGEST) - seconds
        if self._seconds_left <= 0:
            self._start()

    def draw(self, surface: pygame.Surface, viewport: pygame.Rect) -> None:
        self._view.camera.viewport = viewport
        # Past the last tick, a blend above 1 lets the final explosions play out.
        blend = (
            1 + TICKS_PER_SECOND * max(0, _AFTERMATH - self._seconds_left)
            if self.match.result
            else self._clock.blend
        )
        self._view.draw(surface, self.match.level, self.match.frame(), blend=blend, colour_by="side")
