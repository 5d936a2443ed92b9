"""The bar across the top of a screen."""

from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Label, Panel


def title_bar(screen: Screen, area: Box, title: str) -> Box:
    """Cut the bar and a margin off `area`. Returns the part of the bar that is free, left of Back."""
    bar = Panel(screen, area.cut_top(44, 0), radius=0).box.inset(12, 8)
    area.inflate_ip(-2 * theme.GAP, -2 * theme.GAP)
    Label(screen, bar.cut_left(64).move(4, 0), "NERO", theme.ACCENT, size=19, bold=True)
    Label(screen, bar.cut_left(screen.app.painter.text_width(title, 14, True)), title, size=14, bold=True)
    Button(screen, bar.cut_right(68), "Back", screen.back, "Leave this screen.  (Esc)")
    return bar
