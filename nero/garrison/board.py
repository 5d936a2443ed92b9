"""The board: a hexagon of hexagonal cells, and what a piece on it senses of another.

A cell is one number, q * SPAN + r of its axial coordinates, so that a step is an addition and the way from
one cell to another is a difference.
"""

import math

import numpy as np

from nero.jit import Floats, Ints, kernel

RADIUS = 10  # Cells from the middle to a corner.
SPAN = 4 * RADIUS + 1  # Leaves room for the difference of any two cells.
MIDDLE = SPAN**2 // 2
DIRECTIONS = 6
STEPS = np.array([SPAN, 1, 1 - SPAN, -SPAN, -1, SPAN - 1])  # East first, and then anticlockwise.

_Q, _R = np.array(np.divmod(np.arange(SPAN**2), SPAN)) - SPAN // 2
PLACES: Floats = np.column_stack((_Q + _R / 2, _R * math.sqrt(0.75)))  # In cell widths from the middle.
DISTANCES: Ints = (abs(_Q) + abs(_R) + abs(_Q + _R)) // 2  # Steps from the middle.
ON_BOARD = DISTANCES <= RADIUS
CELLS = np.flatnonzero(ON_BOARD)

# Each direction is the middle of a sector. A cell on the line between two counts half in each.
_SIXTHS = np.arctan2(PLACES[:, 1], PLACES[:, 0]) * DIRECTIONS / math.tau
_SECTORS = np.rint(_SIXTHS[:, None] + (-1e-6, 1e-6)).astype(np.int64) % DIRECTIONS
_HALF_NEARNESS = 0.5 * (DISTANCES > 0) / np.maximum(DISTANCES, 1)


@kernel
def add_to_sectors(sectors: Floats, viewer: int, cell: int, weight: float) -> None:
    """Add `weight` / distance to the sector in which the viewer sees a cell."""
    way = MIDDLE + cell - viewer
    sectors[_SECTORS[way, 0]] += weight * _HALF_NEARNESS[way]
    sectors[_SECTORS[way, 1]] += weight * _HALF_NEARNESS[way]


def direction_to(start: int, end: int) -> int:
    return int(np.linalg.norm(PLACES[start + STEPS] - PLACES[end], axis=1).argmin())
