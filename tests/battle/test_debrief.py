import pytest
from msgspec.structs import replace

import nero
from nero.arena.level import BattleSetup, Level, Wall
from nero.arena.rulebook import STANDARD
from nero.arena.team import Team
from nero.battle.debrief import debrief
from nero.battle.match import round_match
from nero.battle.replay import Replay, record
from nero.evolution.genome import FIRST_OUTPUT, make_genome

YARD = Level(name="Yard", size=(100.0, 60.0), battle=BattleSetup(ring_seconds=8))
SPLIT = replace(YARD, walls=(Wall((50, 0), (50, 60)),))
AIM = {
    (f"enemy_{where}{side}", "turn"): sign * weight
    for side, sign in (("left", 1), ("right", -1))
    for where, weight in (("just_", 0.5), ("front_", 2.0), ("", 4.0), ("back_", 4.0))
}
TRIGGER, BLAZE, RUSH = {("on_target", "fire"): 1.0}, {("bias", "fire"): 1.0}, {("bias", "drive"): 3.0}


def wired(weights):
    inputs, outputs = STANDARD.input_names, STANDARD.output_names
    links = [
        (inputs.index(a), FIRST_OUTPUT + outputs.index(b), w, False, True) for (a, b), w in weights.items()
    ]
    return Team("Wired", (make_genome(links),))


def fought(team, opponent, arena, rounds=2):
    matches = [round_match((team, opponent), arena, 0, number) for number in range(rounds)]
    replays = [(record(match), number % 2) for number, match in enumerate(matches)]
    for match in matches:
        match.finish()
    return debrief(replays), matches


def test_the_figures_are_those_of_the_battle():
    found, matches = fought(wired(AIM | RUSH | TRIGGER), wired(AIM | TRIGGER), YARD)
    counts = [match.counts[number % 2 * 20 :][:20] for number, match in enumerate(matches)]
    standing, shots, hits, taken = map(sum, zip(*counts[0], *counts[1], strict=True))
    own = found.own
    assert (own.shots, own.hits, found.enemy.hits, len(own.falls)) == (shots, hits, taken, 40 - standing)
    assert (sum(own.hits_by_band), sum(own.shots_by_band)) == (hits, own.shots_aimed)
    assert found.bands == ("0 to 13", "13 to 27", "27 to 40") and own.hits_by_band[2] > own.hits_by_band[0]
    assert not any(fall.to_ring for fall in own.falls) and own.shots_into_walls == own.stuck == 0


@pytest.mark.parametrize(
    ("team", "opponent", "arena", "cause"),
    [
        (AIM | RUSH, AIM | TRIGGER, YARD, "aim"),
        (AIM | RUSH | TRIGGER, AIM | TRIGGER, YARD, "outgunned"),
        (AIM | RUSH | TRIGGER, AIM | RUSH, replace(SPLIT, battle=BattleSetup(seconds=30)), "stuck"),
        ({}, AIM | TRIGGER, replace(YARD, battle=BattleSetup(seconds=20)), "idle"),
        (RUSH | {("bias", "turn"): 3.0}, AIM | RUSH, SPLIT, "ring"),
    ],
)
def test_each_way_of_losing_has_its_cause(team, opponent, arena, cause):
    assert fought(wired(team), wired(opponent), arena)[0].cause.name == cause


def test_shots_into_walls_and_the_first_shot_are_told():
    found, _ = fought(wired(AIM | RUSH | BLAZE), wired(AIM | RUSH), SPLIT)
    assert found.own.shots_into_walls > 0.5 * found.own.shots and found.own.hits == 0
    assert (found.own.fired_first, found.enemy.fired_first) == (2, 0)
    assert all(fall.to_ring for fall in found.own.falls)


@pytest.mark.parametrize(
    ("team", "opponent", "arena"),
    [
        ("rookies", "veterans", "orchard"),
        ("chargers", "wardens", "outposts"),
        ("challenger",) * 2 + ("classic",),
    ],
)
def test_the_drill_is_in_that_arena_against_that_opponent(team, opponent, arena):
    level = nero.load_level(arena)
    drill = fought(nero.load_team(team), nero.load_team(opponent), level)[0].drill(opponent)
    assert (drill.walls, drill.enemies[0].teams) == (level.walls, (opponent,))
    training = nero.Training(drill, team)
    training.run(3 * drill.lifetime)
    assert training.trainer.births


def test_a_battle_that_was_cut_short_at_once_has_a_debrief():
    replay: Replay = record(round_match((wired({}), wired({})), YARD, 0, 0))
    assert debrief([(replay, 0)]).own.shots == 0
