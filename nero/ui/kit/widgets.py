"""The basic widgets. Each shows live values: where a callable is given, it is asked on every frame."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Literal, TypeAlias, TypeVar

import pygame
from pygame.typing import ColorLike
from pygame_gui.core import UIElement
from pygame_gui.elements import UIButton, UITextEntryLine

from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Align, Painter, printable

if TYPE_CHECKING:
    from nero.ui.kit.screen import Screen

T = TypeVar("T")
Live: TypeAlias = T | Callable[[], T]
Action: TypeAlias = Callable[[], object]
ButtonStyle: TypeAlias = Literal["plain", "primary", "danger", "link", "tile"]


def now(value: Live[T]) -> T:
    return value() if callable(value) else value


class Widget:
    """Making a widget adds it to its screen."""

    solid = False  # Whether it keeps clicks and the wheel from what lies behind.

    def __init__(self, screen: "Screen", box: Box, text: Live[str] = "", tip: Live[str] = "") -> None:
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

    def __init__(self, screen: "Screen", box: Box, text: Live[str] = "", tip: Live[str] = "") -> None:
        Widget.__init__(self, screen, box, text, tip)
        rect = box.pixels(screen.app.scale)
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

    def __init__(
        self, screen: "Screen", box: Box, *, radius: int = 8, border: ColorLike | None = None
    ) -> None:
        super().__init__(screen, box)
        self.inner = box.inset(theme.PADDING, theme.PADDING - 4)
        self._radius, self._border = radius, border

    def paint_behind(self, painter: Painter) -> None:
        painter.box(self.box, theme.PANEL, self._radius, self._border)


class Label(Widget):
    def __init__(
        self,
        screen: "Screen",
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
    def __init__(self, screen: "Screen", box: Box, text: Live[str], tip: Live[str] = "") -> None:
        super().__init__(screen, box, lambda: now(text).upper(), theme.MUTED, size=11, bold=True, tip=tip)


class Paragraph(Widget):
    def __init__(
        self,
        screen: "Screen",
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
        screen: "Screen",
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

    def __init__(self, screen: "Screen", key: str, description: Live[str], action: Action) -> None:
        super().__init__(screen, Box(0, 0, 0, 0))
        self.key, self.description, self.action = key, description, action


class Section(Widget):
    """Widgets that `build` makes afresh whenever `version` changes, such as the details of a selection."""

    def __init__(self, screen: "Screen", version: Callable[[], object], build: Action) -> None:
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


class Button(Widget, UIButton):
    """The caption is ours to draw: pygame-gui would look it up as a translation key, and clip it."""

    solid = True

    def __init__(
        self,
        screen: "Screen",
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
        Widget.__init__(self, screen, box, text, lambda: f"{now(tip)}  ({key})" if key else now(tip))
        rect = box.pixels(screen.app.scale)
        UIButton.__init__(self, rect, "", screen.manager, object_id=f"#{style}", command=self.press)
        self._action, self._style, self._size = action, style, size
        self._selected, self._enabled = selected, enabled
        self._icon = icon(round(min(32, box.h - 22) * screen.app.scale)) if icon else None
        if self._icon and enabled is False:
            self._icon = self._icon.copy()
            self._icon.set_alpha(60)
        if key:
            Hotkey(screen, key, tip, self.press)

    def press(self) -> None:
        if now(self._enabled):
            self.screen.app.sounds.play("click")
            self._action()

    def refresh(self) -> None:
        if not now(self._enabled):
            self.disable()
            return
        self.enable()
        # A click on a selected button leaves pygame-gui showing it as a normal one.
        shown = self.drawable_shape is not None and self.drawable_shape.active_state.state_id == "selected"
        if now(self._selected):
            if not shown and not self.held:
                self.select()
        elif self.is_selected:
            self.unselect()

    def paint(self, painter: Painter) -> None:
        box, style = self.box.inset(3, 0), self._style
        filled = self.is_enabled and (
            style in ("primary", "danger") or (self.is_selected and style == "plain")
        )
        colour = theme.BACKGROUND if filled else theme.ACCENT if style == "link" else theme.TEXT
        size = self._size
        if self._icon:
            box, size = box.cut_bottom(24), 12
            painter.image(self._icon, (box.centerx, (self.box.top + box.top) / 2 + 3))
        align: Align = "left" if style == "link" else "centre"
        painter.text(box, self.caption, colour if self.is_enabled else theme.FAINT, size, filled, align)


class TextEntry(Widget, UITextEntryLine):
    """One line of text. `on_change` lets the screen keep it, since a resize makes every widget afresh."""

    solid = True

    def __init__(
        self,
        screen: "Screen",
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
        UITextEntryLine.__init__(self, box.pixels(screen.app.scale), screen.manager)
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
            painter.text(self.box.inset(12, 0), self.caption, theme.FAINT, 15)


def choices(
    screen: "Screen",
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
