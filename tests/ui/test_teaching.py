import pygame
import pytest

from nero.evolution.genome import FIRST_ADVICE
from nero.teaching.demonstration.files import RECORDINGS
from nero.ui.training.screen import TrainingScreen


@pytest.fixture
def training(driver):
    return driver.open(TrainingScreen(driver.app, seed=1))


def advised_brains(training):
    return sum(
        (genome["target"] >= FIRST_ADVICE).any() for genome in training.session.trainer.population.genomes
    )


def test_a_mistyped_rule_is_marked_mended_given_and_undone(driver, training):
    driver.click("Advise")
    driver.click("approach")
    driver.type("if on_targit > 0 then output fire 1")
    assert driver.sees('Line 5: unknown name "on_targit"; did you mean "on_target"?')
    driver.press("Ctrl+Enter")
    assert advised_brains(training) == 0
    for key in ("Home", "Ctrl+Right", "Ctrl+Right"):
        driver.press(key)
    driver.resize((1024, 640))
    driver.click("on_target")
    assert driver.sees("Ready")
    driver.click("Give advice")
    assert advised_brains(training) == 25
    driver.click("Inspect the best")
    driver.frames(2)
    driver.press("Ctrl+Z")
    assert advised_brains(training) == 0
    driver.click("Advise")
    driver.click("Start over from it")
    assert advised_brains(training) == 50


def test_the_rule_box_edits_like_any_other(driver, training):
    draft = training.session.advice_draft
    driver.click("Advise")
    driver.type("  one\0\u200b two")
    for key in (
        "Enter",
        "Up",
        "End",
        "Ctrl+Backspace",
        "Shift+Home",
        "Ctrl+X",
        "Down",
        "Ctrl+V",
        "Backspace",
    ):
        driver.press(key)
    assert draft.text == "\n  one \u200b  "
    driver.press("Ctrl+A")
    driver.press("Delete")
    assert draft.text == ""
    driver.press("Ctrl+Z")
    pygame.scrap.put_text("x" * 20_000)
    driver.press("Ctrl+V")
    assert driver.sees("limited to 10,000") and draft.text == "\n  one \u200b  "


def drive(driver, frames):
    driver.key("W", pygame.KEYDOWN)
    driver.frames(frames)
    driver.key("W", pygame.KEYUP)


def test_showing_saves_a_recording_and_teaches_it(driver, training):
    trainer = training.session.trainer
    driver.click("Show")
    driver.frames(5)
    assert driver.sees("0.0 s recorded")
    drive(driver, 15)
    assert driver.sees("0.5 s recorded") and trainer.seconds == 0
    driver.press("Esc")
    assert driver.sees("Drop the recording?")
    for key in ("Esc", "Enter", "Enter"):
        driver.press(key)
    assert driver.screen is training and trainer.tutor.recordings == ("Seek",)
    driver.frames(4)
    assert driver.sees("Teaching robot 3 of 50")
    driver.slide("Imitation", 0.3)
    assert trainer.tutor.imitation == 0.3
    driver.click("Stop")
    assert trainer.tutor is None

    driver.click("Show")
    driver.click("Seek")
    driver.click("Teach the team")
    assert trainer.tutor.recordings == ("Seek",)
    driver.click("Show")
    driver.click("Delete")
    driver.press("Enter")
    assert all(entry.shipped for entry in driver.app.library.entries(RECORDINGS))
