"""First genomes, crossover and mutation. `settings` is one packed record (see `settings.pack`)."""

import math

import numpy as np

from nero.chance import Rng, below, normal, uniform
from nero.evolution.advice_genes import level_rules, rescale_rule
from nero.evolution.genes import add_weight, feeds, list_hidden, new_node, remove_links, with_room
from nero.evolution.genome import FIRST_HIDDEN, FIRST_OUTPUT, GENE, MAX_WEIGHT, Genome, marking
from nero.evolution.wiring import MAX_PATTERN_INPUTS, Wiring
from nero.jit import Ints, Record, Records, allocating_kernel, boolean, int64, kernel, pinned

MAX_PATTERNS_PER_CHILD = 8
AVERAGING = 0.4  # Chance that crossover averages weights, and does not pick them.
RECURRENT_SHARE = 0.3  # Of new links between neurons.
STRIDE = 0.7  # Deviation of the step of an extrapolation, in differences.
LOUDEST = 12.0  # Patterns scale weights back to this. Ever larger ones would only make robots twitch.
ROOM_TO_GROW = MAX_PATTERNS_PER_CHILD * MAX_PATTERN_INPUTS + 3  # Links that one child can gain.


@allocating_kernel
def random_genome(wiring: Wiring, settings: Records, rng: Rng) -> Genome:
    """Random weights straight from the live inputs to the outputs, with no hidden nodes."""
    rates = settings[0]
    genes = np.empty(len(wiring.live) * wiring.outputs, GENE)
    count = int64(0)
    if rates.start_patterns == 0 or len(wiring.patterns) == 0:
        for output in range(wiring.outputs):
            for source in wiring.live:
                weight = normal(rng) * rates.start_weight
                count = add_weight(genes, count, source, FIRST_OUTPUT + output, boolean(False), weight)
    else:
        for pattern in wiring.patterns:
            if uniform(rng) < rates.start_patterns * pattern.odds:
                count = add_pattern(genes, count, pattern, normal(rng) * rates.start_weight)
    return genes[:count]


@pinned
@allocating_kernel
def crossover(fitter: Genome, other: Genome, rng: Rng) -> Genome:
    """Genes line up by marking. Those that do not match come from the fitter parent."""
    child = with_room(fitter, int64(0))
    averaging = uniform(rng) < AVERAGING
    j = 0
    for gene in child:
        while j < len(other) and marking(other[j]) < marking(gene):
            j += 1
        if j < len(other) and marking(other[j]) == marking(gene):
            if averaging:
                gene.weight = (gene.weight + other[j].weight) / 2
            elif uniform(rng) < 0.5:
                gene.weight = other[j].weight
    return child


@pinned
@allocating_kernel
def extrapolate(genome: Genome, better: Genome, worse: Genome, rng: Rng) -> Genome:
    """A step of random length along the difference between two brains' links from inputs to outputs.

    What tells good brains apart is likelier to matter than a direction drawn blindly.
    """
    genes, count = with_room(genome, len(better) + len(worse)), len(genome)
    step = STRIDE * abs(normal(rng))
    for other, factor in ((better, step), (worse, -step)):
        for gene in other:
            if gene.enabled and gene.source < FIRST_OUTPUT and gene.target < FIRST_HIDDEN:
                source, target = int64(gene.source), int64(gene.target)
                count = add_weight(genes, count, source, target, boolean(False), gene.weight * factor)
    return genes[:count]


@allocating_kernel
def graft(stock: Genome, donor: Genome, focus: Ints, rng: Rng) -> Genome:
    """The stock, with a donor's links for the sensors in `focus`; for half of those that it has its own for.

    The other sensors keep their links, and with them the skills of earlier drills.
    """
    genes, count = with_room(stock, len(donor)), len(stock)
    for row in range(len(focus)):
        first, last, known = focus[row, 0], focus[row, 1], False
        for gene in stock:
            known |= first <= gene.source <= last
        if known and uniform(rng) < 0.5:
            continue
        count = remove_links(genes, count, first, last, int64(-1))
        for gene in donor:
            if gene.enabled and first <= gene.source <= last and gene.target < FIRST_HIDDEN:
                count = add_weight(
                    genes, count, int64(gene.source), int64(gene.target), boolean(False), gene.weight
                )
    return genes[:count]


@pinned
@allocating_kernel
def mutate(genome: Genome, wiring: Wiring, settings: Records, rng: Rng) -> Genome:
    rates, patterns = settings[0], wiring.patterns
    genes, count = with_room(genome, int64(ROOM_TO_GROW)), len(genome)
    for node in list_hidden(genes, count):
        if uniform(rng) < rates.prune:
            count = remove_node(genes, count, node)
    for i in range(count):
        genes[i].weight += normal(rng) * rates.weight_power
    if len(patterns) and uniform(rng) < rates.rescale:
        count = rescale_links(genes, count, draw_pattern(patterns, rng), rng)
    for _ in range(MAX_PATTERNS_PER_CHILD if len(patterns) else 0):
        if uniform(rng) >= rates.pattern_mutation:
            break
        count = mutate_pattern(genes, count, draw_pattern(patterns, rng), rates.pattern_power, rng)
    if uniform(rng) < rates.add_node:
        count = add_node(genes, count, rng)
    if uniform(rng) < rates.add_link:
        count = add_link(genes, count, wiring, rates, rng)
    rescale_rule(genes, count, 3 * rates.rescale, rng)
    for i in range(count):
        genes[i].weight = min(max(genes[i].weight, -MAX_WEIGHT), MAX_WEIGHT)
    level_rules(genes, count)
    return genes[:count]


@kernel
def add_node(genes: Records, count: int, rng: Rng) -> int:
    """Split a link in two. The new neuron starts by passing the signal on."""
    if count == 0 or count + 2 > len(genes):
        return count
    split = genes[below(rng, count)]
    if not split.enabled:
        return count
    split.enabled = False
    source, target = int64(split.source), int64(split.target)
    weight, recurrent = split.weight, split.recurrent  # Copied now: inserting genes moves `split`.
    node = new_node(genes, count, marking(split))
    count = add_weight(genes, count, source, node, recurrent, 1.0)
    return add_weight(genes, count, node, target, boolean(False), weight)


@allocating_kernel
def add_link(genes: Records, count: int, wiring: Wiring, rates: Record, rng: Rng) -> int:
    hidden = list_hidden(genes, count)
    neurons = wiring.outputs + len(hidden)
    pick = below(rng, neurons)
    target = FIRST_OUTPUT + pick if pick < wiring.outputs else hidden[pick - wiring.outputs]
    recurrent = uniform(rng) < RECURRENT_SHARE
    pick = below(rng, neurons if recurrent else neurons + len(wiring.live))
    if pick >= neurons:
        source = wiring.live[pick - neurons]
    else:
        source = FIRST_OUTPUT + pick if pick < wiring.outputs else hidden[pick - wiring.outputs]
        recurrent = recurrent or feeds(genes, count, target, source)
    return add_weight(genes, count, source, target, recurrent, normal(rng) * rates.start_weight)


@kernel
def remove_node(genes: Records, count: int, node: int) -> int:
    """Remove a neuron, and switch back on any link that it bridged. Keeps networks from bloating."""
    for link in genes[:count]:
        if not link.enabled:
            enters = leaves = False
            for gene in genes[:count]:
                enters |= gene.source == link.source and gene.target == node
                leaves |= gene.source == node and gene.target == link.target
            link.enabled = enters and leaves
    return remove_links(genes, count, node, node, int64(-1))


@kernel
def draw_pattern(patterns: Records, rng: Rng) -> Record:
    pattern = patterns[below(rng, len(patterns))]
    for _ in range(100):
        if uniform(rng) < pattern.odds:
            break
        pattern = patterns[below(rng, len(patterns))]
    return pattern


@kernel
def strongest_link(genes: Records, count: int, output: int) -> float:
    """Of those straight from the inputs to an output."""
    strongest = 1e-9
    for gene in genes[:count]:
        if gene.target == FIRST_OUTPUT + output and gene.source < FIRST_OUTPUT:
            strongest = max(strongest, abs(gene.weight))
    return strongest


@kernel
def mutate_pattern(genes: Records, count: int, pattern: Record, power: float, rng: Rng) -> int:
    """Add a pattern, in proportion to the links that it competes with: mostly small, now and then bold."""
    size = (
        normal(rng)
        * math.exp(0.9 * normal(rng))
        * power
        * max(strongest_link(genes, count, int64(pattern.output)), 2.0)
    )
    count = add_pattern(genes, count, pattern, size)
    factor = min(1.0, LOUDEST / strongest_link(genes, count, int64(pattern.output)))
    for gene in genes[:count]:
        if gene.target == FIRST_OUTPUT + pattern.output and gene.source < FIRST_OUTPUT:
            gene.weight *= factor
    return count


@kernel
def add_pattern(genes: Records, count: int, pattern: Record, size: float) -> int:
    for i in range(pattern.count):
        if pattern.weights[i] != 0:
            source, target = int64(pattern.first + i), int64(FIRST_OUTPUT + pattern.output)
            count = add_weight(genes, count, source, target, boolean(False), pattern.weights[i] * size)
    return count


@kernel
def rescale_links(genes: Records, count: int, pattern: Record, rng: Rng) -> int:
    """Cut, reverse, strengthen or weaken the links to a pattern's output, from its sensor or from all.

    No series of small steps turns round a brain that drives backward.
    """
    first, last = int64(pattern.first), int64(pattern.first + pattern.count - 1)
    target = int64(FIRST_OUTPUT + pattern.output)
    choice = uniform(rng)
    if choice < 0.3:
        return remove_links(genes, count, first, last, target)
    factor, whole = -1.0 if choice < 0.5 else math.exp(0.5 * normal(rng)), uniform(rng) < 0.4
    for gene in genes[:count]:
        if gene.target == target and (whole or first <= gene.source <= last):
            gene.weight *= factor
    return count
