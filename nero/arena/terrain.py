"""Walls as arrays, and the geometry of rays against them. Rays see a wall as its centre line.

Low cover is a wall to everything but a shot.
"""

import math
from typing import NamedTuple

import numpy as np

from nero.arena.level import Level
from nero.jit import Bools, Floats, Ints, allocating_kernel, boolean, kernel

BOUNDARY_WALLS = 4
SMALLEST_CELL, MAX_CELLS_ACROSS = 5.0, 48


class Terrain(NamedTuple):
    walls: Floats  # (walls, 4): x and y of each end. The boundary comes first, and low cover last.
    nearby: Floats  # For each cell of a grid in turn, copies of the walls within `reach` of any point in it.
    starts: (
        Ints  # (rows, columns + 1, 2): where each cell's walls start in `nearby`, and where its cover does.
    )
    brush: Floats  # (patches, 3): x, y and radius.
    cells_per_unit: float
    reach: float


def segments_of(level: Level) -> Floats:
    """As `Terrain.walls`."""
    width, height = level.size
    corners = [(0, 0), (width, 0), (width, height), (0, height)]
    ends = [(*corners[i - 1], *corners[i]) for i in range(BOUNDARY_WALLS)]
    return np.array(ends + [(*wall.start, *wall.end) for wall in level.walls + level.cover], dtype=np.float64)


def brush_of(level: Level) -> Floats:
    return np.array([(*patch.at, patch.radius) for patch in level.brush], np.float64).reshape(-1, 3)


def make_terrain(level: Level, sensor_reach: float) -> Terrain:
    (width, height), walls = level.size, segments_of(level)
    cell = max(SMALLEST_CELL, max(level.size) / MAX_CELLS_ACROSS)
    rows, columns = math.ceil(height / cell), math.ceil(width / cell)
    near = walls_within(walls, rows, columns, cell, sensor_reach + cell * math.sqrt(0.5))
    found, cells = np.flatnonzero(near), np.arange(rows)[:, None] * columns + np.arange(columns + 1)
    starts = np.searchsorted(found, cells[..., None] * len(walls) + (0, len(walls) - len(level.cover)))
    nearby = walls[found % len(walls)]
    return Terrain(walls, nearby, starts.astype(np.int64), brush_of(level), 1 / cell, float(sensor_reach))


@allocating_kernel
def walls_within(walls: Floats, rows: int, columns: int, cell: float, reach: float) -> Bools:
    """(rows, columns, walls): whether each wall is within `reach` of each cell's centre."""
    near = np.zeros((rows, columns, len(walls)), np.bool_)
    for wall in range(len(walls)):
        for row in cells_across(walls[wall, 1], walls[wall, 3], reach, cell, rows):
            for column in cells_across(walls[wall, 0], walls[wall, 2], reach, cell, columns):
                x, y = (column + 0.5) * cell, (row + 0.5) * cell
                near[row, column, wall] = wall_distance(walls, wall, x, y) <= reach
    return near


@kernel
def cells_across(start: float, end: float, margin: float, cell: float, cells: int) -> range:
    """The rows, or columns, of a grid that lie within `margin` of the span between two coordinates."""
    low, high = min(start, end) - margin, max(start, end) + margin
    return range(max(int(low / cell), 0), min(int(high / cell) + 1, cells))


@kernel
def wall_distance(walls: Floats, wall: int, x: float, y: float) -> float:
    return length(*wall_offset(walls, wall, x, y))


@kernel
def wall_offset(walls: Floats, wall: int, x: float, y: float) -> tuple[float, float]:
    """Of a point, from the nearest point of a wall."""
    along_x, along_y = walls[wall, 2] - walls[wall, 0], walls[wall, 3] - walls[wall, 1]
    x, y = x - walls[wall, 0], y - walls[wall, 1]
    share = min(max((x * along_x + y * along_y) / max(along_x**2 + along_y**2, 1e-12), 0.0), 1.0)
    return x - share * along_x, y - share * along_y


@kernel
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)  # Several times faster than hypot.


@kernel
def _cell_range(terrain: Terrain, x: float, y: float) -> tuple[int, int, int]:
    """In `Terrain.nearby`: where the walls near a point start, where the cover does, and where both end."""
    starts = terrain.starts
    row = min(max(int(y * terrain.cells_per_unit), 0), starts.shape[0] - 1)
    column = min(max(int(x * terrain.cells_per_unit), 0), starts.shape[1] - 2)
    return starts[row, column, 0], starts[row, column, 1], starts[row, column + 1, 0]


@kernel
def walls_near(terrain: Terrain, x: float, y: float) -> tuple[int, int]:
    start, _, end = _cell_range(terrain, x, y)
    return start, end


@kernel
def cover_near(terrain: Terrain, x: float, y: float) -> tuple[int, int]:
    _, start, end = _cell_range(terrain, x, y)
    return start, end


@kernel
def room_around(terrain: Terrain, x: float, y: float) -> float:
    """The distance from a point to the nearest wall, up to `Terrain.reach`."""
    room = terrain.reach
    start, end = walls_near(terrain, x, y)
    for wall in range(start, end):
        room = min(room, wall_distance(terrain.nearby, wall, x, y))
    return room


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
def clear_run(
    terrain: Terrain, x: float, y: float, dx: float, dy: float, limit: float, over_cover: bool
) -> float:
    """`clear_distance` from a point on the field, looking only at the walls near each piece of the way."""
    pieces, step = 1, limit
    if limit**2 * (dx * dx + dy * dy) > (2 * terrain.reach + 1e-9) ** 2:  # Seldom, for guns.
        pieces = math.ceil(limit * length(dx, dy) / (2 * terrain.reach))
        step = limit / pieces
    for piece in range(pieces):
        middle = (piece + 0.5) * step
        start, cover, end = _cell_range(terrain, x + dx * middle, y + dy * middle)
        limit = clear_distance(terrain.nearby[start : cover if over_cover else end], x, y, dx, dy, limit)
        if limit <= middle + step / 2:
            break
    return limit


@kernel
def in_sight(terrain: Terrain, x1: float, y1: float, x2: float, y2: float) -> bool:
    """Whether nothing lies between two points, not even cover."""
    return clear_run(terrain, x1, y1, x2 - x1, y2 - y1, 1.0, boolean(False)) == 1


@kernel
def shot_run(terrain: Terrain, x: float, y: float, dx: float, dy: float, limit: float) -> float:
    return clear_run(terrain, x, y, dx, dy, limit, boolean(True))


@kernel
def clear_shot(terrain: Terrain, x1: float, y1: float, x2: float, y2: float) -> bool:
    return shot_run(terrain, x1, y1, x2 - x1, y2 - y1, 1.0) == 1


@kernel
def has_passage(terrain: Terrain, x1: float, y1: float, x2: float, y2: float, clearance: float) -> bool:
    """Whether the line from 1 to 2 crosses no wall, and slips through no gap too narrow for a robot.

    A wall's end that is already within `clearance` of 1 is in the way only if the line draws nearer to it.
    """
    if not in_sight(terrain, x1, y1, x2, y2):
        return False
    dx, dy, walls = x2 - x1, y2 - y1, terrain.walls
    squared = dx * dx + dy * dy
    for wall in range(BOUNDARY_WALLS, len(walls)):
        for end in (0, 2):
            x, y = walls[wall, end] - x1, walls[wall, end + 1] - y1
            if 0 < x * dx + y * dy < squared and (x * dy - y * dx) ** 2 < clearance**2 * squared:
                return False
    return True
