"""The pymunk space, read and written in batches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pymunk
import pymunk.batch

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.terrain import Terrain, in_sight, length, room_around
from nero.jit import Bools, Floats, Record, Records, kernel

X, Y, VELOCITY_X, VELOCITY_Y = range(4)  # Columns of `Bodies.motion`.

_Fields = pymunk.batch.BodyFields
_MOTION, _FORCE = _Fields.POSITION | _Fields.VELOCITY, _Fields.FORCE
_STEP = 1 / TICKS_PER_SECOND
_EDGE = 0.1  # The nearest that a robot's centre comes to the boundary.
_PARKING = -1000.0  # Bodies that are off the field wait in a row out here, where they touch nothing.


class Bodies(NamedTuple):
    """A row for each robot."""

    motion: Floats
    forces: Floats  # x and y, for the next step.
    moved: Bools  # Its motion was changed here, and pymunk has yet to be told.


class Physics:
    def __init__(self, masses: Sequence[float], radius: float, speed_kept: float) -> None:
        """One circle per robot. `speed_kept` is the share of speed that a coasting body keeps per tick."""
        self._space = pymunk.Space()
        self._space.solver_mode = pymunk.SolverMode.BASELINE  # The others depend on the processor.
        self._space.damping = speed_kept**TICKS_PER_SECOND
        self._walls: dict[tuple[float, ...], pymunk.Segment] = {}  # By their ends.
        self._circles = [pymunk.Body(mass, float("inf")) for mass in masses]
        for row, body in enumerate(self._circles):
            body.position = _PARKING, _PARKING * (row + 1)
            self._space.add(body, pymunk.Circle(body, radius))
        self._motion, self._forces = pymunk.batch.Buffer(), pymunk.batch.Buffer()
        self._moved = bytearray(len(masses))  # Far quicker to search than an array.
        self.bodies: Bodies

    def set_walls(self, walls: Floats, radius: float) -> None:
        """Call before the first step. Walls that stay are left alone, so that dragging one is quick."""
        self._tell_of_moves()
        wanted = dict.fromkeys(map(tuple, walls.tolist()))
        self._space.remove(*(self._walls.pop(ends) for ends in list(self._walls) if ends not in wanted))
        for ends in wanted:
            if ends not in self._walls:
                x1, y1, x2, y2 = ends
                self._walls[ends] = pymunk.Segment(self._space.static_body, (x1, y1), (x2, y2), radius)
                self._space.add(self._walls[ends])
        self._read(self._motion, _MOTION)
        self._read(self._forces, _FORCE | _Fields.BODY_ID)
        # The batch setter goes by position and checks nothing, so make sure of the order once.
        order = np.frombuffer(self._forces.int_buf(), np.uintp).tolist()
        if order[: len(self._circles)] != [body.id for body in self._circles]:
            raise RuntimeError("pymunk lists bodies in an order that NERO does not expect")
        # Views of pymunk's own buffers, which stay put because every later read has the same length.
        motion, forces = np.frombuffer(self._motion.float_buf()), np.frombuffer(self._forces.float_buf())
        self.bodies = Bodies(
            motion.reshape(-1, 4), forces.reshape(-1, 2), np.frombuffer(self._moved, np.bool_)
        )

    def step(self) -> None:
        """Apply `bodies`, advance one tick and read their motion back."""
        if True in self._moved:
            self._tell_of_moves()
        pymunk.batch.set_space_bodies(self._space, _FORCE, self._forces)
        self._space.step(_STEP)
        self._read(self._motion, _MOTION)

    def _tell_of_moves(self) -> None:
        """Few are moved in a tick, and setting all in a batch would make pymunk walk all their contacts."""
        while (row := self._moved.find(True)) >= 0:
            x, y, velocity_x, velocity_y = self.bodies.motion[row].tolist()
            body, self._moved[row] = self._circles[row], False
            body.position, body.velocity = (x, y), (velocity_x, velocity_y)

    def _read(self, buffer: pymunk.batch.Buffer, fields: pymunk.batch.BodyFields) -> None:
        buffer.clear()
        pymunk.batch.get_space_bodies(self._space, fields, buffer)


@kernel
def place_bodies(robots: Records, bodies: Bodies) -> None:
    """Before a step: move the bodies of robots that restarted or left the field."""
    motion = bodies.motion
    for i in range(len(robots)):
        robot = robots[i]
        if robot.teleported:
            robot.teleported, robot.leeway, bodies.moved[i] = False, 0.0, True
            motion[i, X] = robot.x if robot.active else _PARKING
            motion[i, Y] = robot.y if robot.active else _PARKING * (i + 1)
            motion[i, VELOCITY_X] = motion[i, VELOCITY_Y] = 0.0


@kernel
def follow_bodies(arena: Record, robots: Records, bodies: Bodies, terrain: Terrain) -> None:
    """After a step: copy the new positions, unless a wall is in the way.

    pymunk's walls hold against any crowd that drives at them, but not against what cannot give way: a rover
    that pins a robot, or more robots than a pen has room for.
    """
    motion = bodies.motion
    for i in range(len(robots)):
        robot = robots[i]
        if robot.active:
            # A wall dropped on a robot beside the boundary could otherwise squeeze it out of the field.
            x = min(max(motion[i, X], _EDGE), arena.width - _EDGE)
            y = min(max(motion[i, Y], _EDGE), arena.height - _EDGE)
            robot.speed = length(x - robot.x, y - robot.y)
            robot.leeway -= robot.speed
            if robot.leeway <= 0:
                robot.leeway = room_around(terrain, x, y)
                if robot.leeway == 0 or not in_sight(terrain, robot.x, robot.y, x, y):
                    x, y, robot.speed, robot.leeway = robot.x, robot.y, 0.0, 0.0
                    motion[i, VELOCITY_X] = motion[i, VELOCITY_Y] = 0.0
            if x != motion[i, X] or y != motion[i, Y]:
                motion[i, X], motion[i, Y], bodies.moved[i] = x, y, True
            robot.x, robot.y = x, y
