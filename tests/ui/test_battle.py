import math

import pygame
import pytest

from nero.arena.level import BattleSetup, Level
from nero.battle.replay import read_replay
from nero.battle.report import Series
from nero.ui.battle.result import ResultDialog
from nero.ui.battle.screen import BattleScreen
from nero.ui.battle.setup import BattleSetupScreen
from nero.ui.field import art
from nero.ui.kit import theme
from nero.ui.menu import MainMenu
from nero.ui.replay.shelf import replay_rows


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


def test_the_set_up_remembers_its_choices_unless_they_are_gone(driver, setup):
    driver.follow(("snipers", "5", "Drive"))
    driver.slide("Stalemate ring", 7)
    driver.click("Back")
    again = driver.open(BattleSetupScreen(driver.app))
    assert (again.pickers[1].team.name, again.rounds, again.role) == ("snipers", 5, "drive")
    assert again.arenas.level == setup.arenas.level
    assert again.arenas.level.battle.ring_seconds == 7
    driver.click("Back")
    driver.app.library.trash(driver.app.library.home / "levels" / "Pit.toml")
    assert driver.open(BattleSetupScreen(driver.app)).arenas.level.name == "Open"


def test_a_clicked_robot_shows_its_own_brain_until_esc(driver, setup):
    driver.follow(("3", "Go", "Skip to result", "Next round", "Pause", "Step"))
    battle = driver.screen
    driver.click(battle.display.view.pixels[23])  # Blue has the second side in this round.
    assert driver.sees("BLUE ROBOT 4")
    assert driver.sees(f"{battle.series.teams[0].brains[3]['enabled'].sum()} links")
    driver.press("Esc")
    assert driver.screen is battle
    assert not driver.sees("BRAIN")


def test_a_driver_sees_their_own_figures_and_orders_only_blue(driver, setup):
    driver.follow(("Territory", "Drive", "Go"))
    battle = driver.screen
    assert len(battle.display.orders.platoons) == 1
    driver.key("space", pygame.KEYDOWN)
    driver.frames(20)
    shots = battle.match.world.robots["shots_fired"][battle.driven]
    driver.click("Skip to result")
    assert battle.own.shots == shots > 0
    assert driver.screen._table(0)[-1] == ("You, driving", battle.own)


def test_recent_battles_are_kept_within_a_bound_and_saved_ones_stay(driver, setup, monkeypatch):
    monkeypatch.setattr("nero.ui.replay.shelf.MAX_RECENT", 2)
    driver.follow(("Go", "Skip to result", "Replay", "Save", "Back"))
    for _ in range(3):
        driver.follow(("Fight again", "Skip to result"))
    rows = replay_rows(driver.app.library)
    assert [row.detail.split()[0] for row in rows] == ["recent", "recent", "saved"]
    assert read_replay(rows[0].value).result == driver.app.screens[-2].match.result


def test_the_ring_and_its_countdown_are_drawn(driver, random_team):
    idle = random_team(brains=1)
    idle.brains[0]["weight"] = 0
    level = Level(battle=BattleSetup(ring_seconds=7))
    battle = driver.open(BattleScreen(driver.app, Series((idle, idle), level, 1, 0)))
    driver.follow(("Pause", "Fit field"))

    def pixels(colour, ticks):
        battle.match.run(ticks)
        driver.frames()
        field = driver.app.surface.subsurface(battle.display.view.camera.viewport)
        return pygame.mask.from_threshold(field, colour, (9, 9, 9)).count()

    def flag_in_the_middle():
        middle = pygame.Rect(0, 0, 120, 120).move_to(center=battle.display.view.camera.to_screen((80, 60)))
        return (
            pygame.mask.from_threshold(driver.app.surface.subsurface(middle), art.FLAG, (9, 9, 9)).count() > 0
        )

    assert pixels(theme.WARNING, 1) < 20 < 200 < pixels(theme.WARNING, 90)
    assert not flag_in_the_middle()
    assert pixels(theme.BAD, 0) < 20 < 1000 < pixels(theme.BAD, 400)
    assert flag_in_the_middle()
