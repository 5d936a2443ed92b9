"""A class in which much goes wrong, from its zip to its hand-backs."""

import csv
import dataclasses
import zipfile
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest
from distributed import LocalCluster
from msgspec.structs import replace

from nero.arena.level import Rewards
from nero.arena.team import Team
from nero.battle.debrief import CAUSES
from nero.battle.replay import read_replay
from nero.classroom import grading
from nero.classroom.stock_plans import plans_followed
from nero.evolution.genome import FIRST_OUTPUT, make_genome
from nero.files.library import Library
from nero.files.teams import encode_team
from nero.training.plan import Plan, Stage, read_plan
from nero.training.plan_run import PlanRun
from tests.cli.shell import facts, nero

ASSIGNMENT = """format = 1
name = "Task"
brief = ""
minutes = 1
seeds = 2
exams = ["seek"]
opponents = ["rookies"]
arena = { name = "Pit", size = [60, 40], battle = { seconds = 6 } }
hidden = { exams = ["dodge"], opponents = ["snipers"] }
"""
ODD = "=<img src=x>"


def trained(seed, seconds=30, team=None):
    stage = Stage(seconds, "seek", Rewards(approach_enemy=1, hit_target=1, meet_goal=0))
    return PlanRun(Plan((stage,), f"Team {seed}"), seed=seed, team=team).finish()


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    borrowed, honest, other = trained(1, 2, Library().team("chargers")), trained(2), trained(3)
    teams = {
        "Borrower/team.json": borrowed,
        "Renamer/team.json": dataclasses.replace(borrowed, name="All my own"),
        "Typist/team.json": Team(
            "Typed", (make_genome([(4, FIRST_OUTPUT, 9.0, False, True)]),), "nero", 7200
        ),
        "Planner/team.json": PlanRun(read_plan("rookies"), seed=77).finish(),
        "Honest/team 1.json": trained(2, 10),
        "Honest/team 2.json": honest,
        f"{ODD}/team.json": dataclasses.replace(other, name=ODD),
        "Cutter/team.json": dataclasses.replace(cut := trained(4), brains=cut.brains[:1]),
    }
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for file, team in teams.items():
            archive.writestr(file, encode_team(team, file))
        archive.writestr("Essayist/essay.txt", "Robots")
    (folder / "task.toml").write_text(ASSIGNMENT)
    command = (
        "tournament",
        folder / "class.zip",
        "--out",
        folder / "out",
        "--assignment",
        folder / "task.toml",
    )
    command += "--workers", 1, "--rounds", 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NERO_HOME", str(folder / "home"))
        result = facts(*command, "--verify", "--replays", 3)
    grades = {grade["student"]: grade for grade in result["grades"]}
    return SimpleNamespace(result=result, grades=grades, out=folder / "out", teams=teams, command=command)


def test_what_is_borrowed_typed_or_cut_is_reported_and_honest_work_is_not(marked):
    alike = {
        (row["file"].split("/")[0], row["like"].split("/")[0]): row["share"] for row in marked.result["alike"]
    }
    pairs = {
        ("Borrower", "chargers"),
        ("Renamer", "chargers"),
        ("Borrower", "Renamer"),
        ("Renamer", "Borrower"),
    }
    assert alike.keys() == pairs and min(alike.values()) > 0.8
    notes = {student: " ".join(grade["notes"]) for student, grade in marked.grades.items()}
    assert "no history, so nothing bears out its 2:00:00" in notes["Typist"]
    assert 'built-in plan "rookies"' in notes["Planner"]
    assert "not those that its history ends with" in notes["Cutter"]
    assert (notes["Honest"], notes[ODD], marked.grades["Honest"]["history"]) == ("", "", "confirmed")
    assert marked.grades["Borrower"]["rank"] == marked.grades["Renamer"]["rank"]


def test_every_file_and_student_is_accounted_for(marked):
    ranked, skipped = ({row["file"] for row in marked.result[key]} for key in ("standings", "skipped"))
    assert skipped == {"Honest/team 1.json", "Essayist/essay.txt"}
    assert ranked == marked.teams.keys() - skipped
    with (marked.out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    assert len(rows) == 8 and f"'{ODD}" in rows
    assert float(rows["Honest"]["Seek %"]) == marked.grades["Honest"]["marks"][0] > 50
    assert rows["Essayist"]["Seek %"] == "" and "not a team" in rows["Essayist"]["notes"]
    assert "not a team" in (marked.out / "hand-backs/Essayist/report.html").read_text("utf-8")


def test_a_team_of_one_brain_sits_an_exam_with_fifty_robots(marked):
    cut, test = marked.teams["Cutter/team.json"], grading.Test("Seek", Library().level("seek"))
    paper = grading.Paper((test,), 2, {})
    crowded = test._replace(level=replace(test.level, goal=replace(test.level.goal, seconds=5)))
    assert paper.mark(cut, crowded, 0) == paper.mark(
        dataclasses.replace(cut, brains=cut.brains * 50), crowded, 0
    )
    assert 0 < paper.mark(cut, crowded, 0).mean < 100
    assert paper.mark(cut, test, 0).mean == marked.grades["Cutter"]["marks"][0]


def test_pages_keep_names_as_text_and_only_the_gradebook_has_secrets(marked):
    for path in marked.out.rglob("*.html"):
        tags, text, page = set(), path.read_text("utf-8"), HTMLParser()
        page.handle_starttag = lambda tag, _, tags=tags: tags.add(tag)
        page.feed(text)
        assert not tags & {"img", "script"}
        secret = any(word in text for word in ("Dodge", "snipers", "related", "built-in plan"))
        assert secret == (path.name == "gradebook.html")
    assert (marked.out / "results.html").read_text("utf-8").count("<svg") == 3


def test_a_hand_back_has_a_report_and_replays_and_no_brains(marked):
    report, *replays = sorted((marked.out / "hand-backs" / "Honest").iterdir(), reverse=True)
    assert report.name == "report.html" and len(replays) == 3
    assert sum(report.read_text("utf-8").count(f"{cause.title}. ") for cause in CAUSES) == 3
    for path in replays:
        replay = read_replay(path)
        assert "Team 2" in [side.name for side in replay.briefing.sides] and not replay.caveat()
        assert b"brains" not in path.read_bytes()


def test_marking_again_replaces_the_hand_backs_and_keeps_the_teachers_own_files(marked):
    (comment := marked.out / "hand-backs" / "Typist" / "comment.txt").write_text("See me")
    again = facts(*marked.command, "--replays", 3)
    assert again["resumed"] == again["battles"] and comment.exists()
    assert [grade["marks"] for grade in again["grades"]] == [g["marks"] for g in marked.result["grades"]]
    assert len(list(comment.parent.iterdir())) == 5


def test_a_built_in_plan_is_known_under_other_names_and_times():
    stages = (replace(stage, seconds=1, repeat=1) for stage in read_plan("snipers").stages)
    renamed = [
        s if isinstance(s.level, str | None) else replace(s, level=replace(s.level, name="X")) for s in stages
    ]
    assert '"snipers"' in "".join(plans_followed(PlanRun(Plan(tuple(renamed))).finish()))
    assert not plans_followed(PlanRun(Plan((Stage(3, "seek"), Stage(2, "range")))).finish())


def test_a_file_can_be_left_out(marked, tmp_path):
    command = *marked.command[:3], tmp_path, *marked.command[4:], "--replays", 0, "--leave-out"
    assert 'did you mean "Typist/team.json"' in nero(*command, "Typist/team").stderr
    result = facts(*command, "Honest/team 2.json")
    assert {"file": "Honest/team 2.json", "reason": "it was left out"} in result["skipped"]
    assert "team 2.json" not in (tmp_path / "results.html").read_text("utf-8")
    assert "Honest/team 1.json" in [team["file"] for team in result["standings"]]


def test_a_cluster_gives_the_same_marks_and_hand_backs(marked, tmp_path):
    command = *marked.command[:3], tmp_path, *marked.command[4:6], "--rounds", 1, "--verify", "--replays", 3
    with LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        assert facts(*command, "--scheduler", cluster.scheduler_address)["grades"] == marked.result["grades"]
    report = "hand-backs/Honest/report.html"
    assert (tmp_path / report).read_bytes() == (marked.out / report).read_bytes()
