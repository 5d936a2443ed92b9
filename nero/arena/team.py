"""A team: brains that were trained together, or a squad picked from several teams."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from nero.arena.level import Level
from nero.arena.provenance import Ancestor, Provenance, fingerprint
from nero.evolution.genome import Genome

MAX_BRAINS = 2000


@dataclass(frozen=True, eq=False)
class Team:
    name: str
    brains: tuple[Genome, ...]  # Best first, and never empty. Inputs are numbered as the rules list them.
    rules: str = "nero"
    trained_seconds: float = 0.0  # Game time, over all its drills.
    origins: tuple[str, ...] = ()  # For a squad, the name of the team that each brain came from.
    milestones: tuple[Genome, ...] = ()  # Brains kept aside, whose offspring return during training.
    level: Level | None = None  # The drill it was last in, so that training can go on from there.
    # The brains of that drill's rivals which no library has, such as those that a plan kept, by name.
    sparring: Mapping[str, tuple[Genome, ...]] = field(default_factory=dict)
    seed: int | None = None  # Of its latest training.
    history: Provenance = field(default_factory=Provenance)


def as_ancestor(team: Team) -> Ancestor:
    return Ancestor(team.name, fingerprint(team.brains), team.trained_seconds)
