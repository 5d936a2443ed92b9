"""Judging one life against a level's goal. Training and exams share it."""

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Level
from nero.arena.state import FAR, one_record
from nero.jit import Record, Records, kernel

GOAL = np.dtype(
    [
        ("exists", np.bool_),
        ("flag_within", np.float64),  # FAR if the goal does not ask.
        ("enemy_within", np.float64),
        ("keep_away", np.float64),
        ("together", np.float64),
        ("hits", np.int64),
        ("max_hits_taken", np.float64),
        ("ticks", np.int64),
    ],
    align=True,
)


def pack_goal(level: Level) -> Records:
    goal = level.goal
    if goal is None:
        return one_record(GOAL, flag_within=FAR, enemy_within=FAR)
    return one_record(
        GOAL,
        exists=True,
        flag_within=goal.within if goal.reach == "flag" else FAR,
        enemy_within=goal.within if goal.reach == "enemy" else FAR,
        keep_away=goal.keep_away or 0,
        together=goal.together or np.inf,
        hits=goal.hits,
        max_hits_taken=FAR if goal.max_hits_taken is None else goal.max_hits_taken,
        ticks=round(level.exam_seconds * TICKS_PER_SECOND),
    )


@kernel
def asks_to_reach(goal: Record) -> bool:
    return bool(goal.flag_within < FAR or goal.enemy_within < FAR)


@kernel
def achieved(goal: Record, robot: Record) -> bool:
    """Whether the robot has nothing left to do. A goal that only forbids things takes its full time."""
    if not asks_to_reach(goal) and goal.hits == 0:
        return bool(goal.exists and robot.age >= goal.ticks)
    near = robot.closest_flag <= goal.flag_within and robot.closest_enemy <= goal.enemy_within
    return bool(near and robot.hits_scored >= goal.hits)


@kernel
def unblemished(goal: Record, robot: Record) -> bool:
    """Whether it is still in time and has done nothing that the goal forbids."""
    safe = robot.closest_enemy >= goal.keep_away and robot.hits_taken <= goal.max_hits_taken
    return bool(safe and robot.friend_distance <= goal.together and robot.age <= goal.ticks)


@kernel
def mark_arrival(robot: Record) -> None:
    robot.arrival_age, robot.arrival_x, robot.arrival_y = 0, robot.x, robot.y
