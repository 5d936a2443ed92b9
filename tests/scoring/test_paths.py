import math

import numpy as np
import pytest

from nero.arena.level import Level, Wall
from nero.arena.terrain import make_terrain
from nero.scoring.paths import free_cells, path_cell, spread_distances, walking_distance

CELL = path_cell(Level().size, 1.0)


def walks(walls, *targets):
    terrain, shape = make_terrain(Level(walls=walls), 20), (math.ceil(120 / CELL), math.ceil(160 / CELL))
    distances, free = np.empty(shape), free_cells(terrain.walls, *shape, CELL)
    spread_distances(distances, free, np.zeros(shape), terrain, np.array(targets, float), CELL)
    return lambda x, y: walking_distance(distances, CELL, float(x), float(y))


def test_in_the_open_a_walk_is_the_straight_line_to_the_nearest_target():
    targets = (0, 0), (100.3, 70.9)
    walk = walks((), *targets)
    for point in [(160, 120), *np.random.default_rng(0).uniform(0, (160, 120), (200, 2))]:
        straight = min(math.dist(point, target) for target in targets)
        assert straight - 1e-9 <= walk(*point) <= 1.03 * straight + CELL


def test_a_walk_goes_round_the_nearer_end_of_a_wall():
    walk = walks((Wall((55, 30), (55, 90)),), (80, 60))
    for point in np.random.default_rng(0).uniform((5, 35), (53, 85), (100, 2)):
        shortest = min(math.dist(point, end) + math.dist(end, (80, 60)) for end in ((55, 30), (55, 90)))
        assert shortest <= walk(*point) <= 1.03 * shortest + 3 * CELL


@pytest.mark.parametrize("top", np.linspace(0, 160, 12).tolist())
def test_no_walk_crosses_a_wall_at_any_slant(top):
    walk = walks((Wall((160 - top, 0), (top, 120)),), (155, 60))
    assert walk(5, 60) == math.inf
    assert walk(145, 60) < 15
