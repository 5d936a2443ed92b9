"""A level as the scoring kernels see it. Training and the environments share it."""

import math

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.state import one_record
from nero.arena.terrain import BOUNDARY_WALLS, Terrain
from nero.arena.world import World
from nero.jit import Floats, Record, Records, kernel
from nero.training import rewards
from nero.training.goals import GOAL, pack_goal
from nero.training.paths import free_cells, path_cell, spread_distances

DRILL = np.dtype(
    [
        ("goal", GOAL),
        ("preferred", rewards.PREFERENCES),
        ("lifetime", np.int64),  # Ticks.
        ("forgetting", np.float64),
        ("path_cell", np.float64),
        ("flags", np.int64),  # The first rows of `targets` are flags and the rest enemies.
        ("tick", np.int64),
        ("evaluations", np.int64),
    ],
    align=True,
)
FLAG_WALKS, ENEMY_WALKS = 0, 1
STALE_WALK = 3  # Cells that an enemy may move before the walks to it are worked out again.


class Course:
    """What the kernels need to score a level: its goal and preferences, and the way to each target."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.drill = one_record(DRILL)
        self.follow_level()

    def follow_level(self) -> None:
        """Take in the world's level, at the start and after an edit."""
        world, level, drill = self.world, self.world.level, self.drill
        cell = path_cell(level.size, world.rules.robot_radius)
        drill["goal"], drill["preferred"] = pack_goal(level), rewards.pack_preferences(level)
        drill["lifetime"] = round(level.lifetime * TICKS_PER_SECOND)
        drill["path_cell"], drill["flags"] = cell, len(level.flags)
        flags = np.array([flag.at for flag in level.flags], dtype=np.float64).reshape(-1, 2)
        self.targets = np.concatenate([flags, self._enemy_places()])
        shape = math.ceil(level.size[1] / cell), math.ceil(level.size[0] / cell)
        self.walks = np.full((2, *shape), np.inf)
        self._free = free_cells(world.terrain.walls, *shape, cell)
        self._walked_to = self._enemy_places()
        self._find_walks(FLAG_WALKS, flags)
        self._find_walks(ENEMY_WALKS, self._walked_to)

    def follow_enemies(self) -> None:
        """Call now and then, so that walking distances keep up with enemies that move."""
        if len(self.world.terrain.walls) > BOUNDARY_WALLS and len(self._walked_to):
            places = self.targets[self.drill["flags"][0] :]
            if np.abs(places - self._walked_to).max() > STALE_WALK * self.drill["path_cell"][0]:
                self._walked_to = places.copy()
                self._find_walks(ENEMY_WALKS, places)

    def _enemy_places(self) -> Floats:
        enemies = self.world.robots[self.world.crew_size :]
        return np.stack([enemies["x"], enemies["y"]], axis=1)

    def _find_walks(self, kind: int, targets: Floats) -> None:
        terrain = self.world.terrain
        if len(terrain.walls) > BOUNDARY_WALLS:
            spread_distances(self.walks[kind], self._free, terrain, targets, self.drill["path_cell"][0])


@kernel
def track_enemies(drill: Record, targets: Floats, robots: Records, crew: int) -> None:
    for i in range(crew, len(robots)):
        targets[drill.flags + i - crew, 0] = robots[i].x
        targets[drill.flags + i - crew, 1] = robots[i].y


@kernel
def settle_tally(
    drill: Record,
    tally: Record,
    robot: Record,
    arena: Record,
    targets: Floats,
    walks: Floats,
    terrain: Terrain,
) -> None:
    """Close a tally, with the progress that the robot has made since it was opened."""
    preferred, cell = drill.preferred, drill.path_cell
    flags, enemies, band = (
        targets[: drill.flags],
        targets[drill.flags :],
        rewards.CLOSE_ENOUGH * arena.robot_radius,
    )
    to_enemy = rewards.progress(
        tally, robot, enemies, terrain, walks[ENEMY_WALKS], cell, preferred.enemy, band
    )
    to_flag = rewards.progress(tally, robot, flags, terrain, walks[FLAG_WALKS], cell, preferred.flag, band)
    rewards.close_tally(tally, robot, arena, to_enemy, to_flag)
