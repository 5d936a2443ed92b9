"""A battle as recorded frames. Watching one simulates nothing, so it looks the same on any machine.

Each tick is packed into one row of 16-bit numbers, which is also what a network guest receives. Every
possible row unpacks to something that can be drawn, so rows from strangers need no checking.
"""

import math
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple, TypeAlias

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from nero.arena.chassis import USUAL_CHASSIS
from nero.arena.frame import FIGURE, LONG_AGO, TICKS_PER_SECOND, Frame
from nero.arena.level import MAX_LIFETIME, Level, Name
from nero.arena.rulebook import rules_named
from nero.battle.match import Match, Result
from nero.battle.ring import RingState, ring_centre, ring_seconds
from nero.battle.territory import Holdings
from nero.errors import NeroError, blaming
from nero.files.documents import read_json, write_json
from nero.jit import Floats

REPLAY_FORMAT = 1
REPLAY_SUFFIX = ".replay"
MAX_SQUAD = 50
MAX_TICKS = MAX_LIFETIME * TICKS_PER_SECOND

ROW = np.dtype("<u2")
Row: TypeAlias = NDArray[np.uint16]

_PER_UNIT = 32  # The largest field just fits in 16 bits.
_PER_RING_UNIT = 16  # And so does its diagonal.
_PER_RADIAN = 512 / math.tau
_PER_CAPTURE = 100
# The fields of FIGURE that change in battle, and the steps in which each is kept.
_STEPS = {"x": _PER_UNIT, "y": _PER_UNIT, "heading": _PER_RADIAN, "shot_x": _PER_UNIT, "shot_y": _PER_UNIT}
_STEPS |= dict.fromkeys(("active", "health", "life", "shot_age", "shot_hit", "hurt_age"), 1)


class Side(msgspec.Struct, frozen=True, omit_defaults=True):
    name: Name
    platoons: Annotated[tuple[Name, ...], Meta(max_length=MAX_SQUAD)]
    robots: Annotated[tuple[int, ...], Meta(min_length=1, max_length=MAX_SQUAD)]  # The platoon of each.
    chassis: Annotated[tuple[Name, ...], Meta(max_length=MAX_SQUAD)] = ()  # Of each, unless all are standard.

    def __post_init__(self) -> None:
        if set(self.robots) != set(range(len(self.platoons))):
            raise ValueError("the robots and the platoons do not match")
        if len(self.chassis) not in (0, len(self.robots)):
            raise ValueError("the robots and their chassis do not match")

    @property
    def origins(self) -> list[str]:
        return [self.platoons[platoon] for platoon in self.robots]


class Briefing(msgspec.Struct, frozen=True):
    """What stays the same all through a battle."""

    level: Level
    sides: tuple[Side, Side]
    last_tick: Annotated[int, Meta(ge=1, le=MAX_TICKS)]  # The time limit.

    def __post_init__(self) -> None:
        if self.level.enemies:
            raise ValueError("a battle's level has no enemies")
        try:
            self.chassis_rows()
        except NeroError as error:
            raise ValueError(str(error)) from None

    def chassis_rows(self) -> list[int]:
        rules = rules_named(self.level.rules)
        names = (side.chassis or (USUAL_CHASSIS,) * len(side.robots) for side in self.sides)
        return [rules.chassis_row(name) for own in names for name in own]

    @property
    def robots(self) -> int:
        return sum(len(side.robots) for side in self.sides)

    @property
    def row_length(self) -> int:
        points, platoons = len(self.level.control_points), sum(len(side.platoons) for side in self.sides)
        territory = 2 + 2 * points + 2 * platoons if points else 0
        return self.robots * len(_STEPS) + (2 if ring_seconds(self.level) else territory)


@dataclass(frozen=True, eq=False)
class Moment:
    frame: Frame
    standing: tuple[int, int]
    seconds_left: float
    holdings: Holdings | None
    ring: RingState | None = None


class Kill(NamedTuple):
    tick: int
    side: int  # That lost the robot.


class Replay:
    """It can be watched while it is still growing."""

    def __init__(self, briefing: Briefing) -> None:
        self.briefing = briefing
        self.rows: list[Row] = []  # One for each tick, from 0.
        self.result: Result | None = None  # Stays None if the battle was cut short.
        self.recorded: Result | None = (
            None  # A tournament's own result, if this is its match and ends otherwise.
        )
        sides = briefing.sides
        self._blank = np.zeros(briefing.robots, FIGURE)
        self._blank["side"][len(sides[0].robots) :] = 1
        self._blank["group"] = sides[0].robots + sides[1].robots
        self._blank["arrival_age"] = LONG_AGO
        self._blank["chassis"] = briefing.chassis_rows()
        self._hit_points = rules_named(briefing.level.rules).full_health(self._blank)

    @property
    def ticks(self) -> int:
        """The latest tick that can be shown."""
        return len(self.rows) - 1

    @property
    def title(self) -> str:
        return " v ".join(side.name[:25] for side in self.briefing.sides)

    def moment(self, tick: int) -> Moment:
        level, figures = self.briefing.level, self._blank.copy()
        columns, rest = np.split(self.rows[tick].astype(np.int64), [len(figures) * len(_STEPS)])
        for (name, steps), column in zip(_STEPS.items(), columns.reshape(len(_STEPS), -1), strict=True):
            figures[name] = column if steps == 1 else column / steps
        figures["health"] = np.minimum(figures["health"], self._hit_points)
        first, second = np.bincount(figures["side"][figures["active"]], minlength=2).tolist()
        holdings = None
        if points := len(level.control_points):
            score, owners, progress, targets = np.split(rest, [2, 2 + points, 2 + 2 * points])
            holdings = Holdings(
                np.minimum(owners, 2) - 1,
                np.minimum(progress / _PER_CAPTURE - 1, 1),
                (int(score[0]), int(score[1])),
                targets.reshape(-1, 2) / _PER_UNIT,
            )
        seconds_left = (self.briefing.last_tick - tick) / TICKS_PER_SECOND
        ring = None
        if ring_seconds(level):
            ring = RingState(ring_centre(level), rest[0] / _PER_RING_UNIT, rest[1] / TICKS_PER_SECOND)
        return Moment(Frame(tick, figures), (first, second), seconds_left, holdings, ring)

    def verdict(self) -> str:
        return self._in_words(self.result) if self.result else "The battle was cut short."

    def caveat(self) -> str:
        """Empty unless this is not the battle that its tournament counted."""
        if self.recorded is None:
            return ""
        seconds = self.recorded.ticks / TICKS_PER_SECOND
        return (
            "Fought again, and it goes differently here. "
            f"The tournament recorded, after {seconds:.1f} s: {self._in_words(self.recorded)}"
        )

    def _in_words(self, result: Result) -> str:
        winner, scores = result.winner, result.score or result.standing
        margin = f"{max(scores)} {'points' if result.score else 'robots'} to {min(scores)}"
        return (
            f"A draw, {margin}." if winner is None else f"{self.briefing.sides[winner].name} won, {margin}."
        )

    def track(self, field: str) -> Floats:
        """(ticks + 1, robots): one of the changing fields of FIGURE, all through the battle."""
        robots = self.briefing.robots
        start = list(_STEPS).index(field) * robots
        return np.array([row[start : start + robots] for row in self.rows]) / _STEPS[field]

    def kills(self) -> list[Kill]:
        active = self.track("active") > 0
        falls = np.argwhere(active[:-1] & ~active[1:]).tolist()
        return [Kill(tick + 1, int(self._blank["side"][robot])) for tick, robot in falls]


def record(match: Match) -> Replay:
    """A replay that grows as `match` runs. Call this before its first tick."""
    replay = Replay(Briefing(match.level, (_side(match, 0), _side(match, 1)), match.last_tick))

    def capture() -> None:
        replay.rows.append(_pack(match))
        replay.result = match.result

    match.on_tick = capture
    capture()
    return replay


def _side(match: Match, side: int) -> Side:
    squad, robots = match.squads[side], match.world.robots
    groups = tuple(robots["group"][robots["side"] == side].tolist())
    chassis = tuple(squad.build_of(brain).chassis for brain in range(len(groups)))
    return Side(squad.name, match.platoons[side], groups, () if set(chassis) == {USUAL_CHASSIS} else chassis)


def _pack(match: Match) -> Row:
    robots = match.world.robots
    parts = [
        (robots[name] % math.tau if name == "heading" else robots[name]) * steps
        for name, steps in _STEPS.items()
    ]
    if match.territory:
        held = match.territory.holdings()
        parts += [
            held.score,
            held.owners + 1,
            (held.progress + 1) * _PER_CAPTURE,
            held.targets.ravel() * _PER_UNIT,
        ]
    if match.ring:
        ring = match.ring.state()
        parts.append(np.array([ring.radius * _PER_RING_UNIT, ring.seconds_left * TICKS_PER_SECOND]))
    row: Row = np.concatenate(parts).round().clip(0, 2**16 - 1).astype(ROW)
    return row


class _ReplayFile(msgspec.Struct, omit_defaults=True):
    briefing: Briefing
    result: Result | None
    ticks: Annotated[int, Meta(ge=0, le=MAX_TICKS)]
    # Each column's change from tick to tick, column after column, low bytes before high, deflated.
    frames: bytes
    recorded: Result | None = None


def write_replay(replay: Replay, path: Path) -> None:
    changes = np.diff(np.array(replay.rows), axis=0, prepend=ROW.type(0)).astype(ROW)
    planes = changes.view(np.uint8).reshape(len(changes), -1, 2).T
    frames = zlib.compress(planes.tobytes())
    contents = _ReplayFile(replay.briefing, replay.result, replay.ticks, frames, replay.recorded)
    write_json(path, contents, REPLAY_FORMAT)


def read_replay(path: Path) -> Replay:
    contents = read_json(path, _ReplayFile, REPLAY_FORMAT)
    shape = (2, contents.briefing.row_length, contents.ticks + 1)
    inflater = zlib.decompressobj()
    with blaming(path):
        try:
            data = inflater.decompress(contents.frames, max_length=math.prod(shape) + 1)
        except zlib.error:
            data = b""
        if len(data) != math.prod(shape) or not inflater.eof or contents.ticks > contents.briefing.last_tick:
            raise ValueError("its frames are damaged")
    changes = np.ascontiguousarray(np.frombuffer(data, np.uint8).reshape(shape).T).view(ROW)[..., 0]
    replay = Replay(contents.briefing)
    replay.rows, replay.result = list(changes.cumsum(axis=0, dtype=np.uint16)), contents.result
    replay.recorded = contents.recorded
    return replay
