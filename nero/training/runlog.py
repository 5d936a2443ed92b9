"""A run's history as CSV, for a report or a spreadsheet."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from nero.files.disk import explained
from nero.files.library import Library
from nero.files.spreadsheet import write_spreadsheet
from nero.scoring.rewards import COMPONENTS
from nero.training.history import History

KEPT_LOGS = 200


def write_csv(history: History, path: Path) -> None:
    """One row per sample. Each lists the changes made since the row before."""
    names = [component.name for component in COMPONENTS]
    header = ["seconds", "evaluations", "births", "pass_rate", *(f"score_{name}" for name in names)]
    header += ["species", "largest_species", "mean_links", "mean_hidden_neurons"]
    header += [*(f"slider_{name}" for name in names), "changes"]
    rows = []
    changes = list(history.changes)[::-1]
    for sample in history.samples:
        texts = []
        while changes and (changes[-1].seconds < sample.seconds or sample is history.samples[-1]):
            texts.append(changes.pop().text)
        rows.append(
            [
                *(sample.seconds, sample.evaluations, sample.births, sample.pass_rate),
                *(round(score, 5) for score in sample.components),
                *(len(sample.species), max(sample.species.values())),
                *(round(sample.mean_links, 2), round(sample.mean_hidden, 2)),
                *sample.sliders,
                "; ".join(texts),
            ]
        )
    write_spreadsheet(path, header, rows)


def keep_log(history: History, library: Library, name: str) -> Path:
    return add_log(lambda path: write_csv(history, path), library, name)


def add_log(write: Callable[[Path], None], library: Library, name: str) -> Path:
    """Add a run's log to the library's logs folder, which holds the latest KEPT_LOGS."""
    stem = f"{datetime.now():%Y-%m-%d %H%M%S} {name}"
    path = library.add("logs", stem, ".csv", write)
    folder = path.parent
    with explained(folder, "old logs cannot be removed"):
        for old in sorted(folder.glob("[0-9][0-9][0-9][0-9]-*.csv"))[:-KEPT_LOGS]:
            old.unlink(missing_ok=True)
    return path
