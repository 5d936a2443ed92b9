"""Low cover, drawn as a row of sandbags, and brush, drawn as a thicket."""

import math

import numpy as np
import pygame

from nero.arena.level import Level
from nero.arena.shelter import REVEALED_TICKS
from nero.arena.terrain import brush_of
from nero.jit import Bools, Records
from nero.ui.field import shapes
from nero.ui.field.art import GROUND, LEAF, SAND, Sprites, mix
from nero.ui.field.camera import Camera

_BAG_LENGTH, _BUSH_WIDTH = 2.2, 4.5  # Field units.
_SMALLEST_BAG, _LARGEST_SPRITE = 7, 300  # Pixels.
_MAX_BUSHES = 150  # To a patch. A wider one has larger bushes.
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))  # Spreads points evenly over a disc, in no visible rows.


def draw_cover(surface: pygame.Surface, camera: Camera, level: Level, sprites: Sprites) -> None:
    bag = max(_BAG_LENGTH * camera.scale, _SMALLEST_BAG)
    size = min(round(2.2 * bag), _LARGEST_SPRITE)
    view = surface.get_rect().inflate(size, size)
    for cover in level.cover:
        start, end = camera.to_screen(cover.start), camera.to_screen(cover.end)
        degrees = round(math.degrees(math.atan2(start[1] - end[1], end[0] - start[0])) / 5) * 5 % 180
        count = max(round(math.dist(start, end) / bag), 1)
        shares = (np.arange(count)[:, None] + 0.5) / count
        for x, y in (start + shares * np.subtract(end, start)).tolist():
            if view.collidepoint(x, y):
                surface.blit(sprites["sandbags", size, SAND, degrees, 1, False], (x - size / 2, y - size / 2))


def draw_brush(surface: pygame.Surface, camera: Camera, level: Level, sprites: Sprites) -> None:
    for patch in level.brush:
        shapes.wash(surface, LEAF, 70, shapes.circle(camera.to_screen(patch.at), patch.radius * camera.scale))
    for patch in level.brush:
        count = min(math.ceil(5 * (patch.radius / _BUSH_WIDTH) ** 2), _MAX_BUSHES)
        width = patch.radius * math.sqrt(5 / count)
        size, turns = min(max(round(width * camera.scale), 4), _LARGEST_SPRITE), np.arange(count)
        spots = (patch.radius - width / 4) * np.sqrt(turns / count) * np.exp(1j * _GOLDEN_ANGLE * turns)
        pixels = camera.to_pixels(np.column_stack((spots.real, spots.imag)) + patch.at) - size / 2
        for index, corner in enumerate(pixels.tolist()):
            colour = mix(LEAF, GROUND, 0.15 * (index % 3))
            surface.blit(sprites["brush", size, colour, index % 4 * 80, 1, False], corner)


def concealed(level: Level, figures: Records) -> Bools:
    """Worked out from what a frame holds, so that replays show it too."""
    x, y, radius = brush_of(level).T
    inside = (np.hypot(figures["x"][:, None] - x, figures["y"][:, None] - y) <= radius).any(axis=1)
    hidden: Bools = inside & (np.minimum(figures["shot_age"], figures["hurt_age"]) >= REVEALED_TICKS)
    return hidden
