"""The choice of arena, for the commands that fight battles."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from nero.arena.level import Level
from nero.arena.rulebook import usual_arena
from nero.battle.territory import for_territory
from nero.files.library import Library

Command = TypeVar("Command", bound=Callable[..., object])


def arena_options(command: Command) -> Command:
    level_help = "The arena.  [default: open, or classic for classic teams]"
    territory_help = "Fight for control points, even if the arena has none of its own."
    command = click.option("--territory", is_flag=True, help=territory_help)(command)
    return click.option("--level", "level_ref", metavar="LEVEL", help=level_help)(command)


def chosen_arena(level_ref: str | None, territory: bool, rules_of_teams: Sequence[str]) -> Level:
    level = Library().level(level_ref or usual_arena(rules_of_teams))
    return for_territory(level) if territory else level
