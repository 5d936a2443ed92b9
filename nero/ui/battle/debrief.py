"""The debrief, as the report shows it: each side's conduct, where robots fell, and the largest cause."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pygame

from nero.arena.frame import FIGURE, Frame
from nero.battle.conduct import Conduct
from nero.battle.debrief import Debrief
from nero.ui.field.art import SIDE_COLOURS, hex_code
from nero.ui.field.view import FieldView
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Action, Canvas, Heading, Label, Panel, Paragraph

HEIGHT = 300
_ROW_HEIGHT = 30
_SLIGHT = 0.05  # Of a cause's size: about a twentieth of the hits.


def _in_battles(count: int, side: Conduct) -> str:
    return f"{count} of {side.battles}" if side.battles > 1 else "yes" if count else "no"


_FIGURES: tuple[tuple[str, Callable[[Conduct], str], str], ...] = (
    (
        "Fired first",
        lambda side: _in_battles(side.fired_first, side),
        "At an enemy in range. Ties count twice.",
    ),
    ("Hit first", lambda side: _in_battles(side.hit_first, side), "Scored the first hit. Ties count twice."),
    ("Shots aimed", lambda side: f"{side.shots_aimed / max(side.shots, 1):.0%}", "At an enemy in the open."),
    ("Shots into walls", lambda side: str(side.shots_into_walls), "Pointed at an enemy, but stopped."),
    ("Time idle", lambda side: f"{side.idle / max(side.alive, 1):.0%}", "Standing still, out of range."),
    ("Time stuck", lambda side: f"{side.stuck / max(side.alive, 1):.0%}", "Standing still against a wall."),
    ("Lost to the ring", lambda side: str(sum(fall.to_ring for fall in side.falls)), "Worn down outside it."),
)


def build_debrief(screen: Screen, box: Box, debrief: Debrief, won: bool, drill: Action | None) -> None:
    """It is blue's."""
    _build_cause(screen, box.cut_bottom(78, 12), debrief, won, drill)
    field = box.cut_right(box.w * 3 // 11, 28)
    figures, ranges = box.columns(2, 28)
    Heading(screen, figures.cut_top(20, 4), "What happened")
    figures.h = min(figures.h, _ROW_HEIGHT * len(_FIGURES))
    for row, (text, value, tip) in zip(figures.rows(len(_FIGURES), 0), _FIGURES, strict=True):
        for team, side in ((1, debrief.enemy), (0, debrief.own)):
            colour = hex_code(SIDE_COLOURS[team])
            Label(screen, row.cut_right(70, 0), value(side), colour, bold=True, align="right", tip=tip)
        Label(screen, row, text, theme.MUTED, tip=tip)
    tip = "The bright part of a bar is hits, and the whole of it is aimed shots."
    Heading(screen, ranges.cut_top(20, 4), "Hits by range", tip)
    Canvas(screen, ranges, partial(_draw_ranges, debrief), version=int, tip=tip)
    tip = "A cross is a robot that was shot, and a circle one that the ring took."
    Heading(screen, field.cut_top(20, 4), "Where they fell", tip)
    Canvas(screen, field, partial(_draw_falls, debrief), version=int, tip=tip)


def _build_cause(screen: Screen, box: Box, debrief: Debrief, won: bool, drill: Action | None) -> None:
    cause, inner = debrief.cause, Panel(screen, box, border=theme.BORDER if won else theme.WARNING).inner
    if won and cause.size(debrief.own, debrief.enemy) < _SLIGHT:
        Label(screen, inner, "Blue showed no weakness. Try a stronger opponent.", size=15, bold=True)
        return
    if drill:
        tip = f"Train to {cause.lesson}, against this opponent in this arena. Rematch then comes back here."
        place = inner.cut_right(130, 16).middle(130, 36)
        Button(
            screen, place, "Drill for it", drill, tip, style="plain" if won else "primary", key="T", size=14
        )
    Heading(screen, inner.cut_top(18, 0), "Blue’s largest weakness" if won else "Blue’s largest cause")
    Label(
        screen, inner.cut_top(22, 0), f"{cause.title}. They must learn to {cause.lesson}.", size=15, bold=True
    )
    Paragraph(screen, inner, cause.evidence(debrief.own, debrief.enemy))


def _draw_ranges(debrief: Debrief, painter: Painter, box: Box) -> None:
    sides = debrief.own, debrief.enemy
    most = max(1, *(shots for side in sides for shots in side.shots_by_band))
    for band, row in enumerate(box.rows(len(debrief.bands), 0)):
        row = row.middle(row.w, min(row.h, 36))
        painter.text(row.cut_left(58), debrief.bands[band], theme.MUTED, 12)
        for line, side, colour in zip(row.rows(2, 0), sides, SIDE_COLOURS, strict=True):
            shots, hits = side.shots_by_band[band], side.hits_by_band[band]
            painter.text(line.cut_right(76, 4), f"{hits} of {shots}", colour, 12, align="right")
            for count, shade in ((shots, 0.3), (hits, 1)):
                bar = Box(line.x, line.centery - 5, max(line.w * count // most, 1), 10)
                painter.box(bar, pygame.Color(theme.PANEL).lerp(colour, shade), 2)


def _draw_falls(debrief: Debrief, painter: Painter, box: Box) -> None:
    view = FieldView(theme.PANEL)
    view.camera.viewport = box.pixels(painter.scale)
    view.draw(painter.surface, debrief.arena, Frame(0, np.zeros(0, FIGURE)), colour_by="side")
    for side, colour in ((debrief.enemy, SIDE_COLOURS[1]), (debrief.own, SIDE_COLOURS[0])):
        for fall in side.falls:
            x, y = (pixels / painter.scale for pixels in view.camera.to_screen(fall.at))
            if fall.to_ring:
                pygame.draw.aacircle(
                    painter.surface, colour, view.camera.to_screen(fall.at), painter.px(3), 1
                )
            else:
                painter.line([(x - 2.5, y - 2.5), (x + 2.5, y + 2.5)], colour)
                painter.line([(x - 2.5, y + 2.5), (x + 2.5, y - 2.5)], colour)
