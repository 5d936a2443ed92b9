"""XOR: the `neat` method beside neat-python, in evaluations and CPU time until a network solves it.

Both breed 150 feed-forward networks that start with no hidden neurons, and stop when one has a squared error
of at most 0.1 over the four cases, on outputs from 0 to 1. Seeds below 1000 are for tuning.
"""

import argparse
import configparser
import random
import statistics
import tempfile
import time
from pathlib import Path

import neat
import numpy as np
from msgspec.structs import replace

from nero.chance import make_rng
from nero.evolution.methods import METHODS
from nero.evolution.network import LAYERED, Networks, activate
from nero.evolution.population import Population, Scores
from nero.evolution.settings import PAPER
from nero.evolution.wiring import make_wiring
from nero.jit import allocating_kernel

SIZE, MAX_GENERATIONS, TOLERANCE = 150, 300, 0.1
CASES = ((0.0, 0.0, 0.0), (0.0, 1.0, 1.0), (1.0, 0.0, 1.0), (1.0, 1.0, 0.0))

SETTINGS = replace(PAPER, method="neat", add_node=0.2, add_link=0.5)

_NUMBER = {"init_mean": 0, "init_stdev": 1, "max_value": 30, "min_value": -30, "mutate_power": 0.5}
_FIXED = _NUMBER | {"init_mean": 1, "init_stdev": 0, "mutate_rate": 0, "replace_rate": 0}
PEER_SETTINGS = {
    "NEAT": {
        "pop_size": SIZE,
        "fitness_criterion": "max",
        "fitness_threshold": len(CASES) - TOLERANCE,
        "no_fitness_termination": False,
        "reset_on_extinction": True,
    },
    "DefaultGenome": {
        **{"num_inputs": 2, "num_hidden": 0, "num_outputs": 1, "feed_forward": True},
        **{"initial_connection": "full_direct", "enabled_default": True, "enabled_mutate_rate": 0.01},
        **{"activation_default": "sigmoid", "activation_options": "sigmoid", "activation_mutate_rate": 0},
        **{"aggregation_default": "sum", "aggregation_options": "sum", "aggregation_mutate_rate": 0},
        **{"compatibility_disjoint_coefficient": 1, "compatibility_weight_coefficient": 0.5},
        **{"conn_add_prob": 0.5, "conn_delete_prob": 0.5, "node_add_prob": 0.2, "node_delete_prob": 0.2},
        **{f"bias_{k}": v for k, v in (_NUMBER | {"mutate_rate": 0.7, "replace_rate": 0.1}).items()},
        **{f"weight_{k}": v for k, v in (_NUMBER | {"mutate_rate": 0.8, "replace_rate": 0.1}).items()},
        **{f"response_{k}": v for k, v in _FIXED.items()},
    },
    "DefaultSpeciesSet": {"compatibility_threshold": 3},
    "DefaultStagnation": {"species_fitness_func": "max", "max_stagnation": 20, "species_elitism": 2},
    "DefaultReproduction": {"elitism": 2, "survival_threshold": 0.2, "min_species_size": 2},
}


@allocating_kernel
def squared_errors(shapes, neurons, links, values):
    """Memory is cleared before each case, so a recurrent link cannot learn their order."""
    errors = np.zeros(len(shapes))
    for brain in range(len(shapes)):
        for first, second, wanted in CASES:
            values.fill(0.0)
            values[0, 0], values[0, 1], values[0, 2] = first, second, 1.0
            activate(shapes, neurons, links, brain, values, np.int64(0))
            errors[brain] += ((values[0, 3] + 1) / 2 - wanted) ** 2
    return errors


def solve(seed: int) -> int | None:
    """The generations that it took."""
    population = Population(SIZE, make_wiring(range(3), 1), SETTINGS, make_rng(seed))
    networks = Networks(population.genomes, 1, 3, 1, LAYERED)
    for generation in range(1, MAX_GENERATIONS + 1):
        errors = squared_errors(networks.shapes, networks.neurons, networks.links, networks.values)
        if errors.min() <= TOLERANCE:
            return generation
        scores = Scores(-errors, -errors[:, None], np.zeros(SIZE, np.bool_))
        for slot in METHODS["neat"].breed(population, scores, SIZE):
            networks.put(slot, population.genomes[slot])
    return None


def peer_solve(seed: int) -> int | None:
    parser = configparser.ConfigParser()
    parser.read_dict(PEER_SETTINGS)
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "xor.ini")).open("w") as file:
            parser.write(file)
        parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        config = neat.Config(*parts, str(path))

    def judge(genomes, config):
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            genome.fitness = len(CASES) - sum((network.activate((a, b))[0] - c) ** 2 for a, b, c in CASES)

    random.seed(seed)
    population = neat.Population(config)
    best = population.run(judge, MAX_GENERATIONS)
    return population.generation + 1 if best.fitness >= config.fitness_threshold else None


def measure(solver, seeds) -> tuple[float, float]:
    """Prints a line, and returns the mean evaluations and seconds. A failed run counts as all it spent."""
    start = time.process_time()
    generations = [solver(seed) for seed in seeds]
    seconds = (time.process_time() - start) / len(seeds)
    evaluations = [SIZE * (count or MAX_GENERATIONS) for count in generations]
    print(
        f"solved {sum(map(bool, generations))} of {len(seeds)}; evaluations: mean "
        f"{statistics.mean(evaluations):,.0f}, median {statistics.median(evaluations):,.0f}; "
        f"{seconds:.3f} s a run"
    )
    return statistics.mean(evaluations), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1000)
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    solve(0)  # Compiles.
    figures = []
    for name, solver in (("NERO", solve), ("neat-python", peer_solve)):
        print(f"{name:12}", end="")
        figures.append(measure(solver, seeds))
    evaluations, seconds = np.divide(*figures)
    print(f"NERO takes {evaluations:.2f} of the evaluations and {seconds:.3f} of the time")


if __name__ == "__main__":
    main()
