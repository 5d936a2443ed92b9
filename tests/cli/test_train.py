import csv

import pytest

from nero.arena.level import Level
from nero.files.levels import write_level
from nero.files.library import Library
from nero.files.teams import read_team, write_team
from nero.training.plan import PlanRun
from tests.cli.shell import facts, nero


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
    assert len(team.brains) == 12
    assert (team.level.rewards.hit_target, team.level.rewards.approach_enemy) == (0.5, 1)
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
        (["seek", "--seconds", 1e6, "--name", "x" * 201], "--name"),
        (["seek", "--seconds", 1e6, "--name", "\udcff"], "--name"),
        (["seek", "--seconds", 1e6, "--log", "./old"], "something else"),
        (["seek", "--seconds", 1e6, "--log", "old/log.csv"], "not a folder"),
        (["seek", "--seconds", 1e6, "--log", "."], "a folder"),
        (["seek", "--plan", "rookies"], "--plan"),
        (["--plan", "no-such-plan"], "no-such-plan"),
    ],
)
def test_bad_input_names_its_cause_and_overwrites_nothing(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old").write_text("precious")
    result = nero("train", *arguments, "--out", tmp_path / "old")
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert (tmp_path / "old").read_text() == "precious"


def test_no_file_or_brain_is_lost_in_silence(tmp_path):
    level, team = tmp_path / "level.toml", tmp_path / "team.json"
    write_level(Level(), level)
    train = "train", level, "--seconds", 0
    assert "something else" in nero(*train, "--out", level).stderr
    assert nero(*train, "--out", team).stderr == ""
    assert "will be replaced" in nero(*train, "--out", team).stderr
    assert "something else" in nero(*train, "--from", team, "--out", tmp_path / "new", "--log", team).stderr
    assert nero(*train, "--from", team, "--out", team).stderr == ""
    assert "take turns" in nero(*train, "--from", team, "--out", team, "--robots", 20).stderr
    assert len(read_team(team).brains) == 50


@pytest.mark.parametrize(("accident", "exit_code"), [("ctrl+c", 1), ("blocked", 2)])
def test_training_that_cannot_end_well_is_rescued(tmp_path, monkeypatch, accident, exit_code):
    out, run = tmp_path / "scouts.json", PlanRun.run

    def run_into_trouble(self, ticks):
        run(self, ticks)
        if self.trainer.seconds and accident == "ctrl+c":
            raise KeyboardInterrupt
        if self.done:
            out.mkdir()

    monkeypatch.setattr(PlanRun, "run", run_into_trouble)
    result = nero("train", "seek", "--seconds", 2, "--out", out)
    assert result.exit_code == exit_code and '--from "scouts rescued"' in result.stderr
    assert facts("info", "scouts rescued")["trained_seconds"] == 2


def test_a_levels_name_stays_in_one_cell_of_the_log(tmp_path):
    stages = '[{seconds = 1, level = "seek"}, {seconds = 1, level = {name = "x;=1+1"}}]'
    (tmp_path / "plan").write_text(f"format = 1\nstages = {stages}")
    facts("train", "--plan", tmp_path / "plan", "--out", tmp_path / "team", "--log", tmp_path / "log")
    last = (tmp_path / "log").read_text("utf-8-sig").splitlines()[-1]
    assert last.endswith(',"level x;=1+1"') and next(csv.reader([last]))[0] == "2.0"


def test_an_input_named_by_a_plan_or_by_its_library_name_is_not_overwritten(tmp_path, random_team):
    level, plan = tmp_path / "drill.toml", tmp_path / "plan.toml"
    write_level(Level(), level)
    plan.write_text('format = 1\n[[stages]]\nseconds = 0\nlevel = "drill.toml"')
    assert "something else" in nero("train", "--plan", plan, "--out", level).stderr
    saved = Library().save_team(random_team("My best"))
    train = "train", "seek", "--seconds", 0, "--from", "my_best"
    assert "something else" in nero(*train, "--out", tmp_path / "new", "--log", saved).stderr
    assert nero(*train, "--out", saved).stderr == ""


def test_a_team_trained_in_its_own_file_keeps_its_name(tmp_path, random_team):
    write_team(random_team("Night Owls"), path := tmp_path / "a.json")
    train = "train", "seek", "--seconds", 0, "--from", path
    facts(*train, "--out", path)
    facts(*train, "--out", tmp_path / "b.json")
    assert (read_team(path).name, read_team(tmp_path / "b.json").name) == ("Night Owls", "b")
    facts(*train, "--out", path, "--name", "Larks")
    assert read_team(path).name == "Larks"
