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


def way_to_walk(level: Level, places: Sequence[Point]) -> float:
    """From the factory to the nearest of the places, or inf. It errs on the short side."""
    straight = min(math.dist(level.factory_centre, place) for place in places)
    if not level.walls:
        return straight
    rules = rules_named(level.rules)
    terrain, cell = make_terrain(level, rules.ray_reach), path_cell(level.size, rules.robot_radius)
    shape = math.ceil(level.size[1] / cell), math.ceil(level.size[0] / cell)
    walks, targets = np.empty(shape), np.array(places, dtype=np.float64)
    spread_distances(walks, free_cells(terrain.walls, *shape, cell), np.zeros(shape), terrain, targets, cell)
    x, y = map(float, level.factory_centre)
    return max(straight, walking_distance(walks, cell, x, y) - 4 * cell)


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
