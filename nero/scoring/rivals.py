"""Finding the teams that a level's rivals come from: the trainees, their partners, or the library."""

from collections.abc import Mapping

from nero.arena.level import Level
from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.arena.world import check_rules
from nero.errors import NeroError
from nero.evolution.genome import Genome
from nero.files.library import Library

SELF = "self"  # As a rival's team: the trainees as they were when training, or a plan's stage, began.


def rival_names(level: Level) -> list[str]:
    names = (name for enemy in level.enemies if enemy.kind == "rival" for name in enemy.teams)
    return list(dict.fromkeys(names))


def load_rivals(
    level: Level, library: Library | None, known: Mapping[str, Team] | None = None
) -> dict[str, Team]:
    """Teams that are `known` are not read again."""
    return {name: _load(name, level, library, known or {}) for name in rival_names(level)}


def missing_rivals(level: Level, library: Library, known: Mapping[str, Team]) -> list[str]:
    """Those that are deleted, damaged or under other rules."""
    missing = []
    for name in rival_names(level):
        try:
            _load(name, level, library, known)
        except NeroError:
            missing.append(name)
    return missing


def stand_in(rules: str) -> Team:
    """Holds the place of a team that is not to be had, or not yet. It has no brains, so it must not fight."""
    return Team("", (), rules)


def partners_of(team: Team) -> dict[str, Team]:
    """The rivals that a team brings with it, wherever it trains or is examined."""
    kept = team.sparring.items()
    return {name: Team(name, brains, team.rules, builds=team.builds[:1]) for name, brains in kept} | {
        SELF: team
    }


def partners_to_keep(level: Level, partners: Mapping[str, Team]) -> dict[str, tuple[Genome, ...]]:
    """What a team must carry to go on in this level: only the brains that rivals are drawn from."""
    size, names = rules_named(level.rules).squad_size, rival_names(level)
    kept = {name: partners[name].brains[:size] for name in names if name in partners and name != SELF}
    return {name: brains for name, brains in kept.items() if brains}


def _load(name: str, level: Level, library: Library | None, known: Mapping[str, Team]) -> Team:
    team = known[name] if name in known else (library or Library()).team(name)
    check_rules(team, level)
    return team
