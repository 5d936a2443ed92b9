import pytest
from msgspec.structs import replace

from nero.arena.level import Rewards
from nero.classroom.assignment import find_assignment, read_assignment, shipped_assignments
from nero.classroom.audit import breaches
from nero.errors import NeroError
from nero.files.library import Library
from nero.files.teams import read_team, write_team
from nero.training.plan import Plan, Stage
from nero.training.plan_run import PlanRun
from tests.cli.shell import facts, nero

FAIR = Rewards(approach_enemy=1, meet_goal=0)
HEAD = 'format = 1\nname = "Task"\nbrief = "Do it."\nminutes = 0.1\n'


@pytest.fixture
def path(tmp_path, random_team):
    write_team(random_team("Sparring partner", seed=1), tmp_path / "teacher" / "partner.json")
    write_team(random_team("Surprise", seed=2), tmp_path / "teacher" / "surprise.json")
    text = 'exams = ["seek"]\nopponents = ["rookies", "partner.json"]\n'
    text += '[hidden]\nexams = ["dodge"]\nopponents = ["surprise.json"]'
    (tmp_path / "teacher" / "task.toml").write_text(HEAD + text)
    return tmp_path / "teacher" / "task.toml"


def test_the_students_copy_is_one_file_with_nothing_hidden(path, tmp_path):
    assert facts("assignment", path, "--out", tmp_path / "copy.toml")["hidden_exams"] == ["Dodge"]
    teachers = read_assignment(path, Library())
    path.parent.rename(tmp_path / "gone")
    copy, text = read_assignment(tmp_path / "copy.toml", Library()), (tmp_path / "copy.toml").read_text()
    assert not any(word in text.lower() for word in ("dodge", "surprise", "hidden", "turret"))
    assert replace(copy, teams={}) == replace(teachers, teams={}, hidden_exams=(), hidden_opponents=())
    assert copy.teams["partner.json"].brains[0].tolist() == teachers.teams["partner.json"].brains[0].tolist()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "needs"),
        ('exams = ["open"]', "has no goal"),
        ('exams = ["sek"]', 'did you mean "seek"'),
        ('exams = ["seek"]\narena = "classic"', "rules"),
        ('exams = ["seek"]\nopponents = ["challenger"]', "rules"),
        ('exams = ["seek"]\nallows = ["advise"]', 'did you mean "advice"'),
        ('levels = ["seek", { name = "Seek" }]', "two of its levels"),
    ],
)
def test_a_faulty_assignment_says_what_is_wrong(tmp_path, text, words):
    (tmp_path / "task.toml").write_text(HEAD + text)
    with pytest.raises(NeroError, match=rf"task\.toml.*{words}"):
        read_assignment(tmp_path / "task.toml", Library())


@pytest.mark.parametrize(
    ("stage", "plan", "words"),
    [
        ({"seconds": 9}, {}, "the budget is 0:06"),
        ({"level": "wall"}, {}, "another field"),
        ({"rewards": Rewards(approach_enemy=1)}, {}, "Meet goal"),
        ({"advice": "approach"}, {}, "advice"),
        ({"milestone": True}, {}, "milestone"),
        ({}, {"robots": 60}, "settings"),
        ({}, {"chassis": "scout"}, "chassis"),
        ({}, {"manoeuvres": True}, "manoeuvres"),
    ],
)
def test_a_history_shows_what_the_assignment_does_not_allow(path, stage, plan, words):
    team = PlanRun(Plan((replace(Stage(1, "seek", FAIR), **stage),), **plan)).finish()
    (breach,) = breaches(team, read_assignment(path, Library()))
    assert words in breach


def test_a_team_within_the_terms_is_handed_in_and_checks_out(path, tmp_path):
    write_team(PlanRun(Plan((Stage(6, "seek", FAIR, lifetime=4),), "Mine")).finish(), tmp_path / "mine.json")
    command = "assignment", path, "--student", "Zoë", "--out", tmp_path / "in.json", "--hand-in"
    assert nero(*command, "rookies").exit_code == 2 and not (tmp_path / "in.json").exists()
    facts(*command, tmp_path / "mine.json")
    assert read_team(tmp_path / "in.json").history.student == "Zoë"
    info = facts("info", tmp_path / "in.json", "--verify", "--assignment", path)
    assert (info["verified"], info["assignment"], len(info["notes"])) == ("confirmed", "Task", 1)
    assert info["history"][0]["activities"] == [{"kind": "drill", "name": "Seek", "began": 0, "seconds": 6}]
    assert "Drilled in Seek for 0:06" in nero("info", tmp_path / "in.json").stdout


@pytest.mark.parametrize("name", shipped_assignments())
def test_the_shipped_assignments_open(name):
    assignment = find_assignment(name, Library())
    assert assignment.exams and assignment.opponents
