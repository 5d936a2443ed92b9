"""A battle in one picture, for a web page: where each robot went, and where it ended."""

from typing import NamedTuple

import numpy as np

from nero.arena.level import Level
from nero.battle.replay import Replay

_MOMENTS = 30  # Points on a track.


class Track(NamedTuple):
    own: bool  # Whether it is of the team that the picture is about.
    points: str  # As SVG lists them.
    end: tuple[float, float]
    standing: bool


class Picture(NamedTuple):
    caption: str
    level: Level
    tracks: list[Track]


def picture_of(replay: Replay, side: int, caption: str) -> Picture:
    ticks = np.linspace(0, replay.ticks, _MOMENTS).round().astype(int).tolist()
    figures = np.stack([replay.moment(tick).frame.figures for tick in ticks], axis=1)
    tracks = []
    for robot in figures:
        life = robot[: np.flatnonzero(np.append(~robot["active"][1:], True))[0] + 2]  # Its first.
        places = [(round(x, 1), round(y, 1)) for x, y in life[["x", "y"]].tolist()]
        points = " ".join(f"{x:g},{y:g}" for x, y in places)
        tracks.append(Track(robot["side"][0] == side, points, places[-1], bool(life["active"][-1])))
    return Picture(caption, replay.briefing.level, tracks)
