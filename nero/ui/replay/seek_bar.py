"""A replay's time line, with a marker for each robot destroyed."""

from collections.abc import Callable

import pygame

from nero.battle.replay import Kill
from nero.ui.field.art import SIDE_COLOURS
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Control


class SeekBar(Control):
    def __init__(
        self,
        screen: Screen,
        box: Box,
        ticks: int,
        kills: list[Kill],
        position: Callable[[], float],
        seek: Callable[[int], object],
    ) -> None:
        tip = "Click or drag to move through the battle. Blue’s losses are marked above, and orange’s below."
        super().__init__(screen, box, "Time line", tip)
        self._ticks, self._position, self._seek = max(ticks, 1), position, seek
        self.track = box.middle(box.w - 16, 6)
        self._markers = {(self.x_of(kill.tick), kill.side) for kill in kills}
        self.dragging = False

    def x_of(self, tick: float) -> int:
        return round(self.track.x + self.track.w * min(tick / self._ticks, 1))

    def process_event(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.dragging = self.under_pointer
        elif event.type == pygame.MOUSEMOTION:
            self.dragging &= bool(event.buttons[0])
        elif event.type == pygame.MOUSEBUTTONUP:
            self.dragging = False
        else:
            return False
        if self.dragging:
            self._seek(round((self.screen.pointer[0] - self.track.x) / self.track.w * self._ticks))
        return self.dragging

    def paint(self, painter: Painter) -> None:
        track, thumb = self.track, self.x_of(self._position())
        painter.box(track, theme.HOVERED, 3)
        painter.box(Box(track.topleft, (thumb - track.x, track.h)), theme.MUTED, 3)
        for x, side in self._markers:
            painter.box(Box(x - 1, track.bottom + 3 if side else track.y - 12, 2, 9), SIDE_COLOURS[side], 0)
        painter.dot((thumb, track.centery), 7, theme.TEXT)
