"""Which teams share brains, telling descent from convergence.

Teams that are trained apart on one drill come to behave alike, so their weights point the same way. But they
agree in the first digit of a few weights, where relatives agree in the later digits of most. The evidence for
two brains is therefore counted in bits: over all their weights, the log of how much likelier each gap is
from a close copy than from a stranger with weights of that size.
"""

import functools
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nero.arena.provenance import fingerprint
from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.classroom.audit import history_gaps
from nero.evolution.genome import FIRST_OUTPUT, FIRST_TRIGGER, Genome
from nero.evolution.patterns import Bank, Output, wiring_of
from nero.files.library import Library
from nero.files.shipped import data_folder
from nero.files.teams import team_in
from nero.jit import Floats, Ints

KIN_BITS = 30  # Strangers stay well below: see benchmarks/classroom.py.
IMITATORS_KIN_BITS = 130  # Imitating the same recording does pull every weight to the same place.
MOST_COMPARED = 100  # Of a team's first brains, which include all that fight or sit an exam.

_TOLERANCES = (0.005, 0.02, 0.08, 0.3)  # How far a copy's weights may have drifted. The best fit counts.
_REDRAWN = 0.2  # Chance that a copy's weight has nothing to do with the original's.
_MOST_SCALED = 1.25  # A copy may have all its weights multiplied by up to this.
_SCALING_BITS = 20  # What assuming so costs, since it makes any two brains of one pattern agree.
_WORTH_A_LOOK = 0.85  # Cosine. Brains that point further apart are not compared.
_BUCKETS = 61  # Links of hidden neurons are summed into so many numbers.


class Alike(NamedTuple):
    file: str
    like: str  # A file, or the name of a built-in team.
    share: float  # Of the brains in `file`, those with a close relative in `like`.
    evidence: str


class Profile:
    """What is compared of a team."""

    def __init__(self, team: Team) -> None:
        places: dict[str, list[Genome]] = {}
        for brain in team.brains[:MOST_COMPARED]:
            places.setdefault(fingerprint([brain]), []).append(brain)
        self.rules, self.brains = team.rules, list(places)
        self.places: Ints = np.array([len(copies) for copies in places.values()])
        self.weights = np.array(
            [_coordinates(copies[0], team.rules) for copies in places.values()], np.float32
        )
        squashed = np.arcsinh(self.weights)  # So that a few large weights do not decide.
        self.directions = squashed / np.maximum(np.linalg.norm(squashed, axis=1, keepdims=True), 1e-9)
        runs = team.history.runs
        self.fingerprint = fingerprint(team.brains)
        self.forebears = {run.fingerprint for run in runs}
        self.forebears |= {ancestor.fingerprint for run in runs for ancestor in run.ancestors}
        self.first_seed = runs[0].seed if runs and not runs[0].ancestors else None
        shown = any(activity.kind == "showing" for run in runs for activity in run.activities)
        self.imitates = shown and not history_gaps(team)


def built_in_profiles(library: Library) -> list[tuple[str, Profile]]:
    """Today's built-in teams, and those of earlier versions, which students may still have."""
    teams = [(entry.path.stem, library.team(entry.path)) for entry in library.teams() if entry.shipped]
    with zipfile.ZipFile(data_folder("assets") / "earlier-teams.zip") as earlier:
        teams += [(Path(name).stem, team_in(earlier.read(name), Path(name))) for name in earlier.namelist()]
    return [(name, Profile(team)) for name, team in teams]


def likenesses(
    entries: Mapping[str, Profile], owners: Mapping[str, object], built_in: Sequence[tuple[str, Profile]]
) -> Iterator[list[Alike]]:
    """For each file in turn, what it is like, closest first. Files with one owner are not compared."""
    for file, profile in entries.items():
        others = [(other, entries[other]) for other in entries if owners[other] != owners[file]]
        closest: dict[str, Alike] = {}
        for like, other in (*built_in, *others):
            share, evidence = compare(profile, other)
            if evidence and (like not in closest or share > closest[like].share):
                closest[like] = Alike(file, like, round(share, 3), evidence)
        yield sorted(closest.values(), key=lambda alike: -alike.share)


def compare(team: Profile, other: Profile) -> tuple[float, str]:
    """The share of the team's brains with a close relative in the other, and the evidence of any kinship."""
    if team.rules != other.rules:
        return 0.0, ""
    bits = kinship_bits(team, other)
    kin = bits >= (IMITATORS_KIN_BITS if team.imitates and other.imitates else KIN_BITS)
    if team.fingerprint == other.fingerprint:
        kin[:] = True  # However few their links.
    evidence = []
    if kin.any():
        same = kin & np.isin(team.brains, other.brains)
        count, total, identical = (int(team.places[chosen].sum()) for chosen in (kin, kin | True, same))
        evidence.append(
            f"{count} of its {total} brains have a close relative there, and {identical} are identical. "
            f"The closest pair has {bits.max():.0f} bits of evidence, where strangers stay under {KIN_BITS}."
        )
        if team.first_seed is not None and team.first_seed == other.first_seed:
            evidence.append(f"Both began with the seed {team.first_seed}.")
    if team.fingerprint != other.fingerprint:
        if other.fingerprint in team.forebears:
            evidence.append("Its history begins with that team, or passes through it.")
        elif team.fingerprint in other.forebears:
            evidence.append("That team's history passes through this one.")
        elif team.forebears & other.forebears:
            evidence.append("Their histories share an ancestor.")
    return float(team.places[kin].sum() / team.places.sum()), " ".join(evidence)


def kinship_bits(team: Profile, other: Profile) -> Floats:
    """For each different brain of the team, the evidence that the other's nearest is a relative."""
    cosines = team.directions @ other.directions.T
    bits, near = np.zeros(len(cosines)), cosines.max(axis=1) > _WORTH_A_LOOK
    if not near.any():
        return bits
    own, theirs = team.weights[near], other.weights[cosines[near].argmax(axis=1)]
    used = own.any(axis=0) | theirs.any(axis=0)
    own, theirs = own[:, used], theirs[:, used]
    scale = (own * theirs).sum(axis=1, keepdims=True) / (theirs * theirs).sum(axis=1, keepdims=True)
    theirs = np.stack([theirs, theirs * scale.clip(1 / _MOST_SCALED, _MOST_SCALED)])
    close = np.array(_TOLERANCES, np.float32)[:, None, None, None]
    gaps, wide = (own - theirs) ** 2, np.maximum(np.abs(own), np.abs(theirs)) + close
    odds = close * (wide**2 + gaps) / (wide * (close**2 + gaps))  # Of two Cauchy densities.
    as_is, scaled = np.log2((1 - _REDRAWN) * odds + _REDRAWN).sum(axis=-1).max(axis=0)
    bits[near] = np.maximum(as_is, scaled - _SCALING_BITS)
    return bits


def _coordinates(brain: Genome, rules_name: str) -> Floats:
    """Its weights as numbers that vary independently, less those of advice and of modules.

    Advice that anybody can type, and the circuit of a module, have the same weights in every team.
    """
    basis, outputs = _basis(rules_name), len(rules_named(rules_name).output_names)
    genes = brain[np.maximum(brain["source"], brain["target"]) < FIRST_TRIGGER]
    source, output = genes["source"].astype(np.int64), genes["target"].astype(np.int64) - FIRST_OUTPUT
    direct = (source < FIRST_OUTPUT) & (output < outputs)
    weights = np.zeros((outputs, len(basis)))
    weights[output[direct], source[direct]] = genes["weight"][direct]
    hidden = np.bincount(((31 * source + 7 * output) % _BUCKETS)[~direct], genes["weight"][~direct], _BUCKETS)
    return np.concatenate([(weights @ basis).ravel(), hidden])


@functools.cache
def _basis(rules_name: str) -> Floats:
    """Orthonormal, with mutation's patterns first: one pattern moves many weights, but is one coincidence."""
    rules = rules_named(rules_name)
    basis = np.eye(len(rules.input_names))
    for sensor in rules.sensors:
        if sensor.kind != "value" and sensor.angles:
            first, count = rules.input_names.index(sensor.inputs[0]), len(sensor.inputs)
            bank = Bank(0, 1.0, True, sensor.angles, (False,) * count)
            patterns = wiring_of([bank], [Output(1.0, False)]).patterns["weights"][:, :count]
            basis[first : first + count, first : first + count] = np.linalg.qr(patterns.T, "complete").Q
    return basis
