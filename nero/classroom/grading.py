"""One team's marks: every exam over several seeds, and battles against each of the set opponents."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from nero.arena.level import Level
from nero.arena.team import Team
from nero.battle.match import play_series, round_seed
from nero.battle.squad import field_squad
from nero.classroom.assignment import USUAL_SEEDS, Assignment
from nero.errors import NeroError
from nero.files.library import Library
from nero.scoring.exam import Exam
from nero.scoring.skills import MAX_EXAMINED, standard_skills


class Test(NamedTuple):
    """An exam or, with an opponent, battles in an arena."""

    title: str
    level: Level
    opponent: Team | None = None
    hidden: bool = False


class Mark(NamedTuple):
    """Percentages: of robots that passed, or of battles won, with a draw as half."""

    mean: float
    each: tuple[float, ...] = ()  # For an exam, by seed.


class Paper(NamedTuple):
    """All that a team is put through."""

    tests: tuple[Test, ...]
    seeds: int
    rivals: Mapping[str, Team]

    def mark(self, team: Team, test: Test, seed: int) -> Mark:
        """Any team sits an exam with the same number of robots, and every team gets the same starts."""
        crew = field_squad(team, MAX_EXAMINED)
        try:
            if test.opponent:
                series = play_series((crew, test.opponent), test.level, 2 * self.seeds, seed)
                return Mark(round(100 * (series.wins[0] + series.draws / 2) / (2 * self.seeds), 1))
            exams = (
                Exam(crew, test.level, seed=round_seed(seed, number), rivals=self.rivals).finish()
                for number in range(self.seeds)
            )
            each = tuple(100 * exam.passed / MAX_EXAMINED for exam in exams)
        except NeroError:  # The level does not admit a team of its kind.
            return Mark(0.0)
        return Mark(round(fmean(each), 1), each)


def paper_for(assignment: Assignment) -> Paper:
    exams = [Test(level.name, level) for level in assignment.exams]
    exams += [Test(level.name, level, hidden=True) for level in assignment.hidden_exams]
    battles = [
        Test(f"Against {assignment.teams[name].name}", assignment.arena, assignment.teams[name], hidden)
        for hidden, names in ((False, assignment.opponents), (True, assignment.hidden_opponents))
        for name in names
    ]
    return Paper((*exams, *battles), assignment.seeds, assignment.teams)


def standard_paper(rules: str, library: Library) -> Paper:
    """The exams of the skill card."""
    skills = (skill for skill in standard_skills(library) if skill.level.rules == rules)
    return Paper(tuple(Test(skill.name, skill.level) for skill in skills), USUAL_SEEDS, {})
