"""What mutation knows of the genes that advice compiles to.

An advice neuron reads 1 while its rule holds and -1 otherwise, so its link to an output sends -w or w. The
leveller, which is always 1, adds w to that: a rule that does not hold then has no effect.
"""

import math

from nero.chance import Rng, below, normal, uniform
from nero.evolution.genome import FIRST_ADVICE, FIRST_HIDDEN, MAX_WEIGHT
from nero.jit import Records, kernel

LEVELLER = FIRST_ADVICE


@kernel
def level_rules(genes: Records, count: int) -> None:
    """Make the leveller's links balance the rules' again, after those were changed, crossed or removed."""
    for lift in genes[:count]:
        if lift.source == LEVELLER and lift.target < FIRST_HIDDEN:
            total = 0.0
            for gene in genes[:count]:
                if gene.source > LEVELLER and gene.target == lift.target:
                    total += gene.weight  # A disabled link still acts, through the neuron that split it.
            lift.weight = min(max(total, -MAX_WEIGHT), MAX_WEIGHT)


@kernel
def rescale_rule(genes: Records, count: int, chance: float, rng: Rng) -> None:
    """Perhaps silence, reverse, strengthen or weaken one rule's push on an output, as is done to sensors."""
    chosen, seen = -1, 0
    for i in range(count):
        if genes[i].source > LEVELLER and genes[i].target < FIRST_HIDDEN:
            seen += 1
            if below(rng, seen) == 0:
                chosen = i
    if seen and uniform(rng) < chance:
        choice = uniform(rng)
        genes[chosen].weight *= 0.0 if choice < 0.2 else -1.0 if choice < 0.8 else math.exp(0.5 * normal(rng))
