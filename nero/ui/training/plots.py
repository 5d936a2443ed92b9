"""Drawing the charts of a training run."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pygame

from nero.scoring.rewards import COMPONENTS
from nero.training.growth import Growth
from nero.training.history import Change, Sample
from nero.training.scouting import Scout
from nero.training.trainer import Trainer
from nero.ui.battlefield.form import draw_form
from nero.ui.field.art import species_colour
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter, Place
from nero.ui.kit.words import clock_text

_LEAST_BAND = 0.005  # Share of the species chart.
_SPECIES_COLUMN = 8  # The narrowest, in interface units.
_TALL = 110  # A chart taller than this has room to label its axes.
_SHORTEST_SPAN = 30.0  # Game seconds across a chart.


@dataclass(frozen=True)
class Series:
    title: str
    value: Callable[[Sample], float | None]
    colour: str = theme.ACCENT
    span: tuple[float, float] | None = None  # That of the values if absent.
    style: str = "{:.2f}"
    marks_growth: bool = False  # It marks the modules that took hold, in place of the player's changes.


def _component(index: int, sample: Sample) -> float | None:
    """Just after an edit no brain has a score, and all components read zero."""
    return sample.components[index] if any(sample.components) else None


PASS_RATE = Series("Met the goal", lambda sample: sample.pass_rate, theme.GOOD, (0, 1), "{:.0%}")
REWARDS = [Series(component.label, partial(_component, index)) for index, component in enumerate(COMPONENTS)]
SIZES = [
    Series("Links per brain", lambda sample: sample.mean_links, theme.WARNING),
    Series("Hidden neurons", lambda sample: sample.mean_hidden, theme.WARNING, marks_growth=True),
]


def _dashes(height: int, scale: float) -> pygame.Surface:
    painter = Painter(pygame.Surface(Box(0, 0, 1, height).pixels(scale).size, pygame.SRCALPHA), scale)
    for y in range(0, height - 2, 6):
        painter.box(Box(0, y, 1, 3), theme.FAINT, 0)
    return painter.surface


class _Plot:
    """The heading and time axis of a chart, and the samples that there is room for."""

    def __init__(
        self, painter: Painter, box: Box, trainer: Trainer, title: str, scaled: bool = False
    ) -> None:
        self.painter, self.box = painter, Box(box)
        self.changes: Sequence[Change | Growth] = list(trainer.history.changes)
        self.heading = self.box.cut_top(20, 3)
        painter.text(self.heading, title.upper(), theme.MUTED, 11, bold=True)
        samples = list(trainer.history.samples)
        # Up to the present: an edit resets the pass rate at once, though no sample follows while paused.
        samples += [
            replace(last, seconds=trainer.seconds, pass_rate=trainer.pass_rate) for last in samples[-1:]
        ]
        self.samples = samples[:: -(1 + 2 * len(samples) // box.w)][::-1]
        self.start = samples[0].seconds if samples else 0.0
        self.span = max(samples[-1].seconds - self.start if samples else 0.0, _SHORTEST_SPAN)
        self.gutter = self.box.cut_left(38, 4) if scaled and box.h > _TALL else None
        if box.h > _TALL:
            axis = self.box.cut_bottom(14, 2)
            painter.text(axis, clock_text(self.start), theme.MUTED, 10)
            painter.text(axis, clock_text(self.start + self.span), theme.MUTED, 10, align="right")
        painter.line([self.box.bottomleft, self.box.bottomright], theme.HOVERED)

    def x(self, seconds: float) -> float:
        return self.box.x + (self.box.w - 4) * min(1, (seconds - self.start) / self.span)

    def mark_changes(self, curve: Sequence[Place] = ()) -> None:
        """With a curve, changes are named, clear of it. Where names would overlap, the newest is shown."""
        box, painter, free_until = self.box, self.painter, self.box.right
        dashes = _dashes(box.h, painter.scale)
        xs = np.interp(
            [change.seconds for change in self.changes],
            (self.start, self.start + self.span),
            (box.x, box.right - 4),
        )
        newest = dict(zip(xs.round().astype(int).tolist(), self.changes, strict=True))
        painter.surface.fblits((dashes, (painter.px(x), painter.px(box.y))) for x in newest)
        for x, change in reversed(newest.items() if curve else {}.items()):
            if x - 4 > free_until:
                continue
            width = min(painter.text_width(change.text, 11), box.w * 2 // 5 + 20)
            left = x + 5 if x + 5 + width <= free_until else x - 4 - width
            if left >= box.x and left + width <= free_until:
                heights = [y - box.centery for at, y in curve if left <= at <= left + width]
                tag = Box(left - 2, box.y if sum(heights) > 0 else box.bottom - 18, width + 4, 15)
                painter.box(tag, theme.RAISED, 4)
                painter.text(tag, change.text, theme.MUTED, 11, align="centre")
                free_until = min(left, x) - 6


def draw_series(painter: Painter, box: Box, trainer: Trainer, series: Series, named: bool = True) -> None:
    plot = _Plot(painter, box, trainer, series.title, scaled=True)
    known = [(s.seconds, value) for s in plot.samples if (value := series.value(s)) is not None]
    if not known:
        painter.text(plot.box, "Nothing to show yet", theme.FAINT, 12, align="centre")
        return
    values = [value for _, value in known]
    low, high = series.span or (min(values), max(values))
    painter.text(plot.heading, series.style.format(values[-1]), series.colour, 14, bold=True, align="right")
    area = plot.box
    points = [(plot.x(t), area.bottom - 2 - (area.h - 5) * (v - low) / ((high - low) or 1)) for t, v in known]
    tint = pygame.Color(theme.PANEL).lerp(series.colour, 0.1)
    painter.area([(points[0][0], area.bottom - 1), *points, (points[-1][0], area.bottom - 1)], tint)
    if plot.gutter:
        for y, value in ((area.y - 3, high), (area.bottom - 9, low)):
            mark = Box(plot.gutter.x, y, plot.gutter.w, 12)
            painter.text(mark, series.style.format(value), theme.MUTED, 10, align="right")
    painter.line(points, series.colour, 2)
    if series.marks_growth:
        plot.changes = sorted(trainer.history.growth)
    plot.mark_changes(points if named or series.marks_growth else ())
    painter.dot(points[-1], 3, series.colour)


def draw_species(painter: Painter, box: Box, trainer: Trainer) -> None:
    """Each species is a band as thick as its share of the team."""
    plot = _Plot(painter, box, trainer, "Species")
    samples, area = plot.samples, plot.box
    if not samples:
        return
    painter.text(plot.heading, str(len(samples[-1].species)), theme.TEXT, 14, bold=True, align="right")
    # Species come and go by the second, so each column is a mean over some samples.
    size = -(-len(samples) * _SPECIES_COLUMN // area.w)
    columns = [samples[start : start + size] for start in range(0, len(samples), size)]
    xs = np.linspace(area.x, plot.x(samples[-1].seconds), len(columns)).tolist()
    shares: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for index, column in enumerate(columns):
        total = sum(sum(sample.species.values()) for sample in column)
        for sample in column:
            for species, members in sample.species.items():
                shares[species][index] += members / total
    bands = [(species_colour(species), share) for species, share in sorted(shares.items())]
    bands = [(colour, share) for colour, share in bands if sum(share.values()) >= _LEAST_BAND * len(columns)]
    # What the bands leave uncovered is the share of the species too small or brief to draw.
    painter.area([area.topleft, (xs[-1], area.y), (xs[-1], area.bottom), area.bottomleft], theme.HOVERED)
    floor = [float(area.bottom)] * len(columns)
    for colour, share in bands:
        alive = slice(max(0, min(share) - 1), max(share) + 2)
        below = list(zip(xs[alive], floor[alive], strict=True))
        for index, part in share.items():
            floor[index] -= area.h * part
        if len(below) > 1:
            painter.area(list(zip(xs[alive], floor[alive], strict=True)) + below[::-1], colour)
            painter.line(below, colour)
    plot.mark_changes()


def draw_scouting(painter: Painter, box: Box, trainer: Trainer, scout: Scout) -> None:
    plot = _Plot(painter, box, trainer, "")
    points = [(plot.x(max(seconds, plot.start)), form) for seconds, form in scout.curve]
    curve = draw_form(painter, plot.heading, plot.box, f"vs {scout.opponent.name}", points)
    plot.mark_changes(curve)
    if scout.best:
        painter.dot((plot.x(max(scout.best.snapshot.seconds, plot.start)), plot.box.bottom), 3, theme.WARNING)
