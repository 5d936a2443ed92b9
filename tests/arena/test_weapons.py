import math

import numpy as np
import pytest

from nero.arena import weapons
from nero.arena.level import Enemy, Level, Wall
from nero.arena.rulebook import STANDARD
from tests.arena.scenes import brain, run, staged

GUNNER = brain(fire={"bias": 9})
RELOAD = STANDARD.chassis[0].reload_ticks


def targets(*places, **fields):
    return Level(enemies=tuple(Enemy("target", at) for at in places), **fields)


def shot_angles(world, shots):
    angles = []
    for _ in range(shots):
        world.robots["reloading"] = 0
        world.step()
        robot = world.robots[0]
        angles.append(math.atan2(robot["shot_y"] - robot["y"], robot["shot_x"] - robot["x"]))
    return np.array(angles)


def test_the_first_robot_in_line_takes_one_hit_per_reload_and_no_damage_in_training():
    world = staged(targets((60, 60), (55, 60), (45, 60)), [(50, 60, 0)], genome=GUNNER)
    run(world, 10 * RELOAD)
    assert world.robots[["shots_fired", "hits_scored"]][0].tolist() == (10, 10)
    assert world.robots["hits_taken"].tolist() == [0, 0, 10, 0]
    assert (world.robots["health"] == STANDARD.hit_points).all()


@pytest.mark.parametrize(
    ("level", "reach"),
    [
        (targets((60, 60), walls=(Wall((55, 50), (55, 70)),)), 5),
        (targets((52 + STANDARD.gun_range, 60)), STANDARD.gun_range),
    ],
)
def test_walls_and_range_stop_shots(level, reach):
    world = staged(level, [(50, 60, 0)], genome=GUNNER)
    run(world, 5 * RELOAD)
    robot = world.robots[0]
    assert robot["hits_scored"] == 0
    assert math.dist((50, 60), (robot["shot_x"], robot["shot_y"])) == pytest.approx(reach, abs=0.05)


@pytest.mark.parametrize("friendly_fire", [False, True])
def test_friends_are_in_the_way_only_with_friendly_fire(friendly_fire):
    world = staged(targets((56, 60), friendly_fire=friendly_fire), [(50, 60, 0), (53, 60, 90)], genome=GUNNER)
    world.step()
    assert world.robots[["friends_hit", "hits_scored"]][0].tolist() == (friendly_fire, not friendly_fire)


@pytest.mark.parametrize(("off", "bend"), [(0.5, 0.5), (-1.2, -1), (10, 0)])
def test_shots_bend_toward_an_enemy_and_scatter(off, bend):
    angle = off * weapons.AIM_ASSIST
    level = targets((50 + 20 * math.cos(angle), 60 + 20 * math.sin(angle)))
    angles = shot_angles(staged(level, [(50, 60, 0)], genome=GUNNER), 1000)
    assert angles.mean() == pytest.approx(bend * weapons.AIM_ASSIST, abs=0.15 * weapons.STILL_SPREAD)
    assert angles.std() == pytest.approx(weapons.STILL_SPREAD, rel=0.1)


def test_shots_on_the_move_scatter_more():
    world = staged(Level(size=(500, 500)), [(50, 250, 0)], genome=brain(fire={"bias": 9}, drive={"bias": 9}))
    assert shot_angles(world, 1000).std() == pytest.approx(
        weapons.STILL_SPREAD + weapons.MOVING_SPREAD, rel=0.1
    )


def test_five_hits_destroy_and_the_shots_of_a_tick_land_together():
    world = staged(Level(), [(50, 60, 0)], [(54, 60, 180)], genome=GUNNER)
    run(world, 4 * RELOAD)
    assert world.robots["health"].tolist() == [1, 1]
    world.step()
    assert not world.robots["active"].any()


def test_a_wreck_stops_neither_shots_nor_robots():
    world = staged(Level(), [(50, 60, 0)], [(53, 60, 90), (56, 60, 90)], genome=GUNNER)
    run(world, 10 * RELOAD)
    assert world.robots["hits_taken"].tolist() == [0, 5, 5]
    world.take_control(0)
    world.steer(0, 1, 0, False)
    run(world, 60)
    assert world.robots["x"][0] > 65
    assert world.robots[["x", "y"]][1:].tolist() == [(53, 60), (56, 60)]
