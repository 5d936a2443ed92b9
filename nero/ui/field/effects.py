"""Tracers, sparks, explosions and arrival flashes.

Each follows from the ages in one frame, so effects pause, step and rewind along with it.
"""

import numpy as np
import pygame

from nero.arena.frame import LONG_AGO
from nero.jit import Bools, Floats, Records
from nero.ui.field import shapes
from nero.ui.field.art import FLAG, GROUND, SUCCESS, WHITE, Colour, Sprites, mix
from nero.ui.field.camera import Camera, Pair
from nero.ui.field.motion import places

# Durations, in ticks.
_TRACER, _SPARK, _ARRIVAL, EXPLOSION_TICKS = 4, 6, 14, 20
_STAGES = 10  # An effect is drawn in this many steps, so that its sprites can be cached.
_FIRE: Colour = (255, 140, 50)
_SMOKE: Colour = (120, 112, 104)


class Effects:
    """The effects of one frame. `size` is the width of a robot's sprite, in pixels."""

    def __init__(
        self,
        surface: pygame.Surface,
        camera: Camera,
        sprites: Sprites,
        figures: Records,
        blend: float,
        size: int,
    ) -> None:
        self._surface, self._camera, self._sprites = surface, camera, sprites
        self._figures, self._blend, self._size = figures, blend, size

    def draw_tracers(self, pixels: Floats, colours: list[Colour]) -> None:
        ends = self._camera.to_pixels(places(self._figures, "shot_x", "shot_y"))
        for robot, progress in self._running("shot_age", _TRACER):
            start, end = pygame.Vector2(pixels[robot].tolist()), pygame.Vector2(ends[robot].tolist())
            muzzle = start.move_towards(end, 0.45 * self._size)
            tail = muzzle.lerp(end, progress**2)
            hit = self._figures["shot_hit"][robot]
            colour = mix(colours[robot], WHITE, 0.35) if hit else mix(colours[robot], GROUND, 0.45)
            ray = mix(colour, GROUND, 0.7 * progress), (tail.x, tail.y), (end.x, end.y)
            if hit:
                shapes.capsule(self._surface, *ray, self._size / 60)
            else:
                shapes.line(self._surface, *ray)
            if progress < 0.5:
                self._stamp("glow", (muzzle.x, muzzle.y), 0.5, FLAG, 1 - progress)

    def draw_bursts(self, pixels: Floats) -> None:
        destroyed = ~self._figures["active"] & (self._figures["health"] == 0)
        for robot, progress in self._running("hurt_age", _SPARK, self._figures["active"]):
            self._stamp("spark", pixels[robot].tolist(), 0.7 + 0.7 * progress, FLAG, 1 - progress**2, robot)
        for robot, progress in self._running("hurt_age", EXPLOSION_TICKS, destroyed):
            at, spread = pixels[robot].tolist(), progress**0.5
            self._stamp("smoke", at, 0.8 + 1.8 * spread, _SMOKE, 0.6 * (1 - progress), robot)
            self._stamp("glow", at, 1.3 + 1.1 * spread, _FIRE, (1 - progress) ** 2)
            self._stamp("debris", at, 1 + 2.4 * spread, FLAG, 1 - progress, robot)
        arrivals = self._camera.to_pixels(places(self._figures, "arrival_x", "arrival_y"))
        for robot, progress in self._running("arrival_age", _ARRIVAL):
            self._stamp("ring", arrivals[robot].tolist(), 0.5 + progress**0.5, SUCCESS, 1 - progress)

    def _running(self, age: str, ticks: int, among: Bools | bool = True) -> list[tuple[int, float]]:
        """The robots whose effect is under way, each with how far along it is, from 0 to 1."""
        ages = self._figures[age]
        progress = (ages + float(self._blend)) / (ticks + 1)
        robots = np.flatnonzero((progress < 1) & (ages < LONG_AGO) & among)
        stages = np.floor(progress[robots] * _STAGES) / _STAGES
        return list(zip(robots.tolist(), stages.tolist(), strict=True))

    def _stamp(
        self, name: str, at: Pair, scale: float, colour: Colour, opacity: float, twist: int = 0
    ) -> None:
        size = round(self._size * scale)
        box = pygame.Rect(at[0] - size / 2, at[1] - size / 2, size, size)
        if box.colliderect(self._camera.viewport):
            self._surface.blit(self._sprites[name, size, colour, twist % 3 * 100, opacity, False], box)
