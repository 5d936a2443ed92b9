from nero.arena.level import BattleSetup, Level
from nero.arena.team import Team
from nero.battle.match import play_series
from nero.battle.report import Series
from nero.battle.squad import pick_squad
from nero.evolution.genome import make_genome
from nero.files.library import Library

CLOSE_QUARTERS = Level(size=(60, 40), battle=BattleSetup(seconds=20))
STATUES = Team("Statues", (make_genome([]),))


def played(teams, rounds, level=CLOSE_QUARTERS):
    series = Series(teams, level, rounds, seed=3)
    while not series.over:
        series.record(series.next_match())
    return series


def test_figures_follow_a_team_from_side_to_side_and_a_decided_series_stops():
    series = played((STATUES, Library().team("chargers")), 5)
    assert (series.wins, series.played, series.leader) == ([0, 3], 3, 1)
    statues, chargers = series.total(0), series.total(1)
    assert (statues.robots, statues.shots) == (60, 0)
    assert chargers.hits == statues.hits_taken >= 5 * (60 - statues.survivors) > 0


def test_a_series_is_the_one_that_the_command_line_plays():
    teams = Library().team("chargers"), Library().team("rookies")
    series = played(teams, 5)
    assert tuple(series.wins) == play_series(teams, CLOSE_QUARTERS, series.played, 3).wins


def test_draws_use_up_rounds():
    series = played((STATUES, STATUES), 3, Level(battle=BattleSetup(seconds=1)))
    assert (series.wins, series.played, series.leader) == ([0, 0], 3, None)


def test_a_mixed_squad_is_reported_by_source_team():
    mix = pick_squad("Mix", [(STATUES, 0)] + [(Library().team("chargers"), index) for index in range(3)])
    series = played((mix, STATUES), 1)
    statues, chargers = series.platoons[0].values()
    assert (statues.robots, statues.hits, chargers.robots) == (5, 0, 15)
