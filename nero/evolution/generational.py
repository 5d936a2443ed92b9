"""Generational NEAT, from rtNEAT's operators."""

import numpy as np

from nero.evolution.population import Population, Scores
from nero.evolution.selection import choose_parents, number_species, shift


def breed(population: Population, scores: Scores, _due: int) -> list[int]:
    """The best of each species live on. Each other slot gets a child of a species drawn by mean fitness."""
    shifted, species = shift(scores.fitness, population.settings.pressure), number_species(population.members)
    ranking = np.argsort(-shifted, kind="stable")
    share = population.settings.elite_share
    survivors = {int(ranking[0])} if share else set()
    for index in np.unique(species):
        members = ranking[species[ranking] == index]
        survivors.update(members[: int(share * len(members))].tolist())
    children = {}
    for slot in range(len(population)):
        if slot not in survivors:
            children[slot] = population.child(
                *choose_parents(shifted, species, population.packed, population.rng)
            )
    return population.put_generation(children, scores.protected)
