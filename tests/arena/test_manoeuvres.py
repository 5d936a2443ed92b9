import math

import pytest

from nero.arena.chassis import Build
from nero.arena.level import Brush, Enemy, Flag, Level, Wall
from nero.arena.manoeuvres import MANOEUVRE_NAMES
from nero.arena.rulebook import STANDARD
from nero.arena.state import ORDERED
from nero.arena.team import Team
from nero.arena.world import World
from nero.battle.match import Match
from nero.battle.squad import pick_squad
from nero.errors import NeroError
from nero.evolution.genome import FIRST_OUTPUT, make_genome
from nero.files.library import Library
from nero.files.teams import decode_team, encode_team
from nero.scoring.exam import examine
from nero.teaching.lessons import Lesson
from nero.training.trainer import Trainer
from tests.arena.scenes import brain, homing, place, run, staged

SCRIPTED = (Build(manoeuvres=True),)
TARGET = (Enemy("target", (80, 60)),)


def always(manoeuvre):
    bias, output = STANDARD.input_names.index("bias"), FIRST_OUTPUT + MANOEUVRE_NAMES.index(manoeuvre)
    return Team(manoeuvre, (make_genome([(bias, output, 1.0, False, True)]),), builds=SCRIPTED)


def after(manoeuvre, seconds, **things):
    world = World(Level(**things), always(manoeuvre).brains, [1], 0, builds=SCRIPTED)
    place(world, 0, 50, 60, 100)
    run(world, 30 * seconds)
    return world.robots[0]


@pytest.mark.parametrize(
    ("manoeuvre", "nearest", "farthest"), [("hold", 29.9, 30.1), ("attack", 0, 15), ("fall_back", 40, 50)]
)
def test_those_that_face_the_enemy_fire_at_it(manoeuvre, nearest, farthest):
    robot = after(manoeuvre, 3, enemies=TARGET)
    assert nearest < robot["enemy_distance"] < farthest
    assert robot["hits_scored"] > 0


def test_flanking_goes_round_the_enemy():
    robot = after("flank", 3, enemies=TARGET)
    assert abs(robot["y"] - 60) > 10
    assert robot["enemy_distance"] < 30


def test_taking_cover_finds_cover_or_brush_or_else_runs():
    robot = after("take_cover", 5, enemies=TARGET, cover=(Wall((60, 65), (60, 80)),))
    assert robot["sheltered"]
    assert robot["hits_scored"] > 0
    assert after("take_cover", 5, brush=(Brush((30, 40)),))["concealed"]
    assert after("take_cover", 3, enemies=TARGET)["enemy_distance"] > 50


def test_going_to_the_flag_gets_round_a_wall_and_stops():
    robot = after("go_to_flag", 12, flags=(Flag((90, 60)),), walls=(Wall((70, 50), (70, 70)),))
    assert robot["flag_distance"] < 4
    assert robot["speed"] < 0.01


def test_a_program_can_order_a_manoeuvre():
    world = staged(Level(), [(20, 20, 0), (60, 60, 0)])
    world.robots["controller"], world.robots["manoeuvre"] = ORDERED, MANOEUVRE_NAMES.index("regroup")
    run(world, 150)
    assert math.dist(*world.robots[["x", "y"]].tolist()) < 13


def test_both_kinds_share_a_squad_its_file_and_a_battle():
    ordinary = Team("ordinary", (homing("enemy", fire={"bias": 9}),))
    squad = pick_squad("both", [(always("attack"), 0), (ordinary, 0), (always("regroup"), 0)])
    match = Match((decode_team(encode_team(squad, ""), ""), Team("idle", (brain(),))), Level())
    assert match.finish().winner == 0
    assert match.world.robots["hits_scored"][0:20:3].sum() > 0
    assert match.world.robots["hits_scored"][1:20:3].sum() > 0


def test_a_level_can_forbid_them():
    level, ordinary = Level(manoeuvres=False), Team("ordinary", (brain(),))
    for attempt in (
        lambda: Match((ordinary, always("attack")), level),
        lambda: Trainer(level, manoeuvres=True),
        lambda: Trainer(Level(), always("hold"), robots=2).edit(level),
    ):
        with pytest.raises(NeroError, match="forbids"):
            attempt()


def test_a_team_keeps_its_kind_of_outputs():
    with pytest.raises(NeroError, match="different outputs"):
        Trainer(Level(), Team("ordinary", (brain(),)), manoeuvres=True)
    with pytest.raises(NeroError, match="cannot take them"):
        Trainer(Level(), robots=2, manoeuvres=True).teach(Lesson(("approach",)))


@pytest.mark.parametrize("drill", ["seek", "chase"])
def test_a_team_learns_which_to_pick(drill):
    level = Library().level(drill)
    trainer = Trainer(level, manoeuvres=True)
    trainer.run(30 * 90)
    assert examine(trainer.team(""), level).passed >= 40
