"""Finding the saved teams that a level's rivals come from."""

from collections.abc import Mapping

from nero.arena.level import Level
from nero.arena.team import Team
from nero.arena.world import check_rules
from nero.files.library import Library


def load_rivals(
    level: Level, library: Library | None, known: Mapping[str, Team] | None = None
) -> dict[str, Team]:
    """Teams that are `known` are not read again."""
    rivals = {}
    names = (name for enemy in level.enemies if enemy.kind == "rival" for name in enemy.teams)
    for name in dict.fromkeys(names):
        rivals[name] = known[name] if known and name in known else (library or Library()).team(name)
        check_rules(rivals[name], level)
    return rivals
