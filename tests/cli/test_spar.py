import pytest
from distributed import LocalCluster

from nero.battle.replay import read_replay
from nero.files.library import Library
from nero.files.teams import read_team, write_team
from tests.cli.shell import facts, nero


def spar(out, *more):
    return facts("spar", "--against", "rookies", "--battles", 32, "--seed", 4, "--out", out, *more)


def test_it_fights_just_the_battles_asked_for_and_counts_their_time(tmp_path):
    found = spar(tmp_path / "a.json", "--against", "chargers", "self", "--level", "open", "--level", "pass")
    team = read_team(tmp_path / "a.json")
    assert (found["battles"], team.name, team.seed) == (32, "a", 4)
    assert team.trained_seconds == found["game_seconds"] > 32 * 5
    assert not [entry for entry in Library().teams() if not entry.shipped]


def test_workers_and_a_cluster_give_the_same_file(tmp_path):
    spar(tmp_path / "one.json", "--workers", 1)
    spar(tmp_path / "three.json", "--workers", 3)
    options = {"n_workers": 1, "processes": False, "dashboard_address": "127.0.0.1:0", "host": "127.0.0.1"}
    with LocalCluster(**options, protocol="tcp", threads_per_worker=1) as cluster:
        spar(tmp_path / "cluster.json", "--scheduler", cluster.scheduler_address)
    assert len({(tmp_path / f"{name}.json").read_bytes() for name in ("one", "three", "cluster")}) == 1


def test_a_team_spars_in_place_and_keeps_its_name_and_drill(tmp_path):
    write_team(before := Library().team("snipers"), path := tmp_path / "mine.json")
    spar(path, "--from", path)
    after = read_team(path)
    assert (after.name, after.level) == (before.name, before.level)
    assert after.trained_seconds > before.trained_seconds


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--against", "nobody"], "nobody"),
        (["--against", "challenger"], "classic"),
        (["--level", "classic"], "classic"),
        (["--reward", "bravery=1"], "bravery"),
        (["--battles", 0], "--battles"),
        (["--against", "rookies"] * 20, "20"),
    ],
)
def test_bad_input_is_refused_before_any_battle(tmp_path, more, message):
    result = nero("spar", "--against", "rookies", "--battles", 10**6, "--out", tmp_path / "a.json", *more)
    assert result.exit_code == 2 and message in result.stderr and "Stage" not in result.stderr


def test_an_opponent_is_not_written_over(tmp_path):
    write_team(Library().team("rookies"), path := tmp_path / "rival.json")
    assert nero("spar", "--against", path, "--battles", 1, "--out", path).exit_code == 2


def test_battle_counts_timeouts_and_saves_its_first_round(tmp_path):
    found = facts("battle", "chargers", "rookies", "--replay", tmp_path / "first.replay")
    assert found["timeouts"] == 0 and read_replay(tmp_path / "first.replay").result.winner == 0
    assert facts("battle", "cowards", "cowards", "--level", "sandbox")["timeouts"] == 1
