"""F1: the keys and gestures of the screen in view."""

import math

from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.screen import Screen, Shell
from nero.ui.kit.slider import Slider
from nero.ui.kit.widgets import Label, now

_EVERYWHERE = ("Esc", "Go back."), ("F1", "Show or hide this list.")
_ON_SLIDERS = "Wheel, arrows", "Nudge a slider; a double click resets it."
_ROW_HEIGHT, _KEY_WIDTH, _GAP = 24, 108, 20


class KeysHelp(Dialog):
    def __init__(self, app: Shell, screen: Screen) -> None:
        super().__init__(app, "Keys and mouse")
        keys = [(hotkey.key, now(hotkey.description)) for hotkey in screen.hotkeys]
        sliders = [_ON_SLIDERS] * any(isinstance(widget, Slider) for widget in screen.widgets)
        self._entries = list(dict([*keys, *screen.gestures, *sliders, *_EVERYWHERE]).items())

    def build(self, area: Box) -> None:
        count = 1 if len(self._entries) <= 14 else 2
        rows = math.ceil(len(self._entries) / count)
        longest = max(self.app.painter.text_width(_gist(effect)) for _, effect in self._entries)
        width = min(count * (_KEY_WIDTH + longest + 2 * _GAP), area.w - 64)
        columns = self.frame(width, rows * _ROW_HEIGHT).columns(count, _GAP)
        height = columns[0].h // rows
        for index, (key, effect) in enumerate(self._entries):
            row = columns[index // rows].cut_top(height, 0)
            Label(self, row.cut_left(_KEY_WIDTH), key, theme.ACCENT, bold=True)
            Label(self, row, _gist(effect), tip=effect)
        self.button("Close", self.close, "Go back.", "primary")


def _gist(effect: str) -> str:
    return effect.split(". ")[0].removesuffix(".")
