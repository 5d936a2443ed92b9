"""Turning a level's enemies into robots."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from nero.arena import state
from nero.arena.frame import LONG_AGO, Kind
from nero.arena.level import Enemy, Level, Point
from nero.arena.rules import Rules
from nero.arena.team import Team
from nero.evolution.genome import Genome
from nero.jit import Records

SWEEP_DEGREES = {"narrow": 20, "wide": 60}  # Half of each arc.
_KINDS = {"target": Kind.TARGET, "turret": Kind.TURRET, "rover": Kind.ROVER, "rival": Kind.ROBOT}
# Each class is so much heavier than the last that no crowd of those can shove it, though walls stop all.
_MASSES = {"rival": 1.0, "rover": 1e6, "target": 1e12, "turret": 1e12}
_ROUTES = {"path": state.PATROL, "circle": state.CIRCLE, "chase": state.CHASE}


def new_robots(count: int, rules: Rules, side: int, home: Point) -> Records:
    """Robots with brains and guns, not yet on the field."""
    robots = np.zeros(count, state.ROBOT)
    robots["side"], robots["home_size"] = side, rules.factory_size
    robots["home_x"], robots["home_y"] = home
    robots["mass"] = 1.0
    robots["armed"], robots["reload_time"] = True, rules.reload_ticks
    robots["arrival_age"], robots["teleported"] = LONG_AGO, True
    return robots


@dataclass
class Garrison:
    """The robots of a level's enemies, and the tables that they refer to."""

    robots: list[Records] = field(default_factory=list)  # One array for each enemy.
    waypoints: list[Point] = field(default_factory=list)
    brains: list[Genome] = field(default_factory=list)


def muster(level: Level, rules: Rules, rivals: Mapping[str, Team], first_brain: int) -> Garrison:
    garrison = Garrison()
    for enemy in level.enemies:
        robots = new_robots(enemy.count if enemy.kind == "rival" else 1, rules, 1, enemy.at)
        robots["kind"], robots["mass"] = _KINDS[enemy.kind], _MASSES[enemy.kind]
        robots["controller"] = robots["script"] = _script(enemy)
        robots["armed"] = enemy.armed and enemy.kind != "target"
        robots["armoured"] = enemy.armoured
        robots["base_heading"] = math.radians(enemy.heading)
        if enemy.kind == "rival":
            brains = [brain for name in enemy.teams for brain in rivals[name].brains[: rules.squad_size]]
            robots["first_brain"], robots["brain_choices"] = first_brain + len(garrison.brains), len(brains)
            garrison.brains += brains
        else:
            robots["home_size"] = 0
        if enemy.kind == "turret":
            robots["sweep"] = math.radians(SWEEP_DEGREES.get(enemy.sweep, 0))
            robots["reload_time"] = rules.turret_reload_ticks
        if enemy.kind == "rover":
            points = (
                [enemy.centre or level.factory_centre] if enemy.route == "circle" else [*enemy.path, enemy.at]
            )
            robots["first_waypoint"], robots["waypoints"] = len(garrison.waypoints), len(points)
            robots["pace"] = enemy.speed / rules.top_speed
            garrison.waypoints += points
        garrison.robots.append(robots)
    return garrison


def _script(enemy: Enemy) -> int:
    if enemy.kind == "rover":
        return _ROUTES[enemy.route]
    if enemy.kind == "turret":
        return state.TRACK if enemy.sweep == "tracking" else state.SWEEP
    return state.BRAIN if enemy.kind == "rival" else state.STILL
