"""Hand-made brains live in real drills, and each slider must prefer the one that does what it says."""

import pytest
from msgspec.structs import replace

from nero.arena.level import Enemy, Flag, Goal, Level, Rewards, Wall
from nero.evolution.records import STRETCHES
from nero.scoring.drill import Drill
from nero.scoring.rewards import COMPONENTS
from tests.arena.scenes import brain, homing, place

NAMES = [component.name for component in COMPONENTS]
TARGET = Level(enemies=(Enemy("target", (80, 60)),))
FLAG = Level(flags=(Flag((150, 60)),))
IDLE, AHEAD, BACK = brain(), brain(drive={"bias": 9}), brain(drive={"bias": -9})
SPINNER, GUNNER = brain(turn={"bias": 9}), brain(fire={"bias": 9})


def first_life(level, genome, pose=(60, 60, 0), friends=()):
    """Mean raw scores by name. Friends stand idle at the given places."""
    drill = Drill(level, [genome] + [IDLE] * len(friends), 1 + len(friends), 0, {})
    for row, at in enumerate([pose, *friends]):
        place(drill.world, row, *at)
    while True:
        drill.step()
        for record in drill.collect():
            if (record["brain"], record["stretch"]) == (0, STRETCHES):
                return dict(zip(NAMES, record["scores"].tolist(), strict=False))


def test_every_slider_is_a_component():
    fields = {name for name in Rewards.__struct_fields__ if not name.endswith("distance")}
    assert fields == {*NAMES, *(f"{name}_when" for name in NAMES if name != "meet_goal")}


@pytest.mark.parametrize(
    ("component", "level", "best_first"),
    [
        ("approach_enemy", TARGET, (AHEAD, IDLE, BACK)),
        ("approach_enemy", replace(TARGET, rewards=Rewards(enemy_distance=75)), (BACK, IDLE, AHEAD)),
        ("approach_flag", FLAG, (AHEAD, IDLE, BACK)),
        ("approach_flag", replace(FLAG, rewards=Rewards(flag_distance=90)), (IDLE, AHEAD)),
        ("hit_target", TARGET, (GUNNER, IDLE, SPINNER)),
        ("avoid_fire", Level(enemies=(Enemy("turret", (80, 60), sweep="tracking"),)), (BACK, IDLE)),
        ("stick_together", Level(), (IDLE, AHEAD)),
        ("hold_position", Level(), (IDLE, BACK, AHEAD)),
        ("avoid_spinning", Level(), (IDLE, brain(turn={"bias": -0.3}), SPINNER)),
    ],
)
def test_components_rank_behaviour(component, level, best_first):
    scores = [first_life(level, genome, friends=[(60, 70)])[component] for genome in best_first]
    assert scores == sorted(set(scores), reverse=True)


def test_shooting_friends_is_counted_only_with_friendly_fire():
    on, off = (first_life(Level(friendly_fire=on), GUNNER, friends=[(65, 60)]) for on in (True, False))
    assert on["spare_friends"] < off["spare_friends"] == on["hit_target"] == 0


@pytest.mark.parametrize("lifetime", [3, 8])
def test_scores_are_rates_that_a_longer_life_does_not_inflate(lifetime):
    scores = first_life(replace(FLAG, lifetime=lifetime), AHEAD)
    assert scores["hold_position"] == pytest.approx(-1, abs=0.07)
    assert 0.75 < scores["approach_flag"] <= 1
    assert scores["approach_enemy"] == scores["hit_target"] == scores["avoid_fire"] == 0


def test_an_enemy_s_own_approach_earns_nothing():
    level = Level(enemies=(Enemy("rover", (150, 60), route="chase", armed=False),))
    assert first_life(level, IDLE)["approach_enemy"] == 0


def test_arriving_sooner_never_scores_less():
    level = replace(TARGET, goal=Goal(reach="enemy"))
    scores = [
        first_life(level, homing("enemy", drive={"bias": push}), (30, 60, 0)) for push in (9, 1, 0.7, 0.3)
    ]
    approach = [score["approach_enemy"] for score in scores]
    assert approach == sorted(set(approach), reverse=True)


def test_the_way_round_a_wall_pays_more_than_pressing_on_it():
    level = Level(lifetime=4, walls=(Wall((64, 0), (64, 110)),), flags=(Flag((80, 60)),))
    along, against = (first_life(level, AHEAD, (60, 60, degrees))["approach_flag"] for degrees in (90, 0))
    assert along > 0.5 > abs(against)


def test_being_near_a_flag_through_a_wall_neither_pays_nor_reaches_it():
    level = Level(walls=(Wall((64, 0), (64, 120)),), flags=(Flag((66, 60)),), goal=Goal(reach="flag"))
    walled, clear = first_life(level, AHEAD), first_life(replace(level, walls=()), AHEAD)
    assert walled["meet_goal"] < 0.5 < clear["meet_goal"] == 1
    assert walled["approach_flag"] < 0.1 < 0.9 < clear["approach_flag"]


@pytest.mark.parametrize(
    ("goal", "best_first"),
    [
        (Goal(reach="flag"), (AHEAD, brain(drive={"bias": 0.5}), brain(drive={"bias": 0.1}), IDLE)),
        (Goal(keep_away=15), (IDLE, brain(drive={"bias": 0.07}), brain(drive={"bias": 0.14}))),
        (Goal(hits=12), (GUNNER, brain(drive={"bias": 0.1}), BACK)),
    ],
)
def test_the_goal_pays_in_full_for_passing_and_in_part_for_coming_close(goal, best_first):
    level = replace(FLAG, goal=goal, enemies=TARGET.enemies * (not goal.reach))
    scores = [first_life(level, genome)["meet_goal"] for genome in best_first]
    assert scores == sorted(set(scores), reverse=True)
    assert (scores[0], scores[1] <= 0.5) == (1, True)
