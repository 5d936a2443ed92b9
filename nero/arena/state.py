"""The records that the tick's kernels share. Lengths are field units, angles radians and times ticks."""

import numpy as np

from nero.arena.frame import FIGURE
from nero.jit import Records  # Read by kernels.

# Who fills in a robot's action. One that is ORDERED performs the manoeuvre which a program has set for it.
BRAIN, HUMAN, STILL, SWEEP, TRACK, PATROL, CIRCLE, CHASE, ORDERED = range(9)

FAR = 1e9  # The distance to something that is not there.
NO_TARGET = -1

_PRECISE = {"x", "y", "heading"}
ROBOT = np.dtype(
    [
        *((name, np.float64 if name in _PRECISE else FIGURE[name]) for name in FIGURE.names or ()),
        ("facing_x", np.float64),  # cos and sin of the heading.
        ("facing_y", np.float64),
        ("speed", np.float64),  # Units moved in the last tick.
        ("turning", np.float64),  # Share of the fastest turn, left positive.
        ("teleported", np.bool_),  # x and y were set by hand, and the body must follow.
        ("mass", np.float64),  # 1 for a robot with a brain.
        # From its chassis.
        ("top_speed", np.float64),
        ("top_turn", np.float64),
        ("hit_points", np.uint8),
        ("damage", np.uint8),
        ("gun_range", np.float64),
        ("spread", np.float64),
        ("leeway", np.float64),  # It can go this far before it need look for a wall in its way again.
        ("age", np.int64),  # Of this life.
        ("home_x", np.float64),  # Where its lives start.
        ("home_y", np.float64),
        ("home_size", np.float64),  # Side of the square around that; 0 for the exact spot.
        # The action record. Brains, scripts and humans all fill in these and nothing else.
        ("controller", np.uint8),
        ("drive", np.float64),  # -1 full reverse .. 1 full ahead.
        ("turn", np.float64),  # -1 right .. 1 left.
        ("fire", np.bool_),
        ("gate", np.bool_),  # Blank the friend sensors on the next tick.
        ("manoeuvring", np.bool_),  # The four above follow from the manoeuvre, unless a human drives.
        ("manoeuvre", np.uint8),
        # Brains: the row in `Networks`, and for rivals the rows to draw from at each restart.
        ("brain", np.int64),
        ("first_brain", np.int64),
        ("brain_choices", np.int64),
        ("orders", np.int64),  # It senses the flags that have this number.
        # Scripts.
        ("script", np.uint8),  # The controller to go back to when a human lets go.
        ("base_heading", np.float64),
        ("sweep", np.float64),  # Half the arc.
        ("pace", np.float64),  # The drive that a rover keeps.
        ("first_waypoint", np.int64),  # For a circle, its centre.
        ("waypoints", np.int64),
        ("waypoint", np.int64),
        # The gun.
        ("armed", np.bool_),
        ("armoured", np.bool_),  # Hits on it do not score.
        ("reload_time", np.int64),
        ("reloading", np.int64),
        ("gun_reach", np.float64),  # How far a shot would fly before a wall or its range stops it.
        ("target", np.int64),  # The row that a gun which aims itself has picked.
        # Seen at the start of this tick. Rewards and goals read them.
        ("enemy_distance", np.float64),
        ("flag_distance", np.float64),
        ("friend_distance", np.float64),  # To the centre of its side.
        ("on_target", np.bool_),
        ("exposed", np.bool_),  # Standing in an enemy's line of fire.
        ("sheltered", np.bool_),  # Low cover shields it from the nearest enemy that it sees.
        ("concealed", np.bool_),  # Hidden in brush.
        # Totals for this life.
        ("shots_fired", np.int64),
        ("hits_scored", np.int64),
        ("hits_taken", np.int64),
        ("friends_hit", np.int64),
        ("closest_enemy", np.float64),
        ("reached", np.bool_),  # Whether it has come to the place that the goal names.
        # Kept by `situation.py`, in the drills that need them.
        ("trespassed", np.bool_),  # Whether it has been in a zone that the goal forbids.
        ("signal", np.int8),  # The number of a zone's colour.
        ("zones", np.int8),  # A bit for each colour that it is in.
        ("flags_touched", np.int16),
        ("unmet", np.int16),  # A bit for each condition in use that it does not meet.
        ("stayed", np.int32),  # Ticks on end at the place that the goal names.
    ],
    align=True,
)

FLAG = np.dtype([("x", np.float64), ("y", np.float64), ("orders", np.int64)])

ARENA = np.dtype(
    [
        ("width", np.float64),
        ("height", np.float64),
        ("split", np.int64),  # Robots before this row are side 0, the rest side 1.
        ("friendly_fire", np.bool_),
        ("lethal", np.bool_),  # Whether hits do damage, as in battle.
        ("first_cover", np.int64),  # In `Terrain.walls`.
        # From the rules, and their first chassis.
        ("robot_radius", np.float64),
        ("wall_radius", np.float64),
        ("top_speed", np.float64),  # Per tick.
        ("robots_collide", np.bool_),
        ("hit_points", np.int64),
    ],
    align=True,
)


def one_record(dtype: np.dtype[np.void], **fields: object) -> Records:
    """An array of one record, which is the cheapest way to hand many numbers to a kernel."""
    record = np.zeros(1, dtype)
    for name, value in fields.items():
        record[name] = value
    return record
