import pytest
from msgspec.structs import replace

from nero.arena.level import Enemy, Flag, Goal, Level, Rewards
from nero.arena.team import Team
from nero.campaign.judging import Sitting, battle_score, mixed_squad, start_series
from nero.campaign.mission import Battle, read_mission, shipped_missions
from nero.campaign.proof import play_through, solution_plan, solve
from nero.errors import NeroError
from nero.files.library import Library
from nero.files.shipped import data_folder
from nero.training.plan import Stage
from tests.arena.scenes import brain, homing

FIRST = shipped_missions()[0]
SEEKERS = Team("Seekers", (homing("enemy"),) * 50)


def test_each_solution_wins_and_doing_nothing_loses():
    stars = {
        mission.key: (mission.stars_for(idle.score), min(1, mission.stars_for(solved.score)))
        for mission, idle, solved in play_through(shipped_missions(), seed=3000)
    }
    assert stars == {mission.key: (0, 1) for mission in shipped_missions()}


def test_missions_can_be_told_apart_and_start_with_nothing_rewarded():
    missions = shipped_missions()
    assert len({m.key for m in missions}) == len({m.name for m in missions}) == len(missions)
    assert {mission.level.rewards for mission in missions} == {Rewards(meet_goal=0)}


@pytest.mark.parametrize(
    ("stage", "named"),
    [
        (Stage(1, "wall"), "another field"),
        (Stage(1, replace(FIRST.level, goal=Goal(reach="enemy", within=99))), "another field"),
        (Stage(1, milestone=True), "milestone"),
        (Stage(1, advice="approach"), "advice"),
    ],
)
def test_a_solution_may_do_only_what_a_player_may(stage, named):
    with pytest.raises(NeroError, match=named):
        solution_plan(replace(FIRST, solution=(stage,)), Library())


def test_meet_goal_is_locked_at_zero_unless_the_mission_allows_it():
    for allows, value in (((), 0), (("meet_goal",), 1)):
        plan = solution_plan(replace(FIRST, allows=allows), Library())
        assert plan.stages[-1].rewards == Rewards(approach_enemy=1, meet_goal=value)


def test_the_worst_exam_counts():
    flag = Level(goal=Goal(reach="flag"), flags=(Flag((30, 110)),), enemies=(Enemy("target", (90, 20)),))
    sitting = Sitting(replace(FIRST, more_exams=(flag,)), SEEKERS, seed=0)
    assert sitting.finish() == sitting.results[1] < 5
    assert sitting.results[0] > 45


def test_a_battle_scores_its_survivors_only_once_it_is_won():
    statues = Team("Statues", (brain(),))
    Library().save_team(statues)
    gunners = Team("Gunners", (homing("enemy", fire={"on_target": 9}),))
    series = start_series(Battle("Statues", "open"), gunners, 0, Library())
    scores = []
    while not series.over:
        series.record(series.next_match())
        scores.append(battle_score(series))
    assert scores == [0, 20]
    lost = start_series(Battle("rookies", "open", rounds=1), statues, 0, Library())
    lost.record(lost.next_match())
    assert battle_score(lost) == 0


def test_a_mixed_battle_refuses_a_single_team():
    battle, teams = Battle("rookies", "open", platoons=2), {"a": SEEKERS, "b": SEEKERS}
    with pytest.raises(NeroError, match="at least 2"):
        start_series(battle, mixed_squad("Mix", teams, {"a": 20, "b": 0}), 0, Library())
    series = start_series(battle, mixed_squad("Mix", teams, {"a": 15, "b": 5}), 0, Library())
    assert series.next_match().platoons[0] == ("a", "b")


def test_a_mistyped_key_in_a_solution_s_squad_is_named():
    mission = next(mission for mission in shipped_missions() if mission.solution_squad)
    with pytest.raises(NeroError, match='"curent"; did you mean "current"'):
        solve(replace(mission, solution_squad={"curent": 20}), None, {}, 0)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("stars = [", "stars = [50, 50, 50] # ", "must rise"), ("goal =", "# goal =", "needs a battle")],
)
def test_a_faulty_mission_is_explained(tmp_path, old, new, cause):
    text = (data_folder("levels") / "campaign" / "010-first-steps.toml").read_text("utf-8")
    (path := tmp_path / "mine.toml").write_text(text.replace(old, new), "utf-8")
    with pytest.raises(NeroError, match=rf"mine\.toml.*{cause}"):
        read_mission(path)
