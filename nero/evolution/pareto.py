"""NSGA-II: brains are ranked by Pareto dominance over the rewards in use, not by their weighted sum."""

import numpy as np

from nero.chance import below, uniform
from nero.evolution.modes import merge_nodes, mutate_modes
from nero.evolution.population import Population, Scores
from nero.jit import Floats, Ints


def breed(population: Population, scores: Scores, _due: int) -> list[int]:
    """The better half lives on. The rest become mutated clones of the winners of two-way contests in it."""
    active, rng = scores.parts.any(axis=0), population.rng
    handicap = scores.parts.sum(axis=1) - scores.fitness
    order = ranking(scores.parts[:, active] - handicap.round(9)[:, None]).tolist()
    kept = (len(order) + 1) // 2
    children = {}
    for slot in order[kept:]:
        parent = order[min(below(rng, kept), below(rng, kept))]
        milestone = population.draw_milestone()
        child = population.genomes[parent] if milestone is None else milestone
        child = mutate_modes(child, population)
        children[slot] = merge_nodes(child, rng) if uniform(rng) < population.settings.merge_nodes else child
    return population.put_generation(children, scores.protected)


def ranking(objectives: Floats) -> Ints:
    """Rows of (brains, objectives), best first: by front, and within a front the least crowded first."""
    front, room = fronts(objectives), np.zeros(len(objectives))
    for number in range(front.max() + 1):
        room[front == number] = crowding_distance(objectives[front == number])
    return np.lexsort((-room, front))


def fronts(objectives: Floats) -> Ints:
    """0 for rows that nothing dominates, 1 for those that only they dominate, and so on. Higher is better."""
    no_worse = np.asarray((objectives[:, None] >= objectives[None]).all(axis=2))
    dominates = no_worse & ~no_worse.T
    rivals, front = dominates.sum(axis=0), np.full(len(objectives), -1)
    while (free := (rivals == 0) & (front < 0)).any():
        front[free] = front.max() + 1
        rivals -= dominates[free].sum(axis=0)
    return front


def crowding_distance(front: Floats) -> Floats:
    """The gap between each row's neighbours, summed over the objectives. The extremes get infinity."""
    room = np.zeros(len(front))
    for values in front.T:
        order = np.argsort(values, kind="stable")
        if span := values[order[-1]] - values[order[0]]:
            room[order[1:-1]] += (values[order[2:]] - values[order[:-2]]) / span
            room[order[[0, -1]]] = np.inf
    return room
