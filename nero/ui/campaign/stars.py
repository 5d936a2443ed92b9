"""Stars, which the font lacks."""

import functools

import pygame

from nero.campaign.mission import Mission
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter

_OVERSAMPLING = 4


@functools.lru_cache(maxsize=32)
def _star(pixels: int, colour: str) -> pygame.Surface:
    size = pixels * _OVERSAMPLING
    large = pygame.Surface((size, size), pygame.SRCALPHA)
    large.fill((*pygame.Color(colour)[:3], 0))
    tips = (pygame.Vector2(0, -size * (0.25 if n % 2 else 0.52)).rotate(36 * n) for n in range(10))
    pygame.draw.polygon(large, colour, [tip + pygame.Vector2(0.5, 0.55) * size for tip in tips])
    return pygame.transform.smoothscale(large, (pixels, pixels))


def draw_stars(painter: Painter, box: Box, earned: int, count: int = 3) -> None:
    """A row that is as large as fits."""
    for number, cell in enumerate(box.columns(count, 2)):
        colour = theme.WARNING if number < earned else theme.BORDER
        painter.image(_star(painter.px(min(cell.size)), colour), cell.center)


def draw_targets(painter: Painter, box: Box, mission: Mission, earned: int) -> None:
    """What each star takes, a row each."""
    for stars, (row, score) in enumerate(zip(box.rows(3, 0), mission.stars, strict=True), 1):
        if not mission.battle:
            text = f"{score} robots pass"
        elif score == 1:
            text = f"Win the best of {mission.battle.rounds}"
        else:
            text = f"Win, averaging {score} standing"
        icons = row.cut_left(48).middle(48, 14)
        draw_stars(painter, icons.cut_left(16 * stars), stars * (earned >= stars), stars)
        painter.text(row, text, theme.TEXT if earned >= stars else theme.MUTED)
