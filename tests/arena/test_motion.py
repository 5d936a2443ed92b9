import math

import numpy as np
import pytest
from msgspec.structs import replace

from nero.arena.enemies import SWEEP_DEGREES
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import BattleSetup, Enemy, Flag, Level, Wall
from nero.arena.rulebook import RULES, STANDARD
from nero.arena.team import Team
from nero.arena.world import World
from tests.arena.scenes import brain, homing, positions, run, staged

CLEARANCE = STANDARD.robot_radius + STANDARD.wall_radius


def polygon(*corners):
    return tuple(Wall(corners[i - 1], corners[i]) for i in range(len(corners)))


def depth_inside(walls, points):
    """How far inside an anticlockwise convex pen the outermost point is."""
    points = points[:, 0] + 1j * points[:, 1]
    ends = [(complex(*wall.start), complex(*wall.end)) for wall in walls]
    return min(((points - a) / (b - a) * abs(b - a)).imag.min() for a, b in ends)


def gaps(points):
    return np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(len(points), 1)]


def track(world, row, seconds):
    """Its (x, y, heading) on every tick."""
    poses = []
    for _ in range(seconds * TICKS_PER_SECOND):
        world.step()
        poses.append(world.robots[["x", "y", "heading"]][row].tolist())
    return np.array(poses)


@pytest.mark.parametrize(("drive", "speed"), [(1, 10), (50, 10), (0.5, 5), (-1, -6), (math.nan, 0)])
def test_top_speeds(drive, speed):
    world = staged(Level(), [(80, 60, 0)])
    world.take_control(0)
    world.steer(0, drive, 0, False)
    speeds = np.diff(track(world, 0, 2)[:, 0]) * TICKS_PER_SECOND
    assert speeds[-1] == pytest.approx(speed, abs=1e-3)
    assert np.abs(speeds).max() <= abs(speed) + 1e-9


def test_top_turn_is_anticlockwise_and_the_brain_takes_over_again():
    world = staged(Level(), [(80, 60, 0)], genome=brain(turn={"bias": -9}))
    world.take_control(0)
    world.steer(0, 0, 1, False)
    for expected in (180, -180):
        rates = np.degrees(np.diff(np.unwrap(track(world, 0, 2)[:, 2]))) * TICKS_PER_SECOND
        assert rates[-1] == pytest.approx(expected)
        assert np.abs(rates).max() <= 180 + 1e-6
        world.release(0)


@pytest.mark.parametrize("robots", [50, 500])
@pytest.mark.parametrize(
    ("pen", "lure"),
    [
        (polygon((5, 20), (90, 20), (90, 100), (5, 100)), (100, 60)),
        (polygon((5, 20), (90, 20), (90, 100), (5, 100)), (110, 115)),
        (polygon((5, 35), (140, 60), (5, 85)), (159, 60)),
    ],
    ids=["wall", "corner", "wedge"],
)
def test_a_crowd_pushes_nobody_through_a_wall(pen, lure, robots):
    level = Level(factory=(60, 60), walls=pen, flags=(Flag(lure),))
    world = World(level, [homing("flag")] * robots, [robots], seed=0)
    depths = []
    for _ in range(15):
        run(world, TICKS_PER_SECOND)
        depths.append(depth_inside(pen, positions(world)))
    assert min(depths) > 0
    assert depths[-1] < CLEARANCE  # They really are pressing on it.


@pytest.mark.parametrize(
    "level",
    [
        Level(),
        Level(factory=(0, 0)),
        Level(factory=(160, 60)),
        Level(factory=(30, 60), walls=(Wall((30, 30), (30, 90)), Wall((10, 60), (50, 60)))),
        Level(factory=(30, 60), walls=(Wall((24, 0), (24, 120)), Wall((36, 0), (36, 120)))),
    ],
    ids=["open", "corner", "edge", "crossed", "corridor"],
)
def test_robots_start_at_free_spots(level):
    world = World(level, [brain()] * 50, [50], seed=0)
    start = positions(world)
    assert gaps(start).min() >= 2 * STANDARD.robot_radius
    assert ((start >= CLEARANCE) & (start <= np.subtract(level.size, CLEARANCE))).all()
    assert np.ptp(world.robots["heading"]) > math.pi
    run(world, 10)
    assert positions(world) == pytest.approx(start)  # Nothing had to be pushed out of a wall.
    for robot in range(50):  # Later lives start among the others.
        world.restart(robot)
    again = positions(world)
    run(world, 10)
    assert positions(world) == pytest.approx(again)
    assert (again != start).any(axis=1).all()


@pytest.mark.parametrize(("half", "robots"), [(12, 150), (4, 50), (1.6, 50)])
def test_an_overflowing_factory_leaks_nobody_out_of_its_pen(half, robots):
    pen = polygon(*((30 + x * half, 60 + y * half) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))))
    world = World(Level(factory=(30, 60), walls=pen), [brain(drive={"bias": 9})] * robots, [robots], seed=0)
    run(world, 150)
    assert depth_inside(pen, positions(world)) > 0


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("gap", [6, 1, 0.1])
def test_everybody_starts_on_their_own_side_of_a_wall(rules, gap):
    walls = (Wall((100 + gap, 0), (100 + gap, 400)), Wall((300 - gap, 0), (300 - gap, 400)))
    homes, idle = ((100, 200), (300, 200)), [brain()] * 40
    level = Level(rules=rules, size=(400, 400), factory=homes[0], walls=walls, battle=BattleSetup(homes))
    drill = replace(level, enemies=(Enemy("rival", homes[1], teams=("idle",), count=20),))
    for seed in range(5):
        training = World(drill, idle[:20], [20], seed, {"idle": Team("idle", (brain(),), rules)})
        for world in (training, World(level, idle, [20, 20], seed)):
            assert world.robots["x"][:20].max() < 100 + gap
            assert world.robots["x"][20:].min() > 300 - gap


def test_nobody_starts_beyond_a_gap_too_narrow_to_drive_through():
    walls = (Wall((33, 0), (33, 59)), Wall((33, 61), (33, 120)))
    world = World(Level(factory=(30, 60), walls=walls), [brain()] * 200, [200], seed=0)
    assert world.robots["x"].max() < 33


def test_a_restart_clears_the_memory_and_goes_back_to_the_factory():
    world = staged(Level(factory=(30, 60)), [(120, 20, 0)], genome=brain(drive={"bias": 9}))
    run(world, 10)
    world.restart(0)
    assert not any(world.activity(0).values())
    world.step()
    assert np.abs(positions(world) - (30, 60)).max() <= STANDARD.factory_size / 2


def test_walls_dropped_on_robots_leave_them_on_the_field():
    level = Level(factory=(0, 0))
    world = World(level, [brain()] * 20, [20], seed=0)
    walls = [Wall((x + 0.2, 0), (x + 0.2, 30)) for x, _ in positions(world).tolist()]
    walls += [Wall((x, y), (x, y)) for x, y in positions(world).tolist()]
    world.set_level(replace(level, walls=tuple(walls)), {})
    run(world, 60)
    assert ((positions(world) > 0) & (positions(world) < level.size)).all()


@pytest.mark.parametrize("sweep", SWEEP_DEGREES)
def test_turrets_sweep_their_arc(sweep):
    world = staged(Level(enemies=(Enemy("turret", (80, 60), 90, sweep=sweep),)), [(5, 5, 0)])
    angles = np.degrees(track(world, 1, 20)[:, 2]) - 90
    assert (angles.min(), angles.max()) == pytest.approx((-SWEEP_DEGREES[sweep], SWEEP_DEGREES[sweep]), abs=3)


def test_a_tracking_turret_faces_the_nearest_robot_in_sight():
    level = Level(walls=(Wall((70, 55), (90, 55)),), enemies=(Enemy("turret", (80, 60), sweep="tracking"),))
    world = staged(level, [(80, 50, 0), (80, 80, 0), (110, 60, 0)])
    assert math.degrees(track(world, 3, 6)[-1, 2]) == pytest.approx(90, abs=1)
    assert (world.robots["hits_taken"][:3] > 0).tolist() == [False, True, False]


def test_rovers_keep_to_their_routes():
    def route(**fields):
        return track(staged(Level(enemies=(Enemy("rover", (100, 60), **fields),)), [(5, 5, 0)]), 1, 30)[:, :2]

    circle = route(route="circle", centre=(80, 60), speed=5)[150:]
    assert np.linalg.norm(circle - (80, 60), axis=1) == pytest.approx(20, abs=1.5)
    assert np.linalg.norm(np.diff(circle, axis=0), axis=1) * TICKS_PER_SECOND == pytest.approx(5, abs=0.2)
    patrol = route(path=((100, 80), (120, 80)), speed=5)[60:]
    for point in (100, 80), (120, 80), (100, 60):
        assert np.linalg.norm(patrol - point, axis=1).min() < 3
    assert math.dist(route(route="chase", speed=10)[-1], (5, 5)) < 7
    assert route(path=())[-1].tolist() == [100, 60]


@pytest.mark.parametrize(
    "route",
    [{"path": ((100, 70),), "speed": 3}, {"route": "circle", "centre": (80, 50)}, {"path": ()}],
    ids=["path", "circle", "parked"],
)
def test_a_rover_goes_through_a_crowd_as_it_would_alone(route):
    level = Level(enemies=(Enemy("rover", (100, 50), **route),))
    alone = track(staged(level, [(5, 5, 0)]), 1, 60)
    world = World(level, [homing("enemy")] * 100, [100], seed=0)
    assert track(world, 100, 60)[:, :2] == pytest.approx(alone[:, :2], abs=0.5)
    nearest = np.linalg.norm(positions(world)[:100] - positions(world)[100], axis=1).min()
    assert nearest == pytest.approx(2 * STANDARD.robot_radius, abs=0.7)  # It is mobbed, and is solid.


def test_walls_and_targets_stop_a_rover():
    rover = Enemy("rover", (60, 60), 0, path=((140, 60),), speed=10)
    walled = staged(Level(walls=(Wall((80, 20), (80, 100)),), enemies=(rover,)), [(5, 5, 0)])
    assert track(walled, 1, 10)[-1, 0] == pytest.approx(80 - CLEARANCE, abs=0.2)
    blocked = staged(Level(enemies=(rover, Enemy("target", (80, 60)))), [(5, 5, 0)])
    assert track(blocked, 2, 10)[-1, :2] == pytest.approx((80, 60), abs=0.01)


@pytest.mark.parametrize("robots", [1, 50])
@pytest.mark.parametrize(
    "pen",
    [polygon((5, 45), (90, 45), (90, 75), (5, 75)), polygon((5, 40), (90, 60), (5, 80))],
    ids=["wall", "wedge"],
)
def test_rovers_squeeze_nobody_through_a_wall(pen, robots):
    rovers = tuple(Enemy("rover", (10, y), 0, route="chase", speed=10) for y in (55, 60, 65))
    rovers += (Enemy("rover", (14, 60), 0, path=((150, 60),), speed=5),)
    level = Level(factory=(45, 60), walls=pen, flags=(Flag((150, 60)),), enemies=rovers)
    for seed in range(3):
        world = World(level, [homing("flag")] * robots, [robots], seed)
        for _ in range(30 * TICKS_PER_SECOND):
            world.step()
            assert depth_inside(pen, positions(world)) > 0


def test_a_crowd_cannot_shove_a_target_and_an_edit_does_not_send_a_rover_home():
    level = Level(enemies=(Enemy("target", (50, 60)), Enemy("rover", (150, 10), path=((150, 110),))))
    world = World(level, [homing("enemy")] * 50, [50], seed=0)
    run(world, 300)
    before = positions(world)
    assert before[50] == pytest.approx((50, 60), abs=0.1)
    world.set_level(replace(level, enemies=level.enemies[1:]), {})
    assert positions(world).tolist() == np.delete(before, 50, axis=0).tolist()


def test_a_wall_stops_robots_where_it_is_now_and_not_where_it_was():
    kept = Wall((100, 20), (100, 100))
    world = staged(
        Level(walls=(Wall((50, 20), (50, 100)), kept)), [(40, 60, 0)], genome=brain(drive={"bias": 9})
    )
    for walls, stop in (((Wall((70, 20), (70, 100)), kept), 68.5), ((kept,), 98.5)):
        world.set_level(Level(walls=walls), {})
        run(world, 150)
        assert world.robots["x"][0] == pytest.approx(stop, abs=0.2)
