"""Buttons. pygame-gui's take a millisecond each to make, so that opening any dialog would drop frames."""

from collections.abc import Callable
from typing import Literal, TypeAlias, TypeVar

import pygame

from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Align, Painter
from nero.ui.kit.widgets import Action, Control, Host, Hotkey, Live, now

T = TypeVar("T")
ButtonStyle: TypeAlias = Literal["plain", "primary", "danger", "link", "tile"]
Command: TypeAlias = tuple[str, str, Action]  # Caption, tooltip, and what a click does.

_GREYS = theme.RAISED, theme.HOVERED, theme.BORDER
_FILLS = {  # At rest, under the pointer, and held down.
    "plain": _GREYS,
    "tile": _GREYS,
    "link": (None, theme.RAISED, theme.BORDER),
    "primary": (theme.ACCENT, "#7fd4ff", "#35a4de"),
    "danger": (theme.BAD, "#ff9187", "#de5448"),
}


class Button(Control):
    def __init__(
        self,
        screen: Host,
        box: Box,
        text: Live[str],
        action: Action,
        tip: Live[str],
        *,
        style: ButtonStyle = "plain",
        key: str = "",
        selected: Live[bool] = False,
        enabled: Live[bool] = True,
        icon: Callable[[int], pygame.Surface] | None = None,  # Given a size in pixels.
        size: int = 13,
    ) -> None:
        super().__init__(screen, box, text, lambda: f"{now(tip)}  ({key})" if key else now(tip))
        self._action, self._style, self._size = action, style, size
        self._selected, self._enabled = selected, enabled
        self._held = False
        self._icon = icon(round(min(32, box.h - 22) * screen.scale)) if icon else None
        if self._icon and enabled is False:
            self._icon.set_alpha(60)
        if key:
            Hotkey(screen, key, tip, self.press)
        self.refresh()

    def press(self) -> None:
        if now(self._enabled):
            self.screen.click()
            self._action()

    def focus(self) -> None:
        """It takes no keys, so they must not begin to repeat."""

    def process_event(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._held = self.under_pointer
            return self._held
        if event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT and self._held:
            self._held = False
            if self.under_pointer:
                self.press()
                return True
        return False

    def refresh(self) -> None:
        self.is_enabled = now(self._enabled)
        self.is_selected = self.is_enabled and now(self._selected)

    @property
    def _look(self) -> ButtonStyle:
        return "primary" if self.is_selected and self._style == "plain" else self._style

    def paint_behind(self, painter: Painter) -> None:
        fill = (
            _FILLS[self._look][self.under_pointer * (1 + self._held)] if self.is_enabled else theme.DISABLED
        )
        if fill:
            painter.box(
                self.box, fill, 6, theme.ACCENT if self.is_selected and self._look == "tile" else None
            )

    def paint(self, painter: Painter) -> None:
        box, size, look = self.box.inset(3, 0), self._size, self._look
        filled = self.is_enabled and look in ("primary", "danger")
        colour = theme.BACKGROUND if filled else theme.ACCENT if look == "link" else theme.TEXT
        if self._icon:
            box, size = box.cut_bottom(24), 12
            painter.image(self._icon, (box.centerx, (self.box.top + box.top) / 2 + 3))
        align: Align = "left" if look == "link" else "centre"
        painter.text(box, self.caption, colour if self.is_enabled else theme.FAINT, size, filled, align)


def button_row(screen: Host, box: Box, *commands: Command) -> None:
    """Cut a row of equal buttons off the top of a box."""
    cells = box.cut_top(theme.BUTTON_HEIGHT).columns(len(commands))
    for cell, (text, tip, action) in zip(cells, commands, strict=True):
        Button(screen, cell, text, action, tip)


def choices(
    screen: Host,
    box: Box,
    options: "dict[T, tuple[str, str]]",
    current: Callable[[], object],
    choose: Callable[[T], object],
) -> None:
    """A row of buttons of which one is lit. `options` gives each value its caption and tooltip."""

    def add(cell: Box, value: T) -> None:
        text, tip = options[value]
        Button(screen, cell, text, lambda: choose(value), tip, selected=lambda: current() == value)

    for cell, value in zip(box.columns(len(options), 4), options, strict=True):
        add(cell, value)
