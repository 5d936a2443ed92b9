"""The chassis that a team can train in, and builds: a chassis, with the way that a brain drives it."""

from typing import NamedTuple


class Chassis(NamedTuple):
    name: str
    label: str
    help: str
    top_speed: float  # Units per second.
    top_turn: float  # Degrees per second.
    hit_points: int
    gun_range: float
    reload_ticks: int
    damage: int = 1  # Hit points that each of its hits takes.
    spread: float = 1.0  # Of its shots, as a share of the standard gun's.


USUAL_CHASSIS = "standard"
CHASSIS = (
    Chassis(USUAL_CHASSIS, "Standard", "The toughest, and fair at everything", 10.0, 180.0, 5, 40.0, 24),
    Chassis("scout", "Scout", "Quick, with a rapid gun that is short", 16.0, 270.0, 4, 28.0, 15),
    Chassis("long_gun", "Long gun", "Slow, but hits hard from afar", 6.0, 100.0, 3, 54.0, 66, 2, 0.6),
)


class Build(NamedTuple):
    chassis: str = USUAL_CHASSIS
    manoeuvres: bool = False  # Its outputs pick among manoeuvres, and do not work the motors and the gun.


USUAL_BUILD = Build()
