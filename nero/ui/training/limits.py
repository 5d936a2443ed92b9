"""Training on set terms, as in a mission or an assignment: what is not allowed is greyed out or refused."""

from pathlib import Path

from nero.arena.level import Level
from nero.campaign.terms import Terms
from nero.errors import NeroError
from nero.ui.training.screen import TrainingScreen
from nero.ui.training.session import Session
from nero.ui.training.tools import TOOLS

_BUTTONS = {
    "field": [tool.capitalize() for tool in TOOLS if tool != "select"],
    "milestone": ["Milestone"],
    "advice": ["Advise"],
    "showing": ["Show"],
}


class LimitedSession(Session):
    """The team is kept at `path` as it was left, to go on from there."""

    refusal = "This mission keeps to its own field and rules."

    def __init__(self, started: Session, terms: Terms, path: Path) -> None:
        super().__init__(started.app, started.trainer, started.name)
        self.terms, self.autosave.path = terms, path

    def touch(self) -> None:
        super().touch()
        self.unsaved = bool(self.autosave.problem)

    def _just_saved(self) -> bool:
        return False  # A copy in the barracks is not where it goes on from.

    def forget_changes(self) -> None:
        """The autosave outlives leaving, and a save to the barracks."""
        self.unsaved = False

    def admitted(self, level: Level) -> Level:
        return self.terms.admitted(level)

    def edit(self, level: Level, gesture: str = "") -> None:
        if not self.terms.permits(level):
            raise NeroError(self.refusal)
        super().edit(level, gesture)


class LimitedScreen(TrainingScreen):
    def __init__(self, session: LimitedSession) -> None:
        super().__init__(session.app, session=session)
        allows = session.terms.allows
        self.withheld = frozenset(text for key in _BUTTONS if key not in allows for text in _BUTTONS[key])
        self.may_change = frozenset(allows)
        self.editor.locked = "field" not in allows
