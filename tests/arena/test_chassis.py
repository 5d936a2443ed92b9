"""Chassis, from their table to team files, squads, battles and replays."""

import dataclasses
import json
import random
from contextlib import closing

import numpy as np
import pytest

import nero
from nero.arena.chassis import CHASSIS, Build
from nero.arena.level import Enemy, Level
from nero.arena.team import Team
from nero.arena.world import World
from nero.battle.lan.guest import Guest
from nero.battle.lan.host import LOOPBACK, Host
from nero.battle.match import Match
from nero.battle.replay import read_replay, record, write_replay
from nero.battle.squad import pick_squad
from nero.env import array_env
from nero.errors import NeroError
from nero.files.teams import decode_team, encode_team, write_team
from nero.training.plan_run import PlanRun
from nero.training.recorded import recorded_plan
from nero.training.trainer import Trainer
from tests.arena.scenes import brain, homing, place, run
from tests.battle.test_lan import until
from tests.files.test_fuzz import fuzz

EACH = pytest.mark.parametrize("chassis", CHASSIS, ids=lambda chassis: chassis.name)


def team_in(chassis):
    return Team(chassis, (homing("enemy", fire={"bias": 9}),), builds=(Build(chassis),))


def mixed_squad():
    return pick_squad("mixed", [(team_in(chassis.name), 0) for chassis in CHASSIS])


@EACH
def test_it_drives_and_turns_as_its_row_says(chassis):
    world = World(
        Level(), [brain(drive={"bias": 9}), brain(turn={"bias": 9})], [2], 0, builds=[Build(chassis.name)]
    )
    place(world, 0, 10, 10)
    place(world, 1, 80, 80)
    run(world, 60)
    before = world.robots["heading"][1]
    world.step()
    assert world.robots["speed"][0] * 30 == pytest.approx(chassis.top_speed, rel=0.01)
    assert np.degrees(world.robots["heading"][1] - before) % 360 * 30 == pytest.approx(chassis.top_turn)


@EACH
@pytest.mark.parametrize("beyond", [-1, 1])
def test_its_gun_has_its_range_rate_and_damage(chassis, beyond):
    builds = [Build(chassis.name), Build()]
    world = World(Level(), [brain(fire={"bias": 9}), brain()], [1, 1], 0, builds=builds)
    place(world, 0, 10, 60)
    place(world, 1, 10 + chassis.gun_range + beyond, 60)
    run(world, chassis.reload_ticks + 1)
    gunner, victim = world.robots
    assert (gunner["shots_fired"], gunner["health"]) == (2, chassis.hit_points)
    assert (victim["hits_taken"] > 0) == (beyond < 0)
    assert victim["health"] == CHASSIS[0].hit_points - victim["hits_taken"] * chassis.damage


def test_no_chassis_is_as_good_as_another_at_everything():
    merits = np.array([(c.top_speed, c.hit_points, c.gun_range, c.damage / c.reload_ticks) for c in CHASSIS])
    assert (merits[:, None] >= merits).all(axis=2).sum() == len(CHASSIS)


def test_a_squad_keeps_each_chassis_through_its_file_a_battle_and_a_replay(tmp_path):
    squad = decode_team(encode_team(mixed_squad(), "test"), "test")
    match = Match((team_in("scout"), squad), Level())
    replay = record(match)
    match.run(200)
    write_replay(replay, tmp_path / "battle.replay")
    figures = read_replay(tmp_path / "battle.replay").moment(200).frame.figures
    assert figures["chassis"].tolist() == [1] * 20 + [row % 3 for row in range(20)]
    assert figures["health"].tolist() == match.world.robots["health"].tolist()


def test_a_standard_team_is_written_without_the_new_keys():
    assert not {"builds", "manoeuvres", "deployment"} & set(json.loads(encode_team(team_in("standard"), "")))


@pytest.mark.parametrize(
    ("builds", "message"),
    [([{"chassis": "tank"}], 'no chassis "tank"'), ([{}, {}], "3 brains but 2 builds"), ([], "length")],
)
def test_bad_builds_in_a_file_are_named(builds, message):
    contents = json.loads(encode_team(mixed_squad(), "")) | {"builds": builds}
    with pytest.raises(NeroError, match=message):
        decode_team(json.dumps(contents).encode(), "test")


@pytest.mark.parametrize(
    "change", [{"builds": ()}, {"builds": ("scout",)}, {"deployment": {"scout": (2, 0)}}]
)
def test_bad_builds_and_posts_from_python_are_refused(change):
    with pytest.raises(NeroError, match=next(iter(change))):
        nero.fight(dataclasses.replace(team_in("scout"), **change), "rookies")


def test_mangled_builds_posts_and_shelter_are_explained_or_can_be_used(tmp_path):
    arena = nero.load_level("thicket")
    team = dataclasses.replace(team_in("scout"), deployment={"scout": (1, 1)}, level=arena)
    write_team(team, tmp_path / "team.json")
    write_replay(record(Match((team, mixed_squad()), arena)), tmp_path / "battle.replay")
    for name in ("team.json", "battle.replay"):
        assert 0 < fuzz(tmp_path / name, random.Random(0), 100) < 100


def test_a_guests_chassis_and_posts_reach_the_host_and_come_back_in_its_frames():
    squad = dataclasses.replace(mixed_squad(), deployment={"scout": (0, 1)})
    with (
        closing(Host(team_in("long_gun"), nero.load_level("thicket"), LOOPBACK, 0)) as host,
        closing(Guest(squad, host.address, host.code.text)) as guest,
    ):
        until(lambda: host.opponent and guest.opponent)
        host.start()
        until(lambda: guest.replay and guest.replay.rows)
        figures = guest.replay.moment(0).frame.figures
        assert guest.replay.briefing.level.brush
    assert figures["chassis"].tolist() == [2] * 20 + [row % 3 for row in range(20)]
    assert figures["y"][figures["chassis"] == 1].max() < 30


def test_rivals_come_in_their_own_chassis():
    level = Level(enemies=(Enemy("rival", (100, 60), teams=("mixed",), count=6),))
    world = World(level, [brain()], [1], 0, {"mixed": mixed_squad()})
    assert sorted(world.robots["chassis"][1:].tolist()) == [0, 0, 1, 1, 2, 2]


def test_a_team_keeps_its_chassis_through_training_and_plans():
    training = nero.Training("seek", robots=4, chassis="Long gun")
    training.run(1)
    team = training.trainer.team("guns")
    assert team.builds == (Build("long_gun"),)
    assert Trainer(Level(), team, robots=4).world.robots["chassis"].tolist() == [2] * 4
    assert Trainer(Level(), team, robots=4, chassis="scout").team("").builds == (Build("scout"),)
    assert PlanRun(recorded_plan(training.trainer)).finish().builds == team.builds


def test_a_mixed_squad_trains_only_in_a_named_chassis():
    with pytest.raises(NeroError, match="one chassis"):
        Trainer(Level(), mixed_squad())
    assert Trainer(Level(), mixed_squad(), robots=4, chassis="scout").build == Build("scout")


def test_the_classic_rules_have_one_chassis():
    with pytest.raises(NeroError, match="no chassis"):
        encode_team(dataclasses.replace(team_in("scout"), rules="classic"), "test")


def test_an_environment_takes_a_chassis_and_keeps_its_first_columns():
    env = array_env("range", robots=1, chassis="scout")
    env.reset(seed=0)
    steps = [env.step([[0, 0, 1, 0]]).observations[0, env.input_names.index("reloading")] for _ in range(2)]
    assert steps == pytest.approx([1, 1 - 1 / CHASSIS[1].reload_ticks])
    assert env.input_names.index("bias") == 37


@pytest.mark.parametrize("own", [Build(), Build("scout"), Build("long_gun", True)], ids=str)
def test_carried_rivals_keep_their_own_builds(own):
    level = Level(enemies=(Enemy("rival", (100, 60), teams=("mixed",), count=4),))
    picker = Trainer(Level(), manoeuvres=True, chassis="scout").team("picker")
    rival = pick_squad("mixed", [(mixed_squad(), 0), (mixed_squad(), 2), (picker, 0)])
    first = Trainer(level, sparring={"mixed": rival}, chassis=own.chassis, manoeuvres=own.manoeuvres)
    again = Trainer(level, decode_team(encode_team(first.team("Owls"), ""), ""))
    assert again.sparring["mixed"].builds == rival.builds
    assert [each.tolist() for each in again.sparring["mixed"].brains] == [
        each.tolist() for each in rival.brains
    ]
    assert again.world.robots["chassis"].tolist() == first.world.robots["chassis"].tolist()


def test_a_file_gives_rivals_with_no_builds_the_teams_and_refuses_builds_that_do_not_fit():
    team = dataclasses.replace(team_in("scout"), sparring={"elders": (brain(),)})
    data = json.loads(encode_team(team, ""))
    assert "sparring_builds" not in data
    assert decode_team(json.dumps(data).encode(), "").rival_builds("elders") == (Build("scout"),)
    for builds in ({"elders": [{}, {}]}, {"others": [{}]}, {"elders": [{"chassis": "tank"}]}):
        with pytest.raises(NeroError, match=r"do not match its brains|tank"):
            decode_team(json.dumps(data | {"sparring_builds": builds}).encode(), "")
