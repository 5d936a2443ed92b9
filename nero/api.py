"""The Python interface, which `import nero` offers. It opens no window and never imports pygame.

A level or a team can be given as the object, a path, or the name of a saved or shipped one. Bad input raises
NeroError.
"""

import dataclasses
import functools
import numbers
import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from msgspec.structs import asdict, replace

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Level, Rewards
from nero.arena.rulebook import usual_arena
from nero.arena.team import MAX_BRAINS, Team
from nero.arguments import checked, genomes, plain, reference, several, whole_number, worker_count
from nero.battle.match import MAX_ROUNDS, SeriesResult, play_series
from nero.errors import NeroError, blaming
from nero.files.disk import is_file
from nero.files.home import home_folder
from nero.files.library import Library
from nero.files.schema import conform, convert, fold
from nero.files.teams import encode_team, write_team
from nero.scoring import exam
from nero.scoring.exam import ExamResult
from nero.scoring.rivals import SELF
from nero.training.garrison import GarrisonRun, names_garrison
from nero.training.plan import MAX_SECONDS, Plan, change_settings, check_read, preset_named, read_plan
from nero.training.plan_run import PlanRun
from nero.training.sparring.terms import MAX_BATTLES, Terms, by_name
from nero.training.trainer import MAX_ROBOTS, MIN_ROBOTS, USUAL_ROBOTS, Trainer
from nero.workers import Pool

PathLike: TypeAlias = str | os.PathLike[str]
LevelLike: TypeAlias = Level | PathLike
TeamLike: TypeAlias = Team | PathLike
SettingChanges: TypeAlias = Mapping[str, bool | int | float | str]


def load_level(level: LevelLike) -> Level:
    return checked(level) if isinstance(level, Level) else _library().level(reference(level, "level"))


def load_team(team: TeamLike) -> Team:
    if not isinstance(team, Team):
        return _library().team(reference(team, "team"))
    # One that was made in Python has not met the limits of a file's, on which the kernels rely.
    source = f'The team "{team.name}"'
    with blaming(source):
        brains, milestones = genomes(team.brains, "brain"), genomes(team.milestones, "milestone")
        sparring = {name: genomes(rivals, "rival") for name, rivals in team.sparring.items()}
        whole_number("the number of brains", len(brains), 1, MAX_BRAINS)
        seconds = convert(plain(team.trained_seconds), float)
    level = None if team.level is None else load_level(team.level)
    team = dataclasses.replace(
        team, brains=brains, milestones=milestones, trained_seconds=seconds, level=level, sparring=sparring
    )
    encode_team(team, source)
    return team


def save_team(team: TeamLike, path: PathLike | None = None, *, overwrite: bool | None = None) -> Path:
    """Write exactly `path`; or, with none, save by name in the player's library, where the game lists it.

    Unless `overwrite` says otherwise, a file is replaced and a team of the library is not.
    """
    if path is None:
        return _library().save_team(load_team(team), bool(overwrite))
    if overwrite is False and is_file(Path(path)):
        raise NeroError(f"{path}: this file exists, and overwrite is False")
    write_team(load_team(team), Path(path))
    return Path(path)


class Training:
    """A team in training. Its methods are what the player does in the window."""

    def __init__(
        self,
        level: LevelLike,
        team: TeamLike | None = None,
        *,
        seed: int = 0,
        robots: int = USUAL_ROBOTS,
        method: str | None = None,
        preset: str = "default",
        settings: SettingChanges | None = None,
        chassis: str | None = None,
        manoeuvres: bool | None = None,
    ) -> None:
        """Start from `team`, or from random brains. `settings` changes those of the preset by name."""
        with blaming("Training"):
            changes = plain(dict(settings or {})) | ({"method": method} if method else {})
            chosen = change_settings(preset_named(preset), changes)
            check_read(changes, chosen.method)
        # The engine itself, for its history, its reports on single brains and the player's tools.
        self.trainer = Trainer(
            load_level(level),
            None if team is None else load_team(team),
            seed=whole_number("seed", seed),
            robots=whole_number("robots", robots, MIN_ROBOTS, MAX_ROBOTS),
            settings=chosen,
            chassis=None if chassis is None else fold(str(chassis)),
            manoeuvres=None if manoeuvres is None else bool(manoeuvres),
        )

    @property
    def level(self) -> Level:
        return self.trainer.level

    @property
    def passing(self) -> int | None:
        """How many of the team would pass an exam, going by its latest lives; None if there is no goal."""
        return self.trainer.passing

    def run(self, seconds: float) -> None:
        """Train for this much game time."""
        if not (isinstance(seconds, numbers.Real) and 0 <= seconds <= MAX_SECONDS):
            raise NeroError(f"Training takes 0 to {MAX_SECONDS:,.0f} seconds, not {seconds!r}.")
        self.trainer.run(round(seconds * TICKS_PER_SECOND))

    def set_rewards(self, **sliders: float | str) -> None:
        """Move the named sliders, such as `hit_target=1` or `avoid_fire_when="hurt"`. The others stay."""
        with blaming("Rewards"):
            changes = {fold(name): plain(value) for name, value in sliders.items()}
            rewards = conform(asdict(self.level.rewards) | changes, Rewards)
        self.trainer.edit(replace(self.level, rewards=rewards))

    def set_level(self, level: LevelLike) -> None:
        """Move the team to another drill, with that level's rewards."""
        self.trainer.edit(load_level(level))

    def spar(
        self,
        against: TeamLike | Sequence[TeamLike],
        battles: int,
        arenas: LevelLike | Sequence[LevelLike] = (),
        *,
        rewards: Mapping[str, float] | None = None,
        workers: int | None = 1,
        scheduler: str | None = None,
    ) -> None:
        """Evolve on real battles. "self" is the team's earlier selves, and `rewards` shape the style."""
        refs = several(against)
        opponents = by_name(load_team(ref) for ref in refs if ref != SELF)
        levels = [load_level(arena) for arena in several(arenas) or [usual_arena([self.level.rules])]]
        with blaming("Sparring"):
            names, sliders = [*opponents, *[SELF] * (SELF in refs)], dict(rewards or {})
            terms = conform(plain({"against": names, "arenas": levels, "rewards": sliders}), Terms)
        battles = whole_number("battles", battles, 1, MAX_BATTLES)
        with Pool(worker_count(workers), scheduler) as pool:
            sparring = self.trainer.begin_sparring(terms, opponents)
            try:
                while sparring.advance(pool, battles):
                    pass
            finally:
                self.trainer.end_sparring()

    def team(self, name: str = "Trainees") -> Team:
        """The proven brains, best first. Later training does not change it."""
        return self.trainer.team(name)


def run_plan(
    plan: Plan | PathLike, *, seed: int | None = None, name: str | None = None, workers: int | None = 1
) -> Team:
    """Train by a plan's stages. `seed` and `name` take the place of its own. `workers` do its sparring."""
    if isinstance(plan, Plan):
        plan = checked(plan)
        with blaming(f'The plan "{plan.name}"'):
            check_read(plan.settings, plan.all_settings().method)
    else:
        plan = read_plan(reference(plan, "plan"))
    if plan.migration_note:
        warnings.warn(plan.migration_note, stacklevel=2)
    seed = plan.seed if seed is None else whole_number("seed", seed)
    if names_garrison(plan.stages[0].level, _library()):
        team = GarrisonRun(replace(plan, seed=seed), load_team(plan.team) if plan.team else None).finish()
    else:
        with Pool(worker_count(workers)) as pool:
            team = PlanRun(plan, seed=seed, pool=pool).finish()
    return team if name is None else dataclasses.replace(team, name=name)


def examine(team: TeamLike, level: LevelLike, *, seed: int = 0) -> ExamResult:
    """Give each brain one life, with no learning, and count those that meet the level's goal."""
    return exam.examine(load_team(team), load_level(level), seed=whole_number("seed", seed))


def fight(
    first: TeamLike,
    second: TeamLike,
    level: LevelLike | None = None,
    *,
    rounds: int = 1,
    seed: int = 0,
    workers: int | None = 1,
) -> SeriesResult:
    """Battles between two teams, which swap sides every round. `workers=None` uses every core."""
    rounds, seed = whole_number("rounds", rounds, 1, MAX_ROUNDS), whole_number("seed", seed)
    workers = worker_count(workers)
    teams = load_team(first), load_team(second)
    arena = load_level(usual_arena([team.rules for team in teams]) if level is None else level)
    return play_series(teams, arena, rounds, seed, workers=workers)


def _library() -> Library:
    return _library_at(home_folder())


_library_at = functools.cache(Library)  # To find a name again, it reads only the files that changed.
