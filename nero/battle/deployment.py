"""Deployment: where in its side's start area each platoon begins a battle."""

import math

import numpy as np

from nero.arena.level import Level, Point
from nero.arena.rulebook import rules_named
from nero.arena.team import Post, Team
from nero.arena.terrain import clear_distance, segments_of
from nero.arena.world import World
from nero.jit import Floats

# From a start to the edges of its area, in sides of a factory: toward the enemy's start, and across.
HALF_DEPTH, HALF_WIDTH = 0.6, 2.0
ELBOW_ROOM = 4.0  # Robot radii between a post and any wall on the way to it.


def start_area(level: Level, side: int) -> list[Point]:
    """Its four corners. Walls and the boundary may cut it short: see `place_of`."""
    corners = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)]) @ _axes(level, side) + level.starts[side]
    return [(x, y) for x, y in corners.tolist()]


def post_at(level: Level, side: int, place: Point) -> Post:
    """The post that is nearest to a place on the field."""
    offset = np.subtract(place, level.starts[side])
    forward, left = np.linalg.solve(_axes(level, side).T, offset).clip(-1, 1).round(3).tolist()
    return forward, left


def place_of(level: Level, side: int, post: Post) -> Point:
    """It stops short of any wall on the straight way from the start, so that no platoon is shut in."""
    (x, y), (dx, dy) = map(float, level.starts[side]), (np.array(post) @ _axes(level, side)).tolist()
    distance, room = math.hypot(dx, dy), ELBOW_ROOM * rules_named(level.rules).robot_radius
    if distance == 0:
        return x, y
    dx, dy = dx / distance, dy / distance
    distance = max(clear_distance(segments_of(level), x, y, dx, dy, distance + room) - room, 0.0)
    return x + dx * distance, y + dy * distance


def deploy(world: World, squads: tuple[Team, Team]) -> None:
    """Before the first tick, move the platoons that have posts. They also come back there."""
    robots, moved = world.robots, []
    for side, squad in enumerate(squads):
        own = np.flatnonzero(robots["side"] == side)
        for platoon, post in squad.deployment.items():
            rows = own[[origin == platoon for origin in squad.origins]]
            robots["home_x"][rows], robots["home_y"][rows] = place_of(world.level, side, post)
            robots["home_size"][rows] *= math.sqrt(len(rows) / len(own))
            moved += rows.tolist()
    robots["active"][moved] = False
    for row in sorted(moved):
        world.restart(row)


def _axes(level: Level, side: int) -> Floats:
    """The offsets from the start of the posts (1, 0) and (0, 1)."""
    (x1, y1), (x2, y2) = level.starts[side], level.starts[1 - side]
    angle, size = math.atan2(y2 - y1, x2 - x1), rules_named(level.rules).factory_size
    ahead, left = (math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))
    return np.array([np.multiply(ahead, HALF_DEPTH * size), np.multiply(left, HALF_WIDTH * size)])
