"""The frames just shown, kept for smooth motion between ticks and for trails."""

import math
from collections import deque

import numpy as np
import pygame

from nero.arena.frame import Frame
from nero.jit import Floats, Records
from nero.ui.field.art import GROUND, Colour, mix
from nero.ui.field.camera import Camera

_TRAIL_TICKS = 48
_TICKS_PER_MARK = 4
_MAX_GAP = 16  # Ticks between frames. Beyond it nothing is known of the path that a robot took.
_CROWD = 150  # Robots. More get trails of one shade, which cost a third as much.


def places(figures: Records, x: str = "x", y: str = "y") -> Floats:
    return np.stack((figures[x], figures[y]), axis=-1, dtype=float)


class Motion:
    def __init__(self) -> None:
        self._before: Frame | None = None
        self._latest: Frame | None = None
        self._marks: deque[tuple[int, Floats, Records]] = deque()  # Tick, places and lives; newest first.

    def advance(self, frame: Frame, blend: float) -> tuple[Floats, Floats]:
        """Take in the frame, and give places and headings `blend` of the way through its last tick."""
        self._remember(frame)
        now = frame.figures
        points, headings = places(now), now["heading"].astype(float)
        if self._before and blend < 1:
            old = self._before.figures
            back = (1 - blend) / (frame.tick - self._before.tick) * (old["life"] == now["life"])
            points += (places(old) - points) * back[:, None]
            headings += ((old["heading"] - headings + math.pi) % math.tau - math.pi) * back
        return points, headings

    def _remember(self, frame: Frame) -> None:
        latest, self._latest = self._latest, frame
        if not (
            latest and len(latest.figures) == len(frame.figures) and 0 <= frame.tick - latest.tick <= _MAX_GAP
        ):
            self._before = None
            self._marks.clear()
        elif frame.tick > latest.tick:
            self._before = latest
        elif not np.array_equal(places(frame.figures), places(latest.figures)):
            self._before = None  # Edited between ticks.
        if not self._marks or frame.tick - self._marks[0][0] >= _TICKS_PER_MARK:
            self._marks.appendleft((frame.tick, places(frame.figures), frame.figures["life"].copy()))
        while frame.tick - self._marks[-1][0] > _TRAIL_TICKS:
            self._marks.pop()

    def draw_trails(
        self,
        surface: pygame.Surface,
        camera: Camera,
        lives: Records,
        pixels: Floats,
        colours: dict[int, Colour],
    ) -> None:
        """Fading lines that lead to `pixels`, for the robots that `colours` lists."""
        if len(self._marks) < 3:
            return
        # The newest mark may lie ahead of a robot drawn between ticks.
        _, points, past_lives = zip(*list(self._marks)[1:], strict=True)
        paths = np.stack((pixels, *camera.to_pixels(np.array(points))), axis=1)
        lengths = 1 + (np.array(past_lives) == lives).cumprod(axis=0).sum(axis=0)
        shades: tuple[tuple[int, int, float], ...] = ((0, 4, 0.66), (3, 8, 0.78), (7, 13, 0.88))
        if len(colours) > _CROWD:
            paths, lengths, shades = paths[:, :7:2], (lengths + 1) // 2, ((0, 4, 0.75),)
        for path, length, colour in zip(
            paths[list(colours)].tolist(), lengths[list(colours)].tolist(), colours.values(), strict=True
        ):
            for first, last, fade in shades:
                if length - first >= 2:
                    pygame.draw.aalines(
                        surface, mix(colour, GROUND, fade), False, path[first : min(last, length)]
                    )
