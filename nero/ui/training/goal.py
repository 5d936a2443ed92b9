"""A drill's goal: in words, and the dialog that sets it."""

from functools import partial
from typing import Any

from msgspec.structs import asdict, replace

from nero.arena.level import Goal, Level
from nero.arena.situation import WORDS
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import choices
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.slider import Slider
from nero.ui.kit.widgets import Label, Paragraph
from nero.ui.kit.words import counted
from nero.ui.training.conditions import condition_button
from nero.ui.training.drill import LONGEST_LIFETIME
from nero.ui.training.session import Session

_ANY_HITS = 11  # The top of the slider for hits taken, where it sets no limit.
_PLACES: dict[str | None, tuple[str, str]] = {
    None: ("Nothing", "Robots need not get anywhere."),
    "flag": ("A flag", "Robots must get to a flag, or to each if they are in order."),
    "enemy": ("Enemy", "Robots must get to an enemy."),
    "green_zone": ("Green", "Robots must get into a green zone."),
    "red_zone": ("Red", "Robots must get into a red zone."),
    "signalled_zone": (
        "Signalled",
        "Each life begins with a flash of green or red. Robots must go to that colour, and shun the other.",
    ),
}
_FORBIDDEN: dict[str | None, tuple[str, str]] = {
    None: ("No", "Robots may enter any zone."),
    "green": ("of green", "Robots must never be in a green zone."),
    "red": ("of red", "Robots must never be in a red zone."),
}


def describe_goal(level: Level) -> str:
    if not (goal := level.goal):
        return "No goal"
    place = "flags in order" if goal.reach == "flag" and level.flags_in_order else goal.reach or ""
    when = f" {WORDS[goal.when]}" * (goal.when != "always")
    stay = f" and stay {goal.stay:g} s" * bool(goal.stay)
    conditions = [
        place and f"reach the {place.replace('_', ' ')}{when}{stay}",
        goal.keep_out and f"keep out of {goal.keep_out}",
        goal.keep_away and f"keep {goal.keep_away:g} away",
        goal.together and f"stay within {goal.together:g} of the team",
        goal.hits and f"score {counted(goal.hits, 'hit')}",
        goal.max_hits_taken == 0 and "take no hits",
        goal.max_hits_taken and f"take at most {counted(goal.max_hits_taken, 'hit')}",
    ]
    span = "within" if goal.stay else "in" if goal.reach or goal.hits else "for"
    return f"{', '.join(filter(None, conditions))} {span} {level.exam_seconds:g} s".capitalize()  # type: ignore[arg-type]


class GoalDialog(Dialog):
    """The conditions are kept here as well as in the level, which has no goal while all of them are off."""

    def __init__(self, session: Session) -> None:
        text = "A robot passes if it meets every condition. The Meet goal slider rewards it for that."
        super().__init__(session.app, "Goal", text)
        self._session = session
        self._fields = asdict(session.level.goal or Goal(reach="flag"))
        if not session.level.goal:
            self._fields["reach"] = None

    def build(self, area: Box) -> None:
        body = self.frame(580, 358)
        Paragraph(self, body.cut_bottom(40), lambda: describe_goal(self._session.level), theme.GOOD, size=14)
        self._choices(body.cut_top(theme.BUTTON_HEIGHT, 14), "Reach", "reach", _PLACES)
        cells = [cell for row in body.rows(5, 14) for cell in row.columns(2, 32)]
        tip = "How near to a flag or an enemy counts as reaching it."
        self._slider(cells[0], "within", "Within", tip, (2, 40), 5)
        tip = "Seconds on end that a robot must spend at the place."
        self._slider(cells[1], "stay", "Stay for", tip, (0, 30), 0, "off")
        row = cells[7].cut_bottom(theme.BUTTON_HEIGHT)
        Label(self, row.cut_left(64), "Get there")
        condition_button(
            self,
            row,
            "reaching the place",
            lambda: self._fields["when"],
            partial(self._change, "when"),
            enabled=lambda: bool(self._fields["reach"]),
        )
        self._choices(cells[8].cut_bottom(theme.BUTTON_HEIGHT), "Keep out", "keep_out", _FORBIDDEN)
        self._slider(
            cells[2], "keep_away", "Keep away", "Never come this near to an enemy.", (0, 80), 0, "off"
        )
        self._slider(cells[3], "hits", "Hits to score", "Hit enemies at least this often.", (0, 20), 0, "off")
        tip = "Be hit at most this often."
        self._slider(cells[4], "max_hits_taken", "Hits allowed", tip, (0, _ANY_HITS), _ANY_HITS, "any")
        tip = "Game seconds allowed."
        self._slider(cells[5], "seconds", "Time limit", tip, (0, LONGEST_LIFETIME), 0, "the lifetime")
        tip = "Finish at most this far from the middle of the team."
        self._slider(cells[6], "together", "Stay together", tip, (0, 40), 0, "off")
        self.button("Done", self.close, "Go back to the field.", "primary")

    def _slider(
        self, box: Box, field: str, text: str, tip: str, span: tuple[int, int], default: int, off: str = ""
    ) -> None:
        """With `off`, the default position stands for no such condition."""
        absent = getattr(Goal(reach="flag"), field)
        Slider(
            self,
            box,
            text,
            lambda: default if self._fields[field] is None else self._fields[field],
            lambda value: self._change(field, absent if value == default else round(value)),
            tip,
            span=span,
            step=1,
            default=default,
            show=lambda value: off if off and value == default else f"{value:g}",
        )

    def _choices(self, row: Box, text: str, field: str, options: dict[str | None, tuple[str, str]]) -> None:
        Label(self, row.cut_left(64), text)
        choices(self, row, options, lambda: self._fields[field], partial(self._change, field))

    def _change(self, field: str, value: Any) -> None:
        self._fields[field] = value
        placeless: dict[str, Any] = {} if self._fields["reach"] else {"when": "always", "stay": 0.0}
        try:
            goal = Goal(**self._fields | placeless)
        except ValueError:  # No condition is left.
            goal = None
        self._session.edit(replace(self._session.level, goal=goal), field)
