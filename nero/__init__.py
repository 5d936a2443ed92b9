"""NERO: train robots by real-time neuroevolution, then send them into battle. docs/api.md has examples."""

import importlib
from typing import TYPE_CHECKING

from nero.errors import NeroError

__version__ = "0.1.0"
__all__ = [
    "ExamResult",
    "Level",
    "NeroError",
    "SeriesResult",
    "Team",
    "Training",
    "examine",
    "fight",
    "load_level",
    "load_team",
    "run_plan",
    "save_team",
]

if TYPE_CHECKING:
    from nero import env as env
    from nero.api import Training, examine, fight, load_level, load_team, run_plan, save_team
    from nero.arena.level import Level
    from nero.arena.team import Team
    from nero.battle.match import SeriesResult
    from nero.scoring.exam import ExamResult
else:

    def __getattr__(name):
        """The engine loads on first use: numba is slow to import, and the window must be up before it."""
        if name == "env":
            return importlib.import_module("nero.env")
        if name in __all__:
            return getattr(importlib.import_module("nero.api"), name)
        raise AttributeError(f"module 'nero' has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__, "env"})
