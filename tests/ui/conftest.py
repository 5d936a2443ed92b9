import pygame
import pytest

from nero.files.preferences import Preferences
from nero.ui.app import App
from nero.ui.menu import MainMenu
from nero.ui.training.screen import TrainingScreen
from nero.workers import Pool
from tests.ui.driver import Driver


@pytest.fixture
def driver(tmp_path, home, monkeypatch):
    """A window with no screen in it yet, and an empty library."""
    monkeypatch.setattr("nero.ui.pool.Pool", lambda background: Pool(1))
    app = App(Preferences())
    app.folder = tmp_path
    pygame.event.clear()
    yield Driver(app)
    app.shut_down()


@pytest.fixture
def training(driver):
    """The training screen over the main menu, in the first level."""
    driver.open(MainMenu(driver.app))
    return driver.open(TrainingScreen(driver.app, seed=1))
