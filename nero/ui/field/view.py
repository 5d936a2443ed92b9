"""The field view: draws a level and a frame through a camera, and lets the mouse move that camera."""

import math
from typing import Literal

import numpy as np
import pygame

from nero.arena.frame import Frame, Kind
from nero.arena.level import Level
from nero.arena.rulebook import rules_named
from nero.battle.territory import Holdings
from nero.jit import Bools, Floats, Ints, Records
from nero.ui.field import shapes
from nero.ui.field.aims import draw_fixed_aims, draw_moving_aims
from nero.ui.field.art import (
    ENEMY,
    GROUND,
    LEAF,
    SIDE_COLOURS,
    WHITE,
    Colour,
    Sprites,
    health_colour,
    mix,
    robot_shape,
    species_colour,
)
from nero.ui.field.camera import Camera, Pair
from nero.ui.field.effects import Effects
from nero.ui.field.ground import draw_ground
from nero.ui.field.motion import Motion
from nero.ui.field.points import draw_points
from nero.ui.field.scenery import draw_markings, draw_objects, wall_ends
from nero.ui.field.shelter import concealed
from nero.ui.kit import theme

_ZOOM_PER_NOTCH = 1.2
_FOLLOW_ZOOM = 2.0
_GLIDE = 0.04  # Of the way, on each draw.
_DEGREES_PER_SPRITE = 5
_MIN_SPRITE = 22  # Pixels. Robots are drawn larger than life rather than vanish on a big field.
_ENEMY_SHAPES = {Kind.TARGET: "target", Kind.TURRET: "turret", Kind.ROVER: "rover"}
_PAN_BUTTONS = (pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)


class FieldView:
    def __init__(self, background: str = theme.BACKGROUND) -> None:
        self._background = background
        self.camera = Camera()
        self.followed: int | None = None
        self.selected: int | None = None
        self.driven: int | None = None  # It gets a line that shows where its gun points.
        self.framing = False  # Whether the camera keeps close to the robots, when it follows none.
        self.pixels: Floats = np.zeros((0, 2))  # Where each robot was last drawn.
        self._shown: list[int] = []
        self._sprite_size = _MIN_SPRITE
        self._sprites = Sprites()
        self._motion = Motion()
        self._panning = False
        self._was_following = False
        self._scenery = pygame.Surface((0, 0))
        self._scenery_key: object = None

    def handle(self, event: pygame.event.Event) -> bool:
        """Zoom with the wheel and pan with the right or middle button. True if the event was used."""
        camera = self.camera
        if event.type == pygame.MOUSEWHEEL and camera.viewport.collidepoint(pygame.mouse.get_pos()):
            self.framing = False
            camera.zoom_at(pygame.mouse.get_pos(), _ZOOM_PER_NOTCH**event.y)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in _PAN_BUTTONS:
            self._panning = camera.viewport.collidepoint(event.pos)
            return self._panning
        elif event.type == pygame.MOUSEMOTION and self._panning:
            self._panning = any(event.buttons[1:])  # The release may have gone to a dialog.
            if self._panning:
                self.followed, self.framing = None, False
                camera.pan(*event.rel)
        elif event.type == pygame.MOUSEBUTTONUP and event.button in _PAN_BUTTONS and self._panning:
            self._panning = False
        else:
            return False
        return True

    def fit(self) -> None:
        self.followed, self.framing = None, False
        self.camera.fit(self.camera.size)

    def close_in(self) -> None:
        self.followed, self.framing = None, True

    def robot_at(self, pixel: Pair) -> int | None:
        """The robot drawn nearest to a pixel, if any is near."""
        if not self._shown or not self.camera.viewport.collidepoint(pixel):
            return None
        distances = np.hypot(*(self.pixels[self._shown] - pixel).T)
        nearest = int(distances.argmin())
        return self._shown[nearest] if distances[nearest] <= 0.3 * self._sprite_size + 6 else None

    def draw(
        self,
        surface: pygame.Surface,
        level: Level,
        frame: Frame,
        *,
        blend: float = 1.0,
        colour_by: Literal["species", "side"] = "species",
        holdings: Holdings | None = None,
    ) -> None:
        """`blend` is how far to go from the tick before to this one. Above 1, only the effects play on."""
        camera, figures, training = self.camera, frame.figures, colour_by == "species"
        rules = rules_named(level.rules)
        if camera.size != level.size:
            camera.fit(level.size)
        points, headings = self._motion.advance(frame, blend)
        self._aim_camera(points, figures["active"])
        self.pixels = pixels = camera.to_pixels(points)
        self._sprite_size = size = max(
            2 * round(2.15 * min(rules.robot_radius * camera.scale, 90) + 2), _MIN_SPRITE
        )
        in_view = (np.abs(pixels - camera.viewport.center) < np.add(camera.viewport.size, 2 * size) / 2).all(
            axis=1
        )
        self._shown = np.flatnonzero(figures["active"] & in_view).tolist()
        looks = [_look(training, *row) for row in figures[["kind", "chassis", "side", "group"]].tolist()]
        colours = [colour for _, colour in looks]

        clip = surface.get_clip()
        surface.set_clip(camera.viewport.clip(clip))
        surface.blit(self._scenery_for(level, training), camera.viewport)
        if not training:
            draw_points(surface, camera, level, holdings)
        if training:
            draw_moving_aims(surface, camera, level, figures, pixels)
        trails = {robot: colours[robot] for robot in self._shown}
        self._motion.draw_trails(surface, camera, figures["life"], pixels, trails)
        wrecks = np.flatnonzero(~figures["active"] & (figures["health"] == 0) & in_view).tolist()
        self._draw_robots(
            surface, wrecks, [("wreck", colour) for colour in colours] if wrecks else [], headings
        )
        effects = Effects(surface, camera, self._sprites, figures, blend, size)
        effects.draw_tracers(pixels, colours)
        self._draw_robots(surface, self._shown, looks, headings)
        self._draw_leaves(surface, level, figures)
        if not training:
            self._draw_health(surface, figures, rules.full_health(figures))
        effects.draw_bursts(pixels)
        if self.selected in self._shown:
            pygame.draw.aacircle(surface, WHITE, pixels[self.selected].tolist(), 0.5 * size + 3, 2)
        if self.driven in self._shown:
            angle, start = headings[self.driven], pixels[self.driven]
            reach = rules.chassis[figures["chassis"][self.driven]].gun_range
            end = start + reach * camera.scale * np.array((math.cos(angle), -math.sin(angle)))
            shapes.dashes(surface, mix(WHITE, GROUND, 0.5), [start.tolist(), end.tolist()])
        surface.set_clip(clip)

    def _aim_camera(self, points: Floats, active: Bools) -> None:
        if self.followed is not None and self.followed >= len(points):
            self.followed = None
        if self.followed is not None:
            if not self._was_following and self.camera.zoom < _FOLLOW_ZOOM:
                self.camera.zoom_at(self.camera.viewport.center, _FOLLOW_ZOOM / self.camera.zoom)
            self.camera.follow(points[self.followed].tolist())
        elif self.framing and active.any():
            self.camera.glide_to(points[active], _GLIDE)
        self._was_following = self.followed is not None

    def _scenery_for(self, level: Level, training: bool) -> pygame.Surface:
        """All that stands still, redrawn only when it or the camera changes."""
        camera = self.camera
        things = level.rules, level.size, level.walls, level.flags, level.enemies, level.factory, level.goal
        ground = level.cover, level.brush, level.zones, level.flags_in_order, level.rewards
        key = camera.viewport.size, camera.centre, camera.zoom, training, things, ground
        if key != self._scenery_key:
            self._scenery_key = key
            if self._scenery.size != camera.viewport.size:
                self._scenery = pygame.Surface(camera.viewport.size)
            viewport, camera.viewport = camera.viewport, self._scenery.get_rect()
            rules, walls = rules_named(level.rules), wall_ends(level)
            self._scenery.fill(self._background)
            self._scenery.set_clip(draw_ground(self._scenery, camera))
            draw_markings(self._scenery, camera, level, walls, rules, self._sprites, training)
            if training:
                draw_fixed_aims(self._scenery, camera, level)
            self._scenery.set_clip(None)
            draw_objects(self._scenery, camera, level, walls, rules, self._sprites)
            camera.viewport = viewport
        return self._scenery

    def _draw_robots(
        self, surface: pygame.Surface, robots: list[int], looks: list[tuple[str, Colour]], headings: Floats
    ) -> None:
        turns = np.rint(headings[robots] * 360 / math.tau / _DEGREES_PER_SPRITE) * _DEGREES_PER_SPRITE % 360
        size, large = self._sprite_size, self._sprite_size * 3 // 2  # Enemies are few, and they matter.
        sprites = self._sprites.turned(
            (name, large if colour is ENEMY else size, colour, degrees)
            for (name, colour), degrees in zip(map(looks.__getitem__, robots), turns.tolist(), strict=True)
        )
        centres = self.pixels[robots].tolist()
        surface.fblits(
            (sprite, (round(x - sprite.width / 2), round(y - sprite.height / 2)))
            for sprite, (x, y) in zip(sprites, centres, strict=True)
        )

    def _draw_leaves(self, surface: pygame.Surface, level: Level, figures: Records) -> None:
        """Over the robots that brush hides."""
        if level.brush:
            size = self._sprite_size
            leaves, hidden = self._sprites["leaves", size, LEAF, 0, 1, False], concealed(level, figures)
            surface.fblits((leaves, (self.pixels[i] - size / 2).tolist()) for i in self._shown if hidden[i])

    def _draw_health(self, surface: pygame.Surface, figures: Records, full_health: Ints) -> None:
        width, height = 0.7 * self._sprite_size, max(self._sprite_size // 12, 2)
        for robot in self._shown:
            share = figures["health"][robot] / full_health[robot]
            if share < 1:
                x, y = self.pixels[robot].tolist()
                bar = pygame.Rect(x - width / 2, y - 0.55 * self._sprite_size, width, height)
                pygame.draw.rect(surface, (8, 10, 13), bar.inflate(2, 2))
                bar.width = max(round(width * share), 1)
                pygame.draw.rect(surface, health_colour(share), bar)


def _look(training: bool, kind: Kind, chassis: int, side: int, group: int) -> tuple[str, Colour]:
    if kind in _ENEMY_SHAPES:
        return _ENEMY_SHAPES[kind], ENEMY
    return robot_shape(side, chassis), species_colour(group) if training and side == 0 else SIDE_COLOURS[side]
