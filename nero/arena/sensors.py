"""Reading the standard sensors. All are from the robot's viewpoint."""

import math

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.inputs import (
    BIAS,
    BRUSH,
    COVER,
    ENEMY_NEAR,
    ENEMY_RADAR,
    FIRE,
    FIRE_BEARINGS,
    FLAG_NEAR,
    FLAG_RADAR,
    FRIENDS,
    ON_TARGET,
    RAY_REACH,
    SELF,
    SLICE_EDGES,
    WALL_BEARINGS,
    WALLS,
)
from nero.arena.shelter import is_concealed, is_ducked, is_spotted, nearest_brush, shield_distance
from nero.arena.state import BRAIN, FAR
from nero.arena.terrain import Terrain, clear_shot, length, ray_distance, shot_run, wall_offset, walls_near
from nero.arena.weapons import in_line, opponents
from nero.jit import Floats, Record, Records, kernel, pinned

RADAR_HALF_FADE = 30.0  # A radar reads 1 at no distance, 0.75 at this one, and never under 0.5.
NEAR_REACH = 60.0  # The "near" inputs fall from 1 at no distance to -1 at this one.
EXPOSURE_WIDTH = 2.5  # A robot this close to a line of fire is exposed to it.
EXPOSURE_SLOPE = 0.15  # Added to that per unit from the gun, which could swing that far in a moment.
HIT_TICKS = TICKS_PER_SECOND  # just_hit fades over so long.

_SLICE_COSINES = tuple(math.cos(math.radians(edge)) for edge in SLICE_EDGES)
_WALL_X, _WALL_Y = np.cos(np.radians(WALL_BEARINGS)), np.sin(np.radians(WALL_BEARINGS))
_FIRE_X, _FIRE_Y = np.cos(np.radians(FIRE_BEARINGS)), np.sin(np.radians(FIRE_BEARINGS))


@pinned
@kernel
def sense(arenas: Records, robots: Records, flags: Records, terrain: Terrain, values: Floats) -> None:
    arena = arenas[0]
    nearby = terrain.nearby
    has_cover, has_brush = arena.first_cover < len(terrain.walls), len(terrain.brush) > 0
    for i in range(len(robots) if has_brush else 0):
        robots[i].concealed = is_concealed(terrain.brush, robots[i])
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
                gunner.gun_reach = shot_run(
                    terrain, gunner.x, gunner.y, gunner.facing_x, gunner.facing_y, gunner.gun_range
                )
        for i in range(first, last):
            robot = robots[i]
            if not robot.active or robot.script != BRAIN:
                continue
            for column in range(BIAS):
                values[i, column] = 0.0
            values[i, BIAS] = 1.0

            robot.enemy_distance, robot.on_target, robot.exposed = FAR, False, False
            nearest_seen, nearest_foe = FAR, -1
            for foe in range(first_foe, last_foe):
                enemy = robots[foe]
                if not enemy.active:
                    continue
                ahead, left = relative(robot, enemy.x, enemy.y)
                if enemy.concealed and not is_spotted(enemy, length(ahead, left)):
                    robot.enemy_distance = min(robot.enemy_distance, length(ahead, left))
                    continue
                distance = blip(values, i, ENEMY_RADAR, ahead, left)
                nearest_foe = foe if distance < nearest_seen else nearest_foe
                nearest_seen = min(nearest_seen, distance)
                if not robot.on_target and in_line(arena, robot, ahead, left) and not enemy.armoured:
                    robot.on_target = clear_shot(terrain, robot.x, robot.y, enemy.x, enemy.y)
                if enemy.gun_reach > 0:
                    sense_gun(values, i, terrain, robot, enemy, ahead, left)
            robot.enemy_distance = min(robot.enemy_distance, nearest_seen)
            finish_radar(values, i, ENEMY_RADAR, ENEMY_NEAR, nearest_seen)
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

            # Where hits do no damage it reads as if they did, so that any drill can teach retreat.
            lost = (
                robot.hit_points - robot.health if arena.lethal else min(robot.hits_taken, robot.hit_points)
            )
            values[i, SELF] = lost / robot.hit_points
            values[i, SELF + 1] = robot.reloading / robot.reload_time
            values[i, SELF + 2] = max(HIT_TICKS - robot.hurt_age, 0) * (1 / HIT_TICKS)
            # World clears these when an edit takes their things away.
            if has_cover:
                sense_cover(values, i, terrain, arena.first_cover, robots, nearest_foe)
            if has_brush:
                sense_brush(values, i, terrain.brush, robot)


@kernel
def sense_cover(values: Floats, row: int, terrain: Terrain, first: int, robots: Records, foe: int) -> None:
    robot = robots[row]
    least, x, y = math.inf, 0.0, 0.0
    for wall in range(first, len(terrain.walls)):
        dx, dy = wall_offset(terrain.walls, wall, robot.x, robot.y)
        if dx * dx + dy * dy < least:
            least, ends = dx * dx + dy * dy, terrain.walls[wall]
            # Half way from its nearest point to its middle, since an end shields little.
            x, y = (robot.x - dx) / 2 + (ends[0] + ends[2]) / 4, (robot.y - dy) / 2 + (ends[1] + ends[3]) / 4
    point_at(values, row, COVER, robot, x, y, math.sqrt(least))
    robot.sheltered = foe >= 0 and shield_distance(terrain, robot, robots[foe].x, robots[foe].y) < math.inf
    values[row, COVER + 2] = robot.sheltered


@kernel
def sense_brush(values: Floats, row: int, brush: Floats, robot: Record) -> None:
    patch, outside = nearest_brush(brush, robot.x, robot.y)
    point_at(values, row, BRUSH, robot, brush[patch, 0], brush[patch, 1], max(outside, 0.0))
    values[row, BRUSH + 2] = outside <= 0


@kernel
def point_at(
    values: Floats, row: int, first: int, robot: Record, x: float, y: float, distance: float
) -> None:
    """A direction, as long as a radar's reading of something so far away."""
    ahead, left = relative(robot, x, y)
    scale = radar_strength(distance) / max(length(ahead, left), 1.0)
    values[row, first], values[row, first + 1] = ahead * scale, left * scale


@kernel
def radar_strength(distance: float) -> float:
    return 0.5 + 0.5 * RADAR_HALF_FADE / (RADAR_HALF_FADE + distance)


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
    strength = radar_strength(nearest)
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
        robot.exposed = clear_shot(terrain, enemy.x, enemy.y, robot.x, robot.y) and not (
            is_ducked(robot) and shield_distance(terrain, robot, enemy.x, enemy.y) < math.inf
        )
    end_x, end_y = enemy.x + enemy.facing_x * enemy.gun_reach, enemy.y + enemy.facing_y * enemy.gun_reach
    x2, y2 = relative(robot, end_x, end_y)
    for ray in range(len(_FIRE_X)):
        reading = 1 - ray_distance(_FIRE_X[ray], _FIRE_Y[ray], ahead, left, x2, y2) * (1 / RAY_REACH)
        values[row, FIRE + ray] = max(values[row, FIRE + ray], reading)
