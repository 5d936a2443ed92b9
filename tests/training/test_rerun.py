import dataclasses
import zlib

import pytest
from msgspec.structs import replace

from nero.arena import provenance
from nero.arena.level import Enemy, Rewards, Wall
from nero.battle.squad import field_squad, pick_squad
from nero.evolution.settings import Settings
from nero.files.library import Library
from nero.files.teams import decode_team, encode_team
from nero.teaching.lessons import Lesson
from nero.training import journal
from nero.training.plan import Plan, Stage
from nero.training.plan_run import PlanRun
from nero.training.rerun import Rerun
from nero.training.trainer import Trainer


def saved(team):
    return decode_team(encode_team(team, ""), "")


def verdict(team):
    return Rerun(saved(team), Library()).finish()


def trained(seconds, team=None, seed=1, level="seek"):
    return saved(PlanRun(Plan((Stage(seconds, level),), "Team"), seed=seed, team=team).finish())


def edited(team, **changes):
    runs = (*team.history.runs[:-1], replace(team.history.runs[-1], **changes))
    return dataclasses.replace(team, history=replace(team.history, runs=runs))


def test_everything_that_a_player_can_do_is_run_again_exactly():
    trainer, moments = Trainer(Library().level("rover"), trained(3), seed=7), []
    rover = trainer.world.robots_of(0)[0]
    for command in (
        lambda: trainer.edit(replace(trainer.level, rewards=Rewards(hit_target=0.5, approach_enemy=1))),
        lambda: trainer.drive(rover, (1.0, 0.5, True)),
        lambda: moments.append(trainer.snapshot()),
        lambda: trainer.drive(rover, None),
        lambda: trainer.smite(3),
        trainer.milestone,
        lambda: trainer.teach(Lesson(("approach",))),
        lambda: trainer.teach(Lesson(recordings=("circle",))),
        lambda: (moments.append(trainer.snapshot()), trainer.restore(moments[0])),
        lambda: trainer.restore(moments[1]),
        lambda: trainer.teach(Lesson(imitation=0.2)),
        lambda: trainer.converge(5),
        lambda: trainer.configure(Settings(method="neat")),
        lambda: (trainer.keep_as("old"), trainer.run(1)),
        lambda: trainer.edit(
            replace(trainer.level, enemies=(Enemy("rival", (90, 60), teams=("old", "rookies")),))
        ),
    ):
        trainer.run(37)
        command()
    trainer.run(100)
    team = trainer.team("")
    assert verdict(team).outcome == "confirmed"
    first, second = team.history.runs
    assert (first.seed, second.seed, second.ancestors[0].fingerprint) == (1, 7, first.fingerprint)
    assert [activity.kind for activity in second.activities] == ["drill", "advice", "showing"]
    assert second.activities[0].seconds == pytest.approx(second.seconds) == team.trained_seconds - 3


def test_a_squad_is_checked_through_its_teams_and_an_opponent_sees_no_history():
    first, second = trained(4), saved(PlanRun(Plan((Stage(5, "seek"),), chassis="scout")).finish())
    squad = pick_squad("Mix", [(first, 0), (second, 1), (trained(2, first), 0)])
    assert (verdict(squad).outcome, squad.history.seconds_spent) == ("confirmed", 11)
    assert not field_squad(squad, 20).history.runs


def test_a_difference_is_never_held_against_another_kind_of_computer():
    team = edited(trained(3), seed=2)
    assert verdict(team).outcome == "differs" and "no proof" in verdict(team).text
    for elsewhere in (edited(team, computer="Darwin arm99"), edited(team, version="0.0.1")):
        assert verdict(elsewhere).outcome == "inexact" and "says nothing" in verdict(elsewhere).text
    assert verdict(edited(trained(3), computer="Darwin arm99")).outcome == "confirmed"


def test_a_true_history_does_not_cover_other_brains_or_other_times():
    team = trained(3)
    for forged in ({"brains": trained(3, seed=2).brains}, {"trained_seconds": 7200}):
        assert verdict(dataclasses.replace(team, **forged)).outcome == "differs"


def test_what_cannot_be_run_again_says_why(random_team):
    team, library = trained(1), Library()
    endless = zlib.compress(
        zlib.decompress(team.history.runs[0].journal).replace(b'"tick":30', b'"tick":3000000')
    )
    library.save_team(random_team("Mine"))
    sparred = trained(
        9, level=replace(library.level("seek"), enemies=(Enemy("rival", (50, 60), teams=("Mine",)),))
    )
    library.save_team(random_team("Mine", seed=1), overwrite=True)
    for unchecked, words in (
        (random_team(), "no history"),
        (trained(1, random_team()), 'began from "Random"'),
        (edited(team, journal=b"rubbish"), "damaged"),
        (edited(team, journal=endless), "24 hours"),
        (edited(team, journal=zlib.compress(bytes(70 * 2**20))), "no whole journal"),
        (sparred, 'against "Mine"'),
    ):
        assert verdict(unchecked).outcome == "unchecked" and words in verdict(unchecked).text


def test_hours_of_editing_keep_the_file_small_and_within_its_limits():
    level = replace(Library().level("seek"), walls=tuple(Wall((n, 1), (n, 9)) for n in range(1, 20)))
    book, team = journal.Journal(None, 0), trained(0)
    for tick in range(20_000):  # Five minutes of dragging a wall, without a pause.
        book.add(journal.Step(tick, "edit", replace(level, name=str(tick // 100), factory=(tick / 170, 50))))
    (run,) = book.history(team, 20_000).runs
    assert len(run.journal) < 500_000 and len(run.activities) == provenance.MAX_ACTIVITIES
    assert sum(activity.seconds for activity in run.activities) == pytest.approx(20_000 / 30)
    history = provenance.Provenance()
    for seed in range(provenance.MAX_RUNS + 5):
        history = provenance.descended([history], replace(run, seed=seed, activities=run.activities[:2]))
    data = encode_team(dataclasses.replace(team, history=history), "")
    assert len(data) < 4_000_000 and len(decode_team(data, "").history.runs) == provenance.MAX_RUNS
