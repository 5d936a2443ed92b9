"""Ground that the player wants robots to keep off. Progress is measured along the way round it.

Measured along the shortest way, a swerve would cost progress seconds before it spared any harm.
"""

import math
from typing import NamedTuple

import numpy as np

from nero.arena.level import Level, Zone
from nero.arena.motion import wrap
from nero.arena.sensors import EXPOSURE_SLOPE, EXPOSURE_WIDTH
from nero.arena.situation import COLOURS
from nero.arena.terrain import Terrain, cells_across, clear_shot, length
from nero.jit import Floats, Records, kernel
from nero.scoring.weights import sliders_in_force

TOLL = 3.0  # A unit of such ground counts as this many more.
BERTH = 2.5  # The margin round a gun's arc, in widths of a line of fire.
ELBOW_ROOM = 1.25  # Times the distance that the goal says to keep, or a zone's radius.


class Hazards(NamedTuple):
    gunfire: bool
    keep_away: float
    zones: frozenset[str] = frozenset()  # Colours.


def hazards_in(level: Level) -> Hazards:
    sliders, goal = sliders_in_force(level), level.goal
    sliders |= dict.fromkeys(level.rewards.conditions, 0.0)  # Such ground is unwanted only at times.
    gunfire, zones = sliders["avoid_fire"] > 0, {c for c in COLOURS if sliders[f"{c}_zone"] < 0}
    if goal is None or not sliders["meet_goal"]:
        return Hazards(gunfire, 0.0, frozenset(zones))
    zones |= {goal.keep_out} if goal.keep_out else set()
    return Hazards(gunfire or goal.max_hits_taken is not None, goal.keep_away or 0.0, frozenset(zones))


def mark_zones(tolls: Floats, cell: float, zones: list[Zone]) -> None:
    ys, xs = ((np.arange(count) + 0.5) * cell for count in tolls.shape)
    for zone in zones:
        tolls[np.hypot(xs - zone.at[0], ys[:, None] - zone.at[1]) < ELBOW_ROOM * zone.radius + cell] = TOLL


@kernel
def mark_tolls(
    tolls: Floats, cell: float, posts: Records, gun_range: float, keep_away: float, terrain: Terrain
) -> None:
    """Set the cells of a grid that are too near enemies which stay put, or under their guns."""
    rows, columns = tolls.shape
    for post in posts:
        arc = post.sweep or math.pi
        for row in cells_across(post.y, post.y, max(gun_range, ELBOW_ROOM * keep_away), cell, rows):
            for column in cells_across(post.x, post.x, max(gun_range, ELBOW_ROOM * keep_away), cell, columns):
                x, y = (column + 0.5) * cell, (row + 0.5) * cell
                distance = length(x - post.x, y - post.y)
                bearing = wrap(math.atan2(y - post.y, x - post.x) - post.base_heading)
                margin = BERTH * (EXPOSURE_WIDTH + EXPOSURE_SLOPE * distance)
                covered = post.armed and distance < gun_range and (abs(bearing) - arc) * distance < margin
                if distance < ELBOW_ROOM * keep_away or (
                    covered and clear_shot(terrain, post.x, post.y, x, y)
                ):
                    tolls[row, column] = TOLL
