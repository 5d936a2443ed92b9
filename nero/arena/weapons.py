"""The standard gun, and the bookkeeping of hits that every rule set shares."""

import math

from nero.arena.frame import LONG_AGO
from nero.arena.physics import VELOCITY_X, VELOCITY_Y, Bodies, follow_bodies
from nero.arena.shelter import RAISED_SHIELDING, is_ducked, is_spotted, shield_distance
from nero.arena.terrain import Terrain, shot_run
from nero.chance import Rng, normal, uniform
from nero.jit import Record, Records, kernel, pinned

AIM_ASSIST = math.radians(2.0)  # A shot bends this far toward an enemy.
STILL_SPREAD = math.radians(0.8)  # Deviation of a shot from a robot at rest.
MOVING_SPREAD = math.radians(0.8)  # Added at full speed.
QUARRY_SPREAD = math.radians(1.2)  # Added when the target is at full speed.
TURNING_SPREAD = math.radians(2.0)  # Added at the fastest turn.
# Units per second. A shot lands within its tick, but misses a robot that would have left its path by the time
# it got there. Without this and QUARRY_SPREAD, standing still and aiming is the best tactic by far.
SHOT_SPEED = 80.0
_ASSIST_SLOPE = math.tan(AIM_ASSIST)


@kernel
def opponents(arena: Record, robot_count: int, side: int) -> tuple[int, int]:
    """The range of rows on the other side."""
    return (arena.split, robot_count) if side == 0 else (0, arena.split)


@kernel
def in_line(arena: Record, robot: Record, ahead: float, left: float) -> bool:
    """Whether a perfectly steady shot, with its assist, would reach a robot there if no wall is between."""
    return bool(
        (ahead > 0) & (ahead <= robot.gun_range) & (abs(left) <= arena.robot_radius + ahead * _ASSIST_SLOPE)
    )


@pinned
@kernel
def resolve(arenas: Records, robots: Records, bodies: Bodies, terrain: Terrain, rng: Rng) -> None:
    arena = arenas[0]
    follow_bodies(arena, robots, bodies, terrain)
    age_robots(robots)
    for i in range(len(robots)):
        robot = robots[i]
        if robot.active and robot.armed and robot.fire and robot.reloading == 0:
            shoot(arena, robots, bodies, i, terrain, rng)
    remove_destroyed(robots)


@kernel
def shoot(arena: Record, robots: Records, bodies: Bodies, shooter: int, terrain: Terrain, rng: Rng) -> None:
    robot = robots[shooter]
    first, last = opponents(arena, len(robots), int(robot.side))
    bend, nearest, quarry_speed = 0.0, math.inf, 0.0
    for i in range(first, last):
        x, y = robots[i].x - robot.x, robots[i].y - robot.y
        ahead, left = x * robot.facing_x + y * robot.facing_y, y * robot.facing_x - x * robot.facing_y
        if robots[i].active and ahead < nearest and in_line(arena, robot, ahead, left):
            if not is_spotted(robots[i], ahead):
                continue
            bend, nearest = min(max(math.atan(left / ahead), -AIM_ASSIST), AIM_ASSIST), ahead
            quarry_speed = robots[i].speed
    spread = STILL_SPREAD + TURNING_SPREAD * abs(robot.turning)
    spread += (MOVING_SPREAD * robot.speed + QUARRY_SPREAD * quarry_speed) / arena.top_speed
    angle = robot.heading + bend + normal(rng) * spread * robot.spread
    dx, dy = math.cos(angle), math.sin(angle)

    reach, victim = shot_run(terrain, robot.x, robot.y, dx, dy, robot.gun_range), -1
    if arena.friendly_fire:
        first, last = 0, len(robots)
    for i in range(first, last):
        x, y = robots[i].x - robot.x, robots[i].y - robot.y
        along = x * dx + y * dy
        if robots[i].active and 0 < along <= reach:
            across = bodies.motion[i, VELOCITY_Y] * dx - bodies.motion[i, VELOCITY_X] * dy
            sidestep = across * along / SHOT_SPEED
            if abs(y * dx - x * dy + sidestep) <= arena.robot_radius:
                reach, victim = along, i
    if victim >= 0:
        short = shield_distance(terrain, robots[victim], robot.x, robot.y)
        if short < math.inf and (is_ducked(robots[victim]) or uniform(rng) < RAISED_SHIELDING):
            reach, victim = reach - short, -1
    record_shot(robot, robot.x + dx * reach, robot.y + dy * reach)
    if victim >= 0:
        record_hit(arena, robot, robots[victim])


@kernel
def age_robots(robots: Records) -> None:
    for i in range(len(robots)):
        robot = robots[i]
        robot.age += 1
        robot.reloading = max(robot.reloading - 1, 0)
        robot.shot_age += robot.shot_age < LONG_AGO
        robot.hurt_age += robot.hurt_age < LONG_AGO
        robot.arrival_age += robot.arrival_age < LONG_AGO


@kernel
def record_shot(robot: Record, end_x: float, end_y: float) -> None:
    robot.reloading, robot.shot_age, robot.shot_hit = robot.reload_time, 0, False
    robot.shot_x, robot.shot_y = end_x, end_y
    robot.shots_fired += 1


@kernel
def record_hit(arena: Record, shooter: Record, victim: Record) -> None:
    shooter.shot_hit = True
    if shooter.side == victim.side:
        shooter.friends_hit += 1
    elif not victim.armoured:
        shooter.hits_scored += 1
    victim.hits_taken += 1
    victim.hurt_age = 0
    if arena.lethal:
        victim.health -= min(shooter.damage, victim.health)


@kernel
def remove_destroyed(robots: Records) -> None:
    """Only after everybody has fired, so that neither side goes first."""
    for i in range(len(robots)):
        if robots[i].active and robots[i].health == 0:
            robots[i].active, robots[i].teleported = False, True
