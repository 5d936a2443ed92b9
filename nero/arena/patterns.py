"""The wiring that evolution may use in a level: its live inputs, and smooth weight patterns over them."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from msgspec.structs import asdict

from nero.arena.level import Level
from nero.arena.rulebook import rules_named
from nero.arena.rules import Sensor
from nero.evolution.wiring import NO_PATTERN, Wiring, make_wiring
from nero.jit import Floats

SIDED_OUTPUT = "turn"  # The only output whose sign flips in a mirror.
# Mutation attends to what a drill is about: a sensor or output that serves none of its topics is wired up
# less often. The topics are the sliders that are not at zero, and "walls" if the level has any.
IDLE_ODDS = 0.15
OUTPUT_SERVES = {"fire": ("hit_target", "spare_friends"), "gate": ("stick_together",)}
RARE_ODDS = 0.15  # For the likes of driving faster when the enemy is on the left than on the right.
SWITCH_ODDS = 0.4  # Those two are switches, with less to learn than driving and turning.
VEER_SIZE = 1.5  # Against other patterns. A veer has to outweigh the steering that a team already has.


def wiring_for(level: Level, veering: bool = False) -> Wiring:
    """With `veering`, many children try turning to one side while an enemy is in front."""
    present = {None: True, "enemy": level.enemies, "flag": level.flags, "gun": level.has_guns}
    walled = level.walls or (level.vary and (level.vary.walls or level.vary.maze))
    topics = asdict(level.rewards) | {"walls": walled}
    return _wiring(level.rules, _truths(present), _truths(topics), veering)


def _truths(table: Mapping[Any, object]) -> frozenset[str | None]:
    return frozenset(key for key, value in table.items() if value)


@functools.lru_cache(maxsize=256)
def _wiring(
    rules_name: str, present: frozenset[str | None], topics: frozenset[str | None], veering: bool
) -> Wiring:
    def attention(serves: tuple[str, ...]) -> float:
        return IDLE_ODDS if serves and topics.isdisjoint(serves) else 1.0

    rules = rules_named(rules_name)
    live: list[int] = []
    patterns, urgent = [], NO_PATTERN
    for sensor in rules.sensors:
        if sensor.needs not in present:
            continue
        first = rules.input_names.index(sensor.inputs[0])
        live += range(first, first + len(sensor.inputs))
        for output, name in enumerate(rules.output_names):
            odds = attention(sensor.serves)
            if name in OUTPUT_SERVES:
                odds *= SWITCH_ODDS * attention(OUTPUT_SERVES[name])
            for weights, sided in _shapes(sensor):
                # To get round a wall or a gun that lies dead ahead, a robot has to prefer one side.
                in_the_way = sensor.kind == "rays" or {"avoid_fire"} & topics & set(sensor.serves)
                steering_round = in_the_way and name == SIDED_OUTPUT
                lopsided = sided != (name == SIDED_OUTPUT) and not steering_round
                rarity = RARE_ODDS if lopsided and name != SIDED_OUTPUT else 1.0
                patterns.append((first, output, odds * rarity, lopsided, weights.tolist()))
        if veering and (sensor.kind, sensor.needs) == ("radar", "enemy"):
            urgent, weights = len(patterns), VEER_SIZE * _front(sensor)
            patterns.append((first, rules.output_names.index(SIDED_OUTPUT), 0.0, False, weights.tolist()))
    return make_wiring(live, len(rules.output_names), patterns)._replace(urgent=urgent)


def _front(sensor: Sensor) -> Floats:
    """1 dead ahead, fading to either side."""
    weights: Floats = np.exp(-((np.radians(sensor.angles) / np.radians(45)) ** 2))
    return weights.round(2)


def _shapes(sensor: Sensor) -> Iterator[tuple[Floats, bool]]:
    """Weights over a sensor's inputs, each with whether they flip sign in a mirror."""
    if sensor.kind == "value":
        for weights, name in zip(np.eye(len(sensor.inputs)), sensor.inputs, strict=True):
            yield weights, name in sensor.sided
        return
    angles = np.radians(sensor.angles)
    side = np.where(np.abs(angles) < np.pi, np.sign(angles), 0)
    yield np.ones(len(angles)), False
    yield np.cos(angles).round(6), False
    yield _front(sensor), False
    # Rising with the angle, so that even strong weights steer gently near the middle and do not jitter.
    yield side * np.minimum(np.abs(angles) / np.radians(65), 1), True
    yield side * _front(sensor), True
