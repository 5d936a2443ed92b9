"""The classic sensors, in the order that OpenNERO fed them to its networks. All read 0..1."""

import math

import numpy as np

from nero.arena.classic.walls import free_run
from nero.arena.rules import Need, Sensor
from nero.arena.sensors import relative, side_centre
from nero.arena.state import FAR, NO_TARGET
from nero.arena.terrain import Terrain, length, walls_near
from nero.arena.weapons import opponents
from nero.jit import Floats, Record, Records, allocating_kernel, int64, kernel, pinned

RAYS = {"left": 90.0, "front_left": 45.0, "ahead": 0.0, "front_right": -45.0, "right": -90.0}
RAY_REACH = 50.0
SECTORS = {
    "left": (12.0, 90.0),
    "just_left": (-3.0, 18.0),
    "just_right": (-18.0, 3.0),
    "right": (-90.0, -12.0),
    "back": (87.0, 273.0),
}
RADAR_REACH = 300.0
RADAR_FULL = 30.0  # Each object adds this over its distance.
FRIEND_REACH = 15.0
BIAS_VALUE = 0.3
GUN_CONE = 2.0  # Degrees either side.
OFF_AXIS_DISLIKE = 20.0  # The gun takes the enemy with the least distance / cos(this x bearing).


def _radar(thing: Need, label: str) -> Sensor:
    inputs, edges = tuple(f"{thing}_{name}" for name in SECTORS), tuple(SECTORS.values())
    middles = tuple((low + high) / 2 for low, high in edges)
    return Sensor(f"{thing}_radar", label, "radar", inputs, middles, edges, RADAR_REACH, thing)


SENSORS = (
    Sensor(
        "rangefinders",
        "Walls",
        "rays",
        tuple(f"wall_{name}" for name in RAYS),
        tuple(RAYS.values()),
        reach=RAY_REACH,
        reads_distance=True,
    ),
    _radar("flag", "Flag radar"),
    _radar("enemy", "Enemy radar"),
    Sensor("centre_of_mass", "Friends", "value", ("friends_distance", "friends_bearing")),
    Sensor("on_target", "On target", "value", ("on_target",), needs="enemy"),
    Sensor("bias", "Bias", "value", ("bias",)),
)
WALLS, FLAG_RADAR, ENEMY_RADAR, FRIENDS, ON_TARGET, BIAS = np.cumsum(
    [0, *(len(sensor.inputs) for sensor in SENSORS[:-1])]
).tolist()

_RAY_AHEAD, _RAY_LEFT = (RAY_REACH * f(np.radians(list(RAYS.values()))) for f in (np.cos, np.sin))
_CONE_SLOPE, _SIDE_SLOPE, _OVERLAP_SLOPE, _FRONT_SLOPE, _BACK_SLOPE = np.tan(
    np.radians(
        [GUN_CONE, SECTORS["left"][0], SECTORS["just_right"][1], SECTORS["just_left"][1], SECTORS["back"][0]]
    )
).tolist()
_STEPS = 2**30  # Blips are added as whole numbers of steps, since sums of floats cannot be vectorised.

# Rows of `spots`, a scratch table with a column for each thing that a radar may show.
_X, _Y, _DISTANCE, _IN_CONE, _ROW = range(5)


@pinned
@allocating_kernel
def sense(arenas: Records, robots: Records, flags: Records, terrain: Terrain, values: Floats) -> None:
    """Also picks each gun's target, since that takes the same look at every enemy."""
    arena = arenas[0]
    walls, nearby = terrain.walls, terrain.nearby
    foes, beacons = np.empty((5, len(robots))), np.empty((5, len(flags)))
    for i in range(len(robots)):
        robots[i].exposed = False
    for side in range(2):
        first, last = opponents(arena, len(robots), side)
        foe_count = int64(0)
        for i in range(first, last):
            foes[_X, foe_count], foes[_Y, foe_count], foes[_ROW, foe_count] = robots[i].x, robots[i].y, i
            foe_count += robots[i].active
        first, last = opponents(arena, len(robots), 1 - side)
        centre_x, centre_y, _ = side_centre(robots, first, last)
        for i in range(first, last):
            robot = robots[i]
            if not robot.active:
                continue
            facing = robot.facing_x, robot.facing_y
            if robot.age == 0:  # OpenNERO's robots took their first look before they were given a heading.
                robot.facing_x, robot.facing_y = 1.0, 0.0

            start, end = walls_near(terrain, robot.x, robot.y)
            for ray in range(len(_RAY_AHEAD)):
                dx = _RAY_AHEAD[ray] * robot.facing_x - _RAY_LEFT[ray] * robot.facing_y
                dy = _RAY_AHEAD[ray] * robot.facing_y + _RAY_LEFT[ray] * robot.facing_x
                values[i, WALLS + ray] = free_run(arena, nearby, start, end, robot, dx, dy)

            flag_count = int64(0)
            for k in range(len(flags)):
                beacons[_X, flag_count], beacons[_Y, flag_count] = flags[k].x, flags[k].y
                flag_count += flags[k].orders == robot.orders
            flag_radar, robot.flag_distance = _sweep(robot, beacons, flag_count)
            enemy_radar, robot.enemy_distance = _sweep(robot, foes, foe_count)
            for sector in range(len(flag_radar)):
                values[i, FLAG_RADAR + sector] = min(flag_radar[sector] / _STEPS, 1.0)
                values[i, ENEMY_RADAR + sector] = min(enemy_radar[sector] / _STEPS, 1.0)

            values[i, FRIENDS], values[i, FRIENDS + 1] = _sense_friends(robot, centre_x, centre_y)
            robot.target, robot.on_target = _pick_target(robot, foes, foe_count), False
            values[i, ON_TARGET], values[i, BIAS] = robot.target != NO_TARGET, BIAS_VALUE
            if robot.target != NO_TARGET:  # The input ignores walls, but the gun and the rewards do not.
                enemy = robots[robot.target]
                dx, dy = enemy.x - robot.x, enemy.y - robot.y
                robot.on_target = free_run(arena, walls, int64(0), len(walls), robot, dx, dy) == 1
                enemy.exposed |= robot.on_target and robot.armed
            robot.facing_x, robot.facing_y = facing


@kernel
def _sweep(robot: Record, spots: Floats, count: int) -> tuple[tuple[int, int, int, int, int], float]:
    """Each sector's total in steps, and the distance to the nearest spot. Fills in the rest of `spots`."""
    x, y, facing_x, facing_y = robot.x, robot.y, robot.facing_x, robot.facing_y
    port = just_port = just_starboard = starboard = back = 0
    for k in range(count):
        ahead = (spots[_X, k] - x) * facing_x + (spots[_Y, k] - y) * facing_y
        left = (spots[_Y, k] - y) * facing_x - (spots[_X, k] - x) * facing_y
        distance = spots[_DISTANCE, k] = length(ahead, left)
        spots[_IN_CONE, k] = abs(left) <= ahead * _CONE_SLOPE
        blip = int(_STEPS * RADAR_FULL / max(distance, RADAR_FULL)) if distance <= RADAR_REACH else 0
        port += blip if (ahead >= 0) & (left >= ahead * _SIDE_SLOPE) else 0
        just_port += blip if (left >= -ahead * _OVERLAP_SLOPE) & (left <= ahead * _FRONT_SLOPE) else 0
        just_starboard += blip if (left <= ahead * _OVERLAP_SLOPE) & (left >= -ahead * _FRONT_SLOPE) else 0
        starboard += blip if (ahead >= 0) & (left <= -ahead * _SIDE_SLOPE) else 0
        back += blip if abs(left) >= ahead * _BACK_SLOPE else 0
    nearest = FAR
    for k in range(count):
        nearest = min(nearest, spots[_DISTANCE, k])
    return (port, just_port, just_starboard, starboard, back), nearest


@kernel
def _pick_target(robot: Record, foes: Floats, count: int) -> int:
    """Straight after `_sweep`."""
    target, least_cost = NO_TARGET, math.inf
    for k in range(count):
        if (foes[_IN_CONE, k] != 0) & (foes[_DISTANCE, k] < least_cost):
            ahead, left = relative(robot, foes[_X, k], foes[_Y, k])
            cost = foes[_DISTANCE, k] / math.cos(OFF_AXIS_DISLIKE * math.atan(left / max(ahead, 1e-9)))
            if cost < least_cost:
                target, least_cost = int(foes[_ROW, k]), cost
    return target


@kernel
def _sense_friends(robot: Record, centre_x: float, centre_y: float) -> tuple[float, float]:
    ahead, left = relative(robot, centre_x, centre_y)
    distance = robot.friend_distance = length(ahead, left)
    if distance > FRIEND_REACH:
        return 0.0, 0.0
    return distance / FRIEND_REACH, 0.5 + (math.atan2(left, ahead) / math.tau if distance else 0.0)
