"""Scores for missions. They come from the mission's own levels and shipped teams, never from the drill."""

import dataclasses
import statistics
from collections.abc import Mapping

from nero.arena.team import Team
from nero.battle.report import Series
from nero.battle.squad import pick_squad
from nero.campaign.mission import Battle, Mission
from nero.errors import NeroError
from nero.files.library import Library
from nero.scoring.exam import Exam


class Sitting:
    """One team's way through all of a mission's exams, a tick at a time so that a window can go on."""

    def __init__(self, mission: Mission, team: Team, seed: int) -> None:
        self.team, self._levels, self._seed = team, mission.exams, seed
        self.results: list[int] = []  # Robots that passed, for the exams that are over.
        self.exam = Exam(team, self._levels[0], seed=seed)

    @property
    def score(self) -> int | None:
        """None until every exam is over."""
        return min(self.results) if len(self.results) == len(self._levels) else None

    def step(self) -> None:
        if self.score is None and not self.exam.step():
            self.results.append(int(self.exam.passed.sum()))
            if self.score is None:
                self.exam = Exam(self.team, self._levels[len(self.results)], seed=self._seed)

    def finish(self) -> int:
        while (score := self.score) is None:
            self.step()
        return score


def mixed_squad(name: str, teams: Mapping[str, Team], counts: Mapping[str, int]) -> Team:
    """So many of the best of each team. A platoon is named by its key in `teams`."""
    named = {key: dataclasses.replace(teams[key], name=key) for key in counts}
    return pick_squad(name, [(named[key], index) for key, count in counts.items() for index in range(count)])


def start_series(battle: Battle, squad: Team, seed: int, library: Library) -> Series:
    if len(set(squad.origins or [squad.name])) < battle.platoons:
        raise NeroError(f"This battle needs robots from at least {battle.platoons} of your teams.")
    return Series((squad, library.team(battle.against)), library.level(battle.arena), battle.rounds, seed)


def mean_standing(series: Series) -> int:
    """The first team's robots left standing, as a mean over the rounds played, to the nearest robot."""
    return round(statistics.fmean(series.survivors[0]))


def battle_score(series: Series) -> int:
    """0 unless the series is won; then the robots left standing, as a mean over its rounds."""
    won = series.over and series.leader == 0
    return max(1, mean_standing(series)) if won else 0
