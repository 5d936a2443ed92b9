"""What a battle for territory adds to the display: the scores, and each platoon's flag."""

from collections import Counter

import pygame

from nero.arena.level import Level
from nero.battle.territory import NOBODY, Holdings
from nero.jit import Records
from nero.ui.battlefield.orders import Orders
from nero.ui.field import art, shapes
from nero.ui.field.points import owner_colour, point_name
from nero.ui.field.scenery import plant_flag
from nero.ui.field.view import FieldView
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter


def draw_scores(painter: Painter, box: Box, level: Level, holdings: Holdings) -> None:
    """Each side's way to the winning score, with the points between them."""
    assert level.battle is not None
    goal, count = level.battle.winning_score, len(holdings.owners)
    middle = box.middle(24 * count, box.h)
    halves = box.cut_left(middle.x - box.x - 12), box.cut_right(box.right - middle.right - 12)
    for side, (half, score) in enumerate(zip(halves, holdings.score, strict=True)):
        figure = half.cut_right(72) if side else half.cut_left(72)
        colour = art.SIDE_COLOURS[side]
        painter.text(figure, f"{min(score, goal)} / {goal}", colour, 14, True, "right" if side else "left")
        track = half.middle(half.w, 8)
        painter.bar(track, 0)
        length = round(track.w * min(score / goal, 1))
        painter.box(track.cut_right(length) if side else track.cut_left(length), colour, 4)
    for index, (cell, owner) in enumerate(
        zip(middle.columns(count, 0), holdings.owners.tolist(), strict=True)
    ):
        painter.dot(cell.center, 10, theme.HOVERED if owner == NOBODY else owner_colour(owner))
        painter.text(
            cell, point_name(index), theme.MUTED if owner == NOBODY else theme.BACKGROUND, 12, True, "centre"
        )


def draw_targets(
    surface: pygame.Surface,
    view: FieldView,
    sprites: art.Sprites,
    figures: Records,
    holdings: Holdings,
    orders: Orders | None,
) -> None:
    """A player sees only the flags of the teams that they order; a replay shows all."""
    camera, clip = view.camera, surface.get_clip()
    surface.set_clip(camera.viewport.clip(clip))
    size = max(camera.viewport.height // 14, 24)
    planted: Counter[tuple[int, float, float]] = Counter()
    platoons = sorted(set(figures[["side", "group"]].tolist()))
    for (team, platoon), target in zip(platoons, holdings.targets.tolist(), strict=True):
        if orders and team >= len(orders.platoons):
            continue
        colour, (x, y) = art.SIDE_COLOURS[team], camera.to_screen(target)
        members = figures["active"] & (figures["side"] == team) & (figures["group"] == platoon)
        if orders and orders.chosen[team] == platoon and members.any():
            centre = view.pixels[members].mean(axis=0).tolist()
            shapes.dashes(surface, art.mix(colour, art.GROUND, 0.4), [centre, (x, y)])
        planted[team, x, y] += 1  # Flags at one place stand side by side.
        x += (planted[team, x, y] - 0.4) * 0.55 * size * (1 if team else -1)
        plant_flag(surface, sprites, (x, y), size, colour)
        number = theme.font(size // 3, True).render(str(platoon + 1), True, colour)
        surface.blit(number, number.get_rect(midtop=(x, y)))
    surface.set_clip(clip)
