"""No screen leaves anything behind that changes the next visit."""

import random

from nero.files.library import Library
from nero.ui.menu import MainMenu
from nero.ui.training.screen import TrainingScreen
from tests.ui.fence import fenced
from tests.ui.routes import ROUTES, load


def test_every_route_shows_the_second_time_what_it_showed_the_first(driver, tmp_path, monkeypatch):
    """Each gets an empty library, since what is saved is meant to last. Work on other threads is left out."""
    app = driver.app
    driver.open(MainMenu(app))
    monkeypatch.setattr("secrets.randbelow", lambda limit: 1)
    monkeypatch.setattr("time.strftime", lambda *_: "noon")  # A minute may pass between the visits.
    routes = [route for route in ROUTES if route and not {load, "Start", "Host", "Join"} & set(route)]

    def visit(route, home):
        random.seed(1)
        app.library, app.toast_text = Library(home), ""
        driver.follow(route)
        seen = [(w.caption, getattr(w, "is_selected", None)) for w in driver.screen.widgets], driver.texts()
        app.close(app.screens[1])
        return seen

    with fenced(tmp_path):
        first = [visit(route, tmp_path / f".first {n}") for n, route in enumerate(routes)]
        for n, route in reversed(list(enumerate(routes))):
            assert visit(route, tmp_path / f".second {n}") == first[n]


def test_a_seed_trains_alike_whatever_was_done_before(driver):
    driver.open(MainMenu(driver.app))

    def train_and_fight():
        training = driver.open(TrainingScreen(driver.app, seed=1))
        driver.train(12)
        robots = training.session.trainer.world.robots
        seen = training.session.level, {name: robots[name].tobytes() for name in robots.dtype.names}
        driver.slide("Approach enemy", -1)
        driver.follow(("Milestone", "To battle", "Go", "Skip to result"))
        driver.app.close(training)
        return seen

    assert train_and_fight() == train_and_fight()
