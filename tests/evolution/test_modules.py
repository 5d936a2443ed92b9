"""Modules: what they compute, that breeding keeps them sound, and that they let a team remember."""

import numpy as np
import pytest

import nero
from nero.arena.rulebook import STANDARD
from nero.chance import make_rng
from nero.evolution import modules
from nero.evolution.genome import FIRST_OUTPUT, check_genome, make_genome, mode_node
from nero.evolution.network import LAYERED, Networks
from nero.evolution.population import Population, Scores
from nero.evolution.settings import Settings
from nero.evolution.wiring import make_wiring
from nero.scoring.tasks import wiring_for
from nero.teaching.advice.neurons import compile_advice, splice
from nero.training.growth import HOLD_SECONDS, GrowthWatch, part_names

CUE, BIAS = 0, 1
WIRING = make_wiring(
    [CUE, BIAS], 1, [(BIAS, 0, 1.0, False, [1])], cues=[(CUE, 0, 1.0, False, [1])], bias=BIAS
)
FORWARD, BACKWARD = (make_genome([(BIAS, FIRST_OUTPUT, weight, False, True)]) for weight in (9.0, -9.0))


def reversing_brains(latched):
    """Those that drive forward until their trigger fires, and then backward."""
    rng = make_rng(0)
    grown = (
        modules.add_module(FORWARD, WIRING, lambda _: BACKWARD, lambda: BACKWARD, rng) for _ in range(60)
    )
    return [
        (genome, module)
        for genome in grown
        for module in modules.modules_of(genome, BIAS)
        if module.latched == latched and genome["weight"][0] > 0 and 0.15 < module.threshold < 0.85
    ]


@pytest.mark.parametrize(("latched", "expected"), [(True, [1, 1, -1, -1, -1]), (False, [1, 1, -1, 1, 1])])
def test_a_latch_remembers_its_trigger_and_a_gate_does_not(latched, expected):
    brains = reversing_brains(latched)
    assert len(brains) > 5
    for genome, module in brains:
        networks, outputs = Networks([genome], 1, 2, 1, LAYERED), []
        for cue in (0, module.threshold - 0.1, module.threshold + 0.1, 0, -1):
            outputs += networks.step(0, 0, [cue, 1]).tolist()
            assert modules.mode_in_charge(networks.activity(0, 0)) == module.mode * (outputs[-1] < 0)
        assert outputs == expected
        assert modules.without_modules(genome).tolist() == FORWARD.tolist()


def bred(settings, level="fetch", births=600):
    population = Population(20, wiring_for(nero.load_level(level)), settings, make_rng(1))
    population.explore(1.0)
    rng, children = np.random.default_rng(0), []
    for _ in range(births):
        fitness = rng.random(20)
        [slot] = population.replace_worst(Scores(fitness, fitness[:, None], np.zeros(20, np.bool_)))
        children.append(population.genomes[slot])
    return children


def test_breeding_keeps_modules_sound_and_few():
    children = bred(Settings(add_node=0.3, add_link=0.5))
    for child in children:
        check_genome(child, len(STANDARD.input_names), len(STANDARD.output_names))
    assert max(len(modules.module_modes(child)) for child in children) == modules.MOST_MODULES


@pytest.mark.parametrize(
    ("settings", "level"),
    [(Settings(add_node=0, add_link=0), "fetch"), (Settings(add_module=0), "fetch"), (Settings(), "classic")],
)
def test_where_no_module_grows(settings, level):
    assert not any(map(modules.module_modes, bred(settings, level, 100)))


def grown_brain():
    return next(child for child in bred(Settings(), births=50) if modules.module_modes(child))


def test_advice_reaches_every_module():
    genome = grown_brain()
    advised = splice(genome, compile_advice("if flag_near > 0 then output fire 1", "nero"))
    check_genome(advised, len(STANDARD.input_names), len(STANDARD.output_names))
    pushed = advised["target"][advised["source"] >= 2**29]
    assert {mode_node(mode, 2) for mode in (0, *modules.module_modes(genome))} <= set(pushed.tolist())


def test_growth_is_noted_once_when_most_of_the_team_keeps_a_module():
    genome, watch = grown_brain(), GrowthWatch()
    plain = modules.without_modules(genome)
    shares = {0: 0, 10: 4, 20: 1, 30: 3, 30 + HOLD_SECONDS: 3, 200: 4}
    noted = [
        growth
        for seconds, count in shares.items()
        for growth in watch.look_at([genome] * count + [plain] * (4 - count), STANDARD, seconds)
    ]
    assert [growth.seconds for growth in noted] == [30] * len(modules.module_modes(genome))


def test_a_team_grows_a_latch_to_remember_the_signal():
    def trained(seed, **settings):
        training = nero.Training("signal", seed=seed, settings=settings)
        training.run(600)
        return training, nero.examine(training.team(), "signal").passed

    training, passed = max((trained(seed) for seed in range(2)), key=lambda pair: pair[1])
    assert passed >= 40 > trained(0, add_node=0, add_link=0)[1] + 5
    assert any("signal" in name for name in part_names(training.team().brains[0], STANDARD).values())
    assert "latch on signal" in [growth.text for growth in training.trainer.history.growth]
