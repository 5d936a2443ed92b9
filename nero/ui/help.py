"""F1: the keys and gestures of the screen in view."""

import math
from typing import TYPE_CHECKING

from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Label, now

if TYPE_CHECKING:
    from nero.ui.app import App

_EVERYWHERE = (
    ("Esc", "Go back."),
    ("F1", "Show or hide this list."),
    ("Wheel, arrows", "Nudge a slider; a double click resets it."),
)
_ROW_HEIGHT = 24


class KeysHelp(Dialog):
    def __init__(self, app: "App", screen: Screen) -> None:
        super().__init__(app, "Keys and mouse")
        keys = [(hotkey.key, now(hotkey.description)) for hotkey in screen.hotkeys]
        self._entries = list(dict([*keys, *screen.gestures, *_EVERYWHERE]).items())

    def build(self, area: Box) -> None:
        count = 1 if len(self._entries) <= 14 else 2
        rows = math.ceil(len(self._entries) / count)
        columns = self.frame(470 * count, rows * _ROW_HEIGHT).columns(count, 20)
        height = columns[0].h // rows
        for index, (key, effect) in enumerate(self._entries):
            row = columns[index // rows].cut_top(height, 0)
            Label(self, row.cut_left(108), key, theme.ACCENT, bold=True)
            Label(self, row, effect.split(". ")[0].removesuffix("."), tip=effect)
        self.button("Close", self.close, "Go back.", "primary")
