"""Saving, loading and recovering work in the window."""

import csv

import pygame
import pytest
from msgspec.structs import replace

from nero.arena.level import Enemy, Level
from nero.files.autosave import abandoned
from nero.files.teams import write_team
from nero.training.plan import read_plan
from nero.ui.kit.widgets import Label
from nero.ui.menu import MainMenu
from nero.ui.recovery import offer_autosave
from nero.ui.training.screen import TrainingScreen
from nero.ui.training.session import AUTOSAVE_INTERVAL


def brains(team):
    return sorted(genome[["source", "target"]].tolist() for genome in team.brains)


def save_as(driver, name, button="Save"):
    driver.click(button)
    driver.type(name)
    driver.press("Enter")


@pytest.mark.parametrize("name", ["Night Owls", "<b>é/CON 1"])
def test_a_team_is_saved_loaded_and_trained_on(driver, training, name):
    driver.slide("Hit target", 0.5)
    driver.train(10)
    saved = training.session.team()
    save_as(driver, name)
    driver.press("Esc")
    assert isinstance(driver.screen, MainMenu)
    driver.click("Train a saved team")
    driver.click(name, times=2)
    session = driver.screen.session
    assert (session.name, session.level, brains(session.team())) == (name, saved.level, brains(saved))
    driver.train(10)
    assert session.trainer.births > 0
    assert session.trainer.trained_seconds >= saved.trained_seconds + 9.9


def test_overwriting_asks_first_and_a_shipped_name_is_refused(driver, training, random_team):
    library = driver.app.library
    library.save_team(random_team("Mine"))
    save_as(driver, "rookies")
    assert driver.sees("comes with the game")
    driver.type("Mine")
    driver.press("Enter")
    driver.click("Cancel")
    assert len(library.team("Mine").brains) == 3
    driver.press("Enter")
    driver.click("Replace")
    assert len(library.team("Mine").brains) == 50
    assert driver.screen is training


def test_a_level_is_saved_and_loaded(driver, training):
    driver.click("Wall")
    driver.click(driver.field(55, 60))
    driver.press("Esc")
    driver.press("Esc")
    walls = training.session.level.walls
    save_as(driver, "Detour", "Save level…")
    for name, expected in (("Sandbox", ()), ("Detour", walls)):
        driver.click("Load level…")
        driver.click(name)
        driver.press("Enter")
        driver.click("Use the level's")
        assert (training.session.level.name, training.session.level.walls) == (name, expected)


@pytest.mark.parametrize("choice", ["Keep mine", "Use the level's", "Cancel"])
def test_a_loaded_level_replaces_the_sliders_only_if_the_player_says_so(driver, training, choice):
    driver.slide("Hold position", -0.5)
    before, dodge = training.session.level, driver.app.library.level("dodge")
    driver.follow(("Load level…", "Dodge", "Load"))
    assert {"Hold position", "-50", "Avoid fire"} <= set(driver.texts())
    driver.click(choice)
    kept = replace(dodge, rewards=before.rewards)
    assert training.session.level == {"Keep mine": kept, "Use the level's": dodge, "Cancel": before}[choice]


@pytest.mark.parametrize(
    ("button", "file", "content"),
    [
        ("Load team…", "teams/bad.json", '{"format": 1, "na'),
        ("Load level…", "levels/bad.toml", "format = 99"),
    ],
)
def test_a_bad_file_gets_a_message_and_changes_nothing(driver, training, home, button, file, content):
    path, session = home / file, training.session
    path.parent.mkdir(parents=True)
    path.write_text(content)
    driver.click("Menu")
    driver.click(button)
    driver.click("bad", times=2)
    assert driver.sees(path.name)
    driver.press("Enter")
    assert (driver.screen.session, session.level.name, path.read_text()) == (session, "Seek", content)


def test_training_waits_for_a_missing_rival_and_the_drill_stays_whole(driver, random_team):
    level = Level(enemies=(Enemy("rival", (90, 60), teams=("deleted", "rookies")), Enemy("target", (60, 60))))
    session = driver.open(TrainingScreen(driver.app, random_team("Orphans", level=level))).session
    driver.frames(5)
    assert driver.sees('Training waits: this drill\'s rivals come from "deleted",')
    assert (session.trainer.seconds, session.team().level, session.team().sparring) == (0, level, {})
    driver.follow(("Show", "OK"))
    driver.click(driver.screen.view.pixels[session.trainer.world.robots_of(0)[0]])
    assert "missing" in driver.texts()
    driver.click("deleted")
    driver.frames(5)
    assert session.trainer.seconds > 0
    assert not driver.sees("Training waits")
    driver.press("Ctrl+Z")
    assert driver.sees("Training waits")


def test_every_built_in_team_goes_on_in_its_whole_last_drill(driver):
    for entry in driver.app.library.teams():
        team = driver.app.library.team(entry.path)
        session = driver.open(TrainingScreen(driver.app, team)).session
        assert (session.level, session.missing) == (team.level, []), entry.name
        session.forget_changes()
        driver.screen.close()


def test_a_new_team_keeps_the_drills_sparring_partners(driver, random_team):
    level = Level(enemies=(Enemy("rival", (90, 60), teams=("elders", "self")),))
    team = random_team(level=level, sparring={"elders": random_team().brains})
    screen = driver.open(TrainingScreen(driver.app, team))
    driver.follow(("Menu", "New team"))
    assert (screen.session.name != team.name, screen.session.missing) == (True, [])
    assert list(screen.session.team().sparring) == ["elders"]


@pytest.mark.parametrize("since", ["a moment", "a long while", "an edit"])
def test_leaving_after_a_save_asks_only_if_there_is_something_to_lose(driver, training, since):
    driver.frames(2)
    save_as(driver, "Kept")
    if since == "an edit":
        driver.slide("Hit target", 1)
    driver.app.time += AUTOSAVE_INTERVAL * (since == "a long while")
    driver.frames(30)
    driver.press("Esc")
    assert driver.sees("not saved") == (training in driver.app.screens) == (since != "a moment")


def test_leaving_asks_about_unsaved_training(driver, training):
    driver.frames(2)
    driver.press("Esc")
    driver.press("Esc")
    assert driver.screen is training
    driver.press("Esc")
    driver.click("Save")
    driver.type("Kept")
    driver.press("Enter")
    assert isinstance(driver.screen, MainMenu)
    assert len(driver.app.library.team("Kept").brains) == 50
    driver.click("Train a new team")
    driver.frames(2)
    driver.press("Esc")
    driver.click("Don't save")
    assert isinstance(driver.screen, MainMenu)
    assert not abandoned(driver.app.library)


def test_training_is_autosaved_as_it_goes(driver, training):
    driver.frames(seconds=AUTOSAVE_INTERVAL)
    driver.until(training.session.autosave.path.exists)
    assert driver.app.library.team(training.session.autosave.path).name == training.session.name


@pytest.mark.parametrize("answer", ["Train on", "Keep for later"])
def test_closing_the_window_keeps_the_team_for_the_next_start(driver, training, answer):
    app = driver.app
    driver.train(5)
    team = training.session.team()
    driver.post(pygame.QUIT)
    assert not app.running
    training.close()
    offer_autosave(app)
    assert driver.sees(team.name)
    driver.click(answer)
    kept = driver.screen.session.team() if answer == "Train on" else app.library.team(team.name)
    assert brains(kept) == brains(team)
    assert not abandoned(app.library)


def test_a_sitting_becomes_a_log_and_a_plan_that_can_be_watched(driver, training, tmp_path):
    driver.train(3)
    driver.slide("Hit target", 1)
    driver.train(3)
    driver.click("Menu")
    save_as(driver, "log", "Export log…")
    driver.click("Menu")
    save_as(driver, "lesson", "Save as plan…")
    with (tmp_path / "log.csv").open(encoding="utf-8-sig") as log:
        assert "hit target +100" in [row["changes"] for row in csv.DictReader(log)]
    assert len(read_plan(tmp_path / "lesson.toml").stages) == 2

    for text in ("Menu", "Watch a plan…", "From a file…", "lesson.toml", "Open", "Don't save"):
        driver.click(text)
    assert driver.sees("Stage 1 of 2")
    assert training.session.level.rewards.hit_target == 0
    driver.click("Max")
    driver.until(lambda: training.session.plan is None)
    assert training.session.level.rewards.hit_target == 1


def test_a_change_takes_over_from_a_plan(driver, training):
    for text in ("Menu", "Watch a plan…", "rookies", "Watch"):
        driver.click(text)
    assert training.session.plan
    driver.slide("Hold position", 0.5)
    assert training.session.plan is None


def test_a_team_dropped_on_the_menu_is_imported(driver, random_team, tmp_path):
    write_team(random_team("Visitors"), tmp_path / "visitors.json")
    driver.open(MainMenu(driver.app))
    driver.post(pygame.DROPFILE, file=str(tmp_path / "visitors.json"))
    assert len(driver.app.library.team("Visitors").brains) == 3


@pytest.mark.parametrize(("brains", "robots"), [(500, 500), (1100, 1000)])
def test_a_large_team_takes_the_field_and_loses_no_brain(driver, random_team, brains, robots):
    team = random_team("Horde", brains)
    screen = driver.open(TrainingScreen(driver.app, team))
    assert screen.session.trainer.world.crew_size == robots
    room = driver.find(f"0 / {brains}", Label).box.w
    assert driver.app.painter.text_width(f"{brains} / {brains}", bold=True) <= room
    driver.press("Ctrl+S")
    driver.press("Enter")
    saved = driver.app.library.team("Horde")
    assert [brain.tolist() for brain in saved.brains] == [brain.tolist() for brain in team.brains]


def test_a_file_that_cannot_be_written_in_the_background_gets_a_message(driver, training, tmp_path):
    (tmp_path / "plain").touch()
    driver.follow(("Menu", "Export log…"))
    driver.type("plain/log")
    driver.press("Enter")
    assert driver.sees("cannot be saved")
