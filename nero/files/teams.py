"""Team files: JSON that strangers exchange.

A link's node numbers refer to the file's own lists of input and output names, and are translated by name on
loading. A later version may therefore add and reorder sensors.
"""

import dataclasses
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Generic, TypeAlias, TypeVar

import msgspec
import numpy as np
from msgspec import Meta

from nero.arena.chassis import USUAL_BUILD, USUAL_CHASSIS, Build
from nero.arena.garrison import GARRISON, GarrisonRules
from nero.arena.level import Level, Name
from nero.arena.provenance import Provenance
from nero.arena.rulebook import rules_for
from nero.arena.rules import Rules
from nero.arena.team import MAX_BRAINS, Post, Team, fewest_builds
from nero.errors import blaming
from nero.evolution.genome import (
    FIRST_HIDDEN,
    FIRST_OUTPUT,
    LAST_NODE,
    MAX_LINKS,
    Genome,
    check_genome,
    make_genome,
    sort_genes,
)
from nero.files.disk import ZIP_SIGN, read_bytes, write_atomically
from nero.files.documents import MAX_JSON_BYTES, check_json_size, decode_json, encode_json
from nero.files.naming import name_from_file
from nero.files.opennero import decode_opennero, is_opennero
from nero.files.schema import convert, fold
from nero.jit import Ints

TEAM_FORMAT = 1
TEAM_SUFFIXES = (".json", ".txt", ".pop", ".gnm", ".gz")  # For file dialogs: ours, then OpenNERO's.
_LIKE_JSON = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*+\{(?!\\rtf)")  # In any of Unicode's encodings.

Node: TypeAlias = Annotated[int, Meta(ge=0, le=LAST_NODE)]
# A brain. Each link is [source, target, weight, recurrent, enabled].
Links: TypeAlias = Annotated[list[tuple[Node, Node, float, bool, bool]], Meta(max_length=MAX_LINKS)]
Names: TypeAlias = Annotated[tuple[Name, ...], Meta(max_length=FIRST_OUTPUT)]
_Builds: TypeAlias = Annotated[tuple[Build, ...], Meta(min_length=1)]
Brain = TypeVar("Brain")


class _Build(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    chassis: Name = USUAL_CHASSIS
    manoeuvres: bool = False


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
    builds: Annotated[tuple[_Build, ...], Meta(min_length=1, max_length=MAX_BRAINS)] = _USUAL_BUILDS
    deployment: Annotated[dict[Name, Post], Meta(max_length=MAX_BRAINS)] = {}
    origins: Annotated[tuple[Name, ...], Meta(max_length=MAX_BRAINS)] = ()
    level: Level | None = None
    brains: Annotated[tuple[Brain, ...], Meta(min_length=1, max_length=MAX_BRAINS)]
    milestones: Annotated[tuple[Brain, ...], Meta(max_length=MAX_BRAINS)] = ()
    sparring: dict[Name, Annotated[tuple[Brain, ...], Meta(min_length=1, max_length=MAX_BRAINS)]] = {}
    history: Provenance | None = None

    def __post_init__(self) -> None:
        if self.origins and len(self.origins) != len(self.brains):
            raise ValueError(f"it has {len(self.brains)} brains but {len(self.origins)} origins")
        if len(self.builds) not in (1, len(self.brains)):
            raise ValueError(f"it has {len(self.brains)} brains but {len(self.builds)} builds")


class _Parsed(_Contents[Any], kw_only=True):
    """A team file with each brain as plain data, yet to be checked."""


class _Packed(_Contents[msgspec.Raw], kw_only=True):
    """A team file with each brain as JSON text."""


class _Skim(_Packed, kw_only=True, forbid_unknown_fields=True):
    """One that is spelt just as this game writes them, and so can be read quickly."""

    format: Annotated[int, Meta(ge=1, le=TEAM_FORMAT)]


def read_team(path: Path) -> Team:
    return team_in(read_bytes(path, MAX_JSON_BYTES), path)


def team_in(data: bytes, path: Path) -> Team:
    """The bytes may be from within an archive. A team with no name of its own goes by its file's."""
    _check_kind(data, path)
    team = decode_opennero(data, path) if is_opennero(data) else decode_team(data, path)
    return team if team.name.strip() else dataclasses.replace(team, name=name_from_file(path))


def write_team(team: Team, path: Path, between_brains: Callable[[], None] = lambda: None) -> None:
    write_atomically(path, encode_team(team, f"{path}: cannot be saved", between_brains))


def skim_team(path: Path) -> _Skim | _Parsed | Team:
    """What a list of teams shows, many times faster than `read_team` because links go unchecked."""
    _check_kind(data := read_bytes(path, MAX_JSON_BYTES), path)
    if is_opennero(data):
        return decode_opennero(data, path)
    contents = _skim(data, path)
    with blaming(path):
        for build in set(builds_in(contents)):
            _node_numbers(contents, build)
    return contents


def builds_in(team: _Skim | _Parsed | Team) -> tuple[Build, ...]:
    return fewest_builds([Build(fold(build.chassis), build.manoeuvres) for build in team.builds])


def decode_team(data: bytes, source: Path | str) -> Team:
    contents = _skim(data, source)
    with blaming(source):
        return _team(contents)


def encode_team(team: Team, source: Path | str, between_brains: Callable[[], None] = lambda: None) -> bytes:
    """The same team always gives the same bytes. `source` names it in errors."""

    def packed(genomes: Sequence[Genome], kind: str) -> Iterator[msgspec.Raw]:
        for number, genome in enumerate(genomes, 1):
            outputs = _rules(team.rules, team.build_of(number - 1 if kind == "brain" else 0)).output_names
            with blaming(f"{kind} {number} is damaged"):
                check_genome(sort_genes(genome), len(rules.input_names), len(outputs))
            yield msgspec.Raw(msgspec.json.encode(genome.tolist()))
            between_brains()

    with blaming(source):
        rules = _rules(team.rules)
        with blaming("its builds"):
            builds = convert(team.builds, _Builds)
        contents = _Packed(
            name=team.name,
            rules=team.rules,
            arithmetic=rules.arithmetic.name,
            trained_seconds=float(team.trained_seconds),
            seed=team.seed,
            inputs=tuple(rules.input_names),
            outputs=tuple(rules.output_names),
            manoeuvres=rules.manoeuvres if any(build.manoeuvres for build in builds) else (),
            builds=_USUAL_BUILDS if builds == (USUAL_BUILD,) else tuple(_Build(*build) for build in builds),
            deployment=dict(team.deployment),
            origins=team.origins,
            level=team.level,
            brains=tuple(packed(team.brains, "brain")),
            milestones=tuple(packed(team.milestones, "milestone")),
            sparring={name: tuple(packed(brains, "rival")) for name, brains in team.sparring.items()},
            history=team.history if team.history != Provenance() else None,
        )
    return encode_json(contents, TEAM_FORMAT, source)


def _check_kind(data: bytes, path: Path) -> None:
    """What was never a team must not be called damaged, nor be sent back for another encoding."""
    with blaming(path):
        if data.startswith(ZIP_SIGN):
            raise ValueError(
                "it is not a team file, but a zip archive or a document; take the team out of it"
            )
        if data.strip() and not (_LIKE_JSON.match(data) or b'"brains"' in data or is_opennero(data)):
            raise ValueError("it is not a team file")


def _skim(data: bytes, source: Path | str) -> _Skim | _Parsed:
    try:
        check_json_size(data)
        return msgspec.json.decode(data, type=_Skim)
    except (ValueError, msgspec.DecodeError, RecursionError):  # The full reader forgives it, or says why not.
        return decode_json(data, _Parsed, TEAM_FORMAT, source)


def _team(contents: _Skim | _Parsed) -> Team:
    rules = _rules(fold(contents.rules))
    builds = builds_in(contents)
    numbering = {build: _node_numbers(contents, build) for build in set(builds)}
    renumber = any(((each >= 0) & (each != np.arange(FIRST_HIDDEN))).any() for each in numbering.values())

    def genome(links: object, label: str, brain: int = 0) -> Genome:
        build = builds[brain % len(builds)]
        with blaming(f"{label} is damaged"):
            genes = make_genome(convert(links, Links))
            check_genome(genes, len(contents.inputs), len(_outputs(contents, build)))
        if not renumber:
            return genes
        for end in (genes["source"], genes["target"]):
            named = end < FIRST_HIDDEN
            end[named] = numbering[build][end[named]]
        return sort_genes(genes)

    return Team(
        name=contents.name,
        brains=tuple(genome(links, f"brain {i}", i - 1) for i, links in enumerate(contents.brains, 1)),
        rules=rules.name,
        trained_seconds=contents.trained_seconds,
        seed=contents.seed,
        origins=contents.origins,
        milestones=tuple(genome(links, f"milestone {i}") for i, links in enumerate(contents.milestones, 1)),
        level=contents.level,
        builds=builds,
        deployment=contents.deployment,
        history=contents.history or Provenance(),
        sparring={
            name: tuple(genome(links, f'brain {i} of "{name}"') for i, links in enumerate(brains, 1))
            for name, brains in contents.sparring.items()
        },
    )


def _rules(name: str, build: Build = USUAL_BUILD) -> Rules | GarrisonRules:
    return GarrisonRules() if (name, build) == (GARRISON, USUAL_BUILD) else rules_for(name, build)


def _outputs(contents: _Skim | _Parsed, build: Build) -> Names:
    return contents.manoeuvres if build.manoeuvres else contents.outputs


def _node_numbers(contents: _Skim | _Parsed, build: Build) -> Ints:
    """For each input and output node of the file, its number under today's rules; -1 for the rest."""
    rules = _rules(fold(contents.rules), build)
    if fold(contents.arithmetic) != fold(rules.arithmetic.name):
        raise ValueError(
            f'its networks use "{contents.arithmetic}" arithmetic, '
            f'but the {rules.name} rules use "{rules.arithmetic.name}"'
        )
    numbers = np.full(FIRST_HIDDEN, -1, dtype=np.int64)
    for kind, first, names, known in (
        ("input", 0, contents.inputs, rules.input_names),
        ("output", FIRST_OUTPUT, _outputs(contents, build), rules.output_names),
    ):
        numbers[first : first + len(names)] = [first + place for place in places_of(kind, names, known)]
    return numbers


def places_of(kind: str, names: Sequence[str], known: Sequence[str]) -> Sequence[int]:
    """Where each of a file's inputs or outputs stands among those of this version."""
    if tuple(names) == tuple(known):
        return range(len(known))
    place_of = {fold(name): place for place, name in enumerate(known)}
    places: list[int] = []
    for name in names:
        place = place_of.get(fold(name))
        if place is None:
            raise ValueError(f'it uses the {kind} "{name}", which this version of NERO does not have')
        if place in places:
            raise ValueError(f'it lists the {kind} "{name}" twice')
        places.append(place)
    return places
