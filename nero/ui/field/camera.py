"""The camera: which part of the field a rectangle of the window shows."""

from typing import TypeAlias

import numpy as np
import pygame

from nero.jit import Floats

Pair: TypeAlias = tuple[float, float]

MARGIN = 0.98  # The share of the viewport that a fitted field fills.
FRAMING_ROOM = 0.36  # Of the field's shorter side.
NEAREST_VIEW = 16.0  # Field units across the viewport's shorter side, fully zoomed in.


class Camera:
    """Zoom is kept relative to the fitted field, so `viewport` can be changed at any time."""

    def __init__(self) -> None:
        self.viewport = pygame.Rect(0, 0, 640, 480)
        self.fit((160.0, 120.0))

    def fit(self, size: Pair) -> None:
        """Show the whole of a field of this size."""
        self.size = size
        self.zoom = 1.0
        self.centre = (size[0] / 2, size[1] / 2)

    @property
    def scale(self) -> float:
        """Pixels per field unit."""
        width, height = self.size
        fitted = min(max(self.viewport.width, 1) / width, max(self.viewport.height, 1) / height)
        return fitted * MARGIN * self.zoom

    def zoom_at(self, pixel: Pair, factor: float) -> None:
        """Zoom, keeping the point under `pixel` where it is. Zooming right out fits the field."""
        point = self.to_field(pixel)
        nearest = min(self.viewport.size) / NEAREST_VIEW
        self.zoom *= min(factor, nearest / self.scale)
        if self.zoom <= 1:
            self.fit(self.size)
        else:
            x, y = self.to_screen(point)
            self.pan(pixel[0] - x, pixel[1] - y)

    def pan(self, dx: float, dy: float) -> None:
        """Drag the field by this many pixels."""
        x, y = self.centre[0] - dx / self.scale, self.centre[1] + dy / self.scale
        self.centre = (min(max(x, 0), self.size[0]), min(max(y, 0), self.size[1]))

    def follow(self, point: Pair) -> None:
        """Centre on a point, as nearly as can be done without showing what lies beyond the field."""
        self.centre = tuple(self._inside(np.array(point), self.scale).tolist())

    def glide_to(self, points: Floats, share: float) -> None:
        """Move `share` of the way to the closest view that holds all the points, with room around them."""
        low, high = points.min(axis=0), points.max(axis=0)
        extent = high - low + FRAMING_ROOM * min(self.size)
        zoom = max(float((self.viewport.size / extent).min()) * self.zoom / self.scale, 1.0)
        way = self._inside((low + high) / 2, self.scale * zoom / self.zoom) - self.centre
        # A camera at rest lets the view keep its picture of the scenery.
        if abs(zoom / self.zoom - 1) > 0.02 or np.abs(way).max() * self.scale > 2:
            # The view's edges move in straight lines, so that what both views hold is never lost on the way.
            self.zoom = 1 / ((1 - share) / self.zoom + share / zoom)
            self.centre = tuple((self.centre + way * share).tolist())

    def _inside(self, centre: Floats, scale: float) -> Floats:
        middle = np.divide(self.size, 2)
        spare = np.maximum(middle - np.divide(self.viewport.size, 2 * scale / MARGIN), 0)
        nearest: Floats = np.clip(centre, middle - spare, middle + spare)
        return nearest

    def to_screen(self, point: Pair) -> Pair:
        scale = self.scale
        return (
            self.viewport.centerx + (point[0] - self.centre[0]) * scale,
            self.viewport.centery - (point[1] - self.centre[1]) * scale,
        )

    def to_pixels(self, points: Floats) -> Floats:
        """`to_screen` for an array whose last axis is (x, y)."""
        scale = self.scale
        pixels: Floats = (points - self.centre) * np.array((scale, -scale)) + self.viewport.center
        return pixels

    def to_field(self, pixel: Pair) -> Pair:
        scale = self.scale
        return (
            self.centre[0] + (pixel[0] - self.viewport.centerx) / scale,
            self.centre[1] - (pixel[1] - self.viewport.centery) / scale,
        )
