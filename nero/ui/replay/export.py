"""The dialog that exports a clip."""

from functools import partial
from pathlib import Path

from nero.arena.frame import TICKS_PER_SECOND
from nero.battle.replay import Replay
from nero.ui.app import App
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import choices
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.file_dialog import PickFile
from nero.ui.kit.progress import Progress, Steps
from nero.ui.kit.widgets import Label
from nero.ui.kit.words import clock_text
from nero.ui.replay.gif import MAX_CLIP_SECONDS, clip_ticks, export_gif

_TITLE = "Export a GIF"
_LENGTHS = {
    seconds: (f"{seconds} s", f"A clip of {seconds} seconds.") for seconds in (3, 5, 10, MAX_CLIP_SECONDS)
}


class GifDialog(Dialog):
    app: App

    def __init__(self, app: App, replay: Replay, tick: int, swapped: bool) -> None:
        super().__init__(app, _TITLE, "The clip starts where the replay is now, or sooner if it must.")
        self._replay, self._tick, self._swapped = replay, tick, swapped
        self._seconds = 10

    def build(self, area: Box) -> None:
        body = self.frame(440, 64)
        choices(
            self, body.cut_top(32, 10), _LENGTHS, lambda: self._seconds, partial(setattr, self, "_seconds")
        )
        Label(self, body.cut_top(20), self._span)
        self.button("Export…", self._ask_path, "Choose the file.", "primary")
        self.cancel_button()

    def _ticks(self) -> range:
        length = self._seconds * TICKS_PER_SECOND
        first = max(0, min(self._tick, self._replay.ticks - length))
        return clip_ticks(self._replay, first, first + length)

    def _span(self) -> str:
        ticks = self._ticks()
        return f"From {clock_text(ticks[0] / TICKS_PER_SECOND)} to {clock_text(ticks[-1] / TICKS_PER_SECOND)}"

    def _ask_path(self) -> None:
        def start(path: Path) -> None:
            self.close()
            self.app.push(Progress(self.app, _TITLE, self._export(path), saved, "Stop, and write no file."))

        def saved(path: Path) -> None:
            self.app.toast(f"Saved {path}")

        self.app.push(PickFile(self.app, _TITLE, (".gif",), start, save_as=self._replay.title))

    def _export(self, path: Path) -> Steps[Path]:
        ticks = self._ticks()
        for drawn, _ in enumerate(export_gif(self._replay, ticks, path, self._swapped), 1):
            yield drawn / len(ticks), f"{drawn} of {len(ticks)} pictures drawn"
        return path
