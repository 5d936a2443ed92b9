import pytest

from nero.arena.chassis import Build
from nero.arena.level import BattleSetup, Level
from nero.battle.squad import pick_squad
from nero.campaign.mission import shipped_missions
from nero.campaign.progress import Campaign
from nero.ui.battle.setup import BattleSetupScreen
from nero.ui.campaign.mission_screen import MissionBattle, play_mission
from nero.ui.training.screen import TrainingScreen, battle_setup


@pytest.fixture(autouse=True)
def pit(driver, monkeypatch):
    driver.app.library.save_level(Level(name="Pit", size=(50, 40), battle=BattleSetup(seconds=3)))
    monkeypatch.setattr("nero.training.scouting.Scout.poll", lambda *_: None)


def links(team):
    return [brain.tolist() for brain in team.brains]


def test_one_click_to_the_drill_and_one_back_to_the_same_battle(driver, training):
    session = training.session
    driver.train(2)
    before, level = session.team(), session.level
    driver.follow(("To battle", "Mix a squad…", "chargers", "Fill", "Use squad", "Pit", "3", "Go"))
    lost = driver.screen.series
    driver.follow(("Skip to result", "Skip the rest"))
    debrief = driver.screen.debrief
    assert debrief.own.battles == lost.played > 1
    assert debrief.own.hits == lost.total(0).hits
    assert driver.sees(debrief.cause.title) and driver.sees("Time stuck") and driver.sees("Hit first")
    driver.click("Drill for it")
    assert driver.screen is training
    assert (session.level, links(session.team())) == (debrief.drill("My squad"), links(before))
    assert session.scout.opponent is lost.teams[1]
    driver.train(20)
    driver.click("Rematch")
    again = driver.screen.series
    assert links(again.teams[0]) == links(session.team()) != links(before)
    assert (again.teams[1], again.level, again.rounds) == (lost.teams[1], lost.level, 3)
    driver.follow(("Back", "Undo"))
    assert session.level == level


def test_drilling_another_team_leaves_the_one_in_training_alone(driver, training, random_team):
    driver.app.library.save_team(random_team("Owls"))
    driver.train(1)
    level = training.session.level
    driver.click("To battle")
    driver.screen.pickers[0].teams.select(driver.app.library.teams()[0].path)
    driver.follow(("Pit", "Go", "Skip to result", "Drill for it"))
    assert driver.screen.session.name == "Owls"
    assert [type(screen) for screen in driver.app.screens[1:]] == [
        TrainingScreen,
        BattleSetupScreen,
        TrainingScreen,
    ]
    assert (training.session.level, training.session.unsaved) == (level, True)


def test_a_battle_from_the_menu_leads_to_a_drill(driver):
    driver.open(battle_setup(driver.app))
    driver.follow(("Pit", "Go", "Skip to result", "Drill for it", "Rematch"))
    assert driver.screen.series.level.name == "Pit"


def test_a_mission_drills_within_its_terms_and_fights_its_own_battle_again(driver):
    mission = next(each for each in shipped_missions() if each.battle and "squad" not in each.allows)
    play_mission(driver.app, Campaign(driver.app.library, [mission]), mission)
    driver.follow(("Go", "Fight", "Skip to result", "Drill for it"))
    level = driver.screen.session.level
    assert (level.enemies[0].teams, level.rewards.meet_goal) == ((mission.battle.against,), 0)
    driver.click("Fight")
    assert isinstance(driver.screen, MissionBattle)


@pytest.mark.parametrize("saved", [True, False])
def test_a_platoon_of_a_mixed_squad_is_drilled_and_rejoins_it(driver, random_team, saved):
    library = driver.app.library
    owls, cowards = random_team("Owls", brains=6, builds=(Build("scout"),)), library.team("cowards")
    squad = pick_squad("Mixed", [(cowards, 0), (owls, 3), (cowards, 1), (owls, 4)])
    if saved:
        library.save_team(owls)
    driver.open(battle_setup(driver.app, library.save_team(squad)))
    driver.follow(("Pit", "Go", "Skip to result", "Drill for it", "Owls", "Drill"))
    session = driver.screen.session
    assert (session.name, session.trainer.build) == ("Owls", Build("scout"))
    assert (links(session.trainer.sparring["self"]) == links(owls)) == saved
    driver.train(5)
    driver.click("Rematch")
    again, trained = driver.screen.series.teams[0], links(session.team())
    assert (again.origins[:4], again.builds[:4]) == (squad.origins, squad.builds)
    assert links(again)[:4] == [links(cowards)[0], trained[0], links(cowards)[1], trained[1]]
    driver.follow(("Skip to result", "Drill for it", "Rematch"))
    assert driver.screen.series.teams[0].builds == again.builds
