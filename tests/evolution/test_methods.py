from collections import Counter

import numpy as np
import pytest
from msgspec.structs import replace

from benchmarks.methods import PAGE, settings_table
from nero.chance import make_rng
from nero.evolution import esp, modes, pareto
from nero.evolution.genome import (
    FIRST_HIDDEN,
    FIRST_OUTPUT,
    PREFERENCE,
    check_genome,
    hidden_nodes,
    make_genome,
)
from nero.evolution.methods import METHODS
from nero.evolution.modes import mode_node
from nero.evolution.network import LAYERED, Networks, squash
from nero.evolution.population import Population, Scores
from nero.evolution.settings import Settings, declarations
from nero.evolution.wiring import make_wiring

INPUTS, OUTPUTS = 4, 2
WIRING = make_wiring(range(3), OUTPUTS, [(0, output, 1.0, False, [1, -1]) for output in range(OUTPUTS)])
RESTLESS = Settings(add_node=0.6, add_link=0.9, add_mode=0.4, merge_nodes=0.5, prune=0.05)


def population_of(size, settings, seed=0):
    rng = make_rng(seed)
    return Population(
        size, WIRING, settings, rng, METHODS[settings.method].founders(size, WIRING, settings, rng)
    )


def scores_of(components, weights=(1.0,)):
    components = np.array(components, float).reshape(-1, len(weights))
    return Scores(components @ weights, components * weights, np.zeros(len(components), np.bool_))


def genome_of(*links):
    return make_genome((*link, False, True) for link in links)


def outputs_of(genome, inputs):
    return Networks([genome], 1, INPUTS, OUTPUTS, LAYERED).step(0, 0, inputs).tolist()


def test_the_method_setting_lists_every_method_and_every_setting_is_declared():
    assert Settings.__annotations__["method"].__origin__.__args__ == tuple(METHODS)
    assert {setting.name for setting in declarations()} == set(Settings.__struct_fields__) - {"method"}
    assert all(s.low <= s.default <= s.high and s.meaning and s.section for s in declarations())


def test_the_docs_list_the_settings_as_they_are_declared():
    assert settings_table() in PAGE.read_text("utf-8"), "run: python -m benchmarks.methods settings"


@pytest.mark.parametrize("size", [2, 3, 16])
def test_genomes_stay_sound_when_the_methods_take_turns(size):
    dice, population = np.random.default_rng(size), population_of(size, replace(RESTLESS, method="esp"))
    for turn in range(160):
        method = METHODS[list(METHODS)[turn // 8 % 4]]
        before = list(population.genomes)
        weights = dice.integers(-1, 2, 2).astype(float)  # Sometimes no reward is in use.
        born = method.breed(population, scores_of(dice.normal(size=(size, 2)).round(), weights), 1)
        assert born and len(population) == size and (population.members["species"] >= 0).all()
        assert {slot for slot in range(size) if population.genomes[slot] is not before[slot]} == set(born)
        for genome in population.genomes:
            check_genome(genome, INPUTS, OUTPUTS)
            assert 3 not in genome["source"]  # That input is not live.
        population.milestones = (population.genomes[0],)


@pytest.mark.parametrize("method", ["neat", "esp", "pareto"])
def test_breeding_leaves_its_parents_untouched(method):
    population = population_of(12, replace(RESTLESS, method=method))
    for _ in range(10):
        parents = list(population.genomes)
        genes = [genome.tolist() for genome in parents]
        METHODS[method].breed(population, scores_of(range(12)), 1)
        assert [genome.tolist() for genome in parents] == genes


def test_neat_keeps_the_best_of_each_species_and_replaces_the_rest():
    population = population_of(20, Settings(method="neat", elite_share=0.2))
    population.members["species"] = [0] * 5 + [1] * 15
    born = METHODS["neat"].breed(population, scores_of(range(20)), 1)
    assert set(range(20)) - set(born) == {4, 17, 18, 19}


def test_esp_tries_each_neuron_equally_often_with_different_mates():
    population = population_of(24, Settings(method="esp", esp_neurons=3, esp_trials=4, start_patterns=0))
    brains = [
        [neuron.tobytes() for neuron in esp.split(genome, 3, OUTPUTS)[0]] for genome in population.genomes
    ]
    for position in zip(*brains, strict=True):
        assert list(Counter(position).values()) == [4] * 6
    assert len({tuple(brain) for brain in brains}) > 18
    assert all(len(hidden_nodes(genome)) == 3 for genome in population.genomes)


def test_esp_keeps_its_fixed_shape():
    population = population_of(12, replace(RESTLESS, method="esp", esp_neurons=3))
    for _ in range(10):
        METHODS["esp"].breed(population, scores_of(range(12)), 1)
    assert not any(len(esp.split(genome, 3, OUTPUTS)[1]) for genome in population.genomes)


def test_esp_shares_fitness_back_to_the_neurons():
    lucky, steady = np.array([1.0]), np.array([2.0])
    assert esp.rank_by_mean([lucky, steady, lucky, steady], np.array([9.0, 4.0, -9.0, 3.0])) == [1, 0]

    population = population_of(24, Settings(method="esp", esp_neurons=2, start_patterns=0))
    neurons = [esp.split(genome, 2, OUTPUTS)[0][1].tobytes() for genome in population.genomes]
    METHODS["esp"].breed(population, scores_of([neuron == neurons[7] for neuron in neurons]), 1)
    assert neurons[7] in [esp.split(genome, 2, OUTPUTS)[0][1].tobytes() for genome in population.genomes]


def test_esp_keeps_the_skill_of_brains_that_it_did_not_make():
    skilled = genome_of((0, FIRST_OUTPUT, 3.0))
    population = Population(12, WIRING, Settings(method="esp"), make_rng(0), [skilled] * 12)
    METHODS["esp"].breed(population, scores_of(range(12)), 1)
    assert all(outputs_of(genome, [1, 0, 0, 0])[0] > 0.7 for genome in population.genomes)


def test_fronts_and_crowding_on_a_worked_example():
    points = np.array([[0, 10], [1, 9], [5, 5], [10, 0], [4, 4], [4, 4], [0, 0]], float)
    assert pareto.fronts(points).tolist() == [0, 0, 0, 0, 1, 1, 2]
    assert pareto.crowding_distance(points[:4]).tolist() == pytest.approx([np.inf, 1.0, 1.8, np.inf])
    assert pareto.ranking(points).tolist() == [0, 3, 2, 1, 4, 5, 6]


def test_pareto_goes_by_dominance_and_the_sliders_signs_and_not_by_their_sizes():
    components = [[9, 9, 0], [8, 9, 5], [-5, -9, 0], [7, 10, 5]]  # Slot 2 has the worst sum.
    born = METHODS["pareto"].breed(population_of(4, Settings()), scores_of(components, (1, -0.01, 0)), 1)
    assert sorted(born) == [1, 3]


def test_the_mode_with_the_highest_preference_acts():
    genome = genome_of(
        (0, FIRST_OUTPUT, 1.0),
        (0, FIRST_OUTPUT + 1, 1.0),
        (0, mode_node(1, 0), -1.0),
        (0, mode_node(5, 1), 2.0),
        (1, mode_node(1, PREFERENCE), 1.0),
        (2, mode_node(5, PREFERENCE), 1.0),
        (3, mode_node(0, PREFERENCE), 1.0),
    )
    one, two = squash(1.0), squash(2.0)
    assert outputs_of(genome, [1, 0, 0, 0]) == outputs_of(genome, [1, 0.5, 0.5, 0.6]) == [one, one]
    assert outputs_of(genome, [1, 0.5, 0.4, 0]) == outputs_of(genome, [1, 0.5, 0.5, 0]) == [-one, 0]
    assert outputs_of(genome, [1, -0.5, -0.2, -0.3]) == [0, two]


def test_a_new_mode_starts_as_its_model():
    plain = genome_of((0, FIRST_HIDDEN, 1.0), (FIRST_HIDDEN, FIRST_OUTPUT, 2.0), (1, FIRST_OUTPUT + 1, -1.0))
    links = modes.copy_mode(plain, 0, 1, OUTPUTS).tolist()
    in_new_mode = make_genome([*links, (2, mode_node(1, PREFERENCE), 1.0, False, True)])
    assert modes.modes_of(in_new_mode) == [0, 1]
    assert outputs_of(in_new_mode, [0.3, 0.7, 1, 0]) == outputs_of(plain, [0.3, 0.7, 1, 0])


@pytest.mark.parametrize("limit", [1, 3])
def test_modes_grow_up_to_the_limit(limit):
    population = population_of(2, Settings(add_mode=1, max_modes=limit, prune=0))
    genome = population.genomes[0]
    for _ in range(10):
        genome = modes.mutate_modes(genome, population)
    assert len(modes.modes_of(genome)) == limit


def test_merging_removes_a_neuron_and_keeps_small_signals():
    first, second = FIRST_HIDDEN, FIRST_HIDDEN + 1
    chain = genome_of((0, first, 1.0), (first, second, -2.0), (second, FIRST_OUTPUT, 0.5))
    merged = modes.merge_nodes(chain, make_rng(0))
    assert hidden_nodes(merged) == [first]
    assert outputs_of(merged, [0.1, 0, 0, 0]) == pytest.approx(outputs_of(chain, [0.1, 0, 0, 0]), abs=0.005)
