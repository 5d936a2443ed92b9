"""A small field on which brains sit one of the standard exams, over and over."""

import pygame

from nero.arena.team import Team
from nero.files.library import Library
from nero.scoring.exam import Exam
from nero.scoring.skills import Skill, candidates, standard_skills
from nero.ui.field.view import FieldView
from nero.ui.field.widget import FieldWidget
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.screen import Screen
from nero.ui.kit.speed import TickClock
from nero.ui.kit.widgets import Label

_REST_TICKS = 25  # Between one showing and the next.


class Preview:
    def __init__(self, library: Library) -> None:
        self.skills = standard_skills(library)
        self.skill = self.skills[0]
        self.exam: Exam | None = None
        self.view = FieldView(theme.PANEL)
        self.clock = TickClock(self._run)
        self._team: Team | None = None
        self._showings = 0
        self._rested = 0

    def show(self, team: Team | None) -> None:
        self._team = team
        self._restart()

    def set_skill(self, skill: Skill) -> None:
        self.skill = skill
        self._restart()

    def build(self, screen: Screen, box: Box) -> None:
        box.h = min(box.h, box.w * 3 // 4 + 26)
        caption = box.cut_bottom(20, 6)
        Label(screen, caption.cut_right(110), self._score, theme.GOOD, bold=True, align="right")
        Label(screen, caption, self._task, theme.MUTED, tip=self._task)
        FieldWidget(screen, box, self.view, self._draw)

    def _task(self) -> str:
        if self._team and not self.exam:
            return f'The standard exams do not suit a team trained under the "{self._team.rules}" rules.'
        return self.skill.task

    def _score(self) -> str:
        return f"{self.exam.passed.sum()} of {len(self.exam.passed)} passed" if self.exam else ""

    def _restart(self) -> None:
        self._showings, self._rested, self.exam = self._showings + 1, 0, None
        if self._team and self._team.rules == self.skill.level.rules:
            self.exam = Exam(candidates(self._team), self.skill.level, seed=self._showings)

    def _run(self, ticks: int) -> None:
        for _ in range(ticks):
            if self._rested >= _REST_TICKS:
                self._restart()
            elif self.exam and (self._rested or not self.exam.step()):
                self._rested += 1

    def _draw(self, surface: pygame.Surface) -> None:
        if self.exam:
            blend = self.clock.blend + max(self._rested - 1, 0)
            self.view.draw(surface, self.skill.level, self.exam.world.frame(), blend=blend)
