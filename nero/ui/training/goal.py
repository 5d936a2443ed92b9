"""A drill's goal: in words, and the dialog that sets it."""

from msgspec.structs import asdict, replace

from nero.arena.level import Goal, Level
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import choices
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.slider import Slider
from nero.ui.kit.widgets import Label, Paragraph
from nero.ui.kit.words import counted
from nero.ui.training.drill import LONGEST_LIFETIME
from nero.ui.training.session import Session

_ANY_HITS = 11  # The top of the slider for hits taken, where it sets no limit.


def describe_goal(level: Level) -> str:
    if not (goal := level.goal):
        return "No goal"
    conditions = [
        goal.reach and f"reach the {goal.reach}",
        goal.keep_away and f"keep {goal.keep_away:g} away",
        goal.together and f"stay within {goal.together:g} of the team",
        goal.hits and f"score {counted(goal.hits, 'hit')}",
        goal.max_hits_taken == 0 and "take no hits",
        goal.max_hits_taken and f"take at most {counted(goal.max_hits_taken, 'hit')}",
    ]
    span = "in" if goal.reach or goal.hits else "for"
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
        body = self.frame(540, 263)
        Paragraph(self, body.cut_bottom(40), lambda: describe_goal(self._session.level), theme.GOOD, size=14)
        cells = [cell for row in body.rows(4, 14) for cell in row.columns(2, 32)]
        row = cells[0].cut_bottom(theme.BUTTON_HEIGHT)
        Label(self, row.cut_left(44), "Reach")
        options: dict[str | None, tuple[str, str]] = {
            None: ("Nothing", "Robots need not get anywhere."),
            "flag": ("A flag", "Robots must get to a flag."),
            "enemy": ("Enemy", "Robots must get to an enemy."),
        }
        choices(self, row, options, lambda: self._fields["reach"], lambda reach: self._change("reach", reach))
        self._slider(cells[1], "within", "Within", "How near counts as reaching it.", (2, 40), 5)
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

    def _change(self, field: str, value: object) -> None:
        self._fields[field] = value
        try:
            goal = Goal(**self._fields)
        except ValueError:  # No condition is left.
            goal = None
        self._session.edit(replace(self._session.level, goal=goal), field)
