"""The mutations of the Fight or Flight game: new output modes, and merging neurons against bloat."""

import numpy as np

from nero.chance import Rng, below, normal, uniform
from nero.evolution.genes import add_weight, feeds, with_room
from nero.evolution.genome import (
    FIRST_HIDDEN,
    FIRST_MODE,
    GENE,
    MAX_LINKS,
    MAX_MODES,
    MAX_WEIGHT,
    PREFERENCE,
    Genome,
    mode_node,
    sort_genes,
    swap_modes,
)
from nero.evolution.population import Population
from nero.evolution.wiring import MAX_PATTERN_INPUTS


def modes_of(genome: Genome) -> list[int]:
    """Mode 0, and the others that have a preference neuron."""
    nodes = {*genome["target"].tolist(), *genome["source"].tolist()}
    return [mode for mode in range(MAX_MODES) if mode == 0 or mode_node(mode, PREFERENCE) in nodes]


def mutate_modes(genome: Genome, population: Population) -> Genome:
    """Perhaps add a mode, give one mode the ordinary mutations, and perhaps change when it acts."""
    rates, rng, outputs = population.settings, population.rng, population.wiring.outputs
    modes = modes_of(genome)
    mode = modes[below(rng, len(modes))]
    is_new = len(modes) < rates.max_modes and uniform(rng) < rates.add_mode
    if is_new:
        model, mode = mode, min(set(range(MAX_MODES)) - set(modes))
        genome = copy_mode(genome, model, mode, outputs)
    genome = swap_modes(population.mutant(swap_modes(genome, mode, outputs)), mode, outputs)
    if is_new or (len(modes) > 1 and uniform(rng) < rates.shift_preference):
        genome = _shift_preference(genome, mode, population)
    return genome


def copy_mode(genome: Genome, model: int, mode: int, outputs: int) -> Genome:
    """The new mode starts out doing what its model does, so that adding it does no harm."""
    leftovers = range(mode_node(mode, 0), mode_node(mode, PREFERENCE))  # Of a mode that was pruned.
    genome = genome[~np.isin(genome["source"], leftovers) & ~np.isin(genome["target"], leftovers)]
    place = genome["target"] - mode_node(model, 0)
    copies = genome[(place >= 0) & (place < outputs)]
    copies["target"] += mode_node(mode, 0) - mode_node(model, 0)
    return sort_genes(np.concatenate([genome, copies], dtype=GENE)[:MAX_LINKS])


def merge_nodes(genome: Genome, rng: Rng) -> Genome:
    """Make one neuron of two hidden ones that a link joins. It takes over the other links of both."""
    source, target = genome["source"], genome["target"]
    hidden = (np.minimum(source, target) >= FIRST_HIDDEN) & (np.maximum(source, target) < FIRST_MODE)
    joints = genome[hidden & (source != target) & genome["enabled"]]
    if len(joints) == 0:
        return genome
    kept, gone, strength, _, _ = joints[below(rng, len(joints))].item()
    moved = (source == gone) | (target == gone)
    genes, count = with_room(genome[~moved], int(moved.sum())), int((~moved).sum())
    for start, end, weight, recurrent, enabled in genome[moved].tolist():
        if enabled and not {start, end} <= {kept, gone}:
            # Scaled so that the signal which passed through both neurons stays about as strong.
            start, end, weight = (kept, end, weight * strength) if start == gone else (start, kept, weight)
            recurrent = recurrent or feeds(genes, count, end, start)
            count = add_weight(genes, count, start, end, recurrent, weight)
    return _finished(genes, count)


def _shift_preference(genome: Genome, mode: int, population: Population) -> Genome:
    """Link one sensor, or one input where there are no patterns, to a mode's preference neuron."""
    wiring, rng = population.wiring, population.rng
    patterns = wiring.patterns[(wiring.patterns["output"] == 0) & ~wiring.patterns["lopsided"]]
    if len(patterns):
        pattern = patterns[below(rng, len(patterns))]
        first, weights = int(pattern["first"]), pattern["weights"][: pattern["count"]].tolist()
    else:
        first, weights = int(wiring.live[below(rng, len(wiring.live))]), [1.0]
    genes, count = with_room(genome, MAX_PATTERN_INPUTS), len(genome)
    size = normal(rng) * population.settings.pattern_power
    for source, weight in enumerate(weights, first):
        if weight:
            count = add_weight(genes, count, source, mode_node(mode, PREFERENCE), False, weight * size)
    return _finished(genes, count)


def _finished(genes: Genome, count: int) -> Genome:
    genes["weight"][:count] = genes["weight"][:count].clip(-MAX_WEIGHT, MAX_WEIGHT)
    return genes[:count]
