"""A sitting in a mission: its exams and its stars."""

import random

from nero.arena.level import Level
from nero.arena.team import Team
from nero.campaign.judging import Sitting
from nero.campaign.mission import Mission
from nero.campaign.progress import Campaign
from nero.ui.app import App
from nero.ui.training.limits import LimitedSession
from nero.ui.training.starting import start_session


class MissionSession(LimitedSession):
    def __init__(
        self, app: App, campaign: Campaign, mission: Mission, team: Team | None, level: Level | None
    ) -> None:
        """With no level, the team returns to its last drill."""
        level = level or (team and team.level) or mission.level
        super().__init__(
            start_session(app, team, mission.admitted(level)), mission, campaign.left_path(mission)
        )
        self.campaign, self.mission = campaign, mission
        self.last_exam: Sitting | None = None  # The latest that is over.
        self.sitting = self._new_sitting() if mission.exams else None
        self.squad: dict[str, int] = {}  # The robots that each team sent to the last battle.
        self._best_stars = 0  # Since the mission was opened.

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
