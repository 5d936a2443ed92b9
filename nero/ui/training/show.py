"""Teaching by showing: the screen on which the player drives."""

import dataclasses

import pygame

from nero.errors import NeroError
from nero.files.library import Entry
from nero.teaching.demonstration.files import RECORDINGS, save_recording
from nero.teaching.demonstration.recording import DRIVER, Recorder
from nero.teaching.lessons import Lesson
from nero.ui.app import App
from nero.ui.field.senses import draw_senses
from nero.ui.field.view import FieldView
from nero.ui.field.widget import FieldWidget
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, choices
from nero.ui.kit.dialogs import Confirm
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.speed import TickClock
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Canvas, Heading, Label, Panel, Paragraph
from nero.ui.kit.words import clock_text
from nero.ui.pilot import CONTROLS, Pilot
from nero.ui.saving import ask_and_save
from nero.ui.training.session import Session

_ADVICE = "Drive as you want the team to. Three or four lives, from different starts, are usually enough."
_MIRRORS: dict[bool | None, tuple[str, str]] = {
    None: ("Auto", "Mirror it, unless you keep turning one way or keep something on one side."),
    True: ("Yes", "The team also learns it with left and right swapped, so you need show only one side."),
    False: ("No", "Left and right matter, as in always passing a wall on its right."),
}


class ShowScreen(Screen):
    """Training waits while the player drives a robot of their own, alone in the team's level."""

    app: App
    gestures = (("W A S D", "Steer."), ("Space", "Fire."), ("Wheel", "Zoom at the pointer."))

    def __init__(self, session: Session) -> None:
        super().__init__(session.app)
        if session.missing:
            raise NeroError(session.waiting_text)
        self._session, trainer = session, session.trainer
        seed = int(trainer.dice(0).integers(2**31))
        self.recorder = Recorder(trainer.level, seed=seed, rivals=trainer.snapshot().rivals)
        self._pilot, self._view, self._clock = Pilot(), FieldView(), TickClock(self._run)
        self._view.selected = DRIVER
        self._mirror: bool | None = None
        self._entries = self.app.library.entries(RECORDINGS)
        in_use = trainer.tutor.recordings if trainer.tutor else ()
        self._ticked = [entry.name for entry in self._entries if entry.name in in_use]

    def build(self, area: Box) -> None:
        title_bar(self, area, f"Show {self._session.name} what to do")
        self._build_side(Panel(self, area.cut_right(260)).inner)
        row = Panel(self, area.cut_top(36)).box.inset(theme.PADDING, 0)
        Canvas(self, row.cut_right(160), self._draw_life, tip="What is left of this life.")
        Label(
            self, row, self._prompt, lambda: theme.WARNING if self.recorder.waiting else theme.BAD, bold=True
        )
        Label(self, area.cut_bottom(20), CONTROLS, theme.MUTED, align="centre")
        FieldWidget(self, area, self._view, self._draw_field)

    def _build_side(self, box: Box) -> None:
        recorder = self.recorder
        Heading(self, box.cut_top(20, 0), "New recording")
        Label(self, box.cut_top(30, 2), lambda: f"{recorder.seconds:.1f} s recorded", size=20, bold=True)
        Paragraph(self, box.cut_top(52), _ADVICE, size=12)
        keep, drop = box.cut_top(theme.BUTTON_HEIGHT, 10).columns(2)
        Button(self, keep, "Next life", recorder.next_life, "Keep this life and start another.", key="N")
        tip = "Forget this life or, between lives, the last one."
        Button(
            self, drop, "Drop life", recorder.forget_life, tip, key="X", enabled=lambda: recorder.ticks > 0
        )
        row = box.cut_top(theme.BUTTON_HEIGHT, 16)
        Label(self, row.cut_left(56), "Mirror")
        choices(self, row, _MIRRORS, lambda: self._mirror, lambda value: setattr(self, "_mirror", value))
        Button(
            self,
            box.cut_bottom(34),
            "Teach the team",
            self._finish,
            "Save the new recording, and have the team imitate it and those that are lit.",
            style="primary",
            key="Enter",
            enabled=lambda: bool(recorder.ticks or self._ticked),
        )
        heading = box.cut_top(20, 4)
        tip = "Remove the recordings that are lit, except those that come with the game."
        Button(
            self, heading.cut_right(56), "Delete", self._delete, tip, size=11, enabled=lambda: bool(self._own)
        )
        Heading(self, heading, "Saved recordings")
        tip = "Click recordings to teach them again, alone or with the new one."
        ListBox(self, box, self._rows, self._ticked.__contains__, self._toggle, tip)

    def _rows(self) -> list[Row[str]]:
        return [
            Row("", entry.name, "damaged", entry.problem, theme.FAINT)
            if entry.problem
            else Row(entry.name, entry.name, clock_text(entry.trained_seconds))
            for entry in self._entries
        ]

    @property
    def _own(self) -> list[Entry]:
        return [entry for entry in self._entries if entry.name in self._ticked and not entry.shipped]

    def _toggle(self, name: str) -> None:
        if name:
            (self._ticked.remove if name in self._ticked else self._ticked.append)(name)

    def _delete(self) -> None:
        def delete() -> None:
            for entry in self._own:
                self.app.library.trash(entry.path)
                self._ticked.remove(entry.name)
            self._entries = self.app.library.entries(RECORDINGS)

        text = f"Plans that use {', '.join(entry.name for entry in self._own)} will no longer run."
        self.app.push(Confirm(self.app, "Delete the recordings?", text, "Delete", delete, danger=True))

    def _prompt(self) -> str:
        if self.recorder.full:
            return "The recording is full. Press Enter to teach the team."
        if not self.recorder.waiting:
            return "Recording"
        return (
            "Drive again, or press Enter to teach the team" if self.recorder.ticks else "Drive off to start"
        )

    def _draw_life(self, painter: Painter, box: Box) -> None:
        painter.bar(
            box.middle(box.w, 6), self.recorder.life_left / self._session.level.lifetime, theme.ACCENT
        )

    def _draw_field(self, surface: pygame.Surface) -> None:
        world, frame = self.recorder.world, self.recorder.world.frame()
        self.app.sounds.hear(frame)
        self._view.draw(
            surface, world.level, frame, blend=1.0 if self.recorder.waiting else self._clock.blend
        )
        camera, figure = self._view.camera, frame.figures[DRIVER]
        if not self.recorder.waiting:
            draw_senses(surface, camera, world.rules, figure, world.inputs(DRIVER))
            return
        nose = pygame.Vector2(self.app.scale, 0).rotate_rad(-float(figure["heading"]))
        centre = pygame.Vector2(camera.to_screen((float(figure["x"]), float(figure["y"]))))
        arrow = [centre + 44 * nose, *(centre + 28 * nose.rotate(side) for side in (-16, 16))]
        surface.set_clip(camera.viewport)
        pygame.draw.polygon(surface, theme.WARNING, arrow)
        pygame.draw.aalines(surface, theme.WARNING, True, arrow)
        surface.set_clip(None)

    def _run(self, ticks: int) -> None:
        for _ in range(ticks):
            if self.recorder.step(*self._pilot.action()):
                self._pilot.let_go()  # The keys that ended one life say nothing about the next.

    def _finish(self) -> None:
        if not self.recorder.ticks:
            self._teach(self._ticked)
            return

        def save(name: str, overwrite: bool) -> None:
            recording = self.recorder.recording(name)
            if self._mirror is not None:
                recording = dataclasses.replace(recording, mirror=self._mirror)
            save_recording(recording, self.app.library, overwrite)
            self._teach([*self._ticked, name])

        name = self.app.library.free_name(RECORDINGS, self._session.level.name or "Drive")
        ask_and_save(self.app, "recording", name, save)

    def _teach(self, names: list[str]) -> None:
        session = self._session
        lesson = Lesson(recordings=tuple(dict.fromkeys(names)))
        session.act("showing", lambda: session.trainer.teach(lesson))
        self.close()
        self.app.toast("The robots take their lesson one by one as training runs. Ctrl+Z undoes it.")

    def back(self) -> None:
        if self.recorder.ticks:
            text = "It has not been saved, and the team will learn nothing from it."
            self.app.push(Confirm(self.app, "Drop the recording?", text, "Drop it", self.close, danger=True))
        else:
            self.close()

    def dispatch(self, event: pygame.Event) -> None:
        if not self._pilot.handle(event):
            super().dispatch(event)

    def handle(self, event: pygame.Event) -> None:
        self._view.handle(event)

    def covered(self) -> None:
        self._pilot.let_go()

    @property
    def animated(self) -> bool:
        return self.app.top is self and (not self.recorder.waiting or any(self._pilot.action()))

    def update(self, seconds: float) -> None:
        if self.app.top is self:
            self._clock.advance(seconds)
