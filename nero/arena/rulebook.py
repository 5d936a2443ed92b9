"""The rule sets that a level can name."""

import math
from collections.abc import Sequence
from statistics import mode

from nero.arena import motion, sensors, weapons
from nero.arena.classic import actions as classic_actions
from nero.arena.classic import sensors as classic_sensors
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import MAX_FIELD
from nero.arena.rules import Rules
from nero.errors import NeroError
from nero.evolution.network import LAYERED, SYNCHRONOUS

STANDARD = Rules(
    name="nero",
    arena="open",
    rival="rookies",
    sensors=sensors.SENSORS,
    output_names=("drive", "turn", "fire", "gate"),
    arithmetic=LAYERED,
    robot_radius=1.0,
    wall_radius=0.5,
    factory_size=20.0,
    top_speed=10.0,
    top_turn=180.0,
    speed_kept=motion.SPEED_KEPT,
    gun_range=40.0,
    reload_ticks=24,
    turret_reload_ticks=5,
    hit_points=5,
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
    arithmetic=SYNCHRONOUS,
    robot_radius=5.0,
    wall_radius=2.0,
    factory_size=40.0,
    top_speed=1.0 * TICKS_PER_SECOND,
    top_turn=math.degrees(0.2) * TICKS_PER_SECOND,
    speed_kept=0.0,
    gun_range=math.hypot(MAX_FIELD, MAX_FIELD),
    reload_ticks=1,
    turret_reload_ticks=1,
    hit_points=20,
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
    if name not in RULES:
        raise NeroError(f'there are no rules named "{name}"; this version has: {", ".join(RULES)}')
    return RULES[name]


def usual_arena(rules_of_teams: Sequence[str]) -> str:
    """The level for teams to meet on when none is named: that of the rules which most of them follow."""
    return rules_named(mode(rules_of_teams or [STANDARD.name])).arena
