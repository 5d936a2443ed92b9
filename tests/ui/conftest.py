import os

import pygame
import pytest

from nero.files.preferences import Preferences
from nero.ui.app import App
from tests.ui.driver import Driver

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"


@pytest.fixture
def driver(tmp_path, monkeypatch):
    """A window with no screen in it yet, and an empty library."""
    monkeypatch.setenv("NERO_HOME", str(tmp_path / "home"))
    app = App(Preferences())
    app.folder = tmp_path
    pygame.event.clear()
    yield Driver(app)
    app.shut_down()
