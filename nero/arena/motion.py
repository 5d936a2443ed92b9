"""How standard robots move: turned directly and pushed by a force, so that walls always hold."""

import math

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.physics import Bodies, X, Y, place_bodies
from nero.jit import Record, Records, kernel, pinned

SPEED_KEPT = 0.75  # Per tick: a robot is within a tenth of its new speed after a quarter of a second.
REVERSE_SHARE = 0.6  # Of the top speed.
TURN_RESPONSE = 0.5  # Share of a new turn command taken up per tick, which irons out flicker.


@pinned
@kernel
def move(robots: Records, bodies: Bodies) -> None:
    place_bodies(robots, bodies)
    for i in range(len(robots)):
        robot = robots[i]
        force = 0.0
        if robot.active:
            robot.turning += (robot.turn - robot.turning) * TURN_RESPONSE
            face(robot, robot.heading + robot.turning * robot.top_turn)
            # The force at which drag holds a body at the top speed.
            full_force = robot.top_speed * (1 - SPEED_KEPT) * TICKS_PER_SECOND**2
            force = robot.mass * full_force * robot.drive * (1.0 if robot.drive > 0 else REVERSE_SHARE)
        bodies.forces[i, X], bodies.forces[i, Y] = force * robot.facing_x, force * robot.facing_y


@kernel
def wrap(angle: float) -> float:
    """To -pi..pi."""
    return angle - math.tau * math.floor(angle * (1 / math.tau) + 0.5)


@kernel
def face(robot: Record, heading: float) -> None:
    robot.heading = wrap(heading)
    robot.facing_x, robot.facing_y = math.cos(robot.heading), math.sin(robot.heading)
