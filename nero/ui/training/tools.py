"""The editor's tools, and what each of them places."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from nero.arena.level import Brush, Enemy, Flag, Level, Point, Wall, Zone
from nero.arena.rulebook import rules_named
from nero.ui.training.objects import FACTORY, Group, Item, Thing, added, bearing, on_field, part, toward

_NEW_WALL, _NEW_COVER, _NEW_PATROL = 24.0, 16.0, 30.0  # Lengths, in robot radii.


class Tool(NamedTuple):
    tip: str
    about: str = ""  # For the panel of what it has placed.
    group: Group | None = None
    make: Callable[[Level, Point], Thing] | None = None
    basic: bool = True  # Whether it is on show before the player asks for more.


def _upright(level: Level, at: Point, radii: float) -> Wall:
    half = radii * rules_named(level.rules).robot_radius / 2
    return Wall(*(on_field(level, toward(at, degrees, half)) for degrees in (270, 90)))


def _facing(level: Level, at: Point) -> float:
    return float(round(bearing(at, level.factory_centre)))


def _rover(level: Level, at: Point) -> Enemy:
    length = _NEW_PATROL * rules_named(level.rules).robot_radius
    stop = toward(at, 90 if at[1] < level.size[1] / 2 else 270, length)
    return Enemy("rover", at, _facing(level, at), path=(on_field(level, stop),))


_ABOUT_LINES = "Drag it to move it, an end to stretch it, or the blue knob to turn it."
_ABOUT_DISCS = "Drag it to move it, or the white knob to change its size."
TOOLS = {
    "select": Tool("Click a robot to look inside it. Drag an object to move it."),
    "wall": Tool(
        "Drag on the field to draw a wall. It stops robots and shots.",
        _ABOUT_LINES,
        "walls",
        lambda level, at: _upright(level, at, _NEW_WALL),
    ),
    "flag": Tool(
        "Place a flag, for Approach flag to draw robots to.",
        "Drag it to move it. Robots sense the nearest flags with a radar of their own.",
        "flags",
        lambda _, at: Flag(at),
    ),
    "target": Tool(
        "Place an enemy that neither moves nor shoots.",
        "Drag it to move it. It counts as an enemy, but never shoots.",
        "enemies",
        lambda _, at: Enemy("target", at),
    ),
    "turret": Tool(
        "Place an enemy gun. Drag as you place it to aim it.",
        "Drag it to move it, or the blue knob to aim it.",
        "enemies",
        lambda level, at: Enemy("turret", at, _facing(level, at)),
    ),
    "rover": Tool(
        "Place a moving enemy, which patrols, circles or chases.",
        "Drag it to move it, or a white knob to change its route.",
        "enemies",
        _rover,
    ),
    "rival": Tool(
        "Place robots of a saved team, to spar against.",
        "Drag the ring to move their start. They start again every lifetime.",
        "enemies",
        lambda level, at: Enemy("rival", at, teams=(rules_named(level.rules).rival,)),
    ),
    "factory": Tool(
        "Move the square where robots start each life.",
        "Drag it to move it. Every life starts somewhere in this square.",
        "factory",
    ),
    "erase": Tool("Click an object to remove it."),
    "zone": Tool(
        "Drag on the field to draw a zone, which rewards or punishes being there.",
        f"{_ABOUT_DISCS} Zones of one colour share a slider and a radar.",
        "zones",
        lambda _, at: Zone(at),
        basic=False,
    ),
    "cover": Tool(
        "Drag to draw low cover. Robots close behind it can fire over it, and are safe while they do not.",
        _ABOUT_LINES,
        "cover",
        lambda level, at: _upright(level, at, _NEW_COVER),
        basic=False,
    ),
    "brush": Tool(
        "Drag to plant brush. It hides robots from radar until they fire or are hit.",
        _ABOUT_DISCS,
        "brush",
        lambda _, at: Brush(at),
        basic=False,
    ),
}


def placed(level: Level, name: str, point: Point) -> tuple[Level, Item]:
    """Add what a tool makes, or move the factory."""
    tool, at = TOOLS[name], on_field(level, point)
    if tool.group and tool.make:
        return added(level, tool.group, tool.make(level, at))
    return replace(level, factory=at), FACTORY


def maker_of(level: Level, item: Item) -> str:
    """The name of the tool that places such things."""
    if isinstance(thing := part(level, item), Enemy):
        return thing.kind
    return next(name for name, tool in TOOLS.items() if tool.group == item.group)
