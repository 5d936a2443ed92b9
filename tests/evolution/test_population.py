from collections import Counter

import numpy as np
import pytest
from msgspec.structs import replace

from nero.chance import make_rng
from nero.evolution.genome import FIRST_OUTPUT, check_genome, hidden_nodes, make_genome
from nero.evolution.network import LAYERED, Networks
from nero.evolution.population import Population, Scores
from nero.evolution.selection import FITNESS_FLOOR, choose_replacement
from nero.evolution.settings import PAPER, Settings, pack
from nero.evolution.species import MEMBER, distance
from nero.evolution.wiring import make_wiring

WIRING = make_wiring(range(3), 1)
YOUNG = np.nan


def choices(fitness, species, draws=1, protected=(), **rates):
    members = np.array([(serial, kind, 0) for serial, kind in enumerate(species)], MEMBER)
    rng, packed = make_rng(0), pack(replace(PAPER, **rates))
    fitness, spared = np.array(fitness, float), np.isin(range(len(species)), protected)
    return [choose_replacement(fitness, spared, members, packed, rng)[:3] for _ in range(draws)]


def scores(fitness):
    return Scores(fitness, fitness[:, None], np.zeros(len(fitness), np.bool_))


def test_distance_matches_its_definition():
    population = Population(8, WIRING, replace(PAPER, add_node=0.5, add_link=0.5), make_rng(0))
    genomes = [make_genome([]), *population.genomes]
    for _ in range(20):
        genomes.append(population.mutant(genomes[-2]))
    rates = pack(Settings(weight_distance=0.4))
    weights = [{(a, b, loop): weight for a, b, weight, loop, _ in genome.tolist()} for genome in genomes]
    for first, left in zip(genomes, weights, strict=True):
        for second, right in zip(genomes, weights, strict=True):
            gaps = [abs(left[link] - right[link]) for link in left.keys() & right.keys()]
            expected = len(left.keys() ^ right.keys()) + 0.4 * sum(gaps) / max(len(gaps), 1)
            assert distance(first, second, rates) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("fitness", "species", "removed"),
    [
        ([-1, -5, -3, -2], [0, 0, 0, 0], 1),
        ([YOUNG, 2, 1, 3], [0, 0, 0, 0], 2),
        ([0, 0, 0, 0], [7, 3, 3, 3], 1),  # At equal fitness the larger species loses its oldest.
        ([0, 0.1, 1, 1], [7, 3, 3, 3], 1),  # Sharing protects the loner, though it is the worst.
    ],
)
def test_the_worst_shared_fitness_is_removed(fitness, species, removed):
    for worst, *parents in choices(fitness, species, draws=20):
        assert worst == removed
        assert removed not in parents
        assert fitness[parents[0]] >= fitness[parents[1]]  # False for the young, too.


def test_species_breed_in_proportion_to_their_mean_fitness_and_through_their_best():
    fitness, species = [0, 0.2, 0.4, 1, 0.8, 0.9, YOUNG], [0, 0, 0, 1, 1, 1, 1]
    parents = Counter(first for _, first, _ in choices(fitness, species, 4000, mutation_only=1))
    assert parents.keys() == {2, 3}
    assert parents[3] / parents[2] == pytest.approx((0.9 + FITNESS_FLOOR) / (0.3 + FITNESS_FLOOR), rel=0.1)


@pytest.mark.parametrize("target", [2, 4, 10])
def test_the_threshold_finds_the_target_number_of_species(target):
    settings = replace(PAPER, target_species=target)
    population, rng, counts = Population(50, WIRING, settings, make_rng(0)), np.random.default_rng(0), []
    for _ in range(1000):
        population.replace_worst(scores(rng.normal(size=50)))
        counts.append(len(set(population.members["species"].tolist())))
    assert np.mean(counts[300:]) == pytest.approx(target, abs=1)
    assert len(population) == len(set(population.members["serial"].tolist())) == 50


def test_founders_are_kept_and_their_offspring_fill_the_rest():
    founders = [make_genome([(source, FIRST_OUTPUT, 1, False, True)]) for source in range(2)]
    population = Population(6, WIRING, replace(PAPER, add_link=0, add_node=0), make_rng(0), founders)
    assert [genome.tolist() for genome in population.genomes[:2]] == [genome.tolist() for genome in founders]
    assert [genome["source"].tolist() for genome in population.genomes] == [[0], [1]] * 3


def test_the_protected_are_passed_over():
    assert choices([1, 2, 3], [0, 0, 0], protected=[0])[0][0] == 1
    assert choices([1, 2, YOUNG], [0, 0, 0], protected=[0, 1])[0][0] == -1


@pytest.mark.parametrize("seed", range(3))
def test_xor_is_solved_by_growing_hidden_nodes(seed):
    cases, answers = [(-1, -1, 1), (-1, 1, 1), (1, -1, 1), (1, 1, 1)], np.array([-1, 1, 1, -1])
    settings = replace(PAPER, target_species=10, add_node=0.1, add_link=0.3)
    population = Population(100, WIRING, settings, make_rng(seed))
    networks = Networks(population.genomes, 1, 3, 1, LAYERED)

    def score(slot):
        networks.put(slot, population.genomes[slot])
        outputs = []
        for case in cases:
            networks.values[:] = 0  # With a memory, it could learn the order of the cases.
            outputs.append(networks.step(slot, 0, case)[0])
        return -((outputs - answers) ** 2).sum()

    fitness = np.array([score(slot) for slot in range(100)])
    for _ in range(30_000):
        (slot,) = population.replace_worst(scores(fitness))
        fitness[slot] = score(slot)
        if fitness[slot] > -0.5:  # Every answer then has the right sign.
            break
    assert fitness[slot] > -0.5
    assert hidden_nodes(population.genomes[slot])
    check_genome(population.genomes[slot], 3, 1)
