"""The advanced settings: the evolution method, and a form made from the declarations of its settings."""

from functools import partial

from msgspec.structs import asdict

from nero.evolution.methods import METHODS
from nero.evolution.settings import PRESETS, SECTIONS, Declaration, Settings, declarations
from nero.training.plan import change_settings
from nero.ui.app import App
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, choices
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.widgets import Heading, Label, Section, TextEntry
from nero.ui.training.workbench import Workbench

_ROW_HEIGHT, _ROWS = 47, 8  # The rows of the longest section.
_TEAM_SIZES = {
    n: (str(n), f"A new team has {n} robots. More need a larger field.") for n in (50, 100, 200, 500)
}


class EvolutionDialog(Dialog):
    """Nothing changes until one of the two buttons that use the settings is pressed."""

    app: App

    def __init__(self, screen: Workbench) -> None:
        super().__init__(screen.app, "Evolution: advanced settings")
        self._screen, self._trainer = screen, screen.session.trainer
        self._method: str = self._trainer.settings.method
        self._section = next(iter(SECTIONS.values()))
        self._robots = self._trainer.world.crew_size
        self._fills = 0
        self._fill(self._trainer.settings)

    def build(self, area: Box) -> None:
        body = self.frame(900, 168 + _ROWS * _ROW_HEIGHT)
        Heading(self, body.cut_top(18, 4), "Method")
        methods = {name: (method.label, method.help) for name, method in METHODS.items()}
        choices(
            self,
            body.cut_top(theme.BUTTON_HEIGHT, 4),
            methods,
            lambda: self._method,
            partial(setattr, self, "_method"),
        )
        Label(self, body.cut_top(22, 12), lambda: METHODS[self._method].help, theme.MUTED)
        tabs = {name: (name, f"Show these settings: {name.lower()}.") for name in SECTIONS.values()}
        choices(
            self,
            body.cut_top(theme.BUTTON_HEIGHT, 14),
            tabs,
            lambda: self._section,
            partial(setattr, self, "_section"),
        )
        row = body.cut_bottom(theme.BUTTON_HEIGHT, 0)
        choices(
            self, row.cut_right(220), _TEAM_SIZES, lambda: self._robots, partial(setattr, self, "_robots")
        )
        Label(self, row.cut_right(50), "Robots", bold=True)
        Label(self, row, self._notice, theme.WARNING)
        Section(self, lambda: (self._section, self._fills), lambda: self._build_form(Box(body)))

        tip = "Breed this team in the new way from now on. It keeps its brains."
        self.button("Apply", lambda: self.finish(self._apply), tip, "primary", lambda: not self._notice())
        tip = "Start again in this level, with random brains and these settings."
        self.button(
            "New team", lambda: self.finish(self._start_anew), tip, enabled=lambda: not self._problem()
        )
        self.cancel_button()
        for text, name, tip in (
            ("Defaults", "default", "Fill in the game's own settings."),
            ("As in the paper", "paper", "Fill in OpenNERO's settings, which learn more slowly."),
        ):
            Button(self, self.footer.cut_left(124), text, partial(self._fill, PRESETS[name]), tip)

    def _build_form(self, box: Box) -> None:
        shown = [setting for setting in declarations() if setting.section == self._section]
        rows = (len(shown) + 1) // 2
        columns, height = box.columns(2, 24), min(_ROW_HEIGHT, box.h // rows)
        for index, setting in enumerate(shown):
            self._build_row(columns[index // rows].cut_top(height, 0), setting)

    def _build_row(self, row: Box, setting: Declaration) -> None:
        def colour() -> str:
            value = self._value(setting)
            return theme.BAD if value is None else theme.TEXT if value == setting.default else theme.ACCENT

        tip = f"{setting.meaning}.\nFrom {setting.span}; {setting.default:g} by default."
        typed = partial(self._texts.__setitem__, setting.name)
        TextEntry(
            self, row.cut_right(80).cut_top(34).move(0, 3), self._texts[setting.name], typed, tip, limit=12
        )
        title = row.cut_top(20, 0)
        Label(self, title, setting.name, colour, bold=True, tip=tip)
        Label(self, title, setting.span, theme.FAINT, size=11, align="right")
        Label(self, row.cut_top(18), setting.meaning, theme.MUTED, size=12, tip=tip)

    def _fill(self, settings: Settings) -> None:
        values = asdict(settings)
        self._texts = {setting.name: f"{values[setting.name]:.10g}" for setting in declarations()}
        self._fills += 1

    def _value(self, setting: Declaration) -> float | None:
        """None if what is typed will not do."""
        try:
            value = float(self._texts[setting.name])
        except ValueError:
            return None
        return (
            value
            if setting.low <= value <= setting.high and (value.is_integer() or not setting.whole)
            else None
        )

    def _problem(self) -> str:
        for setting in declarations():
            if self._value(setting) is None:
                kind = "whole number" if setting.whole else "number"
                return f"Under {setting.section}, {setting.name} must be a {kind} from {setting.span}."
        return ""

    def _notice(self) -> str:
        if problem := self._problem():
            return problem
        size = self._robots, float(self._texts["spare_brains"])
        resized = size != (self._trainer.world.crew_size, self._trainer.settings.spare_brains)
        return "Only a new team can have another number of robots or spare brains." * resized

    def _settings(self) -> Settings:
        numbers = {name: float(text) for name, text in self._texts.items()}
        return change_settings(Settings(), {"method": self._method, **numbers})

    def _apply(self) -> None:
        if (settings := self._settings()) != self._trainer.settings:
            self._trainer.configure(settings)
            self.app.toast(f"The team now evolves by {METHODS[self._method].label}, with the new settings.")

    def _start_anew(self) -> None:
        self._screen.start_anew(self._trainer.level, self._settings(), self._robots)
