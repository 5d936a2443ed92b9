"""Settings, which take effect and are stored as they change."""

from typing import Any

from msgspec.structs import replace

from nero.files.preferences import Preferences, change_preferences
from nero.ui.app import App
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Command, choices
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.slider import SLIDER_HEIGHT, Slider
from nero.ui.kit.widgets import Label

_SCALE_TIP = "The size of text and controls. They grow only as far as the window has room."


def settings_command(app: App) -> Command:
    return "Settings", "Full screen, interface scale and sound.", lambda: app.push(SettingsDialog(app))


class SettingsDialog(Dialog):
    app: App

    def __init__(self, app: App) -> None:
        super().__init__(app, "Settings")

    def build(self, area: Box) -> None:
        body = self.frame(440, 170)

        def row(text: str, field: str, options: dict[Any, tuple[str, str]]) -> None:
            box = body.cut_top(30, 12)
            Label(self, box.cut_left(120), text)
            choices(
                self,
                box,
                options,
                lambda: getattr(self.app.preferences, field),
                lambda value: self._change(**{field: value}),
            )

        windowed, full = ("Window", "Play in a window."), ("Full screen", "Fill the whole screen.")
        row("Display", "full_screen", {False: windowed, True: full})
        row("Interface scale", "scale", {s: (f"{s:.0%}", _SCALE_TIP) for s in (0.7, 0.8, 0.9, 1.0, 1.1)})
        row("Sound", "muted", {False: ("On", "Play sound effects."), True: ("Muted", "Play no sound.")})
        Slider(
            self,
            body.cut_top(SLIDER_HEIGHT),
            "Volume",
            lambda: self.app.preferences.volume,
            lambda volume: self._change(volume=volume),
            "How loud the sound effects are.",
            span=(0, 1),
            step=0.05,
            default=Preferences().volume,
            show="{:.0%}".format,
        )
        self.button("Done", self.close, "Go back. Settings are kept for next time.", "primary")

    def _change(self, **changes: Any) -> None:
        app = self.app
        app.preferences = preferences = replace(app.preferences, **changes)
        if "full_screen" in changes:
            app.window.set_fullscreen(desktop=True) if preferences.full_screen else app.window.set_windowed()
        app.sounds.volume, app.sounds.muted = preferences.volume, preferences.muted
        if "volume" in changes:
            app.play("click")
        app.in_background(lambda: change_preferences(**changes), lambda _: None)
