"""The ring ends stalemates: once nobody has been hit for a while, it closes on the middle of the field.

Robots outside it wear down, so a side that waits loses to one that comes forward. Its middle is then
every robot's flag.
"""

import math
from typing import NamedTuple

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Level, Point
from nero.arena.state import FLAG
from nero.arena.weapons import remove_destroyed
from nero.arena.world import World

UPDATE_TICKS = 6
CLOSING_SECONDS = 25  # From the farthest corner to nothing.
HOLD_SECONDS = 1  # It stands still for so long after each hit, so that a fight is decided by the guns.
HIT_WORTH_SECONDS = 2  # Put back on the countdown by a hit: a fight resets it, and a stray shot does not.
LIFE_OUTSIDE_SECONDS = 5  # Of a robot that is whole.


class RingState(NamedTuple):
    """All that drawing needs of the ring at one tick."""

    centre: Point
    radius: float
    seconds_left: float  # Until it begins to close, unless somebody is hit. 0 once it has begun.


def ring_seconds(level: Level) -> float | None:
    """None where there is no ring. A battle for territory needs none: its score runs."""
    return level.battle.ring_seconds if level.battle and not level.control_points else None


def ring_centre(level: Level) -> Point:
    """Half way between the starts, which is fair on any field."""
    (x1, y1), (x2, y2) = level.starts
    return (x1 + x2) / 2, (y1 + y2) / 2


class Ring:
    def __init__(self, world: World, quiet_seconds: float) -> None:
        self._world, self._patience = world, round(quiet_seconds * TICKS_PER_SECOND)
        self._centre = x, y = ring_centre(world.level)
        width, height = world.level.size
        self._radius = math.hypot(max(x, width - x), max(y, height - y))
        self._step = self._radius * UPDATE_TICKS / (CLOSING_SECONDS * TICKS_PER_SECOND)
        self._hits_taken = world.robots["hits_taken"]
        self._hits = self._quiet_ticks = 0
        self._countdown = self._patience  # Ticks.
        self._ticks_outside = np.zeros(len(world.robots), np.int64)

    def state(self) -> RingState:
        return RingState(self._centre, self._radius, self._countdown / TICKS_PER_SECOND)

    def update(self) -> None:
        """Call every UPDATE_TICKS."""
        hits = sum(self._hits_taken.tolist()) - self._hits
        self._hits, self._quiet_ticks = self._hits + hits, 0 if hits else self._quiet_ticks + UPDATE_TICKS
        if self._countdown:
            change = hits * HIT_WORTH_SECONDS * TICKS_PER_SECOND - UPDATE_TICKS
            self._countdown = min(max(self._countdown + change, 0), self._patience)
            if not self._countdown:
                self._world.flags = np.array([(*self._centre, 0)], FLAG)
        else:
            if self._quiet_ticks >= HOLD_SECONDS * TICKS_PER_SECOND:
                self._radius = max(self._radius - self._step, 0.0)
            self._wear_down()

    def _wear_down(self) -> None:
        robots, (x, y) = self._world.robots, self._centre
        outside = robots["active"] & (np.hypot(robots["x"] - x, robots["y"] - y) >= self._radius)
        ticks_per_point = LIFE_OUTSIDE_SECONDS * TICKS_PER_SECOND // self._world.rules.hit_points
        lost, self._ticks_outside = np.divmod(self._ticks_outside + UPDATE_TICKS * outside, ticks_per_point)
        if lost.any():
            robots["health"] = np.maximum(robots["health"] - lost, 0)
            remove_destroyed(robots)
