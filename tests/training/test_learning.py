"""What a player can count on. Each test goes by several seeds, since any one may be unlucky."""

from statistics import mean, median

import pytest
from msgspec.structs import replace

import nero
from benchmarks.drills import FAMILIES, generate
from nero.arena.level import Rewards
from nero.scoring.hints import hints

SEEDS = range(5)


def trained(level, seconds, seed, team=None):
    training = nero.Training(level, team, seed=seed)
    training.run(seconds)
    return training


def passed(training, seed=0):
    return nero.examine(training.team(), training.level, seed=seed).passed


@pytest.mark.parametrize("family", FAMILIES)
def test_generated_drills_are_sound_and_repeat(family):
    for seed in range(10):
        level = nero.load_level(generate(family, seed))
        assert (hints(level), level) == ([], generate(family, seed))
    assert generate(family, 0) != replace(generate(family, 1), name=f"{family} 0")


def test_sliders_that_pull_against_each_other_are_learned_and_counted_truly():
    runs = [trained(generate("guard", seed), 240, seed) for seed in SEEDS]
    assert median(map(passed, runs)) >= 42
    assert abs(mean(run.passing - passed(run) for run in runs)) <= 4


def test_the_goal_alone_teaches():
    level = replace(nero.load_level("seek"), rewards=Rewards())
    assert median(passed(trained(level, 90, seed)) for seed in SEEDS) >= 42


@pytest.mark.parametrize("with_goal", [True, False])
def test_a_team_settles_on_a_reversed_slider_with_or_without_a_goal(with_goal):
    seek = nero.load_level("seek")
    for seed in SEEDS:
        training = trained(seek if with_goal else replace(seek, goal=None), 60, seed)
        assert nero.examine(training.team(), seek).passed >= 35
        training.set_rewards(approach_enemy=-1)
        training.run(60)
        assert nero.examine(training.team(), seek).passed <= 5  # Random brains get about as many there.


def test_training_a_saved_team_on_in_its_own_drill_does_not_spoil_it():
    losses = []
    for seed in SEEDS:
        first = trained("wall", 240, seed)
        again, scores = nero.Training("wall", first.team(), seed=seed + 1), []
        for _ in range(8):
            again.run(7)
            scores.append(passed(again))
        losses.append(passed(first) - min(scores))
    assert median(losses) <= 2
