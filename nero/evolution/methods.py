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

BRAINS_PER_BIRTH = 50


def smallest_brood(size: int) -> int:
    """A large team has several births to a judging. With one, the cost would rise as its size squared."""
    return max(1, size // BRAINS_PER_BIRTH)


class Method(NamedTuple):
    label: str
    help: str
    breed: Callable[[Population, Scores], list[int]]  # Puts children in the population; returns their slots.
    turnover: float  # About what share of the brains one breeding replaces; 0 for the fewest.
    # (size, wiring, settings, rng): the first brains of a new team. None at all means the usual random ones.
    founders: Callable[[int, Wiring, Settings, Rng], Sequence[Genome]] = lambda *_: ()

    def brood(self, size: int) -> int:
        """The births that one breeding counts as. Every method gets the same number in a game second."""
        return max(smallest_brood(size), round(self.turnover * size))

    def quorum(self, size: int) -> int:
        """Brains that must have been judged first: a whole generation, or enough for the worst to be bad."""
        return size if self.turnover else max(2, size // 4)


METHODS = {
    "rtneat": Method(
        "rtNEAT",
        "Replaces the worst brain with a child of good ones, one at a time, so the team changes smoothly.",
        lambda population, scores: population.replace_worst(
            scores.fitness, scores.gentleness, smallest_brood(len(population))
        ),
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
