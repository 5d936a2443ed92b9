import math

import pygame
import pytest

from nero.arena.level import BattleSetup, Level
from nero.ui.battle.result import ResultDialog
from nero.ui.battle.screen import BattleScreen
from nero.ui.battle.setup import BattleSetupScreen
from nero.ui.menu import MainMenu


@pytest.fixture
def setup(driver):
    """The set-up screen, with a small arena chosen so that battles are short."""
    driver.app.library.save_level(Level(name="Pit", size=(50, 40), battle=BattleSetup(seconds=3)))
    screen = driver.open(BattleSetupScreen(driver.app))
    driver.click("Pit")
    return screen


def test_two_clicks_from_the_menu_start_a_battle_with_the_newest_team(driver, random_team):
    driver.app.library.save_team(random_team("Owls"))
    driver.open(MainMenu(driver.app))
    driver.click("Battle")
    driver.click("Go")
    driver.frames(5)
    assert driver.screen.match.world.tick > 0
    assert driver.screen.series.teams[0].name == "Owls"
    assert driver.screen.series.teams[1].trained_seconds > 0


def test_a_battle_pauses_steps_speeds_up_and_ends_in_a_report(driver, setup):
    driver.click("Go")
    battle = driver.screen
    driver.click("Pause")
    driver.frames(3)
    driver.click("Step")
    assert battle.match.world.tick == 1
    assert not battle.animated
    driver.click("16×")
    driver.until(lambda: isinstance(driver.screen, ResultDialog))
    winner = battle.match.result.winner
    assert driver.sees("A draw" if winner is None else f"Victory for {battle.series.teams[winner].name}")
    driver.click("See the field")
    driver.click("Show result")
    assert battle.series.played == 1
    driver.click("Fight again")
    assert battle.match.world.tick == 0
    driver.press("Enter")
    driver.click("Leave")
    assert driver.screen is setup


def test_a_series_swaps_starts_but_not_colours_and_keeps_the_score(driver, setup):
    driver.click("5")
    driver.click("Go")
    battle = driver.screen

    def blue_x():
        figures = battle.display.frame.figures
        return figures["x"][figures["side"] == 0].mean()

    assert blue_x() < 25
    driver.click("Skip to result")
    driver.click("Next round")
    assert blue_x() > 25
    assert battle.match.squads[1].name == setup.pickers[0].team.name
    assert driver.sees("Round 2 of 5 · {} – {}".format(*battle.series.wins))
    driver.click("Skip to result")
    driver.click("Skip the rest")
    assert battle.series.over
    assert driver.sees("The best of 5 ends {} – {}".format(*battle.series.wins))


def test_the_player_drives_and_fires_and_takes_over_when_destroyed(driver):
    driver.open(BattleSetupScreen(driver.app))
    driver.click("Drive")
    driver.click("Go")
    battle = driver.screen
    first, robots = battle.driven, battle.match.world.robots
    driver.frames(2)
    assert battle.match.world.tick == 0
    assert driver.sees("Move to start")
    heading = robots["heading"][first]
    driver.key("a", pygame.KEYDOWN)
    driver.key("space", pygame.KEYDOWN)
    driver.frames(10)
    assert not battle.clock.paused
    assert 0.3 < (robots["heading"][first] - heading) % math.tau < 1.5
    assert robots["shots_fired"][first] > 0
    robots["health"][first] = 0
    driver.frames(2)
    assert battle.driven in set(range(20)) - {first}
    driver.press("C")
    assert battle.driven is None


def test_a_mix_of_teams_goes_to_battle_unsaved(driver, setup, random_team):
    driver.app.library.save_team(random_team("Owls", brains=8))
    driver.app.library.save_team(random_team("Foxes", brains=20))
    driver.click("Mix a squad…")  # The opponent's.
    driver.click("Owls")
    driver.click("Best 5")
    driver.click("Foxes")
    driver.click("Fill")
    driver.click("Use squad")
    assert driver.sees("5 Owls · 15 Foxes")
    driver.click("Go")
    driver.click("Skip to result")
    platoons = driver.app.screens[-2].series.platoons[1]
    assert {name: tally.robots for name, tally in platoons.items()} == {"Owls": 5, "Foxes": 15}
    assert [entry.name for entry in driver.app.library.teams() if not entry.shipped] == ["Foxes", "Owls"]


def test_the_team_in_training_fights_without_being_saved(driver, random_team):
    team = random_team("<b>Fresh")
    driver.open(BattleSetupScreen(driver.app, team))
    driver.press("Enter")
    assert driver.screen.series.teams[0] is team


def test_a_damaged_team_is_refused_with_its_reason_and_the_choice_stands(driver, home):
    (home / "teams").mkdir(parents=True)
    (home / "teams" / "broken.json").write_text("{")
    setup = driver.open(BattleSetupScreen(driver.app))
    before = setup.pickers[1].team
    driver.click("broken")
    assert driver.sees("broken.json")
    driver.press("Enter")
    driver.click("Go")
    assert isinstance(driver.screen, BattleScreen)
    assert driver.screen.series.teams[1] is before


def test_the_camera_closes_in_until_the_player_takes_it(driver, setup):
    driver.click("Go")
    driver.click("Pause")
    view = driver.screen.display.view
    robots = driver.screen.match.world.robots
    robots["active"][1:20] = robots["active"][21:] = False
    robots[["x", "y", "teleported"]][20] = robots["x"][0] + 4, robots["y"][0], True
    driver.click("Step")
    driver.frames(30)
    assert view.camera.zoom > 1.3
    assert view.camera.viewport.collidepoint(view.pixels[0])
    driver.click(view.pixels[0])
    assert view.followed == 0
    driver.press("F")
    driver.frames(2)
    assert (view.camera.zoom, view.followed) == (1, None)
