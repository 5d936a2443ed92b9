"""Go back: the moments that a run has kept, listed by their scores and sliders."""

from nero.scoring.rewards import COMPONENTS
from nero.scoring.weights import sliders_in_force
from nero.training.checkpoints import Checkpoint
from nero.ui.kit import theme
from nero.ui.kit.dialogs import Pick
from nero.ui.kit.listbox import Row
from nero.ui.kit.words import clock_text, strength_text
from nero.ui.training.scouting import form_text
from nero.ui.training.session import Session

_WIDTH = 900


def pick_moment(session: Session) -> None:
    rows = [_row(session, checkpoint) for checkpoint in reversed(session.checkpoints.kept)]
    text = "The brains and the level return to how they were. Ctrl+Z brings you forward again."
    if session.scout:
        text += f" Wins and margins are against {session.scout.opponent.name}."
    session.app.push(
        Pick(session.app, "Go back in time", text, rows, "Go back", session.go_back, width=_WIDTH)
    )


def _row(session: Session, checkpoint: Checkpoint) -> Row[Checkpoint]:
    snapshot, scout = checkpoint.snapshot, session.scout
    best = checkpoint is session.checkpoints.pinned
    form = scout and (scout.best_form if checkpoint is scout.best else checkpoint.form)
    scores = (
        clock_text(snapshot.trained_seconds),
        "best squad" * best,
        form_text(form) if form else "",
        "" if snapshot.pass_rate is None else f"{snapshot.pass_rate:.0%} passing",
        checkpoint.note,
    )
    weights = sliders_in_force(snapshot.level)
    sliders = [f"{c.label} {strength_text(weights[c.name])}" for c in COMPONENTS if weights[c.name]]
    text, detail = " · ".join(filter(None, scores)), ", ".join(sliders)
    drill = snapshot.level.name or "Unnamed level"
    tip = "\n".join((text, drill, *sliders))
    return Row(
        checkpoint, text, f"{drill}: {detail or 'no rewards'}", tip, theme.GOOD if best else theme.TEXT
    )
