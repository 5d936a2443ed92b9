"""Garrison by command, by plan and from Python."""

import csv

import pytest
from msgspec.structs import replace

import nero as api
from nero.arena.garrison import GARRISON
from nero.arena.team import Team
from nero.evolution.genome import make_genome
from nero.files.library import Library
from nero.garrison.exam import examine_garrison
from nero.training.garrison import GarrisonRun
from nero.training.plan import read_plan
from tests.cli.shell import facts, nero


def test_an_idle_garrison_scores_a_hundred():
    assert examine_garrison(Team("idle", (make_genome(()),), GARRISON), maps=5).pillage == 100


def test_legion_guards_unseen_maps_and_is_unpredictable_at_little_cost():
    result = facts("exam", "legion", "Garrison", "--seed", 7)
    assert result["pillage"] <= 8
    assert result["pillage_by_chance"] < result["pillage"] + 1
    assert result["surprises"] > 3
    assert GarrisonRun(read_plan("legion")).total_seconds == pytest.approx(
        Library().team("legion").trained_seconds
    )


def test_a_team_learns_and_trains_on(tmp_path):
    out, log = tmp_path / "guards.json", tmp_path / "log.csv"
    facts("train", "garrison", "--seconds", 0, "--seed", 0, "--out", out)
    assert examine_garrison(Library().team(out), maps=10).pillage > 30
    result = facts(
        "train", "garrison", "--seconds", 300, "--seed", 0, "--from", out, "--out", out, "--log", log
    )
    assert examine_garrison(Library().team(out), maps=20).pillage < 15
    rows = list(csv.DictReader(log.read_text("utf-8-sig").splitlines()))
    assert int(rows[-1]["games"]) == result["evaluations"] == 45 * 50


def test_a_plan_gives_the_same_team_as_the_command(tmp_path):
    plan, out = tmp_path / "plan.toml", tmp_path / "team.json"
    plan.write_text('format = 1\n[[stages]]\nlevel = "garrison"\nseconds = 30\nsharpening = false\n')
    planned = api.run_plan(plan, seed=2).history.runs[-1].fingerprint
    for options, same in ((["--no-sharpening"], True), ([], False)):
        facts("train", "garrison", "--seconds", 30, "--seed", 2, "--out", out, *options)
        assert (Library().team(out).history.runs[-1].fingerprint == planned) == same


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("exam rookies garrison", "not trained for Garrison"),
        ("exam legion seek", "plays nothing else"),
        ("battle legion legion", "plays nothing else"),
        ("train seek --seconds 1 --from legion --out x", "plays nothing else"),
        ("train garrison --seconds 1 --from rookies --out x", "not trained for Garrison"),
        ("train garrison --seconds 1 --chassis scout --out x", "no choice of chassis"),
        ("train garrison --seconds 1 --reward hit_target=1 --out x", "no sliders"),
        ("train seek --seconds 1 --no-sharpening --out x", "only for garrison"),
    ],
)
def test_what_does_not_go_together_is_refused(command, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = nero(*command.split())
    assert result.exit_code != 0
    assert message in result.output


def test_a_players_own_level_of_that_name_still_serves():
    library = Library()
    library.save_level(replace(library.level("seek"), name="garrison"))
    assert facts("exam", "rookies", "garrison")["robots"] > 0
