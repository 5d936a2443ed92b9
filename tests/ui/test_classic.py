import gzip

import pytest

from nero.ui.battle.setup import BattleSetupScreen
from nero.ui.training.screen import TrainingScreen
from tests.files.test_opennero import genome


@pytest.fixture
def owls(driver, tmp_path):
    path = tmp_path / "Owls.pop.gz"
    path.write_bytes(gzip.compress(genome().encode()))
    return driver.app.library.team(driver.app.library.import_team(path))


def test_choosing_a_classic_team_brings_its_arena_and_an_opponent_and_back_again(driver, owls):
    setup = driver.open(BattleSetupScreen(driver.app, driver.app.library.team("rookies")))
    setup.pickers[0].teams.select(owls)
    driver.click("Go")
    driver.frames(3)
    match = driver.screen.match
    assert (match.level.name, [squad.name for squad in match.squads]) == ("Classic", ["Owls", "challenger"])
    setup.pickers[0].teams.select(driver.app.library.team("rookies"))
    assert setup.arenas.level.rules == setup.pickers[1].team.rules == "nero"


def test_an_imported_team_trains_on_the_classic_level_against_a_new_rival(driver, owls):
    screen = driver.open(TrainingScreen(driver.app, owls, seed=0))
    driver.click("Inspect the best")
    driver.frames(3)
    driver.click("Rival")
    driver.click(screen.view.camera.to_screen((400, 600)))
    driver.frames(3)
    assert screen.session.level.name == "Classic"
    assert screen.session.level.enemies[-1].teams == ("challenger",)
