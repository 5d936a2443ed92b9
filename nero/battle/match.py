"""One battle between two squads, and a series of them."""

import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Annotated, TypeAlias

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from nero.arena.frame import TICKS_PER_SECOND, Frame
from nero.arena.level import Level
from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.arena.world import World, check_rules
from nero.battle.deployment import deploy
from nero.battle.ring import UPDATE_TICKS, Ring, ring_seconds
from nero.battle.squad import field_squad
from nero.battle.territory import Territory
from nero.chance import below
from nero.errors import NeroError
from nero.jit import Records
from nero.workers import cores, run_jobs

MAX_ROUNDS = 1_000_000
_ROUNDS_PER_WORKER = 10  # Fewer would not repay starting it.

Figure: TypeAlias = Annotated[int, Meta(ge=0, le=10**6)]  # Results also come from files and the network.


@dataclass(frozen=True)
class Result:
    winner: int | None  # The side; None for a draw.
    standing: tuple[Figure, Figure]
    ticks: Figure
    score: tuple[Figure, Figure] | None = None  # Where it decides: in territory, or if rules score damage.

    def __post_init__(self) -> None:
        if self.winner not in (0, 1, None):
            raise ValueError("the winner must be side 0 or side 1")


@dataclass(frozen=True)
class SeriesResult:
    wins: tuple[int, int]  # By team.
    wins_by_side: tuple[int, int]
    draws: int
    timeouts: int = 0  # Battles that ran to the time limit, whoever was then ahead.


class Match:
    def __init__(self, teams: tuple[Team, Team], level: Level, *, seed: int = 0) -> None:
        first, second = teams
        if first.rules != second.rules:
            raise NeroError(
                f'"{first.name}" follows the "{first.rules}" rules and "{second.name}" the "{second.rules}" '
                "rules, so they cannot fight each other."
            )
        check_rules(first, level)
        check_rules(second, level)
        rules = rules_named(level.rules)
        size = rules.squad_size
        # A drill can be an arena, but its enemies would take sides and its flags would give orders.
        self.level = replace(level, enemies=(), flags=())
        self.squads = field_squad(first, size), field_squad(second, size)
        brains = self.squads[0].brains + self.squads[1].brains
        builds = [squad.build_of(brain) for squad in self.squads for brain in range(size)]
        self.world = World(self.level, brains, [size, size], seed, builds=builds)
        deploy(self.world, self.squads)
        self.result: Result | None = None
        self.on_tick: Callable[[], object] | None = None
        seconds = level.battle.seconds if level.battle and level.battle.seconds else rules.battle_seconds
        self.last_tick = round(seconds * TICKS_PER_SECOND)
        robots = self.world.robots
        self._active = robots["active"][:size], robots["active"][size:]
        # A platoon is the robots of one source team. These are their names, by side.
        self.platoons = [tuple(dict.fromkeys(squad.origins)) for squad in self.squads]
        robots["group"] = [
            names.index(name)
            for names, squad in zip(self.platoons, self.squads, strict=True)
            for name in squad.origins
        ]
        self.territory = Territory(self.world, level.battle) if level.battle and level.battle.points else None
        self.ring = Ring(self.world, quiet) if (quiet := ring_seconds(level)) else None
        self.timed_out = False

    @property
    def standing(self) -> tuple[int, int]:
        return int(np.count_nonzero(self._active[0])), int(np.count_nonzero(self._active[1]))

    @property
    def counts(self) -> tuple[tuple[bool, int, int, int], ...]:
        """For each robot: whether it stands, its shots, its hits and the hits that it took."""
        return tuple(self.world.robots[["active", "shots_fired", "hits_scored", "hits_taken"]].tolist())

    @property
    def score(self) -> tuple[int, int] | None:
        """None where the robots left standing decide."""
        if self.territory:
            return self.territory.score
        rules, robots = self.world.rules, self.world.robots
        if not rules.scores_damage:
            return None
        return damage_dealt(robots, 0, rules.hit_points), damage_dealt(robots, 1, rules.hit_points)

    @property
    def lead(self) -> float:
        """Side 0's, from -1 to 1: in the share of its health that is left, or in the score for territory."""
        if self.territory:
            first, second = self.territory.score
            return (first - second) / max(first, second, 1)
        robots = self.world.robots
        own, other = (robots["health"] / robots["hit_points"]).reshape(2, -1).mean(axis=1)
        return float(own - other)

    @property
    def seconds_left(self) -> float:
        return (self.last_tick - self.world.tick) / TICKS_PER_SECOND

    def frame(self) -> Frame:
        return self.world.frame()

    def run(self, ticks: float) -> None:
        world, end = self.world, self.world.tick + ticks
        while self.result is None and world.tick < end:
            world.step()
            self.referee()
            if self.on_tick:
                self.on_tick()

    def referee(self) -> None:
        """After each tick: move the territory or the ring on, and set `result` if the battle is over."""
        world = self.world
        if self.ring and world.tick % UPDATE_TICKS == 0:
            self.ring.update()
        decided = self.territory.update() if self.territory else 0 in self.standing
        if decided or world.tick >= self.last_tick:
            first, second = self.score or self.standing
            toss = below(world.rng, 2) if world.rules.tosses_for_ties else None
            winner = toss if first == second else int(second > first)
            self.result = Result(winner, self.standing, world.tick, self.score)
            self.timed_out = not decided

    def finish(self) -> Result:
        self.run(math.inf)
        assert self.result is not None
        return self.result


def damage_dealt(figures: Records, side: int, hit_points: int) -> int:
    return int((hit_points - figures["health"][figures["side"] != side]).sum())


def round_seed(seed: int, number: int) -> int:
    """Series with neighbouring seeds share no battles."""
    return seed * 1_000_003 + number


def round_match(teams: tuple[Team, Team], level: Level, seed: int, number: int) -> Match:
    """A round of a series, numbered from 0. The teams swap sides every round."""
    return Match(teams[::-1] if number % 2 else teams, level, seed=round_seed(seed, number))


def play_series(
    teams: tuple[Team, Team],
    level: Level,
    rounds: int,
    seed: int,
    on_round: Callable[[SeriesResult], object] = lambda so_far: None,
    workers: int | None = 1,
) -> SeriesResult:
    """`workers` is as in `run_jobs`, and does not change the result."""
    size = rules_named(level.rules).squad_size
    squads = field_squad(teams[0], size), field_squad(teams[1], size)  # A worker needs no more of a team.
    workers = min(workers or cores(), math.ceil(rounds / _ROUNDS_PER_WORKER))
    wins, wins_by_side, timeouts, result = [0, 0], [0, 0], 0, SeriesResult((0, 0), (0, 0), 0)
    with closing(run_jobs(partial(_ending, squads, level, seed), range(rounds), workers=workers)) as endings:
        for fought, (number, (winner, timed_out)) in enumerate(endings, 1):
            if winner is not None:
                wins_by_side[winner] += 1
                wins[winner ^ number % 2] += 1
            timeouts += timed_out
            by_side = wins_by_side[0], wins_by_side[1]
            result = SeriesResult((wins[0], wins[1]), by_side, fought - sum(wins), timeouts)
            on_round(result)
    return result


def _ending(teams: tuple[Team, Team], level: Level, seed: int, number: int) -> tuple[int | None, bool]:
    match = round_match(teams, level, seed, number)
    return match.finish().winner, match.timed_out
