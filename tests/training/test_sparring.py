import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

import nero
from nero.arena.level import BattleSetup, Level, Rewards
from nero.evolution.genome import make_genome
from nero.files.library import Library
from nero.files.teams import encode_team
from nero.scoring.rewards import COMPONENT_COUNT, HOLD, MEET
from nero.training.form import Form
from nero.training.plan import Plan, Stage, read_plan, write_plan
from nero.training.plan_run import PlanRun
from nero.training.recorded import recorded_plan
from nero.training.rerun import Rerun
from nero.training.sparring.bouts import Bout, Outcome, fight
from nero.training.sparring.contest import NOISE, Contender, Contest, Pairing
from nero.training.sparring.fixtures import MOST_SELVES, Fixtures
from nero.training.sparring.terms import Terms
from nero.workers import Pool

PIT = Level(name="Pit", size=(80, 60), battle=BattleSetup(ring_seconds=3))
ONLY = [Pairing("them", 0)]
WORTHS = np.eye(COMPONENT_COUNT)[MEET]


def links(team):
    return [brain.tolist() for brain in team.brains]


def sparred(battles, start=None, against="rookies", seed=1, **options):
    training = nero.Training("sandbox", start, seed=seed)
    training.spar(against, battles, PIT, **options)
    return training


def test_random_brains_learn_to_beat_an_opponent():
    team = sparred(80, against="chargers").team()
    assert nero.fight(team, "chargers", PIT, rounds=10, seed=99).wins[0] >= 8


def test_the_result_depends_neither_on_the_workers_nor_on_pauses():
    alone = sparred(40).team()
    assert encode_team(sparred(40, workers=2).team(), "") == encode_team(alone, "")
    trainer = nero.Training("sandbox", seed=1).trainer
    sparring = trainer.begin_sparring(Terms(("rookies",), (PIT,)))
    for until in (1, 17, 18, 40):
        while sparring.advance(Pool(1), until):
            sparring.showpiece().match().run(3)
    assert (links(trainer.team("")), trainer.trained_seconds) == (links(alone), alone.trained_seconds)


def test_every_battle_counts_toward_the_training_time():
    trainer = nero.Training("range", "snipers").trainer
    before, sparring = trainer.trained_seconds, trainer.begin_sparring(Terms(("rookies",), (PIT,)))
    lengths = []
    while len(lengths) < 30:
        lengths.append(fight(sparring.showpiece()).seconds)
        sparring.advance(Pool(1), 30)
    trainer.end_sparring()
    assert trainer.team("").trained_seconds == pytest.approx(before + sum(lengths))
    assert {battle.role for battle in sparring.battles} >= {"breeding", "challenger"}


def test_a_team_is_unchanged_until_a_better_squad_is_found():
    assert links(sparred(12, "snipers").team()) == links(nero.load_team("snipers"))


def test_the_sliders_shape_the_style():
    def stillness(hold):
        total = 0
        for seed in range(3):
            team = sparred(60, seed=seed, rewards={"hold_position": hold}).team()
            bout = Bout(team, nero.load_team("rookies"), PIT, Rewards(), 0, 0)
            total += fight(bout).scores[:, HOLD].mean()
        return total / 3

    assert stillness(1.0) > stillness(-1.0) + 0.2


def test_going_back_undoes_sparring_and_a_plan_records_what_stands():
    training = nero.Training("range", seed=3)
    trainer = training.trainer
    training.run(2)
    training.spar("rookies", 32, PIT)
    kept, moment = training.team(), trainer.snapshot()
    training.spar("chargers", 32, PIT)
    trainer.restore(moment)
    assert (links(training.team()), trainer.trained_seconds) == (links(kept), kept.trained_seconds)
    plan = recorded_plan(trainer)
    assert [stage.against for stage in plan.stages if stage.battles] == [("rookies",)]
    assert links(PlanRun(plan).finish()) == links(kept)


def test_a_plan_spars_between_drills_with_teams_that_it_kept(tmp_path):
    stages = (
        Stage(3, "range", keep_as="younger"),
        Stage(battles=30, against=("younger", "self"), arenas=(PIT,)),
        Stage(1),
    )
    write_plan(Plan(stages, "Mixed"), tmp_path / "plan.toml")
    run = PlanRun(read_plan(tmp_path / "plan.toml"))
    team = run.finish()
    assert (run.battles, run.trainer.seconds, team.level.name) == (30, 4, nero.load_level("range").name)
    assert [activity.kind for activity in team.history.runs[-1].activities] == ["drill", "sparring"]
    assert Rerun(team, Library()).finish().outcome == "confirmed"


def test_a_plan_breeds_a_rival_from_nothing_and_resumes_the_team_that_it_kept():
    league = (
        Stage(20, "range", keep_as="main"),
        Stage(battles=20, against=("main",), arenas=(PIT,), start_over=True, keep_as="upstart"),
        Stage(battles=4, against=("upstart",), arenas=(PIT,), resume="main"),
    )
    run = PlanRun(Plan(league))
    team, kept = run.finish(), run.trainer.sparring
    assert links(team) == links(kept["main"]) != links(kept["upstart"])
    assert team.trained_seconds > kept["upstart"].trained_seconds
    assert Rerun(team, Library()).finish().outcome == "confirmed"


@pytest.mark.parametrize(
    ("stage", "message"),
    [
        ("battles = 5", "opponents"),
        ('against = ["rookies"]', "needs battles"),
        ('battles = 5\nagainst = ["rookies"]\nseconds = 3', 'no "seconds"'),
        ('battles = 5\nagainst = ["nobody"]', "nobody"),
        ('battles = 5\nagainst = ["challenger"]\narenas = ["open"]', "classic"),
        ('level = "range"', "needs seconds"),
        ('level = "range"\nseconds = 1\nresume = "elders"', "no earlier stage"),
    ],
)
def test_a_stage_that_cannot_spar_says_why(tmp_path, stage, message):
    (tmp_path / "plan.toml").write_text(f"format = 1\n[[stages]]\n{stage}\n")
    with pytest.raises(nero.NeroError, match=message):
        nero.run_plan(tmp_path / "plan.toml")


def test_opponents_of_one_name_are_both_met():
    twins = [dataclasses.replace(nero.load_team(name), name="self") for name in ("rookies", "chargers")]
    changes = sparred(4, against=[*twins, "self"]).trainer.history.changes
    assert len(set(changes[-1].sparring[0].against)) == 3


@pytest.mark.parametrize("method", ["neat", "esp", "pareto"])
def test_every_method_spars(method):
    training = nero.Training("sandbox", method=method)
    before = links(training.team())
    training.spar("cowards", 48, replace(PIT, battle=BattleSetup(seconds=6)))
    assert links(training.team()) != before


def contest_between(kept_lead, challenger_lead, seed):
    """Whether the challenger is promoted."""
    contest, dice = Contest([make_genome([])], 5, proven=True), np.random.default_rng(seed)
    contest.challenge(())
    challenger = contest.challenger
    while contest.challenger:
        contender, pairing = contest.book(ONLY)
        lead = dice.normal(challenger_lead if contender is challenger else kept_lead, NOISE)
        contender.outcomes[pairing].append(Outcome(Form(1), lead, 1.0, np.zeros((1, COMPONENT_COUNT))))
        contest.decide(1, 1000, WORTHS)
    return contest.kept is challenger


def test_the_kept_squad_gives_way_to_a_better_one_and_seldom_to_luck():
    assert sum(contest_between(0.0, 0.3, seed) for seed in range(100)) >= 90
    assert sum(contest_between(0.0, -0.1, seed) for seed in range(100)) <= 3


def test_the_hardest_opponents_are_met_most_and_the_easiest_selves_leave():
    team, kept = nero.load_team("rookies"), Contender(())
    fixtures = Fixtures({"hard": team, "easy": team}, 1, np.random.default_rng(0))
    for name, wins in (("hard", 0), ("easy", 1), ("self 2", 1)):
        kept.outcomes[Pairing(name, 0)] = [Outcome(Form(1, wins), 0.0, 1.0, np.zeros(0))] * 8
    assert sum(fixtures.draw(kept).opponent == "hard" for _ in range(100)) > 85
    for _ in range(MOST_SELVES + 1):
        fixtures.add_self(team, kept)
    names = {pairing.opponent for pairing in fixtures.pairings}
    assert len(names) == MOST_SELVES + 2 and "self 1" in names and "self 2" not in names
