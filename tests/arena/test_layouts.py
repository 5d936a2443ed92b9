import itertools
import math

import numpy as np
import pytest
from msgspec.structs import replace

from nero.arena.layouts import lay_out
from nero.arena.level import Level, Variation
from nero.arena.terrain import wall_distance
from nero.files.library import Library
from nero.scoring.paths import can_walk_to
from nero.training.trainer import Trainer


def test_a_level_that_does_not_vary_is_its_own_layout():
    level = Library().level("wall")
    assert lay_out(level, 3) is level


@pytest.mark.parametrize("seed", range(5))
def test_places_move_together(seed):
    level = replace(Library().level("dodge"), vary=Variation(places=True))
    moved = lay_out(level, seed)
    (x, y), turret = moved.factory, moved.enemies[0]
    assert moved.factory != level.factory
    assert math.dist(moved.factory, turret.at) == pytest.approx(60)
    facing = math.degrees(math.atan2(y - turret.at[1], x - turret.at[0])) % 360
    assert turret.heading == pytest.approx(facing)


def test_mazes_have_traps_joined_walls_and_gaps_of_ten():
    joined = corners = 0
    for seed in range(20):
        walls = lay_out(Library().level("mazes"), seed).walls
        ends = np.array([(*wall.start, *wall.end) for wall in walls])
        joined += np.isin(ends[:, 1], (0, 120)).sum()
        for (i, first), (_, second) in itertools.permutations(enumerate(walls), 2):
            corners += first.end == second.start
            if not {first.start, first.end} & {second.start, second.end}:
                assert min(wall_distance(ends, i, *end) for end in (second.start, second.end)) >= 11
    assert joined >= 20
    assert corners >= 2 * 20


def test_a_small_field_gets_fewer_walls_and_no_error():
    level = Level(size=(30, 30), vary=Variation(places=True, walls=50, maze=True))
    assert len(lay_out(level, 0).walls) < 5


def test_the_trainer_draws_a_layout_each_lifetime_and_keeps_scores():
    trainer = Trainer(replace(Library().level("wall"), lifetime=2, vary=Variation(walls=2)))
    layouts = set()
    for _ in range(4):
        layouts.add(trainer.world.level.walls)
        trainer.run(60)
    assert len(layouts) == 4
    assert len(trainer.level.walls) == 1
    assert any(trainer.report(robot).rank for robot in range(50))


def test_switchbacks_join_each_side_in_turn_and_leave_a_way_through():
    level = replace(Library().level("mazes"), vary=Variation(switchbacks=3))
    layouts = [lay_out(level, seed) for seed in range(40)]
    assert {len(layout.walls) for layout in layouts} == {0, 1, 2, 3}
    for layout in layouts:
        assert can_walk_to(layout, [layout.flags[0].at])
        sides = [wall.start[1] for wall in layout.walls]
        assert set(sides) <= {0, 120}
        assert len(sides) < 3 or sides[0] == sides[2] != sides[1]
