"""Layout by cutting: each `cut_` call takes a strip off one side of a box and returns the strip."""

from itertools import pairwise

import pygame

from nero.ui.kit.theme import GAP


class Box(pygame.Rect):
    def cut_top(self, height: int, gap: int = GAP) -> "Box":
        strip = Box(self.x, self.y, self.w, height)
        self.update(self.x, self.y + height + gap, self.w, self.h - height - gap)
        return strip

    def cut_bottom(self, height: int, gap: int = GAP) -> "Box":
        strip = Box(self.x, self.bottom - height, self.w, height)
        self.h -= height + gap
        return strip

    def cut_left(self, width: int, gap: int = GAP) -> "Box":
        strip = Box(self.x, self.y, width, self.h)
        self.update(self.x + width + gap, self.y, self.w - width - gap, self.h)
        return strip

    def cut_right(self, width: int, gap: int = GAP) -> "Box":
        strip = Box(self.right - width, self.y, width, self.h)
        self.w -= width + gap
        return strip

    def columns(self, count: int, gap: int = GAP) -> list["Box"]:
        edges = [self.x + (self.w + gap) * index // count for index in range(count + 1)]
        return [Box(left, self.y, right - left - gap, self.h) for left, right in pairwise(edges)]

    def rows(self, count: int, gap: int = GAP) -> list["Box"]:
        edges = [self.y + (self.h + gap) * index // count for index in range(count + 1)]
        return [Box(self.x, top, self.w, bottom - top - gap) for top, bottom in pairwise(edges)]

    def inset(self, x: int, y: int | None = None) -> "Box":
        return Box(self.inflate(-2 * x, -2 * (x if y is None else y)))

    def middle(self, width: int, height: int) -> "Box":
        return Box(self.centerx - width // 2, self.centery - height // 2, width, height)

    def pixels(self, scale: float) -> pygame.Rect:
        left, top = round(self.left * scale), round(self.top * scale)
        return pygame.Rect(left, top, round(self.right * scale) - left, round(self.bottom * scale) - top)
