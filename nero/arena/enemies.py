"""Turning a level's enemies into robots."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from nero.arena import state
from nero.arena.chassis import USUAL_BUILD, Build
from nero.arena.frame import LONG_AGO, TICKS_PER_SECOND, Kind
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
    robots["armed"] = True
    robots["arrival_age"], robots["teleported"] = LONG_AGO, True
    fit_out(robots, rules, USUAL_BUILD)
    return robots


def fit_out(robots: Records, rules: Rules, build: Build) -> None:
    robots["chassis"] = row = rules.chassis_row(build.chassis)
    chassis, robots["manoeuvring"] = rules.chassis[row], build.manoeuvres
    robots["top_speed"] = chassis.top_speed / TICKS_PER_SECOND
    robots["top_turn"] = math.radians(chassis.top_turn) / TICKS_PER_SECOND
    robots["hit_points"], robots["damage"] = chassis.hit_points, chassis.damage
    robots["gun_range"], robots["spread"] = chassis.gun_range, chassis.spread
    robots["reload_time"] = chassis.reload_ticks


@dataclass
class Opposition:
    """The robots of a level's enemies, and the tables that they refer to."""

    robots: list[Records] = field(default_factory=list)  # One array for each enemy.
    waypoints: list[Point] = field(default_factory=list)
    brains: list[Genome] = field(default_factory=list)


def muster(level: Level, rules: Rules, rivals: Mapping[str, Team], first_brain: int) -> Opposition:
    opposition = Opposition()
    for enemy in level.enemies:
        robots = new_robots(enemy.count if enemy.kind == "rival" else 1, rules, 1, enemy.at)
        robots["kind"], robots["mass"] = _KINDS[enemy.kind], _MASSES[enemy.kind]
        robots["controller"] = robots["script"] = _script(enemy)
        robots["armed"] = enemy.armed and enemy.kind != "target"
        robots["armoured"] = enemy.armoured
        robots["base_heading"] = math.radians(enemy.heading)
        if enemy.kind == "rival":
            teams = [rivals[name] for name in enemy.teams]
            opposition.brains += _enlist(robots, rules, teams, first_brain + len(opposition.brains))
        else:
            robots["home_size"] = 0
        if enemy.kind == "turret":
            robots["sweep"] = math.radians(SWEEP_DEGREES.get(enemy.sweep, 0))
            robots["reload_time"] = rules.turret_reload_ticks
        if enemy.kind == "rover":
            points = (
                [enemy.centre or level.factory_centre] if enemy.route == "circle" else [*enemy.path, enemy.at]
            )
            robots["first_waypoint"], robots["waypoints"] = len(opposition.waypoints), len(points)
            robots["pace"] = enemy.speed / rules.top_speed
            opposition.waypoints += points
        opposition.robots.append(robots)
    return opposition


def _enlist(robots: Records, rules: Rules, teams: list[Team], first_brain: int) -> list[Genome]:
    """Share the robots among the teams' builds. Each draws its brains from those of its own build."""
    pool = [
        (team.build_of(i), brain) for team in teams for i, brain in enumerate(team.brains[: rules.squad_size])
    ]
    pool.sort(key=lambda entry: entry[0])
    builds = [build for build, _ in pool]
    for row in range(len(robots) if pool else 0):
        build, robot = builds[(2 * row + 1) * len(pool) // (2 * len(robots))], robots[row : row + 1]
        robot["first_brain"], robot["brain_choices"] = first_brain + builds.index(build), builds.count(build)
        fit_out(robot, rules, build)
    return [brain for _, brain in pool]


def _script(enemy: Enemy) -> int:
    if enemy.kind == "rover":
        return _ROUTES[enemy.route]
    if enemy.kind == "turret":
        return state.TRACK if enemy.sweep == "tracking" else state.SWEEP
    return state.BRAIN if enemy.kind == "rival" else state.STILL
