"""The inputs and outputs of a Garrison brain, which team files name. The game is in `nero.garrison`."""

from typing import NamedTuple

from nero.evolution.network import LAYERED, Arithmetic

GARRISON = "garrison"  # As a team's rules, and in place of a level.
ONLY_GARRISON = "a Garrison team plays nothing else; choose Garrison in the menu, or garrison as the level"

THINGS = ("town", "raider", "robot")
SIDES = ("ahead", "front_left", "back_left", "behind", "back_right", "front_right")
# For each thing: 1 if one is in the robot's cell; 1 for each next cell that has one; and for each sector, the
# sum of 1 / distance over all that lie in it.
_SENSES = ("here", *(f"next_{side}" for side in SIDES), *SIDES)
INPUT_NAMES = (*(f"{thing}_{sense}" for thing in THINGS for sense in _SENSES), "bias")
OUTPUT_NAMES = ("stay", "step_ahead")

# Read by kernels.
HERE, NEXT, SECTORS, SENSES_PER_THING = 0, 1, 1 + len(SIDES), len(_SENSES)


class GarrisonRules(NamedTuple):
    """What a team file needs to know of a rule set."""

    name: str = GARRISON
    input_names: tuple[str, ...] = INPUT_NAMES
    output_names: tuple[str, ...] = OUTPUT_NAMES
    manoeuvres: tuple[str, ...] = ()
    arithmetic: Arithmetic = LAYERED
