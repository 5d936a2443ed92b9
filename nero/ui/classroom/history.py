"""A team's history, and running it again as a check."""

from nero.arena.team import Team
from nero.classroom.audit import history_gaps
from nero.classroom.words import history_lines
from nero.training.rerun import Rerun, Verdict
from nero.ui.app import App
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.dialogs import Dialog, Message
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.progress import Progress, Steps


class HistoryDialog(Dialog):
    app: App

    def __init__(self, app: App, team: Team) -> None:
        super().__init__(app, f"History of {team.name}", " ".join(history_gaps(team)))
        self._team = team
        self._rows: list[Row[None]] = []
        for heading, lines in history_lines(team):
            self._rows.append(Row(None, heading, tip=heading))
            self._rows += [Row(None, f"      {line}", tip=line, colour=theme.MUTED) for line in lines]

    def build(self, area: Box) -> None:
        body = self.frame(680, 26 * min(14, max(len(self._rows), 2)) + 8)
        tip = "Each sitting, oldest first, with what was done in it."
        ListBox(
            self, body, self._rows, lambda _: False, lambda _: None, tip, empty="No history.", row_height=26
        )
        self.button("Close", self.close, "Close this list.", "primary")
        tip = "Train the team again by this history, and compare the brains."
        self.button("Run again", self._check, tip, enabled=bool(self._rows))

    def _check(self) -> None:
        def steps() -> Steps[Verdict]:
            rerun = Rerun(self._team, self.app.library)
            for share in rerun:
                yield min(share, 1), f"{share:.0%} of its training"
            return rerun.verdict

        def tell(verdict: Verdict) -> None:
            self.app.push(Message(self.app, verdict.outcome.capitalize(), verdict.text))

        self.app.push(Progress(self.app, "Training it again", steps(), tell, "Give up the check."))
