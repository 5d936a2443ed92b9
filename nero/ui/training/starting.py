"""Starting a sitting, with a saved team or with random brains."""

import random
from collections.abc import Mapping

from nero.arena.chassis import Build
from nero.arena.level import Level
from nero.arena.rulebook import usual_arena
from nero.arena.team import Team
from nero.evolution.settings import PRESETS, Settings
from nero.scoring.rivals import missing_rivals, partners_of, stand_in
from nero.training.trainer import MAX_ROBOTS, USUAL_ROBOTS, Trainer
from nero.ui.app import App
from nero.ui.training.session import Session

FIRST_LEVEL = "seek"
_ADJECTIVES = ("Night", "Iron", "Swift", "Copper", "Storm", "Quiet", "Amber", "Rusty")
_ANIMALS = ("Owls", "Foxes", "Beetles", "Otters", "Hornets", "Badgers", "Moths", "Wolves")


def start_session(
    app: App,
    team: Team | None,
    level: Level | None,
    seed: int | None = None,
    settings: Settings = PRESETS["default"],
    robots: int = USUAL_ROBOTS,
    partners: Mapping[str, Team] | None = None,
    build: Build | None = None,
) -> Session:
    """With no level, a team returns to its last drill. A large team gets a robot for each brain."""
    seed = random.randrange(2**31) if seed is None else seed
    if team:
        robots = min(max(robots, len(team.brains) - settings.spare_brains), MAX_ROBOTS)
    level = level or _last_drill(app, team)
    sparring, nobody = dict(partners or {}), stand_in(level.rules)
    known = partners_of(team or nobody) | sparring
    # They were deleted, or the team is a stranger's. It must still open, with its drill whole.
    sparring |= dict.fromkeys(missing_rivals(level, app.library, known), nobody)
    trainer = Trainer(
        level,
        team,
        seed=seed,
        robots=robots,
        settings=settings,
        library=app.library,
        sparring=sparring,
        chassis=build.chassis if build else None,
        manoeuvres=build.manoeuvres if build else None,
    )
    fresh_name = f"{random.choice(_ADJECTIVES)} {random.choice(_ANIMALS)}"
    return Session(app, trainer, team.name if team else app.library.free_team_name(fresh_name))


def _last_drill(app: App, team: Team | None) -> Level:
    if team is None or team.level is None:
        first = app.library.level(FIRST_LEVEL)
        return app.library.level(usual_arena([team.rules])) if team and team.rules != first.rules else first
    return team.level
