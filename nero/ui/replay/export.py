"""The dialog that exports a clip."""

from collections.abc import Iterator
from pathlib import Path

from nero.arena.frame import TICKS_PER_SECOND
from nero.battle.replay import Replay
from nero.ui.app import App
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.file_dialog import PickFile
from nero.ui.kit.painter import clock_text
from nero.ui.kit.widgets import Canvas, Label, choices
from nero.ui.replay.gif import MAX_CLIP_SECONDS, clip_ticks, export_gif

_LENGTHS = {
    seconds: (f"{seconds} s", f"A clip of {seconds} seconds.") for seconds in (3, 5, 10, MAX_CLIP_SECONDS)
}


class GifDialog(Dialog):
    def __init__(self, app: App, replay: Replay, tick: int) -> None:
        super().__init__(
            app, "Export a GIF", "The clip starts where the replay is now, or sooner if it must."
        )
        self._replay, self._tick = replay, tick
        self._seconds = 10
        self._work: Iterator[int] | None = None
        self._path = Path()
        self._share = 0.0

    def build(self, area: Box) -> None:
        body = self.frame(440, 80)
        choices(self, body.cut_top(32, 10), _LENGTHS, lambda: self._seconds, self._set_length)
        Label(self, body.cut_top(20, 10), self._span)
        Canvas(self, body.cut_top(6), lambda painter, bar: painter.bar(bar, self._share, theme.ACCENT))
        self.button("Export…", self._ask_path, "Choose the file.", "primary", lambda: self._work is None)
        self.cancel_button()

    @property
    def animated(self) -> bool:
        return self._work is not None

    def update(self, seconds: float) -> None:
        work, self._work = self._work, None  # A failure leaves the dialog ready for another try.
        if work is None:
            return
        if (tick := next(work, None)) is None:
            self.close()
            self.app.toast(f"Saved {self._path}")
        else:
            self._work, self._share = work, self._ticks().index(tick) / len(self._ticks())

    def _ticks(self) -> range:
        length = self._seconds * TICKS_PER_SECOND
        first = max(0, min(self._tick, self._replay.ticks - length))
        return clip_ticks(self._replay, first, first + length)

    def _span(self) -> str:
        ticks = self._ticks()
        return f"From {clock_text(ticks[0] / TICKS_PER_SECOND)} to {clock_text(ticks[-1] / TICKS_PER_SECOND)}"

    def _set_length(self, seconds: int) -> None:
        if self._work is None:
            self._seconds = seconds

    def _ask_path(self) -> None:
        self.app.push(PickFile(self.app, "Export a GIF", (".gif",), self._start, save_as=self._replay.title))

    def _start(self, path: Path) -> None:
        self._path, self._work = path, export_gif(self._replay, self._ticks(), path)
