"""An experiment's results as files: tidy CSV, and a plot of the learning curves with their spread."""

import io
import itertools
from dataclasses import astuple, fields
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from nero.files.disk import write_atomically
from nero.training.experiment import LEARNED_SHARE, Mark
from nero.training.runlog import write_rows
from nero.training.trials import Experiment, Summary

CURVES_FILE, SUMMARY_FILE, PLOT_FILE = FILES = "curves.csv", "summary.csv", "curves.png"
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Distinct to the colour-blind.


def write_findings(experiment: Experiment, folder: Path) -> None:
    """Of the runs that have finished."""
    curves: list[list[object]] = [[*experiment.varied, "seed", *(field.name for field in fields(Mark))]]
    summaries: list[list[object]] = [[*experiment.varied, *Summary._fields]]
    for variant in experiment.variants:
        choices = variant.choices.values()
        for seed, curve in sorted(variant.curves.items()):
            curves += ([*choices, seed, *astuple(mark)] for mark in curve)
        if variant.curves:
            summaries.append([*choices, *(round(figure, 2) for figure in variant.summary())])
    write_rows(curves, folder / CURVES_FILE)
    write_rows(summaries, folder / SUMMARY_FILE)
    picture = io.BytesIO()
    plot(experiment).savefig(picture, format="png", dpi=130)
    write_atomically(folder / PLOT_FILE, picture.getvalue())


def plot(experiment: Experiment) -> Figure:
    figure = Figure(figsize=(9, 4.8), layout="constrained")
    axes = figure.subplots()
    finished = [variant for variant in experiment.variants if variant.curves]
    styles = itertools.cycle(itertools.product(("-", "--", ":", "-."), COLOURS))
    for variant, (line, colour) in zip(finished, styles, strict=False):
        exams = list(zip(*variant.curves.values(), strict=False))
        seconds = [marks[0].seconds for marks in exams]
        shares = np.array([[mark.share for mark in marks] for marks in exams])
        low, middle, high = np.quantile(shares, (0.25, 0.5, 0.75), axis=1)
        axes.fill_between(seconds, low, high, color=colour, alpha=0.16, linewidth=0)
        axes.plot(seconds, middle, line, color=colour, linewidth=1.8, label=variant.label)
    axes.axhline(LEARNED_SHARE, color="0.55", linewidth=0.8, linestyle=":")
    seeds = min((len(variant.curves) for variant in finished), default=0)
    axes.set_title(experiment.name, loc="left", fontweight="bold", parse_math=False)
    axes.set_title(f"Median and middle half of {seeds} seeds", loc="right", fontsize=9, color="0.35")
    axes.set(xlabel="Game seconds of training", ylabel="Robots that pass the exam", ylim=(0, 1.02))
    axes.margins(x=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="0.92")
    if experiment.varied:
        figure.legend(loc="outside right center", frameon=False, fontsize=9)
    return figure
