"""A finished tournament for people to read: two spreadsheets and a web page that needs no other file."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from nero.arena.frame import TICKS_PER_SECOND
from nero.battle.pictures import Picture
from nero.battle.results import LEFT_OUT, Results, places
from nero.files.disk import write_atomically
from nero.files.shipped import data_folder
from nero.files.spreadsheet import write_spreadsheet

if TYPE_CHECKING:
    import jinja2

PUBLISHED_FILES = STANDINGS_FILE, MATCHES_FILE, PAGE_FILE = "standings.csv", "matches.csv", "results.html"

_PAGE_MATCHES = 10_000  # A browser stalls on a much longer table.
_PAGE_MATRIX = 60  # Teams.
_STANDING_COLUMNS = ("rank", "name", "file", "points", "wins", "draws", "losses", "rating", "uncertainty")


def publish(results: Results, folder: Path, pictures: Sequence[Picture] = ()) -> None:
    standings, matches = results.standings(), _match_rows(results)
    rows = ([getattr(standing, column) for column in _STANDING_COLUMNS] for standing in standings)
    write_spreadsheet(folder / STANDINGS_FILE, _STANDING_COLUMNS, rows)
    write_spreadsheet(folder / MATCHES_FILE, matches[0].keys(), (row.values() for row in matches))
    wins, draws = results.matrix()
    write_page(
        folder / PAGE_FILE,
        "tournament.html",
        pictures=pictures,
        skipped=[skipped for skipped in results.skipped if skipped.reason != LEFT_OUT],  # No pillory.
        places=places(standings),
        leaders=standings[:_PAGE_MATRIX],
        results=results,
        standings=standings,
        labels=results.labels(),
        wins=wins.tolist(),
        draws=draws.tolist(),
        matches=matches[:_PAGE_MATCHES],
    )


def write_page(path: Path, template: str, **facts: object) -> None:
    """Whatever is among the facts stays plain text."""
    write_atomically(path, _templates().get_template(template).render(facts).encode())


@functools.cache
def _templates() -> "jinja2.Environment":
    import jinja2  # Most workers import this module and never need it.

    loader = jinja2.FileSystemLoader(data_folder("assets") / "pages")
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)


def _match_rows(results: Results) -> list[dict[str, object]]:
    """A score is the robots left standing or, in a battle for territory, the points."""
    rows: list[dict[str, object]] = []
    labels = results.labels()
    for number, battle in enumerate(results.battles, 1):
        if result := battle.result:
            scores = result.score or result.standing
            rows.append(
                {
                    "match": number,
                    "round": battle.round,
                    "first": labels[battle.first],
                    "second": labels[battle.second],
                    "winner": {0: "first", 1: "second", None: "draw"}[result.winner],
                    "first_score": scores[0],
                    "second_score": scores[1],
                    "seconds": round(result.ticks / TICKS_PER_SECOND, 1),
                    "first_file": results.entrants[battle.first].file,
                    "second_file": results.entrants[battle.second].file,
                    "seed": battle.seed,
                }
            )
    return rows
