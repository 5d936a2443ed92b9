"""Which brains get advice: a whole new team, or the leaders of one in training."""

from collections.abc import Sequence

import numpy as np

from nero.evolution.genome import FIRST_HIDDEN, MAX_WEIGHT, Genome
from nero.evolution.population import Population
from nero.evolution.variation import random_genome
from nero.teaching.advice.neurons import splice

LEADERS, COPIES = 5, 4
COPY_NOISE = 0.1  # Deviation of the nudge to each weight of a copy.
WHISPER = 0.03  # What a seeded brain keeps of its random weights to the outputs that the advice sets.


def seeded(population: Population, advice: Genome) -> dict[int, Genome]:
    """A new brain for every slot. The advice rules the outputs that it names, and the others start random."""
    brains, outputs = {}, advice["target"][advice["target"] < FIRST_HIDDEN]
    for slot in range(len(population)):
        brain = random_genome(population.wiring, population.packed, population.rng)
        brain["weight"][np.isin(brain["target"], outputs)] *= WHISPER
        brains[slot] = splice(brain, advice)
    return brains


def advised(
    population: Population, ranking: Sequence[int], advice: Genome, rng: np.random.Generator
) -> dict[int, Genome]:
    """The best brain of each top species takes the advice, and nudged copies of those replace the worst.

    Where there are too few species, the next best brains make up the number.
    """
    champions: dict[int, int] = {}
    for slot in ranking:
        champions.setdefault(int(population.members["species"][slot]), slot)
    leaders = list(dict.fromkeys([*champions.values(), *ranking]))
    leaders = leaders[: min(LEADERS, max(1, len(ranking) // (2 * (1 + COPIES))))]  # At most half the team.
    brains = {slot: splice(population.genomes[slot], advice) for slot in leaders}
    worst = [slot for slot in reversed(ranking) if slot not in leaders]
    for slot, leader in zip(worst, leaders * COPIES, strict=False):
        brains[slot] = brains[leader].copy()
        nudged = brains[slot]["weight"] + rng.normal(0, COPY_NOISE, len(brains[slot]))
        brains[slot]["weight"] = nudged.clip(-MAX_WEIGHT, MAX_WEIGHT)
    return brains
