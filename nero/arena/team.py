"""A team: brains that were trained together, or a squad picked from several teams."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, TypeAlias

from msgspec import Meta

from nero.arena.chassis import USUAL_BUILD, Build
from nero.arena.level import Level
from nero.arena.provenance import Ancestor, Provenance, fingerprint
from nero.errors import NeroError
from nero.evolution.genome import Genome

MAX_BRAINS = 2000

_Share: TypeAlias = Annotated[float, Meta(ge=-1, le=1)]
Post: TypeAlias = tuple[
    _Share, _Share
]  # In a start area: from its back to its front, and from right to left.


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
    builds: tuple[Build, ...] = (USUAL_BUILD,)  # One for all its brains or, in a mixed squad, one for each.
    deployment: Mapping[str, Post] = field(default_factory=dict)  # By platoon: an origin, or its own name.
    sparring_builds: Mapping[str, tuple[Build, ...]] = field(default_factory=dict)  # See `rival_builds`.

    def build_of(self, brain: int) -> Build:
        return self.builds[brain % len(self.builds)]

    def rival_builds(self, name: str) -> tuple[Build, ...]:
        """As `builds`, for a rival in `sparring`. One with none of its own is built as the first brain is."""
        return self.sparring_builds.get(name, self.builds[:1])


def as_ancestor(team: Team) -> Ancestor:
    return Ancestor(team.name, fingerprint(team.brains), team.trained_seconds)


def fewest_builds(builds: Sequence[Build]) -> tuple[Build, ...]:
    """`Team.builds`, from the build of each brain."""
    return tuple(builds[:1] if len(set(builds)) == 1 else builds)


def build_to_train(team: Team | None, chassis: str | None, manoeuvres: bool | None) -> Build:
    """What is not given is as the team has it. Brains can move to another chassis, but keep their outputs."""
    builds = team.builds if team else (Build(manoeuvres=bool(manoeuvres)),)
    wanted = Build(chassis or builds[0].chassis, builds[0].manoeuvres if manoeuvres is None else manoeuvres)
    if team and any(build.manoeuvres != wanted.manoeuvres for build in builds):
        raise NeroError(
            f'Brains with and without manoeuvres have different outputs, so "{team.name}" cannot be trained '
            f"{'with' if wanted.manoeuvres else 'without'} them."
        )
    if team and not chassis and len(builds) > 1:
        raise NeroError(
            f'A team trains in one chassis, and "{team.name}" mixes several. Train those that it came from.'
        )
    return wanted
