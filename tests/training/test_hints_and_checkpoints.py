from itertools import pairwise

import pytest

from nero.arena.level import Enemy, Flag, Goal, Level, Rewards, Wall
from nero.files.library import Library
from nero.scoring.hints import hints
from nero.scoring.weights import sliders_in_force
from nero.training.checkpoints import INTERVAL, MAX_CHECKPOINTS, Checkpoints
from nero.training.trainer import Trainer

TO_FLAG = {"rewards": Rewards(approach_flag=1), "flags": (Flag((135, 60)),)}  # 105 from the factory.
UNTAUGHT = TO_FLAG | {"rewards": Rewards(approach_flag=1, meet_goal=0)}
TARGET = (Enemy("target", (80, 60)),)


@pytest.mark.parametrize(
    ("level", "words"),
    [
        (Level(), "Every slider is at zero"),
        (Level(rewards=Rewards(approach_flag=-1)), "there is no flag"),
        (Level(rewards=Rewards(hit_target=1)), "there is no enemy"),
        (Level(rewards=Rewards(avoid_fire=1), enemies=TARGET), "nothing shoots"),
        (Level(**TO_FLAG, goal=Goal(reach="flag"), lifetime=9), "lifetime is too short"),
        (Level(**TO_FLAG, goal=Goal(reach="flag", seconds=9), lifetime=20), "time limit is too short"),
        (Level(**TO_FLAG, goal=Goal(reach="enemy")), "there is none"),
        (Level(**TO_FLAG, goal=Goal(reach="enemy"), enemies=TARGET), "resting, because Approach flag"),
        (Level(**UNTAUGHT, goal=Goal(reach="enemy"), enemies=TARGET), "Raise Approach enemy"),
        (Level(**UNTAUGHT, goal=Goal(hits=1), enemies=TARGET), "Raise Hit target"),
        (
            Level(**TO_FLAG, goal=Goal(reach="flag"), walls=(Wall((132, 0), (132, 120)),)),
            "Walls shut the flag",
        ),
    ],
)
def test_a_set_up_that_cannot_teach_gets_one_hint(level, words):
    [hint] = hints(level)
    assert words in hint


@pytest.mark.parametrize("goal", [None, Goal(hits=1), Goal(reach="flag"), Goal(reach="enemy", keep_away=9)])
@pytest.mark.parametrize("enemies", [(), TARGET])
def test_hints_advise_only_what_the_player_may_do(goal, enemies):
    level = Level(rewards=Rewards(1, 1, 1, 1), goal=goal, enemies=enemies)
    assert len(hints(level, ())) == len(hints(level))
    assert "place " not in " ".join(hints(level, {"goal"})).lower()
    assert "change the goal" not in " ".join(hints(level, {"field"})).lower()


@pytest.mark.parametrize("name", ["seek", "rover", "wall"])
def test_a_sound_drill_gets_none(name):
    assert hints(Library().level(name)) == []


@pytest.mark.parametrize("door", [3, 4, 20])
def test_a_narrow_door_is_a_way(door):
    walls = Wall((61, 0), (61, 30)), Wall((61, 30 + door), (61, 120))
    assert hints(Level(**TO_FLAG, goal=Goal(reach="flag"), walls=walls, lifetime=20)) == []


def test_avoid_fire_is_in_force_with_friendly_fire_and_no_guns():
    level = Level(rewards=Rewards(avoid_fire=1), friendly_fire=True)
    assert hints(level) == []
    assert sliders_in_force(level)["avoid_fire"] == 1


def test_checkpoints_stay_bounded_span_the_run_and_keep_the_moment_before_a_change():
    checkpoints = Checkpoints(Trainer(Level(), robots=2))
    for step in range(1, 1001):
        checkpoints.advance(INTERVAL)
        if step == 800:
            checkpoints.keep("before wall added")
    times = [checkpoint.played / INTERVAL for checkpoint in checkpoints.kept]
    assert len(times) == MAX_CHECKPOINTS
    assert (times[0], times[-3:]) == (0, [998, 999, 1000])
    assert all(later - earlier <= max(1, (1000 - earlier) / 2) for earlier, later in pairwise(times))
    assert "before wall added" in [checkpoint.note for checkpoint in checkpoints.kept]
