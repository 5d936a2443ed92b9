"""Why a set-up cannot teach what it asks, in words for the player."""

import math
from collections.abc import Collection, Iterator

from nero.arena.level import Goal, Level
from nero.arena.rulebook import rules_named
from nero.scoring.paths import can_walk_to
from nero.scoring.rewards import COMPONENTS
from nero.scoring.weights import goal_dispute, sliders_in_force

EVERYTHING = frozenset({"field", "goal"})  # What a mission may keep the player from changing.
_NO_ENEMY = "there is no enemy", "place a target on the field"
_LACKS = {
    "approach_flag": ("there is no flag", "place one on the field"),
    "approach_enemy": _NO_ENEMY,
    "hit_target": _NO_ENEMY,
    "avoid_fire": ("nothing shoots", "place a turret or a rover"),
    "spare_friends": ("friendly fire is off", "turn it on"),
    "green_zone": ("there is no green zone", "draw one on the field"),
    "red_zone": ("there is no red zone", "draw one on the field"),
}


def hints(level: Level, may: Collection[str] = EVERYTHING) -> list[str]:
    """The gravest first, advising only what the player `may` change. Empty if nothing is evidently wrong."""
    return [*_reward_hints(level, may), *(_goal_hints(level, level.goal, may) if level.goal else ())]


def _advice(may: Collection[str], otherwise: str = "", **remedies: str) -> str:
    """A sentence, with its leading space, of the remedies that are allowed. Keys name what each needs."""
    text = ", or ".join(remedy for need, remedy in remedies.items() if need in may) or otherwise
    return text and f" {text[0].upper()}{text[1:]}."


def _reward_hints(level: Level, may: Collection[str]) -> Iterator[str]:
    in_force = sliders_in_force(level)
    idle = [part for part in COMPONENTS if getattr(level.rewards, part.name) and not in_force[part.name]]
    for part in idle:
        if part.name in _LACKS:
            lack, remedy = _LACKS[part.name]
            yield f"{part.label} is set, but {lack}." + _advice(may, "set it back to zero", field=remedy)
    if "after_flag" in level.conditions and not level.flags:
        yield "Something counts only after the flag, and there is none." + _advice(may, field="place one")
    if level.has_signal and "signal" not in rules_named(level.rules).input_names:
        yield f'Robots cannot sense a signal under the "{level.rules}" rules.'
    if not any(in_force.values()) and not any(part.name in _LACKS for part in idle):
        yield "Every slider is at zero, so no robot is better than another. Move one to say what you want."


def _goal_hints(level: Level, goal: Goal, may: Collection[str]) -> Iterator[str]:
    supply = _advice(may, field="place one", goal="change the goal")
    rewards = level.rewards
    if (goal.keep_away or goal.hits) and not level.enemies:
        yield f"The goal needs an enemy, and there is none.{supply}"
    bare = [colour for colour in goal.zones if not level.zones_of(colour)]
    if bare:
        yield f"The goal needs a {bare[0]} zone, and there is none.{supply}"
    if goal.keep_out in goal.zones:
        change = _advice(may, goal="change the goal")
        yield f"The goal asks robots both to reach a {goal.keep_out} zone and to keep out of it.{change}"
    if goal.reach and goal.stay >= min(level.lifetime, level.exam_seconds):
        yield f"There is no time to stay for {goal.stay:g} s. Raise Lifetime, or the goal's time limit."
    supplied = {"flag": level.flags, "enemy": level.enemies}.get(goal.reach or "", not bare)
    if supplied and rewards.meet_goal and (rival := goal_dispute(level)):
        label = next(part.label for part in COMPONENTS if part.name == rival)
        yield f"Meet goal is resting, because {label} asks for something else."
    taught = rewards.meet_goal > 0  # If it is resting, that has been said.
    if goal.hits and rewards.hit_target <= 0 and not taught:
        yield "The goal asks for hits, but nothing rewards them. Raise Hit target."
    if not goal.reach or goal.zones:
        return
    if goal.reach == "flag":
        places, slider, wanted = (
            [flag.at for flag in level.flags],
            rewards.approach_flag,
            rewards.flag_distance,
        )
    else:
        places, slider, wanted = [e.at for e in level.enemies], rewards.approach_enemy, rewards.enemy_distance
    if not places:
        yield f"The goal is to reach the {goal.reach}, and there is none.{supply}"
        return
    if slider <= 0 and not taught:
        yield f"The goal is to reach the {goal.reach}, but nothing rewards that. Raise Approach {goal.reach}."
    elif wanted > goal.within and not taught:
        yield f"The preferred distance to the {goal.reach} keeps robots outside the goal. Lower it."
    if goal.reach == "enemy":
        if (goal.keep_away or 0) >= goal.within:
            change = _advice(may, goal="change the goal")
            yield f"The goal asks robots both to reach an enemy and to keep away from it.{change}"
        if any(enemy.kind in ("rover", "rival") for enemy in level.enemies):
            return  # It may come to them.
    if level.walls and not can_walk_to(level, places):
        yield f"Walls shut the {goal.reach} off from the factory." + _advice(may, field="make a gap")
        return
    distance = min(math.dist(level.factory_centre, place) for place in places) - goal.within
    seconds = math.ceil(distance / rules_named(level.rules).top_speed)
    if seconds > level.lifetime:
        yield f"The lifetime is too short: the {goal.reach} is at least {seconds} s away. Raise Lifetime."
    elif seconds > level.exam_seconds:
        yield f"The goal's time limit is too short: the {goal.reach} is at least {seconds} s away."
