"""A trainer's journal: every command with its tick, from which the same run can be made again.

It is kept as deflated lines of JSON. Each edit holds the whole level, which deflates to a few dozen bytes.
"""

import copy
import platform
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from nero import __version__
from nero.arena.chassis import USUAL_BUILD, Build
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import MAX_NAME_LENGTH, Level, Name, Part
from nero.arena.provenance import (
    MAX_ACTIVITIES,
    MAX_JOURNAL_BYTES,
    Activity,
    Index,
    Provenance,
    Run,
    descended,
    fingerprint,
)
from nero.arena.team import Team, as_ancestor
from nero.evolution.settings import Settings
from nero.files.disk import MEGABYTE, read_bytes
from nero.files.documents import MAX_JSON_BYTES
from nero.files.library import Library
from nero.files.naming import name_from_file
from nero.files.schema import convert
from nero.teaching.demonstration.files import RECORDINGS
from nero.teaching.lessons import MAX_RECORDINGS, Lesson
from nero.training.sparring.session import Sparring
from nero.training.sparring.terms import MAX_BATTLES, Terms

COMPUTER = f"{platform.system()} {platform.machine()}"
MAX_INFLATED_BYTES, MAX_STEPS = 64 * MEGABYTE, 250_000  # That are read of all a team's journals.
_OTHER_DRILLS = "other drills"


class Step(Part, frozen=True):
    """A command is a method of the trainer, or the start or the end of the run."""

    tick: Index
    command: Literal[
        "start", "edit", "configure", "smite", "converge", "milestone", "keep_as", "drive", "teach",
        "restore", "resume", "spar", "end",
    ]  # fmt: skip
    level: Level | None = None
    restart: bool = False
    rivals: dict[Name, Name] = {}  # noqa: RUF012 (msgspec copies it). Their fingerprints, by name.
    settings: Settings | None = None
    build: Build = USUAL_BUILD
    robot: Index = 0  # At the start, their number.
    action: tuple[float, float, bool] | None = None  # None lets the robot go.
    name: Name = ""
    advice: str = ""
    start_over: bool = False
    recordings: Annotated[tuple[bytes, ...], Meta(max_length=MAX_RECORDINGS)] | None = None  # Their files.
    imitation: Annotated[float, Meta(ge=0, le=1)] | None = None
    terms: Terms | None = None
    battles: Annotated[int, Meta(ge=0, le=MAX_BATTLES)] = 0
    back_to: tuple[Index, Index] = (0, 0)  # The number of steps, and the tick.


class Mark(NamedTuple):
    """A moment to go back to."""

    steps: int
    tick: int
    activities: tuple[Activity, ...]


class Journal:
    def __init__(self, team: Team | None, seed: int) -> None:
        self._parents = [team.history] if team else []
        self._run = Run("", (as_ancestor(team),) if team else (), (), __version__, COMPUTER, seed)
        self._deflater, self._deflated, self._inflated_bytes = zlib.compressobj(), bytearray(), 0
        self._steps = 0
        self._activities: tuple[Activity, ...] = ()  # Up to `_tick`.
        self._drill, self._tick = "", 0

    def add(self, step: Step, rivals: Mapping[str, Team] | None = None) -> None:
        self._activities, self._tick = self.mark(step.tick).activities, step.tick
        self._drill = step.level.name if step.level else self._drill
        self._steps += 1
        if rivals:
            step = replace(step, rivals={name: fingerprint(team.brains) for name, team in rivals.items()})
        if not self._full:
            self._inflated_bytes += len(line := _line(step))
            self._deflated += self._deflater.compress(line)

    def add_lesson(self, tick: int, lesson: Lesson, rules: str, library: Library) -> None:
        """Advice and recordings go in whole, since whoever checks the run has neither."""
        if not lesson.advice and lesson.recordings is None and lesson.imitation is None:
            return
        advice = lesson.text(rules)
        paths = [library.locate(RECORDINGS, ref) for ref in lesson.recordings or ()]
        files = None if lesson.recordings is None else tuple(read_bytes(p, MAX_JSON_BYTES) for p in paths)
        step = Step(tick, "teach", advice=advice, recordings=files, imitation=lesson.imitation)
        self.add(replace(step, start_over=bool(lesson.start_over)))
        if advice:
            rules_given = (line.partition("#")[0].strip() for line in advice.splitlines())
            self.note(Activity("advice", "; ".join(filter(None, rules_given))))
        for path in paths:
            self.note(Activity("showing", name_from_file(path)))

    def add_sparring(self, tick: int, sparring: Sparring) -> None:
        self.add(Step(tick, "spar", terms=sparring.terms, battles=len(sparring.battles)), sparring.opponents)
        self.note(Activity("sparring", sparring.terms.title, seconds=sparring.seconds))

    def fork(self) -> "Journal":
        fork = copy.copy(self)
        fork._deflater, fork._deflated = self._deflater.copy(), self._deflated.copy()
        return fork

    def note(self, activity: Activity) -> None:
        """Something other than a drill, straight after its step."""
        self._activities = _with(self._activities, activity)

    def mark(self, tick: int) -> Mark:
        drill = Activity("drill", self._drill, seconds=(tick - self._tick) / TICKS_PER_SECOND)
        return Mark(self._steps, tick, _with(self._activities, drill) if drill.seconds else self._activities)

    def go_back(self, tick: int, mark: Mark, level: Level) -> None:
        self.add(Step(tick, "restore", level, back_to=(mark.steps, mark.tick)))
        self._activities = mark.activities

    def history(self, team: Team, tick: int) -> Provenance:
        """Of `team`, which is the trainer's at this tick."""
        deflater = self._deflater.copy()
        journal = bytes(self._deflated) + deflater.compress(_line(Step(tick, "end"))) + deflater.flush()
        run = replace(
            self._run,
            fingerprint=fingerprint(team.brains),
            seconds=max(team.trained_seconds - sum(parent.seconds for parent in self._run.ancestors), 0.0),
            activities=self.mark(tick).activities,
            journal=b"" if self._full else journal,
        )
        return descended(self._parents, run)

    @property
    def _full(self) -> bool:
        return len(self._deflated) > MAX_JOURNAL_BYTES or self._inflated_bytes > MAX_INFLATED_BYTES


def read_journals(runs: Iterable[Run]) -> Iterator[list[Step]]:
    """Each run's steps; none for the picking of a squad. ValueError at one that cannot be read."""
    room, steps_left = MAX_INFLATED_BYTES, MAX_STEPS
    for run in runs:
        try:
            data = zlib.decompressobj().decompress(run.journal, room + 1)
            room, steps_left = room - len(data), steps_left - data.count(b"\n")
            fits = min(room, steps_left) >= 0
            steps = [convert(msgspec.Raw(line), Step) for line in data.split(b"\n")[:-1]] if fits else []
        except (zlib.error, ValueError, msgspec.DecodeError, RecursionError):
            fits, steps = True, []
        if not fits or not (run.journal or run.picks):
            raise ValueError("no whole journal of it was kept")
        if not (run.picks or _is_whole(steps)):
            raise ValueError("its journal is damaged, or from another version")
        yield [] if run.picks else steps


def _is_whole(steps: list[Step]) -> bool:
    ticks = [step.tick for step in steps]
    return (
        bool(steps) and (steps[0].command, steps[-1].command) == ("start", "end") and ticks == sorted(ticks)
    )


def _line(step: Step) -> bytes:
    return msgspec.json.encode(step, enc_hook=lambda scalar: scalar.item()) + b"\n"  # Numpy's numbers.


def _with(activities: tuple[Activity, ...], new: Activity) -> tuple[Activity, ...]:
    """Time adds up under each name. Once the list is full, that of new names goes to "other drills"."""
    known = {(activity.kind, activity.name): activity for activity in activities}
    key = new.kind, new.name[:MAX_NAME_LENGTH]
    if key not in known and len(known) >= MAX_ACTIVITIES - 1:
        key = "drill", _OTHER_DRILLS
    old = known.get(key, Activity(*key, began=sum(activity.seconds for activity in activities)))
    return tuple((known | {key: replace(old, seconds=old.seconds + new.seconds)}).values())
