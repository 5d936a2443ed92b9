"""Squads: the brains that a side takes into battle."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from nero.arena.chassis import Build
from nero.arena.provenance import Run, descended, fingerprint
from nero.arena.team import Team, as_ancestor, fewest_builds
from nero.errors import NeroError


def pick_squad(name: str, picks: Sequence[tuple[Team, int]]) -> Team:
    """Each pick is a team and the index of one of its brains."""
    squad, teams = _squad(name, picks), list(dict.fromkeys(team for team, _ in picks))
    places = tuple((teams.index(team), index) for team, index in picks)
    run = Run(fingerprint(squad.brains), tuple(map(as_ancestor, teams)), places)
    return dataclasses.replace(squad, history=descended([team.history for team in teams], run))


def _squad(name: str, picks: Sequence[tuple[Team, int]]) -> Team:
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
        builds=fewest_builds([team.build_of(index) for team, index in picks]),
    )


def field_squad(team: Team, size: int) -> Team:
    """The team's best, repeated if it has too few. It has no history, which an opponent must not see."""
    squad = _squad(team.name, [(team, index % len(team.brains)) for index in range(size)])
    posts = {platoon: post for platoon, post in team.deployment.items() if platoon in squad.origins}
    return dataclasses.replace(squad, deployment=posts)


class Platoon(NamedTuple):
    """The robots of a squad that came from one team."""

    team: Team
    places: tuple[int, ...]  # Of its brains in the squad.

    def relieved(self, squad: Team, team: Team) -> Team:
        """The squad, with the best of `team` in these places."""
        fresh = {place: (team, rank % len(team.brains)) for rank, place in enumerate(self.places)}
        picks = [fresh.get(place, (squad, place)) for place in range(len(squad.brains))]
        return dataclasses.replace(pick_squad(squad.name, picks), origins=squad.origins)


def platoons_of(squad: Team) -> list[Platoon]:
    """Each has one build, even where two teams had one name."""
    places: dict[tuple[str, Build], list[int]] = defaultdict(list)
    for place in range(len(squad.brains)):
        places[squad.origins[place] if squad.origins else squad.name, squad.build_of(place)].append(place)
    return [
        Platoon(pick_squad(name, [(squad, place) for place in own]), tuple(own))
        for (name, _), own in places.items()
    ]
