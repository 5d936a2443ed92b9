import csv

import pytest

from nero.arena.level import Level
from nero.files.levels import write_level
from nero.files.library import Library
from nero.files.teams import read_team, write_team
from nero.scoring.hints import hints
from nero.training.plan_run import PlanRun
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
    facts("train", "seek", "--seconds", 0, "--seed", 0, "--out", team)
    assert facts("exam", team, "seek")["passed"] < 15
    facts("train", "seek", "--seconds", 240, "--seed", 0, "--from", team, "--out", team)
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
        (["seek", "--seconds", 1, "--set", "Max-Modes=2"], 'rtneat does not read "max_modes"'),
        (["--plan", "two-tasks", "--method", "esp", "--set", "add_node=0.1"], "esp does not read"),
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
    assert "replaced" not in nero(*train, "--out", team).stderr
    assert "will be replaced" in nero(*train, "--out", team).stderr
    assert "something else" in nero(*train, "--from", team, "--out", tmp_path / "new", "--log", team).stderr
    assert nero(*train, "--from", team, "--out", team, "--seed", 1).stderr == "Seed: 1\n"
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
    assert nero(*train, "--out", saved, "--seed", 1).stderr == "Seed: 1\n"


def test_a_team_trained_in_its_own_file_keeps_its_name(tmp_path, random_team):
    write_team(random_team("Night Owls"), path := tmp_path / "a.json")
    train = "train", "seek", "--seconds", 0, "--from", path
    facts(*train, "--out", path)
    facts(*train, "--out", tmp_path / "b.json")
    assert (read_team(path).name, read_team(tmp_path / "b.json").name) == ("Night Owls", "b")
    facts(*train, "--out", path, "--name", "Larks")
    assert read_team(path).name == "Larks"


@pytest.mark.parametrize("by_plan", [False, True])
def test_with_no_seed_one_is_drawn_told_and_stored(tmp_path, by_plan):
    (tmp_path / "plan").write_text('format = 1\nstages = [{ seconds = 1, level = "seek" }]')
    train = "train", *(("--plan", tmp_path / "plan") if by_plan else ("seek", "--seconds", 1))
    said, other = nero(*train, "--out", tmp_path / "a").stderr, facts(*train, "--out", tmp_path / "b")["seed"]
    seed = facts("info", tmp_path / "a")["seed"]
    assert f"Seed: {seed}\n" in said and seed != other == read_team(tmp_path / "b").seed
    facts(*train, "--out", tmp_path / "c", "--seed", seed)
    first, second, again = ((tmp_path / name).read_bytes() for name in "abc")
    assert first == again != second


def test_a_plan_keeps_its_seed_and_settings_that_its_method_does_not_read(tmp_path):
    text = 'format = 1\nseed = 0\nsettings = { max_modes = 2 }\nstages = [{ seconds = 1, level = "seek" }]'
    (tmp_path / "plan").write_text(text)
    train = "train", "--plan", tmp_path / "plan", "--out", tmp_path / "team"
    result = nero(*train)
    assert result.exit_code == 0 and 'does not read "max_modes"' in result.stderr
    assert read_team(tmp_path / "team").seed == 0
    assert "max_modes" not in nero(*train, "--method", "pareto").stderr


def test_the_windows_hints_are_given_once_each(tmp_path):
    hint = hints(Library().level("sandbox"))[0]
    assert f"Hint: {hint}" in nero("train", "sandbox", "--seconds", 1, "--out", tmp_path / "a").stderr
    stages = '[{ seconds = 1, level = "seek" }, { seconds = 1, level = "sandbox" }, { seconds = 1 }]'
    (tmp_path / "plan").write_text(f"format = 1\nstages = {stages}")
    said = nero("train", "--plan", tmp_path / "plan", "--out", tmp_path / "b").stderr
    assert said.count(hint) == 1 and f"Hint for stage 2: {hint}" in said
