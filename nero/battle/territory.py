"""Territory battles: robots capture control points by standing near them, and held points score."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from nero.arena import state
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import BattleSetup, Level, Point
from nero.arena.world import World
from nero.jit import Floats, Ints

NOBODY = -1
UPDATE_TICKS = 6  # Points change slowly, so they are not looked at on every tick.

# The computer sends a platoon to the point with the most worth for the distance.
WORTH_TAKING, WORTH_DEFENDING, WORTH_GUARDING = 1.0, 1.0, 0.1
WORTH_SHARING = 0.25  # What is left of a point's worth once a platoon is on its way there.
DAUNTING = 3  # So many enemies at a point halve its worth.
NEARBY = 30.0  # Added to every distance, so that worth still counts close to a point.
THREAT_RADII = 2.0  # An enemy within this many capture radii threatens a point.

_TALLIES = ["shots_fired", "hits_scored", "hits_taken", "friends_hit"]


@dataclass(frozen=True, eq=False)
class Holdings:
    """All that drawing needs of the territory at one tick."""

    owners: Ints  # Of each point: a side, or NOBODY.
    progress: Floats  # Of each point, from -1 (side 0 has it) to 1 (side 1 has it).
    score: tuple[int, int]
    targets: Floats  # (platoons, 2): where each is ordered to, side 0's platoons first.


def for_territory(level: Level) -> Level:
    """An arena with no control points gets three, which favour neither start."""
    if level.control_points:
        return level
    starts, size = np.array(level.starts), np.array(level.size)
    middle, (along_x, along_y) = starts.mean(axis=0), starts[1] - starts[0]
    offset = np.array([along_x + along_y, along_y - along_x]) / 4  # At 45° to the line between the starts.
    room = 0.8 * np.minimum(middle, size - middle)  # Keeps the outer points off the boundary.
    first, second, third = (
        (x, y) for x, y in (middle + np.outer([-1, 0, 1], offset.clip(-room, room))).tolist()
    )
    setup = replace(
        level.battle or BattleSetup(), points=(first, second, third), capture_radius=min(level.size) / 10
    )
    return replace(level, battle=setup)


def for_destruction(level: Level) -> Level:
    return replace(level, battle=level.battle and replace(level.battle, points=()))


class Territory:
    def __init__(self, world: World, setup: BattleSetup) -> None:
        self._world, self._setup = world, setup
        self._points = np.array(setup.points, dtype=np.float64)
        self._owners = np.full(len(self._points), NOBODY)
        self._progress = np.zeros(len(self._points))
        self._held_ticks = np.zeros(2, np.int64)  # Summed over each side's points.
        robots = world.robots
        self._down_ticks = np.zeros(len(robots), np.int64)
        self._sides = np.array([robots["side"] == side for side in range(2)], dtype=np.int64)
        # Each platoon has a flag of its own, which only its robots sense.
        counts = [int(robots["group"][robots["side"] == side].max()) + 1 for side in range(2)]
        self._flags_of = range(counts[0]), range(counts[0], sum(counts))
        robots["orders"] = robots["group"] + robots["side"].astype(np.int64) * counts[0]
        world.flags = np.array([(0, 0, flag) for flag in range(sum(counts))], state.FLAG)
        self._ordered: set[int] = set()  # Flags that a player has placed.
        self._give_orders()

    @property
    def score(self) -> tuple[int, int]:
        """One for each second that a point has been held."""
        first, second = (self._held_ticks // TICKS_PER_SECOND).tolist()
        return first, second

    def holdings(self) -> Holdings:
        targets = np.column_stack([self._world.flags["x"], self._world.flags["y"]])
        return Holdings(self._owners.copy(), self._progress.copy(), self.score, targets)

    def order(self, side: int, platoon: int, target: Point | None) -> None:
        """Send a platoon to a place on the field. None hands it back to the computer."""
        flag = self._flags_of[side][platoon]
        if target is None:
            self._ordered.discard(flag)
            self._give_orders()
        else:
            self._ordered.add(flag)
            self._world.flags[flag] = (*np.clip(target, 0, self._world.level.size), flag)

    def update(self) -> bool:
        """Call after every tick. True once a side has the winning score."""
        if self._world.tick % UPDATE_TICKS:
            return False
        for side in range(2):
            self._held_ticks[side] += np.count_nonzero(self._owners == side) * UPDATE_TICKS
        self._capture()
        self._bring_back()
        if self._world.tick % TICKS_PER_SECOND == 0:
            self._give_orders()
        return max(self.score) >= self._setup.winning_score

    def _presence(self, radius: float) -> Ints:
        """(sides, points): the robots within `radius`."""
        robots, (x, y) = self._world.robots, self._points.T
        near = np.hypot(robots["x"][:, None] - x, robots["y"][:, None] - y) <= radius
        presence: Ints = (self._sides * robots["active"]) @ near
        return presence

    def _capture(self) -> None:
        """The side with more robots at a point gains on it. A holder loses it when it is neutral again."""
        first, second = self._presence(self._setup.capture_radius)
        push = np.sign(second - first)
        rate = UPDATE_TICKS / (self._setup.capture_seconds * TICKS_PER_SECOND)
        self._progress = np.clip(self._progress + push * rate, -1, 1)
        reached = self._progress.round(9)  # So that steps such as fifteenths add up to exactly 0 and 1.
        self._owners[reached * (2 * self._owners - 1) <= 0] = NOBODY
        self._owners[reached == -1], self._owners[reached == 1] = 0, 1

    def _bring_back(self) -> None:
        robots = self._world.robots
        due = self._down_ticks >= self._setup.respawn_seconds * TICKS_PER_SECOND
        for row in np.flatnonzero(due).tolist():
            tallies = robots[_TALLIES][row].item()  # A battle's report covers all of a robot's lives.
            self._world.restart(row)
            robots[_TALLIES][row] = tallies
        self._down_ticks = np.where(robots["active"], 0, self._down_ticks + UPDATE_TICKS)

    def _give_orders(self) -> None:
        """Take what is not ours and defend what is threatened, preferring the near and the lightly held."""
        robots, flags, radius = self._world.robots, self._world.flags, self._setup.capture_radius
        threats = self._presence(radius * THREAT_RADII)
        for side, own_flags in enumerate(self._flags_of):
            held = np.where(threats[1 - side] > 0, WORTH_DEFENDING, WORTH_GUARDING)
            worth = np.where(self._owners == side, held, WORTH_TAKING) / (1 + threats[1 - side] / DAUNTING)
            distances = {}
            for flag in own_flags:
                if flag in self._ordered:
                    covered = self._distances(flags[flag]["x"], flags[flag]["y"]) <= radius
                    worth[covered] *= WORTH_SHARING
                    continue
                standing = (robots["orders"] == flag) & robots["active"]
                centre = self._world.level.starts[side]
                if standing.any():
                    centre = robots["x"][standing].mean(), robots["y"][standing].mean()
                distances[flag] = self._distances(*centre) + NEARBY
            while distances:
                flag = max(distances, key=lambda flag: (worth / distances[flag]).max())
                point = int((worth / distances.pop(flag)).argmax())
                flags[flag] = (*self._points[point], flag)
                worth[point] *= WORTH_SHARING

    def _distances(self, x: float, y: float) -> Floats:
        distances: Floats = np.hypot(self._points[:, 0] - x, self._points[:, 1] - y)
        return distances
