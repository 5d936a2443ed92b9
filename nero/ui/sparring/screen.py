"""The sparring screen: one battle on show, while every core fights the rest."""

from collections.abc import Callable
from functools import partial

import pygame
from msgspec.structs import replace

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Rewards
from nero.battle.replay import record
from nero.battle.ring import ring_seconds
from nero.scoring.rewards import COMPONENTS, MEET
from nero.training.form import Form
from nero.ui.app import App
from nero.ui.battlefield.display import AFTERMATH_TICKS, GESTURES, BattleDisplay
from nero.ui.battlefield.form import FORM_TIP, draw_form
from nero.ui.battlefield.inspector import Insight
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.slider import SLIDER_HEIGHT, Slider
from nero.ui.kit.speed import SPEED_BAR_WIDTH, TickClock, speed_bar
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Action, Canvas, Heading, Label, Live, Panel, Paragraph, Section
from nero.ui.kit.words import clock_text, strength_text
from nero.ui.sparring.spells import Spells

ALLOWANCES = (100, 500, 2500)  # Battles.
_SETTLING = 0.6  # Seconds for which a slider must rest before it counts.
_REDRAWS_PER_SECOND = 5
_STYLE_NOTE = (
    "With the rest at zero, only winning counts. A change breeds afresh from the squad that is kept so far."
)


class SparringScreen(Screen):
    app: App
    gestures = GESTURES

    def __init__(self, spells: Spells, battles: int, save: Action) -> None:
        super().__init__(spells.sitting.app)
        self.spells, self._save = spells, save
        self.rewards, self._restyled_at = spells.spell.terms.rewards, 0.0
        self.clock = TickClock(lambda ticks: self.match.run(ticks))
        self._shown = 0
        spells.allowed = battles
        self._show_next()

    def build(self, area: Box) -> None:
        bar = title_bar(self, area, "Sparring")
        Button(
            self, bar.cut_right(60), "Save", self._save, "Save the squad that is kept so far.", key="Ctrl+S"
        )
        speed_bar(self, bar.middle(SPEED_BAR_WIDTH, bar.h), self.clock)
        self._build_style(Panel(self, area.cut_left(224)).inner)
        self._build_figures(Panel(self, area.cut_right(232)).inner)
        chart = Panel(self, area.cut_bottom(120)).box.inset(12, 6)
        tip = f"Every battle, with brains on trial among them. Yellow dots mark a better squad. {FORM_TIP}"
        Canvas(
            self, chart, self._draw_chart, version=lambda: int(self.app.time * _REDRAWS_PER_SECOND), tip=tip
        )
        Section(self, lambda: self.display, lambda: self.display.build(self, Box(area), scoreboards=False))

    def _build_style(self, box: Box) -> None:
        heading = box.cut_top(20, 4)
        Heading(self, heading, "Style", "What the robots are bred for, besides winning.")
        Label(self, heading, "punish · reward", theme.MUTED, size=11, align="right")

        flags = any(arena.control_points or ring_seconds(arena) for arena in self.spells.spell.terms.arenas)

        def slider(field: str, text: str, tip: str, span: tuple[float, float]) -> None:
            Slider(
                self,
                box.cut_top(SLIDER_HEIGHT, 10),
                text,
                lambda: getattr(self.rewards, field),
                partial(self._restyle, field),
                tip,
                span=span,
                step=0.05 if span[1] == 1 else 1,
                default=getattr(Rewards(), field),
                show=strength_text if span[1] == 1 else "{:g}".format,
                idle=lambda: "no flags" * (field == "approach_flag" and not flags),
            )

        slider(
            COMPONENTS[MEET].name, "Win", "Do more damage than is taken, and hold what is ordered.", (0, 1)
        )
        for component in COMPONENTS[:6]:
            slider(component.name, component.label, f"{component.help}.", (-1, 1))
        reach = round(80 * self.match.world.rules.robot_radius)
        slider("enemy_distance", "Distance from the enemy", "What Approach enemy pays most for.", (0, reach))
        Paragraph(self, box, _STYLE_NOTE, size=12)

    def _build_figures(self, box: Box) -> None:
        spells, trainer = self.spells, self.spells.sitting.trainer

        def figures(*rows: tuple[str, Live[str], str]) -> None:
            for text, value, tip in rows:
                row = box.cut_top(22, 0)
                Label(self, row, text, theme.MUTED, tip=tip)
                Label(self, row, value, bold=True, align="right", tip=tip)
            box.cut_top(4)

        def kept(show: Callable[[Form], str]) -> str:
            return show(form) if (form := spells.spell.form).battles else "–"

        Heading(self, box.cut_top(20, 0), "Team")
        Label(self, box.cut_top(24, 2), lambda: spells.sitting.name, size=16, bold=True)
        terms = spells.spell.terms
        where = f"Against {terms.title}, in {', '.join(arena.name for arena in terms.arenas)}."
        Paragraph(
            self, box.cut_top(min(self.app.painter.paragraph_height(where, box.w, 12), 51)), where, size=12
        )
        Canvas(self, box.cut_top(6), self._draw_progress)
        cost = "Every battle counts toward the team's training time, in game time."
        figures(
            ("Battles", lambda: f"{spells.fought:,} of {spells.allowed:,}", "Fought here, on all cores."),
            ("Their cost", lambda: clock_text(spells.seconds), cost),
            ("Trained in all", lambda: clock_text(trainer.trained_seconds), cost),
        )
        trials = "A squad is kept until another has done better over fresh battles. These are its own trials."
        Heading(self, box.cut_top(20, 2), "The squad that is kept", trials)
        figures(
            ("Wins", partial(kept, lambda form: f"{form.wins:g} of {form.battles}"), trials),
            ("Margin", partial(kept, lambda form: f"{form.margin:+.0%}"), trials),
            ("Times improved", lambda: str(len(spells.promotions)), trials),
        )
        Heading(self, box.cut_top(20, 4), "More battles")
        for cell, count in zip(box.cut_top(theme.BUTTON_HEIGHT, 4).columns(3, 4), ALLOWANCES, strict=True):
            allow, tip = partial(self._allow, count), f"Fight {count:,} more."
            Button(self, cell, f"+{count:,}", allow, tip, enabled=lambda: spells.affordable)
        stop = partial(self._allow, 0)
        Button(self, box.cut_top(28, 12), "Stop", stop, "Fight no more.", enabled=lambda: spells.running)
        tip = "Return to training, with the squad that is kept as the team. Ctrl+Z there undoes it."
        Button(self, box.cut_bottom(36), "Done", self.close, tip, style="primary", key="Enter", size=15)
        Paragraph(self, box, self._status, size=12)

    @property
    def animated(self) -> bool:
        return not self.clock.paused

    def handle(self, event: pygame.Event) -> None:
        self.display.handle(event)

    def back(self) -> None:
        if not self.display.stop_inspecting():
            self.close()

    def closing(self) -> None:
        self.spells.close()

    def update(self, seconds: float) -> None:
        spells = self.spells
        if self.rewards != spells.spell.terms.rewards and self.app.time > self._restyled_at + _SETTLING:
            spells.restyle(self.rewards)
        if seconds and not self.clock.paused:
            if spells.running:
                spells.advance()
                if not spells.running:
                    self.app.play("success")
                    self._show_next()
            if self.match.result is None:
                self.clock.advance(seconds)
            else:
                self._aftermath += seconds * TICKS_PER_SECOND * self.clock.speed
                if self._aftermath >= AFTERMATH_TICKS:
                    self._show_next()
        spells.sitting.keep_safe()
        blend = 1 + self._aftermath if self.match.result else self.clock.blend
        self.display.show(self.display.replay.ticks, blend)
        self.app.sounds.hear(self.display.frame)

    def _show_next(self) -> None:
        self.match, side = self.spells.match_to_show(self._shown)
        self._shown, self._aftermath = self._shown + 1, 0.0
        self.display = BattleDisplay(record(self.match), swapped=bool(side), insight=Insight(self.match))
        who = f"Battle {self.spells.fought + 1:,}" if self.spells.running else "Kept squad"
        self.display.caption = lambda: "{}: {} – {} {}".format(
            who, *self.match.standing[:: -1 if side else 1], self.display.names[1]
        )

    def _allow(self, battles: int) -> None:
        spells = self.spells
        spells.allowed = spells.allowed + battles if battles else spells.fought
        self.clock.paused = False
        if not battles:
            self._show_next()

    def _restyle(self, field: str, value: float) -> None:
        self.rewards, self._restyled_at = replace(self.rewards, **{field: value}), self.app.time

    def _status(self) -> str:
        if self.spells.running:
            return "The speed buttons set only the battle on show. Pause stops all of them."
        if not self.spells.affordable:
            return "Too little training time is left for another battle."
        return "Sparring has stopped. The kept squad is on show, which costs nothing."

    def _draw_progress(self, painter: Painter, box: Box) -> None:
        painter.bar(box, self.spells.fought / max(self.spells.allowed, 1), theme.ACCENT)

    def _draw_chart(self, painter: Painter, box: Box) -> None:
        spells, heading = self.spells, box.cut_top(20, 3)

        def x(battles: int) -> float:
            return box.x + 3 + (box.w - 7) * battles / max(spells.allowed, 1)

        whole = [form for form in spells.bins if form.battles == spells.bin_size]
        points = [(x(number * spells.bin_size), form) for number, form in enumerate(whole, 1)]
        draw_form(painter, heading, box.inset(0, 2), "Sparring battles", points)
        free_until = float(box.right)
        for battles, text in reversed(spells.changes):
            painter.line([(x(battles), box.y), (x(battles), box.bottom)], theme.FAINT)
            words = Box(x(battles) + 4, box.bottom - 22, free_until - x(battles) - 4, 15)
            if words.w > 30:
                words.w = min(words.w, painter.text_width(text, 11) + 4)
                painter.box(words, theme.RAISED, 4)
                painter.text(words, text, theme.MUTED, 11, align="centre")
            free_until = x(battles)
        for battles in spells.promotions:
            painter.dot((x(battles), box.bottom - 3), 3, theme.WARNING)
