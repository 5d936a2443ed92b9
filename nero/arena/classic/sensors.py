"""The classic sensors, in the order that OpenNERO fed them to its networks. All read 0..1."""

import math

import numpy as np

from nero.arena.classic.walls import free_run
from nero.arena.rules import Sensor
from nero.arena.sensors import relative, side_centre
from nero.arena.state import FAR, NO_TARGET
from nero.arena.terrain import Terrain, length, walls_near
from nero.arena.weapons import opponents
from nero.jit import Floats, Record, Records, kernel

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


def _radar(thing: str, label: str) -> Sensor:
    inputs, edges = tuple(f"{thing}_{name}" for name in SECTORS), tuple(SECTORS.values())
    middles = tuple((low + high) / 2 for low, high in edges)
    return Sensor(f"{thing}_radar", label, "radar", inputs, middles, edges, RADAR_REACH, thing)  # type: ignore[arg-type]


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


@kernel
def sense(arenas: Records, robots: Records, flags: Records, terrain: Terrain, values: Floats) -> None:
    """Also picks each gun's target, since that takes the same look at every enemy."""
    arena = arenas[0]
    walls, nearby, starts = terrain
    for i in range(len(robots)):
        robots[i].exposed = False
    for side in range(2):
        first, last = (0, arena.split) if side == 0 else (arena.split, len(robots))
        first_foe, last_foe = opponents(arena, len(robots), side)
        centre_x, centre_y, _ = side_centre(robots, first, last)
        for i in range(first, last):
            robot = robots[i]
            if not robot.active:
                continue
            facing = robot.facing_x, robot.facing_y
            if robot.age == 0:  # OpenNERO's robots took their first look before they were given a heading.
                robot.facing_x, robot.facing_y = 1.0, 0.0

            radar, nearest, target, least_cost = (0.0, 0.0, 0.0, 0.0, 0.0), FAR, NO_TARGET, math.inf
            for foe in range(first_foe, last_foe):
                if robots[foe].active:
                    ahead, left = relative(robot, robots[foe].x, robots[foe].y)
                    distance = length(ahead, left)
                    radar, nearest = _add_blip(radar, ahead, left, distance), min(nearest, distance)
                    if (abs(left) <= ahead * _CONE_SLOPE) & (distance < least_cost):
                        cost = distance / math.cos(OFF_AXIS_DISLIKE * math.atan2(left, ahead))
                        if cost < least_cost:
                            target, least_cost = foe, cost
            for sector in range(len(radar)):
                values[i, ENEMY_RADAR + sector] = min(radar[sector], 1.0)
            values[i, ON_TARGET], values[i, BIAS] = target != NO_TARGET, BIAS_VALUE
            robot.enemy_distance, robot.target, robot.on_target = nearest, target, False
            if target != NO_TARGET:
                enemy = robots[target]
                clear = free_run(arena, walls, 0, len(walls), robot, enemy.x - robot.x, enemy.y - robot.y)
                robot.on_target = clear == 1
                enemy.exposed |= robot.on_target and robot.armed

            radar, robot.flag_distance = (0.0, 0.0, 0.0, 0.0, 0.0), FAR
            for k in range(len(flags)):
                if flags[k].orders == robot.orders:
                    ahead, left = relative(robot, flags[k].x, flags[k].y)
                    radar = _add_blip(radar, ahead, left, length(ahead, left))
                    robot.flag_distance = min(robot.flag_distance, length(ahead, left))
            for sector in range(len(radar)):
                values[i, FLAG_RADAR + sector] = min(radar[sector], 1.0)

            start, end = walls_near(starts, arena, robot.x, robot.y)
            for ray in range(len(_RAY_AHEAD)):
                dx = _RAY_AHEAD[ray] * robot.facing_x - _RAY_LEFT[ray] * robot.facing_y
                dy = _RAY_AHEAD[ray] * robot.facing_y + _RAY_LEFT[ray] * robot.facing_x
                values[i, WALLS + ray] = free_run(arena, nearby, start, end, robot, dx, dy)

            values[i, FRIENDS], values[i, FRIENDS + 1] = _sense_friends(robot, centre_x, centre_y)
            robot.facing_x, robot.facing_y = facing


_Radar = tuple[float, float, float, float, float]


@kernel
def _add_blip(radar: _Radar, ahead: float, left: float, distance: float) -> _Radar:
    strength = RADAR_FULL / max(distance, RADAR_FULL) if distance <= RADAR_REACH else 0.0
    return (
        radar[0] + (strength if (ahead >= 0) & (left >= ahead * _SIDE_SLOPE) else 0.0),
        radar[1] + (strength if (left >= -ahead * _OVERLAP_SLOPE) & (left <= ahead * _FRONT_SLOPE) else 0.0),
        radar[2] + (strength if (left <= ahead * _OVERLAP_SLOPE) & (left >= -ahead * _FRONT_SLOPE) else 0.0),
        radar[3] + (strength if (ahead >= 0) & (left <= -ahead * _SIDE_SLOPE) else 0.0),
        radar[4] + (strength if abs(left) >= ahead * _BACK_SLOPE else 0.0),
    )


@kernel
def _sense_friends(robot: Record, centre_x: float, centre_y: float) -> tuple[float, float]:
    ahead, left = relative(robot, centre_x, centre_y)
    distance = robot.friend_distance = length(ahead, left)
    if distance > FRIEND_REACH:
        return 0.0, 0.0
    return distance / FRIEND_REACH, 0.5 + (math.atan2(left, ahead) / math.tau if distance else 0.0)
