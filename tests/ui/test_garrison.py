from nero.files.autosave import abandoned
from nero.garrison.board import CELLS
from nero.training.rerun import Rerun
from nero.ui.barracks import BarracksScreen
from nero.ui.garrison.screen import GarrisonScreen
from nero.ui.recovery import offer_autosave


def test_a_new_team_trains_and_is_saved_among_the_garrisons(driver):
    driver.open(GarrisonScreen(driver.app))
    screen, library = driver.screen, driver.app.library
    driver.until(lambda: screen.sitting.trainer.readings)
    driver.click("Save")
    driver.press("Enter")
    assert [entry.name for entry in library.garrisons()] == ["Guards", "legion"]
    assert "Guards" not in [entry.name for entry in library.teams()]
    driver.press("Esc")
    assert screen not in driver.app.screens


def test_unsaved_training_is_asked_about_and_recovered(driver):
    screen = driver.open(GarrisonScreen(driver.app))
    driver.frames(2)
    driver.press("Esc")
    assert driver.sees("not saved")
    driver.app.close(screen)
    offer_autosave(driver.app)
    driver.click("Train on")
    assert driver.screen.sitting.name == "Guards"
    assert driver.screen.sitting.unsaved


def test_a_robot_goes_where_it_is_sent_and_games_follow_one_another(driver):
    screen = driver.open(GarrisonScreen(driver.app, driver.app.library.team("legion")))
    sitting = screen.sitting
    driver.click("Pause")
    robots = sitting.game["robots"].tolist()
    post = min(
        (cell for cell in CELLS.tolist() if cell not in robots), key=lambda cell: abs(cell - robots[0])
    )
    driver.click(screen.board.pixel_of(robots[0]))
    driver.click(screen.board.pixel_of(post))
    assert sitting.posts == {0: post}
    driver.click("Step")
    assert sitting.game["turn"] == 1
    while not sitting.over:
        sitting.next_turn()
    assert sitting.game["robots"][0] == post
    assert 0 < sitting.last_result < 100
    sitting.next_turn()
    assert (sitting.game["turn"], sitting.posts) == (0, {})


def test_the_barracks_rename_delete_and_open_a_garrison_team(driver):
    library = driver.app.library
    barracks = driver.open(BarracksScreen(driver.app))
    barracks.teams.select(library.garrisons()[0].path)
    driver.follow(("Duplicate", "Rename"))
    driver.screen.answer = "Watch"
    driver.press("Enter")
    assert [entry.name for entry in library.garrisons()] == ["Watch", "legion"]
    driver.click("Play Garrison")
    assert driver.screen.sitting.name == "Watch"
    driver.press("Esc")
    driver.click("Mix a squad")
    assert all(entry.rules != "garrison" for entry in driver.screen.teams.entries)
    driver.press("Esc")
    driver.click("Delete")
    assert [entry.name for entry in library.garrisons()] == ["legion"]


def test_checking_a_garrison_team_says_why_it_cannot(driver):
    verdict = Rerun(driver.app.library.team("legion"), driver.app.library).finish()
    assert verdict == ("unchecked", "It cannot be trained again: training in Garrison keeps no journal.")


def test_unsaved_training_can_be_saved_on_the_way_out(driver):
    screen = driver.open(GarrisonScreen(driver.app))
    driver.frames(2)
    driver.press("Esc")
    driver.follow(("Save", "Save"))
    assert screen not in driver.app.screens
    assert [entry.name for entry in driver.app.library.garrisons()] == ["Guards", "legion"]
    assert not abandoned(driver.app.library)
