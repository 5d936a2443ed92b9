import numpy as np
import pytest
from msgspec.structs import replace

from nero.arena.level import Enemy, Flag, Goal, Level, Rewards, Wall
from nero.files.library import Library
from nero.scoring.drill import Drill
from nero.scoring.exam import examine
from nero.training.trainer import Trainer
from tests.scoring.test_rewards import AHEAD, first_life

TURRET = Enemy("turret", (98, 75), heading=180)
WARY, BOLD = Rewards(approach_flag=1, avoid_fire=1), Rewards(approach_flag=1)
HALLWAYS = Level(
    lifetime=3,
    rewards=WARY,
    flags=(Flag((116, 70)),),
    enemies=(TURRET,),
    walls=tuple(Wall((x1, y), (x2, y)) for x1, x2, y in ((58, 102, 60), (0, 160, 80))),
)
SHY = {"rewards": BOLD, "enemies": (Enemy("target", (80, 70)),)}


@pytest.mark.parametrize(
    ("changes", "swerves"),
    [
        ({}, True),
        ({"enemies": (replace(TURRET, sweep="tracking"),)}, True),
        ({"rewards": BOLD, "goal": Goal(reach="flag", max_hits_taken=0)}, True),
        ({**SHY, "goal": Goal(reach="flag", keep_away=9)}, True),
        ({**SHY, "goal": Goal(reach="flag")}, False),
        ({"rewards": BOLD}, False),
        ({"enemies": (replace(TURRET, armed=False),)}, False),
    ],
)
def test_making_for_the_safe_hallway_is_progress_only_where_the_other_is_unwanted(changes, swerves):
    level = replace(HALLWAYS, **changes)
    swerve, charge = (first_life(level, AHEAD, (35, 68, heading))["approach_flag"] for heading in (-30, 0))
    assert (swerve > charge) == swerves


def test_a_charge_through_fire_earns_no_more_than_top_speed():
    assert 0.5 < first_life(HALLWAYS, AHEAD, (80, 70, 0))["approach_flag"] <= 1.1


def test_raising_avoid_fire_wipes_the_scores_of_the_old_way_and_moving_it_further_does_not():
    trainer = Trainer(replace(HALLWAYS, rewards=BOLD))
    for rewards, wiped in ((WARY, True), (replace(WARY, avoid_fire=0.5), False)):
        trainer.run(150)
        trainer.edit(replace(HALLWAYS, rewards=rewards))
        assert all(trainer.report(robot).rank is None for robot in range(50)) == wiped


def test_a_team_gives_up_its_hallway_after_a_turret_appears_there():
    level, passed = Library().level("hallways"), []
    guarded = replace(level, enemies=(Enemy("turret", (98, 68)),))
    for seed in range(7):
        trainer = Trainer(level, seed=seed)
        trainer.run(60 * 30)
        trainer.edit(guarded)
        trainer.run(180 * 30)
        unhit = replace(guarded, goal=replace(level.goal, max_hits_taken=0))
        passed.append(examine(trainer.team(""), unhit).passed)
    assert np.median(passed) >= 35


def test_teams_learn_to_reach_a_turret_with_few_hits():
    level, results = Library().level("dodge"), []
    for seed in range(5):
        trainer = Trainer(level, seed=seed)
        trainer.run(240 * 30)
        results.append(examine(trainer.team(""), level))
    assert np.median([result.passed for result in results]) >= 40
    assert np.median([result.hits_taken for result in results]) <= 20  # A seek team takes about 37.


def test_newborns_are_given_hard_starts():
    def lean(ease):
        drill, places = Drill(Level(), [AHEAD] * 2, 2, 0, {}), []
        drill.start_ease = np.array(ease)
        for _ in range(100):
            drill.send_out(0, AHEAD)
            places.append(drill.world.robots["y"][0] - 60)
        return np.mean(places)

    assert lean([0.0, 1, 0, 0]) < -4
    assert abs(lean([0.0, 0, 0, 0])) < 2
