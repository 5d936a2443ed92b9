"""Enforced Sub-Populations: each hidden neuron of a fixed network is bred in a population of its own.

A chromosome is one neuron's weights in a flat array: from every input, then to every output. A sub-population
is the distinct chromosomes that stand at one position in the team's brains, and a chromosome's fitness is the
mean over the brains that contain it. Links outside this shape, as in a team that another method or advice
made, are one more sub-population, so that no skill is thrown away.
"""

import math
from collections.abc import Sequence

import numpy as np

from nero.chance import Rng, generator
from nero.evolution.genome import FIRST_HIDDEN, FIRST_OUTPUT, GENE, MAX_LINKS, MAX_WEIGHT, Genome, sort_genes
from nero.evolution.population import Population, Scores
from nero.evolution.settings import Settings
from nero.evolution.wiring import Wiring
from nero.jit import Floats, Ints

# A chromosome is indexed by node id, so it suits any rules. The weights of unused ids stay at 0.
OUTPUT_WEIGHTS = slice(FIRST_OUTPUT, None)
SURVIVING_SHARE = 0.25  # Of each sub-population. They are also its parents.
NEWCOMER_VOICE = 0.1  # Scales the output of a neuron that joins brains which did without it.


def founders(size: int, wiring: Wiring, settings: Settings, rng: Rng) -> list[Genome]:
    dice, count = generator(rng), _pool_size(size, settings)
    pools = [
        np.array([_random_neuron(wiring, settings, dice) for _ in range(count)])
        for _ in range(settings.esp_neurons)
    ]
    return _assemble(pools, [np.empty(0, GENE)], size, dice)


def breed(population: Population, scores: Scores, _due: int) -> list[int]:
    wiring, settings, dice = population.wiring, population.settings, generator(population.rng)
    size, count = len(population), _pool_size(len(population), settings)
    survivors = math.ceil(SURVIVING_SHARE * count)
    parts = [split(genome, settings.esp_neurons, wiring.outputs) for genome in population.genomes]

    pools = []
    for position in range(settings.esp_neurons):
        neurons = [part[0][position] for part in parts]
        pool = [neurons[slot] for slot in rank_by_mean(neurons, scores.fitness)[:survivors]]
        parents = len(pool)
        while len(pool) < count:
            first, second = (pool[index] for index in dice.integers(parents, size=2))
            if (milestone := population.draw_milestone()) is not None:
                first = second = split(milestone, settings.esp_neurons, wiring.outputs)[0][position]
            pool.append(_offspring(first, second, wiring, settings, dice))
        pools.append(np.array(pool))

    rests = [part[1] for part in parts]
    best = rank_by_mean([rest[list(GENE.names or ())].tolist() for rest in rests], scores.fitness)[:survivors]
    rests = [rests[slot] for slot in best]
    while len(rests) < count:
        milestone = population.draw_milestone()
        if milestone is None:
            rests.append(_nudged(rests[dice.integers(len(best))], settings.weight_power, dice))
        else:
            rests.append(split(milestone, settings.esp_neurons, wiring.outputs)[1])
    return population.put_generation(dict(enumerate(_assemble(pools, rests, size, dice))), scores.protected)


def rank_by_mean(parts: Sequence[Floats | list[object]], fitness: Floats) -> list[int]:
    """For each distinct part, one slot that holds it: best first by the mean fitness of all that do."""
    holders: dict[object, list[int]] = {}
    for slot, part in enumerate(parts):
        holders.setdefault(tuple(part) if isinstance(part, list) else part.tobytes(), []).append(slot)
    return [slots[0] for slots in sorted(holders.values(), key=lambda slots: -fitness[slots].mean())]


def split(genome: Genome, positions: int, outputs: int) -> tuple[Floats, Genome]:
    """The chromosome at each position, and the other links."""
    source, target = genome["source"], genome["target"]
    from_neuron, to_neuron = (
        (end >= FIRST_HIDDEN) & (end < FIRST_HIDDEN + positions) for end in (source, target)
    )
    inward = to_neuron & (source < FIRST_OUTPUT)
    outward = from_neuron & (target < FIRST_HIDDEN) & ~genome["recurrent"]
    weights = genome["weight"] * genome["enabled"] + 0.0  # The sum turns -0.0 into 0.0, for comparing bytes.
    neurons = np.zeros((positions, FIRST_OUTPUT + outputs))
    neurons[target[inward] - FIRST_HIDDEN, source[inward]] = weights[inward]
    neurons[source[outward] - FIRST_HIDDEN, target[outward]] = weights[outward]
    rest = ~(inward | outward)
    if (rest & to_neuron).any():  # A path from an output back to a neuron could close a loop with a new mate.
        rest &= genome["recurrent"] | (source < FIRST_OUTPUT) | (source >= FIRST_HIDDEN)
    return neurons, genome[rest]


def _nudged(genes: Genome, power: float, dice: np.random.Generator) -> Genome:
    """Only weights change: ESP grows no links outside its layer."""
    genes = genes.copy()
    genes["weight"] = (genes["weight"] + dice.normal(0, power, len(genes))).clip(-MAX_WEIGHT, MAX_WEIGHT)
    return genes


def _pool_size(size: int, settings: Settings) -> int:
    return max(2, size // settings.esp_trials)


def _assemble(
    pools: Sequence[Floats], rests: Sequence[Genome], size: int, dice: np.random.Generator
) -> list[Genome]:
    """Deal every sub-population out at random, each member as often as the others."""

    def deal(count: int) -> Ints:
        return dice.permutation(size) % count

    brains = []
    for neurons, rest in zip(
        np.stack([pool[deal(len(pool))] for pool in pools], axis=1), deal(len(rests)), strict=True
    ):
        position, node = np.nonzero(neurons)
        genes = np.zeros(len(node), GENE)
        genes["source"] = np.where(node < FIRST_OUTPUT, node, FIRST_HIDDEN + position)
        genes["target"] = np.where(node < FIRST_OUTPUT, FIRST_HIDDEN + position, node)
        genes["weight"], genes["enabled"] = neurons[position, node], True
        brains.append(sort_genes(np.concatenate([genes, rests[rest]], dtype=GENE)[:MAX_LINKS]))
    return brains


def _random_neuron(wiring: Wiring, settings: Settings, dice: np.random.Generator) -> Floats:
    neuron = np.zeros(FIRST_OUTPUT + wiring.outputs)
    if settings.start_patterns and len(wiring.patterns):
        for _ in range(2):
            _add_pattern(neuron, wiring, settings.start_weight, dice)
    else:
        neuron[wiring.live] = dice.normal(0, settings.start_weight, len(wiring.live))
        neuron[OUTPUT_WEIGHTS] = dice.normal(0, settings.start_weight, wiring.outputs)
    return neuron


def _add_pattern(neuron: Floats, wiring: Wiring, power: float, dice: np.random.Generator) -> None:
    """A neuron that has no output yet takes the pattern's."""
    odds = wiring.patterns["odds"]
    pattern = wiring.patterns[dice.choice(len(odds), p=odds / odds.sum())]
    first, count = pattern["first"], pattern["count"]
    neuron[first : first + count] += pattern["weights"][:count] * dice.normal(0, power)
    if not neuron[OUTPUT_WEIGHTS].any():
        neuron[FIRST_OUTPUT + pattern["output"]] = dice.normal(0, 2 * power)


def _offspring(
    first: Floats, second: Floats, wiring: Wiring, settings: Settings, dice: np.random.Generator
) -> Floats:
    """One-point crossover, then point mutations whose odds fall off exponentially with their size."""
    if not (first.any() and second.any()):
        neuron = _random_neuron(wiring, settings, dice)
        neuron[OUTPUT_WEIGHTS] *= NEWCOMER_VOICE
        return neuron
    genes = np.concatenate([wiring.live, FIRST_OUTPUT + np.arange(wiring.outputs)])
    cut = dice.choice(genes)
    neuron = np.concatenate([first[:cut], second[cut:]])
    hit = genes[dice.random(len(genes)) < settings.point_mutation]
    neuron[hit] += dice.laplace(0, settings.point_power, len(hit))
    if len(wiring.patterns) and dice.random() < settings.pattern_mutation:
        _add_pattern(neuron, wiring, settings.pattern_power, dice)
    return neuron.clip(-MAX_WEIGHT, MAX_WEIGHT)
