"""The rule sets that a level can name."""

from nero.arena import motion, sensors, weapons
from nero.arena.rules import Rules
from nero.errors import NeroError
from nero.neat.network import LAYERED

STANDARD = Rules(
    name="nero",
    sensors=sensors.SENSORS,
    output_names=("drive", "turn", "fire", "gate"),
    arithmetic=LAYERED,
    robot_radius=1.0,
    wall_radius=0.5,
    factory_size=20.0,
    top_speed=10.0,
    top_turn=180.0,
    speed_kept=motion.SPEED_KEPT,
    robots_collide=True,
    gun_range=40.0,
    reload_ticks=24,
    turret_reload_ticks=5,
    hit_points=5,
    squad_size=20,
    battle_seconds=120.0,
    sense=sensors.sense,
    move=motion.move,
    resolve=weapons.resolve,
)
RULES = {rules.name: rules for rules in (STANDARD,)}


def rules_named(name: str) -> Rules:
    if name not in RULES:
        raise NeroError(f'there are no rules named "{name}"; this version has: {", ".join(RULES)}')
    return RULES[name]
