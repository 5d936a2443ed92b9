"""The standard sensors: their table, and the kernel that reads them. All are from the robot's viewpoint."""

import math

import numpy as np

from nero.arena.rules import Need, Sensor
from nero.arena.state import BRAIN, FAR
from nero.arena.terrain import Terrain, clear_run, in_sight, length, ray_distance, walls_near
from nero.arena.weapons import in_line, opponents
from nero.jit import Floats, Record, Records, kernel, pinned

# Radar slices lie between these bearings on either side, with one slice dead ahead.
SLICE_EDGES = (3.0, 12.0, 40.0, 100.0)
SLICE_NAMES = ("ahead", "just_{}", "front_{}", "{}", "back_{}")
WALL_RAYS = {"back_left": 130, "left": 90, "front_left": 50, "just_left": 20, "ahead": 0}
FIRE_RAYS = {"left": 90, "front_left": 30}
RAY_REACH = 20.0
RADAR_HALF_FADE = 30.0  # A radar reads 1 at no distance, 0.75 at this one, and never under 0.5.
NEAR_REACH = 60.0  # The "near" inputs fall from 1 at no distance to -1 at this one.
EXPOSURE_WIDTH = 2.5  # A robot this close to a line of fire is exposed to it.
EXPOSURE_SLOPE = 0.15  # Added to that per unit from the gun, which could swing that far in a moment.


def _radar(thing: Need, label: str, serves: tuple[str, ...]) -> Sensor:
    bounds = list(zip((-SLICE_EDGES[0], *SLICE_EDGES), (*SLICE_EDGES, 180.0), strict=True))
    edges = (*bounds[:0:-1], bounds[0], *((-high, -low) for low, high in bounds[1:]))
    names = [name.format("left") for name in SLICE_NAMES[::-1]]
    names += [name.format("right") for name in SLICE_NAMES[1:]]
    inputs = tuple(f"{thing}_{name}" for name in names)
    middles = tuple((low + high) / 2 for low, high in edges)
    return Sensor(f"{thing}_radar", label, "radar", inputs, middles, edges, needs=thing, serves=serves)


def _rays(name: str, label: str, thing: str, left: dict[str, int], needs: Need | None, serves: str) -> Sensor:
    rays = left | {ray.replace("left", "right"): -angle for ray, angle in reversed(left.items())}
    inputs, angles = tuple(f"{thing}_{ray}" for ray in rays), tuple(map(float, rays.values()))
    return Sensor(name, label, "rays", inputs, angles, reach=RAY_REACH, needs=needs, serves=(serves,))


def _zones(colour: Need) -> tuple[Sensor, Sensor]:
    label, serves = f"{colour.capitalize()} zone", (f"{colour}_zone",)
    values = Sensor(
        serves[0], label, "value", (f"{colour}_near", f"in_{colour}"), needs=colour, serves=serves
    )
    return _radar(colour, f"{colour.capitalize()} radar", serves), values


_FIGHTING = ("approach_enemy", "hit_target", "avoid_fire")
_WALLS = _rays("rangefinders", "Walls", "wall", WALL_RAYS, None, "walls")
_FIRE = _rays("line_of_fire", "Line of fire", "fire", FIRE_RAYS, "gun", "avoid_fire")
SENSORS = (
    _radar("enemy", "Enemy radar", _FIGHTING),
    Sensor("enemy_near", "Enemy near", "value", ("enemy_near",), needs="enemy", serves=_FIGHTING),
    Sensor("on_target", "On target", "value", ("on_target",), needs="enemy", serves=("hit_target",)),
    _radar("flag", "Flag radar", ("approach_flag",)),
    Sensor("flag_near", "Flag near", "value", ("flag_near",), needs="flag", serves=("approach_flag",)),
    _WALLS,
    _FIRE,
    Sensor(
        "centre_of_mass",
        "Friends",
        "value",
        ("friends_ahead", "friends_left", "friends_far"),
        needs="team",
        sided=("friends_left",),
        serves=("stick_together", "spare_friends"),
    ),
    Sensor("bias", "Bias", "value", ("bias",)),
    # `situation.py` fills in these, so that they cost nothing in a level that lacks them.
    *_zones("green"),
    *_zones("red"),
    Sensor("signal", "Signal", "value", ("signal",), needs="signal", serves=("signal",)),
)

_COLUMN = [name for sensor in SENSORS for name in sensor.inputs].index
ENEMY_RADAR, FLAG_RADAR = _COLUMN("enemy_ahead"), _COLUMN("flag_ahead")  # The middle of each.
ENEMY_NEAR, FLAG_NEAR, ON_TARGET = _COLUMN("enemy_near"), _COLUMN("flag_near"), _COLUMN("on_target")
WALLS, FIRE = _COLUMN(_WALLS.inputs[0]), _COLUMN(_FIRE.inputs[0])
FRIENDS, BIAS = _COLUMN("friends_ahead"), _COLUMN("bias")

_SLICE_COSINES = tuple(math.cos(math.radians(edge)) for edge in SLICE_EDGES)
_WALL_X, _WALL_Y = np.cos(np.radians(_WALLS.angles)), np.sin(np.radians(_WALLS.angles))
_FIRE_X, _FIRE_Y = np.cos(np.radians(_FIRE.angles)), np.sin(np.radians(_FIRE.angles))


@pinned
@kernel
def sense(arenas: Records, robots: Records, flags: Records, terrain: Terrain, values: Floats) -> None:
    arena = arenas[0]
    nearby = terrain.nearby
    for side in range(2):
        first, last = (0, arena.split) if side == 0 else (arena.split, len(robots))
        first_foe, last_foe = opponents(arena, len(robots), side)
        centre_x, centre_y, thinkers = side_centre(robots, first, last)
        if thinkers == 0:
            continue
        for foe in range(first_foe, last_foe):
            gunner = robots[foe]
            gunner.gun_reach = 0.0
            if gunner.active and gunner.armed:
                gunner.gun_reach = clear_run(
                    terrain, gunner.x, gunner.y, gunner.facing_x, gunner.facing_y, arena.gun_range
                )
        for i in range(first, last):
            robot = robots[i]
            if not robot.active or robot.script != BRAIN:
                continue
            for column in range(BIAS):
                values[i, column] = 0.0
            values[i, BIAS] = 1.0

            robot.enemy_distance, robot.on_target, robot.exposed = FAR, False, False
            for foe in range(first_foe, last_foe):
                enemy = robots[foe]
                if not enemy.active:
                    continue
                ahead, left = relative(robot, enemy.x, enemy.y)
                distance = blip(values, i, ENEMY_RADAR, ahead, left)
                robot.enemy_distance = min(robot.enemy_distance, distance)
                if not robot.on_target and in_line(arena, ahead, left) and not enemy.armoured:
                    robot.on_target = in_sight(terrain, robot.x, robot.y, enemy.x, enemy.y)
                if enemy.gun_reach > 0:
                    sense_gun(values, i, terrain, robot, enemy, ahead, left)
            finish_radar(values, i, ENEMY_RADAR, ENEMY_NEAR, robot.enemy_distance)
            values[i, ON_TARGET] = robot.on_target

            robot.flag_distance = FAR
            for k in range(len(flags)):
                if flags[k].orders == robot.orders:
                    ahead, left = relative(robot, flags[k].x, flags[k].y)
                    robot.flag_distance = min(robot.flag_distance, blip(values, i, FLAG_RADAR, ahead, left))
            finish_radar(values, i, FLAG_RADAR, FLAG_NEAR, robot.flag_distance)

            start, end = walls_near(terrain, robot.x, robot.y)
            for k in range(start, end):
                x1, y1 = relative(robot, nearby[k, 0], nearby[k, 1])
                x2, y2 = relative(robot, nearby[k, 2], nearby[k, 3])
                for ray in range(len(_WALL_X)):
                    reading = 1 - ray_distance(_WALL_X[ray], _WALL_Y[ray], x1, y1, x2, y2) * (1 / RAY_REACH)
                    values[i, WALLS + ray] = max(values[i, WALLS + ray], reading)

            ahead, left = relative(robot, centre_x, centre_y)
            robot.friend_distance = length(ahead, left)
            if not robot.gate:
                scale = 1 / (robot.friend_distance + 5.0)  # The direction fades as the centre gets close.
                values[i, FRIENDS], values[i, FRIENDS + 1] = ahead * scale, left * scale
                values[i, FRIENDS + 2] = min(robot.friend_distance / NEAR_REACH, 1.0)


@kernel
def side_centre(robots: Records, first: int, last: int) -> tuple[float, float, int]:
    """The mean position of a side's active robots with brains, and their number."""
    x = y = 0.0
    count = 0
    for i in range(first, last):
        if robots[i].active and robots[i].script == BRAIN:
            x, y, count = x + robots[i].x, y + robots[i].y, count + 1
    return x / max(count, 1), y / max(count, 1), count


@kernel
def relative(robot: Record, x: float, y: float) -> tuple[float, float]:
    """How far a point is ahead of a robot, and to its left."""
    x, y = x - robot.x, y - robot.y
    return x * robot.facing_x + y * robot.facing_y, y * robot.facing_x - x * robot.facing_y


@kernel
def blip(values: Floats, row: int, middle: int, ahead: float, left: float) -> float:
    """Note an object in its radar slice, as 1 / distance until `finish_radar`. Returns the distance."""
    distance = max(length(ahead, left), 1e-6)
    steps = 0
    for cosine in _SLICE_COSINES:
        steps += ahead < cosine * distance
    column = middle - steps if left > 0 else middle + steps
    values[row, column] = max(values[row, column], 1 / distance)
    return distance


@kernel
def finish_radar(values: Floats, row: int, middle: int, near_column: int, nearest: float) -> None:
    """The nearest object sets the strength. Farther ones fade fast, so that a crowd looks much like one."""
    if nearest == FAR:
        return
    strength = 0.5 + 0.5 * RADAR_HALF_FADE / (RADAR_HALF_FADE + nearest)
    for column in range(middle - len(SLICE_EDGES), middle + len(SLICE_EDGES) + 1):
        values[row, column] = strength * (values[row, column] * nearest) ** 8
    values[row, near_column] = max(1 - 2 * nearest / NEAR_REACH, -1.0)


@kernel
def sense_gun(
    values: Floats, row: int, terrain: Terrain, robot: Record, enemy: Record, ahead: float, left: float
) -> None:
    """Cast the line-of-fire rays at the path that an enemy's shot would take."""
    along, across = relative(enemy, robot.x, robot.y)
    # With & and |, each test is one branch that the processor may guess wrong, and not three.
    if (abs(across) > RAY_REACH) | (along <= -RAY_REACH) | (along >= enemy.gun_reach + RAY_REACH):
        return
    near_line = abs(across) < EXPOSURE_WIDTH + EXPOSURE_SLOPE * along
    if near_line & (along > 0) & (along < enemy.gun_reach) and not robot.exposed:
        robot.exposed = in_sight(terrain, enemy.x, enemy.y, robot.x, robot.y)
    end_x, end_y = enemy.x + enemy.facing_x * enemy.gun_reach, enemy.y + enemy.facing_y * enemy.gun_reach
    x2, y2 = relative(robot, end_x, end_y)
    for ray in range(len(_FIRE_X)):
        reading = 1 - ray_distance(_FIRE_X[ray], _FIRE_Y[ray], ahead, left, x2, y2) * (1 / RAY_REACH)
        values[row, FIRE + ray] = max(values[row, FIRE + ray], reading)
