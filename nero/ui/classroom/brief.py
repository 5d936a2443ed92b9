"""An assignment's brief, and maps of what it is marked on."""

import textwrap
from functools import partial

import pygame

from nero.arena.layouts import lay_out
from nero.arena.level import Level
from nero.arena.team import Team
from nero.arena.world import World
from nero.classroom.assignment import Assignment
from nero.evolution.genome import make_genome
from nero.scoring.rivals import rival_names
from nero.ui.app import App
from nero.ui.field.view import FieldView
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Canvas, Label, Paragraph
from nero.ui.training.goal import describe_goal

_MOST_MAPS = 5
_MAP_DETAIL = 2  # A map is drawn so many times too large and shrunk, or its pieces would hide the field.
_LETTER_WIDTH = 8  # At most, on average.


class BriefDialog(Dialog):
    def __init__(self, app: App, assignment: Assignment) -> None:
        super().__init__(app, assignment.name)
        self._brief = assignment.brief

    def build(self, area: Box) -> None:
        brief_text(
            self, self.frame(600, self.app.painter.paragraph_height(self._brief, 600, 14)), self._brief
        )
        self.button("OK", self.close, "Go back to the field.", "primary")


def brief_text(screen: Screen, box: Box, text: str) -> None:
    """It scrolls if it must."""
    if screen.app.painter.paragraph_height(text, box.w, 14) <= box.h:
        Paragraph(screen, box, text, theme.TEXT, size=14)
        return
    lines = (
        line for part in text.splitlines() for line in textwrap.wrap(part, box.w // _LETTER_WIDTH) or [""]
    )
    rows = [Row(None, line) for line in lines]
    ListBox(screen, box, rows, lambda _: False, lambda _: None, "The wheel scrolls the brief.", row_height=20)


def maps(screen: Screen, box: Box, assignment: Assignment) -> None:
    """Of the first exams, and the arena."""
    levels = [*assignment.exams[: _MOST_MAPS - 1], assignment.arena]
    for cell, level in zip(box.columns(_MOST_MAPS), levels, strict=False):
        tip = describe_goal(level) if level in assignment.exams else "The arena."
        Label(screen, cell.cut_bottom(20, 2), level.name, theme.MUTED, size=12, align="centre", tip=tip)
        Canvas(screen, cell, partial(_draw_map, level), version=lambda: 0, tip=tip)


def _draw_map(level: Level, painter: Painter, box: Box) -> None:
    nobody = Team("", (make_genome([]),), level.rules)
    world = World(lay_out(level, 0), nobody.brains, [1], 0, dict.fromkeys(rival_names(level), nobody))
    view, large = FieldView(theme.PANEL), pygame.Surface(box.pixels(_MAP_DETAIL * painter.scale).size)
    view.camera.viewport = large.get_rect()
    view.draw(large, world.level, world.frame())
    painter.image(pygame.transform.smoothscale(large, box.pixels(painter.scale).size), box.center)
