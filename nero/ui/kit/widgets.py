"""The basic widgets. Each shows live values: where a callable is given, it is asked on every frame."""

from collections.abc import Callable, Hashable
from typing import Protocol, TypeAlias, TypeVar

import pygame
from pygame.typing import ColorLike
from pygame_gui import UIManager
from pygame_gui.core import UIElement
from pygame_gui.elements import UITextEntryLine

from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Align, Painter, printable

T = TypeVar("T")
Live: TypeAlias = T | Callable[[], T]
Action: TypeAlias = Callable[[], object]


def now(value: Live[T]) -> T:
    return value() if callable(value) else value


class Host(Protocol):
    """All that a widget knows of the screen that it is on."""

    widgets: list["Widget"]
    manager: UIManager

    @property
    def scale(self) -> float:
        """Pixels per interface unit."""

    @property
    def pointer(self) -> tuple[float, float]:
        """In interface units."""

    @property
    def double_click(self) -> bool:
        """Whether the latest press was the second of a pair."""

    def click(self) -> None:
        """Make the sound of a button."""


class Widget:
    """Making a widget adds it to its screen."""

    solid = False  # Whether it keeps clicks and the wheel from what lies behind.

    def __init__(self, screen: Host, box: Box, text: Live[str] = "", tip: Live[str] = "") -> None:
        self.screen, self.box, self.tip = screen, Box(box), tip
        self._caption = text
        screen.widgets.append(self)

    @property
    def caption(self) -> str:
        return now(self._caption)

    def refresh(self) -> None:
        """Catch up with the live values."""

    def paint_behind(self, painter: Painter) -> None:
        """Draw under pygame-gui's shapes."""

    def paint(self, painter: Painter) -> None:
        """Draw over them."""

    def discard(self) -> None:
        self.screen.widgets.remove(self)
        if isinstance(self, UIElement):
            self.kill()


class Control(Widget, UIElement):
    """A widget of our own that gets events and the keyboard focus from pygame-gui."""

    solid = True

    def __init__(self, screen: Host, box: Box, text: Live[str] = "", tip: Live[str] = "") -> None:
        Widget.__init__(self, screen, box, text, tip)
        rect = box.pixels(screen.scale)
        UIElement.__init__(self, rect, screen.manager, None, starting_height=1, layer_thickness=1)

    @property
    def under_pointer(self) -> bool:
        return self.box.collidepoint(self.screen.pointer)

    def focus(self) -> None:
        self.is_focused = True
        pygame.key.set_repeat(350, 40)

    def unfocus(self) -> None:
        self.is_focused = False
        pygame.key.set_repeat(0)


class Panel(Widget):
    """`inner` is a fresh box of the space inside its padding."""

    solid = True

    def __init__(self, screen: Host, box: Box, *, radius: int = 8, border: ColorLike | None = None) -> None:
        super().__init__(screen, box)
        self.inner = box.inset(theme.PADDING, theme.PADDING - 4)
        self._radius, self._border = radius, border

    def paint_behind(self, painter: Painter) -> None:
        painter.box(self.box, theme.PANEL, self._radius, self._border)


class Label(Widget):
    def __init__(
        self,
        screen: Host,
        box: Box,
        text: Live[str],
        colour: Live[str] = theme.TEXT,
        *,
        size: int = 13,
        bold: bool = False,
        align: Align = "left",
        tip: Live[str] = "",
    ) -> None:
        super().__init__(screen, box, text, tip)
        self._colour: Live[str] = colour
        self._style = (size, bold, align)

    def paint(self, painter: Painter) -> None:
        painter.text(self.box, self.caption, now(self._colour), *self._style)


class Heading(Label):
    def __init__(self, screen: Host, box: Box, text: Live[str], tip: Live[str] = "") -> None:
        super().__init__(screen, box, lambda: now(text).upper(), theme.MUTED, size=11, bold=True, tip=tip)


class Paragraph(Widget):
    def __init__(
        self,
        screen: Host,
        box: Box,
        text: Live[str],
        colour: ColorLike = theme.MUTED,
        *,
        size: int = 13,
        align: Align = "left",
    ) -> None:
        super().__init__(screen, box, text)
        self._style = (colour, size, align)

    def paint(self, painter: Painter) -> None:
        painter.paragraph(self.box, self.caption, *self._style)


class Canvas(Widget):
    """Free drawing. With `version`, the picture is kept, on the panel colour, until that value changes."""

    def __init__(
        self,
        screen: Host,
        box: Box,
        draw: Callable[[Painter, Box], object],
        *,
        version: Callable[[], Hashable] | None = None,
        tip: Live[str] = "",
    ) -> None:
        super().__init__(screen, box, tip=tip)
        self._draw, self._version = draw, version
        self._kept: tuple[Hashable, pygame.Surface] | None = None

    def paint(self, painter: Painter) -> None:
        if self._version is None:
            self._draw(painter, Box(self.box))
            return
        rect, version = self.box.pixels(painter.scale), self._version()
        if self._kept is None or self._kept[0] != version:
            picture = pygame.Surface(rect.size)
            picture.fill(theme.PANEL)
            self._draw(Painter(picture, painter.scale), Box((0, 0), self.box.size))
            self._kept = version, picture
        painter.surface.blit(self._kept[1], rect)


class Hotkey(Widget):
    """A key such as "Space", "F" or "Ctrl+Shift+Z". F1 lists it with its description."""

    def __init__(self, screen: Host, key: str, description: Live[str], action: Action) -> None:
        super().__init__(screen, Box(0, 0, 0, 0))
        self.key, self.description, self.action = key, description, action


class Section(Widget):
    """Widgets that `build` makes afresh whenever `version` changes, such as the details of a selection."""

    def __init__(self, screen: Host, version: Callable[[], object], build: Action) -> None:
        super().__init__(screen, Box(0, 0, 0, 0))
        self._version, self._build = version, build
        self._members: list[Widget] = []
        self._fill()

    def refresh(self) -> None:
        if self._version() != self._built:
            self._empty()
            self._fill()

    def discard(self) -> None:
        self._empty()
        super().discard()

    def _fill(self) -> None:
        self._built, first = self._version(), len(self.screen.widgets)
        self._build()
        self._members = self.screen.widgets[first:]

    def _empty(self) -> None:
        for member in self._members:
            if member in self.screen.widgets:  # An inner section has taken its own members with it.
                member.discard()


class TextEntry(Widget, UITextEntryLine):
    """One line of text. `on_change` lets the screen keep it, since a resize makes every widget afresh."""

    solid = True

    def __init__(
        self,
        screen: Host,
        box: Box,
        text: str,
        on_change: Callable[[str], object],
        tip: str,
        *,
        limit: int = 200,
        placeholder: str = "",
        focused: bool = False,
    ) -> None:
        Widget.__init__(self, screen, box, placeholder, tip)
        UITextEntryLine.__init__(self, box.pixels(screen.scale), screen.manager)
        self._on_change = on_change
        self.set_text_length_limit(limit)
        self.set_text(printable(text)[:limit])
        if focused:
            screen.manager.set_focus_set(self)
            self.select_range = [0, len(self.text)]

    def process_event(self, event: pygame.Event) -> bool:
        before = self.text
        consumed = super().process_event(event)
        if self.text != before:
            self._on_change(self.text)
        return consumed

    def paint(self, painter: Painter) -> None:
        if not self.text:
            painter.text(self.box.inset(12, 0), self.caption, theme.FAINT, theme.ENTRY_FONT_SIZE)
