"""One team's scoreboard: how many stand, and each robot with its health."""

import math

from nero.arena.level import Level
from nero.arena.rulebook import rules_named
from nero.battle.match import damage_dealt
from nero.jit import Records
from nero.ui.field import art
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter


def draw_roster(
    painter: Painter,
    box: Box,
    figures: Records,
    team: int,
    platoons: tuple[str, ...],
    level: Level,
    sprites: art.Sprites,
) -> None:
    robots = figures[figures["side"] == team]
    rules = rules_named(level.rules)
    colour = art.SIDE_COLOURS[team]
    painter.text(box.cut_top(62, 0), str(robots["active"].sum()), theme.TEXT, 48, True, "centre")
    painter.text(box.cut_top(18), f"of {len(robots)} standing", theme.MUTED, 12, align="centre")
    painter.bar(box.cut_top(6, 14), robots["health"].sum() / rules.full_health(robots).sum(), colour)
    if rules.scores_damage:
        score = damage_dealt(figures, team, rules.hit_points)
        painter.text(box.cut_top(20, 10), f"{score} damage dealt", colour, 14, True, "centre")

    columns = 7 if len(robots) > 25 else 5 if len(platoons) > 1 else 4
    step = box.w // columns
    groups = [(name, robots[robots["group"] == group]) for group, name in enumerate(platoons)]
    height = sum(28 + (step + 6) * math.ceil(len(members) / columns) for _, members in groups)
    for name, members in groups if len(groups) > 1 and height <= box.h else [("", robots)]:
        if name:
            painter.text(box.cut_top(22, 0), name, theme.MUTED, 12)
        for first in range(0, len(members), columns):
            row = box.cut_top(step + 6, 0)
            for health, chassis in members[["health", "chassis"]][first : first + columns].tolist():
                cell = row.cut_left(step, 0)
                look = (colour, 90, 1.0) if health else (art.STEEL, 90, 0.15)
                sprite = sprites[art.robot_shape(team, chassis), painter.px(step), *look, False]
                painter.image(sprite, (cell.centerx, cell.y + step / 2))
                share = health / rules.chassis[chassis].hit_points
                painter.bar(cell.cut_bottom(6).inset(5, 1), share, art.health_colour(share))
        box.cut_top(6, 0)
