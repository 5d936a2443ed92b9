"""A chart of a squad's form over time: its win rate and its margin, each in the band of its uncertainty."""

from collections.abc import Sequence

import pygame

from nero.training.form import Form
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter, Place

FORM_TIP = (
    "Green is the share of battles won, from none to all. Blue is the margin: the lead at the end, as a "
    "share of a squad, with an even fight on the middle line. Nine times in ten the truth is in the bands."
)


def draw_form(
    painter: Painter, heading: Box, area: Box, title: str, points: Sequence[tuple[float, Form]]
) -> list[Place]:
    """Each point comes with its x. Returns the line of the win rate."""
    heading, latest = Box(heading), points[-1][1] if points else None
    if latest:
        for text, colour in (
            (f"margin {latest.margin:+.0%}", theme.ACCENT),
            (f"wins {latest.win_rate:.0%}", theme.GOOD),
        ):
            painter.text(heading.cut_right(painter.text_width(text, 12, True)), text, colour, 12, True)
    painter.text(heading, title.upper(), theme.MUTED, 11, bold=True)
    if not latest:
        painter.text(area, "The first battles are under way", theme.FAINT, 12, align="centre")
        return []

    def line(shares: list[float]) -> list[Place]:
        return [
            (x, area.bottom - 2 - (area.h - 5) * share) for (x, _), share in zip(points, shares, strict=True)
        ]

    # The low end, the figure and the high end, each from 0 to 1.
    margins = [[(1 + m) / 2 for m in sorted((form.margin, *form.margin_range))] for _, form in points]
    wins = [sorted((form.win_rate, *form.win_range)) for _, form in points]
    curves = [
        (colour, [line([row[index] for row in rows]) for index in range(3)])
        for colour, rows in ((theme.GOOD, wins), (theme.ACCENT, margins))
    ]
    for colour, (low, _, high) in curves:
        tint = pygame.Color(theme.PANEL).lerp(colour, 0.2)
        painter.area([*low, *reversed(high), low[0]], tint)
    painter.line([area.midleft, area.midright], theme.HOVERED)
    for colour, (_, middle, _) in reversed(curves):
        painter.line(middle, colour, 2 if colour == theme.GOOD else 1)
        painter.dot(middle[-1], 3, colour)
    return curves[0][1][1]
