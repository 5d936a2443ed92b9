"""The pymunk space, read and written in batches."""

from collections.abc import Sequence

import numpy as np
import pymunk
import pymunk.batch

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.terrain import length
from nero.jit import Floats, Records, kernel

X, Y, VELOCITY_X, VELOCITY_Y, FORCE_X, FORCE_Y = range(6)  # Columns of `Physics.bodies`.

_Fields = pymunk.batch.BodyFields
_FIELDS = _Fields.POSITION | _Fields.VELOCITY | _Fields.FORCE
_STEP = 1 / TICKS_PER_SECOND
_ANCHORED_MASS = 1e6  # Robots weigh 1.
_PARKING = -1000.0  # Bodies that are off the field wait in a row out here, where they touch nothing.


class Physics:
    def __init__(self, anchored: Sequence[bool], radius: float, speed_kept: float) -> None:
        """One circle per robot. `speed_kept` is the share of speed that a coasting body keeps per tick."""
        self._space = pymunk.Space()
        self._space.damping = speed_kept**TICKS_PER_SECOND
        self._walls: list[pymunk.Segment] = []
        circles = []
        for row, is_anchored in enumerate(anchored):
            body = pymunk.Body(_ANCHORED_MASS if is_anchored else 1.0, float("inf"))
            body.position = _PARKING, _PARKING * (row + 1)
            self._space.add(body, pymunk.Circle(body, radius))
            circles.append(body.id)
        self._circles = circles
        self._buffer = pymunk.batch.Buffer()
        self.bodies: Floats = np.empty((0, 6))

    def set_walls(self, walls: Floats, radius: float) -> None:
        self._space.remove(*self._walls)
        anchor = self._space.static_body
        self._walls = [
            pymunk.Segment(anchor, (x1, y1), (x2, y2), radius) for x1, y1, x2, y2 in walls.tolist()
        ]
        self._space.add(*self._walls)
        # The batch setter goes by position and checks nothing, so make sure of the order once.
        self._buffer.clear()
        pymunk.batch.get_space_bodies(self._space, _FIELDS | _Fields.BODY_ID, self._buffer)
        if np.frombuffer(self._buffer.int_buf(), np.uintp)[: len(self._circles)].tolist() != self._circles:
            raise RuntimeError("pymunk lists bodies in an order that NERO does not expect")
        # A view of pymunk's own buffer, which stays put because every later read has the same length.
        self.bodies = np.frombuffer(self._buffer.float_buf()).reshape(-1, 6)

    def step(self) -> None:
        """Write `bodies`, advance one tick and read them back."""
        pymunk.batch.set_space_bodies(self._space, _FIELDS, self._buffer)
        self._space.step(_STEP)
        self._buffer.clear()
        pymunk.batch.get_space_bodies(self._space, _FIELDS, self._buffer)


@kernel
def place_bodies(robots: Records, bodies: Floats) -> None:
    """Before a step: move the bodies of robots that restarted or left the field."""
    for i in range(len(robots)):
        robot = robots[i]
        if robot.teleported:
            robot.teleported = False
            bodies[i, X] = robot.x if robot.active else _PARKING
            bodies[i, Y] = robot.y if robot.active else _PARKING * (i + 1)
            bodies[i, VELOCITY_X] = bodies[i, VELOCITY_Y] = 0.0


@kernel
def follow_bodies(robots: Records, bodies: Floats, width: float, height: float) -> None:
    """After a step: copy the new positions."""
    for i in range(len(robots)):
        robot = robots[i]
        if robot.active:
            # A wall dropped on a robot beside the boundary could otherwise squeeze it out of the field.
            x = bodies[i, X] = min(max(bodies[i, X], 0.1), width - 0.1)
            y = bodies[i, Y] = min(max(bodies[i, Y], 0.1), height - 0.1)
            robot.speed = length(x - robot.x, y - robot.y)
            robot.x, robot.y = x, y
