"""Saying more with the mouse: zones, cover, brush, flags in order, conditions and goals."""

import pytest

from nero.arena.level import Goal
from nero.ui.training.goal import describe_goal
from tests.ui.test_training_editor import near


def test_the_further_tools_are_out_of_sight_at_first(driver, training):
    assert not driver.sees("Zone")
    driver.click("More")
    assert driver.sees("Zone") and driver.sees("Cover") and driver.sees("Brush")


@pytest.mark.parametrize(("tool", "group"), [("Zone", "zones"), ("Brush", "brush")])
def test_a_disc_is_drawn_moved_resized_and_erased(driver, training, tool, group):
    def disc():
        [thing] = getattr(training.session.level, group)
        return *thing.at, thing.radius

    driver.follow(("More", tool))
    driver.drag(driver.field(120, 30), driver.field(135, 30))
    assert disc() == near(120, 30, 15)
    driver.click("Select")
    driver.drag(driver.field(125, 35), driver.field(125, 55))
    assert disc() == near(120, 50, 15)
    driver.drag(driver.field(105, 50), driver.field(112, 50))
    assert disc() == near(120, 50, 8)
    driver.click("Erase")
    driver.click(driver.field(122, 52))
    assert not getattr(training.session.level, group)


def test_cover_is_drawn_like_a_wall(driver, training):
    driver.follow(("More", "Cover"))
    driver.drag(driver.field(100, 20), driver.field(120, 20))
    driver.press("R")
    [cover] = training.session.level.cover
    assert cover.end[1] > 20 > cover.start[1] and not training.session.level.walls


def test_a_zone_rewards_or_punishes_at_once_and_takes_a_condition(driver, training):
    session = training.session
    driver.follow(("More", "Zone"))
    driver.click(driver.field(120, 30))
    assert session.level.rewards.green_zone == 1
    driver.click("Red")
    assert session.level.rewards.red_zone == -1
    driver.slide("Red zones", -0.5)
    driver.follow(("Always", "When hurt", "Choose"))
    driver.frames(3)
    assert (session.level.rewards.red_zone, session.level.rewards.red_zone_when) == (-0.5, "hurt")
    assert session.undos[-1].text == "red zone when hurt"


def test_flags_are_put_in_order(driver, training):
    driver.click("Flag")
    for x in (100, 130):
        driver.click(driver.field(x, 30))
    driver.follow(("In order", "Earlier"))
    level = training.session.level
    assert level.flags_in_order and level.flags[0].at == near(130, 30)
    assert training.editor.thing == level.flags[0]


def test_any_slider_takes_a_condition(driver, training):
    driver.follow(("Preferred distances and more…", "Conditions…", "Always", "After the flag", "Choose"))
    assert training.session.level.rewards.conditions == {"red_zone": "after_flag"}  # The last button.


def test_a_goal_with_a_zone_a_condition_and_a_stay(driver, training):
    session = training.session
    driver.follow(("Set goal…", "Green", "Always", "After the flag", "Choose", "of red"))
    driver.slide("Stay for", 4)
    assert session.level.goal == Goal("green_zone", when="after_flag", stay=4, keep_out="red", seconds=10)
    words = "Reach the green zone after the flag and stay 4 s, keep out of red within 10 s"
    assert describe_goal(session.level) == words
    driver.click("Nothing")
    assert session.level.goal == Goal(keep_out="red", seconds=10)
