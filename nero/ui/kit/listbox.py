"""A scrolling list. Only the rows in view are drawn, so its length costs nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import pygame

from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Control, Host, Live, now

T = TypeVar("T")

_SCROLL_BAR_WIDTH = 12
_KEY_STEPS = {pygame.K_UP: -1, pygame.K_DOWN: 1, pygame.K_PAGEUP: -8, pygame.K_PAGEDOWN: 8}


@dataclass(frozen=True)
class Row(Generic[T]):
    value: T
    text: str
    detail: str = ""  # Shown at the right, muted.
    tip: str = ""
    colour: str = theme.TEXT


class ListBox(Control, Generic[T]):
    """A click or an arrow key calls `choose`, and a double click calls `activate`."""

    def __init__(
        self,
        screen: Host,
        box: Box,
        rows: Live[Sequence[Row[T]]],
        is_chosen: Callable[[T], bool],
        choose: Callable[[T], object],
        tip: str,
        *,
        activate: Callable[[T], object] | None = None,
        empty: str = "Nothing here yet.",
        row_height: int = 30,
        focused: bool = False,
    ) -> None:
        super().__init__(screen, box, tip=lambda: row.tip if (row := self._pointed()) and row.tip else tip)
        self._rows, self._is_chosen, self._choose, self._activate = rows, is_chosen, choose, activate
        self._empty, self._row_height = empty, row_height
        self._room = max(1, (box.h - 8) // row_height)
        self._first = 0
        self._scrolling = False
        self._reveal(self._chosen_index() or 0)
        if focused:
            screen.manager.set_focus_set(self)

    @property
    def rows(self) -> Sequence[Row[T]]:
        return now(self._rows)

    def rows_in_view(self) -> list[tuple[Row[T], Box]]:
        rows, space = self.rows, self.box.inset(4)
        self._first = max(0, min(self._first, len(rows) - self._room))
        if len(rows) > self._room:
            space.cut_right(_SCROLL_BAR_WIDTH, 0)
        return [(row, space.cut_top(self._row_height, 0)) for row in rows[self._first :][: self._room]]

    def process_event(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and self.under_pointer:
            self._click()
        elif event.type == pygame.MOUSEMOTION and self._scrolling and event.buttons[0]:
            self._scroll_to_pointer()
        elif event.type == pygame.MOUSEBUTTONUP:
            self._scrolling = False
            return False
        elif event.type == pygame.MOUSEWHEEL and self.under_pointer:
            self._first -= 2 * event.y
        elif event.type == pygame.KEYDOWN and self.is_focused and event.key in _KEY_STEPS and self.rows:
            index = self._chosen_index()
            index = 0 if index is None else max(0, min(len(self.rows) - 1, index + _KEY_STEPS[event.key]))
            self._reveal(index)
            self._choose(self.rows[index].value)
        else:
            return False
        return True

    def _click(self) -> None:
        row = self._pointed()
        if row is None:
            self._scrolling = self.screen.pointer[0] >= self.box.right - _SCROLL_BAR_WIDTH - 4
            if self._scrolling:
                self._scroll_to_pointer()
        elif self._activate and self.screen.double_click and self._is_chosen(row.value):
            self._activate(row.value)
        else:
            self._choose(row.value)

    def _scroll_to_pointer(self) -> None:
        self._first = round(
            (self.screen.pointer[1] - self.box.y) / self.box.h * len(self.rows) - self._room / 2
        )

    def _pointed(self) -> Row[T] | None:
        return next((row for row, box in self.rows_in_view() if box.collidepoint(self.screen.pointer)), None)

    def _chosen_index(self) -> int | None:
        return next((index for index, row in enumerate(self.rows) if self._is_chosen(row.value)), None)

    def _reveal(self, index: int) -> None:
        self._first = min(index, max(self._first, index - self._room + 1))

    def paint(self, painter: Painter) -> None:
        painter.box(self.box, theme.BACKGROUND, 6)
        for row, box in self.rows_in_view():
            if self._is_chosen(row.value):
                painter.box(box, theme.HOVERED, 5, border=theme.ACCENT)
            elif box.collidepoint(self.screen.pointer):
                painter.box(box, theme.RAISED, 5)
            words = box.inset(10, 0)
            if row.detail:
                detail = words.cut_right(min(painter.text_width(row.detail, 12), words.w * 3 // 5))
                painter.text(detail, row.detail, theme.MUTED, 12, align="right")
            painter.text(words, row.text, row.colour)
        count, track = len(self.rows), self.box.inset(4).cut_right(6)
        if count > self._room:
            length = max(20, track.h * self._room // count)
            top = track.y + (track.h - length) * self._first // (count - self._room)
            painter.box(Box(track.x, top, track.w, length), theme.FAINT, 3)
        elif not count:
            painter.paragraph(self.box.inset(14), self._empty, align="centre")
