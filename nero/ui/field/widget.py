"""A field view as one of a screen's widgets."""

from collections.abc import Callable

import pygame

from nero.ui.field.view import FieldView
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Widget


class FieldWidget(Widget):
    """Gives the view its place. `draw` runs behind the widgets that are made after this one."""

    def __init__(
        self, screen: Screen, box: Box, view: FieldView, draw: Callable[[pygame.Surface], object]
    ) -> None:
        super().__init__(screen, box)
        view.camera.viewport = box.pixels(screen.app.scale)
        self._draw = draw

    def paint_behind(self, painter: Painter) -> None:
        self._draw(painter.surface)
