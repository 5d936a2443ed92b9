"""The dialog for a long job, which runs in the background once any that was stopped has tidied up."""

import threading
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Generic, TypeAlias, TypeVar

from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.screen import Shell
from nero.ui.kit.widgets import Canvas, Label

T = TypeVar("T")
Steps: TypeAlias = Generator[tuple[float, str], None, T]  # Yields the share done, and a few words on it.


class Progress(Dialog, Generic[T]):
    """`then` gets what `steps` returns, unless the player stops it."""

    def __init__(
        self, app: Shell, title: str, steps: Steps[T], then: Callable[[T], object], stop_tip: str
    ) -> None:
        super().__init__(app, title)
        self._then, self._stop_tip = then, stop_tip
        self._share, self._status = 0.0, ""
        self._stop = threading.Event()
        self.outcome = app.worker.submit(self._run, steps)

    def build(self, area: Box) -> None:
        body = self.frame(440, 44)
        Label(self, body.cut_top(22, 10), lambda: self._status, size=14)
        Canvas(self, body.cut_top(8), lambda painter, bar: painter.bar(bar, self._share, theme.ACCENT))
        self.button("Stop", self.close, f"{self._stop_tip}  (Esc)")

    def update(self, seconds: float) -> None:
        if self.outcome.done():
            self.close()
            if (result := self.outcome.result()) is not None:
                self._then(result)

    def closing(self) -> None:
        self._stop.set()

    def _run(self, steps: Steps[T]) -> T | None:
        with closing(steps):
            try:
                while not self._stop.is_set():
                    self._share, self._status = next(steps)
            except StopIteration as end:
                result: T = end.value
                return result
        return None
