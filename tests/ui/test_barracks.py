import numpy as np
import pygame
import pytest

from nero.files.teams import read_team, write_team
from nero.ui.barracks import BarracksScreen
from nero.ui.squads.builder import SquadBuilder
from nero.ui.training.screen import TrainingScreen


@pytest.fixture
def owls(driver, random_team):
    team = random_team("Owls", brains=6)
    driver.app.library.save_team(team)
    return team


@pytest.fixture
def barracks(driver, owls):
    return driver.open(BarracksScreen(driver.app))


def saved(driver):
    return [entry.name for entry in driver.app.library.teams() if not entry.shipped]


def test_the_skill_card_fills_in_and_a_skill_can_be_watched(driver, barracks):
    driver.until(lambda: barracks.card.done)
    assert len(barracks.card.passed) == 7
    driver.click("Wall")
    driver.frames(3)
    world = barracks.preview.exam.world
    assert world.level.walls
    assert world.tick > 0


def test_rename_duplicate_delete_and_undo(driver, barracks):
    driver.click("Rename")
    driver.type("Hiboux/é")
    driver.press("Enter")
    driver.click("Duplicate")
    assert saved(driver) == ["Hiboux/é", "Hiboux/é 2"]
    driver.press("Delete")
    driver.click("Hiboux/é")
    driver.click("Delete")
    assert saved(driver) == []
    driver.press("Delete")  # A built-in team is chosen now.
    assert driver.screen is barracks
    driver.press("Ctrl+Z")
    driver.click("Undo delete")
    assert saved(driver) == ["Hiboux/é", "Hiboux/é 2"]


def test_export_then_drop_the_file_back(driver, barracks, owls, tmp_path):
    driver.click("Export…")
    driver.press("Enter")
    assert np.array_equal(read_team(tmp_path / "Owls.json").brains[0], owls.brains[0])
    driver.post(pygame.DROPFILE, file=str(tmp_path / "Owls.json"))
    assert saved(driver) == ["Owls", "Owls 2"]
    assert barracks.team.name == "Owls 2"


def test_dropping_something_else_says_why_and_adds_nothing(driver, barracks, tmp_path):
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    driver.post(pygame.DROPFILE, file=str(tmp_path / "photo.png"))
    assert driver.sees("photo.png")
    assert saved(driver) == ["Owls"]


def test_a_damaged_file_shows_its_reason_and_can_be_deleted(driver, owls, home):
    (home / "teams" / "future.json").write_text('{"format": 99}')
    driver.open(BarracksScreen(driver.app))
    driver.click("future")
    assert driver.sees("future.json")
    assert driver.sees("newer")
    driver.click("Delete")
    assert saved(driver) == ["Owls"]


def test_search_narrows_a_long_list_and_typing_fires_no_hotkey(driver, random_team, home):
    (home / "teams").mkdir(parents=True)
    for number in range(40):
        write_team(random_team(f"Pupil {number}", brains=1), home / "teams" / f"{number}.json")
    driver.open(BarracksScreen(driver.app))
    driver.click("Search")
    driver.type("pil 37")
    driver.press("Delete")
    assert not driver.sees("Pupil 12")
    driver.click("Pupil 37")
    assert driver.screen.team.name == "Pupil 37"
    assert len(saved(driver)) == 40


def test_a_team_goes_on_to_training_or_to_battle(driver, barracks):
    driver.click("To battle")
    assert driver.screen.pickers[0].team.name == "Owls"
    driver.press("Esc")
    driver.click("Train on")
    assert isinstance(driver.screen, TrainingScreen)
    assert driver.screen.session.name == "Owls"


def test_a_squad_is_previewed_mixed_and_saved(driver, owls, random_team):
    foxes = random_team("Foxes", seed=1)
    driver.app.library.save_team(foxes)
    driver.open(BarracksScreen(driver.app))
    driver.click("Mix a squad")
    driver.click("Owls")
    driver.click("Brain 4")
    assert np.array_equal(driver.screen.preview.exam.world.networks.genomes[0], owls.brains[3])
    driver.click("Add")
    driver.click("Foxes")
    driver.click("Brain 2", times=2)
    driver.click("Add")
    driver.click("Foxes")  # Now the row in the squad.
    driver.click("Remove")
    driver.press("Ctrl+S")
    driver.type("Mix")
    driver.press("Enter")
    driver.press("Esc")
    squad = driver.app.library.team("Mix")
    assert squad.origins == ("Owls", "Foxes")
    assert np.array_equal(squad.brains[1], foxes.brains[1])
    driver.click("Mix")
    assert driver.sees("1 Owls · 1 Foxes")


def test_an_unsaved_squad_is_discarded_only_on_purpose(driver, barracks):
    driver.click("Mix a squad")
    driver.click("Fill")
    driver.press("Esc")
    driver.click("Cancel")
    assert len(driver.screen.picks) == 20
    driver.press("Esc")
    driver.click("Discard")
    assert saved(driver) == ["Owls"]

    builder = driver.open(SquadBuilder(driver.app))
    driver.click("Add")
    driver.app.close(builder)  # As quitting does.
    assert saved(driver) == ["Owls", "Unfinished squad"]
