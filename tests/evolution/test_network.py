"""The compiled networks against slow twins that work on dictionaries."""

import math

import numpy as np
import pytest

from nero.evolution.genome import FIRST_HIDDEN, FIRST_OUTPUT, check_genome, hidden_nodes, make_genome
from nero.evolution.network import LAYERED, MAX_WAKING_PASSES, SYNCHRONOUS, Networks, squash

INPUTS = 3
OUTPUTS = [FIRST_OUTPUT, FIRST_OUTPUT + 1]


def tangle(rng, hidden, density):
    """Random links: forward ones along a shuffled order, and recurrent ones anywhere, even beside those."""
    neurons = rng.permutation(OUTPUTS + [FIRST_HIDDEN + 7 * i for i in range(hidden)]).tolist()
    ends = [(a, b, False) for i, b in enumerate(neurons) for a in [*range(INPUTS), *neurons[:i]]]
    ends += [(a, b, True) for a in neurons for b in neurons]
    genome = make_genome(
        (a, b, rng.normal(), loop, rng.random() < 0.85) for a, b, loop in ends if rng.random() < density
    )
    check_genome(genome, INPUTS, len(OUTPUTS))
    return genome


def links_into(genome):
    into = {node: [] for node in OUTPUTS + hidden_nodes(genome)}
    for source, target, weight, recurrent, enabled in genome.tolist():
        if enabled:
            into[target].append((source, weight, recurrent))
    return into


def layered(genome, readings):
    into = links_into(genome)
    before = dict.fromkeys(into, 0.0)

    def value(node, inputs):
        if node < FIRST_OUTPUT:
            return inputs[node]
        return squash(sum((w * (before[s] if loop else value(s, inputs)) for s, w, loop in into[node]), 0.0))

    for inputs in readings:
        before = {node: value(node, inputs) for node in into}
        yield before


def synchronous(genome, readings):
    into, awake = links_into(genome), set(range(INPUTS))
    values = dict.fromkeys(into, 0.0)
    for inputs in readings:
        for _ in range(MAX_WAKING_PASSES):
            known = values | dict(enumerate(inputs))
            for node, links in into.items():
                if any(source in awake for source, _, _ in links):
                    awake.add(node)
                values[node] = (node in awake) / (1 + math.exp(-sum(w * known[s] for s, w, _ in links)))
            if awake.issuperset(OUTPUTS):
                break
        yield values


@pytest.mark.parametrize(("arithmetic", "twin"), [(LAYERED, layered), (SYNCHRONOUS, synchronous)])
def test_networks_match_their_twins(arithmetic, twin):
    rng = np.random.default_rng(0)
    genomes = [tangle(rng, hidden, density) for hidden in range(6) for density in (0, 0.1, 0.2, 0.4, 0.7, 1)]
    networks = Networks(genomes, len(genomes), INPUTS, len(OUTPUTS), arithmetic)
    for brain, genome in enumerate(genomes):
        readings = rng.uniform(-1, 1, (6, INPUTS)).tolist()
        for inputs, expected in zip(readings, twin(genome, readings), strict=True):
            assert networks.step(brain, brain, inputs) == pytest.approx([expected[node] for node in OUTPUTS])
            assert networks.activity(brain, brain) == pytest.approx(expected | dict(enumerate(inputs)))


def test_squash_is_close_to_tanh():
    assert max(abs(squash(x) - math.tanh(x)) for x in np.linspace(-6, 6, 500)) < 0.03
    assert (squash(-1e9), squash(0.0), squash(3.0)) == (-1, 0, 1)


def test_bodies_share_a_brain_but_not_its_memory_and_keep_it_when_the_tables_grow():
    latch = make_genome([(0, FIRST_OUTPUT, 5, False, True), (FIRST_OUTPUT, FIRST_OUTPUT, 5, True, True)])
    networks = Networks([latch, latch], 2, INPUTS, len(OUTPUTS), LAYERED)
    networks.step(0, 0, [1, 0, 0])
    networks.step(0, 1, [-1, 0, 0])
    networks.put(1, tangle(np.random.default_rng(0), hidden=12, density=1))
    assert [networks.step(0, body, [0, 0, 0])[0] for body in (0, 1)] == [1, -1]
