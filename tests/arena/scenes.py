"""Small worlds, set up by hand."""

import math

import numpy as np

from nero.arena.level import Wall
from nero.arena.rulebook import STANDARD
from nero.arena.world import World
from nero.evolution.genome import FIRST_OUTPUT, make_genome


def brain(**outputs):
    """`brain(drive={"bias": 9})` links inputs straight to outputs."""
    inputs, targets = STANDARD.input_names.index, STANDARD.output_names.index
    return make_genome(
        (inputs(name), FIRST_OUTPUT + targets(output), weight, False, True)
        for output, weights in outputs.items()
        for name, weight in weights.items()
    )


def homing(thing, **outputs):
    """Drives at the nearest "enemy" or "flag"."""
    radar = next(sensor for sensor in STANDARD.sensors if sensor.name == f"{thing}_radar")
    turn = {name: angle / 15 for name, angle in zip(radar.inputs, radar.angles, strict=True)}
    return brain(**{"drive": {"bias": 9}, "turn": turn} | outputs)


def place(world, row, x, y, degrees=0.0):
    robot, heading = world.robots[row], math.radians(degrees)
    robot["x"], robot["y"], robot["heading"], robot["teleported"] = x, y, heading, True
    robot["facing_x"], robot["facing_y"] = math.cos(heading), math.sin(heading)


def staged(level, *sides, genome=None, seed=0):
    """Each side is a list of (x, y, degrees)."""
    poses = [pose for side in sides for pose in side]
    world = World(level, [brain() if genome is None else genome] * len(poses), list(map(len, sides)), seed)
    for row, pose in enumerate(poses):
        place(world, row, *pose)
    return world


def run(world, ticks):
    for _ in range(ticks):
        world.step()


def positions(world):
    return np.stack([world.robots["x"], world.robots["y"]], axis=1)


def random_walls(rng, count):
    starts = rng.uniform(20, (140, 100), (count, 2))
    ends = starts + rng.uniform(-20, 20, (count, 2))
    return tuple(
        Wall(tuple(start), tuple(end)) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
    )
