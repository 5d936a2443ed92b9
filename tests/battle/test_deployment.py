import dataclasses

import numpy as np
import pytest

from nero.arena.level import Level, Wall
from nero.arena.team import Team
from nero.battle.deployment import place_of, post_at, start_area
from nero.battle.match import Match
from nero.battle.squad import pick_squad
from nero.files.teams import decode_team, encode_team
from tests.arena.scenes import brain, positions


def test_platoons_start_at_their_posts_on_either_side():
    squad = pick_squad("two", [(Team(name, (brain(),)), 0) for name in ("wing", "rest")])
    squad = dataclasses.replace(squad, deployment={"wing": (1, 1), "gone": (0, 0)})
    squad = decode_team(encode_team(squad, ""), "")
    places = positions(Match((squad, squad), Level()).world).reshape(2, 10, 2, 2)
    assert np.abs(places[:, :, 0] - [[(32, 100)], [(128, 20)]]).max() < 8
    assert np.abs(places[:, :, 1] - [[(20, 60)], [(140, 60)]]).max() <= 10


def test_a_post_stays_in_the_start_area_and_short_of_walls():
    assert post_at(Level(), 0, (150, 40)) == (1, -0.5)
    assert place_of(Level(), 1, post_at(Level(), 1, (134, 70))) == pytest.approx((134, 70))
    assert start_area(Level(), 0)[0] == pytest.approx((32, 100))
    assert place_of(Level(walls=(Wall((0, 80), (40, 80)),)), 0, (0, 1)) == pytest.approx((20, 76))
    assert place_of(Level(size=(160, 40)), 0, (0, 1)) == pytest.approx((20, 36))
