"""Walking distance to the nearest flag or enemy. Rewards use it; robots never sense it.

Straight-line distance would pay a robot for pressing against the wall that stands in its way.
"""

import math
from collections.abc import Sequence

import numpy as np

from nero.arena.level import Level, Point
from nero.arena.rulebook import rules_named
from nero.arena.terrain import (
    BOUNDARY_WALLS,
    Terrain,
    cells_across,
    in_sight,
    length,
    make_terrain,
    wall_distance,
)
from nero.jit import Bools, Floats, allocating_kernel, kernel

CELLS_ACROSS = 80  # Along the field's longer side.
MAX_CELLS_ACROSS = 200
WALL_CLEARANCE = 0.72  # In cells: over half a diagonal, so that no step between free cells crosses a wall.
_STEPS = np.array([(x, y) for x in range(-2, 3) for y in range(-2, 3) if math.gcd(x, y) == 1])
_STEP_LENGTHS = np.hypot(*_STEPS.T)


def path_cell(size: tuple[float, float], robot_radius: float) -> float:
    """Two units for standard robots, and coarser on fields that would need too many cells."""
    return max(min(2 * robot_radius, max(size) / CELLS_ACROSS), max(size) / MAX_CELLS_ACROSS)


def can_walk_to(level: Level, places: Sequence[Point]) -> bool:
    """From the factory to any of them. A gap that a robot could not fit through may pass for a way."""
    rules = rules_named(level.rules)
    terrain, cell = make_terrain(level, rules.ray_reach), path_cell(level.size, rules.robot_radius)
    flooded = np.zeros((math.ceil(level.size[1] / cell), math.ceil(level.size[0] / cell)), np.bool_)
    return _floods(flooded, terrain, np.array([level.factory_centre, *places], dtype=np.float64), cell)


@allocating_kernel
def _floods(flooded: Bools, terrain: Terrain, points: Floats, cell: float) -> bool:
    """Whether a chain of cells, each in sight of the next, leads from the first point to another."""
    rows, columns = flooded.shape
    pending, waiting = np.empty((rows * columns + 1, 2)), 1
    pending[0, 0], pending[0, 1] = points[0, 0], points[0, 1]
    while waiting:
        waiting -= 1
        x, y = pending[waiting, 0], pending[waiting, 1]
        for i in range(1, len(points)):
            near = length(points[i, 0] - x, points[i, 1] - y) < 3 * cell
            if near and in_sight(terrain, x, y, points[i, 0], points[i, 1]):
                return True
        for row in cells_across(y, y, cell, cell, rows):
            for column in cells_across(x, x, cell, cell, columns):
                # Off centre: walls tend to lie on round numbers, and a point on one sees through it.
                to_x, to_y = (column + 0.4871) * cell, (row + 0.5237) * cell
                if not flooded[row, column] and in_sight(terrain, x, y, to_x, to_y):
                    flooded[row, column], pending[waiting, 0], pending[waiting, 1] = True, to_x, to_y
                    waiting += 1
    return False


@allocating_kernel
def free_cells(walls: Floats, rows: int, columns: int, cell: float) -> Bools:
    free = np.ones((rows, columns), np.bool_)
    for wall in range(BOUNDARY_WALLS, len(walls)):
        for row in cells_across(walls[wall, 1], walls[wall, 3], cell, cell, rows):
            for column in cells_across(walls[wall, 0], walls[wall, 2], cell, cell, columns):
                distance = wall_distance(walls, wall, (column + 0.5) * cell, (row + 0.5) * cell)
                free[row, column] &= distance >= WALL_CLEARANCE * cell
    return free


@allocating_kernel
def spread_distances(
    distances: Floats, free: Bools, tolls: Floats, terrain: Terrain, targets: Floats, cell: float
) -> None:
    """Fill `distances` with the walk from each cell to the nearest target; inf if there is no way.

    Each unit walked in a cell counts as 1 plus its toll.
    """
    rows, columns = free.shape
    queue, queued = np.empty(rows * columns + 1, np.int64), np.zeros((rows, columns), np.bool_)
    head = tail = 0
    distances.fill(math.inf)
    for target in range(len(targets)):
        x, y = targets[target, 0], targets[target, 1]
        for row in range(max(int(y / cell) - 2, 0), min(int(y / cell) + 3, rows)):
            for column in range(max(int(x / cell) - 2, 0), min(int(x / cell) + 3, columns)):
                centre_x, centre_y = (column + 0.5) * cell, (row + 0.5) * cell
                if free[row, column] and in_sight(terrain, x, y, centre_x, centre_y):
                    distances[row, column] = min(distances[row, column], length(centre_x - x, centre_y - y))
                    if not queued[row, column]:
                        queued[row, column], queue[tail] = True, row << 16 | column
                        tail += 1
    while head != tail:
        row, column = queue[head] >> 16, queue[head] & 0xFFFF
        head = head + 1 if head + 1 < len(queue) else 0
        queued[row, column] = False
        for step in range(len(_STEPS)):
            right, up = _STEPS[step, 0], _STEPS[step, 1]
            to_row, to_column = row + up, column + right
            if not (0 <= to_row < rows and 0 <= to_column < columns):
                continue
            toll = (tolls[row, column] + tolls[to_row, to_column]) / 2
            distance = distances[row, column] + _STEP_LENGTHS[step] * cell * (1 + toll)
            if distance >= distances[to_row, to_column] or not free[to_row, to_column]:
                continue
            # A knight's move passes over two cells; for other steps these are its own ends.
            half_up, half_right = int(up / 2), int(right / 2)
            if free[row + half_up, column + half_right] and free[to_row - half_up, to_column - half_right]:
                distances[to_row, to_column] = distance
                if not queued[to_row, to_column]:
                    queued[to_row, to_column], queue[tail] = True, to_row << 16 | to_column
                    tail = tail + 1 if tail + 1 < len(queue) else 0


@kernel
def walking_distance(distances: Floats, cell: float, x: float, y: float) -> float:
    """From any point, by way of the best of the four cells around it."""
    best = math.inf
    first_row, first_column = max(int(y / cell - 0.5), 0), max(int(x / cell - 0.5), 0)
    for row in range(first_row, min(first_row + 2, distances.shape[0])):
        for column in range(first_column, min(first_column + 2, distances.shape[1])):
            step = length((column + 0.5) * cell - x, (row + 0.5) * cell - y)
            best = min(best, distances[row, column] + step)
    return best
