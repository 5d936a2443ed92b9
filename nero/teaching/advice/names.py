"""The names that advice may use under a rule set, and the nodes that they stand for."""

import functools
import re
from dataclasses import dataclass

from nero.arena.rulebook import rules_named
from nero.errors import NeroError
from nero.evolution.genome import FIRST_OUTPUT

IDLE = "idle"  # 1 less the larger of |drive| and |turn|. It can be tested but not output.
DIRECTIONS = {"forward": ("drive", 1), "backward": ("drive", -1), "left": ("turn", 1), "right": ("turn", -1)}
# Four broad sectors of a radar, each the sum of the slices whose middles lie between two bearings.
SECTORS = {"centre": (-15, 15), "wide_left": (15, 110), "wide_right": (-110, -15), "behind": (110, 250)}

_MEANINGS = {
    "drive": "1 is full speed ahead and -1 full reverse.",
    "turn": "1 is hard left and -1 hard right.",
    "fire": "It shoots while this is above 0.",
    "gate": "Above 0, it does not sense its friends on the next tick.",
    "forward|left": "Another name for a positive drive or turn.",
    "backward|right": "Another name for a negative drive or turn.",
    "idle'": "1 if it neither drove nor turned on the tick before, and 0 if it did either in full.",
    "(green|red)_near": "1 in a zone of this colour, 0 at 30 units from its edge and -1 from 60 on.",
    "in_(green|red)": "1 in a zone of this colour, otherwise 0.",
    "signal": "On the first tick of a life, 1 for a green signal and -1 for a red one. After that, 0.",
    ".*_near": "1 when touching, 0 at 30 units and -1 from 60 on. 0 if there is none.",
    "on_target": "1 if a shot would hit an enemy, otherwise 0.",
    "(enemy|flag|green|red)_.*": "From 0.5 (far) to 1 (touching) if the nearest lies this way, else 0.",
    "wall_centre": "The three rays to the front, added up.",
    "wall_.*": "1 with a wall touching on this side, falling to 0 at 20 units.",
    "fire_.*": "1 with an enemy's line of fire touching on this side, falling to 0 at 20 units.",
    "friends_far": "The distance to the middle of its team: 0 there, and 1 from 60 units on.",
    "friends_.*": "How far the middle of its team lies this way, from -1 to 1.",
    "health_lost": "0 when whole, rising to 1 with the hits that would destroy it.",
    "reloading": "1 straight after a shot, falling to 0 when the gun is ready.",
    "just_hit": "1 when hit, falling to 0 within a second.",
    "in_cover": "1 if low cover shields it from the nearest enemy, otherwise 0.",
    "in_brush": "1 in brush, otherwise 0.",
    "(cover|brush)_.*": "How far the nearest lies this way, from -1 to 1. 0 if there is none.",
    "bias": "Always 1.",
}


@dataclass(frozen=True, eq=False)
class Names:
    senses: dict[str, tuple[int, ...]]  # The inputs whose sum each name reads.
    outputs: dict[str, tuple[int, int]]  # Node and sign.
    bias: int
    groups: dict[str, tuple[str, ...]]  # Every name, under a heading for people.

    def meaning(self, name: str) -> str:
        if name.endswith("'") and name != f"{IDLE}'":
            return f"What {name[:-1]} was on the tick before."
        return next((text for pattern, text in _MEANINGS.items() if re.fullmatch(pattern, name)), "")


@functools.cache
def names_for(rules_name: str) -> Names:
    rules = rules_named(rules_name)
    if rules.arithmetic.synchronous:
        raise NeroError(f'teams under the "{rules.name}" rules cannot take advice')
    outputs = {name: (FIRST_OUTPUT + i, 1) for i, name in enumerate(rules.output_names)}
    outputs |= {name: (outputs[output][0], sign) for name, (output, sign) in DIRECTIONS.items()}
    groups: dict[str, tuple[str, ...]] = {"Outputs": tuple(outputs)}
    senses: dict[str, tuple[int, ...]] = {}
    for sensor in rules.sensors:
        nodes = [rules.input_names.index(name) for name in sensor.inputs]
        own = {name: (node,) for name, node in zip(sensor.inputs, nodes, strict=True)}
        sectors = {
            f"{sensor.needs}_{sector}": tuple(
                node
                for node, angle in zip(nodes, sensor.angles, strict=True)
                if (angle - low) % 360 < high - low
            )
            for sector, (low, high) in SECTORS.items()
            if sensor.kind == "radar"
        }
        if sensor.name == "rangefinders":
            ahead = zip(nodes, sensor.angles, strict=True)
            sectors["wall_centre"] = tuple(node for node, angle in ahead if abs(angle) < 30)
        senses |= sectors | own
        groups[sensor.label] = (*sectors, *own)
    groups["Last tick"] = tuple(f"{name}'" for name in (*outputs, IDLE))
    return Names(senses, outputs, senses["bias"][0], groups)
