"""A series of battles, watched live, with or without the player driving a robot."""

from collections.abc import Callable
from functools import partial
from typing import Literal, TypeAlias

import numpy as np
import pygame

from nero.arena.frame import TICKS_PER_SECOND
from nero.battle.debrief import Debrief
from nero.battle.replay import Replay, record
from nero.battle.report import Series, Tally
from nero.files.preferences import Role
from nero.ui.app import App
from nero.ui.battle.result import ResultDialog
from nero.ui.battlefield.display import AFTERMATH_TICKS, GESTURES, BattleDisplay
from nero.ui.battlefield.inspector import Insight
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.screen import Screen
from nero.ui.kit.speed import FLAT_OUT, SPEED_BAR_WIDTH, TickClock, speed_bar
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Hotkey, Label, Panel, Section
from nero.ui.pilot import CONTROLS, Pilot
from nero.ui.replay.screen import ReplayScreen
from nero.ui.replay.shelf import keep_recent

Skip: TypeAlias = Literal["round", "series"]
Coach: TypeAlias = Callable[[Series, Role, Debrief], object]  # Takes blue to the drill of a debrief.


class BattleScreen(Screen):
    app: App
    gestures = (*GESTURES, ("W A S D, Space", "Drive and fire, while you have a robot."))

    def __init__(self, app: App, series: Series, role: Role = "watch", coach: Coach | None = None) -> None:
        super().__init__(app)
        self.series, self._coach = series, coach
        self._battles: list[tuple[Replay, int]] = []  # Of this series, each with blue's side.
        self.clock = TickClock(lambda ticks: self.match.run(ticks))
        self.pilot = Pilot()
        self.role, self._driving = role, role == "drive"
        self.own = Tally()  # Of the robots that the player has driven in this series, while driving them.
        self._aftermath = 0.0  # Ticks since the round ended.
        self._skip_clock = TickClock(self._run_skipped)
        self.skipping: Skip | None = None
        self._start_round()

    def build(self, area: Box) -> None:
        bar = title_bar(self, area, "Battle")
        Button(
            self,
            bar.cut_right(110),
            self._skip_caption,
            self._skip,
            "Go straight to the result.",
            key="Enter",
        )
        tip = f"Take over a blue robot, or hand it back. {CONTROLS}"
        Button(
            self,
            bar.cut_right(70),
            "Drive",
            self._toggle_driving,
            tip,
            key="C",
            selected=lambda: self.driven is not None,
            enabled=lambda: not (self.match.result or self.skipping),
        )
        speed_bar(self, bar.middle(SPEED_BAR_WIDTH, bar.h), self.clock)
        Hotkey(self, "P", "Pause, or go on, even while driving.", self.clock.toggle_pause)
        field = self.display.build(self, area)
        Section(self, self._waiting_for_driver, lambda: self._build_prompt(Box(field)))

    def _build_prompt(self, field: Box) -> None:
        if self._waiting_for_driver():
            box = field.inset(0, 24).cut_bottom(64).middle(560, 64)
            first, second = Panel(self, box, border=theme.ACCENT).inner.rows(2, 0)
            Label(
                self,
                first,
                "You drive the robot in the ring. Move to start.",
                size=15,
                bold=True,
                align="centre",
            )
            Label(self, second, CONTROLS, theme.MUTED, size=12, align="centre")

    def _waiting_for_driver(self) -> bool:
        return self.driven is not None and self.clock.paused

    def _skip_caption(self) -> str:
        return "Show result" if self.match.result else "Skip to result"

    @property
    def animated(self) -> bool:
        playing = self._aftermath < AFTERMATH_TICKS if self.match.result else not self.clock.paused
        return playing or self.skipping is not None

    def dispatch(self, event: pygame.Event) -> None:
        """The driver's keys come before hotkeys, or firing would pause the game."""
        if self.pilot.handle(event) and self.driven is not None:
            if any(self.pilot.action()):
                self.clock.paused = False
        else:
            super().dispatch(event)

    def handle(self, event: pygame.Event) -> None:
        (self.display if self.driven is None else self.display.view).handle(event)

    def back(self) -> None:
        if not self.display.stop_inspecting():
            self.close()

    def covered(self) -> None:
        self.pilot.let_go()
        if self.driven is not None:
            self.clock.paused = True

    def update(self, seconds: float) -> None:
        if self.skipping:
            self._skip_clock.advance(seconds)
        elif self.match.result is None:
            if self.driven is not None:
                self.match.world.steer(self.driven, *self.pilot.action())
            self.clock.advance(seconds)
        elif self._aftermath < AFTERMATH_TICKS:
            self._aftermath += seconds * TICKS_PER_SECOND
            if self._aftermath >= AFTERMATH_TICKS:
                self.show_result()
        match = self.match
        self.display.show(self.replay.ticks, 1 + self._aftermath if match.result else self.clock.blend)
        self.app.sounds.hear(self.display.frame)
        out_of_action = match.result or self.driven is None or not match.world.robots["active"][self.driven]
        if self._driving and out_of_action and not self.skipping:
            self._take_over()

    def _skip(self, what: Skip = "round") -> None:
        self._hand_back()
        self.skipping = self.skipping or what
        self._skip_clock.set_speed(FLAT_OUT)

    def _run_skipped(self, ticks: int) -> None:
        """A long battle takes too long to skip within one frame."""
        self.match.run(ticks)
        if self.match.result:
            self._count_round()
            if self.skipping == "series" and not self.series.over:
                self._go_on()
            else:
                self.show_result()

    def _count_round(self) -> None:
        if self.series.played < self._round:
            self._hand_back()
            self._battles.append((self.replay, int(self.series.swapped)))
            self.series.record(self.match)
            keep_recent(self.app, self.replay)
            if self.skipping != "series" or self.series.over:
                self.app.play("success" if self.series.round_winner == 0 else "defeat")

    def show_result(self) -> None:
        self._count_round()
        self.skipping, self._skip_clock.paused, self._aftermath = None, True, AFTERMATH_TICKS
        self.app.push(
            ResultDialog(
                self.app,
                self.series,
                self._battles,
                self.close,
                self._watch,
                self._go_on,
                skip_rest=partial(self._skip, "series"),
                drill=partial(self._coach, self.series, self.role) if self._coach else None,
                note=self.result_note(),
                own=self.own,
            )
        )

    def result_note(self) -> str:
        """A line for the report, about what is at stake."""
        return ""

    def _watch(self) -> None:
        self.app.push(ReplayScreen(self.app, self.replay, swapped=self.display.swapped))

    def _start_round(self) -> None:
        series, self.match = self.series, self.series.next_match()
        self._round, self._aftermath = series.played + 1, 0.0
        self.driven: int | None = None
        self.replay = record(self.match)
        self.display = BattleDisplay(self.replay, swapped=series.swapped, insight=Insight(self.match))
        if self.match.territory:
            self.display.take_orders(2 if self.role == "two players" else 1, self.match.territory.order)
        if series.rounds > 1:
            self.display.caption = lambda: (
                f"Round {self._round} of {series.rounds} · {series.wins[0]} – {series.wins[1]}"
            )
        self.clock.paused = self._driving
        if not self.skipping:
            self.app.play("go")
            if self._driving:
                self._take_over()

    def _go_on(self) -> None:
        """The next round, or a rematch."""
        if (old := self.series).over:
            self.series = Series(old.teams, old.level, old.rounds, old.seed + 1)
            self.own, self._battles = Tally(), []
        self._start_round()
        self.rebuild()

    def _toggle_driving(self) -> None:
        self._driving = not self._driving
        if self._driving:
            self._take_over()
        else:
            self._hand_back()
        self.clock.paused = self._driving

    def _take_over(self) -> None:
        """Give the player the blue robot that they selected, or else the healthiest."""
        lost = self.driven is not None
        selected, figures = self.display.view.selected, self.display.frame.figures
        self._hand_back()
        own = np.flatnonzero(figures["active"] & (figures["side"] == 0)).tolist()
        if self.match.result or not own:
            return
        self.driven = selected if selected in own else max(own, key=lambda robot: figures["health"][robot])
        self.match.world.take_control(self.driven)
        self._counts_before = self.match.counts[self.driven][1:]
        self.display.view.selected = self.display.view.driven = self.driven
        self.display.view.close_in()
        self.clock.speed = 1
        if lost:
            self.app.toast("Your robot was destroyed. You now drive another.")

    def _hand_back(self) -> None:
        if self.driven is not None:
            self.match.world.release(self.driven)
            standing, *counts = self.match.counts[self.driven]
            gains = (now - before for now, before in zip(counts, self._counts_before, strict=True))
            self.own += Tally(1, standing, *gains)
            self.driven = self.display.view.selected = self.display.view.driven = None
