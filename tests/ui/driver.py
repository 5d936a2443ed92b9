"""Plays the game as a player does: by posting input events, and finding controls by their text."""

import time
from concurrent import futures

import pygame

from nero.ui.kit.buttons import Button
from nero.ui.kit.listbox import ListBox
from nero.ui.kit.slider import Slider

FRAME = 1 / 30  # One tick at 1x.
MODIFIERS = {"ctrl": pygame.KMOD_LCTRL, "shift": pygame.KMOD_LSHIFT}
KEY_NAMES = {"enter": "return", "esc": "escape"}


class Driver:
    def __init__(self, app):
        self.app = app
        self.held = [0, 0, 0]

    @property
    def screen(self):
        return self.app.top

    def open(self, screen):
        self.app.push(screen)
        self.frames(seconds=0)
        return screen

    def frames(self, count=1, seconds=FRAME):
        for _ in range(count):
            self.app.frame(seconds, pygame.event.get())
            self.settle()

    def settle(self):
        """Wait for work that is spread over as many frames as this machine needs."""
        while self.app.jobs or getattr(self.screen, "skipping", None):
            futures.wait([job for job, _ in self.app.jobs])
            self.app.frame(0 if self.app.jobs else 1e-6, [])

    def until(self, condition, frames=2000):
        for _ in range(frames):
            if condition():
                return
            self.frames()
        raise AssertionError(f"still waiting after {frames} frames; on screen: {self.texts()}")

    def wait(self, condition):
        """For what other threads and processes do."""
        self.until(lambda: condition() or time.sleep(0.05))

    def follow(self, route):
        """A step is the text to click, or a function of this driver."""
        for step in route:
            self.click(step) if isinstance(step, str) else step(self)

    def post(self, kind, **attributes):
        """Deliver one event, in a frame that takes no time."""
        pygame.event.post(pygame.Event(kind, attributes))
        self.frames(seconds=0)

    def texts(self):
        texts = [widget.caption for widget in self.screen.widgets] + [self.app.toast_text]
        for rows in (widget.rows for widget in self.screen.widgets if isinstance(widget, ListBox)):
            texts += [text for row in rows for text in (row.text, row.detail)]
        return [text for text in texts if text]

    def sees(self, fragment):
        return any(fragment in text for text in self.texts())

    def find(self, text, kind=Button):
        found = [w for w in self.screen.widgets if isinstance(w, kind) and w.caption == text]
        assert found, f"no {kind.__name__} {text!r} among {self.texts()}"
        return found[-1]

    def pixel(self, target):
        """The middle of the control or list row with this text, scrolled into view. A pixel is itself."""
        if not isinstance(target, str):
            return round(target[0]), round(target[1])
        for widget in reversed(self.screen.widgets):
            if widget.solid and widget.caption == target:
                return widget.box.pixels(self.app.scale).center
            if isinstance(widget, ListBox) and any(row.text == target for row in widget.rows):
                for turn in [len(widget.rows)] + [-1] * len(widget.rows):
                    for row, box in widget.rows_in_view():
                        if row.text == target:
                            return box.pixels(self.app.scale).center
                    self.wheel(widget.box.pixels(self.app.scale).center, turn)
        raise AssertionError(f"no control {target!r} among {self.texts()}")

    def move(self, target):
        (x, y), (old_x, old_y) = self.pixel(target), self.app.pointer
        pygame.mouse.set_pos(x, y)
        pygame.event.clear(pygame.MOUSEMOTION)
        self.post(pygame.MOUSEMOTION, pos=(x, y), rel=(x - old_x, y - old_y), buttons=tuple(self.held))

    def mouse_down(self, button=1):
        self.held[button - 1] = 1
        self.post(pygame.MOUSEBUTTONDOWN, pos=self.app.pointer, button=button)

    def mouse_up(self, button=1):
        self.held[button - 1] = 0
        self.post(pygame.MOUSEBUTTONUP, pos=self.app.pointer, button=button)

    def click(self, target, button=1, times=1):
        self.app.time += 1  # Too long after the last click to make a pair with it.
        self.move(target)
        for _ in range(times):
            self.mouse_down(button)
            self.mouse_up(button)

    def drag(self, start, end, button=1):
        self.app.time += 1
        start, end = pygame.Vector2(self.pixel(start)), self.pixel(end)
        self.move(start)
        self.mouse_down(button)
        self.move(start.lerp(end, 0.5))
        self.move(end)
        self.mouse_up(button)

    def wheel(self, target, turns):
        self.move(target)
        self.post(pygame.MOUSEWHEEL, x=0, y=turns, precise_x=0.0, precise_y=float(turns), flipped=False)

    def slide(self, text, value):
        """Click a slider's track where it has this value."""
        slider = self.find(text, Slider)
        self.click((slider.x_of(value) * self.app.scale, slider.track.centery * self.app.scale))

    def key(self, combination, kind):
        *modifiers, name = combination.lower().split("+")
        key = pygame.key.key_code(KEY_NAMES.get(name, name))
        self.post(kind, key=key, mod=sum(MODIFIERS[m] for m in modifiers), unicode="", scancode=0)

    def press(self, combination):
        """Such as "Enter" or "Ctrl+Z"."""
        self.key(combination, pygame.KEYDOWN)
        self.key(combination, pygame.KEYUP)

    def type(self, text):
        for character in text:
            key = ord(character.lower()) if character.isascii() else 0
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, mod=0, unicode=character, scancode=0))
            pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=character))
            pygame.event.post(pygame.Event(pygame.KEYUP, key=key, mod=0, unicode=character, scancode=0))
        self.frames(seconds=0)

    def resize(self, size):
        self.app.window.size = size
        self.frames(2, seconds=0)

    def field(self, x, y):
        """The pixel of a point on the field of the screen in view."""
        return self.screen.view.camera.to_screen((x, y))

    def train(self, seconds):
        """Pause, and let exactly this much game time pass. Flat out, it would depend on the machine."""
        if not self.screen.clock.paused:
            self.click("Pause")
        self.screen.session.run(seconds * 30)
        self.frames()
