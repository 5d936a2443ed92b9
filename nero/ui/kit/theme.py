"""Colours, fonts and the pygame-gui theme."""

import functools
from importlib.resources import files
from typing import Any

import pygame

BACKGROUND = "#0d1117"
PANEL = "#151b24"
DISABLED = "#19202a"
RAISED = "#1e2632"
HOVERED = "#293445"
BORDER = "#323e50"
FAINT = "#566274"
MUTED = "#8b97a8"
TEXT = "#e6edf5"
ACCENT = "#4cc2ff"
GOOD = "#4fd99a"
BAD = "#ff6b5e"
WARNING = "#ffc857"
ADVICE = "#c792ff"

GAP = 8  # Between panels, and between buttons.
PADDING = 14  # Inside a panel.
BUTTON_HEIGHT = 28
ENTRY_FONT_SIZE = 15


def font_file(bold: bool) -> str:
    return str(files("pygame_gui.data") / f"NotoSans-{'Bold' if bold else 'Regular'}.ttf")


@functools.lru_cache(maxsize=64)
def font(pixels: int, bold: bool) -> pygame.Font:
    return pygame.Font(font_file(bold), pixels)


def gui_theme(scale: float) -> dict[str, Any]:
    """The look of a text entry, which is the one widget that pygame-gui draws."""
    lengths = {
        "shape_corner_radius": 6,
        "border_width": 1,
        "shadow_width": 0,
        "text_horiz_alignment_padding": 8,
    }
    return {
        "text_entry_line": {
            "misc": {"shape": "rounded_rectangle"}
            | {key: str(round(n * scale)) for key, n in lengths.items()},
            "colours": {
                "dark_bg": BACKGROUND,
                "normal_border": BORDER,
                "normal_text": TEXT,
                "selected_bg": ACCENT,
                "selected_text": BACKGROUND,
                "text_cursor": ACCENT,
            },
        }
    }
