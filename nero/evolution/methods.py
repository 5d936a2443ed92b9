"""The ways to evolve a population, behind one interface.

A method keeps no state of its own: all that it knows is in the population's genomes. Saving, going back,
the player's tools and a change of method in mid-run therefore work alike under every one.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from nero.chance import Rng
from nero.evolution import esp, generational, pareto
from nero.evolution.genome import Genome
from nero.evolution.population import Population, Scores
from nero.evolution.settings import Settings
from nero.evolution.wiring import Wiring


class Method(NamedTuple):
    label: str
    help: str
    # (population, scores, births due): puts children in the population, and returns their slots.
    breed: Callable[[Population, Scores, int], list[int]]
    turnover: float  # About what share of the brains a generation replaces; 0 for a method that has none.
    # (size, wiring, settings, rng): the first brains of a new team. None at all means the usual random ones.
    founders: Callable[[int, Wiring, Settings, Rng], Sequence[Genome]] = lambda *_: ()


METHODS = {
    "rtneat": Method(
        "rtNEAT",
        "Replaces the worst brain with a child of good ones, one at a time, so the team changes smoothly.",
        Population.replace_worst,
        turnover=0.0,
    ),
    "neat": Method(
        "NEAT",
        "The same species, crossover and mutations, but a whole generation is replaced at once.",
        generational.breed,
        turnover=0.8,
    ),
    "esp": Method(
        "ESP",
        "Breeds each hidden neuron in its own population, and assembles brains from them at random.",
        esp.breed,
        turnover=1.0,
        founders=esp.founders,
    ),
    "pareto": Method(
        "Pareto",
        "Keeps the best trade-offs between the rewards, not the best sum, and can grow modes of behaviour.",
        pareto.breed,
        turnover=0.5,
    ),
}
