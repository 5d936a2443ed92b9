import pytest
from msgspec.structs import replace

from nero.arena.level import Enemy, Flag, Goal, Level, Rewards
from nero.scoring.rewards import MEET
from nero.scoring.weights import goal_dispute, weights_for

FIELD = Level(flags=(Flag((120, 60)),), enemies=(Enemy("turret", (80, 60)),))


@pytest.mark.parametrize(
    ("goal", "sliders", "dispute"),
    [
        (Goal(reach="enemy"), {}, None),
        (Goal(reach="enemy"), {"approach_enemy": 1, "hold_position": 0.5}, None),
        (Goal(reach="enemy"), {"approach_enemy": -0.05}, "approach_enemy"),
        (Goal(reach="enemy"), {"approach_enemy": 1, "enemy_distance": 30}, "approach_enemy"),
        (Goal(reach="enemy"), {"approach_flag": 1}, "approach_flag"),
        (Goal(reach="enemy", max_hits_taken=0), {"approach_enemy": -1, "avoid_fire": 1}, "approach_enemy"),
        (Goal(reach="enemy", max_hits_taken=0), {"approach_enemy": 1, "avoid_fire": -1}, "avoid_fire"),
        (Goal(reach="flag", keep_away=9), {"approach_flag": 1, "approach_enemy": -1}, None),
        (Goal(reach="flag", keep_away=9), {"approach_flag": 1, "approach_enemy": 1}, "approach_enemy"),
        (Goal(reach="flag", max_hits_taken=0), {"approach_flag": 1}, None),
        (Goal(keep_away=9), {"approach_enemy": 1, "enemy_distance": 20}, None),
        (Goal(hits=3), {"hit_target": -1, "approach_enemy": 1}, "hit_target"),
        (Goal(hits=3), {"hit_target": 1, "approach_enemy": -1}, "approach_enemy"),
        (Goal(hits=3, keep_away=9), {"hit_target": 1, "approach_enemy": 1}, None),
        (Goal(hits=3, keep_away=9), {"hit_target": 1, "approach_enemy": -1}, None),
        (Goal(reach="flag"), {"approach_flag": -1, "flag_distance": 30}, "approach_flag"),
        (Goal(reach="flag"), {"avoid_spinning": 0.1}, None),
        (Goal(together=9), {"stick_together": 1, "friend_distance": 40}, "stick_together"),
        (Goal(together=9), {"stick_together": -1}, "stick_together"),
    ],
)
def test_the_goal_rests_while_a_slider_asks_for_something_else(goal, sliders, dispute):
    level = replace(FIELD, goal=goal, rewards=Rewards(**sliders))
    assert goal_dispute(level) == dispute
    assert (weights_for(level)[MEET] > 0) == (dispute is None)


def test_only_the_sliders_relative_sizes_matter():
    small, large = (
        weights_for(replace(FIELD, goal=Goal(hits=1), rewards=Rewards(size / 2, size))) for size in (0.2, 1.0)
    )
    assert large == pytest.approx(5 * small)
