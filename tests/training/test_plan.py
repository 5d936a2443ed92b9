import csv

import pytest
from msgspec.structs import replace

from nero.arena.level import Enemy, Goal, Level, Rewards, Wall
from nero.battle.match import play_series
from nero.errors import NeroError
from nero.evolution.methods import METHODS
from nero.evolution.settings import declarations, methods_reading
from nero.files.levels import write_level
from nero.files.library import Library
from nero.files.teams import decode_team, encode_team
from nero.scoring.exam import examine
from nero.training.plan import Plan, Stage, read_plan, shipped_plans, write_plan
from nero.training.plan_run import PlanRun, stage_levels
from nero.training.recorded import recorded_plan
from nero.training.runlog import write_csv
from nero.training.trainer import Trainer


def genes(team):
    return [brain.tolist() for brain in team.brains]


def test_stages_follow_each_other_and_inherit_the_level():
    stages = Stage(2, "seek", milestone=True), Stage(3, rewards=Rewards(hit_target=1), lifetime=5)
    run = PlanRun(Plan(stages))
    run.run(59)
    assert (run.stage, run.trainer.milestones) == (0, ())
    run.run(1)
    assert (run.stage, run.trainer.level.name, run.trainer.level.lifetime) == (1, "Seek", 5)
    assert run.trainer.level.rewards == Rewards(hit_target=1)
    assert run.trainer.milestones
    run.run(10_000)
    assert (run.done, run.trainer.seconds) == (True, 5)


def test_a_pass_rate_ends_a_stage_at_the_same_tick_whatever_the_step():
    plan = Plan((Stage(200, "seek", pass_rate=0.5), Stage(2, "wall")))
    whole, stepped = PlanRun(plan), PlanRun(plan)
    while not stepped.done:
        stepped.run(7)
    assert genes(whole.finish()) == genes(stepped.finish())
    assert whole.trainer.seconds < 100


def test_rivals_can_be_earlier_selves():
    sparring = Level(lifetime=2, enemies=(Enemy("rival", (100, 60), teams=("self", "early", "rookies")),))
    run = PlanRun(Plan((Stage(1, "seek", keep_as="early"), Stage(4, sparring, repeat=2))))
    run.run(30)
    first_self = run.trainer.sparring["self"]
    run.run(120)
    assert run.trainer.sparring["self"] is not first_self
    assert len(run.trainer.world.networks.genomes) == 50 + 3 * 20
    assert run.trainer.frame().figures["side"].sum() == 5


@pytest.mark.parametrize(
    ("stage", "cause"),
    [
        (Stage(1, "nowhere"), "nowhere"),
        (Stage(1, "sandbox", pass_rate=0.5), "no goal"),
        (Stage(1, Level(enemies=(Enemy("rival", (9, 9), teams=("ghosts",)),))), "ghosts"),
        (Stage(1, Level(enemies=(Enemy("rival", (9, 9), teams=("",)),))), "no such file"),
    ],
)
def test_a_bad_stage_is_found_before_training_starts(stage, cause):
    with pytest.raises(NeroError, match=f"Stage 2.*{cause}"):
        PlanRun(Plan((Stage(1e6, "seek"), stage)))


@pytest.mark.parametrize(
    "level",
    ["'my/café.toml'", r"'my\Café.TOML '", '"my/cafe\u0301.toml"', "{ rules = 'NERO', lifetime = 7 }"],
)
def test_a_level_is_found_beside_its_plan_or_in_it_however_it_is_typed(tmp_path, level):
    write_level(Level(lifetime=7), tmp_path / "my" / "café.toml")
    (tmp_path / "plan.toml").write_text(f"format = 1\n[[stages]]\nlevel = {level}\nseconds = 1\n", "utf-8")
    assert PlanRun(read_plan(tmp_path / "plan.toml")).trainer.level.lifetime == 7


def test_an_unknown_plan_gets_a_suggestion():
    for ref, hint in ("Snippers", 'did you mean "snipers"'), ("x" * 5000, "choose from"):
        with pytest.raises(NeroError, match=hint):
            read_plan(ref)


def test_a_recorded_plan_trains_the_same_team_again(tmp_path):
    trainer = Trainer(Library().level("seek"), seed=4)
    trainer.run(300)
    trainer.edit(replace(trainer.level, rewards=Rewards(approach_enemy=0.5, hit_target=1)))
    trainer.run(200)
    trainer.milestone()
    trainer.edit(replace(trainer.level, walls=(Wall((55, 50), (55, 70)),)))
    trainer.run(200)
    write_plan(recorded_plan(trainer), tmp_path / "mine.toml")
    assert genes(PlanRun(read_plan(tmp_path / "mine.toml")).finish()) == genes(trainer.team(""))


def test_what_was_undone_is_not_recorded():
    trainer = Trainer(Library().level("seek"))
    trainer.run(60)
    before = trainer.snapshot()
    trainer.milestone()
    trainer.edit(Library().level("wall"))
    trainer.run(90)
    trainer.restore(before)
    trainer.run(30)
    stages = recorded_plan(trainer).stages
    assert [(s.seconds, s.level and s.level.name, s.milestone) for s in stages] == [
        (2, "Seek", False),
        (1, None, False),
    ]


def test_the_log_has_a_row_a_second_with_the_sliders_and_changes(tmp_path):
    run = PlanRun(Plan((Stage(2, "seek"), Stage(2, rewards=Rewards(approach_enemy=-0.5)))))
    run.finish()
    write_csv(run.trainer.history, tmp_path / "log.csv")
    rows = list(csv.DictReader((tmp_path / "log.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["seconds"], row["slider_approach_enemy"], row["changes"]) for row in rows] == [
        ("1.0", "1.0", ""),
        ("2.0", "1.0", ""),
        ("3.0", "-0.5", "approach enemy -50"),
        ("4.0", "-0.5", ""),
    ]


def test_every_shipped_team_has_a_plan_that_can_start():
    plans = shipped_plans()
    assert {entry.path.stem for entry in Library().teams()} <= plans.keys()
    assert all(stage_levels(read_plan(name), Library()) for name in plans)


def test_training_pays_in_battle():
    library = Library()
    arena, untrained = library.level("open"), Trainer(library.level("range")).team("untrained")
    for stronger, weaker in (("rookies", untrained), ("veterans", library.team("chargers"))):
        assert play_series((library.team(stronger), weaker), arena, 4, 0).wins[0] >= 3


def test_the_pathfinders_get_through_new_mazes():
    team, mazes = Library().team("pathfinders"), Library().level("mazes")
    assert sum(examine(team, mazes, seed=seed).passed for seed in range(5)) >= 175


def test_a_saved_team_goes_on_with_the_rivals_that_its_plan_made():
    rivals = Enemy("rival", (90, 60), teams=("elders", "self", "rookies"))
    level = Level(rewards=Rewards(hit_target=1), goal=Goal(hits=1), enemies=(rivals,))
    run = PlanRun(Plan((Stage(1, "seek", keep_as="unused"), Stage(1, keep_as="elders"), Stage(1, level))))
    team = decode_team(encode_team(run.finish(), "saved"), "saved")
    assert list(team.sparring) == ["elders"]
    for trainer in (Trainer(team.level, team), PlanRun(Plan((Stage(1, team.level),)), team=team).trainer):
        met = trainer.snapshot().rivals
        assert genes(met["elders"]) == genes(run.trainer.sparring["elders"])[:20]
        assert sorted(genes(met["self"])) == sorted(genes(team))
        assert list(trainer.team("Again").sparring) == ["elders"]
    assert examine(team, team.level).robots == len(team.brains)
    with pytest.raises(NeroError, match="elders"):
        Trainer(team.level)


@pytest.mark.parametrize("method", METHODS)
def test_settings_that_a_method_is_said_not_to_read_make_no_difference(method):
    unread = {s.name: s.high for s in declarations() if method not in methods_reading(s.name)}
    plain, changed = (
        PlanRun(Plan((Stage(40, "seek"),), robots=12, settings={"method": method, **changes}))
        for changes in ({}, unread)
    )
    assert genes(plain.finish()) == genes(changed.finish()) and plain.trainer.births
