"""Where each robot stands in a drill: its signal, the flags touched, its zones, and the conditions it meets.

None of this runs in a level that uses none of it, nor in a battle.
"""

from typing import NamedTuple, get_args

import numpy as np

from nero.arena.inputs import SLICE_EDGES
from nero.arena.level import Condition, Level, ZoneColour
from nero.arena.rules import Rules
from nero.arena.sensors import NEAR_REACH, blip, finish_radar, relative
from nero.arena.state import BRAIN, FAR, FLAG, one_record
from nero.arena.terrain import Terrain, in_sight, length
from nero.chance import make_rng, scramble
from nero.jit import Floats, Record, Records, kernel, pinned

TOUCH, ENEMY_NEAR = 5.0, 25.0  # Robot radii.
COLOURS: tuple[ZoneColour, ...] = get_args(ZoneColour)


class Test(NamedTuple):
    """Something that is true or false of a robot at each tick, and the condition that each answer meets."""

    yes: Condition
    no: Condition
    words: tuple[str, str]
    help: str
    topic: str  # Draws mutation's attention to the sensors that serve it.


# In the order of the answers in `_answers`.
TESTS = (
    Test("hurt", "unhurt", ("when hurt", "until hurt"), "A robot is hurt from its first hit on.", "hurt"),
    Test(
        "reloading",
        "loaded",
        ("when reloading", "when loaded"),
        "A gun reloads for a moment after each shot.",
        "reloading",
    ),
    Test(
        "enemy_near",
        "enemy_far",
        ("when an enemy is near", "when no enemy is near"),
        f"Near is within {ENEMY_NEAR:g} units.",
        "approach_enemy",
    ),
    Test(
        "after_flag",
        "before_flag",
        ("after the flag", "before the flag"),
        "After a robot has touched a flag, or the last if they are in order. It has to remember that.",
        "approach_flag",
    ),
    Test(
        "green_signal",
        "red_signal",
        ("on a green signal", "on a red signal"),
        "Each life begins with a flash of green or red. A robot has to remember which.",
        "signal",
    ),
)
TEST_OF = {condition: test for test in TESTS for condition in (test.yes, test.no)}
WORDS: dict[Condition, str] = {"always": "always"}
WORDS |= {name: words for test in TESTS for name, words in zip(test[:2], test.words, strict=True)}
# A robot's `unmet` has the bit of each condition that it does not meet.
BITS = {"always": 0} | {condition: 1 << place for place, condition in enumerate(TEST_OF)}

ZONE = np.dtype([("x", np.float64), ("y", np.float64), ("radius", np.float64), ("colour", np.int64)])
SETUP = np.dtype(
    [
        ("conditions", np.int64),  # The bits of those that the level uses, and of their opposites.
        ("in_order", np.bool_),
        ("touch", np.float64),
        ("near", np.float64),
        ("signals", np.bool_),
        ("seed", np.uint64),
        # Columns of the inputs, or -1 under rules that have none.
        ("radars", np.int64, (len(COLOURS),)),  # The middle of each. Its "near" and "in" follow its end.
        ("signal", np.int64),
    ],
    align=True,
)


class Situation(NamedTuple):
    setup: Records  # One row.
    zones: Records


def flags_of(level: Level) -> Records:
    """A robot senses the flags that have the number of its orders."""
    return np.array([(*flag.at, n * level.flags_in_order) for n, flag in enumerate(level.flags)], FLAG)


def has_situations(level: Level) -> bool:
    return bool(level.zones or level.flags_in_order or level.conditions or level.has_signal)


def situation_in(level: Level, rules: Rules, seed: int) -> Situation:
    columns = {name: column for column, name in enumerate(rules.input_names)}
    setup = one_record(
        SETUP,
        conditions=sum(
            BITS[test.yes] + BITS[test.no] for test in {TEST_OF[name] for name in level.conditions}
        ),
        in_order=level.flags_in_order,
        touch=touch_distance(level, rules),
        near=ENEMY_NEAR * rules.robot_radius,
        signals=level.has_signal,
        seed=make_rng(seed, 2)[0],
        radars=[columns.get(f"{colour}_ahead", -1) for colour in COLOURS],
        signal=columns.get("signal", -1),
    )
    zones = [(*zone.at, zone.radius, COLOURS.index(zone.colour)) for zone in level.zones]
    return Situation(setup, np.array(zones, ZONE))


def touch_distance(level: Level, rules: Rules) -> float:
    return max(TOUCH * rules.robot_radius, level.goal.within if level.goal else 0)


@pinned
@kernel
def take_stock(
    situation: Situation, robots: Records, flags: Records, terrain: Terrain, values: Floats
) -> None:
    """Call before the other senses, which show a robot only its next flag."""
    setup = situation.setup[0]
    for row in range(len(robots)):
        robot = robots[row]
        if not robot.active or robot.script != BRAIN:
            continue
        # A robot's lives take the two signals in turn, so that two of them are a fair test.
        robot.signal = (scramble(setup.seed + np.uint64(row)) + np.uint64(robot.life)) % np.uint64(2)
        if setup.signal >= 0:
            values[row, setup.signal] = 1 - 2 * robot.signal if setup.signals and robot.age == 0 else 0
        if robot.age == 0:
            robot.flags_touched, robot.stayed, robot.trespassed = 0, 0, False
        needed = len(flags) if setup.in_order else min(len(flags), 1)
        _touch_flags(setup, robot, flags, needed, terrain)
        robot.zones = 0
        for colour in range(len(setup.radars) if setup.signal >= 0 else 0):
            _sense_zones(situation.zones, colour, setup.radars[colour], robot, values, row)
        robot.unmet = 0
        for place, answer in enumerate(_answers(setup, robot, needed)):
            robot.unmet |= (2 if answer else 1) << 2 * place
        robot.unmet &= setup.conditions


@kernel
def _answers(setup: Record, robot: Record, flags_needed: int) -> tuple[bool, bool, bool, bool, bool]:
    return (
        robot.hits_taken > 0,
        robot.reloading > 1,  # At 1 it can fire on this tick.
        robot.enemy_distance < setup.near,
        robot.flags_touched >= max(flags_needed, 1),
        robot.signal == 0,
    )


@kernel
def _touch_flags(setup: Record, robot: Record, flags: Records, needed: int, terrain: Terrain) -> None:
    for flag in flags:
        near = length(flag.x - robot.x, flag.y - robot.y) <= setup.touch
        if near and flag.orders == robot.flags_touched < needed:
            robot.flags_touched += in_sight(terrain, robot.x, robot.y, flag.x, flag.y)
    robot.orders = max(min(robot.flags_touched, needed - 1), 0)


@kernel
def _sense_zones(zones: Records, colour: int, middle: int, robot: Record, values: Floats, row: int) -> None:
    """The radar points to their centres, and "near" goes by the nearest edge."""
    near_column = middle + len(SLICE_EDGES) + 1
    for column in range(middle - len(SLICE_EDGES), near_column + 2):
        values[row, column] = 0.0
    to_centre = to_edge = FAR
    for zone in zones:
        if zone.colour == colour:
            ahead, left = relative(robot, zone.x, zone.y)
            distance = blip(values, row, middle, ahead, left)
            to_centre, to_edge = min(to_centre, distance), min(to_edge, max(distance - zone.radius, 0.0))
    robot.zones |= (to_edge == 0) << colour
    if to_edge < FAR:
        finish_radar(values, row, middle, near_column, to_centre)
        values[row, near_column] = max(1 - 2 * to_edge / NEAR_REACH, -1.0)
        values[row, near_column + 1] = to_edge == 0
