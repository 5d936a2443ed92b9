"""Finding the teams that a level's rivals come from: the trainees, their partners, or the library."""

import dataclasses
from collections.abc import Mapping

from nero.arena.level import Level
from nero.arena.rulebook import rules_named
from nero.arena.team import Team, fewest_builds
from nero.arena.world import check_rules
from nero.errors import NeroError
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
    carried = {
        name: Team(name, brains, team.rules, builds=team.rival_builds(name))
        for name, brains in team.sparring.items()
    }
    return carried | {SELF: team}


def carrying(team: Team, partners: Mapping[str, Team]) -> Team:
    """With what it needs of `partners` to go on in its level: only the brains that rivals are drawn from."""
    size, names = rules_named(team.rules).squad_size, rival_names(team.level) if team.level else []
    kept = {
        name: partners[name] for name in names if name in partners and name != SELF and partners[name].brains
    }
    return dataclasses.replace(
        team,
        sparring={name: rival.brains[:size] for name, rival in kept.items()},
        sparring_builds={name: fewest_builds(rival.builds[:size]) for name, rival in kept.items()},
    )


def _load(name: str, level: Level, library: Library | None, known: Mapping[str, Team]) -> Team:
    team = known[name] if name in known else (library or Library()).team(name)
    check_rules(team, level)
    return team
