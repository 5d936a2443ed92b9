"""The sense kernel against plain trigonometry."""

import cmath
import math

import numpy as np
import pytest
from msgspec.structs import replace

from nero.arena import sensors
from nero.arena.level import Enemy, Flag, Level, Rewards, Wall
from nero.arena.rulebook import STANDARD
from nero.arena.terrain import shot_run
from nero.arena.weapons import AIM_ASSIST
from nero.scoring.tasks import wiring_for
from tests.arena.scenes import brain, random_walls, run, staged

SENSORS = {sensor.name: sensor for sensor in STANDARD.sensors}


def cast(origin, heading, segments):
    """Distance along a ray to the first segment. Points are complex numbers."""
    hits = [math.inf]
    for ends in segments:
        a, b = ((end - origin) / cmath.rect(1, heading) for end in ends)
        if a.imag * b.imag < 0:
            hits.append(a.real + (b.real - a.real) * a.imag / (a.imag - b.imag))
    return min(hit for hit in hits if hit >= 0)


def segments_of(world):
    return [(complex(x1, y1), complex(x2, y2)) for x1, y1, x2, y2 in world.terrain.walls.tolist()]


def radar(thing, offsets):
    sensor, nearest = SENSORS[f"{thing}_radar"], min(map(abs, offsets))
    strength = 0.5 + 0.5 * sensors.RADAR_HALF_FADE / (sensors.RADAR_HALF_FADE + nearest)
    seen = {f"{thing}_near": max(1 - 2 * nearest / sensors.NEAR_REACH, -1)}
    for name, edges in zip(sensor.inputs, sensor.edges, strict=True):
        inside = [abs(at) for at in offsets if min(edges) <= math.degrees(cmath.phase(at)) < max(edges)]
        seen[name] = strength * (nearest / min(inside, default=math.inf)) ** 8
    return seen


def rays(name, origin, heading, segments):
    sensor = SENSORS[name]
    return {
        ray: max(1 - cast(origin, heading + math.radians(angle), segments) / sensor.reach, 0)
        for ray, angle in zip(sensor.inputs, sensor.angles, strict=True)
    }


def expected_inputs(world, row):
    robots, walls = world.robots, segments_of(world)
    places, headings = (robots["x"] + 1j * robots["y"]).tolist(), robots["heading"].tolist()
    here, facing = places[row], cmath.rect(1, headings[row])
    foes = np.flatnonzero(robots["active"] & (robots["side"] != robots["side"][row]))
    friends = np.flatnonzero(robots["active"] & (robots["side"] == robots["side"][row]))
    offsets = [(places[foe] - here) / facing for foe in foes]
    shots = [
        (
            places[i],
            places[i] + cmath.rect(min(cast(places[i], headings[i], walls), STANDARD.gun_range), headings[i]),
        )
        for i in foes
        if robots["armed"][i]
    ]
    on_target = any(
        0 < at.real <= STANDARD.gun_range
        and abs(at.imag) <= STANDARD.robot_radius + at.real * math.tan(AIM_ASSIST)
        and cast(here, headings[row] + cmath.phase(at), walls) >= abs(at)
        for at in offsets
    )
    centre = (np.mean([places[friend] for friend in friends]) - here) / facing
    return {
        **radar("enemy", offsets),
        **radar("flag", [(complex(*flag.at) - here) / facing for flag in world.level.flags]),
        **rays("rangefinders", here, headings[row], walls),
        **rays("line_of_fire", here, headings[row], shots),
        "on_target": float(on_target),
        "friends_ahead": centre.real / (abs(centre) + 5),
        "friends_left": centre.imag / (abs(centre) + 5),
        "friends_far": min(abs(centre) / sensors.NEAR_REACH, 1),
        "bias": 1,
    }


def readings(world, row=0):
    return dict(zip(STANDARD.input_names, world.inputs(row).tolist(), strict=True))


@pytest.mark.parametrize("walls", [0, 12, 120])
def test_every_input_matches_the_reference(walls):
    rng = np.random.default_rng(walls)
    level = Level(walls=random_walls(rng, walls), flags=(Flag((20, 30)), Flag((90, 70)), Flag((95, 75))))
    world = staged(level, *rng.uniform(2, (158, 118, 360), (2, 25, 3)).tolist())
    world.robots["active"][::7] = False
    world.robots["armed"][::5] = False
    expected = {row: expected_inputs(world, row) for row in np.flatnonzero(world.robots["active"]).tolist()}
    world.step()
    for row, inputs in expected.items():
        actual = readings(world, row)
        assert {name: actual[name] for name in inputs} == pytest.approx(inputs, abs=1e-9)
        assert max(map(abs, actual.values())) <= 1


@pytest.mark.parametrize("reach", [0.0, 7.0, 40.0, 50.0, 200.0])
def test_rays_match_the_reference(reach):
    rng = np.random.default_rng(0)
    world = staged(Level(walls=(*random_walls(rng, 30), Wall((50, 50), (50, 50)))), [(5, 5, 0)])
    for x, y, angle in rng.uniform(1, (159, 119, 8), (200, 3)).tolist():
        distance = shot_run(world.terrain, x, y, math.cos(angle), math.sin(angle), reach)
        assert distance == pytest.approx(min(cast(complex(x, y), angle, segments_of(world)), reach))


@pytest.mark.parametrize(
    ("at", "walls", "on_target"),
    [
        ((60, 60), (), 1),
        ((60, 60), (Wall((55, 50), (55, 70)),), 0),
        ((60, 65), (), 0),
        ((40, 60), (), 0),
        ((51 + STANDARD.gun_range, 60), (), 0),
    ],
)
def test_on_target(at, walls, on_target):
    world = staged(Level(walls=walls, enemies=(Enemy("target", at),)), [(50, 60, 0)])
    world.step()
    assert readings(world)["on_target"] == on_target


def test_left_is_anticlockwise_and_far_things_read_clearly():
    world = staged(Level(size=(2000, 2000), flags=(Flag((50, 1990)),)), [(50, 60, 0)])
    world.step()
    assert readings(world)["flag_left"] >= 0.5


def test_a_robot_senses_only_the_flags_of_its_orders():
    world = staged(Level(flags=(Flag((70, 60)),)), [(50, 60, 0), (30, 60, 0)])
    world.robots["orders"][1] = 1
    world.step()
    assert [readings(world, row)["flag_ahead"] > 0 for row in (0, 1)] == [True, False]


def test_the_gate_blanks_the_friend_sensors_on_the_next_tick():
    world = staged(Level(), [(50, 60, 0), (70, 70, 0)], genome=brain(gate={"bias": 9}))
    for blank in (False, True):
        world.step()
        assert {readings(world)[name] == 0 for name in SENSORS["centre_of_mass"].inputs} == {blank}


@pytest.mark.parametrize(
    "level",
    [
        Level(),
        Level(flags=(Flag((40, 60)),)),
        Level(enemies=(Enemy("target", (45, 60)),)),
        Level(enemies=(Enemy("turret", (45, 60)),)),
    ],
)
def test_the_inputs_that_evolution_may_wire_are_those_that_can_be_active(level):
    spinners = [(x, y, 0) for x in range(5, 60, 6) for y in (50, 60, 70)]
    world, active = staged(level, spinners, genome=brain(turn={"bias": 9})), set()
    for _ in range(60):
        run(world, 1)
        active |= {column for row in range(len(spinners)) for column in np.flatnonzero(world.inputs(row))}
    active = {column for column in active if column <= sensors.BIAS}  # Its own state is always sensed.
    assert active == set(wiring_for(replace(level, rewards=Rewards(stick_together=1))).live.tolist())
