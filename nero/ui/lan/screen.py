"""A network battle. Host and guest both watch the growing replay, each with their own squad in blue."""

import math

import pygame

from nero.arena.frame import TICKS_PER_SECOND
from nero.battle.lan.guest import Guest
from nero.battle.lan.host import Host
from nero.battle.report import Report
from nero.ui.app import App
from nero.ui.battle.result import ResultDialog
from nero.ui.battlefield.display import AFTERMATH_TICKS, GESTURES, BattleDisplay
from nero.ui.battlefield.inspector import Insight
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import Confirm, Message
from nero.ui.kit.screen import Screen
from nero.ui.kit.speed import SPEED_BAR_WIDTH, TickClock, speed_bar
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Action, Label
from nero.ui.replay.screen import ReplayScreen
from nero.ui.replay.shelf import keep_recent

_MAX_LAG = 6  # Ticks by which the guest's picture may trail the frames received, to smooth their arrival.


class NetworkBattleScreen(Screen):
    app: App
    gestures = GESTURES

    display: BattleDisplay
    _position: float  # In ticks. It runs past the last one, for the explosions to finish.

    def __init__(self, app: App, seat: Host | Guest, leave: Action) -> None:
        super().__init__(app)
        self.seat, self._leave = seat, leave
        self.clock = TickClock(seat.run) if isinstance(seat, Host) else None
        self._connected = True
        self._begin()

    def build(self, area: Box) -> None:
        bar = title_bar(self, area, "Network battle")
        Button(self, bar.cut_right(76), "Result", self._show_result, "Show the report.", enabled=self._over)
        Button(
            self, bar.cut_right(76), "Replay", self._watch, "Watch or save the battle.", enabled=self._stopped
        )
        if self.clock:
            speed_bar(self, bar.middle(SPEED_BAR_WIDTH, bar.h), self.clock)
        else:
            Label(self, bar, self._guest_status, theme.MUTED, align="centre")
        self.display.build(self, area)

    @property
    def animated(self) -> bool:
        return self._position < self.replay.ticks + AFTERMATH_TICKS and not (self.clock and self.clock.paused)

    def handle(self, event: pygame.Event) -> None:
        self.display.handle(event)

    def back(self) -> None:
        if self.display.stop_inspecting():
            return
        if self._stopped():
            self._leave()
        else:
            text = "This ends the connection, and the battle is not over."
            self.app.push(Confirm(self.app, "Leave the battle?", text, "Leave", self._leave, danger=True))

    def update(self, seconds: float) -> None:
        if self.seat.replay is not self.replay:
            while self.app.top and self.app.top is not self:
                self.app.top.close()
            self._begin()
            self.rebuild()
        was_over, played = self._over(), self._position + seconds * TICKS_PER_SECOND
        if self.clock:
            self.clock.advance(seconds)
        latest = self.replay.ticks
        if self._stopped():
            self._position = max(played, latest - _MAX_LAG)
        elif self.clock:
            self._position = max(latest - 1 + self.clock.blend, 0)
        else:
            self._position = min(max(played, latest - _MAX_LAG), latest)
        tick = min(math.ceil(self._position), latest)
        self.display.show(tick, 1 + self._position - tick)
        self.app.sounds.hear(self.display.frame)
        if self._over() and not was_over:
            keep_recent(self.app, self.replay)
            self._show_result()
        connected = self.seat.opponent is not None
        if self._connected and not connected:
            sequel = " The battle goes on, with the computer giving its orders." * bool(
                self.clock and not self.seat.end
            )
            self.app.push(Message(self.app, "The other player has gone", self.seat.notice + sequel))
        self._connected = connected

    def _begin(self) -> None:
        seat = self.seat
        assert seat.replay is not None
        self.replay, self._position = seat.replay, 0.0
        # Only the host has the brains, and the guest's are the guest's secret.
        insight = Insight(seat.match, (seat.side,)) if isinstance(seat, Host) and seat.match else None
        self.display = BattleDisplay(self.replay, swapped=bool(seat.side), insight=insight)
        self.display.take_orders(1, lambda side, platoon, target: seat.order(platoon, target))
        if self.clock:
            self.clock.set_speed(1)
        self.app.play("go")

    def _stopped(self) -> bool:
        return self.replay.result is not None or not (self.clock or self._connected)

    def _over(self) -> bool:
        return self.seat.end is not None and self._position >= self.replay.ticks + AFTERMATH_TICKS

    def _guest_status(self) -> str:
        if not self._connected:
            return self.seat.notice
        return "The host can start another battle." if self.seat.end else "The host sets the speed."

    def _show_result(self) -> None:
        seat, briefing = self.seat, self.replay.briefing
        if end := seat.end:
            report = Report(self.display.names, briefing.level, 1)
            report.count(
                end.result, [side.origins for side in briefing.sides], end.counts, self.display.swapped
            )
            again = seat.start if isinstance(seat, Host) and seat.opponent is not None else None
            self.app.push(
                ResultDialog(self.app, report, [(self.replay, seat.side)], self._leave, self._watch, again)
            )

    def _watch(self) -> None:
        self.app.push(ReplayScreen(self.app, self.replay, swapped=self.display.swapped))
