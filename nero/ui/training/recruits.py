"""The dialog that starts a new team, in a chassis and with a kind of actions."""

from functools import partial

from nero.arena.chassis import Build, Chassis
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.rulebook import rules_named
from nero.ui.field import art
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, choices
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.widgets import Heading, Label, Paragraph
from nero.ui.training.workbench import Workbench

_ACTIONS = {
    False: ("Motors and gun", "Brains drive, turn and fire. They can learn anything, and take advice."),
    True: ("Manoeuvres", "Brains pick among moves such as Attack and Take cover, and take no advice."),
}


class RecruitsDialog(Dialog):
    def __init__(self, screen: Workbench) -> None:
        text = (
            "Random brains start again in this level. A team keeps its chassis, and a squad can mix several."
        )
        super().__init__(screen.app, "New team", text)
        self._screen, level = screen, screen.session.level
        self._rules = rules_named(level.rules)
        self._actions = _ACTIONS if self._rules.manoeuvres and level.manoeuvres else {False: _ACTIONS[False]}
        self.chassis, self.manoeuvres = screen.session.trainer.build

    def build(self, area: Box) -> None:
        body = self.frame(620, 322)
        Heading(self, body.cut_top(20, 4), "Chassis")
        for row, cell in enumerate(body.cut_top(212, 10).columns(len(self._rules.chassis), 20)):
            self._build_chassis(cell, row, self._rules.chassis[row])
        Heading(self, body.cut_top(20, 4), "Actions")
        choose = partial(setattr, self, "manoeuvres")
        choices(self, body.cut_top(theme.BUTTON_HEIGHT, 6), self._actions, lambda: self.manoeuvres, choose)
        Label(self, body, lambda: _ACTIONS[self.manoeuvres][1], theme.MUTED, size=12)
        self.button("Start", partial(self.finish, self._start), "Begin with random brains.", "primary")
        self.cancel_button()

    def _build_chassis(self, box: Box, row: int, chassis: Chassis) -> None:
        Button(
            self,
            box.cut_top(64, 6),
            chassis.label,
            partial(setattr, self, "chassis", chassis.name),
            f"{chassis.help}.",
            style="tile",
            selected=lambda: self.chassis == chassis.name,
            icon=lambda size: art.Sprites()[
                art.robot_shape(0, row), size * 3 // 2, art.SIDE_COLOURS[0], 0, 1, False
            ],
        )
        Paragraph(self, box.cut_top(36, 4), f"{chassis.help}.", size=12)
        for text, value in (
            ("Speed", f"{chassis.top_speed:g}"),
            ("Health", f"{chassis.hit_points}"),
            ("Range", f"{chassis.gun_range:g}"),
            ("Damage", f"{chassis.damage}"),
            ("Reload", f"{chassis.reload_ticks / TICKS_PER_SECOND:.1f} s"),
        ):
            line = box.cut_top(20, 0)
            Label(self, line, text, theme.MUTED)
            Label(self, line, value, bold=True, align="right")

    def _start(self) -> None:
        self._screen.start_anew(self._screen.session.level, build=Build(self.chassis, self.manoeuvres))
