"""Low cover, brush, and the senses that go with them."""

import pytest
from msgspec.structs import replace

from nero.arena.level import Brush, Enemy, Level, Wall
from nero.arena.rulebook import STANDARD
from nero.arena.shelter import RAISED_SHIELDING, REVEALED_TICKS, SPOTTING_DISTANCE
from nero.files.library import Library
from nero.scoring.tasks import wiring_for
from tests.arena.scenes import brain, run, staged
from tests.arena.test_sensors import readings

COVER = (Wall((50, 40), (50, 80)),)
FIRING = brain(fire={"bias": 9})


def under_fire(x, genome, gun_x=65):
    """The share of a tracking turret's shots that hit a robot at x."""
    level = Level(cover=COVER, enemies=(Enemy("turret", (gun_x, 60), sweep="tracking"),))
    world = staged(level, [(x, 60, 0)], genome=genome)
    run(world, 2000)
    return world.robots["hits_taken"][0] / world.robots["shots_fired"][1], world


def test_cover_stops_every_shot_at_a_ducked_robot():
    share, world = under_fire(48, brain())
    assert share == 0
    assert not world.robots["exposed"][0]
    assert readings(world)["in_cover"] == 1
    assert world.robots["shot_x"][1] == pytest.approx(50, abs=0.1)


def test_a_robot_that_stays_up_fires_over_cover_and_is_half_shielded():
    share, world = under_fire(48, FIRING)
    assert share == pytest.approx(1 - RAISED_SHIELDING, abs=0.08)
    assert world.robots["hits_scored"][0] > 0.9 * world.robots["shots_fired"][0]


def test_ducking_while_reloading_fires_as_often_for_fewer_hits():
    peeking, world = under_fire(48, brain(fire={"bias": 1, "reloading": -20}))
    assert 0 < peeking < 0.3
    assert world.robots["shots_fired"][0] >= 2000 // 25


@pytest.mark.parametrize(("x", "gun_x"), [(44, 65), (52, 65), (48, 53)], ids=["far", "in front", "close gun"])
def test_where_cover_is_no_help(x, gun_x):
    share, world = under_fire(x, brain(), gun_x)
    assert share > 0.9
    assert readings(world)["in_cover"] == 0


def test_cover_blocks_driving_and_is_sensed():
    world = staged(Level(cover=COVER), [(40, 60, 0), (20, 60, 90)], genome=brain(drive={"wall_ahead": 9}))
    run(world, 90)
    assert 48 < world.robots["x"][0] < 50
    seen = readings(world, 1)
    assert (seen["cover_ahead"], seen["cover_left"]) == pytest.approx((0, -0.75))


def test_brush_hides_a_robot_until_it_fires_or_is_approached():
    level = Level(brush=(Brush((80, 60), 8),))
    world = staged(level, [(50, 60, 0)], [(80, 60, 180)])
    world.step()
    seen = readings(world)
    assert seen["enemy_ahead"] == seen["on_target"] == seen["enemy_near"] == seen["in_brush"] == 0
    assert seen["brush_ahead"] > 0.5
    assert world.robots["enemy_distance"][0] == pytest.approx(30)  # Goals are not fooled.
    assert readings(world, 1)["on_target"] == readings(world, 1)["in_brush"] == 1

    world.take_control(1)
    world.steer(1, 0, 0, True)
    world.step()
    world.release(1)
    world.step()
    assert readings(world)["on_target"] == 1
    run(world, REVEALED_TICKS)
    assert readings(world)["on_target"] == 0

    near = staged(level, [(81 - SPOTTING_DISTANCE, 60, 0)], [(80, 60, 180)])
    near.step()
    assert readings(near)["on_target"] == 1


def test_a_tracking_turret_does_not_see_into_brush():
    level = Level(brush=(Brush((50, 60)),), enemies=(Enemy("turret", (70, 60), sweep="tracking"),))
    world = staged(level, [(50, 60, 0)])
    run(world, 30)
    assert world.robots["shots_fired"][1] == 0
    world.set_level(replace(level, brush=()), {})
    run(world, 30)
    assert world.robots["shots_fired"][1] > 0
    assert readings(world)["in_brush"] == 0


@pytest.mark.parametrize("live_fire", [False, True])
def test_a_robot_senses_its_hurts(live_fire):
    world = staged(Level(live_fire=live_fire, enemies=(Enemy("turret", (55, 60)),)), [(50, 60, 0)])
    world.step()
    assert readings(world)["health_lost"] == readings(world)["just_hit"] == 0
    world.step()
    assert (readings(world)["health_lost"], readings(world)["just_hit"]) == pytest.approx((0.2, 1))


def test_the_new_senses_are_wired_only_where_there_is_a_use_for_them():
    def live(level):
        return {STANDARD.input_names[column] for column in wiring_for(level).live}

    dodge = Library().level("dodge")
    assert not live(dodge) & {"reloading", "in_cover", "in_brush"}
    assert live(replace(dodge, cover=COVER)) & {"reloading", "in_cover", "in_brush"} == {
        "reloading",
        "in_cover",
    }
