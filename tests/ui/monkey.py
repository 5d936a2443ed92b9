"""A seeded monkey that plays every screen of the game with random input."""

import random
import threading
from collections import Counter
from dataclasses import replace

import pygame

from nero.files.library import team_entry
from nero.files.preferences import Preferences
from nero.ui.app import App
from nero.ui.kit.buttons import Button
from nero.ui.kit.widgets import Control, TextEntry, now
from nero.ui.menu import MainMenu
from tests.ui.driver import Driver
from tests.ui.fence import fenced
from tests.ui.routes import ROUTES

KEYS = "enter esc tab space delete backspace up down left right home end f1 ctrl+z ctrl+y ctrl+s ctrl+a"
TEXTS = ["Owls", "é ü", "<b>", "CON", "a/b", "..", " ", "-1", "1e999", "nan", "if {", "x" * 70]
# These have no width, or no glyph.
UNSEEN = ["\u200c", "\u200e", "\u200b", "\u202a", "\ufeff", "\xad", "\u0301", "\ufe0f", "\x1b", "\U000e0001"]
TEXTS += [*UNSEEN, "\u200d" * 3, "\u200cOwls\u200b", "軍\U0001f916"]
SIZES = [(1024, 640), (1280, 720), (1100, 900), (1600, 640)]
VISIT = 60  # Gestures before the monkey is put at the end of the next route.


class Monkey(Driver):
    def __init__(self, app, other_player, seed):
        super().__init__(app)
        self.other_player, self.random = other_player, random.Random(seed)
        self.events = Counter()  # Input events, by the screen that received them.
        self.teams = 0

    def post(self, kind, **attributes):
        """One frame follows each gesture, because drawing costs far more than the events do."""
        self.events[type(self.screen).__name__] += 1
        pygame.event.post(pygame.Event(kind, attributes))

    def move(self, target):
        place = self.pixel(target)
        moved = pygame.Vector2(place) - self.app.pointer
        self.app.pointer = place
        self.post(pygame.MOUSEMOTION, pos=place, rel=tuple(moved), buttons=tuple(self.held))
        pygame.mouse.set_pos(place)

    def somewhere(self):
        """Mostly on a control, since most of a window is not one."""
        kind = self.random.choice([Button, Button, object, None])
        widgets = [w for w in self.screen.widgets if kind and isinstance(w, kind) and w.solid]
        box = (self.random.choice(widgets).box if widgets else self.app.area).pixels(self.app.scale)
        return self.random.uniform(box.left, box.right), self.random.uniform(box.top, box.bottom)

    def gesture(self):
        pick = self.random.choice
        gestures = [
            (50, lambda: self.click(self.somewhere(), pick([1] * 9 + [3]), pick([1] * 5 + [2]))),
            (18, lambda: self.drag(self.somewhere(), self.somewhere(), pick([1, 1, 1, 2, 3]))),
            (12, lambda: self.press(pick(KEYS.split()))),
            (8, lambda: self.press(pick("abcdefghijklmnopqrstuvwxyz0123456789."))),
            (6, lambda: self.wheel(self.somewhere(), pick([-5, -1, 1, 5]))),
            (5, lambda: self.post(pygame.TEXTINPUT, text=pick(TEXTS))),
            (1, lambda: self.resize(pick(SIZES))),
        ]
        weights, actions = zip(*gestures, strict=True)
        self.random.choices(actions, weights)[0]()
        self.frames()

    def visit(self, route, gestures):
        app, menu = self.app, self.app.screens[0]
        Driver(app).follow(route)
        for _ in range(gestures):
            for widget in self.screen.widgets:
                assert not isinstance(widget, Control | TextEntry) or now(widget.tip), widget.caption
            self.gesture()
            self.other_player.play(self.random)
            self.check_teams()
            if route and self.screen is menu:
                break
        if self.screen is not menu:
            app.close(app.screens[1])
        for thread in threading.enumerate():
            if thread.name.startswith(("progress", "loading")):
                thread.join()
        self.check_teams()

    def check_teams(self):
        """Renaming, replacing, deleting and restoring all keep the count of shelf and trash."""
        library = self.app.library
        saved = library.describe(library.home / "teams", team_entry)
        assert not [entry.problem for entry in saved if entry.problem]
        count = len(saved) + len(library.describe(library.home / "trash", team_entry))
        assert count >= self.teams, "a team was lost"
        self.teams = count


def play(folder, seed, gestures=VISIT):
    """Take every route once. The result counts the events that each screen received."""
    folder = folder.resolve()
    random.seed(seed)
    with fenced(folder) as other_player:
        app = App(Preferences())
        app.folder = folder / "files"
        app.folder.mkdir()
        pygame.event.clear()
        for name in ("Larks", "Wrens", "\u200c"):
            app.library.save_team(replace(app.library.team("rookies"), name=name))
        monkey = Monkey(app, other_player, seed)
        try:
            monkey.open(MainMenu(app))
            monkey.check_teams()
            for route in ROUTES:
                monkey.visit(route, gestures)
        finally:
            app.shut_down()
    return monkey.events
