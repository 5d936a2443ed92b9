"""Changing the drill with the mouse and keys, while evolution runs."""

import random

import pytest

from nero.arena.level import Goal, Variation
from nero.ui.kit.slider import Slider
from nero.ui.training.drill import SIGNED
from tests.ui.routes import press


def near(*point):
    return pytest.approx(point, abs=0.4)


@pytest.mark.parametrize("tool", ["Wall", "Flag", "Target", "Turret", "Rover", "Rival"])
def test_each_object_is_placed_dragged_deleted_and_brought_back(driver, training, tool):
    session, first = training.session, training.session.level
    group = {"Wall": "walls", "Flag": "flags"}.get(tool, "enemies")

    def place():
        newest = getattr(session.level, group)[-1]
        return (newest.start[0], newest.start[1] + 12) if tool == "Wall" else newest.at

    driver.click(tool)
    driver.click(driver.field(110, 30))
    assert place() == near(110, 30)
    driver.frames(3)
    driver.click("Select")
    driver.drag(driver.field(110, 30), driver.field(130, 50))
    assert place() == near(130, 50)
    driver.frames(3)
    driver.press("Delete")
    assert session.level == first
    driver.press("Ctrl+Z")
    assert place() == near(130, 50)
    driver.click("Undo")  # The whole drag is one step.
    assert place() == near(110, 30)
    driver.press("Ctrl+Y")
    driver.click("Erase")
    driver.click(driver.field(130, 50))
    driver.frames(3)
    assert session.level == first
    assert session.trainer.world.tick == 9


def test_a_wall_is_drawn_stretched_and_turned(driver, training):
    driver.click("Wall")
    driver.drag(driver.field(100, 20), driver.field(120, 20))
    driver.press("Esc")
    driver.drag(driver.field(120, 20), driver.field(140, 20))
    [wall] = training.session.level.walls
    assert (*wall.start, *wall.end) == near(100, 20, 140, 20)
    x, y = driver.field(120, 20)
    driver.drag((x, y - 38), (x - 60, y))
    [wall] = training.session.level.walls
    assert (*wall.start, *wall.end) == pytest.approx((120, 0, 120, 40), abs=1)


def test_things_dragged_off_the_field_stay_on_it(driver, training):
    driver.drag(driver.field(80, 60), (1279, 0))
    assert training.session.level.enemies[0].at == (160, 120)
    driver.click("Factory")
    driver.drag(driver.field(60, 30), (0, 719))
    assert training.session.level.factory == (0, 0)
    driver.frames(5)


def test_a_turret_is_aimed_and_given_a_kind(driver, training):
    driver.click("Turret")
    driver.drag(driver.field(120, 30), driver.field(120, 70))
    driver.press("R")
    driver.click("Tracking")
    driver.click("Unarmed")
    turret = training.session.level.enemies[-1]
    assert (turret.heading, turret.sweep, turret.armed) == (pytest.approx(105, abs=1), "tracking", False)


def test_a_rover_gets_a_path_and_a_route(driver, training):
    session = training.session
    driver.click("Rover")
    driver.click(driver.field(120, 20))
    driver.click("Clear path")
    driver.click("Add stops")
    for stop in ((140, 20), (140, 60), (100, 90)):
        driver.click(driver.field(*stop))
    driver.drag(driver.field(100, 90), driver.field(100, 100))
    driver.click("Erase")
    driver.click(driver.field(140, 60))
    assert list(session.level.enemies[-1].path) == [near(140, 20), near(100, 100)]
    driver.click("Circle")
    driver.slide("Speed", 7)
    assert (session.level.enemies[-1].route, session.level.enemies[-1].speed) == ("circle", 7)


def test_rivals_come_from_the_chosen_teams(driver, training):
    driver.click("Rival")
    driver.click(driver.field(130, 60))
    driver.click("chargers")
    driver.click("rookies")
    driver.click("chargers")  # The last team cannot be dropped.
    driver.slide("Robots", 8)
    assert training.session.level.enemies[-1].teams == ("chargers",)
    assert len(training.session.trainer.frame().figures) == 50 + 1 + 8


def test_the_goal_takes_every_condition_and_can_be_removed(driver, training):
    driver.click("Set goal…")
    driver.click("Nothing")
    assert training.session.level.goal is None
    driver.click("A flag")
    settings = {"Within": 8, "Keep away": 20, "Hits to score": 2, "Hits allowed": 0, "Time limit": 15}
    for text, value in settings.items():
        driver.slide(text, value)
    driver.press("Enter")
    assert training.session.level.goal == Goal("flag", 8, keep_away=20, hits=2, max_hits_taken=0, seconds=15)
    assert driver.sees("Reach the flag, keep 20 away, score 2 hits, take no hits in 15 s")


def test_what_the_sliders_show_is_in_force(driver, training):
    names = ("Approach enemy", "Hit target", "Avoid fire", "Approach flag", "Stick together", "Hold position")
    values = (-1, -0.5, 0.25, 0.5, 0.75, 1)
    for text, value in zip(names, values, strict=True):
        driver.slide(text, value)
    driver.slide("Lifetime", 20)
    driver.click("Preferred distances and more…")
    driver.slide("From the enemy", 30)
    driver.slide("Don't spin", 0.4)
    driver.click("Done")
    driver.train(2)
    trainer = training.session.trainer
    assert trainer.history.samples[-1].sliders[:7] == (*values, 0.4)
    assert (trainer.world.level.lifetime, trainer.world.level.rewards.enemy_distance) == (20, 30)


def test_the_sliders_stay_in_force_through_any_order_of_actions(driver, training):
    dice = random.Random(0)

    def new_team():
        driver.follow(("Menu", "New team", "Don't save"))

    actions = [
        lambda: driver.slide(dice.choice(SIGNED).label, dice.choice((-1, 0, 0.5))),
        lambda: driver.slide("Lifetime", dice.choice((5, 20))),
        lambda: driver.press("Ctrl+Z"),
        lambda: driver.press("Ctrl+Y"),
        lambda: driver.follow(("Go back…", "Go back")),
        lambda: driver.follow(("Load level…", dice.choice(("Dodge", "Wall")), "Load", press("Enter"))),
        new_team,
    ]
    driver.train(1)
    for action in dice.sample(3 * actions, 3 * len(actions)):
        action()
        shown = tuple(driver.find(component.label, Slider).value() for component in SIGNED)
        lifetime = driver.find("Lifetime", Slider).value()
        driver.train(1)
        trainer = training.session.trainer
        assert trainer.history.samples[-1].sliders[: len(SIGNED)] == shown
        assert trainer.world.level.lifetime == lifetime


def test_a_hint_comes_and_goes(driver, training):
    driver.slide("Approach flag", 1)
    assert driver.sees("there is no flag")
    driver.click("Flag")
    driver.click(driver.field(100, 100))
    assert not driver.sees("there is no flag")


def test_editing_a_varied_layout_fixes_it_as_it_stands(driver, training):
    session = training.session
    driver.click("Preferred distances and more…")
    driver.click("Random walls")
    driver.click("Done")
    assert session.level.vary == Variation(places=True, walls=3)
    shown = session.layout
    driver.click("Factory")
    driver.click(driver.field(80, 100))
    assert (session.level.vary, session.level.walls) == (None, shown.walls)


def test_undo_in_the_middle_of_a_drag_ends_it(driver, training):
    first = training.session.level
    driver.click("Turret")
    driver.move(driver.field(120, 30))
    driver.mouse_down()
    driver.press("Ctrl+Z")
    driver.move(driver.field(130, 40))
    driver.mouse_up()
    assert training.session.level == first
