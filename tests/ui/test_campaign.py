import random

import pytest
from msgspec.structs import replace

from nero.arena.team import Team
from nero.battle.match import Result
from nero.campaign.mission import Battle, shipped_missions
from nero.campaign.progress import Campaign
from nero.files.autosave import abandoned
from nero.files.teams import write_team
from nero.scoring.exam import examine
from nero.ui.campaign.mission_screen import play_mission
from nero.ui.campaign.screen import CampaignScreen
from nero.ui.menu import MainMenu
from tests.arena.scenes import brain, homing

MISSIONS = {mission.key: mission for mission in shipped_missions()}
FIRST = MISSIONS["first-steps"]


@pytest.fixture(autouse=True)
def fixed_luck():
    random.seed(1)


def enter(driver, mission, team):
    """Play a mission that follows the first, which `team` has won."""
    campaign = Campaign(driver.app.library, [FIRST, mission])
    campaign.record(FIRST, 1, team)
    driver.open(CampaignScreen(driver.app, campaign))
    driver.click("Play")
    driver.click("Go")
    return campaign


def sit_exams(driver, count=2):
    session = driver.screen.session
    for _ in range(count):
        last = session.last_exam
        while session.last_exam is last:
            session.examine(30)
    driver.frames()
    return session.last_exam.score


def test_a_newcomer_is_guided_to_a_win_and_the_team_carries_over(driver):
    driver.open(MainMenu(driver.app))
    for caption in ("Campaign", "Rally point", "Play"):  # The second is not open yet.
        driver.click(caption)
    assert driver.sees("Mission 1: First steps")
    driver.click("Go")
    mission = driver.screen
    assert driver.sees("Drag Approach enemy")
    assert not driver.find("Next").is_enabled
    driver.slide("Approach enemy", 1)
    assert driver.sees("Click any robot")
    driver.click(mission.view.pixels[0])
    assert driver.sees("Press 4×")
    driver.click("4×")
    assert driver.sees("sits an exam")
    driver.train(100)
    sit_exams(driver)
    assert driver.sees("Mission complete")
    driver.click("Next mission")
    assert driver.sees("Mission 2: Rally point")
    driver.click("Go")
    following = driver.screen.session
    assert (following.name, round(following.trainer.trained_seconds)) == (mission.session.name, 100)
    assert Campaign(driver.app.library, shipped_missions()).stars(FIRST) > 0


def win_with_seekers(driver):
    """Open the first mission with a team that passes it, and wait for the stars."""
    campaign = Campaign(driver.app.library, shipped_missions())
    write_team(Team("Seekers", (homing("enemy"),) * 50, trained_seconds=100), campaign.left_path(FIRST))
    driver.open(CampaignScreen(driver.app, campaign))
    driver.follow(("Continue", "Go"))
    screen = driver.screen
    sit_exams(driver, 1)
    return screen


def test_a_victory_shows_one_figure_however_long_it_is_read(driver):
    session = win_with_seekers(driver).session
    exam, seconds = session.last_exam, session.trainer.seconds
    driver.frames(60, seconds=0.1)
    assert (session.last_exam, session.trainer.seconds) == (exam, seconds)
    assert driver.sees(f"{exam.score} of 50 passed.")


@pytest.mark.parametrize(("choice", "seconds"), [("As it won (01:40)", 100), ("As I left it (01:50)", 110)])
def test_the_player_chooses_which_team_goes_on(driver, choice, seconds):
    win_with_seekers(driver)
    driver.click("Keep training")
    driver.train(10)
    driver.follow(("Next", choice, "Go"))
    session = driver.screen.session
    assert (session.mission.key, int(session.trainer.trained_seconds)) == ("flags", seconds)


def test_a_battle_mission_shows_the_figure_that_it_judges(driver):
    campaign = enter(
        driver, mission := replace(MISSIONS["chargers"], stars=(12, 16, 19)), Team("Statues", (brain(),) * 50)
    )
    driver.click("Fight")
    battle = driver.screen
    for side, standing in ((0, (7, 0)), (1, (0, 12))):
        battle.series.count(Result(side, standing, 1), [["a"], ["b"]], [[1] * 4] * 2, swapped=bool(side))
    battle._battles.append((battle.replay, 0))
    battle.show_result()
    driver.frames()
    assert driver.sees(f"10 on average, from rounds of 7, 12. This mission needs {mission.stars[0]}.")
    driver.click("See the field")
    assert driver.sees("10 standing on average")
    assert campaign.stars(mission) == 0


def test_a_locked_field_gets_no_advice_to_change_it(driver):
    enter(driver, MISSIONS["milestones"], Team("Statues", (brain(),) * 50))
    driver.click("The wall")
    driver.slide("Approach enemy", 1)
    assert driver.sees("there is no enemy. Set it back to zero.")


def test_a_locked_field_cannot_be_changed(driver):
    enter(driver, mission := MISSIONS["flags"], Team("Statues", (brain(),) * 50))
    flag = driver.field(*mission.level.flags[0].at)
    driver.drag(flag, driver.field(80, 70))
    driver.press("Delete")
    for caption in ("Erase", "Advise", "Milestone"):
        driver.click(caption)
    driver.click(flag)
    session = driver.screen.session
    driver.click("Preferred distances and more…")
    driver.click("Shuffled")
    assert driver.sees("keeps to its own field")
    assert (session.level, session.trainer.milestones) == (mission.level, ())


def test_erasing_the_wall_passes_the_drill_but_not_the_exam(driver):
    campaign = enter(driver, mission := MISSIONS["walls"], Team("Homers", (homing("flag"),) * 50))
    session = driver.screen.session
    driver.slide("Approach flag", 1)
    driver.click("Erase")
    for wall in reversed(mission.level.walls):  # The last is on top.
        driver.click(driver.field(*wall.end))
    driver.train(15)
    assert examine(session.team(), session.level).passed >= mission.stars[0]
    assert sit_exams(driver) < mission.stars[0]
    assert driver.sees("practice field")
    assert campaign.stars(mission) == 0
    driver.click("Reset field")
    assert (session.level.walls, session.level.rewards.approach_flag) == (mission.level.walls, 1)


def test_a_mission_goes_on_where_it_was_left_until_it_is_started_over(driver, home):
    enter(driver, MISSIONS["flags"], Team("Statues", (brain(),) * 50))
    driver.slide("Hold position", 1)
    driver.train(3)
    driver.press("Ctrl+S")  # A copy in the barracks must not take the mission's own away.
    driver.press("Enter")
    driver.train(2)  # Too soon for the regular autosave.
    driver.press("Esc")
    assert not abandoned(driver.app.library)
    driver.click("Continue")
    driver.click("Go")
    session = driver.screen.session
    assert (session.trainer.trained_seconds, session.level.rewards.hold_position) == (5, 1)
    for caption in ("Menu", "Start over…", "Start over", "Go"):
        driver.click(caption)
    session = driver.screen.session
    assert (session.trainer.trained_seconds, session.level.rewards.hold_position) == (0, 0)
    assert driver.app.library.team(home / "trash" / "flags.json").trained_seconds == 5


def test_a_mixed_squad_wins_the_last_battle(driver):
    driver.app.library.save_team(Team("Statues", (brain(),)))
    battle = Battle("Statues", "open", rounds=1, platoons=2)
    mission = replace(MISSIONS["flags"], battle=battle, stars=(1, 5, 10), allows=("squad",))
    campaign = enter(driver, mission, Team("Gunners", (homing("enemy", fire={"on_target": 9}),) * 50))
    driver.click("Fight")
    driver.slide("In training", 20)
    assert not driver.find("Fight").is_enabled
    driver.slide("First steps", 8)
    driver.click("Fight")
    assert driver.screen.match.squads[0].origins == ("In training",) * 12 + ("First steps",) * 8
    driver.click("Skip to result")
    assert driver.sees("The mission is won")
    driver.click("Leave")
    assert driver.sees("Campaign complete")
    assert campaign.stars(mission) == 3
    driver.click("All missions")
    assert driver.sees("4 of 6")


def test_damaged_progress_is_explained_and_can_be_set_aside(driver, home):
    (home / "campaign").mkdir(parents=True)
    (home / "campaign" / "progress.toml").write_text("stars")
    driver.open(MainMenu(driver.app))
    driver.click("Campaign")
    assert driver.sees("progress.toml")
    driver.click("New campaign")
    assert driver.sees("First steps")
    assert (home / "trash" / "campaign" / "progress.toml").read_text() == "stars"


def test_every_mission_opens_with_its_words_whole_in_the_smallest_window(driver):
    driver.resize((1024, 640))
    campaign = Campaign(driver.app.library, shipped_missions())
    screen = driver.open(CampaignScreen(driver.app, campaign))
    for number, mission in enumerate(campaign.missions, 1):
        screen.choose(mission)
        driver.frames()
        play_mission(driver.app, campaign, mission)
        driver.press("Enter")
        banner = driver.find(f"Mission {number}: {mission.task}", object)
        assert driver.app.painter.text_width(banner.caption, bold=True) <= banner.box.w
        driver.press("Esc")
        assert driver.screen is screen
