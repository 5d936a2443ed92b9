"""The standard exams, and the skill card that a team earns in them."""

import dataclasses
from dataclasses import dataclass

from msgspec.structs import replace

from nero.arena.level import Goal, Level
from nero.arena.team import Team
from nero.files.library import Library
from nero.scoring.exam import Exam

MAX_EXAMINED = 50  # A larger team sends its best.


@dataclass(frozen=True)
class Skill:
    name: str
    task: str
    level: Level


def standard_skills(library: Library) -> tuple[Skill, ...]:
    """The exams of the shipped drills, and two variations on them."""
    dodge, wall = library.level("dodge"), library.level("wall")
    unharmed = Goal(reach="enemy", max_hits_taken=0, seconds=dodge.exam_seconds)
    return (
        Skill("Seek", "Reach an enemy that stands still.", library.level("seek")),
        Skill("Catch", "Reach an enemy that circles the factory.", library.level("rover")),
        Skill("Shoot", "Hit a target three times.", library.level("range")),
        Skill("Dodge", "Reach a sweeping turret without being hit.", replace(dodge, goal=unharmed)),
        Skill("Retreat", "Keep away from an enemy that gives chase.", library.level("chase")),
        Skill("Flag", "Reach a flag in the open.", replace(wall, walls=())),
        Skill("Wall", "Reach a flag behind a wall.", wall),
    )


def candidates(team: Team) -> Team:
    return dataclasses.replace(team, brains=team.brains[:MAX_EXAMINED])


class SkillCard:
    """Fills in a tick at a time, so that a window can go on drawing."""

    def __init__(self, team: Team, skills: tuple[Skill, ...]) -> None:
        self._team = candidates(team)
        self._waiting = [skill for skill in skills if skill.level.rules == team.rules]
        self._exam: Exam | None = None
        self.robots = len(self._team.brains)
        self.passed: dict[str, int] = {}  # By skill name, for the exams that are over.

    @property
    def done(self) -> bool:
        return not self._waiting

    def step(self) -> None:
        if self._exam is None:
            self._exam = Exam(self._team, self._waiting[0].level)
        elif not self._exam.step():
            self.passed[self._waiting.pop(0).name] = int(self._exam.passed.sum())
            self._exam = None
