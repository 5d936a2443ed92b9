import numpy as np
import pytest
from msgspec.structs import replace

from nero.arena.level import Enemy, Flag, Goal, Level, Rewards, Wall
from nero.arena.rulebook import RULES
from nero.chance import make_rng
from nero.evolution.genome import FIRST_OUTPUT, make_genome
from nero.evolution.settings import PRESETS, Settings, pack
from nero.evolution.variation import mutate
from nero.files.library import Library
from nero.scoring.detours import Detours, detours_in, drill_wiring
from nero.scoring.exam import Exam, examine
from nero.scoring.scorebook import PAGE
from nero.training.pace import Pace
from nero.training.trainer import Trainer
from tests.scoring.test_rewards import AHEAD, first_life

TURRET = Enemy("turret", (98, 75), heading=180)
TURN = FIRST_OUTPUT + 1
WARY = Rewards(approach_flag=1, avoid_fire=1)
HALLWAYS = Level(
    lifetime=3,
    rewards=WARY,
    flags=(Flag((116, 70)),),
    enemies=(TURRET,),
    walls=tuple(Wall((x1, y), (x2, y)) for x1, x2, y in ((58, 102, 60), (0, 160, 80))),
)


@pytest.mark.parametrize(
    ("changes", "detours"),
    [
        ({}, Detours(to_flags=True)),
        ({"rewards": Rewards(approach_enemy=0.2, avoid_fire=0.1)}, Detours(to_enemies=True)),
        ({"rewards": Rewards(approach_flag=1)}, Detours()),
        ({"rewards": Rewards(approach_enemy=-1, avoid_fire=1)}, Detours()),
        ({"rewards": replace(WARY, flag_distance=20)}, Detours()),
        ({"enemies": (replace(TURRET, armed=False),)}, Detours()),
        ({"enemies": (replace(TURRET, sweep="tracking"),)}, Detours()),
    ],
)
def test_only_a_wary_approach_past_a_sweeping_turret_is_a_detour(changes, detours):
    assert detours_in(replace(HALLWAYS, **changes)) == detours


def test_making_for_the_safe_hallway_is_progress_only_while_avoid_fire_is_up():
    def lead_of_the_swerve(level):
        swerve, charge = (
            first_life(level, AHEAD, (35, 68, heading))["approach_flag"] for heading in (-30, 0)
        )
        return swerve - charge

    assert lead_of_the_swerve(HALLWAYS) > 0.1
    assert lead_of_the_swerve(replace(HALLWAYS, rewards=Rewards(approach_flag=1))) < 0


def test_a_charge_through_fire_earns_no_more_than_top_speed():
    assert 0.5 < first_life(HALLWAYS, AHEAD, (80, 70, 0))["approach_flag"] <= 1.1


def test_raising_avoid_fire_wipes_the_scores_of_the_old_way_and_moving_it_further_does_not():
    trainer = Trainer(replace(HALLWAYS, rewards=Rewards(approach_flag=1)))
    for rewards, wiped in ((WARY, True), (replace(WARY, avoid_fire=0.5), False)):
        trainer.run(90)
        trainer.edit(replace(HALLWAYS, rewards=rewards))
        assert all(trainer.report(robot).rank is None for robot in range(50)) == wiped


def test_passing_unhit_counts_as_full_success_though_the_goal_allows_hits():
    pages, pace = np.zeros(2, PAGE), Pace()
    pages["lives"], pages["passed"], pages["unhit"] = 1, True, (True, False)
    pace.follow(Settings(faithful=1), replace(HALLWAYS, goal=Goal(reach="flag")))
    pace.update(pages, 0.0)
    assert pace.gentleness(pages).tolist() == [1, 0.25]


def test_trainees_start_more_often_on_the_side_that_needs_the_detour_and_exams_do_not():
    def lean(worlds):
        return np.mean([world.robots["y"][:10] for world in worlds]) - 60

    level = replace(HALLWAYS, factory=(30, 60), goal=Goal(reach="flag"))
    trainers = [Trainer(level, seed=seed, robots=10) for seed in range(30)]
    assert lean(trainer.world for trainer in trainers) > 2
    assert abs(lean(Exam(trainers[0].team(""), level, seed=seed).world for seed in range(30))) < 1


@pytest.mark.parametrize("rules", RULES)
def test_children_veer_either_way_round_a_gun_only_on_a_detour_to_a_flag(rules):
    def veers(rewards, settings):
        wiring, rng = drill_wiring(replace(HALLWAYS, rules=rules, rewards=rewards)), make_rng(0)
        children = [mutate(make_genome(()), wiring, pack(settings), rng) for _ in range(300)]
        radar = [name.startswith("enemy") for name in RULES[rules].input_names]
        return [
            np.sign(child["weight"].sum())
            for child in children
            if len(child) > 1
            and all(radar[source] and target == TURN for source, target, *_ in child.tolist())
        ]

    smooth = Settings(add_node=0, add_link=0)
    assert min(map(veers(WARY, smooth).count, (-1, 1))) > 60
    assert len(veers(Rewards(approach_enemy=1, avoid_fire=1), smooth)) < 40
    assert veers(WARY, PRESETS["paper"]) == []


def test_a_team_gives_up_its_hallway_soon_after_a_turret_appears_there():
    level, passed = Library().level("hallways"), []
    guarded = replace(level, enemies=(Enemy("turret", (98, 68)),))
    for seed in range(7):
        trainer = Trainer(level, seed=seed)
        trainer.run(60 * 30)
        trainer.edit(guarded)
        trainer.run(60 * 30)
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
