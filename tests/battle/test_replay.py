import base64
import json
import math
import zlib

import numpy as np
import pytest

from nero.arena.level import BattleSetup, Level
from nero.battle.match import Match
from nero.battle.replay import read_replay, record, write_replay
from nero.errors import NeroError


@pytest.fixture
def match(random_team):
    setup = BattleSetup(
        starts=((30, 30), (45, 30)), points=((37, 30), (10, 10)), seconds=15, respawn_seconds=1
    )
    match = Match((random_team("A", 20, 1), random_team("B", 20, 2)), Level(size=(60, 60), battle=setup))
    match.world.robots["health"] = 1
    return match


def test_a_saved_replay_shows_what_the_battle_showed(match, tmp_path):
    recording, seen = record(match), []
    while match.result is None:
        seen.append((match.frame(), match.standing, match.seconds_left, match.territory.holdings()))
        match.run(1)
    write_replay(recording, tmp_path / "fight")
    replay = read_replay(tmp_path / "fight")
    assert (replay.result, replay.ticks) == (match.result, match.result.ticks)
    for frame, standing, seconds_left, holdings in seen:
        moment = replay.moment(frame.tick)
        assert (moment.standing, moment.seconds_left) == (standing, seconds_left)
        shown, real = moment.frame.figures, frame.figures
        exact = ["kind", "side", "group", "active", "health", "life", "shot_age", "shot_hit", "hurt_age"]
        assert shown[exact].tolist() == real[exact].tolist()
        assert np.hypot(shown["x"] - real["x"], shown["y"] - real["y"]).max() < 0.03
        assert np.cos(shown["heading"] - real["heading"]).min() > math.cos(math.radians(0.5))
        assert moment.holdings.score == holdings.score
        assert moment.holdings.owners.tolist() == holdings.owners.tolist()
        assert moment.holdings.targets.tolist() == holdings.targets.tolist()
    assert replay.kills()
    for kill in replay.kills():
        before, after = (replay.moment(kill.tick + step).frame.figures for step in (-1, 0))
        assert (before["active"] & ~after["active"] & (after["side"] == kill.side)).any()


def test_recording_does_not_change_the_battle(random_team):
    teams, level = (random_team(seed=1), random_team(seed=2)), Level(battle=BattleSetup(seconds=5))
    watched, unwatched = Match(teams, level), Match(teams, level)
    record(watched)
    assert watched.finish() == unwatched.finish()
    assert watched.frame().figures.tobytes() == unwatched.frame().figures.tobytes()


@pytest.mark.parametrize(
    "frames", [b"", b"noise", zlib.compress(bytes(10)), zlib.compress(bytes(10**7))], ids=len
)
def test_short_broken_and_swollen_frames_are_refused(match, tmp_path, frames):
    write_replay(record(match), path := tmp_path / "fight")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"frames": base64.b64encode(frames).decode()}))
    with pytest.raises(NeroError, match="frames are damaged"):
        read_replay(path)
