"""An experiment's results as files: tidy CSV, and a plot of the learning curves with their spread."""

import io
import itertools
import warnings
from pathlib import Path

import numpy as np

from nero.files.disk import write_atomically
from nero.files.spreadsheet import write_spreadsheet
from nero.training.curves import LEARNED_SHARE, Mark
from nero.training.trials import Experiment, Summary, Variant

CURVES_FILE, SUMMARY_FILE, PLOT_FILE = FILES = "curves.csv", "summary.csv", "curves.png"
DRAFTS_FOLDER = "unfinished"
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Distinct to the colour-blind.
STYLES = tuple(itertools.product(("-", "--", ":", "-."), COLOURS))  # More variants could not be told apart.
_TITLE_LENGTH = 50  # Letters that fit beside the caption.


def write_findings(experiment: Experiment, folder: Path) -> None:
    """Of the runs that have finished."""
    finished = [variant for variant in experiment.variants if variant.curves]
    exams = (
        [*variant.choices.values(), seed, *mark]
        for variant in finished
        for seed, curve in sorted(variant.curves.items())
        for mark in curve
    )
    summaries = ([*v.choices.values(), *map(_rounded, v.summary().shown().values())] for v in finished)
    write_spreadsheet(folder / CURVES_FILE, [*experiment.varied, "seed", *Mark._fields], exams)
    write_spreadsheet(folder / SUMMARY_FILE, [*experiment.varied, *Summary._fields], summaries)
    write_atomically(folder / PLOT_FILE, _plot(experiment.name, finished))


def _rounded(figure: float | str) -> float | str:
    return figure if isinstance(figure, str) else round(figure, 2)


def _plot(title: str, variants: list[Variant]) -> bytes:
    """A PNG. matplotlib is imported late: it is slow, and a mistyped command should not wait for it."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(10, 5.4))
    axes = figure.subplots()
    for variant, (line, colour) in zip(variants, STYLES, strict=False):
        exams = list(zip(*variant.curves.values(), strict=False))
        seconds = [marks[0].seconds for marks in exams]
        shares = np.array([[mark.share for mark in marks] for marks in exams])
        low, middle, high = np.quantile(shares, (0.25, 0.5, 0.75), axis=1)
        axes.fill_between(seconds, low, high, color=colour, alpha=0.16, linewidth=0)
        axes.plot(seconds, middle, line, color=colour, linewidth=1.8, label=variant.label)
    axes.axhline(LEARNED_SHARE, color="0.55", linewidth=0.8, linestyle=":")
    seeds = min((len(variant.curves) for variant in variants), default=0)
    axes.set_title(title[:_TITLE_LENGTH], loc="left", fontweight="bold", parse_math=False)
    axes.set_title(f"Median and middle half of {seeds} seeds", loc="right", fontsize=9, color="0.35")
    axes.set(xlabel="Game seconds of training", ylabel="Robots that pass the exam", ylim=(0, 1.02))
    axes.margins(x=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="0.92")
    if any(variant.choices for variant in variants):
        heading = f"The first {len(STYLES)} of {len(variants)}" if len(variants) > len(STYLES) else None
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), title=heading, frameon=False, fontsize=9)
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # A letter of the title that the font lacks is a box.
        figure.savefig(picture, format="png", dpi=130, bbox_inches="tight")
    return picture.getvalue()
