"""Saving the team in training, and the question before it is given up."""

from functools import partial

from nero.ui.kit.widgets import Action
from nero.ui.kit.words import clock_text
from nero.ui.saving import LeaveDialog, ask_and_save
from nero.ui.training.session import Session


def save_team(session: Session, then: Action = lambda: None) -> None:
    def save(name: str, overwrite: bool) -> None:
        session.save(name, overwrite or (session.saved_at is not None and name == session.name))
        session.app.toast(f"Saved the team {name}")
        then()

    ask_and_save(session.app, "team", session.name, save)


def ask_before_leaving(session: Session, leave: Action) -> None:
    def give_up() -> None:
        session.best_squad.give_up()
        leave()

    note = ""
    if best := session.best_squad.to_keep(session.team()):
        note = f"Save also keeps the best squad that scouting found, from {clock_text(best.trained_seconds)}."
    session.app.push(
        LeaveDialog(session.app, session.name, partial(save_team, session, leave), give_up, note)
    )
