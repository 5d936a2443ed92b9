"""Editing the objects of a level. Each function returns a new level, with everything still on the field."""

import math
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec.structs import replace

from nero.arena.level import (
    MAX_BRUSH,
    MAX_COVER,
    MAX_ENEMIES,
    MAX_FIELD,
    MAX_FLAGS,
    MAX_WALLS,
    MAX_WAYPOINTS,
    MAX_ZONES,
    Brush,
    Enemy,
    Flag,
    Level,
    Point,
    Wall,
    Zone,
)
from nero.errors import NeroError

Group: TypeAlias = Literal["walls", "flags", "enemies", "zones", "cover", "brush", "factory"]
Thing: TypeAlias = Wall | Flag | Enemy | Zone | Brush

_LIMITS = {
    "walls": (MAX_WALLS, "walls"),
    "flags": (MAX_FLAGS, "flags"),
    "enemies": (MAX_ENEMIES, "enemies"),
    "zones": (MAX_ZONES, "zones"),
    "cover": (MAX_COVER, "pieces of cover"),
    "brush": (MAX_BRUSH, "patches of brush"),
}
_LEAST_RADIUS = 2.0


class Item(NamedTuple):
    group: Group
    number: int = 0


FACTORY = Item("factory")


def items(level: Level, *groups: Group) -> list[Item]:
    return [Item(group, number) for group in groups for number in range(len(getattr(level, group)))]


def part(level: Level, item: Item) -> Thing | None:
    """None for the factory, and for an item that is no longer there."""
    parts = () if item == FACTORY else getattr(level, item.group)
    return parts[item.number] if item.number < len(parts) else None


def place_of(level: Level, item: Item) -> Point:
    match part(level, item):
        case Wall(start=(x0, y0), end=(x1, y1)):
            return (x0 + x1) / 2, (y0 + y1) / 2
        case Flag(at=at) | Enemy(at=at) | Zone(at=at) | Brush(at=at):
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


def added(level: Level, group: Group, thing: Thing) -> tuple[Level, Item]:
    parts = [*getattr(level, group), thing]
    return _with(level, group, parts), Item(group, len(parts) - 1)


def swapped(level: Level, item: Item, other: Item) -> Level:
    parts = list(getattr(level, item.group))
    parts[item.number], parts[other.number] = parts[other.number], parts[item.number]
    return _with(level, item.group, parts)


def amended(level: Level, **changes: Any) -> Level:
    """As `replace`, but what no level may be is refused in words for the player."""
    try:
        return replace(level, **changes)
    except ValueError as error:
        raise NeroError(f"{str(error)[0].upper()}{str(error)[1:]}.") from None


def _with(level: Level, group: str, parts: list[Any]) -> Level:
    limit, things = _LIMITS[group]
    if len(parts) > limit:
        raise NeroError(f"A level holds at most {limit} {things}.")
    # A zone would do nothing while the slider of its colour is at zero.
    new_colours = {zone.colour for zone in parts if group == "zones" and not level.zones_of(zone.colour)}
    idle = {colour for colour in new_colours if not getattr(level.rewards, f"{colour}_zone")}
    rewards = replace(
        level.rewards, **{f"{colour}_zone": 1.0 if colour == "green" else -1.0 for colour in idle}
    )
    return amended(level, rewards=rewards, **{group: tuple(parts)})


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
        case Flag() | Zone() | Brush():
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
        case Zone(at=at, radius=radius) | Brush(at=at, radius=radius):
            return {"radius": toward(at, 0 if at[0] < level.size[0] / 2 else 180, radius)}
        case Enemy(kind="rover", route="circle", centre=centre):
            return {"centre": centre or level.factory_centre}
        case Enemy(kind="rover", route="path", path=path):
            return dict(enumerate(path))
    return {}


def with_knob(level: Level, item: Item, knob: str | int, point: Point | None) -> Level:
    """Move a knob. A path's stop is removed by None, and added by the number after its last."""
    points = [] if point is None else [on_field(level, point)]
    if knob == "radius":
        radius = round(math.dist(place_of(level, item), points[0]), 1)
        return changed(level, item, radius=min(max(radius, _LEAST_RADIUS), MAX_FIELD))
    if isinstance(knob, str):
        return changed(level, item, **{knob: points[0]})
    if knob >= MAX_WAYPOINTS:
        raise NeroError(f"A path has at most {MAX_WAYPOINTS} stops.")
    path = level.enemies[item.number].path
    return changed(level, item, path=(*path[:knob], *points, *path[knob + 1 :]))
