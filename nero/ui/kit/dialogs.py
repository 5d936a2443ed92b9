"""Modal dialogs. Enter presses the main button and Esc goes back."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

import pygame

from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, ButtonStyle
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen, Shell
from nero.ui.kit.widgets import Action, Label, Live, Panel, Paragraph, TextEntry

T = TypeVar("T")

_SHADE = (125, 125, 125)  # What lies behind is multiplied by it.


class Dialog(Screen):
    """Subclasses call `frame` in `build`, fill the box it returns, and add buttons from right to left."""

    overlay = True

    def __init__(self, app: Shell, title: str, text: str = "") -> None:
        super().__init__(app)
        self.title, self.text = title, text

    def frame(self, width: int, height: int) -> Box:
        """Make the panel, title and text, around a body of this size, or as much of it as fits."""
        area = self.app.area
        text_height = (
            min(self.app.painter.paragraph_height(self.text, width, 14), 400) + 12 if self.text else 0
        )
        box = area.middle(width + 48, min(height + text_height + 128, area.h - 16))
        Panel(self, box, radius=12, border=theme.BORDER)
        self.toast_bottom = box.top - theme.GAP
        body = box.inset(24, 20)
        Label(self, body.cut_top(28, 12), self.title, size=18, bold=True)
        if self.text:
            Paragraph(self, body.cut_top(text_height, 0), self.text, size=14)
        self.footer = body.cut_bottom(32, 16)
        return body

    def button(
        self, text: str, action: Action, tip: str, style: ButtonStyle = "plain", enabled: Live[bool] = True
    ) -> None:
        box = self.footer.cut_right(max(92, self.app.painter.text_width(text, bold=True) + 28))
        Button(
            self,
            box,
            text,
            action,
            tip,
            style=style,
            enabled=enabled,
            key="" if style == "plain" else "Enter",
        )

    def cancel_button(self, text: str = "Cancel") -> None:
        self.button(text, self.back, "Go back and change nothing.  (Esc)")

    def revealed(self) -> None:
        self.rebuild()  # Gives the keyboard back to its text entry or list.

    def finish(self, action: Action) -> None:
        self.close()
        action()

    def draw(self, painter: Painter) -> None:
        painter.surface.fill(_SHADE, special_flags=pygame.BLEND_RGB_MULT)


class Message(Dialog):
    def build(self, area: Box) -> None:
        self.frame(440, 0)
        self.button("OK", self.close, "Close this message.", "primary")


class Confirm(Dialog):
    def __init__(
        self, app: Shell, title: str, text: str, verb: str, action: Action, *, danger: bool = False
    ) -> None:
        super().__init__(app, title, text)
        self._verb, self._action, self._danger = verb, action, danger

    def build(self, area: Box) -> None:
        self.frame(440, 0)
        style: ButtonStyle = "danger" if self._danger else "primary"
        self.button(self._verb, lambda: self.finish(self._action), "Go ahead.", style)
        self.cancel_button()


class AskText(Dialog):
    def __init__(
        self, app: Shell, title: str, text: str, initial: str, verb: str, action: Callable[[str], object]
    ) -> None:
        super().__init__(app, title, text)
        self.answer, self._verb, self._action = initial, verb, action

    def build(self, area: Box) -> None:
        body = self.frame(420, 36)
        TextEntry(self, body, self.answer, self._typed, "Type here.", limit=80, focused=True)
        self.button(self._verb, self._accept, "Use this text.", "primary", lambda: bool(self.answer.strip()))
        self.cancel_button()

    def _typed(self, text: str) -> None:
        self.answer = text

    def _accept(self) -> None:
        self.finish(lambda: self._action(self.answer.strip()))


class Pick(Dialog, Generic[T]):
    """Choose one row. `browse` adds a button for taking a file from elsewhere."""

    def __init__(
        self,
        app: Shell,
        title: str,
        text: str,
        rows: Sequence[Row[T]],
        verb: str,
        action: Callable[[T], object],
        *,
        browse: Action | None = None,
        width: int = 520,
    ) -> None:
        super().__init__(app, title, text)
        self._rows, self._verb, self._action, self._browse = rows, verb, action, browse
        self._chosen, self._width = [row.value for row in rows[:1]], width

    def build(self, area: Box) -> None:
        ListBox(
            self,
            self.frame(self._width, 30 * max(4, min(12, len(self._rows))) + 8),
            self._rows,
            lambda value: value in self._chosen,
            self._choose,
            "Click a row to choose it, or double-click to use it at once.",
            activate=lambda _: self._accept(),
            focused=True,
        )
        self.button(self._verb, self._accept, "Use the chosen row.", "primary", bool(self._rows))
        self.cancel_button()
        if browse := self._browse:
            box = self.footer.cut_left(110)
            Button(self, box, "From a file…", lambda: self.finish(browse), "Look in other folders.")

    def _choose(self, value: T) -> None:
        self._chosen = [value]

    def _accept(self) -> None:
        self.finish(lambda: self._action(self._chosen[0]))
