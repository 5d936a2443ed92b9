import pytest

from nero.files.teams import read_team
from tests.cli.test_commands import facts, nero


def test_the_same_seed_writes_the_same_bytes_to_exactly_the_path_given(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        result = facts("train", "seek", "--seconds", 8, "--seed", seed, "--out", tmp_path / "out" / name)
        assert result["game_seconds"] == 8
        assert result["evaluations"] >= result["births"] > 0
    first, second, third = (path.read_bytes() for path in sorted((tmp_path / "out").iterdir()))
    assert first == second != third
    assert facts("info", tmp_path / "out" / "a")["name"] == "a"


def test_seek_is_learned_and_a_loaded_team_trains_on(tmp_path):
    team = tmp_path / "team.json"
    facts("train", "seek", "--seconds", 0, "--out", team)
    assert facts("exam", team, "seek")["passed"] < 15
    facts("train", "seek", "--seconds", 240, "--from", team, "--out", team)
    assert facts("exam", team, "seek")["passed"] >= 45


def test_options_reach_the_trainer(tmp_path, home):
    options = "--robots", 12, "--reward", " Hit-Target = +.5", "--preset", "paper", "--set", "add_node=0.5"
    facts("train", "seek", "--seconds", 1, "--out", tmp_path / "t", *options)
    team = read_team(tmp_path / "t")
    assert (len(team.brains), team.level.rewards.hit_target, team.level.rewards.approach_enemy) == (
        12,
        0.5,
        1,
    )
    assert len(list((home / "logs").glob("*.csv"))) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["seek"], "--seconds"),
        (["seek", "--seconds", "nan"], "--seconds"),
        (["seek", "--seconds", 1, "--reward", "aproach_flag=1"], "approach_flag"),
        (["seek", "--seconds", 1, "--reward", "hit_target=2"], "hit_target"),
        (["seek", "--seconds", 1, "--reward", "hit_target=nan"], "hit_target"),
        (["seek", "--seconds", 1, "--reward", "hit_target"], "NAME=VALUE"),
        (["seek", "--seconds", 1, "--set", "presure=1"], "pressure"),
        (["seek", "--seconds", 1, "--from", "nobody"], "nobody"),
        (["seek", "--plan", "rookies"], "--plan"),
        (["--plan", "no-such-plan"], "no-such-plan"),
    ],
)
def test_bad_input_names_its_cause_and_overwrites_nothing(tmp_path, arguments, cause):
    (tmp_path / "old").write_text("precious")
    result = nero("train", *arguments, "--out", tmp_path / "old")
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert (tmp_path / "old").read_text() == "precious"
