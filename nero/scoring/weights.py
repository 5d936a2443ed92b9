"""What the sliders ask for in a level: which of them are in force, and how much the goal weighs."""

from collections.abc import Iterator

import numpy as np

from nero.arena.level import Goal, Level, Rewards
from nero.arena.rulebook import rules_named
from nero.jit import Floats
from nero.scoring.rewards import CLOSE_ENOUGH, COMPONENTS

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

    That is a slider which works against the goal, or any slider if none works for it.
    """
    sliders = {name: value for name, value in _acting(level).items() if value and name not in _NO_AIM}
    if level.goal is None or not sliders:
        return None
    band = CLOSE_ENOUGH * rules_named(level.rules).robot_radius
    votes = [(name, agrees) for name, agrees in _votes(level.goal, level.rewards, band) if name in sliders]
    for name, _ in votes:
        if (name, True) not in votes:
            return name
    return None if votes else next(iter(sliders))


def _acting(level: Level) -> dict[str, float]:
    needs = {
        "approach_flag": level.flags,
        "approach_enemy": level.enemies,
        "hit_target": level.enemies,
        "avoid_fire": level.has_guns or level.friendly_fire,
        "spare_friends": level.friendly_fire,
    }
    return {
        part.name: getattr(level.rewards, part.name) * bool(needs.get(part.name, True)) for part in COMPONENTS
    }


def _votes(goal: Goal, rewards: Rewards, band: float) -> Iterator[tuple[str, bool]]:
    """For each condition of the goal, the sliders that bear on it, and whether each is set to help."""
    if goal.reach:
        name = f"approach_{goal.reach}"
        near = getattr(rewards, f"{goal.reach}_distance") <= goal.within + band
        yield name, getattr(rewards, name) > 0 and near
    if goal.hits:
        yield "hit_target", rewards.hit_target > 0
    if goal.together:
        yield "stick_together", rewards.stick_together > 0 and rewards.friend_distance <= goal.together
    if goal.max_hits_taken is not None:
        yield "avoid_fire", rewards.avoid_fire > 0
    if goal.reach == "enemy":
        return
    # Between coming into range and keeping out of harm, either way of Approach enemy can be a help.
    if goal.hits:
        yield "approach_enemy", rewards.approach_enemy > 0
    if goal.keep_away or goal.max_hits_taken is not None:
        yield (
            "approach_enemy",
            rewards.approach_enemy < 0 or rewards.enemy_distance >= (goal.keep_away or np.inf),
        )
