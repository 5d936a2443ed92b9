"""The reward components, and how a robot earns each of them. Higher is always more of what the name says."""

from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Level, Rewards, ZoneColour
from nero.arena.situation import BITS, COLOURS
from nero.jit import Record, Records, kernel
from nero.scoring.goals import TO_ENEMY, TO_FLAG, TO_GREEN, place_for


class Component(NamedTuple):
    name: str  # Its slider: a field of `Rewards`.
    label: str
    help: str


COMPONENTS = (
    Component(
        "approach_enemy", "Approach enemy", "Close in on the nearest enemy, or to the preferred distance"
    ),
    Component("hit_target", "Hit target", "Aim at enemies and hit them"),
    Component("avoid_fire", "Avoid fire", "Keep out of enemies' lines of fire and take no hits"),
    Component("approach_flag", "Approach flag", "Go to the nearest flag, or to the preferred distance"),
    Component("stick_together", "Stick together", "Stay near the middle of the team"),
    Component("hold_position", "Hold position", "Stay put"),
    Component("avoid_spinning", "Don't spin", "Turn no more than needed"),
    Component("spare_friends", "Spare friends", "Never shoot team-mates; needs friendly fire"),
    Component("meet_goal", "Meet goal", "Pass the goal, with some credit for coming close"),
    Component("green_zone", "Green zones", "Be in a green zone"),
    Component("red_zone", "Red zones", "Be in a red zone"),
)
COMPONENT_COUNT = len(COMPONENTS)
ENEMY, HIT, AVOID, FLAG, TOGETHER, HOLD, SPIN, SPARE, MEET, GREEN, RED = range(COMPONENT_COUNT)
_SLIDERS = attrgetter(*(component.name for component in COMPONENTS))

CLOSE_ENOUGH = 5.0  # Robot radii either side of a preferred distance.
AIM_CREDIT = 0.5  # A second on target is worth this many hits, so that there is a slope to climb.
EXPOSURE_COST = 3.0  # Likewise for a second in a line of fire.

PREFERENCES = np.dtype(
    [
        ("enemy", np.float64),  # Distances.
        ("flag", np.float64),
        ("friends", np.float64),
        ("when", np.int64, (COMPONENT_COUNT,)),  # The bit of each component's condition.
    ]
)

# What a body has earned since its present stretch of life began.
TALLY = np.dtype(
    [
        ("ticks", np.int64),
        ("sums", np.float64, (COMPONENT_COUNT,)),
        ("start_x", np.float64),
        ("start_y", np.float64),
        ("hits_scored", np.int64),  # The robot's totals when hits were last counted.
        ("hits_taken", np.int64),
        ("friends_hit", np.int64),
        # A stretch is settled in spells, through each of which these two fields of the robot stay the same.
        ("unmet", np.int64),
        ("orders", np.int64),
        ("settled", np.float64, (COMPONENT_COUNT,)),
    ]
)


def slider_values(level: Level) -> tuple[float, ...]:
    values: tuple[float, ...] = _SLIDERS(level.rewards)
    return values


def without_sliders(level: Level) -> Level:
    """The level without what leaves raw scores true: its name and its sliders."""
    rewards = level.rewards
    distances = Rewards(
        enemy_distance=rewards.enemy_distance,
        flag_distance=rewards.flag_distance,
        friend_distance=rewards.friend_distance,
    )
    when = {f"{slider}_when": condition for slider, condition in rewards.conditions.items()}
    shunned = {f"{colour}_zone": -1.0 for colour in shunned_zones(level)}
    return replace(level, name="", rewards=replace(distances, **when, **shunned))


def shunned_zones(level: Level) -> list[ZoneColour]:
    """Being in these is punished, but nearing them costs nothing."""
    return [colour for colour in COLOURS if getattr(level.rewards, f"{colour}_zone") < 0]


def pack_preferences(level: Level) -> Records:
    rewards = level.rewards
    distances = rewards.enemy_distance, rewards.flag_distance, rewards.friend_distance
    when = [BITS[rewards.when(component.name)] for component in COMPONENTS]
    return np.array([(*distances, when)], PREFERENCES)


@kernel
def open_tally(tally: Record, robot: Record) -> None:
    tally.ticks = 0
    for component in range(COMPONENT_COUNT):
        tally.settled[component] = 0.0
    _note_hits(tally, robot)
    open_spell(tally, robot)


@kernel
def open_spell(tally: Record, robot: Record) -> None:
    tally.start_x, tally.start_y, tally.unmet, tally.orders = robot.x, robot.y, robot.unmet, robot.orders
    for component in range(COMPONENT_COUNT):
        tally.sums[component] = 0.0


@kernel
def tally_tick(tally: Record, robot: Record, arena: Record, preferred: Record) -> None:
    sums, band = tally.sums, CLOSE_ENOUGH * arena.robot_radius
    tally.ticks += 1
    sums[ENEMY] += abs(robot.enemy_distance - preferred.enemy) <= band
    sums[FLAG] += abs(robot.flag_distance - preferred.flag) <= band
    sums[HIT] += (robot.on_target and robot.active) * AIM_CREDIT
    sums[AVOID] -= (robot.exposed or not robot.active) * EXPOSURE_COST  # Being destroyed is no refuge.
    sums[TOGETHER] -= abs(robot.friend_distance - preferred.friends)
    sums[HOLD] -= robot.speed / arena.top_speed
    sums[SPIN] -= abs(robot.turning)
    if robot.zones:
        sums[GREEN] += robot.zones & 1
        sums[RED] += robot.zones >> 1
    if robot.unmet:  # The level has conditions, so it matters in which spell a hit falls.
        tally.unmet = robot.unmet
        _count_hits(tally, robot)


@kernel
def _count_hits(tally: Record, robot: Record) -> None:
    sums = tally.sums
    sums[HIT] += (robot.hits_scored - tally.hits_scored) * TICKS_PER_SECOND
    sums[AVOID] -= (robot.hits_taken - tally.hits_taken) * TICKS_PER_SECOND
    sums[SPARE] -= (robot.friends_hit - tally.friends_hit) * TICKS_PER_SECOND
    _note_hits(tally, robot)


@kernel
def _note_hits(tally: Record, robot: Record) -> None:
    tally.hits_scored, tally.hits_taken = robot.hits_scored, robot.hits_taken
    tally.friends_hit = robot.friends_hit


@kernel
def close_tally(tally: Record, robot: Record) -> None:
    """Turn the sums into rates: approach as a share of top speed (1 when there), hits per second."""
    _count_hits(tally, robot)
    for component in range(COMPONENT_COUNT):
        tally.sums[component] = (tally.settled[component] + tally.sums[component]) / tally.ticks


@kernel
def credit_arrival(tally: Record, robot: Record, arena: Record, goal: Record, preferred: Record) -> None:
    """The rates for the rest of a life that ended at the goal, as if the robot had stayed there in safety.

    Anything less would punish it for arriving early. The other components carry on as in its last stretch.
    """
    sums, band = tally.sums, CLOSE_ENOUGH * arena.robot_radius
    sums[ENEMY] = goal.reach == TO_ENEMY and preferred.enemy <= goal.within + band
    sums[FLAG] = goal.reach == TO_FLAG and preferred.flag <= goal.within + band
    sums[HIT] = max(sums[HIT], robot.hits_scored * TICKS_PER_SECOND / robot.age)
    sums[AVOID] = sums[SPARE] = sums[SPIN] = 0.0
    for colour in range(2):
        sums[GREEN + colour] = place_for(goal, robot) == TO_GREEN + colour
    for component in range(COMPONENT_COUNT):
        sums[component] *= not robot.unmet & preferred.when[component]
