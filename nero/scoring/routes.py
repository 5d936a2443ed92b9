"""The ways to a level's flags and enemies, and a robot's progress along them."""

import math
from typing import NamedTuple

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.state import one_record
from nero.arena.terrain import BOUNDARY_WALLS, Terrain, in_sight, length
from nero.arena.world import World
from nero.jit import Floats, Record, Records, int64, kernel
from nero.scoring import rewards
from nero.scoring.goals import GOAL, TO_ENEMY, TO_FLAG, pack_goal
from nero.scoring.hazards import Hazards, mark_tolls
from nero.scoring.paths import free_cells, path_cell, spread_distances, walking_distance

ASKED = np.dtype(
    [
        ("goal", GOAL),
        ("preferred", rewards.PREFERENCES),
        ("lifetime", np.int64),  # Ticks.
        ("hits_end_life", np.bool_),  # Scoring the goal's hits does, as reaching its place always does.
        ("path_cell", np.float64),
        ("flags", np.int64),  # The first rows of `targets` are flags and the rest enemies.
        ("tolled", np.uint8, (2,)),  # True or false, for the way TO_FLAG and TO_ENEMY.
    ],
    align=True,
)
STALE_WALK = 3  # Cells that an enemy may move before the walks to it are worked out again.
NO_HAZARDS = Hazards(False, 0.0)


class ScoringContext(NamedTuple):
    """A level as the scoring kernels see it."""

    asked: Records  # One row of ASKED.
    targets: Floats  # (flags + enemies, 2)
    walks: Floats  # (2, rows, columns): from each cell, TO_FLAG and TO_ENEMY.


class Routes:
    """Made anew after each edit of the world's level."""

    def __init__(self, world: World, hazards: Hazards = NO_HAZARDS) -> None:
        level, enemies = world.level, world.robots[world.crew_size :]
        self._terrain, self._cell = world.terrain, path_cell(level.size, world.rules.robot_radius)
        shape = math.ceil(level.size[1] / self._cell), math.ceil(level.size[0] / self._cell)
        self._free, self._tolls = free_cells(world.terrain.walls, *shape, self._cell), np.zeros(shape)
        posts, gun_range = enemies[enemies["pace"] + enemies["home_size"] == 0], world.rules.gun_range
        mark_tolls(
            self._tolls, self._cell, posts, gun_range * hazards.gunfire, hazards.keep_away, world.terrain
        )
        wanted = level.rewards.flag_distance, level.rewards.enemy_distance  # A toll would distort these.
        asked = one_record(
            ASKED,
            goal=pack_goal(level),
            preferred=rewards.pack_preferences(level),
            lifetime=round(level.lifetime * TICKS_PER_SECOND),
            path_cell=self._cell,
            flags=len(level.flags),
            tolled=[self._tolls.any() and not distance for distance in wanted],
        )
        flags = np.array([flag.at for flag in level.flags], dtype=np.float64).reshape(-1, 2)
        self._walked_to = np.stack([enemies["x"], enemies["y"]], axis=1)
        self.context = ScoringContext(
            asked, np.concatenate([flags, self._walked_to]), np.full((2, *shape), np.inf)
        )
        self._find_walks(TO_FLAG, flags)
        self._find_walks(TO_ENEMY, self._walked_to)

    def follow_enemies(self) -> None:
        """Call now and then, so that walking distances keep up with enemies that move."""
        places = self.context.targets[len(self.context.targets) - len(self._walked_to) :]
        if _farthest_move(self._walked_to, places) > STALE_WALK * self._cell:
            self._walked_to = places.copy()
            self._find_walks(TO_ENEMY, places)

    def _find_walks(self, kind: int, targets: Floats) -> None:
        """In an open field there is no need: every way is straight."""
        tolled = self.context.asked["tolled"][0, kind]
        if tolled or len(self._terrain.walls) > BOUNDARY_WALLS:
            walks = self.context.walks[kind]
            spread_distances(walks, self._free, self._tolls * tolled, self._terrain, targets, self._cell)


@kernel
def _farthest_move(before: Floats, after: Floats) -> float:
    """Along either axis."""
    farthest = 0.0
    for i in range(len(before)):
        farthest = max(farthest, abs(after[i, 0] - before[i, 0]), abs(after[i, 1] - before[i, 1]))
    return farthest


@kernel
def track_enemies(context: ScoringContext, enemies: Records) -> None:
    first = context.asked[0].flags
    for i in range(len(enemies)):
        context.targets[first + i, 0], context.targets[first + i, 1] = enemies[i].x, enemies[i].y


@kernel
def settle_tally(
    context: ScoringContext, tally: Record, robot: Record, arena: Record, terrain: Terrain
) -> float:
    """Close a tally, with the robot's progress since it was opened. Returns the way left to the goal."""
    to_enemy = _add_progress(context, tally, robot, arena, terrain, int64(TO_ENEMY))
    to_flag = _add_progress(context, tally, robot, arena, terrain, int64(TO_FLAG))
    rewards.close_tally(tally, robot)
    return to_flag if context.asked[0].goal.reach == TO_FLAG else to_enemy


@kernel
def _add_progress(
    context: ScoringContext, tally: Record, robot: Record, arena: Record, terrain: Terrain, kind: int
) -> float:
    """Credit how much nearer to the preferred distance its own movement brought it. Returns the way left.

    Crediting progress, not distance, keeps the luck of the spawn spot and the enemy's moves out of the score.
    """
    asked = context.asked[0]
    if kind == TO_FLAG:
        targets, wanted, component = context.targets[: asked.flags], asked.preferred.flag, rewards.FLAG
    else:
        targets, wanted, component = context.targets[asked.flags :], asked.preferred.enemy, rewards.ENEMY
    if len(targets) == 0:
        return 0.0
    before, clear_before = _straight_distance(targets, terrain, tally.start_x, tally.start_y)
    after, clear_after = _straight_distance(targets, terrain, robot.x, robot.y)
    band = rewards.CLOSE_ENOUGH * arena.robot_radius
    if asked.tolled[kind] or not (clear_before and clear_after):
        walk_before = walking_distance(context.walks[kind], asked.path_cell, tally.start_x, tally.start_y)
        walk_after = walking_distance(context.walks[kind], asked.path_cell, robot.x, robot.y)
        if not (clear_before or clear_after) and abs(walk_after - wanted) > band:
            tally.sums[component] = 0.0  # It was only near through a wall.
        if walk_before + walk_after < math.inf:
            before, after = walk_before, walk_after
    nearer = max(abs(before - wanted), band) - max(abs(after - wanted), band)
    if asked.tolled[kind]:  # Charging through a hazard must not be paid its tolls.
        nearer = min(max(nearer, -tally.ticks * arena.top_speed), tally.ticks * arena.top_speed)
    tally.sums[component] += nearer / arena.top_speed
    return after


@kernel
def _straight_distance(targets: Floats, terrain: Terrain, x: float, y: float) -> tuple[float, bool]:
    """To the nearest target, and whether that is in sight."""
    nearest, least = 0, math.inf
    for i in range(len(targets)):
        distance = length(targets[i, 0] - x, targets[i, 1] - y)
        if distance < least:
            nearest, least = i, distance
    return least, in_sight(terrain, x, y, targets[nearest, 0], targets[nearest, 1])
