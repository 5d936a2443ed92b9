"""Classic walls are boxes with square ends. A wall of no length is a tree trunk, which stops only robots."""

from nero.arena.terrain import length
from nero.jit import Floats, Record, kernel

TRUNK_RADIUS = 0.5
_PARALLEL = 1e-12  # Stands in for a ray's speed of zero along an axis, which would give 0 / 0.


@kernel
def _wall_axes(walls: Floats, wall: int, x: float, y: float) -> tuple[float, float, float, float, float]:
    """A wall's direction and half its length, and where a point lies along and across it from its middle."""
    run, rise = walls[wall, 2] - walls[wall, 0], walls[wall, 3] - walls[wall, 1]
    size = length(run, rise)
    cos, sin = (run / size, rise / size) if size else (1.0, 0.0)
    x, y = x - walls[wall, 0] - run / 2, y - walls[wall, 1] - rise / 2
    return cos, sin, size / 2, x * cos + y * sin, y * cos - x * sin


@kernel
def _crossing(start: float, speed: float, half: float) -> tuple[float, float]:
    """When a moving point enters and leaves -half..half."""
    slowness = 1 / (speed if speed else _PARALLEL)
    middle, spread = -start * slowness, half * abs(slowness)
    return middle - spread, middle + spread


@kernel
def free_run(
    arena: Record, walls: Floats, first: int, last: int, robot: Record, dx: float, dy: float
) -> float:
    """The share of the way from a robot along (dx, dy) that is clear of a range of walls."""
    share = 1.0
    for wall in range(first, last):
        cos, sin, half, along, across = _wall_axes(walls, wall, robot.x, robot.y)
        enters_length, leaves_length = _crossing(along, dx * cos + dy * sin, half)
        enters_width, leaves_width = _crossing(across, dy * cos - dx * sin, arena.wall_radius)
        enters = max(enters_length, enters_width, 0.0)
        if half and enters <= min(leaves_length, leaves_width):
            share = min(share, enters)
    return share


@kernel
def slide(arena: Record, walls: Floats, x: float, y: float) -> tuple[float, float]:
    """Push a robot's centre straight out of the walls that it overlaps, so that it slides along them."""
    radius = arena.robot_radius
    for wall in range(len(walls)):
        reach = radius + arena.wall_radius
        if (
            x + reach < min(walls[wall, 0], walls[wall, 2])
            or x - reach > max(walls[wall, 0], walls[wall, 2])
            or y + reach < min(walls[wall, 1], walls[wall, 3])
            or y - reach > max(walls[wall, 1], walls[wall, 3])
        ):
            continue
        cos, sin, half, along, across = _wall_axes(walls, wall, x, y)
        half, thickness = (half, arena.wall_radius) if half else (TRUNK_RADIUS, TRUNK_RADIUS)
        out_along = along - min(max(along, -half), half)
        out_across = across - min(max(across, -thickness), thickness)
        gap = length(out_along, out_across)
        if gap == 0:  # The wall was built on top of it.
            out_across = gap = _PARALLEL
        if gap < radius:
            push = (radius - gap) / gap
            x += (out_along * cos - out_across * sin) * push
            y += (out_along * sin + out_across * cos) * push
    edge = radius + arena.wall_radius  # A wall beside the boundary could otherwise squeeze it out.
    return min(max(x, edge), arena.width - edge), min(max(y, edge), arena.height - edge)
