import pytest
from msgspec.structs import replace

import nero
from nero.evolution.genome import PREFERENCE
from nero.evolution.methods import METHODS
from nero.evolution.modes import mode_node
from nero.teaching.lessons import Lesson

OTHERS = [name for name in METHODS if name != "rtneat"]


def genes(team):
    return [brain.tolist() for brain in team.brains]


@pytest.mark.parametrize("method", OTHERS)
def test_each_method_learns_seek_and_its_team_saves_loads_and_battles(method, tmp_path):
    training = nero.Training("seek", method=method, seed=1)
    assert nero.examine(training.team(), "seek").passed < 15
    training.run(600)
    team = nero.load_team(nero.save_team(training.team(), tmp_path / "team.json"))
    assert genes(team) == genes(training.team())
    assert nero.examine(team, "seek").passed >= 35
    result = nero.fight(team, "rookies")
    assert sum(result.wins) + result.draws == 1


@pytest.mark.parametrize("method", OTHERS)
def test_a_seed_repeats_whatever_the_size_of_the_steps(method):
    first, second = (
        nero.Training("seek", method=method, robots=12, settings={"spare_brains": 3}) for _ in "ab"
    )
    first.run(30)
    for _ in range(60):
        second.run(0.5)
        second.trainer.report(0)
    assert first.trainer.births and genes(first.team()) == genes(second.team())


@pytest.mark.parametrize("method", OTHERS)
def test_the_players_tools_work(method):
    training = nero.Training("seek", method=method, robots=12)
    trainer = training.trainer
    training.run(10)
    snapshot, before = trainer.snapshot(), genes(training.team())
    for tool in (
        trainer.milestone,
        lambda: trainer.smite(0),
        lambda: trainer.converge(1),
        lambda: trainer.teach(Lesson(("approach",))),
        lambda: training.set_rewards(approach_enemy=0),
        lambda: training.set_level("chase"),
    ):
        births = trainer.births
        tool()
        training.run(20)  # A whole generation may have to live a whole life first.
        assert trainer.births > births
    trainer.restore(snapshot)
    assert sorted(genes(training.team())) == sorted(before)


def test_the_method_can_change_in_mid_run_without_losing_the_skill():
    training = nero.Training("seek", seed=2)
    training.run(90)
    trainer = training.trainer
    for method in OTHERS:
        trainer.configure(replace(trainer.settings, method=method))
        training.run(100)
        assert trainer.history.changes[-1].text == f"method {method}"
        assert nero.examine(training.team(), "seek").passed >= 30
    with pytest.raises(nero.NeroError, match="spare brains"):
        trainer.configure(replace(trainer.settings, spare_brains=1))


def test_the_two_task_drill_evolves_brains_with_modes():
    training = nero.Training("two-tasks", method="pareto", robots=20, settings={"add_mode": 0.5})
    training.run(60)
    assert any(mode_node(1, PREFERENCE) in brain["target"] for brain in training.trainer.population.genomes)


def test_hits_on_an_armoured_enemy_earn_nothing():
    level = nero.load_level("range")
    assert nero.examine("chargers", level).hits_scored > 50
    armoured = replace(level, enemies=(replace(level.enemies[0], armoured=True),))
    assert nero.examine("chargers", armoured).hits_scored == 0
