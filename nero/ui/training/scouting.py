"""Scouting in the window: the choice of opponent, the curve, and the way back to the best squad."""

from functools import partial

from nero.training.form import Form
from nero.training.scouting import Scout
from nero.ui.app import App
from nero.ui.battle.arenas import ArenaPicker
from nero.ui.battle.choices import last_choices, remember, with_fixture
from nero.ui.battle.picker import SquadPicker
from nero.ui.battlefield.form import FORM_TIP
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Action, Canvas, Heading, Label, Panel
from nero.ui.kit.words import clock_text
from nero.ui.training.plots import draw_scouting
from nero.ui.training.session import Session


class ScoutDialog(Dialog):
    app: App

    def __init__(self, session: Session) -> None:
        text = (
            "While you train, copies of the team fight this opponent in the background, and a chart shows "
            "how they do. It changes nothing in training, and costs no training time."
        )
        super().__init__(session.app, "Scout an opponent", text)
        self._session, rules, last = session, session.level.rules, last_choices(session.app)
        self.picker = SquadPicker(self.app, 1, name=last.opponent, rules=rules)
        self.arenas = ArenaPicker(self.app.library, rules, last)

    def build(self, area: Box) -> None:
        body = self.frame(840, 470).inset(-theme.PADDING, 0)
        self.picker.build(self, body.cut_left(300, 0), "Opponent")
        self.arenas.build(self, body)
        self.button("Scout", self._start, "Start the battles.", "primary")
        self.cancel_button()
        if self._session.scout:
            stop = partial(self.finish, self._session.stop_scouting)
            Button(
                self, self.footer.cut_left(120), "Stop scouting", stop, "End the battles in the background."
            )

    def _start(self) -> None:
        self._session.start_scouting(self.picker.team, self.arenas.level)
        remember(self.app, with_fixture(last_choices(self.app), self.picker, self.arenas))
        self.close()


def form_text(form: Form) -> str:
    return f"wins {form.win_rate:.0%}, margin {form.margin:+.0%}"


def scouting_panel(screen: Screen, box: Box, session: Session, scout: Scout, go_back: Action) -> None:
    inner = Panel(screen, box).box.inset(12, 6)
    side = inner.cut_right(104, 12)

    def version() -> object:
        return len(scout.curve), scout.best, int(session.app.time)

    def best() -> str:
        if not scout.best:
            return "None yet"
        return f"{scout.best_form.win_rate:.0%} at {clock_text(scout.best.snapshot.trained_seconds)}"

    def tip() -> str:
        if not scout.best:
            return "The squad that does best against this opponent will be kept."
        return (
            f"Return to the best moment, and pause: {form_text(scout.best_form)}, over "
            f"{scout.best_form.battles} fresh battles. Ctrl+Z undoes it."
        )

    Canvas(
        screen,
        inner,
        partial(draw_scouting, trainer=session.trainer, scout=scout),
        version=version,
        tip=FORM_TIP,
    )
    Heading(screen, side.cut_top(20, 2), "Best squad", tip)
    Label(screen, side.cut_top(22), best, bold=True, tip=tip)
    Button(
        screen,
        side.cut_bottom(theme.BUTTON_HEIGHT).move(0, -2),
        "Back to best",
        go_back,
        tip,
        enabled=lambda: scout.best is not None,
    )
