import pytest

from nero.arena.level import BattleSetup, Level
from nero.errors import NeroError


@pytest.fixture
def scout(driver, training):
    driver.app.library.save_level(Level(name="Pit", size=(50, 40), battle=BattleSetup(seconds=2)))
    driver.follow(("Pause", "Scout…", "chargers", "Pit", "Scout"))
    return training.session.scout


def test_one_click_goes_back_to_the_best_squad_and_undo_returns(driver, training, scout):
    session = training.session
    assert (scout.opponent.name, scout.arena.name) == ("chargers", "Pit")
    driver.train(6)
    driver.slide("Approach enemy", -1)
    driver.train(3)
    best, present = scout.best, session.team()
    driver.click("Back to best")
    assert session.level == best.snapshot.level
    assert session.trainer.trained_seconds == best.snapshot.trained_seconds
    assert all(now is then for now, then in zip(session.team().brains, best.team.brains, strict=True))
    driver.click("Undo")
    assert session.trainer.trained_seconds == present.trained_seconds


def test_go_back_lists_scores_and_sliders(driver, training, scout):
    driver.slide("Hit target", 0.5)
    driver.train(6)
    driver.click("Go back…")
    assert driver.sees("Hit target +50")
    assert driver.sees(f"best squad · wins {scout.best_form.win_rate:.0%}")
    driver.follow(("Cancel", "Charts…", "Close", "Scout…", "Stop scouting"))
    assert training.session.scout is None
    assert not driver.sees("Back to best")


def test_lost_workers_stop_the_scouting_and_not_the_training(driver, training, scout, monkeypatch):
    def fail(*_):
        raise NeroError("A worker was stopped.")

    monkeypatch.setattr("nero.training.scouting._fight", fail)
    driver.train(6)
    assert driver.sees("Scouting has stopped. A worker was stopped.")
    driver.click("OK")
    driver.train(1)
    assert driver.screen is training
