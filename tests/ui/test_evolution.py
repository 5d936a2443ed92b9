from nero.evolution.settings import PAPER, SECTIONS, declarations
from nero.ui.kit.widgets import TextEntry


def open_dialog(driver):
    driver.click("Menu")
    driver.click("Evolution…")


def enter(driver, name, text):
    (entry,) = (
        w for w in driver.screen.widgets if isinstance(w, TextEntry) and w.tip.startswith(meaning(name))
    )
    driver.click(entry.box.pixels(driver.app.scale).center)
    driver.press("Ctrl+A")
    driver.type(text)


def meaning(name):
    return next(setting.meaning for setting in declarations() if setting.name == name)


def test_every_setting_is_shown_whole(driver, training):
    open_dialog(driver)
    shown = set()
    for section in SECTIONS.values():
        driver.click(section)
        shown.update(driver.texts())
    assert all({setting.name, setting.meaning} <= shown for setting in declarations())
    assert [s.name for s in declarations() if driver.app.painter.text_width(s.meaning, 12) > 344] == []


def test_applying_changes_the_method_and_a_setting_and_a_new_team_keeps_them(driver, training):
    trainer = training.session.trainer
    open_dialog(driver)
    driver.click("ESP")
    driver.click("Mutation")
    enter(driver, "add_node", "7")
    assert driver.sees("add_node must be a number from 0 to 1")
    driver.click("Apply")
    assert driver.screen is not training and trainer.settings.method == "rtneat"
    enter(driver, "add_node", ".25")
    driver.click("Apply")
    assert driver.screen is training and training.session.trainer is trainer
    assert (trainer.settings.method, trainer.settings.add_node) == ("esp", 0.25)
    driver.click("Menu")
    driver.click("New team")
    assert training.session.trainer is not trainer and training.session.trainer.settings == trainer.settings


def test_spare_brains_need_a_new_team(driver, training):
    open_dialog(driver)
    driver.click("As in the paper")
    enter(driver, "spare_brains", "10")
    assert driver.sees("Only a new team")
    driver.click("New team")
    trainer = training.session.trainer
    assert trainer.population_size == 60 and trainer.settings.weight_power == PAPER.weight_power


def test_a_new_team_has_the_chosen_number_of_robots_and_so_has_the_next(driver, training):
    driver.follow(("Menu", "Evolution…", "200"))
    assert not driver.find("Apply").is_enabled
    driver.follow(("New team", "Menu", "New team"))
    assert driver.sees("0 / 200")
