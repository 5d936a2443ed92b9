import itertools

import pytest
from msgspec.structs import replace

import nero
from nero.arena.level import BattleSetup, Level
from nero.arena.team import Team
from nero.battle.match import Match
from nero.battle.replay import read_replay, record, write_replay
from nero.evolution.genome import make_genome

IDLE = Team("Idle", (make_genome([]),))
FIELD = Level(battle=BattleSetup(ring_seconds=5))


def test_a_level_without_the_setting_runs_out_the_clock():
    result = nero.fight(IDLE, IDLE, Level(battle=BattleSetup(seconds=40)), rounds=2)
    assert (result.timeouts, result.draws) == (2, 2)


def test_the_ring_waits_and_then_closes_until_one_side_is_gone():
    match = Match((IDLE, IDLE), FIELD)
    match.run(4 * 30)
    assert match.ring.state()[1:] == (100, 1)
    match.run(6 * 30)
    assert match.ring.state().radius == pytest.approx(80, abs=1) and match.standing == (20, 20)
    assert 0 in match.finish().standing and not match.timed_out


def test_hits_put_the_countdown_back():
    match = Match((nero.load_team("chargers"), IDLE), replace(FIELD, size=(60.0, 40.0)))
    match.finish()
    assert match.result.ticks > 5 * 30 and match.ring.state().seconds_left > 4


@pytest.mark.parametrize("arena", ["open", "orchard", "maze"])
@pytest.mark.parametrize("hider", [IDLE, "cowards"])
def test_a_team_that_hides_cannot_win_by_waiting(arena, hider):
    assert nero.fight("chargers", hider, arena, rounds=2).wins == (2, 0)


@pytest.mark.parametrize("arena", ["orchard", "maze"])
def test_the_built_in_fighters_reach_a_decision(arena):
    for pair in itertools.combinations(["chargers", "snipers", "veterans"], 2):
        assert nero.fight(*pair, arena, rounds=2).timeouts == 0


def test_a_replay_shows_the_ring(tmp_path):
    match = Match((IDLE, IDLE), FIELD)
    replay = record(match)
    match.run(12 * 30)
    write_replay(replay, tmp_path / "ring.replay")
    again = read_replay(tmp_path / "ring.replay")
    assert again.moment(30).ring == ((80, 60), 100, 4)
    assert again.moment(again.ticks).ring.radius == pytest.approx(match.ring.state().radius, abs=0.1)
