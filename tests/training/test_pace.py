import numpy as np
import pytest
from msgspec.structs import replace

from nero.arena.level import Rewards
from nero.arena.patterns import wiring_for
from nero.arena.rulebook import STANDARD
from nero.chance import make_rng
from nero.evolution.genome import FIRST_OUTPUT, make_genome
from nero.evolution.settings import PAPER, Settings
from nero.evolution.variation import graft
from nero.files.library import Library
from nero.scoring.rewards import COMPONENT_COUNT, ENEMY
from nero.scoring.scorebook import PAGE
from nero.training.pace import Pace, sliders_in_force, worth_of_passing


def births(settings, leads, judged, passed=False):
    """Of 100 replacements that fall due, after a spell in which the brains differed widely."""
    pages, pace = np.zeros(len(leads), PAGE), Pace()
    pages["judged"], pages["lives"], pages["passed"] = judged, int(judged), passed
    pace.follow(settings, Library().level("seek"))
    pace.update(pages, 0.0)
    weights, fitness = np.eye(COMPONENT_COUNT)[ENEMY], np.zeros(len(leads))
    pages["lead"][:, ENEMY] = np.linspace(-0.5, 0.5, len(leads))
    pace.allows_birth(pages, fitness, weights)
    pages["lead"][:, ENEMY] = leads
    return sum(pace.allows_birth(pages, fitness, weights) for _ in range(100))


EQUALS = np.linspace(-0.02, 0.02, 50)


def test_near_equals_are_not_culled_until_some_have_lived_whole_lives():
    assert births(Settings(), EQUALS, judged=0.3) == 0
    assert births(Settings(), EQUALS, judged=1) == 100


def test_a_team_that_passes_settles_but_still_drops_the_hopeless():
    settings = Settings(young_share=0.5, settled_share=0.05)
    assert births(settings, EQUALS, judged=1, passed=True) == pytest.approx(10, abs=1)
    assert births(settings, np.append(EQUALS[1:], -1), judged=1, passed=True) == 100


def test_the_paper_preset_never_waits():
    assert births(PAPER, EQUALS, judged=1, passed=True) == 100


@pytest.mark.parametrize(
    ("rewards", "worth"),
    [
        (Rewards(approach_enemy=1), 1),
        (Rewards(approach_enemy=1, avoid_fire=1), 1),  # Nothing in this level fires.
        (Rewards(approach_enemy=1, hit_target=1), 0.25),
        (Rewards(approach_enemy=-1), 0),
        (Rewards(), 0),
    ],
)
def test_passing_counts_only_for_the_sliders_that_the_goal_tests(rewards, worth):
    level = replace(Library().level("seek"), rewards=rewards)
    assert worth_of_passing(level.goal, sliders_in_force(level)) == worth


def test_a_milestone_child_keeps_the_old_skill_and_gains_the_new():
    def brain(**weights):
        return make_genome(
            (STANDARD.input_names.index(n), FIRST_OUTPUT, w, False, True) for n, w in weights.items()
        )

    milestone, shooter = brain(flag_left=1, wall_ahead=2), brain(flag_left=7, wall_left=7, on_target=3)
    patterns, rng = wiring_for(Library().level("range")).patterns, make_rng(0)
    children = {tuple(graft(milestone, shooter, patterns, 0.5, rng)["weight"]) for _ in range(100)}
    assert children == {(3, 1, 2), (1, 2)}
