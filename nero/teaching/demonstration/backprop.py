"""Backpropagation through time, for an evolved network of any shape.

The loss at an output is the integral of (squash(total) - wanted) over its total. Like squared error, it is
least where the two agree; unlike it, it still has a slope where an output is saturated, as many are.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nero.evolution.genome import Genome
from nero.evolution.network import LAYERED, Networks, squash
from nero.jit import Floats, Ints, Records, allocating_kernel, kernel

MOMENTUM, STEADYING = 0.8, 0.95  # Adam's two rates of decay.
SOFTENING = 0.1  # Adam's epsilon. It is large, so that a faint gradient takes a small step.


class Unrolled(NamedTuple):
    """A compiled network (see `nero.evolution.network`), with the gene behind each of its links."""

    neurons: Records
    sources: NDArray[np.uint32]  # Unsigned, so that indexing by them needs no test for a negative.
    genes: NDArray[np.uint32]


def unroll(genome: Genome, inputs: int, outputs: int) -> Unrolled:
    numbered = genome.copy()
    numbered["weight"] = np.arange(len(genome))
    networks = Networks([numbered], 0, inputs, outputs, LAYERED)
    neurons = networks.neurons[0, : networks.shapes["neurons"][0]]
    links = networks.links[0, : neurons["end"][-1]]
    return Unrolled(neurons, links["source"].copy(), links["weight"].astype(np.uint32))


@allocating_kernel
def descend(
    network: Unrolled,
    weights: Floats,
    decay: Floats,
    senses: Floats,
    wanted: Floats,
    batches: Ints,
    rate: float,
) -> None:
    """Move `weights` by a step of Adam for each batch of spans, at a rate that falls to nothing."""
    mean, square, gradient = np.zeros(len(weights)), np.zeros(len(weights)), np.zeros(len(weights))
    for step in range(len(batches)):
        for gene in range(len(weights)):
            gradient[gene] = decay[gene] * weights[gene]
        backpropagate(network, weights, senses, wanted, batches[step], gradient)
        stride = rate * (1 - step / len(batches)) / (1 - MOMENTUM ** (step + 1.0))
        filled = 1 - STEADYING ** (step + 1.0)
        for gene in range(len(weights)):
            mean[gene] += (1 - MOMENTUM) * (gradient[gene] - mean[gene])
            square[gene] += (1 - STEADYING) * (gradient[gene] ** 2 - square[gene])
            weights[gene] -= stride * mean[gene] / (math.sqrt(square[gene] / filled) + SOFTENING)


@kernel
def _links_into(neurons: Records, neuron: int) -> range:
    return range(neurons[neuron - 1].end if neuron else np.uint32(0), neurons[neuron].end)


@allocating_kernel
def backpropagate(
    network: Unrolled, weights: Floats, senses: Floats, wanted: Floats, spans: Ints, gradient: Floats
) -> Floats:
    """Add the gradient of the loss over some spans of ticks to `gradient`, and return the last's outputs.

    A span is (first, first scored, end), in rows of `senses` and `wanted`; memory is blank at its start.
    `wanted` may cover only the first outputs. `weights` and `gradient` go by gene.
    """
    neurons, sources, genes = network
    inputs, count, longest = senses.shape[1], len(neurons), 0
    for span in range(len(spans)):
        longest = max(longest, spans[span, 2] - spans[span, 0])
    values, blame = np.zeros((longest + 1, inputs + 2 * count)), np.zeros((longest + 1, inputs + 2 * count))
    slopes, outputs = np.empty((longest, count)), np.zeros((longest, wanted.shape[1]))
    for span in range(len(spans)):
        first, scored, end = spans[span, 0], spans[span, 1], spans[span, 2]
        for tick in range(end - first):
            for place in range(inputs):
                values[tick, place] = senses[first + tick, place]
            for i in range(count):
                total = 0.0
                for link in _links_into(neurons, i):
                    total += weights[genes[link]] * values[tick, sources[link]]
                place = neurons[i].place
                values[tick, place] = values[tick + 1, place + count] = squash(total)
                square = min(total * total, 9.0)
                slopes[tick, i] = ((9 - square) / (9 + 3 * square)) ** 2
                blame[tick, place] = blame[tick, place + count] = 0.0
        for tick in range(end - first - 1, -1, -1):
            for i in range(count - 1, -1, -1):
                place = neurons[i].place
                later = blame[tick + 1, place + count] if first + tick + 1 < end else 0.0
                error = (blame[tick, place] + later) * slopes[tick, i]
                if place - inputs < wanted.shape[1] and first + tick >= scored:
                    outputs[tick, place - inputs] = values[tick, place]
                    error += values[tick, place] - wanted[first + tick, place - inputs]
                for link in _links_into(neurons, i):
                    gradient[genes[link]] += error * values[tick, sources[link]]
                    if sources[link] >= inputs:
                        blame[tick, sources[link]] += error * weights[genes[link]]
    return outputs
