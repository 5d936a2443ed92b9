import pytest

from nero.arena.level import BattleSetup, Level
from nero.arena.provenance import fingerprint
from nero.errors import NeroError
from nero.files.autosave import abandoned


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


@pytest.fixture
def past_best(driver, training, scout):
    """The best squad is a trained one, which the team has left behind."""
    session = training.session
    session.stop_scouting()
    driver.train(2)
    session.checkpoints.pin(best := session.checkpoints.present())
    session.act("converging", lambda: session.trainer.converge(7))
    driver.frames()
    return fingerprint(best.team.brains)


def saved(library):
    return {e.name: fingerprint(library.team(e.path).brains) for e in library.teams() if not e.shipped}


def test_saving_on_the_way_out_keeps_the_best_squad_too(driver, training, past_best):
    name, present = training.session.name, fingerprint(training.session.team().brains)
    driver.press("Esc")
    assert driver.sees("Save also keeps the best squad")
    driver.follow(("Save", "Save"))
    assert saved(driver.app.library) == {name: present, f"{name} at best": past_best}
    assert not abandoned(driver.app.library)


def test_the_best_squad_outlasts_a_crash_and_quitting(driver, training, past_best):
    library = driver.app.library
    files = (library.home / "autosave").glob
    driver.until(
        lambda: past_best in [fingerprint(library.team(path).brains) for path in files("[!.]*.json")]
    )
    driver.app.close(training)
    assert list(saved(library).values()) == [past_best]


@pytest.mark.parametrize("steps", [("Don't save",), ("Save", "Save")])
def test_a_best_squad_that_is_given_up_or_is_the_team_adds_no_file(driver, training, past_best, steps):
    if "Save" in steps:
        training.session.go_back(training.session.checkpoints.pinned)
    driver.press("Esc")
    driver.follow(steps)
    assert list(saved(driver.app.library).values()) == [past_best] * ("Save" in steps)
    assert not abandoned(driver.app.library)
