"""A way from the main menu to every screen. A step is a control's caption, or a function of the driver."""

import importlib
import pkgutil
from dataclasses import replace

import nero.ui
from nero.campaign.mission import shipped_missions
from nero.campaign.progress import Campaign
from nero.files.teams import write_team
from nero.ui.campaign.mission_screen import play_mission
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.screen import Screen
from nero.ui.loading import LoadingScreen
from nero.ui.recovery import offer_autosave
from nero.ui.training.limits import LimitedScreen
from nero.ui.training.workbench import Workbench


def all_screens():
    for module in pkgutil.walk_packages(nero.ui.__path__, "nero.ui."):
        importlib.import_module(module.name)
    found = [Screen]
    for kind in found:
        found += [child for child in kind.__subclasses__() if child.__module__.startswith("nero.")]
    return {kind.__name__ for kind in found if kind not in (Screen, Dialog, LimitedScreen, Workbench)}


def reach(name):
    """Wait for a screen that another thread brings up."""
    return lambda driver: driver.wait(lambda: type(driver.screen).__name__ == name)


def press(key):
    return lambda driver: driver.press(key)


def mission(wanted):
    """Play the first mission that is `wanted`, as the first of a campaign."""

    def play(driver):
        chosen = next(filter(wanted, shipped_missions()))
        play_mission(driver.app, Campaign(driver.app.library, [chosen]), chosen)

    return play


def load(driver):
    driver.app.push(LoadingScreen(driver.app))


def win(driver):
    screen = driver.screen
    screen.campaign.record(screen.mission, 3, screen.session.team())
    screen._stars_shown = 0
    driver.frames()


def train_on_after_winning(driver):
    first, second = missions = shipped_missions()[:2]
    campaign, team = Campaign(driver.app.library, missions), driver.app.library.team("rookies")
    campaign.record(first, 3, team)
    write_team(replace(team, trained_seconds=999), campaign.left_path(first))
    campaign.left_path(second).unlink(missing_ok=True)
    play_mission(driver.app, campaign, second)


def abandon(driver):
    driver.app.close(driver.screen)
    offer_autosave(driver.app)


def hand_ins(driver):
    folder = driver.app.library.home / "tournaments" / "handed in"
    for name in ("rookies", "chargers"):
        write_team(driver.app.library.team(name), folder / f"{name}.json")
    driver.screen.use_hand_ins(folder)
    driver.frames()


def type_address(driver):
    for text in ("not/an address", "1"):
        driver.press("Tab")
        driver.type(text)


TRAINING = ("Train a new team", "Step")
BATTLE = ("Battle", "3", "Go")
REPLAY = (*BATTLE, "Skip to result", "Replay")
EXAM_MISSION = (mission(lambda mission: "field" in mission.allows and mission.exams), "Go")
HOSTING = ("Network battle", "Host")
JOINING = ("Network battle", type_address, "Join")

ROUTES = [
    (),
    (press("F1"),),
    (load,),
    ("Settings",),
    ("Train a saved team",),
    ("Train a new team",),
    *((*TRAINING, tool) for tool in ("Wall", "Rover", "Rival", "Drive", "Inspect the best")),
    (*TRAINING, "More", "Zone"),
    *((*TRAINING, button) for button in ("Advise", "Show", "Charts…", "Set goal…", "Menu", "Save")),
    (*TRAINING, "Scout…"),
    (*TRAINING, "Spar…"),
    (*TRAINING, "Spar…", "Spar"),
    (*TRAINING, "Scout…", "Scout", "Go back…"),
    (*TRAINING, "Load level…", "Dodge", "Load"),
    (*TRAINING, "Preferred distances and more…"),
    (*TRAINING, "Preferred distances and more…", "Conditions…"),
    (*TRAINING, "Menu", "Evolution…"),
    (*TRAINING, "Chassis: standard…"),
    (*TRAINING, "Menu", "Export log…"),
    (*TRAINING, "Menu", "Watch a plan…", "Watch"),
    (*TRAINING, press("Esc")),
    (*TRAINING, abandon),
    ("Battle",),
    BATTLE,
    ("Battle", "Territory", "Drive", "Go"),
    (*BATTLE, "Skip to result"),
    REPLAY,
    (*REPLAY, "Export GIF…"),
    ("Garrison",),
    ("Garrison", "Load…"),
    ("Replays",),
    ("Barracks",),
    ("Barracks", "Mix a squad", "Fill"),
    ("Tournament",),
    ("Tournament", "10", "Start"),
    ("Tournament", "Enter none", "rookies", "chargers", "Start", reach("ResultsScreen")),
    ("Tournament", hand_ins, "1", "Start", reach("ResultsScreen"), "Gradebook"),
    ("Barracks", "History"),
    ("Class",),
    ("Class", "Mark hand-ins…"),
    ("Class", press("Enter")),
    ("Class", press("Enter"), "Brief"),
    ("Class", "Week", press("Enter"), "Hand in"),
    ("Campaign",),
    ("Campaign", "New campaign…"),
    EXAM_MISSION[:1],
    EXAM_MISSION,
    (*EXAM_MISSION, "Hint"),
    (*EXAM_MISSION, "Menu", "Start over…"),
    (*EXAM_MISSION, win),
    (train_on_after_winning,),
    (mission(lambda mission: mission.battle and "squad" not in mission.allows), "Go", "Fight"),
    (mission(lambda mission: "squad" in mission.allows), "Go", "Fight"),
    ("Network battle",),
    HOSTING,
    (*HOSTING, "Go", reach("NetworkBattleScreen")),
    (*JOINING, reach("NetworkBattleScreen")),
]
