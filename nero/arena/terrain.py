"""Walls as arrays, and the geometry of rays against them. Rays see a wall as its centre line."""

import math
from typing import NamedTuple

import numpy as np

from nero.arena.level import Level
from nero.jit import Floats, Ints, Record, kernel

BOUNDARY_WALLS = 4


class Terrain(NamedTuple):
    walls: Floats  # (walls, 4): x and y of each end. The boundary comes first.
    nearby: Floats  # For each cell of a grid in turn, copies of the walls that a sensor there could reach.
    starts: Ints  # (rows, columns + 1): where each cell's walls start in `nearby`.


def cell_size(level: Level) -> float:
    return max(5.0, max(level.size) / 48)


def make_terrain(level: Level, sensor_reach: float) -> Terrain:
    width, height = level.size
    corners = [(0, 0), (width, 0), (width, height), (0, height)]
    ends = [(*corners[i - 1], *corners[i]) for i in range(BOUNDARY_WALLS)]
    walls = np.array(ends + [(*wall.start, *wall.end) for wall in level.walls], dtype=np.float64)
    cell = cell_size(level)
    rows, columns = math.ceil(height / cell), math.ceil(width / cell)
    near = wall_distances(walls, rows, columns, cell) <= sensor_reach + cell * math.sqrt(0.5)
    ends_in_list = np.concatenate([[0], np.cumsum(near.sum(axis=2))])
    starts = ends_in_list[np.arange(rows)[:, None] * columns + np.arange(columns + 1)]
    return Terrain(walls, walls[np.nonzero(near)[2]], starts.astype(np.int64))


@kernel
def wall_distances(walls: Floats, rows: int, columns: int, cell: float) -> Floats:
    """(rows, columns, walls): from the centre of each cell to each wall."""
    distances = np.empty((rows, columns, len(walls)))
    for row in range(rows):
        for column in range(columns):
            for wall in range(len(walls)):
                x, y = (column + 0.5) * cell, (row + 0.5) * cell
                distances[row, column, wall] = wall_distance(walls, wall, x, y)
    return distances


@kernel
def wall_distance(walls: Floats, wall: int, x: float, y: float) -> float:
    along_x, along_y = walls[wall, 2] - walls[wall, 0], walls[wall, 3] - walls[wall, 1]
    x, y = x - walls[wall, 0], y - walls[wall, 1]
    share = min(max((x * along_x + y * along_y) / max(along_x**2 + along_y**2, 1e-12), 0.0), 1.0)
    return length(x - share * along_x, y - share * along_y)


@kernel
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)  # Several times faster than hypot.


@kernel
def walls_near(starts: Ints, arena: Record, x: float, y: float) -> tuple[int, int]:
    """The range of `Terrain.nearby` for a point."""
    row = min(max(int(y / arena.cell), 0), starts.shape[0] - 1)
    column = min(max(int(x / arena.cell), 0), starts.shape[1] - 2)
    return starts[row, column], starts[row, column + 1]


@kernel
def ray_distance(dx: float, dy: float, x1: float, y1: float, x2: float, y2: float) -> float:
    """How many times (dx, dy) it is from the origin to the segment 1-2; inf if the ray misses.

    A ray that starts on the segment misses it, so a flag or a factory that is on a wall is not blind.
    """
    side1, side2 = dx * y1 - dy * x1, dx * y2 - dy * x2
    along = (x1 * y2 - y1 * x2) / (side2 - side1)
    return along if (side1 * side2 <= 0) & (along > 0) else math.inf


@kernel
def clear_distance(walls: Floats, x: float, y: float, dx: float, dy: float, limit: float) -> float:
    """How many times (dx, dy) it is from a point to the first wall, up to `limit`."""
    for i in range(len(walls)):
        hit = ray_distance(dx, dy, walls[i, 0] - x, walls[i, 1] - y, walls[i, 2] - x, walls[i, 3] - y)
        limit = min(limit, hit)
    return limit


@kernel
def in_sight(walls: Floats, x1: float, y1: float, x2: float, y2: float) -> bool:
    dx, dy = x2 - x1, y2 - y1
    for i in range(len(walls)):
        if ray_distance(dx, dy, walls[i, 0] - x1, walls[i, 1] - y1, walls[i, 2] - x1, walls[i, 3] - y1) < 1:
            return False
    return True
