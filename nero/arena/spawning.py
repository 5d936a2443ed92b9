"""Starting a robot's life at a free spot."""

import math

import numpy as np

from nero.arena.frame import LONG_AGO
from nero.arena.motion import face
from nero.arena.state import BRAIN, FAR
from nero.arena.terrain import Terrain, has_passage, wall_distance, walls_near
from nero.chance import Rng, below, uniform
from nero.jit import Floats, Record, Records, allocating_kernel, kernel

TRIES_PER_SIZE = 60  # Then the square grows, because walls or a crowd have filled it.
GROWTH = 1.2
MAX_TRIES = 900


@kernel
def restart(arenas: Records, robots: Records, row: int, terrain: Terrain, values: Floats, rng: Rng) -> None:
    """Begin a new life at home, with an empty memory. Robots with brains face a random way."""
    arena, robot = arenas[0], robots[row]
    robot.active = False
    robot.x, robot.y = free_spot(arena, robots, robot, terrain, rng)
    face(robot, uniform(rng) * math.tau if robot.script == BRAIN else robot.base_heading)
    robot.active = robot.teleported = True
    robot.life += 1
    robot.health, robot.shot_age, robot.hurt_age = robot.hit_points, LONG_AGO, LONG_AGO
    robot.age = robot.reloading = robot.waypoint = 0
    robot.speed = robot.turning = robot.drive = robot.turn = 0.0
    robot.fire = robot.gate = robot.on_target = robot.exposed = robot.reached = False
    robot.sheltered = robot.concealed = False
    robot.shots_fired = robot.hits_scored = robot.hits_taken = robot.friends_hit = 0
    robot.closest_enemy = robot.enemy_distance = robot.flag_distance = FAR
    if robot.brain_choices:
        robot.brain = robot.first_brain + below(rng, robot.brain_choices)
    for column in range(values.shape[1]):
        values[row, column] = 0.0


@allocating_kernel
def free_spot(
    arena: Record, robots: Records, robot: Record, terrain: Terrain, rng: Rng
) -> tuple[float, float]:
    """A random point of the robot's home square that touches no wall and no robot, and that it could drive
    straight to from the centre. Where there is no such room, robots overlap rather than cross a wall."""
    size, clearance = robot.home_size, arena.robot_radius + arena.wall_radius
    fallback = robot.home_x, robot.home_y
    crowd = np.empty((2, len(robots)))
    count = list_crowd(arena, robots, robot, size, crowd)
    for attempt in range(1, MAX_TRIES if size else 0):
        if attempt % (TRIES_PER_SIZE if size == robot.home_size else TRIES_PER_SIZE // 6) == 0:
            size = min(size * GROWTH, 2 * max(arena.width, arena.height))
            count = list_crowd(arena, robots, robot, size, crowd)
        x, y = robot.home_x + (uniform(rng) - 0.5) * size, robot.home_y + (uniform(rng) - 0.5) * size
        free = 0 < x < arena.width and 0 < y < arena.height
        start, end = walls_near(terrain, x, y)
        for wall in range(start, end):
            free = free and wall_distance(terrain.nearby, wall, x, y) >= clearance
        if not (free and has_passage(terrain, robot.home_x, robot.home_y, x, y, clearance)):
            continue
        fallback, touching = (x, y), 0
        for i in range(count):
            touching += (crowd[0, i] - x) ** 2 + (crowd[1, i] - y) ** 2 < 4 * arena.robot_radius**2
        if touching == 0:
            break
    return fallback


@kernel
def list_crowd(arena: Record, robots: Records, robot: Record, size: float, crowd: Floats) -> int:
    """Fill `crowd` with the x and y of robots that a point of this square could touch, and count them."""
    count, reach = 0, size / 2 + 2 * arena.robot_radius
    for i in range(len(robots) if arena.robots_collide else 0):
        other = robots[i]
        crowd[0, count], crowd[1, count] = other.x, other.y
        count += other.active & (abs(other.x - robot.home_x) < reach) & (abs(other.y - robot.home_y) < reach)
    return count
