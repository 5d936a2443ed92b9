"""A labelled slider. pygame-gui's own ignores track clicks, the wheel and the keys."""

from collections.abc import Callable

import pygame

from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Control, Host

SLIDER_HEIGHT = 36
_THUMB_RADIUS = 7
_KEY_STEPS = {pygame.K_LEFT: -1, pygame.K_DOWN: -1, pygame.K_RIGHT: 1, pygame.K_UP: 1}


class Slider(Control):
    """Shows `value()` and calls `change`. One that spans zero fills from there, green or red."""

    def __init__(
        self,
        screen: Host,
        box: Box,
        text: str,
        value: Callable[[], float],
        change: Callable[[float], object],
        tip: str,
        *,
        span: tuple[float, float],
        step: float,
        default: float,
        show: Callable[[float], str] = "{:g}".format,
        idle: Callable[[], str] = str,
    ) -> None:
        """While `idle` gives a word for why the slider has no effect, that is shown, and the bar is grey."""
        super().__init__(screen, box, text, f"{tip}\nDouble-click resets it to {show(default)}.")
        self.value, self._change, self._show = value, change, show
        self.span, self._step, self._default = span, step, default
        self.track = Box(box.x, box.bottom - 11, box.w, 6)
        self._idle, self._dragging = idle, False

    def x_of(self, value: float) -> int:
        low, high = self.span
        share = min(1, max(0, (value - low) / (high - low)))
        return round(self.track.x + _THUMB_RADIUS + share * (self.track.w - 2 * _THUMB_RADIUS))

    def process_event(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and self.under_pointer:
            if self.screen.double_click:
                self._set(self._default)
            elif self.screen.pointer[1] >= self.track.centery - 11:
                self._dragging = True
                self._follow_pointer()
        elif event.type == pygame.MOUSEMOTION and self._dragging and event.buttons[0]:
            self._follow_pointer()
        elif event.type == pygame.MOUSEBUTTONUP and event.button == 1:
            self._dragging = False
            return False
        elif event.type == pygame.MOUSEWHEEL and self.under_pointer:
            self._set(self.value() + self._step * event.y)
        elif event.type == pygame.KEYDOWN and self.is_focused and event.key in _KEY_STEPS:
            self._set(self.value() + self._step * _KEY_STEPS[event.key])
        else:
            return False
        return True

    def _follow_pointer(self) -> None:
        low, high = self.span
        share = (self.screen.pointer[0] - self.x_of(low)) / (self.x_of(high) - self.x_of(low))
        self._set(low + share * (high - low))

    def _set(self, value: float) -> None:
        low, high = self.span
        value = min(high, max(low, round(round(value / self._step) * self._step, 6)))
        if value != self.value():
            self._change(float(value))

    def paint(self, painter: Painter) -> None:
        value, track, signed = self.value(), self.track, self.span[0] < 0 < self.span[1]
        colour = theme.ACCENT if not signed else theme.GOOD if value > 0 else theme.BAD
        words = Box(self.box.x, track.y - 24, self.box.w, 20)
        painter.text(words, self.caption)
        figure_colour = theme.TEXT if not signed else colour if value else theme.MUTED
        if idle := self._idle():
            colour, figure_colour = theme.FAINT, theme.MUTED
        painter.text(words, idle or self._show(value), figure_colour, bold=True, align="right")
        painter.box(track, theme.HOVERED if self.under_pointer else theme.RAISED, 3)
        thumb, origin = self.x_of(value), self.x_of(0) if signed else track.x
        painter.box(Box(min(thumb, origin), track.y, abs(thumb - origin), track.h), colour, 3)
        if signed:
            painter.box(Box(origin - 1, track.y - 3, 2, track.h + 6), theme.FAINT, 0)
        if self.is_focused:
            painter.dot((thumb, track.centery), _THUMB_RADIUS + 2, theme.ACCENT)
        painter.dot((thumb, track.centery), _THUMB_RADIUS, theme.TEXT)
