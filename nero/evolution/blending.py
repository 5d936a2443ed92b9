"""Blending good brains: what they share is skill, and what sets one apart is often luck."""

from collections import Counter
from collections.abc import Sequence

from nero.evolution.genome import FIRST_HIDDEN, FIRST_OUTPUT, Genome, make_genome


def blend(stock: Genome, others: Sequence[Genome]) -> Genome:
    """The stock's neurons, with the mean of everybody's links straight from the inputs to the outputs."""
    sums: Counter[tuple[int, int]] = Counter()
    for genome in (stock, *others):
        for source, target, weight, _, enabled in genome.tolist():
            if enabled and source < FIRST_OUTPUT and target < FIRST_HIDDEN:
                sums[source, target] += weight
    links = [link for link in stock.tolist() if link[:2] not in sums or not link[4]]
    split = {link[:2] for link in links}  # A neuron has taken over each of these.
    means = [
        (*ends, total / (len(others) + 1), False, True) for ends, total in sums.items() if ends not in split
    ]
    return make_genome(links + means)
