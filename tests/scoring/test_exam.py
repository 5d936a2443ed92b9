import pytest
from msgspec.structs import replace

from nero.arena.level import Enemy, Flag, Goal, Level, Wall
from nero.arena.team import Team
from nero.errors import NeroError
from nero.evolution.settings import Settings
from nero.scoring.exam import examine
from nero.training.trainer import Trainer
from tests.arena.scenes import brain, homing

TARGET = Level(enemies=(Enemy("target", (70, 60)),))
TURRET = Level(enemies=(Enemy("turret", (120, 60), sweep="tracking"),), lifetime=15)
SEEKER, IDLE = homing("enemy"), brain()


@pytest.mark.parametrize(
    ("level", "goal", "passes", "fails"),
    [
        (TARGET, Goal(reach="enemy"), SEEKER, IDLE),
        (replace(TARGET, flags=(Flag((30, 100)),)), Goal(reach="flag"), homing("flag"), IDLE),
        (TARGET, Goal(keep_away=10), IDLE, SEEKER),
        (TARGET, Goal(hits=2), homing("enemy", fire={"on_target": 9}), SEEKER),
        (TURRET, Goal(max_hits_taken=0), IDLE, SEEKER),
        (TURRET, Goal(together=45), IDLE, SEEKER),
    ],
    ids=["enemy", "flag", "keep away", "hits", "unharmed", "together"],
)
def test_exams_and_the_live_pass_rate_agree_on_each_kind_of_goal(level, goal, passes, fails):
    level = replace(level, goal=goal)
    team = Team("Three", (passes, fails, passes))
    assert examine(team, level).passed == 2
    trainer = Trainer(level, team, robots=3, settings=Settings(minimum_age=20))
    trainer.run(round(3 * level.lifetime * 30))
    assert trainer.passing == 2


def test_those_who_arrive_do_not_block_the_rest():
    result = examine(Team("Seekers", (SEEKER,) * 100), replace(TARGET, goal=Goal(reach="enemy", seconds=15)))
    assert (result.passed, result.robots) == (100, 100)


@pytest.mark.parametrize(
    "level",
    [
        replace(TARGET, goal=Goal(reach="enemy", seconds=2)),
        replace(TARGET, goal=Goal(reach="enemy", hits=1)),
        replace(TARGET, goal=Goal(reach="enemy", keep_away=20)),
        replace(TARGET, goal=Goal(reach="flag")),
        replace(TARGET, goal=Goal(reach="enemy"), walls=(Wall((55, 0), (55, 120)),)),
    ],
    ids=["too slow", "no hits", "too near", "no flag", "walled off"],
)
def test_every_condition_must_be_met(level):
    assert examine(Team("Seekers", (SEEKER,) * 5), level).passed == 0


def test_the_same_seed_gives_the_same_result():
    team = Team("Gunners", (homing("enemy", fire={"bias": 9}),) * 30)
    first, again, other = (
        examine(team, replace(TURRET, goal=Goal(reach="enemy")), seed=s) for s in (1, 1, 2)
    )
    assert first == again != other
    assert first.hits_taken > 0 < first.hits_scored


def test_no_goal_or_other_rules_is_an_error():
    with pytest.raises(NeroError, match=r"Bare.*no \[goal\]"):
        examine(Team("Idle", (IDLE,)), Level(name="Bare"))
    with pytest.raises(NeroError, match=r"Old.*classic"):
        examine(Team("Old", (IDLE,), rules="classic"), replace(TARGET, goal=Goal(reach="enemy")))
