"""rtNEAT's choices: who is removed and who breeds. Brains too young to judge have a fitness of NaN."""

import math

import numpy as np

from nero.chance import Rng, below, uniform
from nero.jit import Bools, Floats, Ints, Records, allocating_kernel, kernel, pinned

INTERSPECIES = 0.05  # Chance that a mate is of any species.
FITNESS_FLOOR = 0.1  # Shifted fitness of the worst brain, where the best has 1 + this.


@allocating_kernel
def shift(fitness: Floats, pressure: float) -> Floats:
    """Make fitness positive, as sharing and drawing need. The unjudged get 0."""
    low, high = math.inf, -math.inf
    for value in fitness:
        if not math.isnan(value):
            low, high = min(low, value), max(high, value)
    shifted, whole = np.zeros(len(fitness)), int(pressure)
    for i in range(len(fitness)):
        if not math.isnan(fitness[i]):
            base = FITNESS_FLOOR + (fitness[i] - low) / max(high - low, 1e-12)
            shifted[i] = base**whole if whole == pressure else base**pressure  # Whole powers are far faster.
    return shifted


@allocating_kernel
def number_species(members: Records) -> Ints:
    """Each member's species as a small index: that of its first member."""
    index = np.empty(len(members), np.int64)
    firsts = np.empty(len(members), np.int64)
    found = 0
    for i in range(len(members)):
        at = 0
        while at < found and members[firsts[at]].species != members[i].species:
            at += 1
        if at == found:
            firsts[found] = i
            found += 1
        index[i] = firsts[at]
    return index


@allocating_kernel
def choose_worst(shifted: Floats, protected: Bools, species: Ints, members: Records) -> int:
    """The judged brain whose fitness is least when shared over its species; of equals, the oldest."""
    sizes = np.zeros(len(species))
    for index in species:
        sizes[index] += 1
    worst, least = -1, math.inf
    for i in range(len(species)):
        shared = 0.0 if protected[i] else shifted[i] / sizes[species[i]]
        if shared > 0 and (shared < least or (shared == least and members[i].serial < members[worst].serial)):
            worst, least = i, shared
    return worst


@allocating_kernel
def choose_species(shifted: Floats, species: Ints, rng: Rng) -> int:
    """Draw a species in proportion to the mean fitness of its judged members."""
    totals, judged = np.zeros(len(species)), np.zeros(len(species))
    for i in range(len(species)):
        totals[species[i]] += shifted[i]
        judged[species[i]] += shifted[i] > 0
    chosen, seen = -1, 0.0
    for index in range(len(species)):
        if judged[index]:
            mean = totals[index] / judged[index]
            seen += mean
            if uniform(rng) * seen < mean:
                chosen = index
    return chosen


@allocating_kernel
def choose_parent(shifted: Floats, species: Ints, wanted: int, share: float, rng: Rng) -> int:
    """One of the best `share` of a species' judged members, at random."""
    candidates = np.empty(len(species), np.int64)
    count = 0
    for i in range(len(species)):
        if species[i] == wanted and shifted[i] > 0:
            candidates[count] = i
            count += 1
    rank = below(rng, math.ceil(count * share))
    for place in range(rank + 1):
        for j in range(place + 1, count):
            if shifted[candidates[j]] > shifted[candidates[place]]:
                candidates[j], candidates[place] = candidates[place], candidates[j]
    return int(candidates[rank])


@pinned
@allocating_kernel
def choose_replacement(
    fitness: Floats, protected: Bools, members: Records, settings: Records, rng: Rng
) -> tuple[int, int, int, int]:
    """The brain to remove, or -1 if none may go, and the three that `choose_parents` gives."""
    shifted, species = shift(fitness, settings[0].pressure), number_species(members)
    worst = choose_worst(shifted, protected, species, members)
    if worst < 0 or np.count_nonzero(shifted) < 2:
        return -1, -1, -1, -1
    shifted[worst] = 0
    fitter, other, lesser = choose_parents(shifted, species, settings, rng)
    return worst, fitter, other, lesser


@kernel
def choose_parents(shifted: Floats, species: Ints, settings: Records, rng: Rng) -> tuple[int, int, int]:
    """Two parents, the fitter first, and a lesser relative. A child of one parent has the same one twice."""
    rates = settings[0]
    home = choose_species(shifted, species, rng)
    lesser = choose_parent(shifted, species, home, min(2 * rates.parent_share, 1.0), rng)
    first = second = choose_parent(shifted, species, home, rates.parent_share, rng)
    if uniform(rng) >= rates.mutation_only:
        if uniform(rng) < INTERSPECIES:
            home = choose_species(shifted, species, rng)
        second = choose_parent(shifted, species, home, rates.parent_share, rng)
    return (first, second, lesser) if shifted[first] >= shifted[second] else (second, first, lesser)
