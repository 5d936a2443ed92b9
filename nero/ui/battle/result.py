"""The report after each round: who won, each platoon's figures, and what to train next."""

from functools import partial
from typing import TYPE_CHECKING

from nero.battle.report import Series, Tally
from nero.ui.battle.display import side_header
from nero.ui.field.art import SIDE_NAMES
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Action, Button, Canvas, Heading, Paragraph

if TYPE_CHECKING:
    from nero.ui.app import App

_COLUMNS = ("Survived", "Hits", "Accuracy", "Taken")
_ROW_HEIGHT = 24
_MAX_PLATOONS = 7  # Rows. Any more share the last.


class ResultDialog(Dialog):
    """Esc closes it for a look at the field."""

    def __init__(self, app: "App", series: Series, go_on: Action, skip_rest: Action, leave: Action) -> None:
        super().__init__(app, *_verdict(series))
        self._series, self._go_on, self._skip_rest, self._leave = series, go_on, skip_rest, leave

    def build(self, area: Box) -> None:
        series = self._series
        tables = [self._table(team) for team in range(2)]
        height = _ROW_HEIGHT * (1 + max(map(len, tables)))
        for team, box in enumerate(self.frame(860, height + 170).columns(2, 36)):
            wins = series.wins[team]
            heading = f"{wins} round{'' if wins == 1 else 's'} won" if series.rounds > 1 else SIDE_NAMES[team]
            side_header(self, box, team, heading, series.teams[team].name)
            tip = "Totals over the rounds played, by the team that each robot came from."
            Canvas(self, box.cut_top(height, 14), partial(_draw_table, tables[team]), tip=tip)
            Heading(self, box.cut_top(20, 2), "What to train next")
            Paragraph(self, box, series.advice(team), theme.TEXT)
        go_on = partial(self.finish, self._go_on)
        if series.over:
            self.button("Fight again", go_on, "The same squads and arena, with fresh luck.", "primary")
        else:
            self.button("Next round", go_on, "Swap sides and fight on.", "primary")
            self.button(
                "Skip the rest", partial(self.finish, self._skip_rest), "Go straight to the final score."
            )
        self.button("Leave", self._leave, "Go back to the choice of squads.")
        Button(self, self.footer.cut_left(110), "See the field", self.close, "Put the report aside.  (Esc)")

    def _table(self, team: int) -> list[tuple[str, Tally]]:
        rows = list(self._series.platoons[team].items())
        if len(rows) > _MAX_PLATOONS:
            rest = rows[_MAX_PLATOONS - 1 :]
            rows[_MAX_PLATOONS - 1 :] = [(f"{len(rest)} others", sum((tally for _, tally in rest), Tally()))]
        return [*rows, ("All", self._series.total(team))] if len(rows) > 1 else rows


def _verdict(series: Series) -> tuple[str, str]:
    """A title, and the line under it."""
    winner = series.leader if series.over else series.round_winner
    names = tuple(team.name for team in series.teams)
    title = (
        "A draw"
        if winner is None
        else f"Victory for {(names if len(set(names)) > 1 else SIDE_NAMES)[winner]}"
    )
    if series.rounds == 1 and series.result:
        counts = series.result.score or series.result.standing
        return (
            title,
            f"{'Score' if series.result.score else 'Robots left standing'}: {max(counts)} to {min(counts)}.",
        )
    draws = series.played - sum(series.wins)
    score = f"{series.wins[0]} – {series.wins[1]}" + (f", with {draws} drawn" if draws else "")
    if series.over:
        return title, f"The best of {series.rounds} ends {score}."
    return (
        f"Round {series.played}: {title[0].lower()}{title[1:]}",
        f"The best of {series.rounds} stands at {score}.",
    )


def _draw_table(rows: list[tuple[str, Tally]], painter: Painter, box: Box) -> None:
    lines = [("From", *_COLUMNS)] + [
        (name, f"{t.survivors} / {t.robots}", str(t.hits), f"{t.accuracy:.0%}", str(t.hits_taken))
        for name, t in rows
    ]
    for index, (name, *cells) in enumerate(lines):
        row = box.cut_top(_ROW_HEIGHT, 0)
        if index % 2:
            painter.box(row, theme.RAISED, 4)
        row = row.inset(8, 0)
        style = (theme.TEXT, 13, index == len(rows) > 1) if index else (theme.MUTED, 12, False)
        for text, width in zip(cells[::-1], (44, 60, 40, 66), strict=True):
            painter.text(row.cut_right(width), text, *style, align="right")
        painter.text(row, name, *style)
