import pytest

from nero.arena.level import BattleSetup, Level
from nero.files.teams import read_team
from nero.ui.sparring.screen import SparringScreen
from nero.ui.training.session import AUTOSAVE_INTERVAL, Session


@pytest.fixture
def sparring(driver, training):
    """Against two opponents, in an arena where battles are short."""
    driver.app.library.save_level(Level(name="Pit", size=(50, 40), battle=BattleSetup(seconds=2)))
    driver.follow(("Spar…", "Itself", "Pit", "Open", "100", "Spar"))
    assert isinstance(driver.screen, SparringScreen)
    return driver.screen


def links(team):
    return [brain.tolist() for brain in team.brains]


def test_it_fights_its_allowance_charges_the_time_and_can_be_undone(driver, training, sparring):
    session, spells = training.session, sparring.spells
    before = session.team()
    assert (len(spells.spell.terms.against), len(spells.spell.terms.arenas)) == (2, 1)
    driver.until(lambda: not spells.running)
    driver.frames(3)
    assert spells.fought == len(spells.spell.battles) == sum(form.battles for form in spells.bins) == 100
    assert driver.sees("Kept squad: ")
    kept = session.team()
    driver.click("Done")
    driver.frames(3)
    assert spells.promotions and links(session.team())[:20] == links(kept)[:20] != links(before)[:20]
    assert session.trainer.trained_seconds == pytest.approx(before.trained_seconds + spells.seconds)
    assert driver.sees("The team has sparred")
    driver.click("Undo")
    assert (links(session.team()), session.trainer.trained_seconds) == (links(before), before.trained_seconds)


def test_a_slider_restyles_once_it_rests_and_pause_and_stop_hold_the_battles(driver, sparring):
    spells = sparring.spells
    driver.frames(2)
    driver.click("Pause")
    fought = spells.fought
    driver.slide("Avoid fire", 0.5)
    assert not spells.changes
    driver.frames(25)
    assert spells.spell.terms.rewards.avoid_fire == 0.5
    assert spells.changes == [(fought, "avoid fire +50")]
    driver.follow(("Stop", "+100"))
    driver.frames(2)
    assert fought < spells.fought < spells.allowed == fought + 100


def test_autosave_and_save_hold_the_sparring_so_far(driver, training, sparring):
    session = training.session
    driver.until(lambda: sparring.spells.promotions)
    driver.click("Pause")
    driver.frames(seconds=AUTOSAVE_INTERVAL)
    driver.wait(lambda: session.autosave.path.exists())
    driver.wait(lambda: read_team(session.autosave.path).trained_seconds >= sparring.spells.seconds)
    driver.click("Save")
    driver.press("Enter")
    assert links(driver.app.library.team(session.name))[0] == sparring.spells.spell.brains[0].tolist()


def test_a_limit_on_training_time_is_never_passed(driver, training, sparring, monkeypatch):
    monkeypatch.setattr(
        Session, "seconds_left", property(lambda session: 9 - session.trainer.trained_seconds)
    )
    driver.until(lambda: driver.sees("Too little training time"))
    assert 7 < training.session.trainer.trained_seconds <= 9


def test_a_plan_spars_in_view_and_its_team_is_left_as_it_sparred(driver, training, tmp_path):
    driver.app.library.save_level(Level(name="Pit", size=(50, 40), battle=BattleSetup(seconds=2)))
    stage = '[[stages]]\nbattles = 5\nagainst = ["rookies"]\narenas = ["Pit"]\n'
    (tmp_path / "spar.toml").write_text(f"format = 1\n{stage}")
    driver.follow(("Menu", "Watch a plan…", "From a file…", "spar.toml"))
    driver.press("Enter")
    driver.frames(2)
    assert driver.sees("sparring, battle 2 of 5, against rookies")
    driver.until(lambda: driver.sees("The team has sparred"))
    assert training.clock.paused
    assert (training.session.trainer.seconds, training.session.plan) == (0, None)
