import pytest

from nero.files.library import Library
from nero.files.teams import read_team
from nero.teaching.demonstration.examples import Examples
from nero.teaching.demonstration.files import find_recording
from tests.cli.shell import facts, nero


def test_advice_seeds_a_new_team_and_is_added_to_an_old_one(tmp_path):
    first, second = tmp_path / "first.json", tmp_path / "second.json"
    train = "train", "rover", "--seconds", 0, "--seed", 0
    nero(*train, "--advice", "approach", "--out", first)
    nero(*train, "--from", first, "--advice", "output fire 1", "--out", second)
    for team in (first, second):
        assert facts("exam", team, "rover")["passed"] >= 45
    assert first.read_bytes() != second.read_bytes()


def test_a_shown_team_acts_as_the_driver_did(tmp_path):
    words = "train", "sandbox", "--seconds", 4, "--show", "circle", "--imitation", 0.9, "--seed", 0
    assert nero(*words, "--out", tmp_path / "team.json").exit_code == 0
    examples = Examples([find_recording("circle", "nero", Library())])
    assert examples.matched(read_team(tmp_path / "team.json").brains[0]) > 0.6


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("seek", "--advice", "aproach"), 'did you mean "approach"'),
        (("seek", "--advice", "if on_targit > 0 then output fire 1"), "line 1"),
        (("seek", "--show", "cirkle"), 'did you mean "circle"'),
        (("seek", "--show", "circle", "--imitation", "nan"), "from 0 to 1"),
        (("seek", "--imitation", 1), "no recording"),
        (("classic", "--advice", "approach"), "cannot take advice"),
        (("classic", "--show", "circle"), "cannot learn from recordings"),
    ],
)
def test_bad_lessons_are_refused_before_training(words, cause, tmp_path):
    result = nero("train", *words, "--seconds", 1, "--out", tmp_path / "team.json")
    assert result.exit_code == 2 and cause in result.stderr
    assert not (tmp_path / "team.json").exists()
