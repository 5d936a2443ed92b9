import pytest

from nero.arena.level import BattleSetup, Enemy, Level
from nero.arena.team import Team
from nero.battle.match import Match, Result, play_series
from nero.battle.squad import field_squad, pick_squad
from nero.errors import NeroError
from tests.arena.scenes import brain, homing

IDLE = Team("Idle", (brain(),))
HUNTERS = Team("Hunters", (homing("enemy", fire={"on_target": 9}),))
SMALL = Level(size=(80, 60), battle=BattleSetup(seconds=40))


def test_a_side_wins_by_destroying_the_other_and_the_battle_stops():
    match = Match((IDLE, HUNTERS), SMALL)
    result = match.finish()
    assert (result.winner, result.standing) == (1, (0, 20))
    match.run(100)
    assert match.frame().tick == result.ticks < 40 * 30


@pytest.mark.parametrize(("wrecks", "winner"), [((), None), ((0,), 1), ((0, 20, 21), 0)])
def test_at_the_time_limit_more_robots_standing_win(wrecks, winner):
    match = Match((IDLE, IDLE), Level(battle=BattleSetup(seconds=2)))
    match.world.robots["health"][list(wrecks)] = 0
    standing = 20 - sum(row < 20 for row in wrecks), 20 - sum(row >= 20 for row in wrecks)
    assert match.finish() == Result(winner, standing, ticks=60)
    assert match.seconds_left == 0


def test_squads_of_twenty_start_on_opposite_sides_of_a_cleared_drill():
    match = Match((IDLE, HUNTERS), Level(enemies=(Enemy("turret", (80, 60)),)))
    figures = match.frame().figures
    assert figures["side"].tolist() == (figures["x"] > 80).tolist() == [0] * 20 + [1] * 20
    assert match.seconds_left == 120


def test_a_seed_repeats_a_battle_at_any_speed():
    whole, stepped, other = (Match((HUNTERS, HUNTERS), SMALL, seed=seed) for seed in (1, 1, 2))
    while stepped.result is None:
        stepped.run(1)
        stepped.frame()
    assert whole.finish() == stepped.result != other.finish()
    assert whole.frame().figures.tolist() == stepped.frame().figures.tolist()


def test_a_team_against_itself_wins_about_half_from_either_side():
    left, right = play_series((HUNTERS, HUNTERS), SMALL, rounds=100, seed=0).wins_by_side
    assert left + right > 80
    assert abs(left - right) < 30  # Three deviations.


def test_a_series_swaps_sides():
    series = play_series((IDLE, HUNTERS), SMALL, rounds=3, seed=0)
    assert (series.wins, series.wins_by_side, series.draws) == ((0, 3), (1, 2), 0)


def test_a_series_does_not_depend_on_its_workers():
    alone, shared = (play_series((HUNTERS, HUNTERS), SMALL, 12, 0, workers=count) for count in (1, 2))
    assert alone == shared and min(alone.wins) > 0


def test_a_team_fields_its_best_repeated_if_it_has_too_few(random_team):
    for size, picks in (3, [0, 1, 2] * 6 + [0, 1]), (30, range(20)):
        team = random_team(brains=size)
        assert list(map(id, field_squad(team, 20).brains)) == [id(team.brains[pick]) for pick in picks]


def test_a_squad_remembers_where_its_robots_came_from():
    squad = pick_squad("Mix", [(IDLE, 0), (HUNTERS, 0)])
    assert field_squad(squad, 3).origins == ("Idle", "Hunters", "Idle")


def test_other_rules_and_empty_squads_are_refused():
    old = Team("Old", IDLE.brains, rules="classic")
    with pytest.raises(NeroError, match=r"Old.*classic"):
        Match((IDLE, old), SMALL)
    with pytest.raises(NeroError, match="different rules"):
        pick_squad("Mix", [(IDLE, 0), (old, 0)])
    with pytest.raises(NeroError, match="at least one"):
        pick_squad("Nobody", [])
