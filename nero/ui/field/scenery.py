"""What a level puts on the ground and does not move: walls, flags, the factory, turret arcs and routes."""

import functools
import math

import numpy as np
import pygame

from nero.arena.enemies import SWEEP_DEGREES
from nero.arena.level import MAX_ENEMIES, Enemy, Level, Wall
from nero.arena.rules import Rules
from nero.arena.terrain import clear_distance
from nero.jit import Floats
from nero.ui.field import shapes
from nero.ui.field.art import ENEMY, FLAG, GROUND, SIDE_COLOURS, STEEL, Sprites, mix
from nero.ui.field.camera import Camera, Pair
from nero.ui.kit import theme

_WALL = (89, 100, 112)
_WALL_SHADOW = (15, 18, 18)


def draw_markings(
    surface: pygame.Surface, camera: Camera, level: Level, rules: Rules, training: bool
) -> None:
    """What lies flat on the ground."""
    if training:
        _draw_factory(surface, camera, level.factory_centre, rules.factory_size)
    reach = level.goal.within if training and level.goal and level.goal.reach == "flag" else None
    for flag in level.flags:
        ring = shapes.circle(camera.to_screen(flag.at), (reach or 2 * rules.robot_radius) * camera.scale)
        shapes.wash(surface, FLAG, 30, ring)
        if reach:
            pygame.draw.aalines(surface, mix(FLAG, GROUND, 0.55), True, ring)
    for enemy in level.enemies:
        if enemy.kind == "turret" and enemy.armed:
            outline = camera.to_pixels(_covered_ground(enemy, level.walls, rules.gun_range))
            shapes.wash(surface, ENEMY, 12 if enemy.sweep == "tracking" else 22, outline.tolist())
        elif enemy.kind == "rover":
            _draw_route(surface, camera, level, enemy)
        elif enemy.kind == "rival":
            ring = shapes.arc(
                camera.to_screen(enemy.at), 4 * rules.robot_radius * camera.scale, 0, math.tau, 15
            )
            shapes.dashes(surface, mix(SIDE_COLOURS[1], GROUND, 0.4), ring)


def draw_objects(
    surface: pygame.Surface, camera: Camera, level: Level, rules: Rules, sprites: Sprites
) -> None:
    """What stands on the ground."""
    radius = rules.wall_radius * camera.scale + 1.5
    walls = [(camera.to_screen(wall.start), camera.to_screen(wall.end)) for wall in level.walls]
    # Layer by layer, so that walls that touch merge into one shape.
    for colour, shift, share in ((_WALL_SHADOW, 0.8, 1.0), (_WALL, 0, 1.0), (STEEL, -0.1, 0.4)):
        dx, dy = 0.7 * shift * radius, shift * radius
        for (x0, y0), (x1, y1) in walls:
            shapes.capsule(surface, colour, (x0 + dx, y0 + dy), (x1 + dx, y1 + dy), radius * share)
    size = round(min(max(8 * rules.robot_radius * camera.scale, 30), 160))
    for flag in level.flags:
        x, y = camera.to_screen(flag.at)
        surface.blit(
            sprites["flag", size, FLAG, 0, 1, False], (x - 0.35 * size, y - 0.85 * size)
        )  # The pole's foot.


def _draw_factory(surface: pygame.Surface, camera: Camera, centre: Pair, size: float) -> None:
    x, y = camera.to_screen(centre)
    half = size * camera.scale / 2
    corners = [(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)]
    shapes.wash(surface, SIDE_COLOURS[0], 26, corners)
    shapes.dashes(surface, mix(SIDE_COLOURS[0], GROUND, 0.35), [*corners, corners[0]])
    label = theme.font(max(camera.viewport.height // 48, 11), False).render("Factory", True, theme.MUTED)
    surface.blit(label, label.get_rect(midtop=(x, y + half + 4)))


def _draw_route(surface: pygame.Surface, camera: Camera, level: Level, rover: Enemy) -> None:
    colour = mix(ENEMY, GROUND, 0.55)
    if rover.route == "circle":
        centre = rover.centre or level.factory_centre
        radius = math.dist(centre, rover.at) * camera.scale
        shapes.dashes(surface, colour, shapes.arc(camera.to_screen(centre), radius, 0, math.tau, 61))
    elif rover.route == "path":
        stops = [camera.to_screen(point) for point in (rover.at, *rover.path)]
        shapes.dashes(surface, colour, stops + stops[:1] if len(stops) > 2 else stops)
        for stop in stops:
            shapes.capsule(surface, colour, stop, stop, 2.5)


@functools.lru_cache(maxsize=MAX_ENEMIES)
def _covered_ground(turret: Enemy, walls: tuple[Wall, ...], reach: float) -> Floats:
    """The outline of what a turret can shoot at, which leaves out the shelter behind walls."""
    half = SWEEP_DEGREES.get(turret.sweep, 180)
    angles = np.radians(np.linspace(turret.heading - half, turret.heading + half, 2 * half + 1))
    directions = np.column_stack((np.cos(angles), np.sin(angles)))
    ends = np.array([(*wall.start, *wall.end) for wall in walls], dtype=float).reshape(-1, 4)
    x, y = map(float, turret.at)
    lengths = np.array([clear_distance(ends, x, y, dx, dy, reach) for dx, dy in directions.tolist()])
    rim = directions * lengths[:, None]
    # Filling costs by the corner, so keep every fourth ray, and those at the edge of a shelter.
    keep = np.arange(len(rim)) % 4 == 0
    keep[1:-1] |= np.abs(np.diff(lengths, 2)) > 0.01 * lengths[1:-1]
    outline: Floats = np.vstack((rim[keep], (0, 0) if half < 180 else rim[0])) + turret.at
    return outline
