"""A font for pygame-gui's text entry that can measure and draw any text."""

import pygame
from pygame_gui.core.gui_font_pygame import GUIFontPygame

from nero.ui.kit import theme
from nero.ui.kit.painter import printable


class EntryFont(GUIFontPygame):
    """pygame-gui renders each part of a line by itself, such as all before the cursor, and SDL refuses one
    that has no width. Persian and emoji need such characters, so they stay in the text."""

    def __init__(self, pixels: int) -> None:
        super().__init__(theme.font_file(bold=False), pixels)
        self._ruler = theme.font(pixels, False)

    def get_rect(self, text: str) -> pygame.Rect:
        return super().get_rect(text and self._drawable(text))

    def render_premul(self, text: str, text_color: pygame.Color) -> pygame.Surface:
        return super().render_premul(self._drawable(text), text_color)

    def render_premul_to(
        self, text: str, text_colour: pygame.Color, surf_size: tuple[int, int], surf_position: tuple[int, int]
    ) -> pygame.Surface:
        return super().render_premul_to(self._drawable(text), text_colour, surf_size, surf_position)

    def _drawable(self, text: str) -> str:
        text = printable(text)
        return text if not text or self._ruler.size(text)[0] else " "
