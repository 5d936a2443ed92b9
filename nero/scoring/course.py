"""A level as the scoring kernels see it. Training and the environments share it."""

import math

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.state import one_record
from nero.arena.terrain import BOUNDARY_WALLS, Terrain, in_sight, length
from nero.arena.world import World
from nero.jit import Floats, Record, Records, int64, kernel
from nero.scoring import rewards
from nero.scoring.detours import Detours, detours_in, mark_tolls
from nero.scoring.goals import GOAL, pack_goal
from nero.scoring.paths import free_cells, path_cell, spread_distances, walking_distance

DRILL = np.dtype(
    [
        ("goal", GOAL),
        ("preferred", rewards.PREFERENCES),
        ("lifetime", np.int64),  # Ticks.
        ("forgetting", np.float64),
        ("path_cell", np.float64),
        ("flags", np.int64),  # The first rows of `targets` are flags and the rest enemies.
        ("detour", np.uint8, (2,)),  # True or false, for each kind of walk.
        ("tick", np.int64),
        ("evaluations", np.int64),
    ],
    align=True,
)
FLAG_WALKS, ENEMY_WALKS = 0, 1
STALE_WALK = 3  # Cells that an enemy may move before the walks to it are worked out again.


class Course:
    """What the kernels need to score a level: its goal and preferences, and the way to each target."""

    def __init__(self, world: World, with_detours: bool = False) -> None:
        self.world, self._with_detours = world, with_detours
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
        self._tolls = np.zeros(shape)
        drill["detour"] = detours_in(level) if self._with_detours else Detours()
        if drill["detour"].any():
            mark_tolls(self._tolls, cell, world.robots, world.rules.gun_range, world.terrain)
        self._walked_to = self._enemy_places()
        self._find_walks(FLAG_WALKS, flags)
        self._find_walks(ENEMY_WALKS, self._walked_to)

    def follow_enemies(self) -> None:
        """Call now and then, so that walking distances keep up with enemies that move."""
        places = self.targets[len(self.targets) - len(self._walked_to) :]
        if _farthest_move(self._walked_to, places) > STALE_WALK * self.drill["path_cell"][0]:
            self._walked_to = places.copy()
            self._find_walks(ENEMY_WALKS, places)

    def _enemy_places(self) -> Floats:
        enemies = self.world.robots[self.world.crew_size :]
        return np.stack([enemies["x"], enemies["y"]], axis=1)

    def _find_walks(self, kind: int, targets: Floats) -> None:
        """In an open field there is no need: every way is straight."""
        terrain, detour = self.world.terrain, self.drill["detour"][0, kind]
        if detour or len(terrain.walls) > BOUNDARY_WALLS:
            cell = self.drill["path_cell"][0]
            spread_distances(self.walks[kind], self._free, self._tolls * detour, terrain, targets, cell)


@kernel
def _farthest_move(before: Floats, after: Floats) -> float:
    """Along either axis."""
    farthest = 0.0
    for i in range(len(before)):
        farthest = max(farthest, abs(after[i, 0] - before[i, 0]), abs(after[i, 1] - before[i, 1]))
    return farthest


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
    flags, enemies, preferred = targets[: drill.flags], targets[drill.flags :], drill.preferred
    to_enemy = _progress(
        drill, tally, robot, arena, enemies, walks, terrain, int64(ENEMY_WALKS), preferred.enemy
    )
    to_flag = _progress(drill, tally, robot, arena, flags, walks, terrain, int64(FLAG_WALKS), preferred.flag)
    rewards.close_tally(tally, robot, arena, to_enemy, to_flag)


@kernel
def _progress(
    drill: Record,
    tally: Record,
    robot: Record,
    arena: Record,
    targets: Floats,
    walks: Floats,
    terrain: Terrain,
    kind: int,
    wanted: float,
) -> float:
    """How much nearer to the preferred distance the robot's own movement brought it in this stretch.

    Crediting progress, not distance, keeps the luck of the spawn spot and the enemy's moves out of the score.
    """
    if len(targets) == 0:
        return 0.0
    before, clear_before = _straight_distance(targets, terrain, tally.start_x, tally.start_y)
    after, clear_after = _straight_distance(targets, terrain, robot.x, robot.y)
    if drill.detour[kind] or not (clear_before and clear_after):
        walk_before = walking_distance(walks[kind], drill.path_cell, tally.start_x, tally.start_y)
        walk_after = walking_distance(walks[kind], drill.path_cell, robot.x, robot.y)
        if walk_before + walk_after < math.inf:
            before, after = walk_before, walk_after
    band = rewards.CLOSE_ENOUGH * arena.robot_radius
    nearer: float = max(abs(before - wanted), band) - max(abs(after - wanted), band)
    # Without a cap, charging through fire would be paid its tolls.
    return min(nearer, tally.ticks * arena.top_speed) if drill.detour[kind] else nearer


@kernel
def flag_detour(drill: Record, targets: Floats, walks: Floats, terrain: Terrain, x: float, y: float) -> float:
    """How much longer the way from a point to the flags is, with its tolls, than a straight line."""
    straight, _ = _straight_distance(targets[: drill.flags], terrain, x, y)
    return walking_distance(walks[FLAG_WALKS], drill.path_cell, x, y) - straight


@kernel
def _straight_distance(targets: Floats, terrain: Terrain, x: float, y: float) -> tuple[float, bool]:
    """To the nearest target, and whether that is in sight."""
    nearest, least = 0, math.inf
    for i in range(len(targets)):
        distance = length(targets[i, 0] - x, targets[i, 1] - y)
        if distance < least:
            nearest, least = i, distance
    return least, in_sight(terrain, x, y, targets[nearest, 0], targets[nearest, 1])
