"""Team files: JSON that strangers exchange."""

import dataclasses
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, cycle
from pathlib import Path

import msgspec
import numpy as np

from nero.arena.chassis import Build
from nero.arena.provenance import Provenance
from nero.arena.team import Team
from nero.errors import blaming
from nero.evolution.genome import (
    FIRST_HIDDEN,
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
from nero.files.team_nodes import node_numbers, outputs_in, rules_of
from nero.files.team_schema import (
    TEAM_FORMAT,
    Links,
    Packed,
    Parsed,
    Skim,
    builds_in,
    listed_builds,
    read_builds,
)

TEAM_SUFFIXES = (".json", ".txt", ".pop", ".gnm", ".gz")  # For file dialogs: ours, then OpenNERO's.
_LIKE_JSON = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*+\{(?!\\rtf)")  # In any of Unicode's encodings.


def read_team(path: Path) -> Team:
    return team_in(read_bytes(path, MAX_JSON_BYTES), path)


def team_in(data: bytes, path: Path) -> Team:
    """The bytes may be from within an archive. A team with no name of its own goes by its file's."""
    _check_kind(data, path)
    team = decode_opennero(data, path) if is_opennero(data) else decode_team(data, path)
    return team if team.name.strip() else dataclasses.replace(team, name=name_from_file(path))


def write_team(team: Team, path: Path, between_brains: Callable[[], None] = lambda: None) -> None:
    write_atomically(path, encode_team(team, f"{path}: cannot be saved", between_brains))


def skim_team(path: Path) -> Skim | Parsed | Team:
    """What a list of teams shows, many times faster than `read_team` because links go unchecked."""
    _check_kind(data := read_bytes(path, MAX_JSON_BYTES), path)
    if is_opennero(data):
        return decode_opennero(data, path)
    contents = _skim(data, path)
    with blaming(path):
        for build in set(builds_in(contents)):
            node_numbers(contents, build)
    return contents


def decode_team(data: bytes, source: Path | str) -> Team:
    contents = _skim(data, source)
    with blaming(source):
        return _team(contents)


def encode_team(team: Team, source: Path | str, between_brains: Callable[[], None] = lambda: None) -> bytes:
    """The same team always gives the same bytes. `source` names it in errors."""

    def packed(genomes: Sequence[Genome], builds: Sequence[Build], kind: str) -> Iterator[msgspec.Raw]:
        for number, (genome, build) in enumerate(zip(genomes, cycle(builds)), 1):
            outputs = rules_of(team.rules, build).output_names
            with blaming(f"{kind} {number} is damaged"):
                check_genome(sort_genes(genome), len(rules.input_names), len(outputs))
            yield msgspec.Raw(msgspec.json.encode(genome.tolist()))
            between_brains()

    with blaming(source):
        rules = rules_of(team.rules)
        builds = listed_builds(team.builds)
        unlike = {
            name: listed_builds(team.rival_builds(name))
            for name in team.sparring
            if team.rival_builds(name) != team.builds[:1]
        }
        contents = Packed(
            name=team.name,
            rules=team.rules,
            arithmetic=rules.arithmetic.name,
            trained_seconds=float(team.trained_seconds),
            seed=team.seed,
            inputs=tuple(rules.input_names),
            outputs=tuple(rules.output_names),
            manoeuvres=rules.manoeuvres
            if any(build.manoeuvres for build in chain(builds, *unlike.values()))
            else (),
            builds=builds,
            deployment=dict(team.deployment),
            origins=team.origins,
            level=team.level,
            brains=tuple(packed(team.brains, team.builds, "brain")),
            milestones=tuple(packed(team.milestones, team.builds[:1], "milestone")),
            sparring={
                name: tuple(packed(brains, team.rival_builds(name), "rival"))
                for name, brains in team.sparring.items()
            },
            sparring_builds=unlike,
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


def _skim(data: bytes, source: Path | str) -> Skim | Parsed:
    try:
        check_json_size(data)
        return msgspec.json.decode(data, type=Skim)
    except (ValueError, msgspec.DecodeError, RecursionError):  # The full reader forgives it, or says why not.
        return decode_json(data, Parsed, TEAM_FORMAT, source)


def _team(contents: Skim | Parsed) -> Team:
    rules = rules_of(fold(contents.rules))
    builds = builds_in(contents)
    rival_builds = {name: read_builds(listed) for name, listed in contents.sparring_builds.items()}
    numbering = {build: node_numbers(contents, build) for build in set(builds).union(*rival_builds.values())}
    renumber = any(((each >= 0) & (each != np.arange(FIRST_HIDDEN))).any() for each in numbering.values())

    def genome(links: object, build: Build, label: str) -> Genome:
        with blaming(f"{label} is damaged"):
            genes = make_genome(convert(links, Links))
            check_genome(genes, len(contents.inputs), len(outputs_in(contents, build)))
        if not renumber:
            return genes
        for end in (genes["source"], genes["target"]):
            named = end < FIRST_HIDDEN
            end[named] = numbering[build][end[named]]
        return sort_genes(genes)

    def genomes(
        brains: Sequence[object], builds: Sequence[Build], kind: str, of: str = ""
    ) -> tuple[Genome, ...]:
        numbered = enumerate(zip(brains, cycle(builds)), 1)
        return tuple(genome(links, build, f"{kind} {number}{of}") for number, (links, build) in numbered)

    return Team(
        name=contents.name,
        brains=genomes(contents.brains, builds, "brain"),
        rules=rules.name,
        trained_seconds=contents.trained_seconds,
        seed=contents.seed,
        origins=contents.origins,
        milestones=genomes(contents.milestones, builds[:1], "milestone"),
        level=contents.level,
        builds=builds,
        deployment=contents.deployment,
        history=contents.history or Provenance(),
        sparring={
            name: genomes(brains, rival_builds.get(name, builds[:1]), "brain", f' of "{name}"')
            for name, brains in contents.sparring.items()
        },
        sparring_builds=rival_builds,
    )
