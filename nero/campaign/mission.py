"""A mission: a field, a target to meet, and what the player may change. Also the schema of mission files."""

import functools
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from nero.arena.level import Count, Level, Name, Part
from nero.campaign.terms import Terms, goal_untaught
from nero.files.documents import read_toml
from nero.files.naming import files_beside
from nero.files.shipped import data_folder
from nero.training.plan import Stage

MISSION_FORMAT = 1
TEAM_SIZE = 50
CURRENT = "current"  # In a squad: the team in training, as against those that won earlier missions.


class Battle(Part, frozen=True):
    against: Name  # A shipped team.
    arena: Name  # A shipped level.
    rounds: Annotated[int, Meta(ge=1, le=9)] = 3
    platoons: Annotated[int, Meta(ge=1, le=20)] = 1  # The squad must come from at least so many teams.


class GuideStep(Part, frozen=True):
    text: str
    until: Literal["reward", "inspect", "speed", "won"]
    points_at: str = ""  # The caption of a control.


class Mission(Terms, frozen=True):
    name: Name
    idea: Name  # What it teaches.
    task: Name  # For the banner.
    briefing: str
    hint: str
    # The scores that earn one, two and three stars: robots that pass the exam, or that outlast the battle.
    stars: tuple[Count, Count, Count]
    level: Level  # Where training starts. Unless there is a battle, it is also the exam.
    solution: tuple[Stage, ...]  # A plan that wins. Its stages start from `level`, and may name an exam.
    more_exams: tuple[Level, ...] = ()  # The worst result counts. The player can train in any of them.
    battle: Battle | None = None
    recruits: bool = False  # It begins with random brains, and not with the team that won the mission before.
    solution_squad: dict[str, Count] = {}  # noqa: RUF012 (msgspec copies it). Robots, by mission key.
    guide: tuple[GuideStep, ...] = ()
    key: str = ""  # The file's name without its number. Progress is kept under it.

    def __post_init__(self) -> None:
        if not 0 < self.stars[0] < self.stars[1] < self.stars[2] <= TEAM_SIZE:
            raise ValueError(f"the three scores for stars must rise, from 1 to at most {TEAM_SIZE}")
        if any(level.goal is None for level in self.exams):
            raise ValueError("a mission needs a battle, or a goal in each of its levels")

    @property
    def own_fields(self) -> tuple[Level, ...]:
        return self.level, *self.more_exams

    @property
    def exams(self) -> tuple[Level, ...]:
        return () if self.battle else self.own_fields

    def stars_for(self, score: int) -> int:
        return sum(score >= needed for needed in self.stars)


def read_mission(path: Path) -> Mission:
    """Advice and recordings in its solution may be files beside it."""
    mission, beside = read_toml(path, Mission, MISSION_FORMAT), files_beside(path)
    solution = tuple(stage.located(beside) for stage in mission.solution)
    level = goal_untaught(replace(mission.level, name=mission.level.name or mission.name))
    mission = replace(mission, more_exams=tuple(map(goal_untaught, mission.more_exams)))
    return replace(mission, key=path.stem.lstrip("0123456789-"), level=level, solution=solution)


@functools.cache
def shipped_missions() -> tuple[Mission, ...]:
    """In the order of their files' names."""
    return tuple(map(read_mission, sorted((data_folder("levels") / "campaign").glob("*.toml"))))
