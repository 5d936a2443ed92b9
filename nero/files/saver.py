"""Saving a long job as it goes, so that a kill or a power cut costs little."""

from collections.abc import Callable
from time import monotonic

SAVE_SECONDS = 15.0  # Real time between saves.
_MOST_SECONDS = 45.0
_SAVE_SHARE = 0.02  # Of the job's time. Slow saves are spaced out to this, up to _MOST_SECONDS.


class Saver:
    def __init__(self, save: Callable[[], object], seconds: float | None = None) -> None:
        self._save, self._seconds = save, SAVE_SECONDS if seconds is None else seconds
        self._stepped = monotonic()
        self._due = self._stepped + self._seconds
        self._longest_step = 0.0

    def step(self) -> None:
        """Call after each piece of work. It saves if the next call may come too late."""
        now = monotonic()
        self._longest_step = max(self._longest_step, now - self._stepped)
        self._stepped = now
        if now + self._longest_step >= self._due:
            try:
                self._save()
            finally:
                self._stepped = monotonic()
                spacing = min((self._stepped - now) / _SAVE_SHARE, _MOST_SECONDS)
                self._due = self._stepped + max(self._seconds, spacing)
