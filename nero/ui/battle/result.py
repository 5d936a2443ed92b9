"""The report after each round: who won, each platoon's figures, and what to train next."""

from functools import partial

from nero.battle.report import Report, Tally
from nero.ui.app import App
from nero.ui.battlefield.display import side_header
from nero.ui.field.art import SIDE_NAMES
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Action, Canvas, Heading, Paragraph
from nero.ui.kit.words import counted

_COLUMNS = ("Survived", "Hits", "Accuracy", "Taken")
_ROW_HEIGHT = 24
_MAX_PLATOONS = 7  # Rows. Any more share the last.


class ResultDialog(Dialog):
    """Esc closes it for a look at the field."""

    def __init__(
        self,
        app: App,
        report: Report,
        leave: Action,
        replay: Action,
        go_on: Action | None,
        skip_rest: Action | None = None,
        note: str = "",
        own: Tally | None = None,
    ) -> None:
        title, text = _verdict(report)
        super().__init__(app, title, f"{text}\n{note}".strip())
        self._report, self._leave, self._replay = report, leave, replay
        self._go_on, self._skip_rest = go_on, skip_rest
        self._own = own  # Of the robots that the player drove.

    def build(self, area: Box) -> None:
        report = self._report
        tables = [self._table(team) for team in range(2)]
        height = _ROW_HEIGHT * (1 + max(map(len, tables)))
        for team, box in enumerate(self.frame(860, height + 170).columns(2, 36)):
            heading = f"{counted(report.wins[team], 'round')} won" if report.rounds > 1 else SIDE_NAMES[team]
            side_header(self, box, team, heading, report.names[team])
            tip = "Totals over the rounds played, by the team that each robot came from."
            Canvas(self, box.cut_top(height, 14), partial(_draw_table, tables[team]), tip=tip)
            Heading(self, box.cut_top(20, 2), "What to train next")
            Paragraph(self, box, report.advice(team), theme.TEXT)
        if self._go_on:
            go_on = partial(self.finish, self._go_on)
            if report.over:
                self.button("Fight again", go_on, "The same squads and arena, with fresh luck.", "primary")
            else:
                self.button("Next round", go_on, "Swap sides and fight on.", "primary")
        if self._skip_rest and not report.over:
            self.button(
                "Skip the rest", partial(self.finish, self._skip_rest), "Go straight to the final score."
            )
        self.button("Leave", self._leave, "Go back to the choice of squads.")
        Button(self, self.footer.cut_left(110), "See the field", self.close, "Put the report aside.  (Esc)")
        tip = "Watch this battle again, save it, or export a clip."
        Button(self, self.footer.cut_left(92), "Replay", self._replay, tip, key="R")

    def _table(self, team: int) -> list[tuple[str, Tally]]:
        rows = list(self._report.platoons[team].items())
        if len(rows) > _MAX_PLATOONS:
            rest = rows[_MAX_PLATOONS - 1 :]
            rows[_MAX_PLATOONS - 1 :] = [(f"{len(rest)} others", sum((tally for _, tally in rest), Tally()))]
        if len(rows) > 1:
            rows.append(("All", self._report.total(team)))
        if team == 0 and self._own and self._own.robots:
            rows.append(("You, driving", self._own))
        return rows


def _verdict(report: Report) -> tuple[str, str]:
    """A title, and the line under it."""
    winner = report.leader if report.over else report.round_winner
    names = report.names
    title = (
        "A draw"
        if winner is None
        else f"Victory for {(names if len(set(names)) > 1 else SIDE_NAMES)[winner]}"
    )
    if report.rounds == 1 and report.result:
        counts = report.result.score or report.result.standing
        return (
            title,
            f"{'Score' if report.result.score else 'Robots left standing'}: {max(counts)} to {min(counts)}.",
        )
    draws = report.played - sum(report.wins)
    score = f"{report.wins[0]} – {report.wins[1]}" + (f", with {draws} drawn" if draws else "")
    if report.over:
        return title, f"The best of {report.rounds} ends {score}."
    return (
        f"Round {report.played}: {title[0].lower()}{title[1:]}",
        f"The best of {report.rounds} stands at {score}.",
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
