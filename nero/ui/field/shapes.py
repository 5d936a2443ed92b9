"""Smooth and translucent shapes that pygame.draw lacks. Everything here is in pixels."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
import pygame

from nero.jit import Floats
from nero.ui.field.art import Colour
from nero.ui.field.camera import Pair


def arc(centre: Pair, radius: float | Floats, start: float, end: float, points: int = 24) -> list[Pair]:
    """Points on a circle between two angles, in radians anticlockwise as the player sees them."""
    angles = np.linspace(start, end, points)
    xs, ys = centre[0] + radius * np.cos(angles), centre[1] - radius * np.sin(angles)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def circle(centre: Pair, radius: float) -> list[Pair]:
    return arc(centre, radius, 0, math.tau, min(max(int(radius), 24), 120))


def _visible(surface: pygame.Surface, start: Pair, end: Pair, margin: float) -> Sequence[Pair]:
    """The ends of the part of a line that can be seen, if any. Zoomed in, lines run far off the window."""
    return pygame.FRect(surface.get_clip()).inflate(2 * margin + 4, 2 * margin + 4).clipline(start, end)


def line(surface: pygame.Surface, colour: Colour, start: Pair, end: Pair) -> None:
    if ends := _visible(surface, start, end, 0):
        pygame.draw.aaline(surface, colour, ends[0], ends[1])


def capsule(surface: pygame.Surface, colour: Colour, start: Pair, end: Pair, radius: float) -> None:
    if ends := _visible(surface, start, end, radius):
        (x0, y0), (x1, y1) = ends
        along = math.atan2(y0 - y1, x1 - x0)
        steps = min(3 + int(radius), 16)
        sides = [along + math.pi * (step / steps - 0.5) for step in range(steps + 1)]
        rim = [(radius * math.cos(angle), radius * math.sin(angle)) for angle in sides]
        outline = [(x1 + x, y1 - y) for x, y in rim] + [(x0 - x, y0 + y) for x, y in rim]
        pygame.draw.polygon(surface, colour, [(round(x), round(y)) for x, y in outline])
        pygame.draw.aalines(surface, colour, True, outline)


def dashes(surface: pygame.Surface, colour: Colour, points: Sequence[Pair], dash: float = 5) -> None:
    """A dashed line through the points."""
    for start, end in itertools.pairwise(points):
        if ends := _visible(surface, start, end, 0):
            first, last = pygame.Vector2(ends[0]), pygame.Vector2(ends[1])
            count = max(round(first.distance_to(last) / (2 * dash)), 1)
            step = (last - first) / count
            for index in range(count):
                pygame.draw.aaline(
                    surface, colour, first + step * (index + 0.2), first + step * (index + 0.8)
                )


def wash(surface: pygame.Surface, colour: Colour, alpha: int, points: Sequence[Pair]) -> None:
    """Tint the inside of a polygon."""
    xs, ys = zip(*points, strict=True)
    box = pygame.Rect(min(xs), min(ys), max(xs) - min(xs) + 2, max(ys) - min(ys) + 2).clip(surface.get_clip())
    if box:
        layer = pygame.Surface(box.size, pygame.SRCALPHA)
        pygame.draw.polygon(layer, (*colour, alpha), [(x - box.x, y - box.y) for x, y in points])
        surface.blit(layer, box)
