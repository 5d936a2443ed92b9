"""Generated layouts, for levels that vary so that skills generalise."""

import itertools
import math

import numpy as np
from msgspec.structs import replace

from nero.arena.level import Level, Wall
from nero.arena.rulebook import rules_named
from nero.arena.terrain import clear_distance, wall_distance
from nero.jit import Floats, kernel

Range = tuple[float, float]

# Lengths are in robot radii.
GAP = 11.0  # Between the centre lines of separate walls, and from them to the boundary: 10 in the clear.
MARGIN = 12.0  # From the boundary to whatever is moved.
WALL_LENGTHS = (15.0, 45.0)
TRAP_WIDTHS, TRAP_DEPTHS = (20.0, 36.0), (12.0, 24.0)
ROUTE_STRAY = 6.0  # How far from the way to the goal the middle of a wall across it can be.
GOAL_ROOM = 0.7  # Of GAP: the radius that is kept clear round a flag or an enemy.
FACTORY_ROOM = 0.75  # Of the factory's side: a radius that takes in its corners.
ROUTE_SPAN = (0.25, 0.8)  # The part of the way to the goal that walls may cross.
JOINED_LENGTHS = (0.25, 0.6)  # Of the field's breadth.
SWITCHBACK_SPAN, SWITCHBACK_LENGTHS, SWITCHBACK_SLANT = (0.1, 0.95), (0.55, 0.8), 0.15
WALL_SLANT, MAZE_SLANT = 0.7, 0.6  # Radians either way, for a wall across the route and for a maze's parts.
MAZE_TRAPS, MAZE_JOINED_WALLS, MAZE_FREE_WALLS = 2, 2, 5
TRIES = 40  # For each thing placed; a crowded field simply gets fewer walls.


def lay_out(level: Level, seed: int, number: int = 0) -> Level:
    """One fixed layout of a level. A level that does not vary is its own."""
    if (vary := level.vary) is None:
        return level
    rng = np.random.default_rng([seed % 2**64, number])
    unit = rules_named(level.rules).robot_radius
    if vary.places:
        level = _move_places(level, unit, rng)
    builder = _WallBuilder(level, unit, rng)
    if vary.switchbacks:
        builder.add_switchbacks(int(rng.integers(vary.switchbacks + 1)))
    if vary.maze:
        builder.add_maze()
    for count in range(vary.walls):
        builder.add_free_wall(across_route=count == 0)
    return replace(level, walls=builder.walls(), vary=None)


def _move_places(level: Level, unit: float, rng: np.random.Generator) -> Level:
    """Turn the factory, flags, zones and enemies together about the factory, and shift them."""
    points = [level.factory_centre, *(flag.at for flag in level.flags), *(zone.at for zone in level.zones)]
    for enemy in level.enemies:
        points += [enemy.at, *enemy.path, *([enemy.centre] if enemy.centre else [])]
    offsets = np.array(points) - level.factory_centre
    for _ in range(TRIES):
        angle = rng.uniform(0, math.tau)
        turned = offsets @ [[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]]
        low, high = (
            MARGIN * unit - turned.min(axis=0),
            np.array(level.size) - MARGIN * unit - turned.max(axis=0),
        )
        if (low <= high).all():
            break
    else:
        return level
    moved = dict(zip(points, map(tuple, (turned + rng.uniform(low, high)).tolist()), strict=True))
    enemies = tuple(
        replace(
            enemy,
            at=moved[enemy.at],
            heading=(enemy.heading + math.degrees(angle)) % 360,
            path=tuple(moved[point] for point in enemy.path),
            centre=enemy.centre and moved[enemy.centre],
        )
        for enemy in level.enemies
    )
    flags = tuple(replace(flag, at=moved[flag.at]) for flag in level.flags)
    zones = tuple(replace(zone, at=moved[zone.at]) for zone in level.zones)
    return replace(level, factory=moved[level.factory_centre], flags=flags, enemies=enemies, zones=zones)


class _WallBuilder:
    """Adds obstacles that keep a gap from each other, so that every goal can still be reached."""

    def __init__(self, level: Level, unit: float, rng: np.random.Generator) -> None:
        self._unit, self._rng, self._size = unit, rng, np.array(level.size)
        self._factory = np.array(level.factory_centre)
        goals = [flag.at for flag in level.flags] + [enemy.at for enemy in level.enemies]
        goals += [zone.at for zone in level.zones if zone.at != level.factory_centre]
        self._route = (np.array(goals[0]) if goals else self._size - self._factory) - self._factory
        factory = (*level.factory_centre, rules_named(level.rules).factory_size * FACTORY_ROOM)
        self._clearings = np.array([factory, *((*at, GAP * unit * GOAL_ROOM) for at in goals)])
        self._segments = np.array([(*wall.start, *wall.end) for wall in level.walls], float).reshape(-1, 4)

    def walls(self) -> tuple[Wall, ...]:
        return tuple(Wall((x1, y1), (x2, y2)) for x1, y1, x2, y2 in self._segments.tolist())

    def add_maze(self) -> None:
        for count in range(max(MAZE_TRAPS, MAZE_JOINED_WALLS)):
            if count < MAZE_TRAPS:
                self._add_trap(across_route=count == 0)
            if count < MAZE_JOINED_WALLS:
                self._add_joined_wall(ROUTE_SPAN, None, JOINED_LENGTHS, MAZE_SLANT)
        for _ in range(MAZE_FREE_WALLS):
            self.add_free_wall(across_route=False)

    def add_switchbacks(self, count: int) -> None:
        first_side = int(self._rng.integers(2))
        for number in range(count):
            span = np.interp([number + 0.2, number + 0.8], (0, count), SWITCHBACK_SPAN)
            self._add_joined_wall(
                (span[0], span[1]), (first_side + number) % 2, SWITCHBACK_LENGTHS, SWITCHBACK_SLANT
            )

    def add_free_wall(self, across_route: bool) -> None:
        rng = self._rng
        for _ in range(TRIES):
            slant = rng.uniform(-1, 1) * (WALL_SLANT if across_route else math.pi)
            angle = self._bearing() + math.pi / 2 + slant
            half = _vector(angle, rng.uniform(*WALL_LENGTHS) * self._unit / 2)
            middle = self._spot(across_route)
            if self._add([middle - half, middle + half]):
                return

    def _add_trap(self, across_route: bool) -> None:
        """A U that opens toward the factory."""
        rng = self._rng
        for _ in range(TRIES):
            angle, middle = self._bearing() + rng.uniform(-MAZE_SLANT, MAZE_SLANT), self._spot(across_route)
            deep = _vector(angle, rng.uniform(*TRAP_DEPTHS) * self._unit / 2)
            wide = _vector(angle + math.pi / 2, rng.uniform(*TRAP_WIDTHS) * self._unit / 2)
            if self._add(
                [middle + corner for corner in (wide - deep, wide + deep, deep - wide, -wide - deep)]
            ):
                return

    def _add_joined_wall(self, span: Range, side: int | None, lengths: Range, slant: float) -> None:
        """From one of the two sides of the field that run along the route; either, if `side` is None."""
        rng = self._rng
        axis = int(abs(self._route[0]) >= abs(self._route[1]))
        for _ in range(TRIES):
            root, far_side = self._spot(True, span), int(rng.integers(2)) if side is None else side
            root[axis] = self._size[axis] * far_side
            angle = math.pi / 2 * axis + math.pi * far_side + rng.uniform(-slant, slant)
            tip = root + _vector(angle, rng.uniform(*lengths) * self._size[axis])
            if self._add([root, tip], joined=True):
                return

    def _bearing(self) -> float:
        return math.atan2(self._route[1], self._route[0])

    def _spot(self, across_route: bool, span: Range = ROUTE_SPAN) -> Floats:
        if across_route:
            aside = self._rng.uniform(-ROUTE_STRAY, ROUTE_STRAY, 2) * self._unit
            return np.asarray(self._factory + self._route * self._rng.uniform(*span) + aside)
        return np.asarray(self._rng.uniform(0, self._size))

    def _add(self, corners: list[Floats], joined: bool = False) -> bool:
        gap, points = GAP * self._unit, np.array(corners).round(1)
        loose = points[1:] if joined else points
        if (
            (loose < gap).any()
            or (loose > self._size - gap).any()
            or (points.clip(0, self._size) != points).any()
        ):
            return False
        new = np.array([(*start, *end) for start, end in itertools.pairwise(points)])
        if not _keeps_clear(new, self._segments, gap, self._clearings):
            return False
        self._segments = np.concatenate([self._segments, new])
        return True


def _vector(angle: float, size: float) -> Floats:
    return np.array([math.cos(angle) * size, math.sin(angle) * size])


@kernel
def _keeps_clear(new: Floats, old: Floats, gap: float, places: Floats) -> bool:
    """`places` holds the x, y and radius of circles that must stay empty."""
    for i in range(len(new)):
        x1, y1, x2, y2 = new[i, 0], new[i, 1], new[i, 2], new[i, 3]
        if clear_distance(old, x1, y1, x2 - x1, y2 - y1, np.float64(1.0)) < 1:
            return False
        for k in range(len(places)):
            if wall_distance(new, i, places[k, 0], places[k, 1]) < places[k, 2]:
                return False
        for j in range(len(old)):
            ours = min(wall_distance(old, j, x1, y1), wall_distance(old, j, x2, y2))
            theirs = min(
                wall_distance(new, i, old[j, 0], old[j, 1]), wall_distance(new, i, old[j, 2], old[j, 3])
            )
            if min(ours, theirs) < gap:
                return False
    return True
