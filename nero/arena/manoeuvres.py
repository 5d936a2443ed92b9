"""Scripted manoeuvres, which some teams' outputs pick among. They steer by what any brain senses."""

import math
from typing import NamedTuple

import numpy as np

from nero.arena import inputs
from nero.arena.frame import TICKS_PER_SECOND
from nero.jit import Floats, Record, kernel

ENEMY, FLAG, SHELTER, FRIENDS = range(4)  # What a manoeuvre steers by.


class Manoeuvre(NamedTuple):
    name: str
    label: str
    steers_by: int
    veer: float  # Degrees that it keeps between its heading and that.
    drive: float
    ducks: bool = False  # It lets go of the trigger while it reloads.


MANOEUVRES = (
    Manoeuvre("hold", "Hold", ENEMY, 0, 0),
    Manoeuvre("attack", "Attack", ENEMY, 0, 1),
    Manoeuvre("flank", "Flank", ENEMY, 45, 1),
    Manoeuvre("fall_back", "Fall back", ENEMY, 0, -1),
    Manoeuvre("take_cover", "Take cover", SHELTER, 0, 1, ducks=True),
    Manoeuvre("go_to_flag", "Go to flag", FLAG, 0, 1),
    Manoeuvre("regroup", "Regroup", FRIENDS, 0, 1),
)
MANOEUVRE_NAMES = tuple(manoeuvre.name for manoeuvre in MANOEUVRES)

# A brain picks this often. Free to switch at every tick, such teams beat ordinary ones in every battle.
PICK_TICKS = TICKS_PER_SECOND
FULL_TURN_DEGREES = 40.0  # It turns its hardest when it is this far off course.
WALL_SHYNESS = 0.7  # A wall ray that reads more than this, 6 units off, turns it aside.
ARRIVED_AT_FLAG = 0.9  # A reading of flag_near: 3 units off.
ARRIVED_AT_FRIENDS = 0.1  # A reading of friends_far: 6 units off.

_STEERS_BY, _VEER, _DRIVE, _DUCKS = np.array([manoeuvre[2:] for manoeuvre in MANOEUVRES], np.float64).T.copy()
_SLICE_BEARINGS, _RAY_BEARINGS = np.array(inputs.SLICE_BEARINGS), np.array(inputs.WALL_BEARINGS)


@kernel
def strongest(values: Floats, row: int, first: int, count: int) -> int:
    """Among some columns, counted from the first of them, which also wins a tie."""
    best = 0
    for column in range(1, count):
        if values[row, first + column] > values[row, first + best]:
            best = column
    return best


@kernel
def perform(robot: Record, values: Floats, row: int) -> None:
    """Fill in the robot's action from its manoeuvre. With nothing to steer by, or once there, it holds."""
    manoeuvre = robot.manoeuvre
    enemy = _radar_bearing(values, row, inputs.ENEMY_RADAR)
    course = _course(values, row, _STEERS_BY[manoeuvre], enemy)
    drive = _DRIVE[manoeuvre]
    if math.isnan(course):
        course, drive = 0.0 if math.isnan(enemy) else enemy, 0.0
    elif _VEER[manoeuvre]:
        course -= math.copysign(_VEER[manoeuvre], course)
    # Cover that lies toward the enemy is to be driven up to. Any other is to be gone round.
    closing_on_cover = _STEERS_BY[manoeuvre] == SHELTER and math.cos(math.radians(course - enemy)) > 0
    if drive > 0 and not closing_on_cover:
        course = _round_walls(values, row, course)
    robot.gate = False
    robot.turn = min(max(course / FULL_TURN_DEGREES, -1.0), 1.0)
    robot.drive = drive * max(math.cos(math.radians(course)), 0.0)
    robot.fire = values[row, inputs.ON_TARGET] > 0 and not (_DUCKS[manoeuvre] and robot.reloading > 1)


@kernel
def _course(values: Floats, row: int, steers_by: float, enemy: float) -> float:
    """In degrees, left positive. NaN if there is no such thing, or the robot has come to it."""
    if steers_by == ENEMY:
        return enemy
    if steers_by == FLAG:
        there = values[row, inputs.FLAG_NEAR] > ARRIVED_AT_FLAG
        return math.nan if there else _radar_bearing(values, row, inputs.FLAG_RADAR)
    if steers_by == FRIENDS:
        there = values[row, inputs.FRIENDS + 2] < ARRIVED_AT_FRIENDS
        return math.nan if there else _bearing(values, row, inputs.FRIENDS)
    if values[row, inputs.COVER + 2] or values[row, inputs.BRUSH + 2]:
        return math.nan
    to_cover = math.hypot(values[row, inputs.COVER], values[row, inputs.COVER + 1])
    to_brush = math.hypot(values[row, inputs.BRUSH], values[row, inputs.BRUSH + 1])
    if to_cover == to_brush == 0:  # On bare ground the only shelter is distance.
        return enemy - math.copysign(180.0, enemy)
    return _bearing(values, row, inputs.COVER if to_cover > to_brush else inputs.BRUSH)


@kernel
def _bearing(values: Floats, row: int, ahead: int) -> float:
    return math.degrees(math.atan2(values[row, ahead + 1], values[row, ahead]))


@kernel
def _radar_bearing(values: Floats, row: int, middle: int) -> float:
    first = middle - len(_SLICE_BEARINGS) // 2
    nearest = strongest(values, row, first, len(_SLICE_BEARINGS))
    return float(_SLICE_BEARINGS[nearest]) if values[row, first + nearest] else math.nan


@kernel
def _round_walls(values: Floats, row: int, course: float) -> float:
    """If a wall is close along the course, the first open ray that keeps the wall on the course's side."""
    ray = 0
    for other in range(len(_RAY_BEARINGS)):
        if abs(_RAY_BEARINGS[other] - course) < abs(_RAY_BEARINGS[ray] - course):
            ray = other
    step = 1 if course > 0 else -1  # The rays run from left to right.
    while values[row, inputs.WALLS + ray] > WALL_SHYNESS and 0 <= ray + step < len(_RAY_BEARINGS):
        ray += step
        course = _RAY_BEARINGS[ray]
    return course
