"""The panel for a selected object."""

import math
from collections.abc import Callable
from typing import Any

from nero.arena.level import Brush, Enemy, Wall, Zone
from nero.scoring.rewards import COMPONENTS
from nero.scoring.rivals import SELF
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, choices
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.screen import Screen
from nero.ui.kit.slider import SLIDER_HEIGHT, Slider
from nero.ui.kit.widgets import Heading, Label, Paragraph, Section
from nero.ui.training import objects
from nero.ui.training.conditions import slider_condition
from nero.ui.training.drill import reward_slider
from nero.ui.training.editor import ADD_STOPS, Editor
from nero.ui.training.objects import FACTORY, Item
from nero.ui.training.session import Session
from nero.ui.training.tools import TOOLS, maker_of

_MAX_RIVAL_TEAMS = 20
_SWEEPS = {
    "narrow": ("Narrow", "Sweep a narrow arc."),
    "wide": ("Wide", "Sweep a wide arc."),
    "tracking": ("Tracking", "Turn toward the nearest robot."),
}
_ROUTES = {
    "path": ("Path", "Patrol from stop to stop."),
    "circle": ("Circle", "Drive round a centre."),
    "chase": ("Chase", "Go after the nearest robot."),
}
_GUNS = {True: ("Armed", "It shoots."), False: ("Unarmed", "It holds its fire.")}
_ARMOUR = {False: ("Plain", "Hits on it score."), True: ("Armoured", "Hitting it earns nothing.")}
_COLOURS = {"green": ("Green", "At first these reward."), "red": ("Red", "At first these punish.")}
_ORDERS = {
    False: ("Any", "Robots sense every flag, and any will do."),
    True: ("In order", "Robots visit the flags by number, and sense only the next."),
}


class Properties:
    def __init__(
        self,
        screen: Screen,
        box: Box,
        session: Session,
        editor: Editor,
        item: Item,
        drive: Callable[[], object],
    ) -> None:
        self._screen, self._box, self._session, self._item = screen, box, session, item
        thing = objects.part(session.layout, item)
        kind = maker_of(session.layout, item)
        Heading(screen, box.cut_top(20, 0), "Selected")
        Label(screen, box.cut_top(24, 2), kind.capitalize(), size=16, bold=True)
        Paragraph(screen, box.cut_top(52), TOOLS[kind].about, size=12)
        if item != FACTORY:
            Button(
                screen,
                box.cut_bottom(theme.BUTTON_HEIGHT),
                "Delete",
                editor.delete,
                "Remove it.",
                key="Delete",
            )
        if kind == "turret":
            self._choices("Kind", "sweep", _SWEEPS)
        if kind == "rover":
            self._choices("Route", "route", _ROUTES)
        if kind in ("turret", "rover"):
            self._choices("Gun", "armed", _GUNS)
        if kind == "turret":
            self._choices("Armour", "armoured", _ARMOUR)
        if objects.heading_of(session.layout, item) is not None:
            self._heading_slider()
        if isinstance(thing, Wall):
            Label(screen, box.cut_top(20), self._wall_length, theme.MUTED)
        elif isinstance(thing, Enemy) and kind == "rover":
            tip = f"Units a second. A robot does {self._session.trainer.world.rules.top_speed:g}."
            self._slider("Speed", "speed", tip, span=(0, 10), step=0.5, default=4)
            if thing.route == "path":
                self._path_buttons(editor)
            Button(
                screen, box.cut_bottom(theme.BUTTON_HEIGHT), "Drive it", drive, "Take its controls yourself."
            )
        elif isinstance(thing, Zone | Brush):
            self._slider("Radius", "radius", "A robot's is 1.", span=(2, 60), step=1, default=10)
            if kind == "zone":
                self._choices("Colour", "colour", _COLOURS)
                Section(screen, lambda: self._get("colour"), lambda: self._zone_reward(Box(box)))
        elif kind == "flag":
            self._flag_order(editor)
        elif kind == "rival":
            self._slider("Robots", "count", "How many take the field.", span=(1, 50), step=1, default=5)
            self._team_list()

    def _get(self, field: str) -> Any:
        """The panel outlives its object until the next refresh."""
        return getattr(objects.part(self._session.layout, self._item), field, 0)

    def _set(self, field: str, value: object) -> None:
        self._session.edit(objects.changed(self._session.layout, self._item, **{field: value}), field)

    def _wall_length(self) -> str:
        return f"{math.dist(self._get('start'), self._get('end')):.0f} units long"

    def _choices(self, title: str, field: str, options: dict[Any, tuple[str, str]]) -> None:
        Heading(self._screen, self._box.cut_top(18, 2), title)
        row = self._box.cut_top(theme.BUTTON_HEIGHT, 10)
        choices(self._screen, row, options, lambda: self._get(field), lambda value: self._set(field, value))

    def _slider(self, text: str, field: str, tip: str, **style: Any) -> None:
        def change(value: float) -> None:
            self._set(field, round(value) if field == "count" else value)

        Slider(
            self._screen,
            self._box.cut_top(SLIDER_HEIGHT, 12),
            text,
            lambda: self._get(field),
            change,
            tip,
            **style,
        )

    def _heading_slider(self) -> None:
        session, item = self._session, self._item
        Slider(
            self._screen,
            self._box.cut_top(SLIDER_HEIGHT, 12),
            "Angle",
            lambda: objects.heading_of(session.layout, item) or 0,
            lambda degrees: session.edit(objects.turned(session.layout, item, degrees), "turn"),
            "Which way it points. R turns it too.",
            span=(0, 355),
            step=5,
            default=180 if item.group == "enemies" else 90,
            show="{:.0f}°".format,
        )

    def _zone_reward(self, box: Box) -> None:
        for component in COMPONENTS:
            if component.name == f"{self._get('colour')}_zone":
                reward_slider(self._screen, box.cut_top(SLIDER_HEIGHT, 10), self._session, component)
                row = box.cut_top(theme.BUTTON_HEIGHT)
                slider_condition(self._screen, row, self._session, component.name, component.label)

    def _flag_order(self, editor: Editor) -> None:
        screen, session, item = self._screen, self._session, self._item

        def move_button(box: Box, text: str, other: Item) -> None:
            def move() -> None:
                session.edit(objects.swapped(session.layout, item, other))
                editor.select(other)

            def possible() -> bool:
                return session.layout.flags_in_order and 0 <= other.number < len(session.layout.flags)

            Button(screen, box, text, move, f"Have robots visit this flag {text.lower()}.", enabled=possible)

        Heading(screen, self._box.cut_top(18, 2), "All flags")
        choices(
            screen,
            self._box.cut_top(theme.BUTTON_HEIGHT),
            _ORDERS,
            lambda: session.layout.flags_in_order,
            lambda in_order: session.edit(objects.amended(session.level, flags_in_order=in_order)),
        )
        earlier, later = self._box.cut_top(theme.BUTTON_HEIGHT).columns(2, 4)
        move_button(earlier, "Earlier", Item("flags", item.number - 1))
        move_button(later, "Later", Item("flags", item.number + 1))

    def _path_buttons(self, editor: Editor) -> None:
        add, clear = self._box.cut_top(theme.BUTTON_HEIGHT).columns(2)
        Button(
            self._screen,
            add,
            "Add stops",
            lambda: editor.choose_tool("select" if editor.tool == ADD_STOPS else ADD_STOPS),
            "Then click the field for each stop of its path. Erase removes a stop.",
            selected=lambda: editor.tool == ADD_STOPS,
        )
        tip = "Remove every stop."
        Button(
            self._screen,
            clear,
            "Clear path",
            lambda: self._set("path", ()),
            tip,
            enabled=lambda: bool(self._get("path")),
        )

    def _team_list(self) -> None:
        rules, entries = self._session.layout.rules, self._session.app.library.teams()
        usable = [entry for entry in entries if not entry.problem and entry.rules == rules]
        names = [entry.path.stem if entry.shipped else entry.name for entry in usable]
        unlisted = [name for name in (*self._get("teams"), *self._session.partners) if name not in names]
        notes = dict.fromkeys(self._session.partners, "kept with the team") | {SELF: "the team as loaded"}
        notes |= dict.fromkeys(self._session.missing, "missing")
        Heading(self._screen, self._box.cut_top(18, 2), "From these teams")
        ListBox(
            self._screen,
            self._box,
            [Row(name, name, notes.get(name, "")) for name in dict.fromkeys([*unlisted, *names])],
            lambda name: name in self._get("teams"),
            self._toggle_team,
            "Click to add or drop a team. Several opponents teach broader tactics than one.",
        )

    def _toggle_team(self, name: str) -> None:
        teams = self._get("teams")
        teams = tuple(team for team in teams if team != name) if name in teams else (*teams, name)
        if 1 <= len(teams) <= _MAX_RIVAL_TEAMS:
            self._set("teams", teams)
        else:
            self._session.app.toast(f"Rivals come from 1 to {_MAX_RIVAL_TEAMS} teams.")
