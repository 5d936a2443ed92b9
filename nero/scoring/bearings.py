"""Which sliders bear on each condition of a goal: when the goal rests, and what draws attention."""

import math
from collections.abc import Callable
from typing import NamedTuple

from nero.arena.level import Goal, Rewards


class Bearing(NamedTuple):
    slider: str
    asked: Callable[[Goal], object]  # Whether the goal has this condition.
    # (goal, rewards, how far from a preferred distance is close enough): whether the slider is set to help.
    helps: Callable[[Goal, Rewards, float], bool] | None
    draws_attention: bool = True  # To the slider's sensors, even while it is at zero.


BEARINGS = (
    Bearing(
        "approach_flag",
        lambda goal: goal.reach == "flag" or goal.when == "after_flag",
        lambda goal, set_, band: set_.approach_flag > 0 and set_.flag_distance <= goal.within + band,
    ),
    Bearing(
        "approach_enemy",
        lambda goal: goal.reach == "enemy",
        lambda goal, set_, band: set_.approach_enemy > 0 and set_.enemy_distance <= goal.within + band,
    ),
    Bearing("green_zone", lambda goal: "green" in goal.zones, lambda _, set_, __: set_.green_zone > 0),
    Bearing("red_zone", lambda goal: "red" in goal.zones, lambda _, set_, __: set_.red_zone > 0),
    Bearing("green_zone", lambda goal: goal.keep_out == "green", lambda _, set_, __: set_.green_zone < 0),
    Bearing("red_zone", lambda goal: goal.keep_out == "red", lambda _, set_, __: set_.red_zone < 0),
    Bearing("hit_target", lambda goal: goal.hits, lambda _, set_, __: set_.hit_target > 0),
    Bearing(
        "stick_together",
        lambda goal: goal.together,
        lambda goal, set_, _: set_.stick_together > 0 and set_.friend_distance <= (goal.together or 0),
    ),
    Bearing(
        "avoid_fire", lambda goal: goal.max_hits_taken is not None, lambda _, set_, __: set_.avoid_fire > 0
    ),
    Bearing("avoid_fire", lambda goal: goal.keep_away, None),
    # Between coming into range and keeping out of harm, either way of Approach enemy can be a help.
    Bearing(
        "approach_enemy",
        lambda goal: goal.reach != "enemy" and goal.hits,
        lambda _, set_, __: set_.approach_enemy > 0,
        draws_attention=False,
    ),
    Bearing(
        "approach_enemy",
        lambda goal: goal.reach != "enemy" and (goal.keep_away or goal.max_hits_taken is not None),
        lambda goal, set_, _: set_.approach_enemy < 0 or set_.enemy_distance >= (goal.keep_away or math.inf),
        draws_attention=False,
    ),
)


def bearings_on(goal: Goal) -> list[Bearing]:
    return [bearing for bearing in BEARINGS if bearing.asked(goal)]
