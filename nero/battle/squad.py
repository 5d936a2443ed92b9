"""Squads: the brains that a side takes into battle."""

from collections.abc import Sequence

from nero.arena.team import Team
from nero.errors import NeroError


def pick_squad(name: str, picks: Sequence[tuple[Team, int]]) -> Team:
    """Each pick is a team and the index of one of its brains."""
    if not picks:
        raise NeroError("A squad needs at least one robot.")
    first = picks[0][0]
    for team, _ in picks:
        if team.rules != first.rules:
            raise NeroError(
                f'"{first.name}" and "{team.name}" have different rules and cannot share a squad.'
            )
    return Team(
        name,
        tuple(team.brains[index] for team, index in picks),
        first.rules,
        max(team.trained_seconds for team, _ in picks),
        origins=tuple(team.origins[index] if team.origins else team.name for team, index in picks),
    )


def field_squad(team: Team, size: int) -> Team:
    """The team's best, repeated if it has too few."""
    return pick_squad(team.name, [(team, index % len(team.brains)) for index in range(size)])
