"""An assignment from the student's drop of its file to the teacher's gradebook, by input events."""

import pygame
import pytest
from msgspec.structs import replace

from nero.classroom.audit import breaches
from nero.files.teams import read_team, write_team
from nero.training.rerun import Rerun
from nero.ui.menu import MainMenu
from nero.ui.tournament.gradebook import GradebookScreen
from nero.workers import Pool

ASSIGNMENT = """format = 1
name = "Task"
brief = "Reach the target."
minutes = 0.5
seeds = 1
exams = ["seek"]
levels = ["range"]
opponents = ["rookies"]
arena = { name = "Pit", size = [60, 40], battle = { seconds = 2 } }
hidden = { exams = ["dodge"] }
"""


def drop(driver, path):
    driver.post(pygame.DROPFILE, file=str(path))


def test_a_student_works_within_the_terms_and_the_teacher_marks_it(driver, tmp_path, random_team):
    (tmp_path / "task.toml").write_text(ASSIGNMENT)
    (tmp_path / "class").mkdir()
    driver.open(MainMenu(driver.app))
    drop(driver, tmp_path / "task.toml")
    assert driver.sees("Reach the target.")
    driver.click("Start")
    session = driver.screen.session
    driver.frames(30)
    assert session.trainer.seconds == 0 and not session.assignment.hidden_exams
    assert not any(driver.find(tool).is_enabled for tool in ("Wall", "Advise", "Milestone"))
    driver.train(10)
    driver.follow(("Levels…", "Seek", "Load", "Use the level's", "Menu", "Leave", "Go on"))
    driver.train(60)
    assert driver.screen.session.trainer.trained_seconds == 30 and driver.sees("The budget is spent")
    driver.click("Mark me now")
    assert driver.screen.marks[0].mean > 50 and not driver.sees("Dodge")
    driver.app.folder = tmp_path / "class"
    driver.click("Hand in")
    driver.type("Ann")
    driver.follow(("Next", "Save", "Menu", "Leave"))
    assert len(read_team(tmp_path / "class" / "Ann - Task.json").history.runs) == 2
    assert "Dodge" not in (driver.app.library.home / "assignments" / "Task.toml").read_text()

    write_team(random_team("Typed"), tmp_path / "class" / "Bo.json")
    driver.click("Mark hand-ins…")
    drop(driver, tmp_path / "class")
    driver.follow(("Run again", "Start"))
    driver.wait(lambda: isinstance(driver.screen, GradebookScreen))
    assert driver.sees("Nothing to report. Training again by its history gives exactly")
    driver.click("Bo")
    assert driver.sees("It has no history")
    assert (driver.app.library.home / "tournaments" / "class on Pit" / "hand-backs" / "Ann").is_dir()


def test_the_barracks_shows_a_history_and_runs_it_again(driver):
    driver.open(MainMenu(driver.app))
    driver.click("Train a new team")
    driver.train(2)
    driver.screen.session.save("Mine", False)
    driver.follow(("Menu", "Main menu", "Barracks", "Mine", "History"))
    assert driver.sees("Drilled in Seek")
    driver.click("Run again")
    driver.wait(lambda: driver.sees("exactly these brains"))


def test_sparring_and_a_chassis_stay_within_the_terms_and_can_be_run_again(driver, tmp_path, monkeypatch):
    monkeypatch.setattr("nero.ui.sparring.spells.open_pool", lambda: Pool(1))
    text = ASSIGNMENT.replace("Reach the target.", "A long one. " * 300) + 'allows = ["sparring", "chassis"]'
    (tmp_path / "task.toml").write_text(text)
    driver.open(MainMenu(driver.app))
    drop(driver, tmp_path / "task.toml")
    driver.follow(("Start", "Menu", "New team…", "Manoeuvres", "Start"))
    assert driver.sees("does not allow the choice of manoeuvres")
    driver.follow(("OK", "Menu", "New team…", "Scout", "Start", "1×", "Brief"))
    session = driver.app.screens[-2].session
    before = session.trainer.seconds
    driver.frames(30)
    assert session.trainer.seconds == before
    driver.follow(("OK", "Spar…", "Spar"))
    driver.wait(lambda: driver.sees("Too little training time"))
    driver.click("Done")
    driver.train(60)
    team = session.team()
    assert team.trained_seconds == pytest.approx(30) and team.builds[0].chassis == "scout"
    assert not breaches(team, session.assignment)
    assert "sparring" in breaches(team, replace(session.assignment, allows=("chassis",)))[0]
    assert Rerun(team, driver.app.library, session.assignment.teams).finish().outcome == "confirmed"
