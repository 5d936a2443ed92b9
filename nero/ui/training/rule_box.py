"""The box in which advice is typed. pygame-gui's own cannot number, colour or mark a line."""

import functools
import re
from collections.abc import Callable
from importlib.resources import files

import pygame

from nero.errors import NeroError
from nero.teaching.advice.language import MAX_CHARACTERS, AdviceError
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen, key_name
from nero.ui.kit.widgets import Control
from nero.ui.training.text_buffer import TextBuffer

_SIZE, _LINE_HEIGHT, _GUTTER = 13, 21, 40
_COLOURS = {
    r"(?:#|//).*": theme.MUTED,
    r"\b(?:if|then|else|when|repeat|until|output|and|true|false)\b": theme.ACCENT,
    r"(?<!\w)[-+]?\.?\d[\d.]*": theme.WARNING,
    r"\w+|\S": theme.TEXT,
}
_WORDS = re.compile("|".join(f"({pattern})" for pattern in _COLOURS), re.IGNORECASE)
_EXAMPLE = ("Type rules here, such as", "if on_target > 0 then output fire 1", "or click a ready-made one.")


@functools.lru_cache(maxsize=4)
def _font(pixels: int) -> pygame.Font:
    return pygame.Font(str(files("pygame_gui.data") / "FiraCode-Regular.ttf"), pixels)


@functools.lru_cache(maxsize=1000)
def _glyph(character: str, pixels: int, colour: str) -> pygame.Surface:
    """One at a time, which keeps them on the grid and keeps >= from turning into a ligature."""
    font = _font(pixels)
    return font.render(character if font.size(character)[0] else "?", True, colour)


class RuleBox(Control):
    def __init__(
        self, screen: Screen, box: Box, buffer: TextBuffer, fault: Callable[[], AdviceError | None]
    ) -> None:
        super().__init__(screen, box, "Rules", "Type the rules here. A line with a mistake turns red.")
        self._buffer, self._fault = buffer, fault
        self._page = box.inset(0, 6)
        self._page.cut_left(_GUTTER, 0)
        self._cell = _font(round(_SIZE * screen.scale)).size("m")[0] / screen.scale
        self._rows, self._columns = self._page.h // _LINE_HEIGHT, int(self._page.w / self._cell) - 1
        self._top = self._left = 0  # The first line and column in view.
        self._shown: tuple[int, str] | None = None
        self._dragging = False
        screen.manager.set_focus_set(self)

    def process_event(self, event: pygame.Event) -> bool:
        buffer = self._buffer
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and self.under_pointer:
            self._dragging = not self.screen.double_click
            if self._dragging:
                buffer.move(self._pointed(), bool(pygame.key.get_mods() & pygame.KMOD_SHIFT))
            else:
                buffer.select(*buffer.word_at(self._pointed()))
        elif event.type == pygame.MOUSEMOTION and self._dragging and event.buttons[0]:
            buffer.move(self._pointed(), selecting=True)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragging = False
            return False
        elif event.type == pygame.MOUSEWHEEL and self.under_pointer:
            self._top = max(0, min(self._top - 3 * event.y, buffer.text.count("\n") + 1 - self._rows))
        elif event.type == pygame.TEXTINPUT and self.is_focused:
            self.type(event.text)
        else:
            return event.type == pygame.KEYDOWN and self.is_focused and self._press(key_name(event))
        return True

    def type(self, text: str) -> None:
        if len(self._buffer.text) - len(self._buffer.selected) + len(text) > MAX_CHARACTERS:
            raise NeroError(f"Advice is limited to {MAX_CHARACTERS:,} characters.")
        self._buffer.insert(text)
        self.screen.manager.set_focus_set(self)

    def _press(self, name: str) -> bool:
        buffer, key = self._buffer, name.replace("shift+", "")
        cursor, (line, column) = buffer.cursor, buffer.place(buffer.cursor)
        moves = {
            "left": cursor - 1,
            "right": cursor + 1,
            "ctrl+left": buffer.word_at(cursor - 1)[0],
            "ctrl+right": buffer.word_at(cursor + 1)[1],
            "up": buffer.index(line - 1, column),
            "down": buffer.index(line + 1, column),
            "page up": buffer.index(line - self._rows, column),
            "page down": buffer.index(line + self._rows, column),
            "home": cursor - column,
            "end": buffer.index(line, len(buffer.text)),
            "ctrl+home": 0,
            "ctrl+end": len(buffer.text),
        }
        erasures = {"backspace": "left", "delete": "right", "ctrl+backspace": "ctrl+left"}
        if key in moves:
            buffer.move(moves[key], selecting=key != name)
        elif key in erasures:
            if not buffer.selected:
                buffer.move(moves[erasures[key]], selecting=True)
            buffer.insert("")
        elif key == "enter":
            before = buffer.text[cursor - column : cursor]
            self.type("\n" + " " * (len(before) - len(before.lstrip())))
        elif key == "tab":
            self.type("  ")
        elif key == "ctrl+a":
            buffer.select(0, len(buffer.text))
        elif key in ("ctrl+c", "ctrl+x") and buffer.selected:
            pygame.scrap.put_text(buffer.selected)
            if key == "ctrl+x":
                buffer.insert("")
        elif key == "ctrl+v":
            self.type(pygame.scrap.get_text())
        elif key in ("ctrl+z", "ctrl+y"):
            buffer.undo(redo=name != "ctrl+z")
        else:
            return False
        return True

    def _pointed(self) -> int:
        x, y = self.screen.pointer
        line = self._top + int((y - self._page.y) // _LINE_HEIGHT)
        return self._buffer.index(line, self._left + round((x - self._page.x) / self._cell))

    def refresh(self) -> None:
        buffer = self._buffer
        if self._shown != (buffer.cursor, buffer.text):  # Otherwise the wheel may scroll away.
            self._shown = buffer.cursor, buffer.text
            line, column = buffer.place(buffer.cursor)
            self._top = min(line, max(self._top, line - self._rows + 1))
            self._left = max(0, column - self._columns)

    def _cells(self, line: int, first: int, end: int) -> Box:
        left = self._page.x + round((first - self._left) * self._cell)
        top = self._page.y + (line - self._top) * _LINE_HEIGHT
        return Box(left, top, round((end - first) * self._cell), _LINE_HEIGHT)

    def paint(self, painter: Painter) -> None:
        buffer, fault = self._buffer, self._fault()
        painter.box(self.box, theme.BACKGROUND, 6, theme.ACCENT if self.is_focused else theme.BORDER)
        start, end = map(buffer.place, buffer.span)
        for number, text in list(enumerate(buffer.text.split("\n")))[self._top :][: self._rows]:
            row = Box(self.box.x + 2, self._cells(number, 0, 0).y, self.box.w - 4, _LINE_HEIGHT)
            wrong = fault is not None and fault.line == number + 1
            if wrong:
                painter.box(row, pygame.Color(theme.BACKGROUND).lerp(theme.BAD, 0.18), 0)
            colour = theme.BAD if wrong else theme.FAINT
            painter.text(row.cut_left(_GUTTER - 12), str(number + 1), colour, 12, wrong, "right")
            painter.surface.set_clip(self._page.inset(2, 0).move(-2, 0).pixels(painter.scale))
            if start[0] <= number <= end[0]:
                first, last = start[1] * (number == start[0]), end[1] if number == end[0] else len(text) + 1
                painter.box(self._cells(number, first, last), theme.BORDER, 0)
            if fault and wrong and (word := _WORDS.match(text, fault.column - 1)):
                painter.box(self._cells(number, *word.span()).cut_bottom(2), theme.BAD, 0)
            self._write(painter, number, text)
            line, column = buffer.place(buffer.cursor)
            if self.is_focused and line == number:
                painter.box(Box(self._cells(line, column, column).topleft, (2, _LINE_HEIGHT)), theme.TEXT, 0)
            painter.surface.set_clip(None)
        if not buffer.text:
            for number, text in enumerate(_EXAMPLE):
                painter.text(self._cells(number, 1, self._columns), text, theme.FAINT)

    def _write(self, painter: Painter, number: int, text: str) -> None:
        last = self._left + self._columns + 1
        for word in _WORDS.finditer(text, 0, last):
            colour = list(_COLOURS.values())[(word.lastindex or 1) - 1]
            for column in range(max(word.start(), self._left), word.end()):
                x = self._page.x + (column - self._left + 0.5) * self._cell
                painter.image(
                    _glyph(text[column], painter.px(_SIZE), colour), (x, self._cells(number, 0, 0).centery)
                )
