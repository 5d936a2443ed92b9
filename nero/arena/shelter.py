"""What low cover and brush do for a robot."""

import math

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.terrain import Terrain, clear_distance, cover_near, length
from nero.jit import Floats, Record, kernel

COVER_DEPTH = 4.0  # Cover shields a robot this close behind it, from a gun that is farther from it than this.
RAISED_TICKS = 8  # A robot stays up so long after a shot, so that no shot is free.
RAISED_SHIELDING = 0.5  # The share of hits that cover stops while a robot is up. Ducked, it stops all.

REVEALED_TICKS = TICKS_PER_SECOND  # Brush does not hide a robot so soon after it fires or is hit,
SPOTTING_DISTANCE = 10.0  # nor from an enemy this near.


@kernel
def shield_distance(terrain: Terrain, robot: Record, gun_x: float, gun_y: float) -> float:
    """From a robot to the cover that shields it from a gun; inf if none does."""
    start, end = cover_near(terrain, robot.x, robot.y)
    if start == end:
        return math.inf
    dx, dy = gun_x - robot.x, gun_y - robot.y
    apart = length(dx, dy)
    depth = min(COVER_DEPTH, apart - COVER_DEPTH)
    distance = clear_distance(terrain.nearby[start:end], robot.x, robot.y, dx / apart, dy / apart, depth)
    return distance if distance < depth else math.inf


@kernel
def is_ducked(robot: Record) -> bool:
    return not robot.fire and robot.shot_age >= RAISED_TICKS


@kernel
def nearest_brush(brush: Floats, x: float, y: float) -> tuple[int, float]:
    """The patch whose edge is nearest, and how far outside that a point lies."""
    nearest, least = 0, math.inf
    for patch in range(len(brush)):
        outside = length(brush[patch, 0] - x, brush[patch, 1] - y) - brush[patch, 2]
        if outside < least:
            nearest, least = patch, outside
    return nearest, least


@kernel
def is_concealed(brush: Floats, robot: Record) -> bool:
    quiet = min(robot.shot_age, robot.hurt_age) >= REVEALED_TICKS
    return bool(quiet and nearest_brush(brush, robot.x, robot.y)[1] <= 0)


@kernel
def is_spotted(robot: Record, distance: float) -> bool:
    """By an enemy so far away."""
    return not robot.concealed or distance <= SPOTTING_DISTANCE
