"""Colours and sprites. Each drawing in assets/art is 40 across, faces right, and has a body of radius 10."""

import functools
import io
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import pygame

from nero.arena.chassis import CHASSIS
from nero.files.shipped import data_folder

Colour: TypeAlias = tuple[int, int, int]

# Blue and orange stay apart under every common colour blindness; the sides also differ in shape.
SIDE_COLOURS: tuple[Colour, Colour] = ((77, 190, 255), (255, 159, 54))
SIDE_NAMES = ("Blue", "Orange")
SIDE_SHAPES = ("robot", "rival")
ENEMY: Colour = (255, 107, 94)
FLAG: Colour = (255, 200, 87)
SUCCESS: Colour = (78, 217, 154)
WHITE: Colour = (236, 241, 246)
STEEL: Colour = (139, 151, 166)
SAND: Colour = (176, 154, 108)
LEAF: Colour = (62, 112, 66)
GROUND: Colour = (31, 37, 35)

# No reds or oranges, which belong to enemies.
_SPECIES: tuple[Colour, ...] = (
    SIDE_COLOURS[0],
    SUCCESS,
    (167, 139, 250),
    (242, 166, 216),
    (196, 228, 104),
    (98, 230, 226),
    (112, 138, 255),
    (222, 120, 240),
)
_ICON_COLOURS = {
    "select": WHITE,
    "wall": STEEL,
    "cover": SAND,
    "brush": LEAF,
    "erase": STEEL,
    "flag": FLAG,
    "zone": SUCCESS,
    "factory": SIDE_COLOURS[0],
    "robot": SIDE_COLOURS[0],
    "rival": SIDE_COLOURS[1],
}
_RENDERS_PER_FRAME = 12  # Each takes about 0.2 ms.
_TILTED_ICONS = ("turret", "rover", "rival", "robot")


def species_colour(species: int) -> Colour:
    return _SPECIES[species % len(_SPECIES)]


def robot_shape(side: int, chassis: int) -> str:
    """The name of its drawing. `chassis` is a row of their table."""
    return f"{SIDE_SHAPES[side]}_{CHASSIS[chassis].name}" if chassis else SIDE_SHAPES[side]


def hex_code(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


def health_colour(share: float) -> Colour:
    return SUCCESS if share > 0.65 else FLAG if share > 0.3 else ENEMY


@functools.cache
def mix(colour: Colour, other: Colour, share: float) -> Colour:
    """`colour`, moved `share` of the way to `other`."""
    red, green, blue, _ = pygame.Color(colour).lerp(other, share)
    return red, green, blue


@functools.cache
def _shapes(name: str) -> str:
    text = (data_folder("assets") / "art" / f"{name}.svg").read_text(encoding="utf-8")
    return text.partition(">")[2].replace("</svg>", "")


def render(
    name: str, size: int, colour: Colour, degrees: float = 0, opacity: float = 1, shadow: bool = False
) -> pygame.Surface:
    """A square sprite. It is turned as a drawing and not as pixels, so it is sharp at every angle."""
    shapes = _shapes(name).replace("currentColor", hex_code(colour))
    svg = (
        f'<svg width="{size}" height="{size}" viewBox="-20 -20 40 40">{_shapes("shadow") if shadow else ""}'
        f'<g transform="rotate({-degrees})" opacity="{opacity}">{shapes}</g></svg>'
    )
    sprite = pygame.Surface((size, size), pygame.SRCALPHA)  # In the pixel format that blits fastest.
    sprite.blit(pygame.image.load(io.BytesIO(svg.encode()), "svg"))
    return sprite


def icon(name: str, size: int) -> pygame.Surface:
    return render(name, size, _ICON_COLOURS.get(name, ENEMY), 25 if name in _TILTED_ICONS else 0)


class Sprites(dict[tuple[str, int, Colour, float, float, bool], pygame.Surface]):
    """Sprites by the arguments of `render`, made on first use and dropped when they take too much memory."""

    MAX_PIXELS = 8_000_000
    _pixels = 0

    def __missing__(self, key: tuple[str, int, Colour, float, float, bool]) -> pygame.Surface:
        if self._pixels > self.MAX_PIXELS:
            self.clear()
            self._pixels = 0
        self._pixels += key[1] ** 2
        sprite = self[key] = render(*key)
        return sprite

    def turned(self, looks: Iterable[tuple[str, int, Colour, float]]) -> Iterator[pygame.Surface]:
        """A frame's robots, by name, size, colour and degrees.

        After a zoom all are new. Only some are rendered at once; the rest are turned as pixels meanwhile.
        """
        renders = _RENDERS_PER_FRAME
        for name, size, colour, degrees in looks:
            key = name, size, colour, degrees, 1, name != "wreck"
            renders -= key not in self
            if renders >= 0 or key in self:
                yield self[key]
            else:
                yield pygame.transform.rotate(self[name, size, colour, 0, 1, False], degrees)
