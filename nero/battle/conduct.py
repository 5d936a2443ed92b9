"""How each side conducted itself in a battle, counted from its replay."""

import math
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Level, Point
from nero.arena.rulebook import rules_named
from nero.arena.weapons import AIM_ASSIST
from nero.battle.replay import Replay
from nero.jit import Bools, Floats

BANDS = "near", "middle", "far"  # Thirds of the longest gun's range.
SAMPLE_TICKS = 15
SAMPLE_SECONDS = SAMPLE_TICKS / TICKS_PER_SECOND
STILL_SHARE = 0.15  # Of its top speed.
TOUCHING = 3.0  # Robot radii from a wall.
FARTHEST = 80.0  # Robot radii.
AIM_SLACK = math.radians(3)  # Beyond the assist: headings are recorded coarsely, and after the turn.


class Fall(NamedTuple):
    at: Point
    to_ring: bool


@dataclass(frozen=True)
class Conduct:
    """Of one side, or summed over battles. Times are in seconds, summed over its robots."""

    battles: int = 0
    fired_first: int = 0  # Battles in which it did, at an enemy in range.
    hit_first: int = 0  # Where both sides do on one tick, both count.
    shots: int = 0
    shots_into_walls: int = 0  # That were pointed at an enemy in range.
    shots_aimed: int = 0  # At an enemy in range, with nothing between.
    hits: int = 0
    shots_by_band: tuple[int, ...] = ()  # Those aimed, by the range of that enemy.
    hits_by_band: tuple[int, ...] = ()
    alive: float = 0.0
    engaged: float = 0.0  # With an enemy in range.
    idle: float = 0.0  # Standing still with no aimed shot to show for it, and out of range.
    stuck: float = 0.0  # Likewise, but against a wall, at any range.
    falls: tuple[Fall, ...] = ()

    def __add__(self, other: "Conduct") -> "Conduct":
        sums = {field.name: getattr(self, field.name) + getattr(other, field.name) for field in fields(self)}
        for name in ("shots_by_band", "hits_by_band") if self.battles and other.battles else ():
            sums[name] = tuple(a + b for a, b in zip(getattr(self, name), getattr(other, name), strict=True))
        return Conduct(**sums)


class Study:
    """One battle, as arrays of (ticks, robots)."""

    def __init__(self, replay: Replay) -> None:
        self._replay, self._level = replay, replay.briefing.level
        rules = rules_named(self._level.rules)
        chassis = [rules.chassis[row] for row in replay.briefing.chassis_rows()]
        self._radius = rules.robot_radius
        # A classic gun reaches anywhere, but seldom hits from afar.
        self._range = np.array([min(each.gun_range, FARTHEST * self._radius) for each in chassis])
        self._top_speed = np.array([each.top_speed for each in chassis])
        self._side = replay.moment(0).frame.figures["side"]
        self._places = replay.track("x") + 1j * replay.track("y")
        self._active = replay.track("active") > 0
        self._count_shots()
        self._count_time()

    @property
    def band_width(self) -> float:
        return float(self._range.max()) / len(BANDS)

    def conduct(self, side: int) -> Conduct:
        own, shots = self._side == side, self._side[self._shooter] == side
        aimed, hits = shots & self._aimed, shots & self._hit
        fallen = self._active[:-1, own] & ~self._active[1:, own]
        places = self._places[1:, own][fallen]
        unhit = self._replay.track("hurt_age")[1:, own][fallen] > 1  # A classic robot lingers for a tick.
        alive, engaged, idle, stuck = (float(mask[:, own].sum()) * SAMPLE_SECONDS for mask in self._times)
        return Conduct(
            1,
            self._came_first(shots, self._in_range),
            self._came_first(shots, self._hit),
            int(shots.sum()),
            int((shots & self._walled).sum()),
            int(aimed.sum()),
            int(hits.sum()),
            tuple(np.bincount(self._band[aimed], minlength=len(BANDS)).tolist()),
            tuple(np.bincount(self._band[hits], minlength=len(BANDS)).tolist()),
            alive,
            engaged,
            idle,
            stuck,
            tuple(
                Fall((at.real, at.imag), ring)
                for at, ring in zip(places.tolist(), unhit.tolist(), strict=True)
            ),
        )

    def stations(self, seconds_before: float) -> tuple[Point, Point]:
        """Where each side was, so long before the first hit: the place of its most central robot."""
        hits = self._shot_tick[self._hit]
        tick = max(int(hits.min()) - round(seconds_before * TICKS_PER_SECOND), 0) if len(hits) else 0
        first, second = (self._places[tick, self._side == side] for side in range(2))
        first, second = (own[abs(own - own.mean()).argmin()] for own in (first, second))
        return (float(first.real), float(first.imag)), (float(second.real), float(second.imag))

    def _came_first(self, own: Bools, counted: Bools) -> int:
        """1 if one of these shots was the earliest of those that count."""
        return int(counted.any() and self._shot_tick[counted].min() in self._shot_tick[own & counted])

    def _count_shots(self) -> None:
        track = self._replay.track
        ticks, shooters = self._shot_tick, self._shooter = np.nonzero(track("shot_age") == 0)
        origins = self._places[ticks, shooters]
        flown = abs(track("shot_x")[ticks, shooters] + 1j * track("shot_y")[ticks, shooters] - origins)
        # Each robot as the shooter saw it: the real part is ahead, the other to its left.
        seen = (self._places[ticks] - origins[:, None]) * np.exp(-1j * track("heading")[ticks, shooters])[
            :, None
        ]
        foes = self._active[np.maximum(ticks - 1, 0)] & (self._side != self._side[shooters, None])
        near = foes & (abs(seen) <= self._range[shooters, None] + self._radius)
        in_line = near & (abs(seen.imag) <= self._radius + seen.real * (AIM_ASSIST + AIM_SLACK))
        quarry = np.where(in_line, abs(seen), np.inf).min(axis=1)
        self._hit, self._in_range = track("shot_hit")[ticks, shooters] > 0, near.any(axis=1)
        self._walled = (
            ~self._hit
            & np.isfinite(quarry)
            & (flown < np.minimum(quarry, self._range[shooters]) - self._radius / 2)
        )
        self._aimed = self._hit | (np.isfinite(quarry) & ~self._walled)
        bands = np.minimum(np.where(self._hit, flown, quarry) / self.band_width, len(BANDS) - 1)
        self._band = bands.astype(np.int64)

    def _count_time(self) -> None:
        places, alive = self._places[::SAMPLE_TICKS], self._active[::SAMPLE_TICKS]
        foes = alive[:, None, :] & (self._side[:, None] != self._side)
        nearest = np.where(foes, abs(places[:, :, None] - places[:, None, :]), np.inf).min(axis=2)
        engaged = alive & (nearest <= self._range)
        moved = abs(np.diff(places, axis=0, prepend=np.inf)) / (self._top_speed * SAMPLE_SECONDS)
        useful = np.zeros((len(places) + 2, len(self._side)), np.bool_)
        for later in range(3):  # An aimed shot accounts for the second after it.
            useful[self._shot_tick[self._aimed] // SAMPLE_TICKS + later, self._shooter[self._aimed]] = True
        waiting = alive & (moved < STILL_SHARE) & ~useful[: len(places)]
        stuck = waiting.copy()
        stuck[waiting] = _near_a_wall(places[waiting], self._level, TOUCHING * self._radius)
        self._times = alive, engaged, waiting & ~stuck & ~engaged, stuck


def _near_a_wall(places: Floats, level: Level, reach: float) -> Bools:
    x, y, (width, height) = places.real, places.imag, level.size
    near: Bools = np.minimum(np.minimum(x, width - x), np.minimum(y, height - y)) <= reach
    for wall in (*level.walls, *level.cover):
        start, span = complex(*wall.start), complex(*wall.end) - complex(*wall.start)
        along = ((places - start) / span).real.clip(0, 1) if span else 0.0
        near |= abs(places - start - along * span) <= reach
    return near
