"""A level: the field, what stands on it, the rewards and the goal. Also the schema of level files.

Levels are immutable; an edit is `msgspec.structs.replace`. Lengths are in field units, from the bottom left
with y up, angles in degrees anticlockwise from +x, and times in game seconds.
"""

from typing import Annotated, Literal, TypeAlias, get_args

import msgspec
from msgspec import Meta

MIN_FIELD, MAX_FIELD = 30, 2000
MAX_WALLS, MAX_FLAGS, MAX_ENEMIES, MAX_WAYPOINTS = 1000, 100, 100, 100
MAX_ZONES, MAX_FLAGS_IN_ORDER = 100, 12
MAX_COVER, MAX_BRUSH = 200, 100
MAX_RIVAL_ROBOTS = 200
MAX_CONTROL_POINTS = 12
MAX_NAME_LENGTH = 200
MIN_LIFETIME, MAX_LIFETIME = 1, 600

Coordinate: TypeAlias = Annotated[float, Meta(ge=0, le=MAX_FIELD)]
Point: TypeAlias = tuple[Coordinate, Coordinate]
Extent: TypeAlias = Annotated[float, Meta(ge=MIN_FIELD, le=MAX_FIELD)]
Distance: TypeAlias = Annotated[float, Meta(ge=0, le=MAX_FIELD)]
Seconds: TypeAlias = Annotated[float, Meta(ge=MIN_LIFETIME, le=MAX_LIFETIME)]
Slider: TypeAlias = Annotated[float, Meta(ge=-1, le=1)]
Penalty: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=10_000)]
Name: TypeAlias = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
RulesName: TypeAlias = Literal["nero", "classic"]
ZoneColour: TypeAlias = Literal["green", "red"]
Condition: TypeAlias = Literal[
    "always",
    "hurt", "unhurt",
    "reloading", "loaded",
    "enemy_near", "enemy_far",
    "after_flag", "before_flag",
    "green_signal", "red_signal",
]  # fmt: skip


class Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Base of every table that people write by hand: a mistyped key is an error."""


class Rewards(Part, frozen=True):
    approach_enemy: Slider = 0.0
    hit_target: Slider = 0.0
    avoid_fire: Slider = 0.0
    approach_flag: Slider = 0.0
    stick_together: Slider = 0.0
    hold_position: Slider = 0.0
    avoid_spinning: Penalty = 0.0
    spare_friends: Penalty = 0.0
    meet_goal: Penalty = 1.0
    # How close the three approach rewards ask a robot to come.
    enemy_distance: Distance = 0.0
    flag_distance: Distance = 0.0
    friend_distance: Distance = 0.0
    green_zone: Slider = 0.0
    red_zone: Slider = 0.0
    # A slider counts only while a robot meets its condition. That of Meet goal is the goal's own.
    approach_enemy_when: Condition = "always"
    hit_target_when: Condition = "always"
    avoid_fire_when: Condition = "always"
    approach_flag_when: Condition = "always"
    stick_together_when: Condition = "always"
    hold_position_when: Condition = "always"
    avoid_spinning_when: Condition = "always"
    spare_friends_when: Condition = "always"
    green_zone_when: Condition = "always"
    red_zone_when: Condition = "always"

    def when(self, slider: str) -> Condition:
        return getattr(self, f"{slider}_when", "always")

    @property
    def conditions(self) -> dict[str, Condition]:
        """Of the sliders that have one."""
        return {name: self.when(name) for name in self.__struct_fields__ if self.when(name) != "always"}


class Goal(Part, frozen=True):
    """What an exam asks. A robot must meet every condition that is given."""

    # Flags that are in order must all be touched. The signalled zone has the colour of the robot's signal,
    # and a zone of the other colour must then be kept out of.
    reach: Literal["flag", "enemy", "green_zone", "red_zone", "signalled_zone"] | None = None
    within: Annotated[float, Meta(gt=0, le=MAX_FIELD)] = 5.0  # Of a flag or an enemy. Also widens a touch.
    keep_away: Distance | None = None  # Never nearer than this to an enemy.
    hits: Count = 0  # Score at least this many.
    max_hits_taken: Count | None = None
    seconds: Seconds | None = None  # The level's lifetime if absent.
    together: Distance | None = None  # Finish at most this far from the middle of the team.
    when: Condition = "always"  # Being at the place to reach counts only then.
    stay: Annotated[float, Meta(ge=0, le=MAX_LIFETIME)] = 0.0  # And only after so many seconds on end.
    keep_out: ZoneColour | None = None  # Never be in a zone of this colour.

    def __post_init__(self) -> None:
        asked = self.reach, self.keep_away, self.hits, self.together, self.keep_out
        if not any(asked) and self.max_hits_taken is None:
            raise ValueError(
                "a goal needs one of reach, keep_away, keep_out, hits, max_hits_taken and together"
            )
        if not self.reach and (self.stay or self.when != "always"):
            raise ValueError("a goal with stay or when needs a place to reach")

    @property
    def zones(self) -> tuple[ZoneColour, ...]:
        """The colours that it may send a robot to."""
        return tuple(c for c in get_args(ZoneColour) if self.reach in (f"{c}_zone", "signalled_zone"))


class Wall(Part, frozen=True):
    start: Point = msgspec.field(name="from")
    end: Point = msgspec.field(name="to")


class Brush(Part, frozen=True):
    at: Point
    radius: Annotated[float, Meta(ge=1, le=MAX_FIELD)] = 8.0


class Flag(Part, frozen=True):
    at: Point


class Zone(Part, frozen=True):
    """A circle on the ground. The slider of its colour rewards or punishes being there."""

    at: Point
    radius: Annotated[float, Meta(ge=1, le=MAX_FIELD)] = 10.0
    colour: ZoneColour = "green"


class Enemy(Part, frozen=True):
    kind: Literal["target", "turret", "rover", "rival"]
    at: Point
    heading: Annotated[float, Meta(ge=-360, le=360)] = 180.0
    armed: bool = True  # Targets never are.
    armoured: bool = False  # Aiming at it and hitting it earn nothing.
    # Turrets:
    sweep: Literal["narrow", "wide", "tracking"] = "narrow"
    # Rovers. A path runs from `at` through its points and back to `at`. A circle passes through `at`.
    route: Literal["path", "circle", "chase"] = "path"
    path: Annotated[tuple[Point, ...], Meta(max_length=MAX_WAYPOINTS)] = ()
    centre: Point | None = None  # Of the circle; the factory if absent.
    speed: Annotated[float, Meta(ge=0, le=10)] = 4.0
    # Rivals: `count` robots, drawn afresh for each life from the named saved teams.
    teams: Annotated[tuple[Name, ...], Meta(max_length=20)] = ()
    count: Annotated[int, Meta(ge=1, le=50)] = 5

    def __post_init__(self) -> None:
        if self.kind == "rival" and not self.teams:
            raise ValueError('a rival needs the teams it comes from, such as teams = ["rookies"]')


class Variation(Part, frozen=True):
    """What is drawn afresh for each lifetime of training, and for each exam."""

    places: bool = False  # The factory, flags, zones and enemies turn and shift together.
    walls: Annotated[int, Meta(ge=0, le=50)] = 0  # So many more; the first lies across the way to the goal.
    maze: bool = False  # Traps, walls joined to the boundary, and loose walls.
    # Up to so many long walls across the way, from each side of the field in turn.
    switchbacks: Annotated[int, Meta(ge=0, le=10)] = 0


class BattleSetup(Part, frozen=True):
    starts: tuple[Point, Point] | None = None  # Centres of the two squads; left and right if absent.
    seconds: Seconds | None = None  # The rules' time limit if absent.
    # When nobody has been hit for so long, a ring closes in and forces a decision. Never, if absent.
    ring_seconds: Seconds | None = None
    # Control points make it a battle for territory, which the other keys tune.
    points: Annotated[tuple[Point, ...], Meta(max_length=MAX_CONTROL_POINTS)] = ()
    capture_radius: Annotated[float, Meta(ge=1, le=MAX_FIELD)] = 12.0
    capture_seconds: Seconds = 3.0
    respawn_seconds: Seconds = 8.0
    winning_score: Annotated[int, Meta(ge=1, le=10_000)] = 150


class Level(Part, frozen=True):
    name: Name = ""
    rules: RulesName = "nero"
    size: tuple[Extent, Extent] = (160.0, 120.0)
    factory: Point | None = None
    lifetime: Seconds = 10.0
    friendly_fire: bool = False
    live_fire: bool = False  # Hits do damage in training too. The destroyed sit out the rest of a lifetime.
    rewards: Rewards = Rewards()
    goal: Goal | None = None
    vary: Variation | None = None
    battle: BattleSetup | None = None  # Present in levels that are offered as arenas; any level can be one.
    walls: Annotated[tuple[Wall, ...], Meta(max_length=MAX_WALLS)] = ()
    flags: Annotated[tuple[Flag, ...], Meta(max_length=MAX_FLAGS)] = ()
    enemies: Annotated[tuple[Enemy, ...], Meta(max_length=MAX_ENEMIES)] = ()
    zones: Annotated[tuple[Zone, ...], Meta(max_length=MAX_ZONES)] = ()
    flags_in_order: bool = False  # A robot senses only the first that it has not touched, or else the last.
    cover: Annotated[tuple[Wall, ...], Meta(max_length=MAX_COVER)] = ()  # Low walls, which shots pass over.
    brush: Annotated[tuple[Brush, ...], Meta(max_length=MAX_BRUSH)] = ()  # Hides those in it from radar.
    manoeuvres: bool = True  # Whether teams that pick among manoeuvres may take part.

    def __post_init__(self) -> None:
        width, height = self.size
        for what, (x, y) in self._places():
            if not (0 <= x <= width and 0 <= y <= height):
                raise ValueError(f"{what} at [{x:g}, {y:g}] lies outside the {width:g} x {height:g} field")
        if sum(enemy.count for enemy in self.enemies if enemy.kind == "rival") > MAX_RIVAL_ROBOTS:
            raise ValueError(f"a level holds at most {MAX_RIVAL_ROBOTS} rival robots")
        if self.flags_in_order and len(self.flags) > MAX_FLAGS_IN_ORDER:
            raise ValueError(f"at most {MAX_FLAGS_IN_ORDER} flags can be in order")
        if self.rules != "nero" and (self.cover or self.brush or self.zones):
            raise ValueError(f'the "{self.rules}" rules have no cover or brush, and no zones')

    @property
    def factory_centre(self) -> Point:
        return self.factory or (self.size[0] * 3 / 16, self.size[1] / 2)

    @property
    def starts(self) -> tuple[Point, Point]:
        if self.battle and self.battle.starts:
            return self.battle.starts
        width, height = self.size
        return (width / 8, height / 2), (width * 7 / 8, height / 2)

    @property
    def control_points(self) -> tuple[Point, ...]:
        return self.battle.points if self.battle else ()

    @property
    def has_guns(self) -> bool:
        return any(enemy.armed and enemy.kind != "target" for enemy in self.enemies)

    @property
    def conditions(self) -> set[Condition]:
        """Those that its sliders and its goal have."""
        return {*self.rewards.conditions.values(), self.goal.when if self.goal else "always"} - {"always"}

    @property
    def has_signal(self) -> bool:
        sent_by_signal = self.goal is not None and self.goal.reach == "signalled_zone"
        return sent_by_signal or not self.conditions.isdisjoint(("green_signal", "red_signal"))

    def zones_of(self, colour: str) -> list[Zone]:
        return [zone for zone in self.zones if zone.colour == colour]

    @property
    def exam_seconds(self) -> float:
        return self.goal.seconds if self.goal and self.goal.seconds else self.lifetime

    def _places(self) -> list[tuple[str, Point]]:
        places = [("the factory", self.factory_centre)]
        places += [("a battle start", start) for start in self.starts]
        places += [("a control point", point) for point in self.control_points]
        places += [("a wall's end", end) for wall in self.walls for end in (wall.start, wall.end)]
        places += [("an end of cover", end) for wall in self.cover for end in (wall.start, wall.end)]
        places += [("brush", patch.at) for patch in self.brush]
        places += [("a flag", flag.at) for flag in self.flags]
        places += [("a zone", zone.at) for zone in self.zones]
        for enemy in self.enemies:
            places.append((f"a {enemy.kind}", enemy.at))
            places += [("a point of a rover's path", point) for point in enemy.path]
        return places
