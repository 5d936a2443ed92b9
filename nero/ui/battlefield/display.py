"""A battle as the player sees it: the field, the clock, and a scoreboard for each team.

It draws from a replay, which may still be growing, so it serves a live match and a network guest too.
"""

import math
from collections.abc import Callable
from functools import partial

import pygame

from nero.arena.level import Point
from nero.battle.replay import Replay
from nero.ui.battlefield import inspector
from nero.ui.battlefield.inspector import Insight
from nero.ui.battlefield.orders import Orders
from nero.ui.battlefield.ring import draw_ring, draw_ring_notice
from nero.ui.battlefield.roster import draw_roster
from nero.ui.battlefield.sides import moment_as_seen
from nero.ui.battlefield.territory import draw_scores, draw_targets
from nero.ui.field import art
from nero.ui.field.effects import EXPLOSION_TICKS
from nero.ui.field.senses import draw_senses
from nero.ui.field.view import FieldView
from nero.ui.field.widget import FieldWidget
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Canvas, Heading, Label, Live, Panel, Section, now
from nero.ui.kit.words import clock_text

AFTERMATH_TICKS = EXPLOSION_TICKS + 10.0  # Between the last shot and the report.
_NAME_SIZES = (16, 14, 12)  # A long name shrinks before it is cut short.

GESTURES = (
    ("Click", "Follow a robot and, in a live battle, see its brain. In territory, give an order."),
    ("Ctrl+click", "Follow a robot in a battle for territory."),
    ("Wheel", "Zoom at the pointer."),
    ("Right drag", "Move the view."),
)


def side_header(screen: Screen, box: Box, side: int, heading: Live[str], name: Live[str]) -> None:
    """Cut a side's robot, a heading and its team's name off the top of a box."""
    header = box.cut_top(46, 4)
    icon = art.icon(art.SIDE_SHAPES[side], round(40 * screen.app.scale))
    Canvas(screen, header.cut_left(36), lambda painter, cell: painter.image(icon, cell.center))
    Heading(screen, header.cut_top(20, 0), heading)

    def add_name() -> None:
        width = partial(screen.app.painter.text_width, now(name), bold=True)
        size = next((size for size in _NAME_SIZES if width(size) <= header.w), _NAME_SIZES[-1])
        Label(screen, header, name, art.hex_code(art.SIDE_COLOURS[side]), size=size, bold=True, tip=name)

    Section(screen, partial(now, name), add_name)


class BattleDisplay:
    """The first team is always blue and on the left. With `swapped`, that is the replay's side 1."""

    def __init__(self, replay: Replay, *, swapped: bool = False, insight: Insight | None = None) -> None:
        self._insight = insight
        self.replay, self.level, self.swapped = replay, replay.briefing.level, swapped
        blue, orange = replay.briefing.sides[:: -1 if swapped else 1]
        self.names, self.platoons = (blue.name, orange.name), [blue.platoons, orange.platoons]
        self.caption: Live[str] = self.level.name  # Beside the clock.
        self.orders: Orders | None = None
        self.view = FieldView()
        self.view.framing = not self.level.control_points  # Orders need the whole field in view.
        self._sprites = art.Sprites()
        self.show(0)

    def take_orders(self, teams: int, order: Callable[[int, int, Point | None], object]) -> None:
        """In a battle for territory, let blue (1) or both teams (2) be ordered, as by `Territory.order`."""
        if self.level.control_points:
            self.caption = f"{self.level.name} · click the field to give orders"
            self.orders = Orders(
                self.level, self.platoons[:teams], lambda team, *rest: order(team ^ self.swapped, *rest)
            )

    def show(self, tick: int, blend: float = 1.0) -> None:
        moment = moment_as_seen(self.replay, tick, self.swapped)
        self.frame, self.holdings, self.ring = moment.frame, moment.holdings, moment.ring
        self._seconds_left, self._blend = moment.seconds_left, blend

    def build(self, screen: Screen, box: Box, *, scoreboards: bool = True) -> Box:
        """Returns the field's box."""
        width = 196 if box.w > 1200 else 176
        for team, cell in enumerate((box.cut_left(width), box.cut_right(width)) if scoreboards else ()):
            self._build_scoreboard(screen, Panel(screen, cell).inner, team)
        if self.orders:
            self.orders.build(screen, box.cut_bottom(40))
        strip = Panel(screen, box.cut_top(68 if self.holdings else 38)).box.inset(theme.PADDING, 5)
        if self.holdings:
            tip = "The side with more robots at a point captures it. Each point held scores one a second."
            Canvas(screen, strip.cut_bottom(28, 2), self._draw_scores, tip=tip)
        clock = strip.middle(90, strip.h)
        Label(
            screen,
            clock,
            self._clock,
            self._clock_colour,
            size=18,
            bold=True,
            align="centre",
            tip="Time left.",
        )
        Label(screen, strip.cut_left(clock.x - strip.x), lambda: now(self.caption), theme.MUTED)
        Button(screen, strip.cut_right(76), "Fit field", self.view.fit, "Show the whole field.", key="F")
        tip = "Keep the camera close, with every robot in view."
        Button(
            screen,
            strip.cut_right(76),
            "Close in",
            self.view.close_in,
            tip,
            key="V",
            selected=lambda: self.view.framing,
        )
        Section(screen, lambda: self.inspected, lambda: self._build_field(screen, Box(box)))
        return box

    @property
    def inspected(self) -> int | None:
        """The selected robot, if its brain is in charge and may be shown."""
        robot = self.view.selected
        if robot is None or robot == self.view.driven:
            return None
        return robot if self._insight and self._insight.covers(robot) else None

    def stop_inspecting(self) -> bool:
        """False if no robot was being inspected."""
        if self.inspected is None:
            return False
        self._follow(None)
        return True

    def _build_field(self, screen: Screen, box: Box) -> None:
        if self._insight and (robot := self.inspected) is not None:
            team, panel = int(self.frame.figures["side"][robot]), box.cut_right(inspector.WIDTH)
            inspector.build_inspector(screen, panel, self._insight.match, robot, team, self.stop_inspecting)
        FieldWidget(screen, box, self.view, self._draw_field)
        Canvas(screen, box.inset(0, 10).cut_top(28), self._draw_ring_notice)

    def _draw_ring_notice(self, painter: Painter, box: Box) -> None:
        if not (self.replay.result and self.frame.tick == self.replay.ticks):
            draw_ring_notice(painter, box, self.ring)

    def _follow(self, robot: int | None) -> None:
        self.view.selected = self.view.followed = robot
        if robot is None and self.holdings:
            self.view.fit()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._click(event.pos)
        else:
            self.view.handle(event)

    def _click(self, pixel: tuple[int, int]) -> None:
        """Follow a robot or, where orders are taken, choose its platoon or send the chosen one."""
        robot, orders, camera = self.view.robot_at(pixel), self.orders, self.view.camera
        if orders is None or pygame.key.get_mods() & (pygame.KMOD_CTRL | pygame.KMOD_META):
            self._follow(robot)
        elif camera.viewport.collidepoint(pixel):
            team = min(bool(pygame.key.get_mods() & pygame.KMOD_SHIFT), len(orders.platoons) - 1)
            point = orders.point_near(place := camera.to_field(pixel))
            if point is None and robot is not None and self.frame.figures["side"][robot] == team:
                orders.chosen[team] = int(self.frame.figures["group"][robot])
            else:
                orders.send(int(team), point or place)

    def _clock(self) -> str:
        return clock_text(math.ceil(self._seconds_left))

    def _clock_colour(self) -> str:
        return theme.WARNING if self._seconds_left <= 10 else theme.TEXT

    def _draw_field(self, surface: pygame.Surface) -> None:
        self.view.draw(
            surface, self.level, self.frame, blend=self._blend, colour_by="side", holdings=self.holdings
        )
        draw_ring(surface, self.view.camera, self.ring)
        if self._insight and (robot := self.inspected) is not None and self.frame.figures["active"][robot]:
            world = self._insight.match.world
            draw_senses(
                surface, self.view.camera, world.rules, self.frame.figures[robot], world.inputs(robot)
            )
        if self.holdings:
            draw_targets(surface, self.view, self._sprites, self.frame.figures, self.holdings, self.orders)

    def _draw_scores(self, painter: Painter, box: Box) -> None:
        if self.holdings:
            draw_scores(painter, box, self.level, self.holdings)

    def _build_scoreboard(self, screen: Screen, box: Box, team: int) -> None:
        side_header(screen, box, team, art.SIDE_NAMES[team], self.names[team])
        Canvas(
            screen,
            box,
            partial(self._draw_roster, team),
            version=lambda: self.frame.figures["health"].tobytes(),
            tip="Each robot and its health, by the team that it came from.",
        )

    def _draw_roster(self, team: int, painter: Painter, box: Box) -> None:
        draw_roster(painter, box, self.frame.figures, team, self.platoons[team], self.level, self._sprites)
