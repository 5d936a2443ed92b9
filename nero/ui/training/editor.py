"""The mouse on the field: selecting, placing, dragging, turning and erasing."""

import math
from collections.abc import Callable

import pygame

from nero.arena.level import Brush, Enemy, Level, Point, Wall, Zone
from nero.arena.situation import COLOURS
from nero.ui.field import shapes
from nero.ui.field.aims import ZONE_COLOURS
from nero.ui.field.art import WHITE, icon
from nero.ui.field.view import FieldView
from nero.ui.kit import theme
from nero.ui.training import objects
from nero.ui.training.objects import FACTORY, Item
from nero.ui.training.session import Session
from nero.ui.training.tools import TOOLS, maker_of, placed

ADD_STOPS = "stops"  # The tool that a rover's own panel offers.
_LINES: tuple[objects.Group, ...] = ("walls", "cover")

# Interface units:
_REACH, _LINE_REACH = 11, 7  # How near a click must be.
_DRAG_THRESHOLD = 4
_TURN_KNOB_DISTANCE = 38


class Editor:
    """Either an object (`item`) or a trainee (`robot`) is selected, or neither."""

    def __init__(self, session: Session, view: FieldView) -> None:
        self._session, self._view, self._app = session, view, session.app
        self.tool = "select"
        self.all_tools = False  # Whether those that are not basic are on show.
        self.locked = False  # Only robots can be selected.
        self._item: Item | None = None
        self._drag: Callable[[Point], Level] | None = None
        self._pressed_at: Point | None = None  # Until the pointer has moved far enough to be dragging.

    @property
    def item(self) -> Item | None:
        gone = self._item not in (None, FACTORY) and self.thing is None
        return None if gone else self._item

    @property
    def thing(self) -> object:
        return self._item and objects.part(self._session.layout, self._item)

    @property
    def robot(self) -> int | None:
        return self._view.selected

    def select(self, item: Item | None = None, robot: int | None = None) -> None:
        self._item, self._view.selected, self._drag = item, robot, None
        if self._view.followed is not None:
            self._view.followed = robot
        if self.tool == ADD_STOPS:
            self.tool = "select"

    def choose_tool(self, tool: str) -> None:
        self.tool = tool

    def let_go(self) -> None:
        self._drag = None

    def delete(self, item: Item | None = None) -> None:
        if (item := item or self.item) and item != FACTORY:
            self._session.edit(objects.removed(self._session.layout, item))
            self._app.play("erase")
            self.select()

    def turn(self, degrees: float) -> None:
        level, self._drag = self._session.layout, None
        if self.item and (heading := objects.heading_of(level, self.item)) is not None:
            self._session.edit(objects.turned(level, self.item, heading + degrees), "turn")

    def handle(self, event: pygame.Event) -> None:
        camera = self._view.camera
        if (
            event.type == pygame.MOUSEBUTTONDOWN
            and event.button == 1
            and camera.viewport.collidepoint(event.pos)
        ):
            self._pressed_at = event.pos
            self._press(event.pos, camera.to_field(event.pos))
        elif event.type == pygame.MOUSEMOTION and self._drag and event.buttons[0]:
            if (
                self._pressed_at
                and math.dist(self._pressed_at, event.pos) < _DRAG_THRESHOLD * self._app.scale
            ):
                return
            self._pressed_at = None
            self._session.edit(self._drag(camera.to_field(event.pos)), "drag")
        elif event.type == pygame.MOUSEBUTTONUP and event.button == 1:
            self._drag = None

    def _press(self, pixel: Point, point: Point) -> None:
        level, tool, item = self._session.layout, self.tool, self.item
        knob = next((name for name, at in self._knobs().items() if self._near(at, point)), None)
        figure, drawing_line = self._figure_at(pixel, point), TOOLS.get(tool, TOOLS["select"]).group in _LINES
        found = (
            figure or self._line_at(point, clear_of_ends=drawing_line) or self._disc_at(point, by_rim=True)
        )
        robot = self._view.robot_at(pixel)
        self._drag = None
        if self.locked:
            self.select(robot=robot if robot is not None and self._session.trainer.report(robot) else None)
        elif tool == "erase":
            if item and isinstance(knob, int):
                self._session.edit(objects.with_knob(level, item, knob, None))
            elif found := found or self._disc_at(point, by_rim=False):
                self.delete(found)
        elif item and knob == "turn":
            self._drag = self._turning(level, item, 90 if item.group in _LINES else 0)
        elif item and knob is not None and not drawing_line:  # A new wall may start at the end of the last.
            self._drag = lambda to: objects.with_knob(level, item, knob, to)
        elif item and tool == ADD_STOPS and isinstance(rover := self.thing, Enemy):
            self._drag = lambda to: objects.with_knob(level, item, len(rover.path), to)
            self._session.edit(self._drag(point), "drag")
        elif found and (figure or tool in ("select", maker_of(level, found))) and tool != "factory":
            self._grab(level, found, point)
        elif tool not in ("select", ADD_STOPS):
            self._place(point)
        elif robot is not None and self._session.trainer.report(robot):
            self.select(robot=robot)
        elif self._in_factory(point):
            self._grab(level, FACTORY, point)
        elif disc := self._disc_at(point, by_rim=False):
            self._grab(level, disc, point)
        else:
            self.select()

    def _grab(self, level: Level, item: Item, point: Point) -> None:
        self.select(item)
        self._drag = lambda to: objects.moved(level, item, to[0] - point[0], to[1] - point[1])

    def _place(self, point: Point) -> None:
        level, item = placed(self._session.layout, self.tool, point)
        self._session.edit(level, "drag")
        self._app.play("place")
        self._grab(level, item, point)
        if isinstance(self.thing, Zone | Brush):
            self._drag = lambda to: objects.with_knob(level, item, "radius", to)
        elif item.group in _LINES:
            self._drag = lambda to: objects.with_knob(
                objects.with_knob(level, item, "start", point), item, "end", to
            )
        elif self.tool == "turret":
            self._drag = self._turning(level, item, 0)

    @staticmethod
    def _turning(level: Level, item: Item, offset: float) -> Callable[[Point], Level]:
        return lambda to: objects.turned(
            level, item, objects.bearing(objects.place_of(level, item), to) - offset
        )

    def _units(self, length: float) -> float:
        return length * self._app.scale / self._view.camera.scale

    def _near(self, place: Point, point: Point, slack: float = 0) -> bool:
        return math.dist(place, point) <= self._units(_REACH) + slack

    def _knobs(self) -> dict[str | int, Point]:
        level, item = self._session.layout, self.item
        if item is None:
            return {}
        knobs = objects.knobs(level, item)
        if (heading := objects.heading_of(level, item)) is not None:
            heading += 90 if item.group in _LINES else 0
            knobs["turn"] = objects.toward(
                objects.place_of(level, item), heading, self._units(_TURN_KNOB_DISTANCE)
            )
        return knobs

    def _figure_at(self, pixel: Point, point: Point) -> Item | None:
        """A flag or an enemy, which may be clicked at its post or wherever it has driven to."""
        level, world = self._session.layout, self._session.trainer.world
        near = [
            item
            for item in objects.items(level, "flags", "enemies")
            if self._near(objects.place_of(level, item), point, world.rules.robot_radius)
        ]
        if near:
            return min(near, key=lambda item: math.dist(objects.place_of(level, item), point))
        robot = self._view.robot_at(pixel)
        return next(
            (Item("enemies", n) for n in range(len(level.enemies)) if robot in world.robots_of(n)), None
        )

    def _disc_at(self, point: Point, by_rim: bool) -> Item | None:
        """The smallest that the point is on the rim of, or else in."""
        level, radii = self._session.layout, {}
        for item in objects.items(level, "zones", "brush"):
            disc = getattr(level, item.group)[item.number]
            outside = math.dist(disc.at, point) - disc.radius
            if abs(outside) <= self._units(_LINE_REACH) if by_rim else outside <= 0:
                radii[item] = disc.radius
        return min(radii, key=radii.__getitem__, default=None)

    def _line_at(self, point: Point, clear_of_ends: bool) -> Item | None:
        level = self._session.layout
        for item in reversed(objects.items(level, *_LINES)):
            wall = getattr(level, item.group)[item.number]
            start, along = pygame.Vector2(wall.start), pygame.Vector2(wall.end) - wall.start
            share = pygame.math.clamp(along.dot(point - start) / (along.length_squared() or 1), 0, 1)
            at_end = self._near(wall.start, point) or self._near(wall.end, point)
            if (start + share * along).distance_to(point) <= self._units(_LINE_REACH) and not (
                clear_of_ends and at_end
            ):
                return item
        return None

    def _in_factory(self, point: Point) -> bool:
        (x, y), half = self._session.layout.factory_centre, self._session.trainer.world.rules.factory_size / 2
        return max(abs(point[0] - x), abs(point[1] - y)) <= half

    def draw(self, surface: pygame.Surface, show_tool: bool) -> None:
        camera, scale, thing = self._view.camera, self._app.scale, self.thing
        surface.set_clip(camera.viewport)
        if self._session.layout.has_signal:
            self._draw_signals(surface)
        if self.item:
            centre = camera.to_screen(objects.place_of(self._session.layout, self.item))
            if isinstance(thing, Wall):
                shapes.line(surface, WHITE, camera.to_screen(thing.start), camera.to_screen(thing.end))
            elif isinstance(thing, Zone | Brush):
                pygame.draw.aalines(surface, WHITE, True, shapes.circle(centre, thing.radius * camera.scale))
            else:
                pygame.draw.aacircle(
                    surface, WHITE, centre, max(19 * scale, 3 * camera.scale), round(1.4 * scale)
                )
            for name, point in self._knobs().items():
                pixel = camera.to_screen(point)
                if name == "turn":
                    shapes.dashes(surface, WHITE, [centre, pixel], 2)
                pygame.draw.aacircle(surface, theme.BACKGROUND, pixel, 6.5 * scale)
                pygame.draw.aacircle(surface, theme.ACCENT if name == "turn" else WHITE, pixel, 5 * scale)
        if show_tool and self.tool in TOOLS and self.tool != "select" and not self._drag:
            surface.blit(
                icon(self.tool, round(28 * scale)), pygame.Vector2(self._app.pointer) + (8 * scale,) * 2
            )
        surface.set_clip(None)

    def _draw_signals(self, surface: pygame.Surface) -> None:
        """Over each robot, the colour that it has to remember."""
        world, scale = self._session.trainer.world, self._app.scale
        crew = world.robots[: world.crew_size][["active", "signal"]].tolist()
        for (active, signal), (x, y) in zip(crew, self._view.pixels.tolist(), strict=False):
            if active:
                pygame.draw.aacircle(surface, ZONE_COLOURS[COLOURS[signal]], (x, y - 12 * scale), 3 * scale)
