import csv
import dataclasses
import itertools
import shutil
import sys
from contextlib import closing
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import psutil
import pytest
from distributed import LocalCluster
from msgspec.structs import replace

from nero.arena.level import BattleSetup, Level
from nero.battle import entries, publish
from nero.battle.entries import files_in
from nero.battle.match import Result
from nero.battle.ratings import rate, tied_groups
from nero.battle.replay import read_replay, write_replay
from nero.battle.results import Battle, Entrant, Results, read_results, write_results
from nero.battle.tournament import Tournament, replay_battle, usual_rounds
from nero.errors import NeroError
from nero.files.levels import write_level
from nero.files.library import Library
from nero.files.teams import read_team, write_team
from tests.cli.shell import facts, nero

BRAWL = Level(size=(50, 30), battle=BattleSetup(seconds=10, points=((25, 15),), capture_seconds=1))
NAMES = ['=HYPERLINK("x")', "<script>alert(1)</script>", 'Zoë, "the; best"', "Plain"]


@pytest.fixture
def folder(tmp_path, random_team):
    for seed, name in enumerate(NAMES):
        write_team(random_team(name, seed=seed), tmp_path / "class" / f"{seed}.json")
    return tmp_path / "class"


def played(folder, out, workers=1, rounds=1):
    tournament = Tournament(files_in(folder), folder.parent / out, BRAWL, rounds=rounds)
    return tournament.results, len(list(tournament.play(workers)))


def test_standings_of_a_worked_example():
    outcomes = [(0, 1, 0), (1, 0, 1), (0, 2, 1), (2, 0, None), (1, 2, None), (2, 1, 0)]
    battles = [Battle(first, second, 1, 0, Result(winner, (1, 1), 1)) for first, second, winner in outcomes]
    standings = Results("", Level(), [Entrant(n, n, "0" * 16) for n in "abc"], [], battles).standings()
    assert [(s.rank, s.name, s.points, s.wins, s.draws, s.losses) for s in standings] == [
        (1, "c", 3.0, 2, 2, 0),
        (2, "a", 2.5, 2, 1, 1),
        (3, "b", 0.5, 0, 1, 3),
    ]
    assert standings[0].rating > standings[1].rating > 1500 > standings[2].rating


def test_ratings_recover_known_strengths_within_their_intervals():
    rng, truth, covered = np.random.default_rng(0), np.linspace(1250, 1750, 10), []
    chances = 1 / (1 + 10 ** ((truth[None, :] - truth[:, None]) / 400))
    for _ in range(100):
        wins = np.triu(rng.binomial(6, chances), 1)
        ratings, margins = rate((wins + np.tril(6 - wins.T, -1)).astype(float))
        covered += list(abs(ratings - truth) < margins)
    assert 0.92 < np.mean(covered) < 0.98
    ratings, margins = rate(np.array([[0.0, 10_000], [0, 0]]))
    assert np.isfinite([ratings, margins]).all()


def test_the_command_ranks_teams_skips_bad_files_and_keeps_names_as_text(folder, tmp_path):
    (folder / "notes.txt").write_text("Homework")
    (folder / "future").write_text('{"format": 2}')
    write_level(BRAWL, tmp_path / "brawl")
    out = tmp_path / "out"
    command = "tournament", folder, "--out", out, "--level", tmp_path / "brawl", "--workers", 1, "--rounds", 1
    result = facts(*command)
    assert {team["file"] for team in result["standings"]} == {"0.json", "1.json", "2.json", "3.json"}
    assert [skipped["file"] for skipped in result["skipped"]] == ["future", "notes.txt"]
    assert "newer version" in result["skipped"][0]["reason"]

    with (out / "matches.csv").open(encoding="utf-8-sig", newline="") as file:
        matches = list(csv.DictReader(file))
    assert {(row["first"], row["second"]) for row in matches} == set(
        itertools.permutations(["'" + NAMES[0], *NAMES[1:]], 2)
    )
    for team in result["standings"]:
        assert team["wins"] == sum(row.get(row["winner"] + "_file") == team["file"] for row in matches)

    tags, texts, page = set(), set(), HTMLParser()
    page.handle_starttag, page.handle_data = (
        lambda tag, _: tags.add(tag),
        lambda text: texts.add(text.strip()),
    )
    page.feed((out / "results.html").read_text(encoding="utf-8"))
    assert texts >= set(NAMES)
    assert not tags & {"script", "link", "img"}
    assert nero(*command).stderr == ""


def test_results_that_a_run_would_drop_are_kept_in_a_folder_inside(folder, tmp_path):
    out = tmp_path / "out"
    played(folder, "out")
    second, _ = played(folder, "out", rounds=2)
    assert not (out / "earlier 1").exists()
    (folder / "0.json").unlink()
    played(folder, "out")
    write_level(BRAWL, tmp_path / "brawl")
    done = nero(
        "tournament",
        folder,
        "--out",
        out,
        "--level",
        tmp_path / "brawl",
        "--workers",
        1,
        "--seed",
        1,
        "--rounds",
        1,
    )
    assert "earlier 2" in done.stderr
    assert read_results(out / "earlier 1") == second and read_results(out / "earlier 2").fought == 6
    assert replay_battle(out / "earlier 1", 1)


def test_teams_in_folders_are_entered_and_only_litter_goes_unmentioned(folder, tmp_path):
    for student, file in (("Ann", "0.json"), ("Bo/final", "1.json")):
        (folder / student).mkdir(parents=True)
        (folder / file).rename(folder / student / "team.json")
    for name in ("Cy", "__MACOSX"):
        (folder / name).mkdir()
    for name in (".DS_Store", "Ann/._team.json", "Thumbs.db", "__MACOSX/x"):
        (folder / name).write_bytes(b"\0\1")
    write_level(BRAWL, tmp_path / "brawl")
    command = "tournament", folder, "--level", tmp_path / "brawl", "--workers", 1, "--rounds", 1
    for out, skipped in (("first", ["Cy"]), ("first", ["Cy"]), ("second", ["Cy", "first"])):
        result = facts(*command, "--out", folder / out)
        files = sorted(team["file"] for team in result["standings"])
        assert files == ["2.json", "3.json", "Ann/team.json", "Bo/final/team.json"]
        assert [entry["file"] for entry in result["skipped"]] == skipped


@pytest.mark.skipif(sys.platform == "win32", reason="links need special rights")
def test_the_search_for_teams_ends(folder, monkeypatch):
    (folder / "again").symlink_to(folder)
    assert len(files_in(folder)) == 4
    monkeypatch.setattr(entries, "MAX_SEARCHED", 3)
    with pytest.raises(NeroError, match="over 3 files"):
        files_in(folder)


def test_two_tournaments_cannot_share_a_folder(folder, tmp_path):
    first, second = (
        Tournament(files_in(folder), tmp_path / "out", BRAWL, rounds=1, seed=seed) for seed in (1, 2)
    )
    battles = first.play(1)
    next(battles)
    with pytest.raises(NeroError, match="another run"):
        played(folder, "out")
    with pytest.raises(NeroError, match="another run"):
        next(second.play(1))
    list(battles)
    with pytest.raises(NeroError, match="another run"):  # It never saw the first one's battles.
        next(second.play(1))
    assert read_results(tmp_path / "out") == first.results and first.results.fought == 12


def test_a_long_list_of_matches_is_cut_short_on_the_page_alone(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(publish, "_PAGE_MATCHES", 5)
    played(folder, "out")
    page = (tmp_path / "out" / "results.html").read_text("utf-8")
    assert "fought 12 battles" in page and "the first 5;" in page
    assert len((tmp_path / "out" / "matches.csv").read_bytes().splitlines()) == 13


def test_results_do_not_depend_on_workers_or_interruptions(folder, tmp_path):
    alone, _ = played(folder, "alone")
    assert len({battle.result for battle in alone.battles}) > 3
    assert played(folder, "pool", workers=2) == (alone, 12)
    with closing(Tournament(files_in(folder), tmp_path / "broken", BRAWL, rounds=1).play(1)) as battles:
        list(itertools.islice(battles, 5))
    assert played(folder, "broken") == (alone, 7)
    for name in ("standings.csv", "matches.csv", "results.html"):
        assert len({(tmp_path / out / name).read_bytes() for out in ("alone", "pool", "broken")}) == 1


def test_a_corrected_entry_costs_only_its_own_battles(folder, random_team):
    played(folder, "out")
    write_team(random_team("Plain", seed=9), folder / "3.json")
    assert played(folder, "out") == (played(folder, "fresh")[0], 6)


def test_a_cluster_gives_the_same_results_with_a_worker_killed_midway(folder, tmp_path):
    tournament = Tournament(files_in(folder), tmp_path / "cluster", BRAWL, rounds=3)
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        battles = tournament.play(scheduler=cluster.scheduler_address)
        next(battles)
        psutil.Process(cluster.workers[0].pid).kill()
        assert len(list(battles)) == 35
    assert tournament.results == played(folder, "alone", rounds=3)[0]


def test_any_match_replays_without_the_original_files(folder, tmp_path):
    results, _ = played(folder, "out")
    folder.rename(tmp_path / "gone")
    for number in (1, 12):
        assert replay_battle(tmp_path / "out", number).result == results.battles[number - 1].result
    with pytest.raises(NeroError, match="no match 13"):
        replay_battle(tmp_path / "out", 13)
    results = read_results(tmp_path / "out")
    results.battles[0] = Battle(0, 1, 1, 0, Result(0, (1, 0), 1))
    write_results(results, tmp_path / "out")
    assert replay_battle(tmp_path / "out", 2).caveat() == ""
    write_replay(replay_battle(tmp_path / "out", 1), tmp_path / "again.replay")
    again = read_replay(tmp_path / "again.replay")
    assert again.recorded == results.battles[0].result != again.result
    assert again.caveat().startswith("Fought again")
    assert again.caveat().endswith(f"{results.entrants[0].name} won, 1 robots to 0.")
    results.battles[0] = Battle(0, 1, 1, 0, Result(0, (1, 0), 10**18))
    with pytest.raises(NeroError, match="ticks"):
        write_results(results, tmp_path / "out")


@pytest.mark.parametrize("name", ["standings.csv", "tournament.json"])
def test_somebody_elses_file_is_not_overwritten(folder, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(NeroError, match=name):
        played(folder, ".")
    assert (tmp_path / name).read_text() == "mine"


def test_too_few_teams_and_too_many_battles_are_refused(folder, tmp_path):
    with pytest.raises(NeroError, match="at least two"):
        Tournament(files_in(folder)[:1], tmp_path, BRAWL)
    with pytest.raises(NeroError, match="at most"):
        Tournament(files_in(folder), tmp_path, BRAWL, rounds=10**12)


def round_robin(rng, strengths, battles=6):
    chances = 1 / (1 + np.exp(strengths[None, :] - strengths[:, None]))
    wins = np.triu(rng.binomial(battles, chances), 1)
    return (wins + np.tril(battles - wins.T, -1)).astype(float)


def test_equal_teams_are_tied_and_unequal_ones_told_apart():
    rng = np.random.default_rng(0)
    for size in (2, 8, 30):
        tables = [round_robin(rng, np.zeros(size)) for _ in range(200)]
        assert np.mean([len(tied_groups(points, points.sum(axis=1))) > 1 for points in tables]) < 0.08
    points = round_robin(rng, np.repeat([2.0, 0, -2], 10))
    groups = tied_groups(points, points.sum(axis=1))
    assert [sorted(group) for group in groups] == [list(range(n, n + 10)) for n in (0, 10, 20)]


def test_identical_squads_share_a_place_whatever_their_luck(folder):
    team = read_team(folder / "0.json")
    write_team(dataclasses.replace(team, name="Twin"), folder / "4.json")
    results, _ = played(folder, "out")
    lucky = [Battle(0, other, 1, 0, Result(0, (1, 0), 1)) for other in (1, 2, 3, 4)] * 50
    ranks = {team.file: team.rank for team in replace(results, battles=lucky).standings()}
    assert ranks["0.json"] == ranks["4.json"] == 1 < ranks["1.json"]


def test_the_usual_rounds_fall_with_the_size_of_the_class_but_not_for_a_late_entry():
    assert [usual_rounds(size, BRAWL) for size in (2, 30, 300)] == [10, 3, 1]
    assert (usual_rounds(30, BRAWL, begun=4), usual_rounds(300, BRAWL, begun=4)) == (4, 1)


def test_a_tournament_of_the_first_release_goes_on_under_its_own_rules(tmp_path):
    out = shutil.copytree(Path(__file__).parents[1] / "samples/format-1/tournament-folder", tmp_path / "out")
    earlier, arena = read_results(out), Library().level("open")
    earlier.level = replace(arena, battle=replace(arena.battle, ring_seconds=None))
    write_results(earlier, out)
    (tmp_path / "class").mkdir()
    for entrant in earlier.entrants:
        (tmp_path / "class" / entrant.file).parent.mkdir(exist_ok=True)
        shutil.copy(out / "squads" / f"{entrant.squad}.json", tmp_path / "class" / entrant.file)
    for rounds, kept in ((2, 6), (2, 12)):
        command = "tournament", tmp_path / "class", "--out", out, "--workers", 1, "--replays", 0
        assert facts(*command, "--rounds", rounds)["resumed"] == kept
        assert (read_results(out).level, read_results(out).battles[:6]) == (earlier.level, earlier.battles)
