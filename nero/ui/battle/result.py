"""The report after each round: who won, each platoon's figures, and the debrief."""

from collections.abc import Callable, Sequence
from functools import partial

from nero.battle.debrief import Debrief, debrief
from nero.battle.replay import Replay
from nero.battle.report import Report, Tally
from nero.ui.app import App
from nero.ui.battle.debrief import HEIGHT, build_debrief
from nero.ui.battlefield.display import side_header
from nero.ui.field.art import SIDE_NAMES
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Action, Canvas, Label, Section
from nero.ui.kit.words import counted

_COLUMNS = ("Survived", "Hits", "Accuracy", "Taken")
_YOU = "You, driving"
_ROW_HEIGHT = 21
_MAX_PLATOONS = 6  # Rows. Any more share the last.


class ResultDialog(Dialog):
    """Esc closes it for a look at the field."""

    app: App

    def __init__(
        self,
        app: App,
        report: Report,
        battles: Sequence[tuple[Replay, int]],
        leave: Action,
        replay: Action,
        go_on: Action | None,
        *,
        skip_rest: Action | None = None,
        drill: Callable[[Debrief], object] | None = None,
        note: str = "",
        own: Tally | None = None,
    ) -> None:
        """`battles` are the rounds, each with blue's side. `own` is of the robots that the player drove."""
        title, text = _verdict(report)
        super().__init__(app, title, f"{text} {note}".strip())
        self._report, self._leave, self._replay = report, leave, replay
        self._go_on, self._skip_rest, self._drill, self._own = go_on, skip_rest, drill, own
        self.debrief: Debrief | None = None
        app.in_background(partial(debrief, tuple(battles)), partial(setattr, self, "debrief"))

    def build(self, area: Box) -> None:
        report = self._report
        tables = [self._table(team) for team in range(2)]
        height = _ROW_HEIGHT * (1 + max(map(len, tables)))
        body = self.frame(930, height + 64 + HEIGHT)
        for team, box in enumerate(body.cut_top(height + 50, 14).columns(2, 36)):
            heading = f"{counted(report.wins[team], 'round')} won" if report.rounds > 1 else SIDE_NAMES[team]
            side_header(self, box, team, heading, report.names[team])
            tip = "Totals over the rounds played, by the team that each robot came from."
            Canvas(self, box, partial(_draw_table, tables[team]), tip=tip)
        Section(self, lambda: self.debrief is None, lambda: self._build_debrief(Box(body)))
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

    def _build_debrief(self, box: Box) -> None:
        if self.debrief is None:
            Label(self, box, "Studying the battle…", theme.MUTED, align="centre")
        else:
            drill = partial(self._drill, self.debrief) if self._drill else None
            build_debrief(self, box, self.debrief, self._report.leader == 0, drill)

    def _table(self, team: int) -> list[tuple[str, Tally]]:
        rows = list(self._report.platoons[team].items())
        if len(rows) > _MAX_PLATOONS:
            rest = rows[_MAX_PLATOONS - 1 :]
            rows[_MAX_PLATOONS - 1 :] = [(f"{len(rest)} others", sum((tally for _, tally in rest), Tally()))]
        if len(rows) > 1:
            rows.append(("All", self._report.total(team)))
        if team == 0 and self._own and self._own.robots:
            rows.append((_YOU, self._own))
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
    total = len(rows) - (rows[-1][0] == _YOU)
    lines = [("From", *_COLUMNS)] + [
        (name, f"{t.survivors} / {t.robots}", str(t.hits), f"{t.accuracy:.0%}", str(t.hits_taken))
        for name, t in rows
    ]
    for index, (name, *cells) in enumerate(lines):
        row = box.cut_top(_ROW_HEIGHT, 0)
        if index % 2:
            painter.box(row, theme.RAISED, 4)
        row = row.inset(8, 0)
        style = (theme.TEXT, 13, index == total > 1) if index else (theme.MUTED, 12, False)
        for text, width in zip(cells[::-1], (44, 60, 40, 66), strict=True):
            painter.text(row.cut_right(width), text, *style, align="right")
        painter.text(row, name, *style)
