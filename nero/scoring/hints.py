"""Why a set-up cannot teach what it asks, in words for the player."""

import math
from collections.abc import Collection, Iterator
from functools import partial

from nero.arena.level import Goal, Level
from nero.arena.rulebook import rules_named

EVERYTHING = frozenset({"field", "goal"})  # What a mission may keep the player from changing.


def hints(level: Level, may: Collection[str] = EVERYTHING) -> list[str]:
    """The gravest first, advising only what the player `may` change. Empty if nothing is evidently wrong."""
    return [*_reward_hints(level, may), *(_goal_hints(level, level.goal, may) if level.goal else ())]


def _advice(may: Collection[str], otherwise: str = "", **remedies: str) -> str:
    """A sentence, with its leading space, of the remedies that are allowed. Keys name what each needs."""
    text = ", or ".join(remedy for need, remedy in remedies.items() if need in may) or otherwise
    return text and f" {text[0].upper()}{text[1:]}."


def _reward_hints(level: Level, may: Collection[str]) -> Iterator[str]:
    place = partial(_advice, may, "set it back to zero")
    rewards = level.rewards
    on_enemies = rewards.approach_enemy or rewards.hit_target
    others = rewards.avoid_fire or rewards.approach_flag or rewards.stick_together or rewards.hold_position
    if not (on_enemies or others):
        yield "Every slider is at zero, so no robot is better than another. Move one to say what you want."
    if rewards.approach_flag and not level.flags:
        yield "Approach flag is set, but there is no flag." + place(field="place one on the field")
    if on_enemies and not level.enemies:
        slider = "Approach enemy" if rewards.approach_enemy else "Hit target"
        yield f"{slider} is set, but there is no enemy." + place(field="place a target on the field")
    if rewards.avoid_fire and not (level.friendly_fire or level.has_guns):
        yield "Avoid fire is set, but nothing shoots." + place(field="place a turret or a rover")


def _goal_hints(level: Level, goal: Goal, may: Collection[str]) -> Iterator[str]:
    supply = _advice(may, field="place one", goal="change the goal")
    rewards = level.rewards
    if (goal.keep_away or goal.hits) and not level.enemies:
        yield f"The goal needs an enemy, and there is none.{supply}"
    if goal.hits and rewards.hit_target <= 0:
        yield "The goal asks for hits, but nothing rewards them. Raise Hit target."
    if not goal.reach:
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
    if slider <= 0:
        yield f"The goal is to reach the {goal.reach}, but nothing rewards that. Raise Approach {goal.reach}."
    elif wanted > goal.within:
        yield f"The preferred distance to the {goal.reach} keeps robots outside the goal. Lower it."
    if goal.reach == "enemy":
        if (goal.keep_away or 0) >= goal.within:
            change = _advice(may, goal="change the goal")
            yield f"The goal asks robots both to reach an enemy and to keep away from it.{change}"
        if any(enemy.kind in ("rover", "rival") for enemy in level.enemies):
            return  # It may come to them.
    distance = min(math.dist(level.factory_centre, place) for place in places) - goal.within
    seconds = math.ceil(distance / rules_named(level.rules).top_speed)
    if seconds > level.lifetime:
        yield f"The lifetime is too short: the {goal.reach} is at least {seconds} s away. Raise Lifetime."
    elif seconds > level.exam_seconds:
        yield f"The goal's time limit is too short: the {goal.reach} is at least {seconds} s away."
