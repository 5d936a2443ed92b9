"""Files that earlier versions wrote. Never edit or regenerate one: a new format gets a new sample."""

import json
import shutil
from pathlib import Path

import pytest

import nero
from nero.arena.rulebook import rules_named
from nero.battle.publish import MATCHES_FILE, STANDINGS_FILE, publish
from nero.battle.replay import read_replay
from nero.battle.results import read_results
from nero.battle.tournament import replay_battle
from nero.campaign.mission import shipped_missions
from nero.campaign.progress import Campaign, read_progress
from nero.evolution.genome import FIRST_ADVICE, FIRST_MODE, FIRST_OUTPUT, hidden_nodes
from nero.files.levels import read_level
from nero.files.library import Library
from nero.files.preferences import Preferences, read_preferences
from nero.files.teams import read_team
from nero.teaching.advice.language import Comparison, parse
from nero.teaching.advice.names import names_for
from nero.teaching.advice.texts import read_advice
from nero.teaching.demonstration.files import read_recording
from nero.training.plan import read_plan
from nero.training.plan_run import PlanRun

SAMPLES = Path(__file__).parents[1] / "samples" / "format-1"


def test_the_team_opens():
    team, rules = read_team(SAMPLES / "team.json"), rules_named("nero")
    assert (team.name, team.origins, team.level.name) == ("Équipe", ("Scouts", "Guards"), "Yard")
    ends = rules.input_names.index("flag_left"), FIRST_OUTPUT + rules.output_names.index("turn")
    assert (*ends, 0.30000000000000004, False, True) in team.brains[0].tolist()


def test_the_level_opens():
    level = read_level(SAMPLES / "level.toml")
    assert (level.name, level.size, level.goal.within, level.control_points) == (
        "Yard",
        (100, 80),
        4,
        ((50, 40),),
    )
    assert [enemy.kind for enemy in level.enemies] == ["target", "turret", "rover", "rival"]


def test_the_plan_opens():
    plan = read_plan(SAMPLES / "plan.toml")
    assert [(stage.seconds, stage.milestone) for stage in plan.stages] == [(60, True), (30, False)]


def test_the_recording_opens():
    recording, rules = read_recording(SAMPLES / "recording.json"), rules_named("nero")
    assert (recording.name, recording.mirror, len(recording.lives)) == ("Left turn", True, 2)
    assert recording.lives[0][1, [rules.input_names.index("flag_left"), -2]].tolist() == [0.7, 0.5]


def test_the_preferences_open():
    assert read_preferences(SAMPLES) == Preferences(full_screen=True, scale=1.25, volume=0.5, muted=True)


def test_the_replay_opens():
    replay = read_replay(SAMPLES / "battle.replay")
    assert (replay.ticks, replay.verdict()) == (60, "chargers won, 1 points to 0.")
    assert replay.moment(30).frame.figures[["x", "y"]][0].item() == (17.625, 12.53125)


def test_the_tournament_opens():
    assert [(team.file, team.points) for team in read_results(SAMPLES).standings()] == [
        ("chargers.json", 2.0),
        ("rookies.json", 0.0),
    ]


def test_the_campaign_progress_opens():
    assert read_progress(SAMPLES / "progress.toml").stars == {"first-steps": 3, "flags": 1}


def test_the_taught_team_opens_with_its_advice_modes_and_milestone():
    team = read_team(SAMPLES / "taught-team.json")
    (brain,), (_,) = team.brains, team.milestones
    nodes = hidden_nodes(brain)
    assert (len(brain), team.trained_seconds, team.level.vary.walls) == (178, 30, 1)
    assert [sum(node >= first for node in nodes) for first in (FIRST_MODE, FIRST_ADVICE)] == [14, 4]


def test_the_recorded_plan_opens_and_runs():
    run = PlanRun(read_plan(SAMPLES / "recorded-plan.toml"))
    assert len(run.finish().brains) == 5
    assert (run.trainer.settings.method, run.trainer.tutor.imitation) == ("pareto", 0.5)
    assert run.trainer.level.rewards.hold_position == 0.25


def test_the_advice_opens():
    loop, swerve, fidget = parse(read_advice(SAMPLES / "advice.txt"), names_for("nero"))
    assert loop.until == (Comparison("enemy_near", "<", 0.2),)
    assert swerve.then[0].strengths == (("right", 1), ("gate", -1))
    assert fidget.conditions == (Comparison("idle", "<=", 0.1), True)


def test_the_opennero_team_opens():
    team = read_team(SAMPLES / "opennero.pop")
    assert (team.name, team.rules) == ("opennero", "classic")
    assert sorted(team.brains[0]["weight"]) == [-1.5, 0.5, 1, 2, 4]


def assert_whole(team, path):
    """Every link of the file is in the team, between the nodes that the file names."""
    stored, rules = json.loads(path.read_bytes()), rules_named(team.rules)
    nodes = {i: rules.input_names.index(name) for i, name in enumerate(stored["inputs"])}
    for i, name in enumerate(stored["outputs"]):
        nodes[FIRST_OUTPUT + i] = FIRST_OUTPUT + rules.output_names.index(name)
    assert [sorted(brain.tolist()) for brain in team.brains] == [
        sorted(
            (nodes.get(source, source), nodes.get(target, target), *rest) for source, target, *rest in links
        )
        for links in stored["brains"]
    ]


@pytest.mark.parametrize(
    ("file", "facts", "hidden"),
    [
        ("esp-team.json", ("ESP team", "nero", 120, "Seek"), 2),
        ("pareto-team.json", ("Pareto team", "nero", 400, "Two tasks"), 10),
        ("classic-team.json", ("Classic team", "classic", 120, "Classic"), 0),
    ],
)
def test_teams_of_other_methods_and_rules_open(file, facts, hidden):
    team = read_team(SAMPLES / file)
    assert (team.name, team.rules, team.trained_seconds, team.level.name) == facts
    assert [len(hidden_nodes(brain)) for brain in team.brains] == [hidden] * 4
    assert_whole(team, SAMPLES / file)


def test_the_plan_with_many_settings_opens_and_runs():
    run = PlanRun(read_plan(SAMPLES / "settings-plan.toml"))
    team, trainer = run.finish(), run.trainer
    assert (team.name, team.trained_seconds, trainer.seed) == ("Many settings", 10, 11)
    settings = trainer.settings
    assert (settings.method, settings.target_species, settings.max_modes) == ("rtneat", 3, 2)
    assert (settings.add_link, settings.add_node) == (0.1, 0.07)


def test_retired_settings_are_dropped_from_a_stored_plan_by_name_and_refused_when_typed():
    dropped = "settled_share, patient_age, patience, early_trust, proven_share, hopeless, doubt, threshold, "
    with pytest.warns(UserWarning, match=f"retired: {dropped}curiosity, lopsided, fresh_start, faithful.$"):
        assert nero.run_plan(SAMPLES / "settings-plan.toml").trained_seconds == 10
    with pytest.raises(nero.NeroError, match='"faithful" is retired'):
        nero.Training("seek", settings={"faithful": 0.5})


def test_the_territory_replay_opens():
    replay = read_replay(SAMPLES / "territory.replay")
    assert (replay.ticks, replay.verdict()) == (240, "chargers won, 12 points to 7.")
    held = replay.moment(replay.ticks).holdings
    assert (held.owners.tolist(), held.score) == ([0, 1, 1], (7, 12))
    assert held.targets.tolist() == [[110, 25], [50, 95]]


def test_the_tournament_folder_opens_and_gives_the_same_tables(tmp_path):
    folder = SAMPLES / "tournament-folder"
    results = read_results(folder)
    assert (results.fought, [skipped.file for skipped in results.skipped]) == (6, ["notes.txt"])
    for entrant in results.entrants:
        path = folder / "squads" / f"{entrant.squad}.json"
        assert_whole(read_team(path), path)
    publish(results, tmp_path)
    for name in (STANDINGS_FILE, MATCHES_FILE):
        assert (tmp_path / name).read_text("utf-8") == (folder / name).read_text("utf-8")


def test_the_campaign_folder_opens(home):
    folder = shutil.copytree(SAMPLES / "campaign", home / "campaign")
    campaign = Campaign(Library(), shipped_missions())
    first, second, third = campaign.missions[:3]
    assert [campaign.stars(mission) for mission in (first, second, third)] == [3, 1, 0]
    assert (campaign.next_to_play(), campaign.winners(third)) == (third, [first, second])
    assert_whole(campaign.winner(first), folder / "winners" / "first-steps.json")
    assert_whole(campaign.arriving_team(third), folder / "winners" / "flags.json")
    begun = read_team(campaign.left_path(third))
    assert (begun.name, begun.trained_seconds, begun.level.rewards.approach_flag) == ("Recruits", 95, 0.75)
    assert_whole(begun, folder / "walls.json")


def test_every_match_of_the_tournament_folder_can_be_watched_beside_its_result():
    folder = SAMPLES / "tournament-folder"
    for number, battle in enumerate(read_results(folder).battles, 1):
        replay = replay_battle(folder, number)
        assert replay.result is not None
        assert (replay.recorded or replay.result) == battle.result
