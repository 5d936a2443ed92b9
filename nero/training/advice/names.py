"""The names that advice may use under a rule set, and the nodes that they stand for."""

import functools
from dataclasses import dataclass

from nero.arena.rulebook import rules_named
from nero.errors import NeroError
from nero.neat.genome import FIRST_OUTPUT

IDLE = "idle"  # 1 less the larger of |drive| and |turn|. It can be tested but not output.
DIRECTIONS = {"forward": ("drive", 1), "backward": ("drive", -1), "left": ("turn", 1), "right": ("turn", -1)}
# Four broad sectors of a radar, each the sum of the slices whose middles lie between two bearings.
SECTORS = {"centre": (-15, 15), "wide_left": (15, 110), "wide_right": (-110, -15), "behind": (110, 250)}


@dataclass(frozen=True, eq=False)
class Names:
    senses: dict[str, tuple[int, ...]]  # The inputs whose sum each name reads.
    outputs: dict[str, tuple[int, int]]  # Node and sign.
    bias: int
    groups: dict[str, tuple[str, ...]]  # Every name, under a heading for people.


@functools.cache
def names_for(rules_name: str) -> Names:
    rules = rules_named(rules_name)
    if rules.arithmetic.synchronous:
        raise NeroError(f'teams under the "{rules.name}" rules cannot take advice')
    outputs = {name: (FIRST_OUTPUT + i, 1) for i, name in enumerate(rules.output_names)}
    outputs |= {name: (outputs[output][0], sign) for name, (output, sign) in DIRECTIONS.items()}
    groups = {"Outputs": tuple(outputs), "Last tick": tuple(f"{name}'" for name in (*outputs, IDLE))}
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
        senses |= sectors | own
        groups[sensor.label] = (*sectors, *own)
    return Names(senses, outputs, senses["bias"][0], groups)
