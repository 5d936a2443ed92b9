"""Game speed: how many ticks each frame runs, and the buttons that set it."""

import math
import time
from collections.abc import Callable
from functools import partial

from nero.arena.frame import TICKS_PER_SECOND
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.screen import Screen

FLAT_OUT = math.inf
SPEEDS = (1, 4, 16, 64, FLAT_OUT)
SPEED_BAR_WIDTH = 372

_LONGEST_FRAME = 1 / 31  # Seconds. Simulation takes what drawing leaves of it.
_LEAST_BUDGET = 0.01  # So that the game goes on where drawing alone is too slow.
_LONGEST_CATCH_UP = 0.25
_LARGEST_BATCH = 256  # Ticks between looks at the clock.


class TickClock:
    """Turns real time into calls of `run(ticks)`. Ticks that the machine cannot keep up with are dropped."""

    def __init__(self, run: Callable[[int], object]) -> None:
        self._run = run
        self.speed: float = 1
        self.paused = False
        self._owed = 0.0  # Ticks.
        self._spent = 0.0  # Seconds in `run` during the last frame.

    @property
    def blend(self) -> float:
        """How far drawing has come from the tick before to the latest one."""
        return self._owed if self.speed == 1 and not self.paused else 1.0

    def set_speed(self, speed: float) -> None:
        self.speed, self.paused = speed, False

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def step(self) -> None:
        self.paused = True
        self._run(1)

    def advance(self, seconds: float) -> None:
        if self.paused or seconds <= 0:
            return
        owed = self._owed + min(seconds, _LONGEST_CATCH_UP) * TICKS_PER_SECOND * self.speed
        budget = max(_LEAST_BUDGET, _LONGEST_FRAME - max(0.0, seconds - self._spent))
        start, done, batch = time.perf_counter(), 0, 8
        self._spent = 0.0
        while (ticks := int(min(batch, owed - done))) > 0 and not self.paused:
            self._run(ticks)
            done += ticks
            self._spent = time.perf_counter() - start
            # Aim at part of the time that is left, since some ticks cost more than others.
            batch = min(
                4 * done, _LARGEST_BATCH, int(0.7 * (budget - self._spent) * done / max(self._spent, 1e-6))
            )
        self._owed = owed - done if owed - done < 1 else 0.0


def speed_bar(screen: Screen, box: Box, clock: TickClock) -> None:
    """Needs a box about SPEED_BAR_WIDTH wide."""
    pause, step = box.cut_left(56, 4), box.cut_left(48, 4)
    Button(
        screen,
        pause,
        "Pause",
        clock.toggle_pause,
        "Pause, or go on.",
        key="Space",
        selected=lambda: clock.paused,
    )
    Button(screen, step, "Step", clock.step, "Run exactly one tick.", key="N")

    def is_running_at(speed: float) -> bool:
        return clock.speed == speed and not clock.paused

    for number, (cell, speed) in enumerate(zip(box.columns(len(SPEEDS), 4), SPEEDS, strict=True), 1):
        text = "Max" if speed == FLAT_OUT else f"{speed}×"
        pace = {1: "in real time", FLAT_OUT: "as fast as possible"}.get(speed, f"at {speed}× speed")
        choose, lit = partial(clock.set_speed, speed), partial(is_running_at, speed)
        Button(screen, cell, text, choose, f"Run {pace}.", key=str(number), selected=lit)
