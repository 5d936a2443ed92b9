"""A sitting in a mission: its limits on edits, its exams, and its own place on disk."""

import random

from nero.arena.level import Level
from nero.arena.team import Team
from nero.campaign.judging import Sitting
from nero.campaign.mission import Mission
from nero.campaign.progress import Campaign
from nero.errors import NeroError
from nero.ui.app import App
from nero.ui.training.session import Session, start_session


class MissionSession(Session):
    def __init__(
        self, app: App, campaign: Campaign, mission: Mission, team: Team | None, level: Level | None
    ) -> None:
        """With no level, the team returns to its last drill."""
        level = level or (team and team.level) or mission.level
        started = start_session(app, team, mission.admitted(level))
        super().__init__(app, started.trainer, started.name)
        self.campaign, self.mission = campaign, mission
        self.autosave.path = campaign.left_path(mission)
        self.last_exam: Sitting | None = None  # The latest that is over.
        self.sitting = self._new_sitting() if mission.exams else None
        self._best_stars = 0  # Since the mission was opened.

    def touch(self) -> None:
        super().touch()
        self.unsaved = bool(self.autosave.problem)

    def _just_saved(self) -> bool:
        return False  # A copy in the barracks is not where the mission goes on from.

    def forget_changes(self) -> None:
        """The mission goes on from its autosave, so that outlives leaving and a save to the barracks."""
        self.unsaved = False

    def admitted(self, level: Level) -> Level:
        return self.mission.admitted(level)

    def edit(self, level: Level, gesture: str = "") -> None:
        if not self.mission.permits(level):
            raise NeroError("This mission keeps to its own field and rules.")
        super().edit(level, gesture)

    def examine(self, ticks: int) -> None:
        """Each exam is followed by another, of the team as it then is."""
        for _ in range(ticks):
            if sitting := self.sitting:
                sitting.step()
                if sitting.score is not None:
                    self.last_exam, self.sitting = sitting, self._new_sitting()
                    self.award(sitting.score, sitting.team)

    def award(self, score: int, team: Team) -> None:
        if (stars := self.mission.stars_for(score)) > self._best_stars:
            self._best_stars = stars  # First, so that a full disk is reported once and not at every exam.
            self.campaign.record(self.mission, stars, team)

    def _new_sitting(self) -> Sitting:
        return Sitting(self.mission, self.team(), random.randrange(2**31))
