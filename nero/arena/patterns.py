"""The wiring that evolution may use in a level: its live inputs, and smooth weight patterns over them."""

import functools
from collections.abc import Iterator

import numpy as np

from nero.arena.level import Level
from nero.arena.rulebook import rules_named
from nero.arena.rules import Sensor
from nero.jit import Floats
from nero.neat.wiring import Wiring, make_wiring

SIDED_OUTPUT = "turn"  # The only output whose sign flips in a mirror.
OUTPUT_ODDS = {"fire": 0.4, "gate": 0.05}  # These are switches, with less to learn than driving and turning.


def wiring_for(level: Level) -> Wiring:
    armed = any(enemy.armed and enemy.kind != "target" for enemy in level.enemies)
    present = {None: True, "enemy": bool(level.enemies), "flag": bool(level.flags), "gun": armed}
    return _wiring(level.rules, frozenset(need for need, there in present.items() if there))


@functools.cache
def _wiring(rules_name: str, present: frozenset[str | None]) -> Wiring:
    rules = rules_named(rules_name)
    live: list[int] = []
    patterns = []
    for sensor in rules.sensors:
        if sensor.needs not in present:
            continue
        first = rules.input_names.index(sensor.inputs[0])
        live += range(first, first + len(sensor.inputs))
        for weights, sided in _shapes(sensor):
            for output, name in enumerate(rules.output_names):
                odds = sensor.odds * OUTPUT_ODDS.get(name, 1.0)
                patterns.append((first, output, odds, sided != (name == SIDED_OUTPUT), weights.tolist()))
    return make_wiring(live, len(rules.output_names), patterns)


def _shapes(sensor: Sensor) -> Iterator[tuple[Floats, bool]]:
    """Weights over a sensor's inputs, each with whether they flip sign in a mirror."""
    if sensor.kind == "value":
        for weights, name in zip(np.eye(len(sensor.inputs)), sensor.inputs, strict=True):
            yield weights, name in sensor.sided
        return
    angles = np.radians(sensor.angles)
    side = np.where(np.abs(angles) < np.pi, np.sign(angles), 0)
    front = np.exp(-((angles / np.radians(45)) ** 2))
    yield np.ones(len(angles)), False
    yield np.cos(angles).round(6), False
    yield front.round(2), False
    yield side * np.minimum(np.abs(angles) / np.radians(45), 1) ** 0.5 * 2, True
    yield side * front.round(2) * 2, True
