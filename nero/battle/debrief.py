"""The debrief: what happened to a team in some battles, the largest cause, and a drill for that."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from nero.arena.level import MAX_NAME_LENGTH, Enemy, Flag, Level, Point, Rewards
from nero.arena.rulebook import rules_named
from nero.battle.conduct import BANDS, Conduct, Study
from nero.battle.replay import Replay
from nero.battle.ring import ring_centre

PRIOR = 5.0  # Added to both counts of a ratio, so that one of nothing to nothing is even.
LEAD_IN_SECONDS = 2.5  # A drill for the firefight starts so long before the battle's first hit.
RING_WEIGHT = 3.0  # If it took them all, their shooting hardly mattered.
RIVALS, LIVE_RIVALS = 20, 50


class Cause(NamedTuple):
    name: str
    title: str
    # (own, enemy): how much it set them back. The causes of a firefight are the terms of the logarithm of
    # the enemy's hits over their own, so they can be compared.
    size: Callable[[Conduct, Conduct], float]
    evidence: Callable[[Conduct, Conduct], str]
    lesson: str
    rewards: Rewards
    approach: bool = False  # The drill is the way there. Set a milestone first, or it blunts the fight.
    live_fire: bool = False  # Against as many rivals as there are trainees.


def _behind(own: float, enemy: float) -> float:
    return math.log((enemy + PRIOR) / (own + PRIOR))


def _share(part: float, whole: float) -> str:
    return f"{part / whole if whole else 0:.0%}"


def _pointed(side: Conduct) -> int:
    return side.shots_aimed + side.shots_into_walls


def _absence(own: Conduct, seconds: float) -> float:
    return -math.log(max(1 - seconds / max(own.alive, 1), 0.01))


def _to_ring(own: Conduct) -> int:
    return sum(fall.to_ring for fall in own.falls)


CAUSES = (
    Cause(
        "ring",
        "The ring closed on them",
        lambda own, _: RING_WEIGHT * _to_ring(own) / max(len(own.falls), 1),
        lambda own, _: (
            f"It took {_to_ring(own)} of the {len(own.falls)} that fell, with the enemy nearer its middle. "
            f"They were stuck at walls for {_share(own.stuck, own.alive)} of their time."
        ),
        "make for the middle",
        Rewards(approach_flag=0.5, hit_target=1.0, avoid_fire=0.4),
        approach=True,
    ),
    Cause(
        "stuck",
        "They got stuck at walls",
        lambda own, _: _absence(own, own.stuck),
        lambda own, _: f"They spent {_share(own.stuck, own.alive)} of their time pressed against a wall.",
        "find the way round to the enemy",
        Rewards(approach_enemy=0.5, hit_target=1.0, avoid_fire=0.4),
        approach=True,
    ),
    Cause(
        "idle",
        "They kept out of the fight",
        lambda own, _: _absence(own, own.idle),
        lambda own, _: (
            f"They stood idle, with no enemy in range, for {_share(own.idle, own.alive)} of their time."
        ),
        "go and find the enemy",
        Rewards(approach_enemy=0.5, hit_target=1.0, avoid_fire=0.4),
        approach=True,
    ),
    Cause(
        "outgunned",
        "They had fewer guns in range",
        lambda own, enemy: _behind(own.engaged, enemy.engaged) - _wear(own, enemy),
        lambda own, enemy: (
            f"They had an enemy in range for {own.engaged:.0f} s in all, "
            f"and the enemy for {enemy.engaged:.0f} s."
        ),
        "come into range together",
        Rewards(hit_target=1.0, avoid_fire=0.15),
        live_fire=True,
    ),
    Cause(
        "aim",
        "They did not get their guns on the enemy",
        lambda own, enemy: _behind(_pointed(own), _pointed(enemy)) - _behind(own.engaged, enemy.engaged),
        lambda own, enemy: (
            f"With an enemy in range they fired at one {_pointed(own) / max(own.engaged, 1):.2f} times "
            f"a second, and the enemy {_pointed(enemy) / max(enemy.engaged, 1):.2f} times."
        ),
        "turn to the enemy and fire",
        Rewards(hit_target=1.0),
    ),
    Cause(
        "walls",
        "They shot into walls",
        lambda own, enemy: (
            _behind(own.shots_aimed, enemy.shots_aimed) - _behind(_pointed(own), _pointed(enemy))
        ),
        lambda own, _: (
            f"Walls stopped {_share(own.shots_into_walls, _pointed(own))} of their shots at the enemy."
        ),
        "find a clear line of fire",
        Rewards(approach_flag=0.5, hit_target=1.0, avoid_fire=0.4),
        approach=True,
    ),
    Cause(
        "exposed",
        "They were easier to hit",
        lambda own, enemy: _behind(own.hits, enemy.hits) - _behind(own.shots_aimed, enemy.shots_aimed),
        lambda own, enemy: (
            f"{_share(enemy.hits, enemy.shots_aimed)} of the shots aimed at them hit, "
            f"and {_share(own.hits, own.shots_aimed)} of their own."
        ),
        "shoot without being hit",
        Rewards(hit_target=1.0, avoid_fire=0.7),
    ),
)
POINTS = Cause(
    "points",
    "They held too few points",
    lambda own, enemy: math.inf,
    lambda own, enemy: f"They scored {own.hits} hits to {enemy.hits}, but only points count.",
    "go where they are ordered",
    Rewards(approach_flag=1.0, hit_target=0.5),
    approach=True,
)


def _wear(own: Conduct, enemy: Conduct) -> float:
    """A side that is losing has fewer guns for that very reason."""
    return max(_behind(own.alive, enemy.alive), 0.0)


@dataclass(frozen=True)
class Debrief:
    arena: Level
    own: Conduct
    enemy: Conduct
    bands: tuple[str, ...]  # Labels for the ranges that shots and hits are counted by.
    cause: Cause  # For a team that won, its largest weakness.
    stations: tuple[Point, Point]  # Of the team and the enemy, as the fight began.

    @property
    def text(self) -> str:
        return f"{self.cause.title}. {self.cause.evidence(self.own, self.enemy)}"

    def drill(self, opponent: str) -> Level:
        """In this arena, against the team that rivals know by this name."""
        arena, cause = self.arena, self.cause
        factory, post = arena.starts if cause.approach else self.stations
        places = arena.control_points or (ring_centre(arena),)
        crossing = math.dist(factory, post) / rules_named(arena.rules).chassis[0].top_speed
        return replace(
            arena,
            name=f"{cause.lesson.capitalize()}: {opponent}"[:MAX_NAME_LENGTH],
            factory=factory,
            lifetime=float(min(round(crossing * (1.5 if cause.approach else 0.5)) + 5, 60)),
            rewards=cause.rewards,
            live_fire=cause.live_fire,
            goal=None,
            vary=None,
            zones=(),
            flags=tuple(map(Flag, places)) if cause.rewards.approach_flag else (),
            flags_in_order=False,
            enemies=(
                Enemy("rival", post, teams=(opponent,), count=LIVE_RIVALS if cause.live_fire else RIVALS),
            ),
        )


def debrief(battles: Sequence[tuple[Replay, int]]) -> Debrief:
    """Each battle comes with the side that the team took. All are in one arena, against one opponent."""
    own = enemy = Conduct()
    lead = 0
    for replay, side in battles:
        study = Study(replay)
        own, enemy = own + study.conduct(side), enemy + study.conduct(1 - side)
        if replay.result and replay.result.score:
            lead += replay.result.score[side] - replay.result.score[1 - side]
    arena, stations = replay.briefing.level, study.stations(LEAD_IN_SECONDS)
    if side and arena.battle:
        arena = replace(arena, battle=replace(arena.battle, starts=arena.starts[::-1]))
    outplayed = arena.control_points and lead < 0 and 2 * own.hits >= enemy.hits
    cause = POINTS if outplayed else max(CAUSES, key=lambda cause: cause.size(own, enemy))
    edges = [round(study.band_width * band) for band in range(len(BANDS) + 1)]
    bands = tuple(f"{low} to {high}" for low, high in pairwise(edges))
    return Debrief(arena, own, enemy, bands, cause, stations[::-1] if side else stations)
