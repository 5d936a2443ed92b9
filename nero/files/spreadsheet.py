"""CSV that spreadsheets open as it was meant: accents intact, and text never run as a formula."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from nero.files.disk import write_atomically


def write_spreadsheet(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    # Quoting all text keeps a name in one cell even where a spreadsheet splits at semicolons or tabs.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header)
    writer.writerows(map(_inert, row) for row in rows)
    write_atomically(path, text.getvalue().encode("utf-8-sig"))  # Excel misreads accents without the mark.


def _inert(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
