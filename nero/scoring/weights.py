"""What the sliders ask for in a level: which of them are in force, and how much the goal weighs."""

import numpy as np

from nero.arena.level import Level
from nero.arena.rulebook import rules_named
from nero.jit import Floats
from nero.scoring.bearings import bearings_on
from nero.scoring.rewards import CLOSE_ENOUGH, COMPONENTS, shunned_zones

GOAL_WEIGHT = 0.7  # At the top of its slider, against all the other sliders together.
_NO_AIM = {"meet_goal", "avoid_spinning", "spare_friends"}  # These send a robot nowhere else.


def sliders_in_force(level: Level) -> dict[str, float]:
    """A slider counts as zero when the level has nothing for it to act on, and so does a goal at rest."""
    sliders = _acting(level)
    if level.goal is None or goal_dispute(level) is not None:
        sliders["meet_goal"] = 0.0
    return sliders


def weights_for(level: Level) -> Floats:
    """In the order of COMPONENTS."""
    sliders = sliders_in_force(level)
    others = sum(abs(value) for name, value in sliders.items() if name != "meet_goal")
    sliders["meet_goal"] *= GOAL_WEIGHT * (others or 1.0)
    return np.array(list(sliders.values()), dtype=np.float64)


def goal_dispute(level: Level) -> str | None:
    """The name of a slider that asks for something else than the goal does. The goal then gives way.

    That is a slider which works against the goal, or any slider if none works for it. One with a
    condition may be for another part of the task, so it is never taken to work against the goal.
    """
    sliders = {name: value for name, value in _acting(level).items() if value and name not in _NO_AIM}
    if level.goal is None or not sliders:
        return None
    band = CLOSE_ENOUGH * rules_named(level.rules).robot_radius
    rewards = level.rewards
    votes = [
        (name, name in rewards.conditions or helps(level.goal, rewards, band))
        for name, _, helps, _ in bearings_on(level.goal)
        if helps and name in sliders
    ]
    for name, _ in votes:
        if (name, True) not in votes:
            return name
    no_aim = [f"{colour}_zone" for colour in shunned_zones(level)]
    return None if votes else next((name for name in sliders if name not in no_aim), None)


def _acting(level: Level) -> dict[str, float]:
    needs = {
        "approach_flag": level.flags,
        "approach_enemy": level.enemies,
        "hit_target": level.enemies,
        "avoid_fire": level.has_guns or level.friendly_fire,
        "spare_friends": level.friendly_fire,
        "green_zone": level.zones_of("green"),
        "red_zone": level.zones_of("red"),
    }
    return {
        part.name: getattr(level.rewards, part.name) * bool(needs.get(part.name, True)) for part in COMPONENTS
    }
