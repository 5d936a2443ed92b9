"""Growing modules: second sets of outputs, which take over from the first when a trigger fires.

A module is a mode (see `genome.py`) with a trigger: one neuron, which fires while a cue from the senses is
past a threshold. A gate hands the module control for as long as that lasts. A latch keeps it for the rest of
the life, and so is one bit of memory. All of it is ordinary neurons and links.

Small steps seldom lead to such a circuit, since no part of it is any use alone. So it arrives whole, and its
threshold and its behaviour then evolve apart from the rest of the brain.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from nero.chance import Rng, below, normal, uniform
from nero.evolution.genome import (
    FIRST_HIDDEN,
    FIRST_MODE,
    FIRST_OUTPUT,
    FIRST_TRIGGER,
    GENE,
    MAX_LINKS,
    MAX_MODES,
    MAX_WEIGHT,
    MODE_NODES,
    PREFERENCE,
    Genome,
    mode_node,
    sort_genes,
    swap_modes,
)
from nero.evolution.variation import draw_pattern
from nero.evolution.wiring import Wiring
from nero.jit import Ints

MOST_MODULES = 3
SHARPNESS = 30.0  # A trigger goes from off to on over a fifth of a unit of its cue.
THRESHOLD_STEP = 0.15  # The deviation.
HIGHEST_THRESHOLD = 0.95
LATCHES = 0.5
# A latch's weights. It turns on only with the trigger, and then holds itself on against it.
SET, LIFT, HOLD = 8.0, 5.0, 6.0
# The shares of new modules that begin as a copy of another part which is aimed at something else, as one with
# an output reversed, and at random. The others are mutated copies.
RETARGETED, REVERSED, FRESH = 0.35, 0.25, 0.2
# A brain that half manages without the right module has adapted all its parts to that. So some children keep
# only the part that they copy, and some that are aimed at another sensor leave that sensor to the module.
STARTING_OVER, DIVIDING = 0.5, 0.5
TAKING_OVER = 0.2  # The share that act until the trigger fires, and leave the rest to the old behaviour.


class Module(NamedTuple):
    mode: int
    latched: bool
    inputs: tuple[int, ...]  # Of its cue.
    rising: bool  # Whether it waits for the cue to be above the threshold, and not below.
    threshold: float


def module_modes(genome: Genome) -> list[int]:
    targets = genome["target"]
    if not len(genome) or targets[-1] < FIRST_TRIGGER:
        return []
    triggers = targets[(targets > FIRST_TRIGGER) & (targets < FIRST_MODE)]
    return sorted({node - FIRST_TRIGGER for node in triggers.tolist()})


def modules_of(genome: Genome, bias: int) -> list[Module]:
    modules = []
    for mode in module_modes(genome):
        links = genome[(genome["target"] == FIRST_TRIGGER + mode) & (genome["source"] < FIRST_OUTPUT)]
        cue, offset = links[links["source"] != bias], links["weight"][links["source"] == bias].sum()
        gain = max(cue["weight"].tolist(), key=abs, default=0.0) or SHARPNESS
        latched = genome["recurrent"][genome["target"] == mode_node(mode, PREFERENCE)].any()
        modules.append(Module(mode, bool(latched), tuple(cue["source"].tolist()), gain > 0, -offset / gain))
    return modules


def mode_in_charge(activity: Mapping[int, float]) -> int:
    """Given the value of each node. The network's kernel makes the same choice."""
    return max(
        range(MAX_MODES), key=lambda mode: activity.get(mode_node(mode, PREFERENCE), -2.0 * bool(mode))
    )


def add_module(
    genome: Genome, wiring: Wiring, mutant: Callable[[Genome], Genome], fresh: Callable[[], Genome], rng: Rng
) -> Genome:
    cue, latched = draw_pattern(wiring.cues, rng), uniform(rng) < LATCHES
    # The same innovation gets the same markings in every brain, so that crossover lines it up.
    mode = 1 + (4 * int(cue["first"]) + 2 * int(cue["weights"].sum() > 0) + latched) % (MAX_MODES - 1)
    others = [other for other in module_modes(genome) if other != mode]
    if len(others) >= MOST_MODULES:
        genome = remove_module(genome, others.pop(below(rng, len(others))))
    model = [0, *others][below(rng, len(others) + 1)]
    genome = remove_module(genome, mode)
    if uniform(rng) < STARTING_OVER:
        genome, model = without_modules(swap_modes(genome, model, wiring.outputs)), 0

    choice, body = uniform(rng), _body(swap_modes(genome, model, wiring.outputs))
    if choice < RETARGETED and len(wiring.twins) > 1:
        twins = _two_twins(wiring, rng)
        if uniform(rng) < DIVIDING:
            genome = genome[~np.isin(genome["source"], twins[1]) | (genome["target"] >= FIRST_HIDDEN)]
            body = body[~np.isin(body["source"], twins[1])]
        sources = np.arange(FIRST_OUTPUT)
        sources[twins] = twins[::-1]
        body["source"] = sources[body["source"]]
    elif choice < RETARGETED + REVERSED:
        output = draw_pattern(wiring.patterns, rng)["output"]
        body["weight"][body["target"] == FIRST_OUTPUT + output] *= -1
    else:
        body = _body(fresh() if choice > 1 - FRESH else mutant(body))
    body["target"] += mode_node(mode, 0) - FIRST_OUTPUT

    # Latches are for events, such as a touch, and those lie at the ends of a sensor's range.
    threshold = HIGHEST_THRESHOLD * (1 - uniform(rng) ** (1.5 if latched else 1))
    trigger, preference = FIRST_TRIGGER + mode, mode_node(mode, PREFERENCE)
    weights = enumerate(cue["weights"].tolist(), int(cue["first"]))
    links = [(source, trigger, SHARPNESS * weight, False) for source, weight in weights if weight]
    links += [(wiring.bias, trigger, -SHARPNESS * threshold, False), (trigger, preference, SET, False)]
    links += [(wiring.bias, preference, LIFT, False), (preference, preference, HOLD, True)] * latched
    grown = np.concatenate([genome, body, np.array([(*link, True) for link in links], GENE)], dtype=GENE)
    if len(grown) > MAX_LINKS:
        return genome
    return swap_modes(sort_genes(grown), mode * (uniform(rng) < TAKING_OVER), wiring.outputs)


def remove_module(genome: Genome, mode: int) -> Genome:
    def is_own(node: Genome) -> Genome:
        return np.asarray((node == FIRST_TRIGGER + mode) | ((node - FIRST_MODE) // MODE_NODES == mode))

    return genome[~(is_own(genome["source"]) | is_own(genome["target"]))]


def without_modules(genome: Genome) -> Genome:
    for mode in module_modes(genome):
        genome = remove_module(genome, mode)
    return genome


def shift_threshold(genome: Genome, mode: int, bias: int, rng: Rng) -> Genome:
    genes = genome.copy()
    offset = (genes["target"] == FIRST_TRIGGER + mode) & (genes["source"] == bias)
    shifted = genes["weight"][offset] + SHARPNESS * THRESHOLD_STEP * normal(rng)
    genes["weight"][offset] = shifted.clip(-MAX_WEIGHT, MAX_WEIGHT)
    return genes


def _body(genome: Genome) -> Genome:
    """A copy of the links from the inputs to the ordinary outputs."""
    return genome[(genome["target"] < FIRST_HIDDEN) & (genome["source"] < FIRST_OUTPUT)]


def _two_twins(wiring: Wiring, rng: Rng) -> Ints:
    """The inputs of two sensors of one shape. Exchanging their links aims a skill at something else."""
    count = len(wiring.twins)
    first = below(rng, count)
    return wiring.twins[[first, (first + 1 + below(rng, count - 1)) % count]]
