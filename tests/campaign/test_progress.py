import pytest

from nero.campaign.mission import shipped_missions
from nero.campaign.progress import Campaign, read_progress
from nero.errors import NeroError
from nero.files.library import Library

FIRST, SECOND, THIRD, FOURTH = MISSIONS = shipped_missions()[:4]


def opened():
    return Campaign(Library(), MISSIONS)


def test_the_best_result_and_its_team_carry_over(random_team):
    assert opened().arriving_team(SECOND) is None
    for stars, name in ((1, "Fair"), (3, "Best"), (2, "Worse")):
        opened().record(FIRST, stars, random_team(name, 3, stars))
    assert opened().stars(FIRST) == 3
    assert opened().arriving_team(SECOND).name == "Best"


def test_one_mission_may_be_skipped_but_not_the_first(random_team):
    campaign = opened()
    assert [campaign.is_open(mission) for mission in MISSIONS] == [True, False, False, False]
    campaign.record(FIRST, 1, random_team("Owls", 3, 0))
    assert [campaign.is_open(mission) for mission in MISSIONS] == [True, True, True, False]
    assert campaign.arriving_team(THIRD).name == "Owls"


def test_two_copies_of_the_game_keep_each_others_stars(random_team):
    one, other = opened(), opened()
    one.record(FIRST, 3, random_team("One", 3, 0))
    other.record(SECOND, 2, random_team("Other", 3, 0))
    assert [opened().stars(mission) for mission in MISSIONS] == [3, 2, 0, 0]


def test_a_damaged_file_is_named_and_never_overwritten(home, random_team):
    campaign, path = opened(), home / "campaign" / "progress.toml"
    campaign.record(FIRST, 1, random_team("Owls", 3, 0))
    path.write_text("format = 1\n[stars")
    with pytest.raises(NeroError, match=r"progress\.toml"):
        campaign.record(SECOND, 1, random_team("Owls", 3, 0))
    assert path.read_text() == "format = 1\n[stars"


def test_a_mistyped_mission_is_named_and_one_from_elsewhere_is_kept(home, random_team):
    (path := home / "campaign" / "progress.toml").parent.mkdir(parents=True)
    path.write_text("format = 1\n[stars]\nFirst_Steps = 2\nmoon-base = 1")
    opened().record(SECOND, 1, random_team())
    assert read_progress(path).stars == {"first-steps": 2, "moon-base": 1, "flags": 1}
    path.write_text("format = 1\n[stars]\nflags-2 = 2")
    assert opened().stars(SECOND) == 0
