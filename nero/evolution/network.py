"""Genomes compiled to flat tables, and the kernel that runs them.

A network's state is one row of values: the inputs, then each neuron's value (outputs first, then hidden
nodes by id), then the neurons' values of the tick before, then whether each is awake. Several robots can
share one compiled network, each with its own row.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nero.evolution.genes import list_hidden, position
from nero.evolution.genome import (
    FIRST_ADVICE,
    FIRST_HIDDEN,
    FIRST_MODE,
    FIRST_OUTPUT,
    MODE_NODES,
    PREFERENCE,
    Genome,
    hidden_nodes,
)
from nero.jit import Floats, Ints, Records, allocating_kernel, int64, kernel

MAX_WAKING_PASSES = 19


class Arithmetic(NamedTuple):
    name: str
    synchronous: bool


# Neurons use `squash`, and run in order, so a signal crosses the network within a tick.
LAYERED = Arithmetic("layered-tanh", synchronous=False)
# OpenNERO's. Neurons are logistic and all update at once, so a signal crosses one link per tick. Each stays
# at 0 until a signal has reached it, and a tick repeats until one has reached every output.
SYNCHRONOUS = Arithmetic("synchronous-logistic", synchronous=True)

LINK = np.dtype([("weight", np.float64), ("source", np.uint32)], align=True)  # source: index in the row.
NEURON = np.dtype(
    [
        ("place", np.uint32),  # Index in the row.
        ("end", np.uint32),  # One past its last link.
        ("role", np.int32),  # Its id less FIRST_MODE if it belongs to a mode, and otherwise -1.
    ]
)
SHAPE = np.dtype(
    [
        ("inputs", np.int64),
        ("outputs", np.int64),
        ("neurons", np.int64),
        ("hidden", np.int64),
        ("synchronous", np.bool_),
        ("has_modes", np.bool_),
    ],
    align=True,
)


class Networks:
    """A table of compiled brains, and the state of each body that runs one."""

    def __init__(
        self, genomes: Sequence[Genome], bodies: int, inputs: int, outputs: int, arithmetic: Arithmetic
    ) -> None:
        self.genomes = list(genomes)
        self.shapes = np.array([(inputs, outputs, 0, 0, arithmetic.synchronous, False)] * len(genomes), SHAPE)
        self.links = np.zeros((len(genomes), max(map(len, genomes), default=0)), LINK)
        self.neurons = np.zeros((len(genomes), 2 * outputs), NEURON)
        self.values = np.zeros((bodies, inputs + 3 * self.neurons.shape[1]))
        self._inputs, self._outputs = inputs, outputs
        for brain, genome in enumerate(genomes):
            self.put(brain, genome)

    def put(self, brain: int, genome: Genome) -> None:
        self.genomes[brain] = genome
        while not _compile(genome, brain, self.shapes, self.neurons, self.links):
            more_links = max(0, 2 * len(genome) - self.links.shape[1])
            more_neurons = max(0, 2 * (self._outputs + len(hidden_nodes(genome))) - self.neurons.shape[1])
            self.links = np.pad(self.links, ((0, 0), (0, more_links)), "empty")
            self.neurons = np.pad(self.neurons, ((0, 0), (0, more_neurons)), "empty")
            self.values = np.pad(self.values, ((0, 0), (0, 3 * more_neurons)))

    def step(self, brain: int, body: int, inputs: Sequence[float] | Floats) -> Floats:
        """Run one network for one tick and return its outputs. The world calls `activate` directly."""
        self.values[body, : self._inputs] = inputs
        activate(self.shapes, self.neurons, self.links, brain, self.values, body)
        return self.values[body, self._inputs : self._inputs + self._outputs].copy()

    def activity(self, brain: int, body: int) -> dict[int, float]:
        """The present value of every node, by id."""
        outputs = range(FIRST_OUTPUT, FIRST_OUTPUT + self._outputs)
        nodes = [*range(self._inputs), *outputs, *hidden_nodes(self.genomes[brain])]
        return dict(zip(nodes, self.values[body].tolist(), strict=False))


@kernel
def squash(total: float) -> float:
    """A rational stand-in for tanh: within 0.03 of it, exactly ±1 beyond ±3, and alike on every machine."""
    x = min(max(total, -3.0), 3.0)
    return x * (27.0 + x * x) / (27.0 + 9.0 * x * x)


@kernel
def activate(
    shapes: Records, neurons: Records, links: Records, brain: int, values: Floats, body: int
) -> None:
    """Advance one network by a tick. Its inputs must already be in `values[body]`."""
    shape = shapes[brain]
    first, count = shape.inputs, shape.neurons
    for _ in range(MAX_WAKING_PASSES):
        for i in range(count):
            place = neurons[brain, i].place  # Unsigned, which spares numba a test for a negative index.
            values[body, place + np.uint32(count)] = values[body, place]
        start = np.uint32(0)
        for i in range(count):
            neuron = neurons[brain, i]
            total = 0.0
            for k in range(start, neuron.end):
                total += links[brain, k].weight * values[body, links[brain, k].source]
            if not shape.synchronous:
                values[body, neuron.place] = squash(total)
            else:
                awake = neuron.place + 2 * count
                if not values[body, awake]:
                    for k in range(start, neuron.end):
                        source = links[brain, k].source
                        if source < first or values[body, source + count]:
                            values[body, awake] = 1.0
                values[body, neuron.place] = values[body, awake] / (1.0 + math.exp(-total))
            start = neuron.end
        asleep = False
        if shape.synchronous:
            for output in range(shape.outputs):
                asleep |= not values[body, first + 2 * count + output]
        if not asleep:
            break
    if not shape.has_modes:
        return

    # A neuron that no link names reads 0. Of modes that are liked equally, the first acts.
    chosen, highest = 0, 0.0
    for i in range(count):
        if neurons[brain, i].role == PREFERENCE:
            highest = values[body, neurons[brain, i].place]
    for i in range(count):
        role, value = neurons[brain, i].role, values[body, neurons[brain, i].place]
        if role > 0 and role % MODE_NODES == PREFERENCE:
            mode = role // MODE_NODES
            if value > highest or (value == highest and mode < chosen):
                chosen, highest = mode, value
    for output in range(shape.outputs if chosen else 0):
        values[body, first + output] = 0.0
        for i in range(count):
            if neurons[brain, i].role == chosen * MODE_NODES + output:
                values[body, first + output] = values[body, neurons[brain, i].place]


@kernel
def _neuron_index(node: int, outputs: int, hidden: Ints) -> int:
    if node < FIRST_HIDDEN:
        return node - FIRST_OUTPUT
    low, high = 0, len(hidden) - 1  # np.searchsorted would take seconds to compile.
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if hidden[middle] < node else (low, middle)
    return outputs + low


@allocating_kernel
def _compile(genome: Genome, brain: int, shapes: Records, neurons: Records, links: Records) -> bool:
    """Fill one row of the tables, each neuron after those that feed it. False if they are too narrow."""
    shape = shapes[brain]
    hidden = list_hidden(genome, len(genome))
    count = shape.outputs + len(hidden)
    if count > neurons.shape[1] or len(genome) > links.shape[1]:
        return False
    shape.neurons, shape.hidden, shape.has_modes = count, len(hidden), False
    done = np.zeros(count, np.bool_)
    placed = end = 0
    while placed < count:
        for index in range(count):
            if done[index]:
                continue
            node = FIRST_OUTPUT + index if index < shape.outputs else hidden[index - shape.outputs]
            ready, written = True, end
            for gene in genome[position(genome, len(genome), node << 32) :]:
                if gene.target != node:
                    break
                if not gene.enabled:
                    continue
                source = int64(gene.source)
                if source >= FIRST_OUTPUT:
                    feeder = _neuron_index(source, shape.outputs, hidden)
                    delayed = gene.recurrent or shape.synchronous
                    ready &= delayed or done[feeder]
                    source = shape.inputs + feeder + (count if delayed else 0)
                links[brain, written].source, links[brain, written].weight = source, gene.weight
                written += 1
            if ready:
                done[index], end = True, written
                neurons[brain, placed].place, neurons[brain, placed].end = shape.inputs + index, end
                in_mode = FIRST_MODE <= node < FIRST_ADVICE
                neurons[brain, placed].role = node - FIRST_MODE if in_mode else -1
                shape.has_modes |= in_mode
                placed += 1
    return True
