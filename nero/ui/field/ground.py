"""The ground: soil, a grid and pebbles, none of which affects play."""

import functools
import math

import numpy as np
import pygame

from nero.ui.field.art import GROUND
from nero.ui.field.camera import Camera

_GRID = (43, 51, 49)
_EDGE = (62, 72, 78)
_PEBBLES = ((47, 54, 51), (22, 27, 26))
_TEXELS = 512
_MIN_GRID_PIXELS = 30


@functools.cache
def _soil() -> pygame.Surface:
    """Patchy earth, lit from above the middle. It is stretched over a field of any size."""
    random = np.random.default_rng(0)
    across = np.linspace(-1, 1, _TEXELS)
    light = 1.14 - 0.19 * (across[:, None] ** 2 + across**2)
    for cells, strength in ((7, 0.16), (19, 0.11), (60, 0.07)):
        coarse = pygame.surfarray.make_surface(random.integers(256, size=(cells, cells, 3)))
        smooth = pygame.transform.smoothscale(coarse, (_TEXELS, _TEXELS))
        light += strength * (pygame.surfarray.array_red(smooth) / 255 - 0.5)
    soil = pygame.Surface((_TEXELS, _TEXELS))
    pygame.surfarray.blit_array(soil, (light[..., None] * GROUND).astype(np.uint8))
    return soil


def draw_ground(surface: pygame.Surface, camera: Camera) -> pygame.Rect:
    """Returns the part of the viewport that the field covers."""
    width, height = camera.size
    scale = camera.scale
    field = pygame.FRect(camera.to_screen((0, height)), (width * scale, height * scale))
    seen = pygame.Rect(field.clip(camera.viewport))
    surface.set_clip(seen)

    # Only the texels in view are stretched: the whole field may be 100,000 pixels wide.
    wide, tall = field.width / _TEXELS, field.height / _TEXELS
    texels = pygame.Rect(
        (seen.x - field.x) / wide, (seen.y - field.y) / tall, seen.width / wide + 2, seen.height / tall + 2
    ).clip(_soil().get_rect())
    size = math.ceil(texels.width * wide) + 1, math.ceil(texels.height * tall) + 1
    soil = pygame.transform.scale(_soil().subsurface(texels), size)
    surface.blit(soil, (field.x + texels.x * wide, field.y + texels.y * tall))

    step = 10 * scale * 2 ** max(math.ceil(math.log2(_MIN_GRID_PIXELS / (10 * scale))), 0)
    for x in np.arange(seen.left + (field.left - seen.left) % step, seen.right, step).tolist():
        pygame.draw.line(surface, _GRID, (x, seen.top), (x, seen.bottom))
    for y in np.arange(seen.top + (field.bottom - seen.top) % step, seen.bottom, step).tolist():
        surface.fill(_GRID, (seen.left, y, seen.width, 1))

    pebbles = camera.to_pixels(np.random.default_rng(1).random((400, 2)) * camera.size)
    grain = min(field.width / 400, 6)
    for index, (x, y) in enumerate(pebbles.tolist()):
        if seen.collidepoint(x, y):
            pygame.draw.circle(surface, _PEBBLES[index % 2], (x, y), max(grain * (0.4 + index % 3 / 5), 1))

    surface.set_clip(camera.viewport)
    border = pygame.Rect(field.inflate(4, 4).clip(camera.viewport.inflate(20, 20)))
    pygame.draw.rect(surface, _EDGE, border, 2, border_radius=4)
    return seen
