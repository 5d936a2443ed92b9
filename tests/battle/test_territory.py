import numpy as np
import pytest

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import BattleSetup, Level
from nero.arena.team import Team
from nero.battle.match import Match
from nero.battle.squad import pick_squad
from nero.battle.territory import NOBODY
from nero.evolution.genome import make_genome
from nero.files.library import Library

WEST, MIDDLE, EAST = (20.0, 60.0), (80.0, 60.0), (140.0, 60.0)


def statues(*platoons):
    teams = [Team(name, (make_genome([]),)) for name in platoons]
    return pick_squad("Statues", [(team, 0) for team in teams])


def battle(points, platoons="a", **setup):
    squad = statues(*platoons)
    return Match((squad, squad), Level(battle=BattleSetup(points=points, **setup)))


def move(match, rows, place):
    robots = match.world.robots
    for step, row in enumerate(rows):
        robots[["x", "y", "teleported"]][row] = place[0], place[1] + 2.5 * step, True


def run(match, seconds):
    match.run(seconds * TICKS_PER_SECOND)
    return match.territory.holdings()


def test_a_point_is_captured_in_three_seconds_and_then_scores_one_a_second():
    match = battle((WEST, MIDDLE), winning_score=10)
    assert run(match, 2).owners.tolist() == [NOBODY, NOBODY]
    assert run(match, 1).owners.tolist() == [0, NOBODY]
    assert run(match, 4).score == (4, 0)
    result = match.finish()
    assert (result.winner, result.score, result.ticks) == (0, (10, 0), 13 * TICKS_PER_SECOND)


def test_equal_numbers_stall_a_point_and_more_take_it_through_neutral():
    match = battle((MIDDLE,))
    move(match, [0], (75, 60))
    assert run(match, 3).owners.tolist() == [0]
    move(match, [20], (85, 60))
    assert run(match, 5).owners.tolist() == [0]
    move(match, [21], (85, 55))
    assert run(match, 3).owners.tolist() == [NOBODY]
    held = run(match, 3)
    assert (held.owners.tolist(), held.score) == ([1], (8, 0))


def test_equal_scores_draw_at_the_time_limit():
    result = battle((WEST, EAST), seconds=10).finish()
    assert (result.winner, result.score) == (None, (7, 7))


def test_a_wiped_out_side_returns_after_the_delay_with_its_tallies():
    match = battle((MIDDLE,), respawn_seconds=2)
    robots = match.world.robots
    robots["health"][:20], robots["hits_scored"][:20] = 0, 3
    run(match, 2)
    assert (match.standing, match.result) == ((0, 20), None)
    run(match, 0.2)
    assert match.standing == (20, 20)
    assert (robots["hits_scored"][:20] == 3).all()


def test_only_the_ordered_platoon_senses_its_target():
    match = battle((MIDDLE,), platoons="ab")
    match.territory.order(1, 1, (150.0, 500.0))
    run(match, 2)
    robots = match.world.robots
    ordered = (robots["side"] == 1) & (robots["group"] == 1)
    x, y = np.where(ordered[:, None], (150, 120), MIDDLE).T
    assert robots["flag_distance"] == pytest.approx(np.hypot(robots["x"] - x, robots["y"] - y), abs=0.01)
    match.territory.order(1, 1, None)
    assert match.territory.holdings().targets[3].tolist() == list(MIDDLE)


def test_the_computer_spreads_out_avoids_crowds_moves_on_and_defends():
    targets = battle((WEST, MIDDLE, EAST), platoons="ab").territory.holdings().targets
    assert {tuple(target) for target in targets[:2]} == {WEST, MIDDLE}

    match = battle((MIDDLE, (80.0, 110.0)))
    assert tuple(run(match, 1).targets[0]) == MIDDLE
    move(match, range(20, 25), MIDDLE)
    assert tuple(run(match, 1).targets[0]) == (80, 110)

    match = battle((WEST, MIDDLE))
    assert tuple(run(match, 2).targets[0]) == WEST
    assert tuple(run(match, 2).targets[0]) == MIDDLE
    move(match, [20], (40, 60))
    assert tuple(run(match, 1).targets[0]) == WEST


@pytest.mark.parametrize("point", range(2))
def test_the_wardens_take_the_point_that_they_are_ordered_to(point):
    level = Library().level("outposts")
    match = Match((Library().team("wardens"), statues("a")), level)
    match.territory.order(0, 0, level.control_points[point])
    assert run(match, 20).owners[point] == 0
    assert np.median(match.world.robots["flag_distance"][:20]) < level.battle.capture_radius
