"""Territory orders, replays, network battles and tournaments, played by input events."""

import errno
import os
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from nero.arena.level import BattleSetup, Level
from nero.battle.lan.guest import Guest
from nero.battle.lan.host import LOOPBACK, Host
from nero.battle.match import Match, Result
from nero.battle.replay import read_replay, record
from nero.battle.report import Series
from nero.files.teams import write_team
from nero.ui.battle.result import ResultDialog
from nero.ui.battle.screen import BattleScreen
from nero.ui.battle.setup import BattleSetupScreen
from nero.ui.kit.widgets import TextEntry
from nero.ui.lan.screen import NetworkBattleScreen
from nero.ui.menu import MainMenu
from nero.ui.replay.screen import ReplayScreen
from nero.ui.replay.seek_bar import SeekBar
from nero.ui.tournament.results import ResultsScreen

PIT = Level(name="Pit", size=(50, 40), battle=BattleSetup(seconds=3))


@pytest.fixture
def menu(driver):
    driver.app.library.save_level(PIT)
    return driver.open(MainMenu(driver.app))


@pytest.fixture
def viewer(driver):
    team = driver.app.library.team("chargers")
    match = Match((team, team), Level(size=(100, 40), battle=BattleSetup(seconds=8)))
    match.world.robots["health"] = 1
    replay = record(match)
    match.finish()
    return driver.open(ReplayScreen(driver.app, replay))


def test_both_players_order_their_platoons_on_either_side(driver, random_team):
    teams = random_team("Mix", 2, origins=("Scouts", "Guards")), random_team("Foes")
    level = driver.app.library.level("outposts")
    battle = driver.open(BattleScreen(driver.app, Series(teams, level, 3, 0), "two players"))
    for blue_first, orange in ((0, 2), (1, 0)):
        camera = battle.display.view.camera
        driver.click(camera.to_screen((83, 62)))  # Near enough to point B.
        driver.click("Platoon 1: Scouts")
        driver.click(camera.to_screen((20, 110)))
        for _ in "ABC":
            driver.press("O")
        driver.frames(2)
        targets = battle.match.territory.holdings().targets
        assert tuple(targets[blue_first]) == level.control_points[1]
        assert targets[blue_first + 1] == pytest.approx((20, 110), abs=0.5)
        assert tuple(targets[orange]) == tuple(battle.display.holdings.targets[2]) == level.control_points[2]
        assert driver.sees("Platoon 2: Guards")
        assert driver.sees("Target: C")
        driver.press("Enter")
        driver.press("Enter")


def test_any_arena_can_be_fought_for_territory(driver):
    driver.open(BattleSetupScreen(driver.app))
    driver.click("Territory")
    driver.click("Go")
    assert driver.screen.match.level.control_points == ((50, 90), (80, 60), (110, 30))


def test_a_battle_is_saved_and_found_again(driver, menu, tmp_path):
    for step in ("Battle", "Pit", "Go"):
        driver.click(step)
    match = driver.screen.match
    for step in ("Skip to result", "Replay", "Save", "Export file…"):
        driver.click(step)
    driver.type("shared")
    driver.press("Enter")
    assert read_replay(tmp_path / "shared.replay").result == match.result
    for step in ("Back", "Leave", "Back", "Replays", "Watch"):
        driver.click(step)
    assert driver.screen.replay.result == match.result


def test_the_viewer_seeks_steps_slows_and_stops(driver, viewer):
    driver.click("¼×")
    driver.frames(8)
    assert viewer.position == pytest.approx(2)
    driver.click("Pause")
    bar = driver.find("Time line", SeekBar)
    driver.drag(bar.track.midleft, (bar.x_of(50), bar.track.centery))
    for key in "..,":
        driver.press(key)
    assert viewer.display.frame.tick == 51
    viewer.seek(0)
    driver.click("Next kill")
    assert viewer.tick == next(kill.tick for kill in viewer.replay.kills() if kill.tick > 30) - 30
    driver.click("4×")
    driver.click("Play")
    driver.until(lambda: not viewer.animated)
    assert driver.sees(viewer.replay.verdict())


def test_a_clip_is_exported_in_true_time(driver, viewer, tmp_path):
    for step in ("Export GIF…", "3 s", "Export…"):
        driver.click(step)
    driver.type("clip")
    driver.press("Enter")
    driver.wait(lambda: driver.screen is viewer)
    with Image.open(tmp_path / "clip.gif") as gif:
        delays = [gif.seek(index) or gif.info["duration"] for index in range(gif.n_frames)]
    assert len(delays) == 46
    assert sum(delays) == pytest.approx(3067, abs=10)


def test_a_clip_has_the_colours_that_the_player_saw(driver, viewer, tmp_path):
    def colour_at_the_left(swapped):
        screen = driver.open(ReplayScreen(driver.app, viewer.replay, swapped=swapped))
        driver.follow(("Export GIF…", "3 s", "Export…"))
        driver.type(str(swapped))
        driver.press("Enter")
        driver.wait(lambda: driver.screen is screen)
        with Image.open(tmp_path / f"{swapped}.gif") as gif:
            red, _, blue = np.array(gif.convert("RGB"), int)[40:, :320].T
        return "blue" if (blue - red > 100).sum() > (red - blue > 100).sum() else "orange"

    del viewer.replay.rows[5:]
    assert [colour_at_the_left(swapped) for swapped in (False, True)] == ["blue", "orange"]


def test_hosting_a_battle_that_the_guest_abandons(driver, menu, random_team):
    for step in ("Network battle", "Pit", LOOPBACK):
        driver.click(step)
    assert driver.screen.listen == LOOPBACK
    driver.click("Host")
    host = driver.screen.seat
    assert driver.sees(host.code.text)
    with closing(Guest(random_team("Visitors"), host.address, host.code.text)):
        driver.wait(lambda: driver.sees("Visitors has joined"))
        driver.click("Go")
        driver.frames(3)
        for robot, shown in ((20, False), (0, True)):  # The guest's brains stay the guest's secret.
            driver.click(driver.screen.display.view.pixels[robot])
            assert (driver.screen.display.view.selected, driver.sees("BRAIN")) == (robot, shown)
            driver.press("F")
    driver.wait(lambda: driver.sees("The guest has left. The battle goes on"))
    driver.click("OK")
    driver.click("16×")
    driver.until(lambda: isinstance(driver.screen, ResultDialog))
    assert not driver.sees("Fight again")
    driver.click("Leave")
    with closing(Guest(random_team(), host.address, host.code.text)) as late:
        driver.wait(lambda: "No game answers" in late.notice)


def test_joining_with_a_wrong_code_and_then_the_right_one(driver, menu, random_team):
    with closing(Host(random_team("Locals"), driver.app.library.level("outposts"), LOOPBACK, 0)) as host:
        driver.click("Network battle")
        for text in (host.address, host.code.text[:-1]):
            driver.press("Tab")
            driver.type(text)
        driver.press("Enter")
        driver.wait(lambda: driver.sees("The join code is wrong."))
        driver.click("Leave")
        driver.click(driver.find("Join code", TextEntry).box.center)
        driver.type(host.code.text[-1])
        driver.press("Enter")
        driver.wait(lambda: driver.sees("You face Locals on Outposts") and host.opponent)
        host.start()
        driver.wait(lambda: isinstance(driver.screen, NetworkBattleScreen))
        assert driver.screen.display.names[1] == "Locals"
        driver.press("E")
        driver.wait(lambda: host.run(0) or host.match.territory.holdings().targets[1].tolist() == [50, 95])
        host.run(10_000)
        driver.wait(lambda: isinstance(driver.screen, ResultDialog))
        host.start()
        driver.wait(lambda: isinstance(driver.screen, NetworkBattleScreen))
        assert not driver.screen.display.swapped
    driver.wait(lambda: driver.sees("The host has left."))


def test_a_folder_plays_a_tournament_and_a_match_is_watched(driver, menu, tmp_path, random_team):
    for seed, name in enumerate(("Anna", "<b>Ben", "Cleo")):
        write_team(random_team(name, seed=seed), tmp_path / "class" / f"{seed}.json")
    (tmp_path / "class" / "essay.txt").write_text("Not a team")
    for step in ("Tournament", "A folder…", "class", "Use this folder", "Cleo", "Pit", "2", "Start"):
        driver.click(step)
    driver.wait(lambda: isinstance(driver.screen, ResultsScreen))
    assert driver.sees("<b>Ben")
    assert driver.sees("essay.txt")
    assert not driver.sees("Cleo")
    assert (driver.app.library.home / "tournaments" / "class on Pit" / "results.html").is_file()
    driver.follow(("Back", "Open results…", "class on Pit", "Use this folder", "Watch"))
    assert set(driver.screen.display.names) == {"Anna", "<b>Ben"}


def test_a_match_that_goes_differently_is_marked_beside_its_recorded_result(driver, viewer):
    assert not driver.sees("Fought again")
    viewer.replay.recorded = Result(None, (3, 3), 60)
    driver.open(ReplayScreen(driver.app, viewer.replay))
    assert driver.sees("Fought again")
    assert driver.sees("after 2.0 s: A draw, 3 robots to 3.")


def test_a_private_library_gives_tournaments_a_message(driver, menu, monkeypatch):
    def stat(path, real=os.stat, **options):
        if "tournaments" in Path(str(path)).parts:
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, **options)

    monkeypatch.setattr(os, "stat", stat)
    driver.follow(("Tournament", "Open results…", "Cancel", "Start"))
    driver.wait(lambda: driver.sees("Permission denied"))
