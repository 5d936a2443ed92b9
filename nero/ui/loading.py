"""The first screen: progress while the rest of the game is imported and its kernels are compiled."""

import gc
import importlib
import threading
from concurrent.futures import Future

from nero.ui.app import App, open_app
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.dialogs import Message
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Canvas, Label

_SLOW = 4.0  # Seconds after which the kernels are evidently not in the cache.


class LoadingScreen(Screen):
    app: App

    def __init__(self, app: App, settings_problem: str = "") -> None:
        super().__init__(app)
        self._settings_problem = settings_problem
        self._progress = 0.0
        self._loaded: Future[None] = Future()
        # A daemon, so that closing the window does not wait for the compiler.
        self._thread = threading.Thread(target=self._load, name="loading", daemon=True)

    def build(self, area: Box) -> None:
        box = area.middle(420, 170)
        Label(self, box.cut_top(90), "NERO", theme.ACCENT, size=72, bold=True, align="centre")
        Canvas(self, box.cut_top(6, 14), lambda painter, bar: painter.bar(bar, self._progress, theme.ACCENT))
        Label(self, box.cut_top(20), self._status, theme.MUTED, align="centre")

    def _status(self) -> str:
        slow = self.app.time > _SLOW
        return "Compiling the simulation. Only the first launch takes this long." if slow else "Loading…"

    def _load(self) -> None:
        try:
            from nero.training.warmup import warm_up_lightly

            self._report(0)
            warm_up_lightly(self._report)
            importlib.import_module("nero.ui.menu").prepare(self.app)
            gc.freeze()  # Full collections would walk all of numba's objects, and drop several frames each.
        except Exception as error:
            self._loaded.set_exception(error)
        else:
            self._loaded.set_result(None)

    def _report(self, share: float) -> None:
        self._progress = 0.1 + 0.9 * share

    def update(self, seconds: float) -> None:
        if self._thread.ident is None:
            self._thread.start()
        elif self._loaded.done():
            self._loaded.result()
            from nero.ui.field.art import icon
            from nero.ui.menu import MainMenu
            from nero.ui.recovery import offer_autosave

            self.close()
            self.app.window.set_icon(icon("rover", 64))
            self.app.push(MainMenu(self.app))
            offer_autosave(self.app)
            if self._settings_problem:
                self.app.push(Message(self.app, "Using the default settings", self._settings_problem))

    def back(self) -> None:
        self.app.quit()


def main() -> None:
    app, problem = open_app()
    app.push(LoadingScreen(app, problem))
    app.run()
