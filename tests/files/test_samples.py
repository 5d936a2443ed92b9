"""Files that earlier versions wrote. Never edit or regenerate one: a new format gets a new sample.

They are also the seeds for fuzzing: however one is mangled, it loads or gets a clear error.
"""

import json
import shutil
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from nero.arena.level import BattleSetup, Level
from nero.arena.rulebook import rules_named
from nero.battle.lan import messages
from nero.battle.match import Match
from nero.battle.replay import read_replay
from nero.battle.results import read_results
from nero.campaign.progress import read_progress
from nero.errors import NeroError
from nero.files.levels import read_level
from nero.files.library import team_entry
from nero.files.preferences import Preferences, read_preferences
from nero.files.teams import read_team
from nero.neat.genome import FIRST_OUTPUT
from nero.training.demonstration.files import read_recording
from nero.training.plan import read_plan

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


def use_team(path):
    team_entry(path)
    team = read_team(path)
    Match((team, team), Level(battle=BattleSetup(seconds=1))).run(2)


def use_replay(path):
    replay = read_replay(path)
    replay.moment(replay.ticks), replay.kills(), replay.verdict()


USES = {
    "team.json": use_team,
    "level.toml": read_level,
    "plan.toml": read_plan,
    "recording.json": read_recording,
    "preferences.toml": lambda path: read_preferences(path.parent),
    "progress.toml": read_progress,
    "battle.replay": use_replay,
    "tournament.json": lambda path: read_results(path.parent).standings(),
}
ODD_VALUES = st.recursive(
    st.sampled_from([-1, 0, 1, 255, 256, 512, 2**31, 2**64, 1e308, "nan", "-inf", "", "\0", "flag"])
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=2),
    max_leaves=4,
)


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [slot for key in keys for slot in [(value, key), *slots(value[key])]]


def mangle_structure(data, tree):
    container, key = data.draw(st.sampled_from(slots(tree)))
    if data.draw(st.integers(0, 4)):
        container[key] = data.draw(ODD_VALUES)
    else:
        del container[key]
    return tree


def mangle_bytes(data, original):
    start = data.draw(st.integers(0, len(original)))
    return (
        original[:start]
        + data.draw(st.binary(max_size=4))
        + original[start + data.draw(st.integers(0, 30)) :]
    )


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return shutil.copytree(SAMPLES, tmp_path_factory.mktemp("fuzz") / "samples")


@pytest.mark.parametrize("name", USES)
@settings(max_examples=150)
@given(data=st.data())
def test_a_mangled_file_loads_or_is_explained(scratch, name, data):
    original, path = (SAMPLES / name).read_bytes(), scratch / name
    parser, writer = (tomllib, tomli_w) if name.endswith(".toml") else (json, json)
    if data.draw(st.integers(0, 2)):
        path.write_bytes(writer.dumps(mangle_structure(data, parser.loads(original.decode()))).encode())
    else:
        path.write_bytes(mangle_bytes(data, original))
    try:
        USES[name](path)
    except NeroError as error:
        assert str(path) in str(error)


@settings(max_examples=150)
@given(data=st.data())
def test_a_mangled_network_message_decodes_or_is_garbled(data):
    replay = read_replay(SAMPLES / "battle.replay")
    originals = [
        messages.Hello(messages.VERSION, "ABCDE"),
        messages.Order(1, (2, 3)),
        messages.Start(replay.briefing, 1, b"frame"),
        messages.End(replay.result, ((True, 3, 2, 1),)),
    ]
    tree = json.loads(messages.encode(data.draw(st.sampled_from(originals))))
    with suppress(messages.Garbled):
        assert isinstance(messages.decode(json.dumps(mangle_structure(data, tree))), messages.Message)
