"""Detours: where Avoid fire is up, the way to a target goes round the ground that turrets sweep.

Measured along the shortest way, a swerve would cost progress seconds before it spared any fire, and the
brain that tried it would be replaced first.
"""

import math
from typing import NamedTuple

from nero.arena.level import Level
from nero.arena.motion import wrap
from nero.arena.patterns import wiring_for
from nero.arena.sensors import EXPOSURE_SLOPE, EXPOSURE_WIDTH
from nero.arena.state import SWEEP
from nero.arena.terrain import Terrain, cells_across, in_sight, length
from nero.evolution.wiring import Wiring
from nero.jit import Floats, Records, kernel

TOLL = 3.0  # A unit of swept ground counts as this many more.
BERTH = 2.5  # The margin round a turret's arc, in widths of a line of fire.
# The least deviation that Avoid fire is divided by. Once most of a team keeps out of fire, the true one is so
# small that a moment's exposure would outweigh arriving, and staying at home would win.
LEAST_FIRE_SPREAD = 0.07


class Detours(NamedTuple):
    to_flags: bool = False
    to_enemies: bool = False


def detours_in(level: Level) -> Detours:
    """A toll would distort a preferred distance, or a retreat, so those are measured without it."""
    rewards = level.rewards
    swept = any(
        enemy.kind == "turret" and enemy.armed and enemy.sweep != "tracking" for enemy in level.enemies
    )
    if not swept or rewards.avoid_fire <= 0:
        return Detours()
    return Detours(
        bool(level.flags) and rewards.approach_flag > 0 and not rewards.flag_distance,
        rewards.approach_enemy > 0 and not rewards.enemy_distance,
    )


def drill_wiring(level: Level) -> Wiring:
    """Passing a gun on one side is most of a detour to a flag. It is no help in reaching the gun."""
    return wiring_for(level, veering=detours_in(level).to_flags)


@kernel
def mark_tolls(tolls: Floats, cell: float, robots: Records, gun_range: float, terrain: Terrain) -> None:
    """Set the cells of a grid that a sweeping turret covers."""
    rows, columns = tolls.shape
    for turret in robots:
        if not (turret.armed and turret.script == SWEEP):
            continue
        for row in cells_across(turret.y, turret.y, gun_range, cell, rows):
            for column in cells_across(turret.x, turret.x, gun_range, cell, columns):
                x, y = (column + 0.5) * cell, (row + 0.5) * cell
                distance = length(x - turret.x, y - turret.y)
                bearing = wrap(math.atan2(y - turret.y, x - turret.x) - turret.base_heading)
                margin = BERTH * (EXPOSURE_WIDTH + EXPOSURE_SLOPE * distance)
                covered = distance <= gun_range and (abs(bearing) - turret.sweep) * distance < margin
                if covered and in_sight(terrain, turret.x, turret.y, x, y):
                    tolls[row, column] = TOLL
