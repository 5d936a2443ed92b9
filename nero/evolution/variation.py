"""First genomes, crossover and mutation. `settings` is one packed record (see `settings.pack`)."""

import math

import numpy as np

from nero.chance import Rng, below, normal, uniform
from nero.evolution.advice_genes import level_rules, rescale_rule
from nero.evolution.genes import add_weight, feeds, list_hidden, new_node, remove_links, with_room
from nero.evolution.genome import FIRST_HIDDEN, FIRST_OUTPUT, GENE, MAX_WEIGHT, Genome, marking
from nero.evolution.wiring import MAX_PATTERN_INPUTS, NO_PATTERN, Wiring
from nero.jit import Record, Records, allocating_kernel, boolean, int64, kernel

MAX_PATTERNS_PER_CHILD = 4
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
            if uniform(rng) < rates.start_patterns * pattern_odds(pattern, rates):
                count = add_pattern(genes, count, pattern, normal(rng) * rates.start_weight)
    return genes[:count]


@allocating_kernel
def crossover(fitter: Genome, other: Genome, settings: Records, rng: Rng) -> Genome:
    """Genes line up by marking. Those that do not match come from the fitter parent."""
    child = with_room(fitter, int64(0))
    averaging = uniform(rng) < settings[0].averaging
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


@allocating_kernel
def graft(stock: Genome, donor: Genome, patterns: Records, share: float, rng: Rng) -> Genome:
    """The stock, with a donor's links for about `share` of the sensors that the present drill is about.

    The other sensors keep their links, and with them the skills of earlier drills.
    """
    genes, count = with_room(stock, len(donor)), len(stock)
    done = -1
    for pattern in patterns:
        if pattern.odds < 1 or pattern.first == done:
            continue
        done = pattern.first
        first, last = int64(pattern.first), int64(pattern.first + pattern.count - 1)
        known = False
        for gene in stock:
            known |= first <= gene.source <= last
        if uniform(rng) >= (share if known else 0.9):
            continue
        count = remove_links(genes, count, first, last, int64(-1))
        for gene in donor:
            if gene.enabled and first <= gene.source <= last and gene.target < FIRST_HIDDEN:
                count = add_weight(
                    genes, count, int64(gene.source), int64(gene.target), boolean(False), gene.weight
                )
    return genes[:count]


@allocating_kernel
def mutate(genome: Genome, wiring: Wiring, settings: Records, rng: Rng) -> Genome:
    rates = settings[0]
    genes, count = with_room(genome, int64(ROOM_TO_GROW)), len(genome)
    for node in list_hidden(genes, count):
        if uniform(rng) < rates.prune:
            count = remove_node(genes, count, node)
    if uniform(rng) < rates.weight_mutation:
        for i in range(count):
            genes[i].weight += normal(rng) * rates.weight_power
    for output in range(wiring.outputs):
        if uniform(rng) < rates.gain_mutation:
            scale_output(genes, count, output, math.exp(0.4 * normal(rng)))
    if uniform(rng) < rates.reverse:
        reverse_outputs(genes, count, wiring.outputs, rng)
    if wiring.urgent != NO_PATTERN and uniform(rng) < rates.pattern_mutation:
        count = mutate_pattern(genes, count, wiring.patterns[wiring.urgent], rates.pattern_power, rng)
    elif len(wiring.patterns):
        if uniform(rng) < rates.rescale:
            count = rescale_sensor(genes, count, draw_pattern(wiring.patterns, rates, rng), rng)
        for _ in range(MAX_PATTERNS_PER_CHILD):
            if uniform(rng) >= rates.pattern_mutation:
                break
            pattern = draw_pattern(wiring.patterns, rates, rng)
            for _ in range(3):
                if is_unheard(genes, count, pattern) or uniform(rng) >= rates.curiosity:
                    break
                pattern = draw_pattern(wiring.patterns, rates, rng)
            count = mutate_pattern(genes, count, pattern, rates.pattern_power, rng)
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
    recurrent = uniform(rng) < rates.recurrent_share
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
def reverse_outputs(genes: Records, count: int, outputs: int, rng: Rng) -> None:
    """Flip the sign of some outputs. No series of small steps turns a brain that drives backward round."""
    for output in range(outputs):
        if uniform(rng) < 0.5:
            for gene in genes[:count]:
                if gene.target == FIRST_OUTPUT + output:
                    gene.weight = -gene.weight


@kernel
def pattern_odds(pattern: Record, rates: Record) -> float:
    return float(pattern.odds * (rates.lopsided if pattern.lopsided else 1.0))


@kernel
def draw_pattern(patterns: Records, rates: Record, rng: Rng) -> Record:
    pattern = patterns[below(rng, len(patterns))]
    for _ in range(100):
        if uniform(rng) < pattern_odds(pattern, rates):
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
def is_unheard(genes: Records, count: int, pattern: Record) -> bool:
    """Whether a pattern's sensor has next to no say in its output."""
    own = 0.0
    for gene in genes[:count]:
        if gene.target == FIRST_OUTPUT + pattern.output and 0 <= gene.source - pattern.first < pattern.count:
            own = max(own, abs(gene.weight))
    return own <= 0.3 * strongest_link(genes, count, int64(pattern.output))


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
    scale_output(genes, count, int64(pattern.output), 1.0)
    return count


@kernel
def scale_output(genes: Records, count: int, output: int, factor: float) -> None:
    """Scale the links straight from the inputs to an output, but not past LOUDEST."""
    factor = min(factor, LOUDEST / strongest_link(genes, count, output))
    for gene in genes[:count]:
        if gene.target == FIRST_OUTPUT + output and gene.source < FIRST_OUTPUT:
            gene.weight *= factor


@kernel
def add_pattern(genes: Records, count: int, pattern: Record, size: float) -> int:
    for i in range(pattern.count):
        if pattern.weights[i] != 0:
            source, target = int64(pattern.first + i), int64(FIRST_OUTPUT + pattern.output)
            count = add_weight(genes, count, source, target, boolean(False), pattern.weights[i] * size)
    return count


@kernel
def rescale_sensor(genes: Records, count: int, pattern: Record, rng: Rng) -> int:
    """Cut, reverse, strengthen or weaken all the links between a pattern's sensor and its output."""
    first, last = int64(pattern.first), int64(pattern.first + pattern.count - 1)
    target = int64(FIRST_OUTPUT + pattern.output)
    choice = uniform(rng)
    if choice < 0.4:
        return remove_links(genes, count, first, last, target)
    factor = -1.0 if choice < 0.55 else math.exp(0.5 * normal(rng))
    for gene in genes[:count]:
        if gene.target == target and first <= gene.source <= last:
            gene.weight *= factor
    return count
