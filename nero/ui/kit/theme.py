"""Colours, fonts and the pygame-gui theme."""

import functools
import tomllib
from importlib.resources import files
from typing import Any

import pygame

from nero.files.shipped import data_folder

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


@functools.lru_cache(maxsize=64)
def font(pixels: int, bold: bool) -> pygame.Font:
    return pygame.Font(
        str(files("pygame_gui.data") / f"NotoSans-{'Bold' if bold else 'Regular'}.ttf"), pixels
    )


def gui_theme(scale: float) -> dict[str, Any]:
    def resolve(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: resolve(item) for key, item in value.items()}
        if isinstance(value, int):
            return str(round(value * scale))
        return globals()[value[1:]] if value.startswith("$") else value

    theme: dict[str, Any] = resolve(tomllib.loads((data_folder("assets") / "theme.toml").read_text("utf-8")))
    return theme
