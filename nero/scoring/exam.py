"""An exam: frozen copies of a team's brains live one life each, and those that meet the goal pass."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nero.arena.layouts import lay_out
from nero.arena.level import Level
from nero.arena.team import Team
from nero.arena.terrain import Terrain
from nero.arena.world import World, check_rules
from nero.errors import NeroError
from nero.files.library import Library
from nero.jit import Bools, Records, kernel, pinned
from nero.scoring.goals import achieved, mark_arrival, pack_goal, unblemished
from nero.scoring.rivals import load_rivals, partners_of

EXAM_LAYOUT = 2**62  # Training numbers its layouts by tick, so an exam never shows one of them.


@dataclass(frozen=True)
class ExamResult:
    passed: int
    robots: int
    hits_taken: int
    hits_scored: int


class Exam:
    def __init__(
        self,
        team: Team,
        level: Level,
        *,
        seed: int = 0,
        library: Library | None = None,
        rivals: Mapping[str, Team] | None = None,
    ) -> None:
        """`rivals` are teams that the level can name without their being saved."""
        if level.goal is None:
            raise NeroError(f'The level "{level.name}" has no [goal], so there is nothing to examine.')
        check_rules(team, level)
        self.world = World(
            lay_out(level, seed, EXAM_LAYOUT),
            team.brains,
            [len(team.brains)],
            seed,
            load_rivals(level, library, {**partners_of(team), **(rivals or {})}),
            team.builds,
        )
        self.passed = np.zeros(len(team.brains), np.bool_)
        self._goal = pack_goal(level)
        self._ticks = int(self._goal["ticks"][0])

    def step(self) -> bool:
        """Run one tick. False once the exam is over."""
        self.world.step()
        return (
            bool(_dismiss(self._goal, self.world.robots, self.world.flags, self.world.terrain, self.passed))
            and self.world.tick < self._ticks
        )

    def finish(self) -> ExamResult:
        while self.step():
            pass
        crew = self.world.robots[: len(self.passed)]
        return ExamResult(
            int(self.passed.sum()), len(crew), int(crew["hits_taken"].sum()), int(crew["hits_scored"].sum())
        )


def examine(team: Team, level: Level, *, seed: int = 0, library: Library | None = None) -> ExamResult:
    return Exam(team, level, seed=seed, library=library).finish()


@pinned
@kernel
def _dismiss(goals: Records, robots: Records, flags: Records, terrain: Terrain, passed: Bools) -> int:
    """Robots that are done leave the field, so that they block nobody. Returns the number still on it."""
    remaining = 0
    for i in range(len(passed)):
        robot = robots[i]
        if robot.active and achieved(goals[0], robot, robots[len(passed) :], flags, terrain):
            passed[i] = unblemished(goals[0], robot)
            robot.active, robot.teleported = False, True
            mark_arrival(robot)
        remaining += robot.active
    return remaining
