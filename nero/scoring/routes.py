"""The ways to a level's flags, enemies and zones, and a robot's progress along them."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Level, Point
from nero.arena.situation import COLOURS
from nero.arena.state import one_record
from nero.arena.terrain import BOUNDARY_WALLS, Terrain, in_sight, length
from nero.arena.world import World
from nero.jit import Floats, Record, Records, int64, kernel
from nero.scoring import rewards
from nero.scoring.goals import GOAL, TO_ENEMY, TO_FLAG, TO_GREEN, TO_RED, asks_to_reach, pack_goal, place_for
from nero.scoring.hazards import Hazards, mark_tolls, mark_zones
from nero.scoring.paths import free_cells, path_cell, spread_distances, walking_distance

ASKED = np.dtype(
    [
        ("goal", GOAL),
        ("preferred", rewards.PREFERENCES),
        ("lifetime", np.int64),  # Ticks.
        ("hits_end_life", np.bool_),  # Scoring the goal's hits does, as reaching its place always does.
        ("path_cell", np.float64),
    ],
    align=True,
)
# The way to the nearest of some targets.
WAY = np.dtype(
    [
        ("first", np.int64),  # Their rows.
        ("end", np.int64),
        ("component", np.int64),
        ("wanted", np.float64),  # The distance from them, give or take the band.
        ("band", np.float64),
        ("onward", np.float64),  # From a flag to the goal's place, as the crow flies, by the flags between.
        ("pays", np.bool_),  # Whether progress along it is scored.
        ("tolled", np.bool_),
    ],
    align=True,
)
STALE_WALK = 3  # Cells that an enemy may move before the walks to it are worked out again.
NO_HAZARDS = Hazards(False, 0.0)


class ScoringContext(NamedTuple):
    """A level as the scoring kernels see it."""

    asked: Records  # One row of ASKED.
    # TO_FLAG, TO_ENEMY, TO_GREEN and TO_RED. Of flags in order, TO_FLAG leads to the first, and rows for the
    # others follow.
    ways: Records
    targets: Floats  # (targets, 3): x, y and radius.
    walks: Floats  # (ways, rows, columns): from each cell.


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
        mark_zones(self._tolls, self._cell, [zone for zone in level.zones if zone.colour in hazards.zones])
        asked = one_record(
            ASKED,
            goal=pack_goal(level),
            preferred=rewards.pack_preferences(level),
            lifetime=round(level.lifetime * TICKS_PER_SECOND),
            path_cell=self._cell,
        )
        ways, targets = _ways(level, enemies[["x", "y"]].tolist(), world.rules.robot_radius)
        ways["tolled"] = self._tolls.any() & (ways["wanted"] == 0)  # A toll would distort a distance.
        self.context = ScoringContext(asked, ways, targets, np.full((len(ways), *shape), np.inf))
        self._enemies = targets[ways[TO_ENEMY]["first"] : ways[TO_ENEMY]["end"]]
        self._walked_to = self._enemies.copy()
        for number in range(len(ways)):
            self._find_walks(number)

    def follow_enemies(self) -> None:
        """Call now and then, so that walking distances keep up with enemies that move."""
        if _farthest_move(self._walked_to, self._enemies) > STALE_WALK * self._cell:
            self._walked_to = self._enemies.copy()
            self._find_walks(TO_ENEMY)

    def _find_walks(self, number: int) -> None:
        """In an open field there is no need: every way is straight."""
        way, walks = self.context.ways[number], self.context.walks[number]
        targets = self.context.targets[way["first"] : way["end"]]
        if len(targets) and (way["tolled"] or len(self._terrain.walls) > BOUNDARY_WALLS):
            spread_distances(
                walks, self._free, self._tolls * way["tolled"], self._terrain, targets, self._cell
            )


def _ways(level: Level, enemies: list[Point], robot_radius: float) -> tuple[Records, Floats]:
    """The table of ways, and that of the targets which they lead to."""
    flags = [(*flag.at, 0.0) for flag in level.flags]
    legs = [[flag] for flag in flags] if level.flags_in_order and flags else [flags]
    zones = [[(*zone.at, zone.radius) for zone in level.zones_of(colour)] for colour in COLOURS]
    groups = [legs[0], [(*at, 0.0) for at in enemies], *zones, *legs[1:]]
    ways, to_flags = np.zeros(len(groups), WAY), [TO_FLAG, *range(TO_RED + 1, len(groups))]
    ways["end"] = np.cumsum([len(group) for group in groups])
    ways["first"][1:] = ways["end"][:-1]
    ways["component"] = rewards.FLAG
    ways["component"][[TO_ENEMY, TO_GREEN, TO_RED]] = rewards.ENEMY, rewards.GREEN, rewards.RED
    ways["wanted"][to_flags[-1]] = level.rewards.flag_distance  # Earlier flags have to be touched.
    ways["wanted"][TO_ENEMY] = level.rewards.enemy_distance
    ways["band"][[*to_flags, TO_ENEMY]] = rewards.CLOSE_ENOUGH * robot_radius
    ways["pays"] = True
    ways["pays"][[TO_GREEN, TO_RED]] = [colour not in rewards.shunned_zones(level) for colour in COLOURS]
    goal = level.goal
    ends = [zone for colour in (goal.zones if goal else ()) for zone in zones[COLOURS.index(colour)]]
    ends += groups[TO_ENEMY] if goal and goal.reach == "enemy" else []
    hops = [
        min((math.dist(start[:2], end[:2]) - end[2] for start in leg for end in after), default=0.0)
        for leg, after in itertools.pairwise([*legs, ends])
    ]
    ways["onward"][to_flags] = np.cumsum(np.maximum(hops, 0)[::-1])[::-1]
    return ways, np.array([target for group in groups for target in group], np.float64).reshape(-1, 3)


@kernel
def _farthest_move(before: Floats, after: Floats) -> float:
    """Along either axis."""
    farthest = 0.0
    for i in range(len(before)):
        farthest = max(farthest, abs(after[i, 0] - before[i, 0]), abs(after[i, 1] - before[i, 1]))
    return farthest


@kernel
def track_enemies(context: ScoringContext, enemies: Records) -> None:
    first = context.ways[TO_ENEMY].first
    for i in range(len(enemies)):
        context.targets[first + i, 0], context.targets[first + i, 1] = enemies[i].x, enemies[i].y


@kernel
def settle_tally(
    context: ScoringContext, tally: Record, robot: Record, arena: Record, terrain: Terrain
) -> float:
    """Close a tally, with the robot's progress since it was opened. Returns the way left to the goal."""
    way_left = settle_spell(context, tally, robot, arena, terrain)
    rewards.close_tally(tally, robot)
    return way_left


@kernel
def settle_spell(
    context: ScoringContext, tally: Record, robot: Record, arena: Record, terrain: Terrain
) -> float:
    """Keep what was earned under the conditions that the robot met, and begin another spell.

    Returns the way left to the goal: to its place, by way of the flags that come first, or else to an enemy.
    """
    asked = context.asked[0]
    goal, way_left = asked.goal, 0.0
    by_flags = robot.flags_touched < goal.flags_first
    place = TO_FLAG if by_flags else place_for(goal, robot) if asks_to_reach(goal) else TO_ENEMY
    for kind in range(TO_RED + 1):
        # After an edit, orders may be for a flag that is gone.
        later_flag = kind == TO_FLAG and 0 < tally.orders < len(context.ways) - TO_RED
        number = int64(TO_RED + tally.orders if later_flag else kind)
        left = _add_progress(context, tally, robot, arena, terrain, number)
        if kind == place:
            way_left = left + context.ways[number].onward * by_flags
    for component in range(rewards.COMPONENT_COUNT):
        if not tally.unmet & asked.preferred.when[component]:
            tally.settled[component] += tally.sums[component]
    rewards.open_spell(tally, robot)
    return way_left


@kernel
def _add_progress(
    context: ScoringContext, tally: Record, robot: Record, arena: Record, terrain: Terrain, number: int
) -> float:
    """Credit how much nearer to the preferred distance its own movement brought it. Returns the way left.

    Crediting progress, not distance, keeps the luck of the spawn spot and the enemy's moves out of the score.
    """
    way, cell = context.ways[number], context.asked[0].path_cell
    targets = context.targets[way.first : way.end]
    if len(targets) == 0:
        return 0.0
    before, clear_before, _ = _straight_distance(targets, terrain, tally.start_x, tally.start_y)
    after, clear_after, radius = _straight_distance(targets, terrain, robot.x, robot.y)
    if way.tolled or not (clear_before and clear_after):
        walk_before = walking_distance(context.walks[number], cell, tally.start_x, tally.start_y) - radius
        walk_after = walking_distance(context.walks[number], cell, robot.x, robot.y) - radius
        if not (clear_before or clear_after or radius) and abs(walk_after - way.wanted) > way.band:
            tally.sums[way.component] = 0.0  # It was only near through a wall.
        if walk_before + walk_after < math.inf:
            before, after = max(walk_before, 0.0), max(walk_after, 0.0)
    nearer = max(abs(before - way.wanted), way.band) - max(abs(after - way.wanted), way.band)
    if way.tolled:  # Charging through a hazard must not be paid its tolls.
        nearer = min(max(nearer, -tally.ticks * arena.top_speed), tally.ticks * arena.top_speed)
    tally.sums[way.component] += way.pays * nearer / arena.top_speed
    return after


@kernel
def _straight_distance(targets: Floats, terrain: Terrain, x: float, y: float) -> tuple[float, bool, float]:
    """To the edge of the nearest target, whether that target is in sight, and its radius."""
    nearest, least = 0, math.inf
    for i in range(len(targets)):
        distance = max(length(targets[i, 0] - x, targets[i, 1] - y) - targets[i, 2], 0.0)
        if distance < least:
            nearest, least = i, distance
    return least, in_sight(terrain, x, y, targets[nearest, 0], targets[nearest, 1]), targets[nearest, 2]
