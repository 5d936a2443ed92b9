"""Choosing when a slider counts."""

from collections.abc import Callable

from msgspec.structs import replace

from nero.arena.level import Condition
from nero.arena.situation import TEST_OF, WORDS
from nero.scoring.rewards import COMPONENTS, MEET
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import Dialog, Pick
from nero.ui.kit.listbox import Row
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Label, Live
from nero.ui.training.session import Session


def condition_button(
    screen: Screen,
    box: Box,
    subject: str,
    current: Callable[[], Condition],
    choose: Callable[[Condition], object],
    enabled: Live[bool] = True,
) -> None:
    def ask() -> None:
        rows = [Row(name, words.capitalize()) for name, words in WORDS.items()]
        rows.sort(key=lambda row: row.value != current())  # The first is the one that is chosen.
        screen.app.push(Pick(screen.app, f"{subject.capitalize()} counts…", "", rows, "Choose", choose))

    def tip() -> str:
        test = TEST_OF.get(current())
        return f"Choose when {subject} counts. {test.help if test else ''}".strip()

    def is_set() -> bool:
        return current() != "always"

    Button(screen, box, lambda: WORDS[current()].capitalize(), ask, tip, selected=is_set, enabled=enabled)


def slider_condition(screen: Screen, box: Box, session: Session, slider: str, label: str) -> None:
    def choose(condition: Condition) -> None:
        rewards = replace(session.level.rewards, **{f"{slider}_when": condition})
        session.edit(replace(session.level, rewards=rewards))

    condition_button(screen, box, label, lambda: session.level.rewards.when(slider), choose)


class ConditionsDialog(Dialog):
    def __init__(self, session: Session) -> None:
        text = "A slider with a condition counts only while a robot meets it. Teach one thing for each case."
        super().__init__(session.app, "Conditions", text)
        self._session = session

    def build(self, area: Box) -> None:
        components = [component for component in COMPONENTS if component != COMPONENTS[MEET]]
        count = (len(components) + 1) // 2
        body = self.frame(620, count * (theme.BUTTON_HEIGHT + 8))
        cells = [cell for column in body.columns(2, 28) for cell in column.rows(count, 8)]
        for cell, (name, label, _) in zip(cells, components, strict=False):
            Label(self, cell.cut_left(112), label)
            slider_condition(self, cell, self._session, name, label)
        self.button("Done", self.close, "Go back.", "primary")
