"""The replay viewer, and the way into it."""

import math
from functools import partial
from pathlib import Path

import pygame

from nero.arena.frame import TICKS_PER_SECOND
from nero.battle.replay import REPLAY_SUFFIX, Replay, read_replay, write_replay
from nero.ui.app import App, open_app
from nero.ui.battlefield.display import GESTURES, BattleDisplay
from nero.ui.field.effects import EXPLOSION_TICKS
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.screen import Screen
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Hotkey, Label, Panel
from nero.ui.kit.words import clock_text
from nero.ui.pickers import pick_or_browse
from nero.ui.replay.export import GifDialog
from nero.ui.replay.seek_bar import SeekBar
from nero.ui.replay.shelf import MAX_RECENT, SAVED, replay_rows, save_replay
from nero.ui.saving import ask_and_write

_SPEEDS = {0.1: "0.1×", 0.25: "¼×", 0.5: "½×", 1: "1×", 4: "4×"}
_JUMP = 5 * TICKS_PER_SECOND
_LEAD_IN = TICKS_PER_SECOND  # A jump to a kill lands this long before it.


class ReplayScreen(Screen):
    app: App
    gestures = GESTURES

    def __init__(self, app: App, replay: Replay, *, swapped: bool = False, saved: bool = False) -> None:
        super().__init__(app)
        self.replay, self._saved = replay, saved
        self.display = BattleDisplay(replay, swapped=swapped)
        self.display.caption = lambda: (
            replay.verdict() if self.tick == replay.ticks else replay.briefing.level.name
        )
        self._kills = [kill._replace(side=kill.side ^ swapped) for kill in replay.kills()]
        self.position = 0.0  # In ticks. It runs a little past the last, for the explosions to finish.
        self.speed: float = 1
        self.playing = True

    @property
    def tick(self) -> int:
        return min(math.ceil(self.position), self.replay.ticks)

    @property
    def animated(self) -> bool:
        return self.playing

    def build(self, area: Box) -> None:
        bar = title_bar(self, area, "Replay")
        Button(
            self, bar.cut_right(100), "Export GIF…", self._export_gif, "Make an animation of a clip.", key="G"
        )
        Button(
            self, bar.cut_right(100), "Export file…", self._export, "Write the replay to a file, to pass on."
        )
        Button(
            self,
            bar.cut_right(70),
            lambda: "Saved" if self._saved else "Save",
            self._save,
            "Keep this battle among your replays.",
            style="primary",
            key="Ctrl+S",
            enabled=lambda: not (self._saved or self.app.jobs),
        )
        self._build_transport(Panel(self, area.cut_bottom(84)).box.inset(theme.PADDING, 8))
        if caveat := self.replay.caveat():
            strip = Panel(self, area.cut_top(34), border=theme.WARNING).box.inset(theme.PADDING, 0)
            Label(self, strip, caveat, theme.WARNING, align="centre", tip=caveat)
        self.display.build(self, area)

    def _build_transport(self, box: Box) -> None:
        self._seek_bar = SeekBar(
            self, box.cut_top(36, 4), self.replay.ticks, self._kills, lambda: self.tick, self.seek
        )
        back, before, play, after, forward = box.middle(400, box.h).columns(5, 4)
        Label(self, box.cut_left(150).move(8, 0), self._time, theme.MUTED)
        for number, (cell, speed) in enumerate(
            zip(box.cut_right(280).columns(5, 4), _SPEEDS, strict=True), 1
        ):
            tip = f"Play at {speed:g} times real time."
            choose, lit = partial(setattr, self, "speed", speed), partial(lambda s: self.speed == s, speed)
            Button(self, cell, _SPEEDS[speed], choose, tip, key=str(number), selected=lit)
        Button(
            self, back, "Last kill", partial(self._to_kill, -1), "Go to just before an earlier kill.", key="J"
        )
        Button(self, before, "Step back", partial(self._step, -1), "Go back one tick.", key=",")
        Button(
            self,
            play,
            lambda: "Pause" if self.playing else "Play",
            self._toggle,
            "Play, or pause.",
            key="Space",
        )
        Button(self, after, "Step", partial(self._step, 1), "Go on one tick.", key=".")
        Button(
            self, forward, "Next kill", partial(self._to_kill, 1), "Go to just before the next kill.", key="K"
        )
        Hotkey(self, "Left", "Go back five seconds.", lambda: self.seek(self.tick - _JUMP))
        Hotkey(self, "Right", "Go on five seconds.", lambda: self.seek(self.tick + _JUMP))

    def handle(self, event: pygame.Event) -> None:
        self.display.handle(event)

    def covered(self) -> None:
        self.playing = False

    def update(self, seconds: float) -> None:
        if self.playing and not self._seek_bar.dragging:
            self.position += min(seconds, 0.25) * TICKS_PER_SECOND * self.speed
            self.playing = self.position < self.replay.ticks + EXPLOSION_TICKS
        self.display.show(self.tick, 1 + self.position - self.tick)
        self.app.sounds.hear(self.display.frame)

    def seek(self, tick: int) -> None:
        self.position = float(min(max(tick, 0), self.replay.ticks))

    def _time(self) -> str:
        seconds, ticks = divmod(self.tick, TICKS_PER_SECOND)
        whole = clock_text(self.replay.ticks / TICKS_PER_SECOND)
        return f"{clock_text(seconds)}.{ticks * 100 // TICKS_PER_SECOND:02} of {whole}"

    def _toggle(self) -> None:
        self.playing = not self.playing
        if self.playing and self.tick == self.replay.ticks:
            self.seek(0)

    def _step(self, ticks: int) -> None:
        self.playing = False
        self.seek(self.tick + ticks)

    def _to_kill(self, direction: int) -> None:
        # While playing, going back must pass the kill that was just jumped to.
        now = self.tick - (_LEAD_IN if self.playing and direction < 0 else 0)
        stops = [kill.tick - _LEAD_IN for kill in self._kills[::direction]]
        self.seek(next((stop for stop in stops if (stop - now) * direction > 0), self.tick))

    def _save(self) -> None:
        def saved(path: Path) -> None:
            self._saved = True
            self.app.toast(f"Saved as “{path.stem}”, under Replays in the main menu.")

        self.app.in_background(partial(save_replay, self.app.library, self.replay), saved)

    def _export(self) -> None:
        write = partial(write_replay, self.replay)
        ask_and_write(self.app, "Export the replay", self.replay.title, REPLAY_SUFFIX, write)

    def _export_gif(self) -> None:
        self.app.push(GifDialog(self.app, self.replay, self.tick, self.display.swapped))


def pick_replay(app: App) -> None:
    def watch(path: Path) -> None:
        app.push(ReplayScreen(app, read_replay(path), saved=path.parent == app.library.home / SAVED))

    text = f"Your last {MAX_RECENT} battles, and all that you saved. To keep one, watch it and press Save."
    pick_or_browse(app, "Replays", text, replay_rows(app.library), (REPLAY_SUFFIX,), watch, "Watch")


def open_window(replay: Replay) -> None:
    """The viewer alone, with no menu behind it."""
    app, problem = open_app()
    app.push(ReplayScreen(app, replay))
    app.toast(problem)
    app.run()
