"""Charts of a training run: two under the field, and all of them in a dialog that saves them as a picture."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeAlias

import pygame
from PIL import Image

from nero.files.disk import write_atomically
from nero.scoring.weights import sliders_in_force
from nero.ui.app import App
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Canvas, Panel
from nero.ui.saving import ask_and_write
from nero.ui.training.plots import PASS_RATE, REWARDS, SIZES, draw_scouting, draw_series, draw_species
from nero.ui.training.session import Session

Chart: TypeAlias = Callable[[Painter, Box], object]

_REDRAWS_PER_SECOND = 3
_PICTURE_SIZE, _PICTURE_SCALE = (1200, 720), 2


def _all_charts(box: Box, session: Session) -> list[tuple[Box, Chart]]:
    trainer, top = session.trainer, box.cut_top(box.h * 2 // 5, 14)
    species = top.cut_right(top.w // 4 if session.scout else top.w * 2 // 5, 24)
    scouting = []
    if session.scout:
        chart: Chart = partial(draw_scouting, trainer=trainer, scout=session.scout)
        scouting.append((top.cut_right(top.w * 3 // 5, 24), chart))
    rest = [partial(draw_series, trainer=trainer, series=series, named=False) for series in REWARDS + SIZES]
    cells = [cell for row in box.rows(-(-len(rest) // 5), 10) for cell in row.columns(5, 20)]
    cells[len(rest) - 1].union_ip(cells[-1])  # The last has names to show, and takes what room is left.
    return [
        (top, partial(draw_series, trainer=trainer, series=PASS_RATE)),
        *scouting,
        (species, partial(draw_species, trainer=trainer)),
        *zip(cells, rest, strict=False),
    ]


def _live_chart(screen: Screen, box: Box, session: Session, chart: Chart, tip: str = "") -> None:
    phase = len(screen.widgets) / 12  # Charts take turns, so that no frame has to redraw them all.
    Canvas(screen, box, chart, version=lambda: int(session.app.time * _REDRAWS_PER_SECOND + phase), tip=tip)


def progress_panel(screen: Screen, box: Box, session: Session) -> None:
    def draw_progress(painter: Painter, area: Box) -> None:
        """With no goal to pass, the reward that counts most stands in."""
        weights = [abs(weight) for weight in sliders_in_force(session.level).values()]
        series = PASS_RATE if session.level.goal else REWARDS[weights.index(max(weights))]
        draw_series(painter, area, session.trainer, series)

    tip = "The team's progress over time. Dashed lines mark your changes."
    _live_chart(screen, Panel(screen, box).box.inset(12, 6), session, draw_progress, tip)


def species_panel(screen: Screen, box: Box, session: Session) -> None:
    tip = "Similar brains form a species, and share a colour on the field. Grey is the briefest species."
    chart = partial(draw_species, trainer=session.trainer)
    _live_chart(screen, Panel(screen, box).box.inset(12, 6), session, chart, tip)


class ChartsDialog(Dialog):
    app: App

    def __init__(self, session: Session) -> None:
        super().__init__(session.app, "Charts")
        self._session = session

    def build(self, area: Box) -> None:
        body = self.frame(min(area.w - 96, 1200), min(area.h - 160, 700))
        for cell, chart in _all_charts(body, self._session):
            _live_chart(self, cell, self._session, chart)
        self.button("Close", self.close, "Go back to the field.", "primary")
        save = partial(ask_and_write, self.app, "Save the charts", self._session.name, ".png", self._save)
        self.button("Save as picture…", save, "Write these charts to a PNG file.")

    def _save(self, path: Path) -> None:
        box = Box((0, 0), _PICTURE_SIZE)
        painter = Painter(pygame.Surface(box.pixels(_PICTURE_SCALE).size), _PICTURE_SCALE)
        painter.surface.fill(theme.PANEL)
        body = box.inset(24, 16)
        painter.text(body.cut_top(32), self._session.name, size=20, bold=True)
        for cell, chart in _all_charts(body, self._session):
            chart(painter, cell)
        picture = io.BytesIO()
        # Unlike pygame, Pillow lets the window's thread run while it compresses.
        Image.frombytes("RGB", painter.surface.size, pygame.image.tobytes(painter.surface, "RGB")).save(
            picture, "PNG"
        )
        write_atomically(path, picture.getvalue())
