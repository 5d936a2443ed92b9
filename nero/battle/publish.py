"""A finished tournament for people to read: two spreadsheets and a web page that needs no other file."""

from pathlib import Path

from nero.arena.frame import TICKS_PER_SECOND
from nero.battle.results import Results
from nero.files.disk import write_atomically
from nero.files.shipped import data_folder
from nero.files.spreadsheet import write_spreadsheet

PUBLISHED_FILES = STANDINGS_FILE, MATCHES_FILE, PAGE_FILE = "standings.csv", "matches.csv", "results.html"

_PAGE_MATCHES = 10_000  # A browser stalls on a much longer table.
_STANDING_COLUMNS = ("rank", "name", "file", "points", "wins", "draws", "losses", "rating", "uncertainty")


def publish(results: Results, folder: Path) -> None:
    import jinja2  # Workers import this module too, and never need it.

    standings, matches = results.standings(), _match_rows(results)
    rows = ([getattr(standing, column) for column in _STANDING_COLUMNS] for standing in standings)
    write_spreadsheet(folder / STANDINGS_FILE, _STANDING_COLUMNS, rows)
    write_spreadsheet(folder / MATCHES_FILE, matches[0].keys(), (row.values() for row in matches))
    wins, draws = results.matrix()
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(data_folder("assets")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = pages.get_template("tournament.html").render(
        results=results,
        standings=standings,
        labels=results.labels(),
        wins=wins.tolist(),
        draws=draws.tolist(),
        matches=matches[:_PAGE_MATCHES],
    )
    write_atomically(folder / PAGE_FILE, page.encode())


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
