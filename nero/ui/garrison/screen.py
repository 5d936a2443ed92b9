"""The Garrison screen: watch a team guard the towns, train it, or command its robots."""

from pathlib import Path

import numpy as np
import pygame

from nero.arena.team import Team
from nero.garrison.exam import check_garrison, examine_garrison
from nero.garrison.game import COUNTRY_PILLAGE, TOWN_PILLAGE, TURNS
from nero.ui.app import App
from nero.ui.garrison.board import BoardView
from nero.ui.garrison.sitting import TICKS_PER_TURN, Sitting
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, button_row, choices
from nero.ui.kit.dialogs import Message
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.speed import SPEED_BAR_WIDTH, TickClock, speed_bar
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Action, Canvas, Heading, Label, Panel, Paragraph
from nero.ui.kit.words import clock_text
from nero.ui.pickers import entry_row, pick_or_browse
from nero.ui.saving import LeaveDialog, ask_and_save

_RULES = (
    f"Five robots share one brain. A raider comes every turn. Each takes {COUNTRY_PILLAGE} a turn in open "
    f"country and {TOWN_PILLAGE} in a town. A robot removes one by stepping on it.\n\n"
    "To take command, click a robot and then a cell. A right click gives all back to the brain."
)
_MOVES = {
    True: (
        "By chance",
        "Draw each move by its output. Training then sharpens the outputs into sound chances.",
    ),
    False: ("Strongest", "Always take the move with the strongest output."),
}
_CHART_LINES = (100, 30, 10, 3)  # Percent, on a logarithmic scale.
_CHART_POINTS = 60


class GarrisonScreen(Screen):
    app: App
    gestures = (
        ("Click a robot, then a cell", "Send it there and keep it there"),
        ("Right click", "Give every robot back to the brain"),
    )

    def __init__(self, app: App, team: Team | None = None) -> None:
        super().__init__(app)
        self.sitting = Sitting(app.library, team)
        self.selected: int | None = None
        self.clock = _TurnClock(lambda ticks: self.sitting.run(ticks))

    def build(self, area: Box) -> None:
        speed_bar(self, title_bar(self, area, "Garrison").cut_right(SPEED_BAR_WIDTH), self.clock)
        self._build_game(Panel(self, area.cut_left(232)).inner)
        self._build_team(Panel(self, area.cut_right(272)).inner)
        self.board = BoardView(area.pixels(self.scale))

    def _build_game(self, box: Box) -> None:
        Heading(self, box.cut_top(20, 0), lambda: f"Turn {self.sitting.game['turn']} of {TURNS}")
        Label(self, box.cut_top(52, 0), lambda: f"{self.sitting.game['pillage']:,}", size=40, bold=True)
        Paragraph(self, box.cut_top(62), self._standing)
        button_row(self, box, ("New map", "Start again on another map.", lambda: self.sitting.new_map()))
        Heading(self, box.cut_top(36, 0), "Rules")
        Paragraph(self, box, _RULES)

    def _build_team(self, box: Box) -> None:
        Heading(self, box.cut_top(20, 0), "Team")
        Label(self, box.cut_top(28, 0), lambda: self.sitting.name, size=19, bold=True)
        Label(self, box.cut_top(20), self._training_time, theme.MUTED)
        button_row(
            self,
            box,
            ("New", "Train a new team from random brains.", lambda: self._give_up(lambda: self._seat(None))),
            ("Load…", "Watch or train a saved Garrison team, such as legion.", self._load),
            ("Save", "Stop training, and keep the team in your library.", self._save),
        )
        train, examine = box.cut_top(theme.BUTTON_HEIGHT).columns(2)
        tip = "Evolve the brain on maps out of sight. The robots on show always run the best so far."
        Button(
            self, train, "Train", self._toggle_training, tip, key="T", selected=lambda: self.sitting.training
        )
        Button(self, examine, "Exam", self._examine, "Score the best brain on maps that it has never seen.")
        Heading(self, box.cut_top(30, 0), "Moves")
        choices(
            self, box.cut_top(theme.BUTTON_HEIGHT), _MOVES, lambda: self.sitting.by_chance, self._set_moves
        )
        Heading(self, box.cut_top(30, 0), self._chart_title, "In percent of what an idle garrison loses.")
        Canvas(
            self, box, self._draw_chart, version=lambda: (self.sitting, len(self.sitting.trainer.readings))
        )

    @property
    def animated(self) -> bool:
        return True

    def update(self, seconds: float) -> None:
        if self.app.top is self:
            self.clock.advance(seconds)
            if self.sitting.training:
                self.sitting.train()

    def draw(self, painter: Painter) -> None:
        sitting = self.sitting
        blend = 1.0 if self.clock.paused else sitting.blend
        self.board.draw(painter.surface, sitting.before, sitting.game, blend, sitting.posts, self.selected)

    def handle(self, event: pygame.Event) -> None:
        if event.type != pygame.MOUSEBUTTONDOWN:
            return
        sitting, cell = self.sitting, self.board.cell_at(event.pos)
        if event.button == pygame.BUTTON_RIGHT:
            self.selected = None
            sitting.posts.clear()
        elif event.button == pygame.BUTTON_LEFT and cell is not None:
            # One that is on the move is drawn between two cells.
            here = np.flatnonzero((sitting.game["robots"] == cell) | (sitting.before["robots"] == cell))
            if len(here) and self.selected not in here:
                self.selected = int(here[0])
                sitting.posts.setdefault(self.selected, int(sitting.game["robots"][self.selected]))
            elif self.selected is not None:
                sitting.posts[self.selected] = cell

    def back(self) -> None:
        self._give_up(self.close)

    def closing(self) -> None:
        self.sitting.close()

    def _standing(self) -> str:
        sitting = self.sitting
        text = f"pillaged. An idle garrison would lose {sitting.idle_pillage:,} here in all."
        return (
            text if sitting.last_result is None else f"{text} Last game: {sitting.last_result:.1f}% of idle."
        )

    def _training_time(self) -> str:
        unsaved = " · not saved" * self.sitting.unsaved
        return f"{clock_text(self.sitting.trainer.trained_seconds)} trained{unsaved}"

    def _chart_title(self) -> str:
        pillage = self.sitting.trainer.pillage
        return "Pillage in training" + ("" if pillage is None else f": {pillage:.1f}%")

    def _draw_chart(self, painter: Painter, box: Box) -> None:
        box = box.inset(0, 10)
        labels = box.cut_left(36, 4)

        def height(percent: float) -> float:
            return float(np.interp(np.log(percent), np.log((2, 100)), (box.bottom, box.top)))

        for percent in _CHART_LINES:
            y = height(percent)
            painter.line([(box.left, y), (box.right, y)], theme.BORDER)
            painter.text(Box(labels.x, y - 8, labels.w, 16), f"{percent}%", theme.MUTED, 11, align="right")
        if pillages := [reading.pillage for reading in self.sitting.trainer.readings]:
            means = [part.mean() for part in np.array_split(pillages, min(len(pillages), _CHART_POINTS))]
            xs = np.linspace(box.left, box.right, len(means)).tolist()
            painter.line(list(zip(xs, map(height, means), strict=True)), theme.ACCENT, 2)

    def _toggle_training(self) -> None:
        self.sitting.training = not self.sitting.training

    def _set_moves(self, by_chance: bool) -> None:
        self.sitting.by_chance = by_chance

    def _seat(self, team: Team | None) -> None:
        self.sitting.close()
        self.sitting, self.selected = Sitting(self.app.library, team), None

    def _give_up(self, then: Action) -> None:
        def go_on() -> None:
            self.sitting.forget_changes()
            then()

        if self.sitting.unsaved:
            self.app.push(LeaveDialog(self.app, self.sitting.name, lambda: self._save(then), go_on))
        else:
            then()

    def _load(self) -> None:
        def use(path: Path) -> None:
            check_garrison(team := self.app.library.team(path))
            self._give_up(lambda: self._seat(team))

        entries = self.app.library.garrisons()
        rows = [entry_row(entry, f"{clock_text(entry.trained_seconds)} trained") for entry in entries]
        pick_or_browse(self.app, "Load a Garrison team", "", rows, (".json",), use)

    def _save(self, then: Action = lambda: None) -> None:
        def save(name: str, overwrite: bool) -> None:
            self.sitting.save(name, overwrite)
            self.app.toast(f"Saved the team {name}")
            then()

        ask_and_save(self.app, "team", self.sitting.name, save)

    def _examine(self) -> None:
        team = self.sitting.trainer.team(self.sitting.name)
        self.app.in_background(
            lambda: examine_garrison(team),
            lambda result: self.open_if_on_top(Message(self.app, team.name, "\n".join(result.summary))),
        )


class _TurnClock(TickClock):
    def step(self) -> None:
        self.paused = True
        self._run(TICKS_PER_TURN)
