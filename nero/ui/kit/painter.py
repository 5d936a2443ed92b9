"""Smooth shapes and plain text, drawn in interface units. Text is never read as markup."""

import bisect
import functools
import math
import unicodedata
from collections.abc import Sequence
from typing import Literal, TypeAlias

import pygame
from pygame.typing import ColorLike

from nero.ui.kit import theme
from nero.ui.kit.box import Box

Align: TypeAlias = Literal["left", "centre", "right"]
Place: TypeAlias = tuple[float, float]

LINE_SPACING = 1.42  # Of the font size.
_MAX_TEXT = 2000  # Characters. No box shows more, and SDL cannot render a line of any length.


def printable(text: str) -> str:
    """NUL and lone surrogates crash the font renderer, and other control characters show as boxes."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text[:_MAX_TEXT])


def _fitting(text: str, font: pygame.Font, width: int, suffix: str = "") -> int:
    """How many characters fit in the width."""
    return bisect.bisect(
        range(1, len(text) + 1), width, key=lambda count: font.size(text[:count] + suffix)[0]
    )


@functools.lru_cache(maxsize=600)
def _line_image(text: str, pixels: int, bold: bool, colour: int, width: int) -> pygame.Surface:
    font, text = theme.font(pixels, bold), printable(text)
    if font.size(text)[0] > width:
        text = text[: _fitting(text, font, width, "…")].rstrip() + "…"
    return font.render(text, True, colour) if font.size(text)[0] else pygame.Surface((0, 0))


@functools.lru_cache(maxsize=100)
def _wrap(text: str, pixels: int, bold: bool, width: int) -> tuple[str, ...]:
    font, lines = theme.font(pixels, bold), []
    for paragraph in text.split("\n"):
        rest = printable(paragraph)
        while font.size(rest)[0] > width and len(rest) > 1:
            fitting = max(1, _fitting(rest, font, width))
            space = rest.rfind(" ", 0, fitting + 1)
            end = space if space > 0 else fitting
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
        lines.append(rest)
    return tuple(lines)


@functools.lru_cache(maxsize=600)
def _disc(diameter: int, colour: int) -> pygame.Surface:
    large = pygame.Surface((diameter * 4, diameter * 4), pygame.SRCALPHA)
    large.fill(pygame.Color(colour & 0xFFFFFF00))
    pygame.draw.ellipse(large, pygame.Color(colour), large.get_rect())
    return pygame.transform.smoothscale(large, (diameter, diameter))


def _packed(colour: ColorLike) -> int:
    return int(pygame.Color(colour))


class Painter:
    def __init__(self, surface: pygame.Surface, scale: float) -> None:
        self.surface = surface
        self.scale = scale

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def box(self, box: Box, colour: ColorLike, radius: float = 8, border: ColorLike | None = None) -> None:
        if border is not None:
            self.box(box, border, radius)
            box, radius = box.inset(1), radius - 1
        rect = box.pixels(self.scale)
        if rect.w <= 0 or rect.h <= 0:
            return
        r = min(self.px(radius), rect.w // 2, rect.h // 2)
        bounds = self.surface.get_rect()  # `fill` moves a rectangle that starts off the surface.
        self.surface.fill(colour, rect.inflate(0, -2 * r).clip(bounds))
        if r > 0:
            disc = _disc(2 * r, _packed(colour))
            for y, disc_y in ((rect.top, 0), (rect.bottom - r, r)):
                self.surface.fill(colour, bounds.clip(rect.x + r, y, rect.w - 2 * r, r))
                self.surface.blit(disc, (rect.left, y), (0, disc_y, r, r))
                self.surface.blit(disc, (rect.right - r, y), (r, disc_y, r, r))

    def bar(self, box: Box, share: float, colour: ColorLike = theme.GOOD) -> None:
        self.box(box, theme.HOVERED, box.h)
        self.box(Box(box.topleft, (round(box.w * min(share, 1)), box.h)), colour, box.h)

    def dot(self, centre: Place, radius: float, colour: ColorLike) -> None:
        self.image(_disc(max(1, self.px(2 * radius)), _packed(colour)), centre)

    def image(self, image: pygame.Surface, centre: Place) -> None:
        self.surface.blit(image, image.get_rect(center=(self.px(centre[0]), self.px(centre[1]))))

    def line(self, points: Sequence[Place], colour: ColorLike, width: float = 1) -> None:
        if len(points) < 2:
            return
        # pygame's smooth lines are one pixel wide: a thick one is several, side by side.
        strands = max(1, self.px(width))
        for strand in range(strands):
            shift = (strand - (strands - 1) / 2) * 0.8
            for dx, dy in {(shift, 0.0), (0.0, shift)}:
                shifted = [(x * self.scale + dx, y * self.scale + dy) for x, y in points]
                pygame.draw.aalines(self.surface, colour, False, shifted)

    def area(self, points: Sequence[Place], colour: ColorLike) -> None:
        pygame.draw.polygon(self.surface, colour, [(x * self.scale, y * self.scale) for x, y in points])

    def text(
        self,
        box: Box,
        text: str,
        colour: ColorLike = theme.TEXT,
        size: int = 13,
        bold: bool = False,
        align: Align = "left",
    ) -> None:
        """One line, centred vertically, ending in an ellipsis if it is too long."""
        rect = box.pixels(self.scale)
        image = _line_image(text, self.px(size), bold, _packed(colour), rect.w)
        spare = rect.w - image.get_width()
        x = rect.x + {"left": 0, "centre": spare // 2, "right": spare}[align]
        self.surface.blit(image, (x, rect.y + (rect.h - image.get_height()) // 2))

    def paragraph(
        self, box: Box, text: str, colour: ColorLike = theme.MUTED, size: int = 13, align: Align = "left"
    ) -> None:
        lines = self._lines(text, box.w, size)
        step = round(size * LINE_SPACING)
        room = max(1, box.h // step)
        for index, line in enumerate(lines[:room]):
            shown = " ".join(lines[index:]) if index == room - 1 else line
            self.text(Box(box.x, box.y + index * step, box.w, step), shown, colour, size, align=align)

    def text_width(self, text: str, size: int = 13, bold: bool = False) -> int:
        return math.ceil(theme.font(self.px(size), bold).size(printable(text))[0] / self.scale) + 2

    def paragraph_height(self, text: str, width: int, size: int = 13) -> int:
        return len(self._lines(text, width, size)) * round(size * LINE_SPACING)

    def _lines(self, text: str, width: int, size: int) -> tuple[str, ...]:
        return _wrap(text, self.px(size), False, self.px(width) - 1)
