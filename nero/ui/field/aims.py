"""What a drill asks for, drawn on the ground: zones, the order of flags, and distances to keep."""

import math

import pygame

from nero.arena.level import Level
from nero.arena.rulebook import rules_named
from nero.arena.situation import WORDS, touch_distance
from nero.jit import Floats, Records
from nero.ui.field import shapes
from nero.ui.field.art import ENEMY, FLAG, GROUND, SIDE_COLOURS, SUCCESS, WHITE, Colour, mix
from nero.ui.field.camera import Camera, Pair
from nero.ui.kit import theme

ZONE_COLOURS = {"green": SUCCESS, "red": ENEMY}
_DASH = 7  # Pixels.


def draw_fixed_aims(surface: pygame.Surface, camera: Camera, level: Level) -> None:
    """Those that change only with the level."""
    rewards = level.rewards
    for zone in level.zones:
        colour, slider = ZONE_COLOURS[zone.colour], f"{zone.colour}_zone"
        (x, y), radius = camera.to_screen(zone.at), zone.radius * camera.scale
        rim = shapes.circle((x, y), radius)
        shapes.wash(surface, colour, 28, rim)
        pygame.draw.aalines(surface, mix(colour, GROUND, 0.35), True, rim)
        when = WORDS[rewards.when(slider)] * (slider in rewards.conditions)
        text = f"{zone.colour.capitalize()} {getattr(rewards, slider) * 100:+.0f} {when}"
        _caption(surface, camera, text.strip(), colour, (x, y - radius - 10))
    flags = [camera.to_screen(flag.at) for flag in level.flags]
    if level.flags_in_order or level.conditions & {"before_flag", "after_flag"}:
        touch = touch_distance(level, rules_named(level.rules)) * camera.scale
        for flag in flags:
            pygame.draw.aalines(surface, mix(FLAG, GROUND, 0.55), True, shapes.circle(flag, touch))
    if level.flags_in_order:
        shapes.dashes(surface, mix(FLAG, GROUND, 0.6), flags)
        for number, (x, y) in enumerate(flags, 1):
            _caption(surface, camera, str(number), FLAG, (x + 10, y + 8))
    if rewards.approach_flag:
        held = flags[-1:] if level.flags_in_order else flags
        _dashed_rings(surface, held, rewards.flag_distance * camera.scale, FLAG)


def draw_moving_aims(
    surface: pygame.Surface, camera: Camera, level: Level, figures: Records, pixels: Floats
) -> None:
    """The goal's distances are whole rings, and the preferred ones are dashed."""
    rewards, goal = level.rewards, level.goal
    enemies = pixels[figures["active"] & (figures["side"] == 1)].tolist()
    if goal:
        for radius, colour in ((goal.reach == "enemy" and goal.within, SUCCESS), (goal.keep_away, ENEMY)):
            for centre in enemies if radius else ():
                ring = shapes.circle(centre, (radius or 0) * camera.scale)
                pygame.draw.aalines(surface, mix(colour, GROUND, 0.5), True, ring)
    if rewards.approach_enemy:
        _dashed_rings(surface, enemies, rewards.enemy_distance * camera.scale, WHITE)
    if rewards.stick_together and rewards.friend_distance:
        team = pixels[figures["active"] & (figures["side"] == 0)]
        middle = [team.mean(axis=0).tolist()] if len(team) else []
        _dashed_rings(surface, middle, rewards.friend_distance * camera.scale, SIDE_COLOURS[0])


def _dashed_rings(surface: pygame.Surface, centres: list[Pair], radius: float, colour: Colour) -> None:
    if not radius:
        return
    # Fewer for a crowd of enemies, since each is a call.
    dashes = int(min(max(math.pi * radius / _DASH, 12), 90, 1200 / max(len(centres), 1)))
    for centre in centres:
        points = shapes.arc(centre, radius, 0, math.tau, 2 * dashes + 1)
        for start, end in zip(points[::2], points[1::2], strict=False):
            shapes.line(surface, mix(colour, GROUND, 0.45), start, end)


def _caption(surface: pygame.Surface, camera: Camera, text: str, colour: Colour, centre: Pair) -> None:
    label = theme.font(max(camera.viewport.height // 48, 11), False).render(text, True, colour)
    surface.blit(label, label.get_rect(center=centre))
