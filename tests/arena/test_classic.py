import math

import numpy as np
import pytest
from msgspec.structs import replace

from nero.arena.level import BattleSetup, Flag, Level, Wall
from nero.arena.team import Team
from nero.arena.world import World
from nero.battle.match import Match, play_series
from nero.errors import NeroError
from nero.evolution.genome import FIRST_OUTPUT, make_genome
from nero.files.library import Library
from nero.files.teams import read_team
from nero.scoring.exam import examine
from nero.training.plan import read_plan
from nero.training.plan_run import PlanRun
from nero.training.trainer import Trainer

BIAS = 18
OPEN = Level(rules="classic", size=(800, 800))


@pytest.fixture
def arena():
    return Library().level("classic")


def steady(drive=0.0, turn=0.0):
    """A brain that always gives these two commands."""
    weights = (2 * math.atanh(min(max(command, -1 + 1e-12), 1 - 1e-12)) / 0.3 for command in (drive, turn))
    return make_genome((BIAS, FIRST_OUTPUT + i, weight, False, True) for i, weight in enumerate(weights))


def scene(level, ours, theirs, brain=None, seed=0):
    """Robots at (x, y, degrees), past the first tick. Ours run `brain`, and theirs stand still."""
    brains = [steady() if brain is None else brain] * len(ours) + [steady()] * len(theirs)
    world = World(replace(level, enemies=()), brains, [len(ours), len(theirs)], seed)
    robots, (x, y, degrees) = world.robots, np.array([*ours, *theirs], float).T
    robots["x"], robots["y"], robots["heading"], robots["age"] = x, y, np.radians(degrees), 1
    robots["facing_x"], robots["facing_y"] = np.cos(robots["heading"]), np.sin(robots["heading"])
    return world


def run(world, ticks):
    for _ in range(ticks):
        world.step()
    return world.robots


def polar(robot, point):
    x, y = point[0] - robot[0], point[1] - robot[1]
    return math.hypot(x, y), (math.degrees(math.atan2(y, x)) - robot[2] + 180) % 360 - 180


def plain_radar(robot, things):
    seen = [(d, b) for d, b in (polar(robot, thing) for thing in things) if d <= 300]
    sectors = [(12, 90), (-3, 18), (-18, 3), (-90, -12)]
    totals = [sum(30 / d for d, b in seen if low <= b <= high) for low, high in sectors]
    return np.minimum([*totals, sum(30 / d for d, b in seen if abs(b) >= 87)], 1).tolist()


def plain_ray(robot, degrees):
    steps, angle = np.linspace(0, 50, 5001), math.radians(robot[2] + degrees)
    x, y = abs(robot[0] + steps * math.cos(angle) - 400), abs(robot[1] + steps * math.sin(angle) - 400)
    return min(steps[(x >= 398) | (y >= 398) | ((x <= 100) & (y <= 2))], default=50) / 50


@pytest.mark.parametrize("centre", [(30, 30), (300, 425), (400, 375), (200, 200), (770, 400)])
def test_the_sensors_agree_with_a_plain_reading_of_the_rules(arena, centre):
    rng = np.random.default_rng(centre)
    ours = np.column_stack([centre + rng.uniform(-18, 18, (30, 2)), rng.uniform(0, 360, 30)])
    theirs, flags = rng.uniform(10, 790, (25, 3)), rng.uniform(10, 790, (6, 2))
    world = scene(replace(arena, flags=tuple(Flag(tuple(at)) for at in flags)), ours, theirs)
    world.step()
    for row, robot in enumerate(ours):
        distance, bearing = polar(robot, ours[:, :2].mean(axis=0))
        expected = [plain_ray(robot, degrees) for degrees in (90, 45, 0, -45, -90)]
        expected += plain_radar(robot, flags) + plain_radar(robot, theirs)
        expected += [distance / 15, (bearing + 180) / 360] if distance <= 15 else [0, 0]
        expected += [any(abs(polar(robot, enemy)[1]) <= 2 for enemy in theirs), 0.3]
        assert world.inputs(row) == pytest.approx(np.array(expected, float), abs=3e-4)


def test_a_robot_turns_and_then_steps_with_no_inertia():
    world = scene(OPEN, [(100, 100, 0)], [(700, 100, 0)], steady(-0.5, 1))
    robot = run(world, 1)[0]
    assert robot["heading"] == pytest.approx(0.2)
    assert (robot["x"], robot["y"]) == pytest.approx((100 - 0.5 * math.cos(0.2), 100 - 0.5 * math.sin(0.2)))


def test_the_first_tick_senses_at_heading_zero_and_does_nothing():
    world = scene(OPEN, [(100, 100, 90)], [(200, 100, 90)], steady(1, 1))
    world.robots["age"] = 0
    robot = run(world, 1)[0]
    assert world.inputs(0)[17] == 1
    assert (robot["x"], robot["y"], robot["heading"], robot["shots_fired"]) == (100, 100, math.pi / 2, 0)


def test_robots_slide_along_walls_brush_past_trees_and_pass_through_each_other(arena):
    ours = [(350, 380, 45), (170, 203, 0), (20, 20, 225), (600, 100, 0)]
    robots = run(scene(arena, ours, [(630, 100, 90)], steady(1)), 60)
    assert (robots[0]["x"], robots[0]["y"]) == pytest.approx((350 + 60 * math.sqrt(0.5), 393))
    assert robots[1]["x"] > 210
    assert robots[1]["y"] == pytest.approx(205.5, abs=0.2)
    assert (robots[2]["x"], robots[2]["y"]) == pytest.approx((7, 7))
    assert robots["x"][3:] == pytest.approx([660, 630])


def test_a_wall_built_on_a_robot_pushes_it_out():
    level = replace(OPEN, walls=(Wall((100, 50), (100, 150)),))
    assert abs(run(scene(level, [(100, 100, 90)], [(700, 100, 0)], steady(1)), 3)[0]["x"] - 100) >= 7


@pytest.mark.parametrize(("distance", "chance"), [(1, 0.25), (300, 0.5625), (650, 1.0)])
def test_the_gun_fires_every_tick_and_hits_more_often_from_afar(distance, chance):
    world = scene(OPEN, [(50, 100, 0)], [(50 + distance, 100, 90)])
    world.arena["lethal"] = False
    shooter = run(world, 3000)[0]
    assert shooter["shots_fired"] == 3000
    assert shooter["hits_scored"] / 3000 == pytest.approx(chance, abs=0.03)


def test_the_gun_prefers_a_farther_enemy_dead_ahead_and_ignores_friends_and_trees(arena):
    aside = 100 + 200 * math.cos(math.radians(1.9)), 200 + 200 * math.sin(math.radians(1.9)), 90
    theirs = [aside, (340, 200, 90), (150, 203, 90), (400, 200, 90)]
    robots = run(scene(arena, [(100, 200, 0), (120, 200, 90)], theirs), 15)
    assert (robots["hits_taken"] > 0).tolist() == [False, False, False, True, False, False]


def test_a_target_behind_a_wall_wastes_the_shot(arena):
    world = scene(arena, [(498, 300, 89)], [(498, 450, 0), (508, 700, 0)])
    assert run(world, 30)["hits_taken"].sum() == 0
    assert world.inputs(0)[17] == 1
    world.robots["active"][1] = False
    assert run(world, 30)["hits_taken"][2] > 0


def test_the_twentieth_hit_is_fatal_but_leaves_one_last_shot():
    world = scene(OPEN, [(50, 100, 0)], [(700, 100, 180)])
    world.robots["health"][0] = 30
    assert run(world, 20)["active"].tolist() == [True, True]
    assert run(world, 1)["active"].tolist() == [True, False]
    assert run(world, 5)["health"].tolist() == [9, 0]


def statues():
    return Team("Statues", (steady(),), "classic")


def test_fifty_a_side_gather_at_the_starts_for_five_thousand_ticks(arena):
    match = Match((statues(), statues()), arena)
    places = np.column_stack([match.world.robots["x"], match.world.robots["y"]]).reshape(2, 50, 2)
    assert 17 < abs(places - [[(400, 266.67)], [(400, 533.33)]]).max() <= 20
    assert (match.finish().ticks, match.result.score) == (5000, (0, 0))


def test_damage_decides_and_not_the_robots_left_standing(arena):
    match = Match((statues(), statues()), replace(arena, battle=replace(arena.battle, seconds=1)))
    match.world.robots["health"][0] = 0
    match.world.robots["health"][50:53] = 13
    result = match.finish()
    assert (result.winner, result.standing, result.score) == (0, (49, 50), (21, 20))


def test_a_coin_settles_a_tie(arena):
    level = replace(arena, battle=BattleSetup(arena.starts, seconds=1))
    result = play_series((statues(), statues()), level, 60, seed=0)
    assert result.draws == 0
    assert min(result.wins_by_side) >= 20


def test_a_team_is_refused_under_other_rules_and_told_where_to_go(arena, random_team):
    with pytest.raises(
        NeroError, match=r'"Statues" was trained under the "classic" rules.*such as "classic"'
    ):
        Trainer(Library().level("seek"), statues())
    with pytest.raises(NeroError, match='such as "open"'):
        Match((random_team(), random_team()), arena)


def test_random_brains_learn_to_shoot_on_the_classic_level(arena):
    trainer = Trainer(arena, seed=1)
    before = examine(trainer.team(""), arena)
    trainer.run(600 * 30)
    after = examine(trainer.team(""), arena)
    assert before.passed < 15
    assert after.passed > 30


@pytest.mark.parametrize(
    "names", [("me_-_Rambo", "synth.pop"), ("synth.pop", "EvilCowards"), ("EvilCowards", "me_-_Rambo")]
)
def test_the_published_cycle_appears(arena, opennero_folder, names):
    teams = tuple(read_team(opennero_folder / "teams" / f"{name}.txt.gz") for name in names)
    assert play_series(teams, arena, 20, seed=0).wins[0] >= 14


def test_the_challenger_is_bred_from_nothing_and_beats_a_team_drilled_on_a_rover(arena):
    plan, challenger = read_plan("challenger"), Library().team("challenger")
    rivals = {name for stage in plan.stages if stage.level for e in stage.level.enemies for name in e.teams}
    assert not plan.team
    assert rivals <= {"self", *(stage.keep_as for stage in plan.stages)}
    assert challenger.trained_seconds == PlanRun(plan).total_seconds
    drilled = PlanRun(replace(plan, stages=(replace(plan.stages[0], seconds=300),))).finish()
    assert play_series((challenger, drilled), arena, 4, seed=0).wins[0] >= 3
