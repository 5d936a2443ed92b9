"""A rule set: numbers, a table of sensors, and the three kernels that differ between sets."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nero.arena.chassis import Chassis
from nero.arena.level import RulesName
from nero.arena.physics import Bodies
from nero.arena.terrain import Terrain
from nero.chance import Rng
from nero.errors import NeroError
from nero.evolution.network import Arithmetic
from nero.jit import Floats, Ints, Records

Need = Literal["enemy", "flag", "gun", "team", "self", "cover", "brush", "green", "red", "signal"]


@dataclass(frozen=True)
class Sensor:
    name: str
    label: str
    kind: Literal["radar", "rays", "value"]
    inputs: tuple[str, ...]
    angles: tuple[float, ...] = ()  # Degrees, left positive: of each ray, or the middle of each slice.
    edges: tuple[tuple[float, float], ...] = ()  # Of each radar slice.
    reach: float = 0.0
    needs: Need | None = (
        None  # Evolution links it only in levels that have such a thing, or ask for teamwork.
    )
    sided: tuple[str, ...] = ()  # Values whose sign flips in a mirror.
    reads_distance: bool = False  # Its rays read distance / reach, and not 1 less that.
    serves: tuple[str, ...] = ()  # Sliders, or "walls", that draw mutation's attention to it. None: any.


@dataclass(frozen=True)
class Rules:
    name: RulesName
    arena: str  # The shipped level for battles that name none.
    rival: str  # The shipped team that a newly placed rival comes from.
    sensors: tuple[Sensor, ...]
    output_names: tuple[str, ...]  # The start of: drive, turn, fire, gate.
    manoeuvres: tuple[str, ...]  # The outputs of brains that pick among them. Empty if none may.
    arithmetic: Arithmetic

    robot_radius: float
    wall_radius: float
    factory_size: float
    chassis: tuple[Chassis, ...]  # A level's own enemies have the first.
    speed_kept: float  # Share of its speed that a coasting robot keeps per tick.
    turret_reload_ticks: int
    squad_size: int
    battle_seconds: float
    scores_damage: bool  # The side that did more damage wins, and not the one with more robots standing.
    tosses_for_ties: bool

    # (arena, robots, flags, terrain, values): write each brain's inputs at the start of its row of `values`,
    # and the "seen" fields of every robot.
    sense: Callable[[Records, Records, Records, Terrain, Floats], None]
    # (robots, bodies): turn each robot and set its body's force, from its action record. None where
    # robots have no mass and pass through each other: there is no physics step, and `resolve` moves them.
    move: Callable[[Records, Bodies], None] | None
    # (arena, robots, bodies, terrain, rng): take in the physics step, then fire.
    resolve: Callable[[Records, Records, Bodies, Terrain, Rng], None]

    @property
    def top_speed(self) -> float:
        return self.chassis[0].top_speed

    @property
    def top_turn(self) -> float:
        return self.chassis[0].top_turn

    @property
    def gun_range(self) -> float:
        return self.chassis[0].gun_range

    @property
    def hit_points(self) -> int:
        return self.chassis[0].hit_points

    def full_health(self, figures: Records) -> Ints:
        full: Ints = np.take([chassis.hit_points for chassis in self.chassis], figures["chassis"])
        return full

    def chassis_row(self, name: str) -> int:
        names = [chassis.name for chassis in self.chassis]
        if name not in names:
            raise NeroError(
                f'the "{self.name}" rules have no chassis "{name[:60]}", only: {", ".join(names)}'
            )
        return names.index(name)

    @functools.cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(name for sensor in self.sensors for name in sensor.inputs)

    @functools.cached_property
    def ray_reach(self) -> float:
        return max(sensor.reach for sensor in self.sensors if sensor.kind == "rays")
