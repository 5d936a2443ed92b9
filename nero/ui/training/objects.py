"""Editing the objects of a level. Each function returns a new level, with everything still on the field."""

import math
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from nero.arena.level import (
    MAX_ENEMIES,
    MAX_FLAGS,
    MAX_RIVAL_ROBOTS,
    MAX_WALLS,
    MAX_WAYPOINTS,
    Enemy,
    Flag,
    Level,
    Point,
    Wall,
)
from nero.arena.rulebook import rules_named
from nero.errors import NeroError

_LIMITS = {"walls": MAX_WALLS, "flags": MAX_FLAGS, "enemies": MAX_ENEMIES}
_NEW_WALL = 24.0  # Lengths, in robot radii.
_NEW_PATROL = 30.0


class Item(NamedTuple):
    group: Literal["walls", "flags", "enemies", "factory"]
    number: int = 0


FACTORY = Item("factory")


def part(level: Level, item: Item) -> Wall | Flag | Enemy | None:
    """None for the factory, and for an item that is no longer there."""
    parts = () if item == FACTORY else getattr(level, item.group)
    return parts[item.number] if item.number < len(parts) else None


def place_of(level: Level, item: Item) -> Point:
    match part(level, item):
        case Wall(start=(x0, y0), end=(x1, y1)):
            return (x0 + x1) / 2, (y0 + y1) / 2
        case Flag(at=at) | Enemy(at=at):
            return at
    return level.factory_centre


def bearing(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])) % 360


def toward(start: Point, degrees: float, distance: float) -> Point:
    angle = math.radians(degrees)
    return start[0] + distance * math.cos(angle), start[1] + distance * math.sin(angle)


def heading_of(level: Level, item: Item) -> float | None:
    """None for what cannot be turned."""
    match part(level, item):
        case Wall(start=start, end=end):
            return bearing(start, end)
        case Enemy(kind="turret" | "rover", heading=heading):
            return heading % 360
    return None


def on_field(level: Level, point: Point) -> Point:
    """The nearest point of the field, rounded so that a saved level stays readable."""
    x, y = (float(min(max(round(c, 1), 0), extent)) for c, extent in zip(point, level.size, strict=True))
    return x, y


def changed(level: Level, item: Item, **changes: Any) -> Level:
    parts = list(getattr(level, item.group))
    parts[item.number] = replace(parts[item.number], **changes)
    return _with(level, item.group, parts)


def removed(level: Level, item: Item) -> Level:
    return _with(level, item.group, [p for n, p in enumerate(getattr(level, item.group)) if n != item.number])


def _with(level: Level, group: str, parts: list[Any]) -> Level:
    if len(parts) > _LIMITS[group]:
        raise NeroError(f"A level holds at most {_LIMITS[group]} {group}.")
    if group == "enemies" and sum(e.count for e in parts if e.kind == "rival") > MAX_RIVAL_ROBOTS:
        raise NeroError(f"A level holds at most {MAX_RIVAL_ROBOTS} rival robots.")
    return replace(level, **{group: tuple(parts)})


def placed(level: Level, kind: str, point: Point) -> tuple[Level, Item]:
    """Add a wall, a flag or an enemy of some kind, or move the factory."""
    at, rules = on_field(level, point), rules_named(level.rules)
    facing = float(round(bearing(at, level.factory_centre)))
    new: Wall | Flag | Enemy
    match kind:
        case "factory":
            return replace(level, factory=at), FACTORY
        case "wall":
            half = _NEW_WALL * rules.robot_radius / 2
            new = Wall(*(on_field(level, toward(at, degrees, half)) for degrees in (270, 90)))
        case "flag":
            new = Flag(at)
        case "rover":
            stop = toward(at, 90 if at[1] < level.size[1] / 2 else 270, _NEW_PATROL * rules.robot_radius)
            new = Enemy("rover", at, facing, path=(on_field(level, stop),))
        case "rival":
            new = Enemy("rival", at, teams=(rules.rival,))
        case "turret":
            new = Enemy("turret", at, facing)
        case _:
            new = Enemy("target", at)
    group: Any = {Wall: "walls", Flag: "flags", Enemy: "enemies"}[type(new)]
    parts = [*getattr(level, group), new]
    return _with(level, group, parts), Item(group, len(parts) - 1)


def moved(level: Level, item: Item, dx: float, dy: float) -> Level:
    thing = part(level, item)
    # A wall stops at the edge rather than being squashed against it.
    xs, ys = zip(
        *((thing.start, thing.end) if isinstance(thing, Wall) else [place_of(level, item)]), strict=True
    )
    dx = min(max(dx, -min(xs)), level.size[0] - max(xs))
    dy = min(max(dy, -min(ys)), level.size[1] - max(ys))

    def shifted(point: Point) -> Point:
        return on_field(level, (point[0] + dx, point[1] + dy))

    match thing:
        case Wall():
            return changed(level, item, start=shifted(thing.start), end=shifted(thing.end))
        case Flag():
            return changed(level, item, at=shifted(thing.at))
        case Enemy():
            return changed(level, item, at=shifted(thing.at), path=tuple(map(shifted, thing.path)))
    return replace(level, factory=shifted(level.factory_centre))


def turned(level: Level, item: Item, degrees: float) -> Level:
    """Point a wall or an enemy this way."""
    wall = part(level, item)
    if not isinstance(wall, Wall):
        return changed(level, item, heading=float(round(degrees) % 360))
    middle, half = place_of(level, item), math.dist(wall.start, wall.end) / 2
    start, end = (on_field(level, toward(middle, degrees, reach)) for reach in (-half, half))
    return changed(level, item, start=start, end=end)


def knobs(level: Level, item: Item) -> dict[str | int, Point]:
    """The points of an object that move on their own: by field name, or by number along a rover's path."""
    match part(level, item):
        case Wall(start=start, end=end):
            return {"start": start, "end": end}
        case Enemy(kind="rover", route="circle", centre=centre):
            return {"centre": centre or level.factory_centre}
        case Enemy(kind="rover", route="path", path=path):
            return dict(enumerate(path))
    return {}


def with_knob(level: Level, item: Item, knob: str | int, point: Point | None) -> Level:
    """Move a knob. A path's stop is removed by None, and added by the number after its last."""
    points = [] if point is None else [on_field(level, point)]
    if isinstance(knob, str):
        return changed(level, item, **{knob: points[0]})
    if knob >= MAX_WAYPOINTS:
        raise NeroError(f"A path has at most {MAX_WAYPOINTS} stops.")
    path = level.enemies[item.number].path
    return changed(level, item, path=(*path[:knob], *points, *path[knob + 1 :]))
