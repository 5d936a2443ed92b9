"""Watching and steering evolution in the window."""

import math
from unittest.mock import Mock

import numpy as np
import pygame
import pytest
from msgspec.structs import replace

from nero.scoring.exam import examine
from nero.training.checkpoints import MAX_CHECKPOINTS
from nero.training.trainer import Trainer
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Label, Panel, Paragraph, now
from nero.ui.loading import LoadingScreen
from nero.ui.menu import MainMenu
from nero.ui.training.session import UNDO_DEPTH


def brains(trainer):
    return [genome.tolist() for genome in trainer.population.genomes]


def test_one_click_from_the_start_sets_fifty_robots_learning(driver):
    loading = driver.open(LoadingScreen(driver.app))
    loading._thread.join()
    driver.frames()
    assert isinstance(driver.screen, MainMenu)
    driver.frames(3)
    assert driver.screen.backdrop.match.world.tick == 3
    driver.click("Train a new team")
    driver.frames(5)
    trainer = driver.screen.session.trainer
    assert (trainer.world.tick, trainer.population_size) == (5, 50)
    assert driver.sees("Reach the enemy")


def test_the_team_learns_and_follows_a_flipped_slider(driver, training):
    trainer = training.session.trainer
    driver.train(240)
    assert examine(trainer.team(""), trainer.level).passed >= 45
    assert driver.sees(f"{trainer.passing} / 50")
    driver.slide("Approach enemy", -1)
    driver.train(120)
    assert examine(trainer.team(""), trainer.level).passed <= 15
    assert trainer.history.samples[-1].components[0] < 0  # On the whole they now run away.


def test_neither_speed_nor_looking_changes_the_result(driver, training):
    trainer = training.session.trainer
    driver.click("Inspect the best")
    for speed in ("1×", "4×", "16×", "64×", "Max"):
        driver.click(speed)
        driver.frames(3)
    driver.click("Step")
    headless = Trainer(trainer.level, seed=1)
    headless.run(trainer.world.tick)
    assert trainer.births > 0
    assert brains(trainer) == brains(headless)


def test_a_paused_game_stands_still_and_each_step_is_one_tick(driver, training):
    world = training.session.trainer.world
    driver.press("Space")
    driver.frames(3)
    assert world.tick == 0
    for number, speed in enumerate(("1×", "64×", "Max"), 1):
        driver.click(speed)
        driver.click("Step")
        driver.frames(3)
        driver.press("N")
        driver.frames(3)
        assert world.tick == 2 * number


@pytest.mark.parametrize(
    "route",
    [
        ("Train a new team",),
        ("Battle", "Go"),
        ("Battle", "Go", "Skip to result", "Replay"),
        ("Campaign", "Play", "Go"),
    ],
)
def test_a_paused_window_sleeps_until_there_is_input(driver, monkeypatch, route):
    def sleeps_in_three_frames():
        wait.reset_mock()
        for _ in range(3):
            driver.app.next_frame()
        return wait.call_count

    monkeypatch.setattr(pygame.event, "wait", wait := Mock(return_value=pygame.Event(pygame.NOEVENT)))
    monkeypatch.setattr(driver.app, "_clock", Mock(tick=lambda rate: 1000 / rate))
    driver.open(MainMenu(driver.app))
    driver.follow(route)
    driver.frames(seconds=1)
    assert sleeps_in_three_frames() == 0
    driver.click("Pause")
    driver.frames(seconds=1)
    assert sleeps_in_three_frames() == 3
    driver.move((5, 5))
    assert sleeps_in_three_frames() == 0


def test_what_a_long_sitting_remembers_is_bounded(driver, training):
    session = training.session
    for number in range(3 * UNDO_DEPTH):
        session.edit(replace(session.level, lifetime=5 + number % 2))
        session.advice_draft.insert("x")
        session.run(1)
    assert len(session.checkpoints.kept) == MAX_CHECKPOINTS
    for steps, undo in ((session.undos, session.undo), (session.redos, session.redo)):
        assert len(steps) == UNDO_DEPTH
        while steps:
            undo()
    assert len(session.advice_draft._undos) < 3 * UNDO_DEPTH


def test_the_bar_and_the_chart_agree_after_an_edit_while_paused(driver, training, monkeypatch):
    def chart_figure():
        written = []
        with monkeypatch.context() as patch:
            patch.setattr(Painter, "text", lambda painter, box, text, *_, **__: written.append(text))
            driver.frames(seconds=1)
        return next(text for text in written if text.endswith("%"))

    driver.train(60)
    assert chart_figure() == f"{training.session.trainer.pass_rate:.0%}" != "0%"
    driver.slide("Lifetime", 30)
    assert driver.sees("0 / 50")
    assert chart_figure() == "0%"


def test_a_toast_stays_with_its_screen(driver, training):
    driver.click("Milestone")
    driver.click("Charts…")
    driver.click("Close")
    assert driver.sees("kept aside")
    driver.click("To battle")
    assert not driver.sees("kept aside")


def test_a_toast_hides_neither_a_hint_nor_a_dialog(driver, training):
    def last_panel():
        return [widget.box for widget in driver.screen.widgets if isinstance(widget, Panel)][-1]

    usual = training.toast_bottom
    driver.slide("Approach flag", 1)
    assert training.toast_bottom < last_panel().top < usual
    driver.click("Undo")
    assert training.toast_bottom == usual
    driver.click("Set goal…")
    assert driver.screen.toast_bottom < last_panel().top


def test_a_clicked_robot_is_inspected_and_followed(driver, training):
    driver.train(3)
    driver.click(training.view.pixels[7])
    assert training.editor.robot == 7
    driver.move((1120, 165))
    assert training.tip_at_pointer().startswith("enemy_")
    driver.click("Follow")
    driver.wheel(training.view.camera.viewport.center, 10)  # Close enough that no edge of the field shows.
    driver.click("1×")
    driver.frames(3)
    assert math.dist(training.view.pixels[7], training.view.camera.viewport.center) < 1
    driver.press("Esc")
    assert (training.editor.robot, training.view.followed) == (None, None)


@pytest.mark.parametrize(("tool", "replaced"), [("Smite", 1), ("Converge", 49), ("Milestone", 0)])
def test_each_tool_acts_and_is_undone(driver, training, tool, replaced):
    trainer = training.session.trainer
    driver.train(10)
    driver.click("Inspect the best")
    assert trainer.report(training.editor.robot).rank == 1
    before = list(trainer.population.genomes)
    driver.click(tool)
    assert (
        sum(old is not new for old, new in zip(before, trainer.population.genomes, strict=True)) == replaced
    )
    assert bool(trainer.milestones) == (tool == "Milestone")
    driver.press("Ctrl+Z")
    assert (brains(trainer), trainer.milestones) == ([genome.tolist() for genome in before], ())


def test_going_back_to_before_a_spoiling_drill(driver, training):
    trainer = training.session.trainer
    driver.train(20)
    good = brains(trainer)
    driver.slide("Approach enemy", -1)
    driver.train(20)
    spoiled = brains(trainer)
    driver.click("Go back…")
    driver.click(next(text for text in driver.texts() if "before approach enemy -100" in text))
    driver.press("Enter")
    assert (brains(trainer), trainer.level.rewards.approach_enemy) == (good, 1)
    driver.press("Ctrl+Z")
    assert brains(trainer) == spoiled != good


def test_the_player_drives_a_rover_and_fires(driver, training):
    driver.click("Drive")
    robot, trainer = training.driving.robot, training.session.trainer
    start = trainer.frame().figures[robot]["x"]
    driver.key("W", pygame.KEYDOWN)
    driver.key("Space", pygame.KEYDOWN)
    driver.frames(30)
    rover = trainer.frame().figures[robot]
    assert rover["x"] < start - 3
    assert rover["shot_age"] < 30
    driver.press("Esc")
    assert training.driving is None
    assert driver.screen is training


def test_undoing_the_driven_rover_ends_the_drive(driver, training):
    driver.click("Drive")
    driver.press("Ctrl+Z")
    assert training.driving is None


def test_the_charts_are_saved_as_a_picture(driver, training, tmp_path):
    driver.train(10)
    driver.click("Charts…")
    driver.click("Save as picture…")
    driver.type("progress")
    driver.press("Enter")
    picture = pygame.surfarray.array3d(pygame.image.load(tmp_path / "progress.png"))
    assert len(np.unique(picture[::8, ::8].reshape(-1, 3), axis=0)) > 20


@pytest.mark.parametrize("size", [(1024, 640), (1280, 1024), (3840, 2160)])
def test_controls_fit_never_overlap_and_have_tooltips(driver, training, size):
    def check():
        painter, widgets = driver.app.painter, driver.screen.widgets
        controls = [widget for widget in widgets if hasattr(widget, "process_event")]
        for control in controls:
            assert now(control.tip)
            assert driver.app.area.contains(control.box)
            assert len(control.box.collidelistall([other.box for other in controls])) == 1, control.caption
            assert painter.text_width(control.caption, getattr(control, "_size", 13)) <= control.box.w - 4, (
                control.caption
            )
        for widget in widgets:
            if isinstance(widget, Label):
                assert painter.text_width(widget.caption, *widget._style[:2]) <= widget.box.w + 2, (
                    widget.caption
                )
            if isinstance(widget, Paragraph):
                assert (
                    painter.paragraph_height(widget.caption, widget.box.w, widget._style[1]) <= widget.box.h
                )

    driver.resize(size)
    for button in ("Set goal…", "Preferred distances and more…", "Menu", "Inspect the best"):
        check()
        driver.click(button)
        check()
        driver.press("Esc")
    driver.click("Rover")
    driver.click(driver.field(120, 30))
    check()


def test_the_team_goes_to_battle_and_training_waits(driver, training):
    driver.frames(2)
    driver.click("To battle")
    assert driver.screen.pickers[0].team.name == training.session.name
    driver.click("Go")
    driver.frames(5)
    driver.press("Esc")
    driver.press("Esc")
    assert (driver.screen, training.session.trainer.world.tick) == (training, 2)


def test_a_double_click_on_the_menu_does_not_reach_the_next_screen(driver):
    driver.open(MainMenu(driver.app))
    driver.click("Train a new team", times=2)
    assert not driver.screen.session.undos
    assert not any(getattr(widget, "is_focused", False) for widget in driver.screen.widgets)
