"""A seeded monkey that plays the whole game with random input, inside one folder and off the network."""

import os
import random
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from unittest.mock import Mock, patch

import pygame

from nero.errors import NeroError
from nero.files.library import team_entry
from nero.files.preferences import Preferences
from nero.ui.app import App
from nero.ui.kit.buttons import Button
from nero.ui.kit.file_dialog import PickFile
from nero.ui.menu import ENTRIES, MainMenu
from tests.ui.driver import Driver

KEYS = "enter esc tab space delete backspace up down left right home end f1 ctrl+z ctrl+y ctrl+s ctrl+a"
TEXTS = ["Owls", "é ü", "<b>", "CON", "a/b", "..", " ", "-1", "1e999", "nan", "if {", "x" * 70]
SIZES = [(1024, 640), (1280, 720), (1100, 900), (1600, 640)]
VISIT = 120  # Gestures before the monkey starts again from the menu's next entry.


@contextmanager
def fenced(folder):
    """File dialogs stay in `folder`; nothing listens, connects, opens a browser or starts a process."""
    enter, accept = PickFile._enter, PickFile._accept

    def check(path):
        if not any(path.resolve().is_relative_to(folder / part) for part in ("files", "home/tournaments")):
            raise NeroError("That is outside the monkey's folder.")

    def enter_inside(dialog, path):
        check(path)
        enter(dialog, path)

    def accept_inside(dialog):
        check(dialog.app.folder / os.path.expanduser(dialog._name.strip()))  # noqa: PTH111 (never raises)
        accept(dialog)

    def offline(*_, **__):
        raise NeroError("The monkey has no network.")

    with ExitStack() as stack:
        for stand_in in (
            patch.dict(os.environ, NERO_HOME=str(folder / "home")),
            patch.multiple(PickFile, _enter=enter_inside, _accept=accept_inside),
            patch.multiple(
                "nero.ui.lan.lobby", Host=offline, Guest=offline, own_addresses=lambda: ["127.0.0.1"]
            ),
            patch("webbrowser.open", Mock()),
            patch("nero.workers.cores", lambda: 1),
        ):
            stack.enter_context(stand_in)
        yield


class Monkey(Driver):
    def __init__(self, app, seed):
        super().__init__(app)
        self.random = random.Random(seed)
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

    def visit(self, action, gestures):
        menu = self.app.screens[0]
        for _ in range(gestures):
            if self.screen is menu:
                with self.app.reporting_errors():
                    action(self.app)
                self.frames()
            self.gesture()
            self.check_teams()
        if self.screen is not menu:
            self.app.close(self.app.screens[1])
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
    """Visit every entry of the menu once. The result counts the events that each screen received."""
    folder = folder.resolve()
    with fenced(folder):
        app = App(Preferences())
        app.folder = folder / "files"
        app.folder.mkdir()
        pygame.event.clear()
        for name in ("Larks", "Wrens"):
            app.library.save_team(replace(app.library.team("rookies"), name=name))
        monkey = Monkey(app, seed)
        try:
            monkey.open(MainMenu(app))
            monkey.check_teams()
            for _, _, action in ENTRIES:
                if action is not App.quit:
                    monkey.visit(action, gestures)
        finally:
            app.shut_down()
    return monkey.events
