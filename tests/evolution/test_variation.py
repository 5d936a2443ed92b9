import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nero.chance import below, make_rng, normal, uniform
from nero.evolution.genome import (
    FIRST_HIDDEN,
    FIRST_OUTPUT,
    MAX_LINKS,
    MAX_WEIGHT,
    check_genome,
    hidden_nodes,
    make_genome,
)
from nero.evolution.settings import Settings, pack
from nero.evolution.variation import crossover, extrapolate, graft, mutate, random_genome
from nero.evolution.wiring import make_wiring

INPUTS, OUTPUTS, LIVE = 6, 2, (0, 1, 2, 5)
WIRING = make_wiring(LIVE, OUTPUTS, [(0, 0, 1.0, False, [1, 0, 1]), (0, 1, 0.5, True, [1, 0.5, -1])])
MUTATIONS = (
    "weight_power",
    "pattern_mutation",
    "rescale",
    "add_link",
    "add_node",
    "prune",
)
OUT, HIDDEN = FIRST_OUTPUT, FIRST_HIDDEN


def only(**rates):
    return pack(Settings(**dict.fromkeys(MUTATIONS, 0.0) | rates))


def forward(*links):
    return make_genome((source, target, weight, False, True) for source, target, weight in links)


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.fixed_dictionaries({name: st.floats(0, 1) for name in MUTATIONS}))
def test_invariants_survive_breeding_and_the_merging_of_separate_runs(seed, rates):
    rates = only(**rates | {"prune": rates["prune"] ** 4, "add_node": max(rates["add_node"], 0.3)})

    def breed(pool, rng):
        for _ in range(60):
            first, second = (pool[below(rng, len(pool))] for _ in range(2))
            untouched = first.tolist(), second.tolist()
            child = mutate(extrapolate(crossover(first, second, rng), first, second, rng), WIRING, rates, rng)
            check_genome(child, INPUTS, OUTPUTS)
            assert all(source in LIVE or source >= OUT for source in child["source"].tolist())
            assert (first.tolist(), second.tolist()) == untouched
            pool[below(rng, len(pool))] = child
        return pool

    rngs = make_rng(seed, 0), make_rng(seed, 1)
    first, second = (breed([random_genome(WIRING, rates, rng) for _ in range(3)], rng) for rng in rngs)
    breed(first + second, make_rng(seed, 2))


def test_first_genomes_are_minimal():
    genome = random_genome(WIRING, only(start_patterns=0), make_rng(0))
    assert set(genome[["source", "target"]].tolist()) == {(i, OUT + o) for i in LIVE for o in range(OUTPUTS)}


def test_the_same_split_has_the_same_marking_in_every_run():
    first, second = (
        mutate(forward((0, OUT, weight)), WIRING, only(add_node=1), make_rng(weight)) for weight in (2, 3)
    )
    [node] = hidden_nodes(first)
    assert hidden_nodes(second) == [node]
    assert first.tolist() == [
        (0, OUT, 2, False, False),
        (node, OUT, 2, False, True),
        (0, node, 1, False, True),
    ]


def test_pruning_undoes_a_split():
    genome = forward((0, OUT, 2))
    split = mutate(genome, WIRING, only(add_node=1), make_rng(0))
    assert mutate(split, WIRING, only(prune=1), make_rng(0)).tolist() == genome.tolist()


def test_new_links_include_loops_and_links_between_neurons():
    genome, rates, rng = forward((0, HIDDEN, 1), (HIDDEN, OUT, 1)), only(add_link=1), make_rng(0)
    for _ in range(500):
        genome = mutate(genome, WIRING, rates, rng)
    links = set(genome[["source", "target", "recurrent"]].tolist())
    assert {(HIDDEN, HIDDEN, True), (OUT, HIDDEN, True), (5, HIDDEN, False)} <= links
    assert (OUT, HIDDEN, False) not in links


def test_crossover_lines_genes_up_and_takes_the_rest_from_the_fitter():
    fitter, other = forward((1, OUT, 2), (2, OUT, 7)), forward((0, OUT, 9), (1, OUT, 4), (5, OUT, 9))
    rng = make_rng(0)
    children = {tuple(crossover(fitter, other, rng).tolist()) for _ in range(60)}
    assert children == {tuple(forward((1, OUT, weight), (2, OUT, 7)).tolist()) for weight in (2, 3, 4)}


def test_extrapolation_moves_only_along_the_difference_and_toward_the_better():
    genome, better, worse = (
        forward((2, OUT, 7)),
        forward((0, OUT, 3), (1, OUT, 5)),
        forward((0, OUT, 1), (1, OUT, 6)),
    )
    rng = make_rng(0)
    for _ in range(20):
        first, second, third = extrapolate(genome, better, worse, rng)["weight"]
        assert first > 0
        assert (second, third) == pytest.approx((-first / 2, 7))


def test_a_graft_keeps_the_old_skill_and_gains_the_new():
    milestone, learner = forward((0, OUT, 1), (5, OUT, 2)), forward((0, OUT, 7), (2, OUT, 3), (5, OUT, 7))
    child = graft(milestone, learner, np.array([[1, 2]]), make_rng(0))
    assert child.tolist() == forward((0, OUT, 1), (2, OUT, 3), (5, OUT, 2)).tolist()


def test_a_genome_at_the_limits_stays_within_them():
    links = [(0, HIDDEN + i, MAX_WEIGHT) for i in range(MAX_LINKS - 3)]
    genome, rng = forward(*links), make_rng(0)
    rates = only(add_node=1, add_link=1, pattern_mutation=1, weight_power=1)
    for _ in range(4):
        genome = mutate(genome, WIRING, rates, rng)
        check_genome(genome, INPUTS, OUTPUTS)
    assert len(genome) == MAX_LINKS


@pytest.mark.parametrize(
    ("genome", "cause"),
    [
        (forward((0, 1, 1)), "ends at an input"),
        (forward((0, OUT + OUTPUTS, 1)), "unknown node"),
        (forward((INPUTS, OUT, 1)), "starts at an unknown node"),
        (make_genome([(0, OUT, 1, True, True)]), "marked recurrent"),
        (forward((0, OUT, np.nan)), "not a number"),
        (forward((0, OUT, 1), (0, OUT, 2)), "repeated"),
        (forward((OUT, OUT, 1)), "loop"),
        (forward((OUT, HIDDEN, 1), (HIDDEN, OUT, 1)), "loop"),
    ],
)
def test_broken_genomes_are_refused(genome, cause):
    with pytest.raises(ValueError, match=cause):
        check_genome(genome, INPUTS, OUTPUTS)


def test_random_numbers_have_the_stated_spread():
    rng = make_rng(-1)
    flat, bell = np.array([(uniform(rng), normal(rng)) for _ in range(10_000)]).T
    assert np.histogram(flat, 5, (0, 1))[0] == pytest.approx([2000] * 5, rel=0.1)
    assert (bell.mean(), bell.std()) == pytest.approx((0, 1), abs=0.04)
    assert {below(rng, 3) for _ in range(100)} == {0, 1, 2}
