"""The rule sets that a level can name."""

import dataclasses
import functools
import math
from collections.abc import Sequence
from statistics import mode

from nero.arena import inputs, motion, sensors, weapons
from nero.arena.chassis import CHASSIS, Build
from nero.arena.classic import actions as classic_actions
from nero.arena.classic import sensors as classic_sensors
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.garrison import GARRISON, ONLY_GARRISON
from nero.arena.level import MAX_FIELD
from nero.arena.manoeuvres import MANOEUVRE_NAMES
from nero.arena.rules import Rules
from nero.errors import NeroError
from nero.evolution.network import LAYERED, SYNCHRONOUS

STANDARD = Rules(
    name="nero",
    arena="open",
    rival="rookies",
    sensors=inputs.SENSORS,
    output_names=("drive", "turn", "fire", "gate"),
    manoeuvres=MANOEUVRE_NAMES,
    arithmetic=LAYERED,
    robot_radius=1.0,
    wall_radius=0.5,
    factory_size=20.0,
    chassis=CHASSIS,
    speed_kept=motion.SPEED_KEPT,
    turret_reload_ticks=5,
    squad_size=20,
    battle_seconds=120.0,
    scores_damage=False,
    tosses_for_ties=False,
    sense=sensors.sense,
    move=motion.move,
    resolve=weapons.resolve,
)
# OpenNERO's, as in its tournament of 2011.
CLASSIC = Rules(
    name="classic",
    arena="classic",
    rival="challenger",
    sensors=classic_sensors.SENSORS,
    output_names=("drive", "turn"),
    manoeuvres=(),
    arithmetic=SYNCHRONOUS,
    robot_radius=5.0,
    wall_radius=2.0,
    factory_size=40.0,
    chassis=(
        CHASSIS[0]._replace(
            top_speed=1.0 * TICKS_PER_SECOND,
            top_turn=math.degrees(0.2) * TICKS_PER_SECOND,
            hit_points=20,
            gun_range=math.hypot(MAX_FIELD, MAX_FIELD),
            reload_ticks=1,
        ),
    ),
    speed_kept=0.0,
    turret_reload_ticks=1,
    squad_size=50,
    battle_seconds=5000 / TICKS_PER_SECOND,
    scores_damage=True,
    tosses_for_ties=True,
    sense=classic_sensors.sense,
    move=None,
    resolve=classic_actions.resolve,
)
RULES = {rules.name: rules for rules in (STANDARD, CLASSIC)}


def rules_named(name: str) -> Rules:
    if name == GARRISON:
        raise NeroError(ONLY_GARRISON)
    if name not in RULES:
        raise NeroError(f'there are no rules named "{name}"; this version has: {", ".join(RULES)}')
    return RULES[name]


@functools.cache
def rules_for(name: str, build: Build) -> Rules:
    """As a brain of this build knows them: with its own outputs. NeroError if they have no such build."""
    rules = rules_named(name)
    rules.chassis_row(build.chassis)
    if build.manoeuvres and not rules.manoeuvres:
        raise NeroError(f'there are no manoeuvres under the "{name}" rules')
    return dataclasses.replace(rules, output_names=rules.manoeuvres) if build.manoeuvres else rules


def usual_arena(rules_of_teams: Sequence[str]) -> str:
    """The level for teams to meet on when none is named: that of the rules which most of them follow."""
    return rules_named(mode(rules_of_teams or [STANDARD.name])).arena
