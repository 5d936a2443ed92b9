"""Compatibility distance, and sorting a population into species."""

import math

import numpy as np

from nero.evolution.genome import Genome, marking
from nero.jit import Floats, Records, allocating_kernel, kernel, pinned

MEMBER = np.dtype(
    [
        ("serial", np.int64),  # Order of birth.
        ("species", np.int64),
        ("links", np.int64),  # Length of its genome.
    ]
)
TAXONOMY = np.dtype([("threshold", np.float64), ("next_species", np.int64)])
NO_SPECIES = -1
FIRST_THRESHOLD = 12.0
THRESHOLD_STEP = 1.04  # A ratio, so that it suits small and large genomes alike.


@kernel
def distance(first: Genome, second: Genome, settings: Records) -> float:
    i = j = matched = 0
    difference = 0.0
    while i < len(first) and j < len(second):
        left, right = marking(first[i]), marking(second[j])
        if left == right:
            matched += 1
            difference += abs(first[i].weight - second[j].weight)
            i, j = i + 1, j + 1
        elif left < right:
            i += 1
        else:
            j += 1
    unmatched = len(first) + len(second) - 2 * matched
    return float(unmatched + settings[0].weight_distance * difference / max(matched, 1))


@pinned
@allocating_kernel
def speciate(genes: Records, members: Records, known: Floats, taxonomy: Records, settings: Records) -> None:
    """Reassign every member, then move the threshold one step toward the target number of species.

    A species is represented by its oldest member. `known` caches distances between members, NaN if unknown.
    """
    state = taxonomy[0]
    size = len(members)
    elders = np.empty(size, np.int64)
    elder_count = 0
    for i in range(size):
        if members[i].species == NO_SPECIES:
            continue
        at = 0
        while at < elder_count and members[elders[at]].species < members[i].species:
            at += 1
        if at == elder_count or members[elders[at]].species != members[i].species:
            for j in range(elder_count, at, -1):
                elders[j] = elders[j - 1]
            elders[at] = i
            elder_count += 1
        elif members[i].serial < members[elders[at]].serial:
            elders[at] = i

    # Elders go first, oldest species first, so that a species lives on unless it merges into an older one.
    leaders = np.empty(size, np.int64)
    leader_count = 0
    for turn in range(elder_count + size):
        i = elders[turn] if turn < elder_count else turn - elder_count
        nearest, nearest_distance = -1, state.threshold
        for at in range(leader_count):
            leader = leaders[at]
            if math.isnan(known[leader, i]):
                known[leader, i] = distance(
                    genes[leader, : members[leader].links], genes[i, : members[i].links], settings
                )
            if known[leader, i] < nearest_distance:
                nearest, nearest_distance = leader, known[leader, i]
        if nearest >= 0:
            members[i].species = members[nearest].species
            continue
        if turn >= elder_count:
            members[i].species = state.next_species
            state.next_species += 1
        leaders[leader_count] = i
        leader_count += 1

    if leader_count > settings[0].target_species:
        state.threshold *= THRESHOLD_STEP
    elif leader_count < settings[0].target_species:
        state.threshold = max(state.threshold / THRESHOLD_STEP, 0.01)
