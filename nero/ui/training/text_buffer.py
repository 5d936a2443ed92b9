"""Text being edited: a cursor, a selection and undo. It outlives the widget that shows it."""

import re
from collections import deque

from nero.ui.kit.painter import printable

UNDO_DEPTH = 200


class TextBuffer:
    def __init__(self) -> None:
        self.text = ""
        self.cursor = self.anchor = 0  # The selection lies between them.
        self._undos: deque[tuple[str, int]] = deque(maxlen=UNDO_DEPTH)
        self._redos: deque[tuple[str, int]] = deque()

    @property
    def span(self) -> tuple[int, int]:
        return min(self.cursor, self.anchor), max(self.cursor, self.anchor)

    @property
    def selected(self) -> str:
        return self.text[slice(*self.span)]

    def place(self, index: int) -> tuple[int, int]:
        """The line and column of an index into the text, from 0."""
        return self.text.count("\n", 0, index), index - self.text.rfind("\n", 0, index) - 1

    def index(self, line: int, column: int) -> int:
        """The nearest index to a line and column."""
        lines = self.text.split("\n")
        line = max(0, min(line, len(lines) - 1))
        return sum(map(len, lines[:line])) + line + max(0, min(column, len(lines[line])))

    def word_at(self, index: int) -> tuple[int, int]:
        words = (word.span() for word in re.finditer(r"[\w.']+", self.text))
        return next(((start, end) for start, end in words if start <= index <= end), (index, index))

    def move(self, index: int, selecting: bool = False) -> None:
        self.cursor = max(0, min(index, len(self.text)))
        if not selecting:
            self.anchor = self.cursor

    def select(self, start: int, end: int) -> None:
        self.move(start)
        self.move(end, selecting=True)

    def insert(self, text: str) -> None:
        """In place of the selection."""
        text = "\n".join("".join(map(printable, line)) for line in re.split(r"\r\n?|\n", text.expandtabs(2)))
        start, end = self.span
        if text or start < end:
            self._undos.append((self.text, self.cursor))
            self._redos.clear()
            self.text = self.text[:start] + text + self.text[end:]
            self.move(start + len(text))

    def undo(self, redo: bool = False) -> None:
        source, target = (self._redos, self._undos) if redo else (self._undos, self._redos)
        if source:
            target.append((self.text, self.cursor))
            self.text, cursor = source.pop()
            self.move(cursor)
