"""The ring that ends a stalemate: its edge, the ground beyond it, and its countdown."""

import math

import pygame

from nero.battle.ring import RingState
from nero.ui.field import art, shapes
from nero.ui.field.camera import Camera
from nero.ui.field.scenery import plant_flag
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter

WARNING_SECONDS = 5  # The countdown shows from here on. Every hit starts it again.
_SHADE = 46  # Of the ground outside, from 255.


def draw_ring_notice(painter: Painter, box: Box, ring: RingState | None) -> None:
    if ring is None or ring.seconds_left > WARNING_SECONDS:
        return
    text, colour = "The ring is closing. Robots outside it wear down.", theme.BAD
    if ring.seconds_left:
        text, colour = (
            f"Nobody is being hit. The ring closes in {math.ceil(ring.seconds_left)}.",
            theme.WARNING,
        )
    tag = box.middle(min(painter.text_width(text, bold=True) + 28, box.w), box.h)
    painter.box(tag, theme.PANEL, box.h // 2, colour)
    painter.text(tag, text, colour, bold=True, align="centre")


def draw_ring(surface: pygame.Surface, camera: Camera, ring: RingState | None) -> None:
    if ring is None or ring.seconds_left:
        return
    corners = camera.to_screen((0, camera.size[1])), camera.to_screen((camera.size[0], 0))
    field, clip = pygame.Rect(corners[0], pygame.Vector2(corners[1]) - corners[0]), surface.get_clip()
    surface.set_clip(field.clip(camera.viewport).clip(clip))
    area, centre, radius = surface.get_clip(), camera.to_screen(ring.centre), ring.radius * camera.scale
    shade = pygame.Surface(area.size, pygame.SRCALPHA)
    shade.fill((*art.ENEMY, _SHADE))
    pygame.draw.circle(shade, (0, 0, 0, 0), pygame.Vector2(centre) - area.topleft, radius)
    surface.blit(shade, area)
    for inset in (0, 0.8, 1.6):
        pygame.draw.aalines(surface, art.ENEMY, True, shapes.circle(centre, max(radius - inset, 0)))
    plant_flag(surface, art.Sprites(), centre, max(camera.viewport.height // 14, 24), art.FLAG)
    surface.set_clip(clip)
