"""Primitive edits to a genome under construction: the first `count` rows of a roomier array."""

import numpy as np

from nero.chance import scramble
from nero.evolution.genome import FIRST_ADVICE, FIRST_HIDDEN, GENE, MAX_LINKS, Genome, link_marking, marking
from nero.jit import Ints, Records, allocating_kernel, kernel


@allocating_kernel
def with_room(genome: Genome, extra: int) -> Records:
    genes = np.empty(min(len(genome) + extra, MAX_LINKS), GENE)
    for i in range(len(genome)):
        genes[i] = genome[i]
    return genes


@kernel
def position(genes: Records, count: int, wanted: int) -> int:
    """Index of the first gene whose marking is not below `wanted`."""
    low, high = 0, count
    while low < high:
        middle = (low + high) // 2
        if marking(genes[middle]) < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def add_weight(genes: Records, count: int, source: int, target: int, recurrent: bool, weight: float) -> int:
    """Add to a link's weight, making the link if it is new and there is room. Returns the new count."""
    wanted = link_marking(source, target, recurrent)
    at = position(genes, count, wanted)
    if at == count or marking(genes[at]) != wanted:
        if count == len(genes):
            return count
        for i in range(count, at, -1):
            genes[i] = genes[i - 1]
        count += 1
        genes[at].enabled = False
    gene = genes[at]
    gene.source, gene.target, gene.recurrent = source, target, recurrent
    gene.weight = gene.weight + weight if gene.enabled else weight
    gene.enabled = True
    return count


@kernel
def remove_links(genes: Records, count: int, first: int, last: int, target: int) -> int:
    """Remove links from nodes first..last to `target`, or all links touching them if it is -1."""
    kept = 0
    for i in range(count):
        gene = genes[i]
        leaves = first <= gene.source <= last and (target < 0 or gene.target == target)
        if not (leaves or (target < 0 and first <= gene.target <= last)):
            genes[kept] = gene
            kept += 1
    return kept


@allocating_kernel
def list_hidden(genes: Records, count: int) -> Ints:
    """The hidden nodes, in order of id."""
    nodes = np.empty(2 * count, np.int64)
    found = 0
    for i in range(count):
        for node in (genes[i].source, genes[i].target):
            if node < FIRST_HIDDEN:
                continue
            at = found
            while at > 0 and nodes[at - 1] > node:
                at -= 1
            if at == 0 or nodes[at - 1] != node:
                for j in range(found, at, -1):
                    nodes[j] = nodes[j - 1]
                nodes[at] = node
                found += 1
    return nodes[:found]


@kernel
def new_node(genes: Records, count: int, origin: int) -> int:
    """The id of the node born from `origin`, the marking of a split link. A repeat gets the next in line."""
    word = np.uint64(origin)
    while True:
        word = scramble(word + np.uint64(1))
        node = FIRST_HIDDEN + int(np.int64(word >> np.uint64(1))) % (FIRST_ADVICE - FIRST_HIDDEN)
        taken = False
        for i in range(count):
            taken |= genes[i].source == node or genes[i].target == node
        if not taken:
            return node


@allocating_kernel
def feeds(genes: Records, count: int, start: int, end: int) -> bool:
    """Whether links that are not recurrent, disabled ones included, lead from `start` to `end`."""
    followed = np.zeros(count, np.bool_)
    pending = np.empty(count + 1, np.int64)
    pending[0], waiting = start, 1
    while waiting:
        waiting -= 1
        node = pending[waiting]
        if node == end:
            return True
        for i in range(count):
            if genes[i].source == node and not genes[i].recurrent and not followed[i]:
                followed[i] = True
                pending[waiting] = genes[i].target
                waiting += 1
    return False
