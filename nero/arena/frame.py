"""A frame: all that drawing needs of one tick, as plain data. The level supplies what does not move."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from nero.jit import Records  # Read by kernels.

TICKS_PER_SECOND = 30
LONG_AGO = 255  # Ages in ticks stop counting here.


class Kind(IntEnum):
    ROBOT = 0  # Has a brain, or a player at the keys.
    TARGET = 1
    TURRET = 2
    ROVER = 3


FIGURE = np.dtype(
    [
        ("x", np.float32),
        ("y", np.float32),
        ("heading", np.float32),  # Radians, anticlockwise from +x.
        ("kind", np.uint8),
        ("chassis", np.uint8),  # Its row in the rules' table.
        ("side", np.uint8),  # Trainees are side 0 and their enemies side 1.
        ("group", np.uint16),  # A trainee's species, or a fighter's platoon.
        ("active", np.bool_),  # False once destroyed or off the field; x and y keep its last place.
        ("health", np.uint8),  # Its chassis' `hit_points` when whole.
        ("life", np.uint16),  # Changes when the robot starts again somewhere else: do not interpolate.
        ("shot_age", np.uint8),  # Ticks since it fired.
        ("shot_x", np.float32),  # Where that shot ended.
        ("shot_y", np.float32),
        ("shot_hit", np.bool_),  # Whether it ended in a robot.
        ("hurt_age", np.uint8),  # Ticks since it was hit.
        ("arrival_age", np.uint8),  # Ticks since it met the goal and left the field.
        ("arrival_x", np.float32),  # Where it did.
        ("arrival_y", np.float32),
    ]
)


@dataclass(frozen=True, eq=False)
class Frame:
    tick: int
    figures: Records  # One FIGURE per robot. Rows keep their meaning until enemies are added or removed.
