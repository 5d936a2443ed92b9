import dataclasses
import itertools

import numpy as np
import pytest

from nero.arena.provenance import Provenance
from nero.classroom.likeness import Profile, built_in_profiles, compare
from nero.files.library import Library
from nero.training.plan import Plan, Stage
from nero.training.plan_run import PlanRun


def trained(stage, seed, team=None):
    return PlanRun(Plan((stage,), "Team"), seed=seed, team=team).finish()


def disguised(team, change=lambda weights: weights):
    brains = [brain.copy() for brain in reversed(team.brains)]
    for brain in brains:
        brain["weight"] = change(brain["weight"])
    return Profile(dataclasses.replace(team, name="Mine", brains=tuple(brains), history=Provenance()))


def test_teams_that_learn_the_same_thing_apart_are_not_alike():
    stages = [Stage(seconds, "seek") for seconds in (2, 20, 90)] + [Stage(20, "range"), Stage(200, "signal")]
    stages += [Stage(5, "seek", advice="approach"), Stage(5, "seek", recordings="circle")]
    profiles = [Profile(trained(stage, seed)) for seed, stage in enumerate(stages * 3)]
    profiles += dict(built_in_profiles(Library())).values()
    assert {compare(*pair) for pair in itertools.permutations(profiles, 2)} == {(0.0, "")}


@pytest.mark.parametrize("source", ["own", "built in"])
def test_a_copy_is_found_through_its_disguises(source):
    team = trained(Stage(60, "range"), 1) if source == "own" else Library().team("snipers")
    rng, original = np.random.default_rng(0), Profile(team)
    for copy in (
        disguised(team),
        disguised(team, lambda weights: weights + rng.normal(0, 0.05, len(weights))),
        disguised(team, lambda weights: weights * rng.normal(1, 0.02, len(weights))),
        disguised(team, lambda weights: (1.1 * weights).round(2)),
        disguised(trained(Stage(2, "range"), 5, team)),
    ):
        share, evidence = compare(copy, original)
        assert share > 0.8 and "close relative" in evidence


def test_a_history_shows_descent_that_the_brains_no_longer_do():
    team = trained(Stage(10, "seek"), 1)
    heir = trained(Stage(1, "wall", advice="go-to-flag", start_over=True), 2, team)
    assert compare(Profile(heir), Profile(team)) == (
        0,
        "Its history begins with that team, or passes through it.",
    )
