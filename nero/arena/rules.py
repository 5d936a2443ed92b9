"""A rule set: numbers, a table of sensors, and the three kernels that differ between sets."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from nero.arena.level import RulesName
from nero.arena.physics import Bodies
from nero.arena.terrain import Terrain
from nero.chance import Rng
from nero.evolution.network import Arithmetic
from nero.jit import Floats, Records

Need = Literal["enemy", "flag", "gun", "team", "green", "red", "signal"]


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
    arithmetic: Arithmetic

    robot_radius: float
    wall_radius: float
    factory_size: float
    top_speed: float  # Units per second.
    top_turn: float  # Degrees per second.
    speed_kept: float  # Share of its speed that a coasting robot keeps per tick.
    gun_range: float
    reload_ticks: int
    turret_reload_ticks: int
    hit_points: int
    squad_size: int
    battle_seconds: float
    scores_damage: bool  # The side that did more damage wins, and not the one with more robots standing.
    tosses_for_ties: bool

    # (arena, robots, flags, terrain, values): write each brain's inputs at the start of its row of `values`,
    # and the "seen" fields of every robot.
    sense: Callable[[Records, Records, Records, Terrain, Floats], None]
    # (arena, robots, bodies): turn each robot and set its body's force, from its action record. None where
    # robots have no mass and pass through each other: there is no physics step, and `resolve` moves them.
    move: Callable[[Records, Records, Bodies], None] | None
    # (arena, robots, bodies, terrain, rng): take in the physics step, then fire.
    resolve: Callable[[Records, Records, Bodies, Terrain, Rng], None]

    @functools.cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(name for sensor in self.sensors for name in sensor.inputs)

    @functools.cached_property
    def ray_reach(self) -> float:
        return max(sensor.reach for sensor in self.sensors if sensor.kind == "rays")
