import pytest

from nero.arena.chassis import Build
from nero.arena.manoeuvres import MANOEUVRES
from nero.arena.rulebook import rules_for
from nero.battle.squad import pick_squad
from nero.ui.battle.line_up import LineUp
from nero.ui.battle.setup import BattleSetupScreen
from nero.ui.kit.box import Box
from nero.ui.network import NetworkDiagram


def test_a_new_team_gets_its_chassis_and_actions_and_fights_in_them(driver, training):
    driver.follow(("Chassis: standard…", "Scout", "Manoeuvres", "Start"))
    assert training.session.trainer.build == Build("scout", True)
    assert not driver.find("Advise").is_enabled
    driver.follow(("Menu", "New team"))
    assert training.session.trainer.build == Build("scout", True)
    driver.follow(("To battle", "Go", "Pause", "Step"))
    driver.click(driver.screen.display.view.pixels[0])
    assert driver.sees("Scout · ") and driver.sees("4 of 4") and driver.sees("Manoeuvre")


def test_the_builder_names_each_brain_by_its_chassis(driver, random_team):
    driver.app.library.save_team(random_team("Guns", builds=(Build("long_gun"),)))
    driver.open(BattleSetupScreen(driver.app))
    driver.follow(("Mix a squad…", "Guns", "Long gun 2", "Add", "Use squad"))
    assert driver.screen.pickers[1].team.builds == (Build("long_gun"),)


def test_each_player_deploys_only_their_own_platoons_and_blue_is_remembered(driver, random_team):
    picks = [(random_team(name), 0) for name in ("Left", "Right") for _ in range(10)]
    driver.app.library.save_team(pick_squad("Mix", picks))
    setup = driver.open(BattleSetupScreen(driver.app))

    def drag(robot, place):
        view = driver.find("Map", LineUp).view
        driver.drag(view.pixels[robot], view.camera.to_screen(place))

    drag(0, (20, 90))
    drag(20, (140, 30))
    assert [set(picker.team.deployment) for picker in setup.pickers] == [{"Left"}, set()]
    driver.click("Two players")
    drag(20, (140, 30))
    driver.click("Go")
    ys = driver.screen.match.world.robots["y"]
    assert [ys[:10].mean(), ys[10:20].mean(), ys[20:].mean()] == pytest.approx([90, 60, 30], abs=5)
    driver.app.close(setup)
    again = driver.open(BattleSetupScreen(driver.app))
    assert again.pickers[0].team.deployment == setup.pickers[0].team.deployment
    driver.click(driver.find("Map", LineUp).box.center, times=2)
    assert not again.pickers[0].team.deployment


def test_the_diagram_has_room_for_the_name_of_every_manoeuvre(driver, random_team, monkeypatch):
    painter, rooms = driver.app.painter, {}
    monkeypatch.setattr(painter, "text", lambda box, text, *_: rooms.update({text: box.w}))
    rules = rules_for("nero", Build(manoeuvres=True))
    NetworkDiagram(random_team().brains[0], rules, Box(0, 0, 204, 300), painter).draw(painter, {})
    for manoeuvre in MANOEUVRES:
        assert painter.text_width(manoeuvre.label, 11) <= rooms[manoeuvre.label]
