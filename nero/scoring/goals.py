"""Judging one life against a level's goal. Training, exams and the environments share it."""

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Level
from nero.arena.situation import BITS, COLOURS
from nero.arena.state import FAR, one_record
from nero.arena.terrain import Terrain, in_sight, length
from nero.jit import Record, Records, kernel

TO_FLAG, TO_ENEMY, TO_GREEN, TO_RED, TO_SIGNALLED, NOWHERE = range(6)
_PLACES = ("flag", "enemy", "green_zone", "red_zone", "signalled_zone", None)
GOAL = np.dtype(
    [
        ("exists", np.bool_),
        ("reach", np.int64),
        ("within", np.float64),
        ("keep_away", np.float64),
        ("together", np.float64),
        ("hits", np.int64),
        ("max_hits_taken", np.float64),
        ("ticks", np.int64),
        ("when", np.int64),  # The bit of a condition.
        ("stay", np.int64),  # Ticks.
        ("keep_out", np.int64),  # The bit of a colour.
        ("flags_first", np.int64),  # That must have been touched before the place counts.
    ],
    align=True,
)
NEAR_MISS = 0.5  # The most credit that a life can have without passing.
BLEMISHED = 0.5  # What is left of that once the robot has done something forbidden.


def pack_goal(level: Level) -> Records:
    goal = level.goal
    if goal is None:
        return one_record(GOAL, reach=NOWHERE)
    flags = len(level.flags) if level.flags_in_order else 1
    return one_record(
        GOAL,
        exists=True,
        reach=_PLACES.index(goal.reach),
        within=goal.within,
        keep_away=goal.keep_away or 0,
        together=goal.together or FAR,
        hits=goal.hits,
        max_hits_taken=FAR if goal.max_hits_taken is None else goal.max_hits_taken,
        ticks=round(level.exam_seconds * TICKS_PER_SECOND),
        when=BITS[goal.when],
        stay=round(goal.stay * TICKS_PER_SECOND),
        keep_out=1 << COLOURS.index(goal.keep_out) if goal.keep_out else 0,
        flags_first=flags if goal.when == "after_flag" else max(flags - 1, 0) * (goal.reach == "flag"),
    )


@kernel
def place_for(goal: Record, robot: Record) -> int:
    return int(TO_GREEN + robot.signal if goal.reach == TO_SIGNALLED else goal.reach)


@kernel
def asks_to_reach(goal: Record) -> bool:
    return bool(goal.reach != NOWHERE)


@kernel
def achieved(goal: Record, robot: Record, enemies: Records, flags: Records, terrain: Terrain) -> bool:
    """Whether the robot has nothing left to do. Ask after every tick, so that no arrival is missed.

    A goal that only forbids things takes its full time. Nothing is reached through a wall.
    """
    if robot.zones:
        forbidden = goal.keep_out | (2 >> robot.signal if goal.reach == TO_SIGNALLED else 0)
        robot.trespassed |= robot.zones & forbidden != 0
    if not asks_to_reach(goal):
        return bool(
            goal.exists and (robot.hits_scored >= goal.hits if goal.hits else robot.age >= goal.ticks)
        )
    there = goal.reach >= TO_GREEN and robot.zones >> (place_for(goal, robot) - TO_GREEN) & 1 != 0
    if goal.reach == TO_FLAG and robot.flag_distance <= goal.within:
        for flag in flags:
            there |= flag.orders == robot.orders and _touches(goal, robot, flag.x, flag.y, terrain)
    elif goal.reach == TO_ENEMY and robot.enemy_distance <= goal.within:
        for enemy in enemies:
            there |= enemy.active and _touches(goal, robot, enemy.x, enemy.y, terrain)
    counts = there and robot.flags_touched >= goal.flags_first and not robot.unmet & goal.when
    robot.stayed = robot.stayed + 1 if counts else 0
    robot.reached |= robot.stayed > goal.stay
    return bool(robot.reached and robot.hits_scored >= goal.hits)


@kernel
def _touches(goal: Record, robot: Record, x: float, y: float, terrain: Terrain) -> bool:
    # It has moved since it sensed the distance, and so may its quarry have.
    near = length(x - robot.x, y - robot.y) <= goal.within + robot.speed + 1.0
    return bool(near and in_sight(terrain, robot.x, robot.y, x, y))


@kernel
def unblemished(goal: Record, robot: Record) -> bool:
    """Whether it is still in time and has done nothing that the goal forbids."""
    safe = robot.closest_enemy >= goal.keep_away and robot.hits_taken <= goal.max_hits_taken
    safe = safe and not robot.trespassed
    return bool(safe and robot.friend_distance <= goal.together and robot.age <= goal.ticks)


@kernel
def partial_credit(goal: Record, robot: Record, way_gone: float) -> float:
    """For a life that has not passed: the product of how near it is to meeting each condition.

    `way_gone` is the share of the way to what it must reach, or else hit, that lies behind it.
    """
    credit = NEAR_MISS * goal.exists * (1.0 if unblemished(goal, robot) else BLEMISHED)
    if asks_to_reach(goal) and not robot.reached:
        credit *= way_gone * (robot.stayed + goal.stay + 1) / (2 * goal.stay + 1)
    if goal.hits:
        credit *= min((robot.hits_scored + way_gone) / (goal.hits + 1), 1.0)
    if robot.closest_enemy < goal.keep_away:
        credit *= robot.closest_enemy / goal.keep_away
    credit /= 1 + max(robot.hits_taken - goal.max_hits_taken, 0.0)
    return float(credit * goal.together / max(robot.friend_distance, goal.together))


@kernel
def mark_arrival(robot: Record) -> None:
    robot.arrival_age, robot.arrival_x, robot.arrival_y = 0, robot.x, robot.y
