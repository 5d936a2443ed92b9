"""The window, the stack of screens and the main loop.

Nothing here imports numba, which takes a while to load: the window must be up before that.
"""

import functools
import gc
import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import pygame

from nero.errors import NeroError
from nero.files.preferences import Preferences, read_preferences
from nero.stopping import on_stop
from nero.ui.help import KeysHelp
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.dialogs import Message
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen

if TYPE_CHECKING:
    from nero.files.library import Library
    from nero.ui.sound import Sounds

T = TypeVar("T")

DESIGN_SIZE = (1280, 720)  # Larger windows magnify the interface.
LEAST_SIZE = (1024, 640)
FRAME_RATE = 60

# Seconds:
_DOUBLE_CLICK = 0.35
_TOAST = 3.5
_AWAKE_AFTER_INPUT = 0.7  # Long enough for a tooltip to appear and the camera to settle.
_IDLE_FRAME = 0.25
# A frame lets go of the GIL dozens of times, and a busy thread keeps it this long each time.
_THREAD_TURN = 0.0002

# More than a frame's passing lists, which would otherwise set off a full collection every second.
_OBJECTS_PER_COLLECTION = 10_000

_POINTER_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


class App:
    def __init__(self, preferences: Preferences, size: tuple[int, int] = DESIGN_SIZE) -> None:
        pygame.init()
        sys.setswitchinterval(_THREAD_TURN)
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        if pygame.display.get_driver() == "offscreen" and "SDL_VIDEODRIVER" not in os.environ:
            raise NeroError("There is no display for the window. `nero --help` lists what works without one.")
        if pygame.display.get_driver() == "x11":
            # SDL would copy each frame through OpenGL, which with no GPU costs more than drawing it.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        self.window = pygame.Window("NERO", size, resizable=True)
        self.window.minimum_size = LEAST_SIZE
        self.preferences = preferences
        if preferences.full_screen:
            self.window.set_fullscreen(desktop=True)
        self.screens: list[Screen] = []
        self.running = True
        self.folder = Path.home()  # Where the last file dialog was.
        self.time = 0.0  # Real seconds since the start.
        self.pointer = (-1, -1)  # Pixels.
        self.pointer_rest = 0.0  # Seconds since it moved, unless it has clicked since.
        self.clicks = 0  # Presses of the left button so far.
        self.double_click = False  # Whether the latest press was the second of a pair.
        self.toast_text = ""
        self._toast_time = self._input_time = self._click_time = 0.0
        self._click_place = self.pointer
        self._click_screen: Screen | None = None
        self.jobs: deque[tuple[Future[Any], Callable[[Any], object]]] = deque()  # See `in_background`.
        self.worker = ThreadPoolExecutor(1, "background")  # One, so that no two jobs write a file at once.
        self._clock = pygame.Clock()
        self._layout = ((0, 0), 0.0)
        self._fit_window()

    @functools.cached_property
    def library(self) -> "Library":
        from nero.files.library import Library

        return Library()

    @functools.cached_property
    def sounds(self) -> "Sounds":
        from nero.ui.sound import Sounds

        return Sounds(self.preferences.volume, self.preferences.muted)

    @property
    def top(self) -> Screen | None:
        return self.screens[-1] if self.screens else None

    @property
    def area(self) -> Box:
        """The whole window, in interface units."""
        return Box((0, 0), [math.ceil(length / self.scale) for length in self.surface.get_size()])

    def push(self, screen: Screen) -> None:
        if below := self.top:
            below.manager.set_focus_set(None)
        screen.rebuild()
        self.screens.append(screen)
        self._drop_old_toast(screen)
        if below:
            below.covered()

    def close(self, screen: Screen) -> None:
        """Close a screen and all that lie above it."""
        while screen in self.screens:
            leaving = self.screens.pop()
            leaving.manager.set_focus_set(None)
            self._drop_old_toast(leaving)
            with self.reporting_errors():
                leaving.closing()
        if self.top:
            self.top.revealed()

    def quit(self) -> None:
        self.running = False

    def play(self, sound: str) -> None:
        self.sounds.play(sound)

    def toast(self, text: str) -> None:
        """Show a short notice that needs no answer."""
        self.toast_text, self._toast_time = text, self.time

    def _drop_old_toast(self, screen: Screen) -> None:
        """A toast belongs to its screen, unless the very action that changes the screen has raised it."""
        if not screen.overlay and self._toast_time < self.time:
            self.toast_text = ""

    def in_background(self, job: Callable[[], T], then: Callable[[T], object]) -> None:
        """Do a job on another thread, and give `then` its result in a later frame. Quitting waits."""
        self.jobs.append((self.worker.submit(job), then))

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except NeroError as error:
            if not any(isinstance(screen, Message) and screen.text == str(error) for screen in self.screens):
                self.push(Message(self, "That did not work", str(error)))

    def run(self) -> None:
        with on_stop(self.quit):
            try:
                while self.running and self.screens:
                    self.next_frame()
            finally:
                self.shut_down()

    def shut_down(self) -> None:
        while self.screens:
            self.screens.pop().closing()
        self.worker.shutdown()
        self.window.destroy()

    def next_frame(self) -> None:
        """Wait until a frame is due, and run it."""
        waking = [pygame.event.wait(int(_IDLE_FRAME * 1000))] if self._idle() else []
        seconds = self._clock.tick(FRAME_RATE) / 1000
        self.frame(seconds, [event for event in waking if event] + pygame.event.get())

    def frame(self, seconds: float, events: list[pygame.Event]) -> None:
        self.time += seconds
        self.pointer_rest += seconds
        self._fit_window()
        for event in _merge_motions(events):
            with self.reporting_errors():
                self._dispatch(event)
        while self.jobs and self.jobs[0][0].done():
            job, then = self.jobs.popleft()
            with self.reporting_errors():
                then(job.result())
        for screen in self._visible():
            with self.reporting_errors():
                screen.update(seconds)
        for screen in self._visible():
            with self.reporting_errors():
                screen.refresh(seconds)
        self._fit_window()
        self._draw()

    def _visible(self) -> list[Screen]:
        bases = [index for index, screen in enumerate(self.screens) if not screen.overlay]
        return self.screens[max(bases, default=0) :]

    def _idle(self) -> bool:
        awake = self.time <= self._input_time + _AWAKE_AFTER_INPUT
        return not (awake or self.jobs or any(screen.animated for screen in self._visible()))

    def _fit_window(self) -> None:
        self.surface = self.window.get_surface()
        width, height = size = self.surface.get_size()
        wanted = max(1, min(width / DESIGN_SIZE[0], height / DESIGN_SIZE[1])) * self.preferences.scale
        # Steps of a twentieth, so that dragging the window's edge does not load fonts at every pixel.
        self.scale = max(
            0.5, math.floor(20 * min(wanted, width / LEAST_SIZE[0], height / LEAST_SIZE[1])) / 20
        )
        self.painter = Painter(self.surface, self.scale)
        if self._layout != (size, self.scale):
            self._layout = size, self.scale
            for screen in self.screens:
                screen.rebuild()

    def _dispatch(self, event: pygame.Event) -> None:
        self._input_time = self.time
        if event.type in _POINTER_EVENTS and not self._track_pointer(event):
            return
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif not self.top:
            return
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_F1:
            if isinstance(self.top, KeysHelp):
                self.top.close()
            else:
                self.push(KeysHelp(self, self.top))
        else:
            self.top.dispatch(event)
            if self.top and event.type != pygame.MOUSEMOTION:
                self.top.refresh_widgets()  # The next event must not reach a widget that this one made stale.

    def _track_pointer(self, event: pygame.Event) -> bool:
        """False for what screens must not see: pygame's repeat of each turn of the wheel as a button, and
        the second half of a double click whose first half changed the screen."""
        self.pointer = event.pos
        if event.type == pygame.MOUSEMOTION:
            self.pointer_rest = -math.inf if any(event.buttons) else 0.0
            return True
        self.pointer_rest = -math.inf
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.clicks += 1
            near = math.dist(event.pos, self._click_place) < 5 * self.scale
            self.double_click = near and self.time - self._click_time < _DOUBLE_CLICK
            self._click_time, self._click_place = -math.inf if self.double_click else self.time, event.pos
            if self.double_click and self.top is not self._click_screen:
                return False
            self._click_screen = self.top
        return event.button not in (pygame.BUTTON_WHEELUP, pygame.BUTTON_WHEELDOWN)

    def _draw(self) -> None:
        painter = self.painter
        self.surface.fill(theme.BACKGROUND)
        for screen in self._visible():
            screen.render(painter)
        if self.time > self._toast_time + _TOAST:
            self.toast_text = ""
        if self.toast_text and self.top:
            box = self.area.middle(min(900, painter.text_width(self.toast_text) + 36), 34)
            box.bottom = self.top.toast_bottom
            box.clamp_ip(self.area)
            painter.box(box, theme.RAISED, 17, border=theme.ACCENT)
            painter.text(box.inset(14, 0), self.toast_text, align="centre")
        if self.top:
            self.top.render_tip(painter)
        self.window.flip()


def _merge_motions(events: list[pygame.Event]) -> list[pygame.Event]:
    """A mouse may report a dozen moves in one frame, and a drag would edit the level for each."""
    merged: list[pygame.Event] = []
    for event in events:
        if merged and merged[-1].type == event.type == pygame.MOUSEMOTION:
            event.rel = tuple(pygame.Vector2(merged.pop().rel) + event.rel)
        merged.append(event)
    return merged


def _opening_size() -> tuple[int, int]:
    """The design size; less on a small desktop, and two thirds of a large one."""
    pygame.display.init()
    width, height = pygame.display.get_desktop_sizes()[0]
    zoom = max(1, 2 / 3 * min(width / DESIGN_SIZE[0], height / DESIGN_SIZE[1]))
    return min(width, round(DESIGN_SIZE[0] * zoom)), min(height, round(DESIGN_SIZE[1] * zoom))


def open_app() -> tuple[App, str]:
    """The window, and why the player's settings could not be used, if so."""
    try:
        preferences, problem = read_preferences(), ""
    except NeroError as error:
        preferences, problem = Preferences(), str(error)
    os.environ["SDL_VIDEO_X11_WMCLASS"] = "NERO"  # Task bars would show the name of the script.
    return App(preferences, _opening_size()), problem
