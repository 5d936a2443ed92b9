"""Translating the node numbers of a team file.

They refer to the file's own lists of input and output names, and are translated by name on loading. A later
version may therefore add and reorder sensors.
"""

from collections.abc import Sequence

import numpy as np

from nero.arena.chassis import USUAL_BUILD, Build
from nero.arena.garrison import GARRISON, GarrisonRules
from nero.arena.rulebook import rules_for
from nero.arena.rules import Rules
from nero.evolution.genome import (
    FIRST_HIDDEN,
    FIRST_OUTPUT,
)
from nero.files.schema import fold
from nero.files.team_schema import Names, Parsed, Skim
from nero.jit import Ints


def rules_of(name: str, build: Build = USUAL_BUILD) -> Rules | GarrisonRules:
    return GarrisonRules() if (name, build) == (GARRISON, USUAL_BUILD) else rules_for(name, build)


def outputs_in(contents: Skim | Parsed, build: Build) -> Names:
    return contents.manoeuvres if build.manoeuvres else contents.outputs


def node_numbers(contents: Skim | Parsed, build: Build) -> Ints:
    """For each input and output node of the file, its number under today's rules; -1 for the rest."""
    rules = rules_of(fold(contents.rules), build)
    if fold(contents.arithmetic) != fold(rules.arithmetic.name):
        raise ValueError(
            f'its networks use "{contents.arithmetic}" arithmetic, '
            f'but the {rules.name} rules use "{rules.arithmetic.name}"'
        )
    numbers = np.full(FIRST_HIDDEN, -1, dtype=np.int64)
    for kind, first, names, known in (
        ("input", 0, contents.inputs, rules.input_names),
        ("output", FIRST_OUTPUT, outputs_in(contents, build), rules.output_names),
    ):
        numbers[first : first + len(names)] = [first + place for place in places_of(kind, names, known)]
    return numbers


def places_of(kind: str, names: Sequence[str], known: Sequence[str]) -> Sequence[int]:
    """Where each of a file's inputs or outputs stands among those of this version."""
    if tuple(names) == tuple(known):
        return range(len(known))
    place_of = {fold(name): place for place, name in enumerate(known)}
    places: list[int] = []
    for name in names:
        place = place_of.get(fold(name))
        if place is None:
            raise ValueError(f'it uses the {kind} "{name}", which this version of NERO does not have')
        if place in places:
            raise ValueError(f'it lists the {kind} "{name}" twice')
        places.append(place)
    return places
