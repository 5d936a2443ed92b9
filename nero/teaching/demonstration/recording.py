"""What a driven robot sensed and did, tick by tick, and the making of such a recording."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.inputs import SELF
from nero.arena.layouts import lay_out
from nero.arena.level import Level
from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.arena.world import World
from nero.errors import NeroError
from nero.evolution.genome import make_genome
from nero.jit import Floats
from nero.scoring.goals import achieved, asks_to_reach, mark_arrival, pack_goal
from nero.scoring.rivals import load_rivals
from nero.scoring.tasks import wiring_for

DRIVE, TURN, FIRE = range(3)
ACTIONS = 3
MAX_TICKS = 300 * TICKS_PER_SECOND
DECIMALS = 3
LINING_UP = 2 * TICKS_PER_SECOND  # Turns this early in a life only make up for its random heading.
# A driver kept turning one way if left less right comes to this much a life, and this share of all turning.
ONE_WAY_DEGREES, ONE_WAY_SHARE = 60, 0.4
ONE_SIDED_READING = 0.12  # A radar's mean reading, left less right, when something was kept on one side.
DRIVER = 0  # The row of the driven robot.


@dataclass(frozen=True, eq=False)
class Recording:
    name: str
    rules: str
    # One array per life and one row per tick: the rules' inputs, then drive, turn and fire, each -1..1.
    lives: tuple[Floats, ...]
    mirror: bool  # Whether brains also learn it with left and right swapped.

    @property
    def seconds(self) -> float:
        return sum(map(len, self.lives)) / TICKS_PER_SECOND


def check_teachable(rules_name: str) -> None:
    if rules_named(rules_name).arithmetic.synchronous:
        raise NeroError(f'teams under the "{rules_name}" rules cannot learn from recordings')


class Recorder:
    """One robot alone in a level, at the player's command. Its lives end as a trainee's do."""

    def __init__(self, level: Level, *, seed: int = 0, rivals: Mapping[str, Team] | None = None) -> None:
        check_teachable(level.rules)
        self._level, self._seed, self._goal = level, seed, pack_goal(level)
        self._rivals = load_rivals(level, None, rivals or {})
        self.world = World(lay_out(level, seed), [make_genome(())], [1], seed, self._rivals)
        self._lives: list[list[Floats]] = [[]]
        self.ticks = 0
        # Reloading follows from firing, so where the level is not about it, it would be taken for the cause.
        columns = np.arange(len(self.world.rules.input_names))
        self._shown = (columns < SELF) | np.isin(columns, wiring_for(level).live)
        self.world.take_control(DRIVER)

    @property
    def waiting(self) -> bool:
        """A life starts at the first touch of the controls, so that hesitation is not taught."""
        return not self._lives[-1]

    @property
    def seconds(self) -> float:
        return self.ticks / TICKS_PER_SECOND

    @property
    def life_left(self) -> float:
        return self._level.lifetime - len(self._lives[-1]) / TICKS_PER_SECOND

    @property
    def full(self) -> bool:
        return self.ticks >= MAX_TICKS

    def step(self, drive: float, turn: float, fire: bool) -> bool:
        """True if this tick ended a life."""
        if self.full or (self.waiting and not (drive or turn or fire)):
            return False
        world, goal = self.world, self._goal[0]
        world.steer(DRIVER, drive, turn, fire)
        world.step()
        robot = world.robots[DRIVER]
        action = robot["drive"], robot["turn"], 1.0 if fire else -1.0
        self._lives[-1].append(np.append(world.inputs(DRIVER) * self._shown, action).round(DECIMALS))
        self.ticks += 1
        if asks_to_reach(goal) and achieved(
            goal, robot, world.robots[world.crew_size :], world.flags, world.terrain
        ):
            mark_arrival(robot)
        elif self.life_left > 0:
            return False
        self.next_life()
        return True

    def next_life(self) -> None:
        if self._level.vary:
            self.world.set_level(lay_out(self._level, self._seed, self.world.tick), self._rivals)
        self.world.restart_enemies()
        self.world.restart(DRIVER)
        self.world.take_control(DRIVER)
        if not self.waiting:
            self._lives.append([])

    def forget_life(self) -> None:
        """Drop the life under way or, if none is, the one before it."""
        last = -2 if self.waiting and len(self._lives) > 1 else -1
        self.ticks -= len(self._lives.pop(last))
        if last == -1:
            self._lives.append([])
        self.next_life()

    def recording(self, name: str) -> Recording:
        """Letting go of the controls in order to finish is not part of the lesson, and is cut off."""
        lives = [np.array(rows) for rows in self._lives if rows]
        if not lives:
            raise NeroError("Nothing has been recorded yet: drive the robot first.")
        if not self.waiting:
            touched = (lives[-1][:, -ACTIONS:] != (0, 0, -1)).any(axis=1)
            lives[-1] = lives[-1][: len(touched) - touched[::-1].argmax()]
        return Recording(name, self._level.rules, tuple(lives), mirror=not self._one_handed(lives))

    def _one_handed(self, lives: list[Floats]) -> bool:
        """Whether the driver kept turning one way, or kept something on one side.

        The mirror image of circling clockwise is circling anticlockwise, which would undo the lesson.
        """
        rules, rows = self.world.rules, np.concatenate([life[LINING_UP:] for life in lives])
        turns = rows[:, TURN - ACTIONS]
        degrees_per_life = abs(turns.sum()) * rules.top_turn / TICKS_PER_SECOND / len(lives)
        if degrees_per_life > ONE_WAY_DEGREES and abs(turns.sum()) > ONE_WAY_SHARE * np.abs(turns).sum():
            return True
        for radar in (sensor for sensor in rules.sensors if sensor.kind == "radar"):
            readings = rows[:, [rules.input_names.index(name) for name in radar.inputs]]
            if abs((readings @ np.sin(np.radians(radar.angles))).sum()) > ONE_SIDED_READING * len(rows):
                return True
        return False
