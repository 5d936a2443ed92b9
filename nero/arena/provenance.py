"""Where a team came from: the runs of training that made it. Also the schema of `history` in team files."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, TypeAlias

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from nero.arena.level import Name, Part
from nero.evolution.genome import Genome

MAX_RUNS = 1000  # The oldest are dropped.
MAX_ACTIVITIES = 50  # In one run.
MAX_JOURNAL_BYTES = 2**21  # Of all a team's runs together. Later runs keep only their activities.

Fingerprint: TypeAlias = Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]
GameSeconds: TypeAlias = Annotated[float, Meta(ge=0, le=1e12)]
Index: TypeAlias = Annotated[int, Meta(ge=0)]


class Ancestor(Part, frozen=True):
    name: Name
    fingerprint: Fingerprint
    seconds: GameSeconds = 0.0  # Of its training.


class Activity(Part, frozen=True):
    kind: Literal["drill", "sparring", "advice", "showing"]
    name: Name
    began: GameSeconds = 0.0  # Into the run, the first time.
    seconds: GameSeconds = 0.0  # In all. A lesson takes none.


class Run(Part, frozen=True):
    """One sitting of training, up to a save, or the picking of a squad."""

    fingerprint: Fingerprint  # Of the brains that came of it.
    ancestors: Annotated[tuple[Ancestor, ...], Meta(max_length=2000)] = ()  # None for random brains.
    picks: Annotated[tuple[tuple[Index, Index], ...], Meta(max_length=2000)] = ()  # Ancestor and brain.
    version: Name = ""
    computer: Name = ""  # Its kind, which decides how the last digits of its arithmetic fall.
    seed: int = 0
    seconds: GameSeconds = 0.0  # Less any that the player went back on.
    activities: Annotated[tuple[Activity, ...], Meta(max_length=MAX_ACTIVITIES)] = ()
    journal: bytes = b""  # Every command with its tick; see `nero.training.journal`.

    @property
    def trained_seconds(self) -> float:
        """Of the team that came of it."""
        return self.seconds + max((ancestor.seconds for ancestor in self.ancestors), default=0.0)


class Provenance(Part, frozen=True):
    runs: Annotated[tuple[Run, ...], Meta(max_length=MAX_RUNS)] = ()  # Ancestors come before their offspring.
    # In a file that is handed in:
    student: Name = ""
    assignment: Name = ""

    @property
    def strangers(self) -> list[Ancestor]:
        """The ancestors that none of the runs made."""
        made: set[str] = set()
        found = []
        for run in self.runs:
            found += [ancestor for ancestor in run.ancestors if ancestor.fingerprint not in made]
            made.add(run.fingerprint)
        return list(dict.fromkeys(found))

    @property
    def seconds_spent(self) -> float:
        """On all the teams that a squad was picked from. Two saves of one sitting count as the later."""
        sittings: dict[object, float] = {}
        for run in self.runs:
            key = run.seed, run.ancestors, tuple(activity.name for activity in run.activities[:1])
            sittings[key] = max(run.seconds, sittings.get(key, 0.0))
        return sum(sittings.values()) + sum(ancestor.seconds for ancestor in self.strangers)


def fingerprint(brains: Iterable[Genome]) -> str:
    """By weights alone, since a later version may number the sensors differently."""
    digest = hashlib.sha256()
    for brain in brains:
        digest.update(np.sort(brain["weight"] + 0.0).astype("<f8").tobytes() + b"/")
    return digest.hexdigest()[:16]


def descended(parents: Sequence[Provenance], run: Run) -> Provenance:
    """The history of a team that `run` made from these parents."""
    runs, room = [], MAX_JOURNAL_BYTES
    for each in [*dict.fromkeys(earlier for parent in parents for earlier in parent.runs), run][-MAX_RUNS:]:
        room -= len(each.journal)
        runs.append(each if room >= 0 else replace(each, journal=b""))
    return Provenance(tuple(runs))
