"""The keys of a team file, with their limits."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, TypeAlias, TypeVar

import msgspec
from msgspec import Meta

from nero.arena.chassis import USUAL_BUILD, USUAL_CHASSIS, Build
from nero.arena.level import Level, Name
from nero.arena.provenance import Provenance
from nero.arena.team import MAX_BRAINS, Post, Team, fewest_builds
from nero.errors import blaming
from nero.evolution.genome import (
    FIRST_OUTPUT,
    LAST_NODE,
    MAX_LINKS,
)
from nero.files.schema import convert, fold

TEAM_FORMAT = 1

Node: TypeAlias = Annotated[int, Meta(ge=0, le=LAST_NODE)]
# A brain. Each link is [source, target, weight, recurrent, enabled].
Links: TypeAlias = Annotated[list[tuple[Node, Node, float, bool, bool]], Meta(max_length=MAX_LINKS)]
Names: TypeAlias = Annotated[tuple[Name, ...], Meta(max_length=FIRST_OUTPUT)]
_Builds: TypeAlias = Annotated[tuple[Build, ...], Meta(min_length=1)]
Brain = TypeVar("Brain")


class _Build(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    chassis: Name = USUAL_CHASSIS
    manoeuvres: bool = False


_FileBuilds: TypeAlias = Annotated[tuple[_Build, ...], Meta(min_length=1, max_length=MAX_BRAINS)]
_USUAL_BUILDS = (_Build(),)


class _Contents(msgspec.Struct, Generic[Brain], kw_only=True, omit_defaults=True):
    name: Name = ""
    rules: Name
    arithmetic: Name
    trained_seconds: Annotated[float, Meta(ge=0, le=1e12)] = 0.0
    seed: int | None = None
    inputs: Names
    outputs: Names
    manoeuvres: Names = ()  # The outputs of the brains that pick among them.
    builds: _FileBuilds = _USUAL_BUILDS
    deployment: Annotated[dict[Name, Post], Meta(max_length=MAX_BRAINS)] = {}
    origins: Annotated[tuple[Name, ...], Meta(max_length=MAX_BRAINS)] = ()
    level: Level | None = None
    brains: Annotated[tuple[Brain, ...], Meta(min_length=1, max_length=MAX_BRAINS)]
    milestones: Annotated[tuple[Brain, ...], Meta(max_length=MAX_BRAINS)] = ()
    sparring: dict[Name, Annotated[tuple[Brain, ...], Meta(min_length=1, max_length=MAX_BRAINS)]] = {}
    sparring_builds: dict[Name, _FileBuilds] = {}  # Of those that are not built as its first brain is.
    history: Provenance | None = None

    def __post_init__(self) -> None:
        if self.origins and len(self.origins) != len(self.brains):
            raise ValueError(f"it has {len(self.brains)} brains but {len(self.origins)} origins")
        if len(self.builds) not in (1, len(self.brains)):
            raise ValueError(f"it has {len(self.brains)} brains but {len(self.builds)} builds")
        for name, builds in self.sparring_builds.items():
            if name not in self.sparring or len(builds) not in (1, len(self.sparring[name])):
                raise ValueError(f'the builds of the rival "{name}" do not match its brains')


class Parsed(_Contents[Any], kw_only=True):
    """A team file with each brain as plain data, yet to be checked."""


class Packed(_Contents[msgspec.Raw], kw_only=True):
    """A team file with each brain as JSON text."""


class Skim(Packed, kw_only=True, forbid_unknown_fields=True):
    """One that is spelt just as this game writes them, and so can be read quickly."""

    format: Annotated[int, Meta(ge=1, le=TEAM_FORMAT)]


def builds_in(team: Skim | Parsed | Team) -> tuple[Build, ...]:
    return read_builds(team.builds)


def read_builds(listed: Sequence[_Build | Build]) -> tuple[Build, ...]:
    return fewest_builds([Build(fold(build.chassis), build.manoeuvres) for build in listed])


def listed_builds(builds: tuple[Build, ...]) -> _FileBuilds:
    with blaming("its builds"):
        builds = convert(builds, _Builds)
    return _USUAL_BUILDS if builds == (USUAL_BUILD,) else tuple(_Build(*build) for build in builds)
