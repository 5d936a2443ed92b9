"""Saving the team in training, and the question before it is given up."""

from functools import partial

from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.widgets import Action
from nero.ui.kit.words import clock_text
from nero.ui.saving import ask_and_save
from nero.ui.training.session import Session


def save_team(session: Session, then: Action = lambda: None) -> None:
    def save(name: str, overwrite: bool) -> None:
        session.save(name, overwrite or (session.saved_at is not None and name == session.name))
        session.app.toast(f"Saved the team {name}")
        then()

    ask_and_save(session.app, "team", session.name, save)


class LeaveDialog(Dialog):
    def __init__(self, session: Session, leave: Action) -> None:
        text = f"{session.name} has training that is not saved."
        if best := session.best_squad.to_keep(session.team()):
            moment = clock_text(best.trained_seconds)
            text += f" Save also keeps the best squad that scouting found, from {moment}."
        super().__init__(session.app, "Save the team first?", text)
        self._session, self._leave = session, leave

    def build(self, area: Box) -> None:
        self.frame(440, 0)
        save = partial(save_team, self._session, self._leave)
        self.button("Save", lambda: self.finish(save), "Save the team, then go on.", "primary")
        self.cancel_button()
        tip = "Go on, and lose this training."
        Button(self, self.footer.cut_left(110), "Don't save", lambda: self.finish(self._give_up), tip)

    def _give_up(self) -> None:
        self._session.best_squad.give_up()
        self._leave()
