"""The control points of a battle for territory."""

import math

import pygame

from nero.arena.level import Level
from nero.battle.territory import NOBODY, Holdings
from nero.ui.field import shapes
from nero.ui.field.art import GROUND, SIDE_COLOURS, STEEL, Colour, mix
from nero.ui.field.camera import Camera
from nero.ui.kit import theme


def point_name(index: int) -> str:
    return chr(ord("A") + index)


def owner_colour(owner: int) -> Colour:
    return STEEL if owner == NOBODY else SIDE_COLOURS[owner]


def draw_points(surface: pygame.Surface, camera: Camera, level: Level, holdings: Holdings | None) -> None:
    """A point is tinted by its owner, and an arc round it shows how far a side has come in capturing it."""
    for index, point in enumerate(level.control_points):
        assert level.battle is not None
        owner, progress = (int(holdings.owners[index]), holdings.progress[index]) if holdings else (NOBODY, 0)
        centre, radius = camera.to_screen(point), level.battle.capture_radius * camera.scale
        colour, ring = owner_colour(owner), shapes.circle(centre, radius)
        shapes.wash(surface, colour, 16 if owner == NOBODY else 40, ring)
        pygame.draw.aalines(surface, mix(colour, GROUND, 0.45), True, ring)
        if progress:
            sweep = math.pi / 2, math.pi / 2 - abs(progress) * math.tau
            for inset in (0, 0.8, 1.6, 2.4):
                arc = shapes.arc(centre, radius - inset, *sweep, len(ring))
                pygame.draw.aalines(surface, SIDE_COLOURS[int(progress > 0)], False, arc)
        size = min(max(4 * round(radius / 9), 12), 64)  # In steps, so that zooming loads few fonts.
        letter = theme.font(size, True).render(point_name(index), True, mix(colour, GROUND, 0.3))
        surface.blit(letter, letter.get_rect(center=(centre[0], centre[1] + 0.6 * radius)))
