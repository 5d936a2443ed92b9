"""A tournament under way. It runs on another thread, which hands the battles to worker processes."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from nero.battle.tournament import Tournament
from nero.ui.app import App
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.widgets import Canvas, Label
from nero.ui.tournament.results import ResultsScreen


class ProgressDialog(Dialog):
    def __init__(self, app: App, prepare: Callable[[], Tournament]) -> None:
        super().__init__(app, "The tournament is on")
        self.fought = self.battles = 0
        self._stop = threading.Event()
        runner = ThreadPoolExecutor(1, "tournament")
        self._finished = runner.submit(self._run, prepare)
        runner.shutdown(wait=False)

    def build(self, area: Box) -> None:
        body = self.frame(440, 44)
        Label(self, body.cut_top(22, 10), self._status, size=14)
        Canvas(
            self,
            body.cut_top(8),
            lambda painter, bar: painter.bar(bar, self.fought / (self.battles or 1), theme.ACCENT),
        )
        self.button("Stop", self.close, "Stop for now. Start goes on from here.  (Esc)")

    def update(self, seconds: float) -> None:
        if self._finished.done():
            self.close()
            tournament = self._finished.result()
            self.app.sounds.play("success")
            self.app.push(ResultsScreen(self.app, tournament.out, tournament.results))

    def closing(self) -> None:
        self._stop.set()

    def _status(self) -> str:
        return f"{self.fought:,} of {self.battles:,} battles fought" if self.battles else "Reading the teams…"

    def _run(self, prepare: Callable[[], Tournament]) -> Tournament:
        tournament = prepare()
        self.fought, self.battles = tournament.results.fought, len(tournament.results.battles)
        with closing(tournament.play()) as battles:
            for _ in battles:
                self.fought += 1
                if self._stop.is_set():
                    break
        return tournament
