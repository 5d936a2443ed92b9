"""A genome is an array of link genes, sorted by historical marking. Its nodes are those its links name.

Markings are computed from a gene's origin rather than handed out by a counter. A hidden node's id is a hash
of the link whose splitting created it, and a link's marking is the pair of nodes it joins. The same
innovation therefore has the same marking in every genome, run and saved team, so any two teams can be
merged and bred with no renumbering.
"""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import TypeAlias

import numpy as np

from nero.jit import Record, Records, kernel

# Node ids: inputs count up from 0 and outputs from FIRST_OUTPUT; hidden nodes lie in FIRST_HIDDEN..LAST_NODE.
FIRST_OUTPUT = 256
FIRST_HIDDEN = 512
FIRST_ADVICE = 2**29  # Hidden nodes from here up were compiled from advice. Mutation makes none of them.
LAST_NODE = 2**30 - 1

# A brain can have several modes: sets of outputs, each with a preference neuron. On every tick the mode with
# the highest preference acts. Their ids lie just below those of advice, MODE_NODES to a mode: its outputs,
# and last its preference. Mode 0's outputs are the ordinary ones.
MAX_MODES, MODE_NODES = 8, 8
PREFERENCE = MODE_NODES - 1
FIRST_MODE = FIRST_ADVICE - MAX_MODES * MODE_NODES
FIRST_TRIGGER = FIRST_MODE - MAX_MODES  # One for each mode that is a module (see `modules.py`).

MAX_LINKS = 4096  # Per genome. Evolved brains have about a hundred.
MAX_WEIGHT = 1e6

GENE = np.dtype(
    [
        ("source", np.int32),
        ("target", np.int32),
        ("weight", np.float64),
        ("recurrent", np.bool_),  # Carries the source's value of the tick before. The others form no cycle.
        ("enabled", np.bool_),
    ],
    align=True,
)

Genome: TypeAlias = Records
Link: TypeAlias = tuple[int, int, float, bool, bool]  # The fields of GENE, in order.


@kernel
def link_marking(source: int, target: int, recurrent: bool) -> int:
    return (target << 32) | (source << 1) | (1 if recurrent else 0)


@kernel
def marking(gene: Record) -> int:
    return link_marking(gene.source, gene.target, gene.recurrent)


def make_genome(links: Iterable[Link]) -> Genome:
    return sort_genes(np.array(list(links), dtype=GENE))


def sort_genes(genes: Records) -> Genome:
    return genes[np.lexsort((genes["recurrent"], genes["source"], genes["target"]))]


def mode_node(mode: int, place: int) -> int:
    """The id of one of a mode's outputs, or of its PREFERENCE."""
    return (
        FIRST_OUTPUT + place if mode == 0 and place != PREFERENCE else FIRST_MODE + mode * MODE_NODES + place
    )


def swap_modes(genome: Genome, mode: int, outputs: int) -> Genome:
    """Exchange a mode's outputs with the ordinary ones, which are those that mutation wires sensors to."""
    if mode == 0:
        return genome
    genes, offset = genome.copy(), mode_node(mode, 0) - FIRST_OUTPUT
    for end in (genes["source"], genes["target"]):
        ordinary = (end >= FIRST_OUTPUT) & (end < FIRST_OUTPUT + outputs)
        own = (end >= FIRST_OUTPUT + offset) & (end < FIRST_OUTPUT + offset + outputs)
        end[ordinary] += offset
        end[own] -= offset
    return sort_genes(genes)


def hidden_nodes(genome: Genome) -> list[int]:
    nodes = np.union1d(genome["source"], genome["target"])
    return [int(node) for node in nodes if node >= FIRST_HIDDEN]


def check_genome(genome: Genome, inputs: int, outputs: int) -> None:
    """Raise ValueError unless every invariant holds. Kernels rely on them and check nothing."""
    if len(genome) > MAX_LINKS:
        raise ValueError(f"it has {len(genome)} links, and the limit is {MAX_LINKS}")
    source, target = genome["source"].astype(np.int64), genome["target"].astype(np.int64)

    def is_neuron(node: Records) -> Records:
        is_output = (node >= FIRST_OUTPUT) & (node < FIRST_OUTPUT + outputs)
        return is_output | ((node >= FIRST_HIDDEN) & (node <= LAST_NODE))

    if not is_neuron(target).all():
        raise ValueError("a link ends at an input or at an unknown node")
    if not (is_neuron(source) | ((source >= 0) & (source < inputs))).all():
        raise ValueError("a link starts at an unknown node")
    if (genome["recurrent"] & (source < FIRST_OUTPUT)).any():
        raise ValueError("a link from an input is marked recurrent")
    if not (np.abs(genome["weight"]) <= MAX_WEIGHT).all():
        raise ValueError(f"a weight is not a number within ±{MAX_WEIGHT:g}")
    if (np.diff((target << 32) | (source << 1) | genome["recurrent"]) <= 0).any():
        raise ValueError("a link is repeated or out of order")
    forward = ~genome["recurrent"] & (source >= FIRST_OUTPUT)
    graph: TopologicalSorter[int] = TopologicalSorter()
    for before, after in zip(source[forward].tolist(), target[forward].tolist(), strict=True):
        graph.add(after, before)
    try:
        graph.prepare()
    except CycleError:
        raise ValueError("its links form a loop in which none is marked recurrent") from None
