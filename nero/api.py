"""The Python interface, which `import nero` offers. It opens no window and never imports pygame.

A level or a team can be given as the object, a path, or the name of a saved or shipped one. Bad input raises
NeroError.
"""

import dataclasses
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from msgspec.structs import asdict, replace

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Level, Rewards
from nero.arena.rulebook import usual_arena
from nero.arena.team import Team
from nero.battle.match import SeriesResult, play_series
from nero.errors import NeroError, blaming
from nero.files.library import Library
from nero.files.schema import conform, fold
from nero.files.teams import write_team
from nero.training import exam
from nero.training.exam import ExamResult
from nero.training.plan import MAX_SECONDS, Plan, PlanRun, change_settings, preset_named, read_plan
from nero.training.trainer import Trainer

PathLike: TypeAlias = str | os.PathLike[str]
LevelLike: TypeAlias = Level | PathLike
TeamLike: TypeAlias = Team | PathLike
SettingChanges: TypeAlias = Mapping[str, bool | int | float | str]


def load_level(level: LevelLike) -> Level:
    return level if isinstance(level, Level) else Library().level(os.fspath(level))


def load_team(team: TeamLike) -> Team:
    return team if isinstance(team, Team) else Library().team(os.fspath(team))


def save_team(team: Team, path: PathLike | None = None, *, overwrite: bool = False) -> Path:
    """Write exactly `path`; or, with none, save by name in the player's library, where the game lists it."""
    if path is None:
        return Library().save_team(team, overwrite)
    write_team(team, Path(path))
    return Path(path)


class Training:
    """A team in training. Its methods are what the player does in the window."""

    def __init__(
        self,
        level: LevelLike,
        team: TeamLike | None = None,
        *,
        seed: int = 0,
        robots: int = 50,
        method: str | None = None,
        preset: str = "default",
        settings: SettingChanges | None = None,
    ) -> None:
        """Start from `team`, or from random brains. `settings` changes those of the preset by name."""
        changes = dict(settings or {}) | ({"method": method} if method else {})
        with blaming("Training"):
            chosen = change_settings(preset_named(preset), changes)
        # The engine itself, for its history, its reports on single brains and the player's tools.
        self.trainer = Trainer(
            load_level(level),
            None if team is None else load_team(team),
            seed=seed,
            robots=robots,
            settings=chosen,
        )

    @property
    def level(self) -> Level:
        return self.trainer.level

    @property
    def passing(self) -> int | None:
        """Brains whose last whole life met the level's goal; None if it has none."""
        return self.trainer.passing

    def run(self, seconds: float) -> None:
        """Train for this much game time."""
        if not 0 <= seconds <= MAX_SECONDS:
            raise NeroError(f"Training takes 0 to {MAX_SECONDS:g} seconds, not {seconds}.")
        self.trainer.run(round(seconds * TICKS_PER_SECOND))

    def set_rewards(self, **sliders: float) -> None:
        """Move the named sliders, such as `hit_target=1`. The others stay."""
        with blaming("Rewards"):
            changes = {fold(name): float(value) for name, value in sliders.items()}
            rewards = conform(asdict(self.level.rewards) | changes, Rewards)
        self.trainer.edit(replace(self.level, rewards=rewards))

    def set_level(self, level: LevelLike) -> None:
        """Move the team to another drill, with that level's rewards."""
        self.trainer.edit(load_level(level))

    def team(self, name: str = "Trainees") -> Team:
        """The brains as they are now, best first. Later training does not change it."""
        return self.trainer.team(name)


def run_plan(plan: Plan | PathLike, *, seed: int | None = None, name: str | None = None) -> Team:
    """Train by a plan's stages. `seed` and `name` take the place of its own."""
    team = PlanRun(plan if isinstance(plan, Plan) else read_plan(os.fspath(plan)), seed=seed).finish()
    return team if name is None else dataclasses.replace(team, name=name)


def examine(team: TeamLike, level: LevelLike, *, seed: int = 0) -> ExamResult:
    """Give each brain one life, with no learning, and count those that meet the level's goal."""
    return exam.examine(load_team(team), load_level(level), seed=seed)


def fight(
    first: TeamLike, second: TeamLike, level: LevelLike | None = None, *, rounds: int = 1, seed: int = 0
) -> SeriesResult:
    """Battles between two teams, which swap sides every round."""
    if rounds < 1:
        raise NeroError(f"A fight needs at least one round, not {rounds}.")
    teams = load_team(first), load_team(second)
    arena = load_level(usual_arena([team.rules for team in teams]) if level is None else level)
    return play_series(teams, arena, rounds, seed)
