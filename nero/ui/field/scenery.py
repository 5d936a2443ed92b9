"""What a level puts on the ground and does not move: walls, flags, the factory, turret arcs and routes."""

import functools
import math

import numpy as np
import pygame

from nero.arena.enemies import SWEEP_DEGREES
from nero.arena.level import MAX_ENEMIES, Enemy, Level
from nero.arena.rules import Rules
from nero.arena.terrain import clear_distance
from nero.jit import Floats
from nero.ui.field import shapes
from nero.ui.field.art import ENEMY, FLAG, GROUND, SIDE_COLOURS, STEEL, Colour, Sprites, mix
from nero.ui.field.camera import Camera, Pair
from nero.ui.field.shelter import draw_brush, draw_cover
from nero.ui.kit import theme

_WALL = (89, 100, 112)
_WALL_SHADOW = (15, 18, 18)
_SMOOTH_WALLS = 100  # In view. More are drawn as plain lines, which cost a tenth as much.


def wall_ends(level: Level) -> Floats:
    """(walls, 2 ends, x and y)."""
    return np.array([(*wall.start, *wall.end) for wall in level.walls], dtype=float).reshape(-1, 2, 2)


def draw_markings(
    surface: pygame.Surface,
    camera: Camera,
    level: Level,
    walls: Floats,
    rules: Rules,
    sprites: Sprites,
    training: bool,
) -> None:
    """What lies flat on the ground."""
    draw_brush(surface, camera, level, sprites)
    if training:
        _draw_factory(surface, camera, level.factory_centre, rules.factory_size)
    within = level.goal.within if training and level.goal and level.goal.reach == "flag" else None
    for flag in level.flags:
        ring = shapes.circle(camera.to_screen(flag.at), (within or 2 * rules.robot_radius) * camera.scale)
        shapes.wash(surface, FLAG, 30, ring)
        if within:
            pygame.draw.aalines(surface, mix(FLAG, GROUND, 0.55), True, ring)
    for enemy in level.enemies:
        if enemy.kind == "turret" and enemy.armed:
            reach = rules.gun_range
            near = _walls_within(walls, np.subtract(enemy.at, reach), np.add(enemy.at, reach))
            outline = camera.to_pixels(_covered_ground(enemy, near.tobytes(), reach))
            shapes.wash(surface, ENEMY, 12 if enemy.sweep == "tracking" else 22, outline.tolist())
        elif enemy.kind == "rover":
            _draw_route(surface, camera, level, enemy)
        elif enemy.kind == "rival":
            ring = shapes.arc(
                camera.to_screen(enemy.at), 4 * rules.robot_radius * camera.scale, 0, math.tau, 15
            )
            shapes.dashes(surface, mix(SIDE_COLOURS[1], GROUND, 0.4), ring)


def draw_objects(
    surface: pygame.Surface, camera: Camera, level: Level, walls: Floats, rules: Rules, sprites: Sprites
) -> None:
    """What stands on the ground."""
    draw_cover(surface, camera, level, sprites)
    _draw_walls(surface, camera, walls, rules.wall_radius * camera.scale + 1.5)
    size = round(min(max(8 * rules.robot_radius * camera.scale, 30), 160))
    for flag in level.flags:
        plant_flag(surface, sprites, camera.to_screen(flag.at), size, FLAG)


def plant_flag(surface: pygame.Surface, sprites: Sprites, foot: Pair, size: int, colour: Colour) -> None:
    surface.blit(sprites["flag", size, colour, 0, 1, False], (foot[0] - 0.35 * size, foot[1] - 0.85 * size))


def _walls_within(walls: Floats, low: Floats, high: Floats) -> Floats:
    """Those whose bounds touch a rectangle."""
    touching: Floats = walls[((walls.max(axis=1) >= low) & (walls.min(axis=1) <= high)).all(axis=1)]
    return touching


def _draw_walls(surface: pygame.Surface, camera: Camera, walls: Floats, radius: float) -> None:
    corners = np.array((camera.viewport.topleft, camera.viewport.bottomright))
    walls = _walls_within(camera.to_pixels(walls), corners[0] - 2 * radius, corners[1] + 2 * radius)
    # Layer by layer, so that walls that touch merge into one shape.
    for colour, shift, share in ((_WALL_SHADOW, 0.8, 1.0), (_WALL, 0, 1.0), (STEEL, -0.1, 0.4)):
        for start, end in (walls + np.multiply((0.7, 1), shift * radius)).tolist():
            if len(walls) <= _SMOOTH_WALLS:
                shapes.capsule(surface, colour, start, end, radius * share)
            else:
                pygame.draw.line(surface, colour, start, end, round(2 * radius * share))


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
def _covered_ground(turret: Enemy, walls: bytes, reach: float) -> Floats:
    """The outline of what a turret can shoot at, which leaves out the shelter behind walls."""
    half = SWEEP_DEGREES.get(turret.sweep, 180)
    angles = np.radians(np.linspace(turret.heading - half, turret.heading + half, 2 * half + 1))
    directions = np.column_stack((np.cos(angles), np.sin(angles)))
    ends = np.frombuffer(walls).reshape(-1, 4).copy()  # The kernel is compiled for writable arrays.
    x, y = map(float, turret.at)
    lengths = np.array([clear_distance(ends, x, y, dx, dy, reach) for dx, dy in directions.tolist()])
    rim = directions * lengths[:, None]
    # Filling costs by the corner, so keep every fourth ray, and those at the edge of a shelter.
    keep = np.arange(len(rim)) % 4 == 0
    keep[1:-1] |= np.abs(np.diff(lengths, 2)) > 0.01 * lengths[1:-1]
    outline: Floats = np.vstack((rim[keep], (0, 0) if half < 180 else rim[0])) + turret.at
    return outline
