"""The offer, at the start of a game, of a team that an earlier game left unsaved."""

import time

from nero.arena.garrison import GARRISON
from nero.files.autosave import abandoned
from nero.files.library import Entry
from nero.ui.app import App
from nero.ui.garrison.screen import GarrisonScreen
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.words import clock_text
from nero.ui.training.screen import TrainingScreen


def offer_autosave(app: App) -> None:
    if entries := abandoned(app.library):
        app.push(RecoveryDialog(app, entries[0]))


class RecoveryDialog(Dialog):
    app: App

    def __init__(self, app: App, entry: Entry) -> None:
        when = time.strftime("%d %B at %H:%M", time.localtime(entry.modified))
        story = f"{entry.name} was left on {when}, after {clock_text(entry.trained_seconds)} of training."
        super().__init__(app, "Carry on where you left off?", entry.problem or story)
        self._entry = entry

    def build(self, area: Box) -> None:
        self.frame(460, 0)
        readable = not self._entry.problem
        self.button("Train on", self._resume, "Go back to this team and its drill.", "primary", readable)
        self.button("Keep for later", self._keep, "Add it to your saved teams.", enabled=readable)
        Button(
            self, self.footer.cut_left(92), "Discard", self._dismiss, "Move it to the library's trash folder."
        )

    def _resume(self) -> None:
        team = self.app.library.team(self._entry.path)
        screen: GarrisonScreen | TrainingScreen
        if team.rules == GARRISON:
            screen = GarrisonScreen(self.app, team)
            screen.sitting.keep_safe()
        else:
            screen = TrainingScreen(self.app, team)
            screen.session.touch()
            screen.session.keep_safe(at_once=True)
        self.app.library.delete_team(self._entry)
        self.finish(lambda: self.app.push(screen))

    def _keep(self) -> None:
        self.app.library.import_team(self._entry.path)
        self.app.toast(f"{self._entry.name} is among your saved teams")
        self._dismiss()

    def _dismiss(self) -> None:
        self.app.library.delete_team(self._entry)
        self.finish(lambda: offer_autosave(self.app))
