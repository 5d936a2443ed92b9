"""One episode of a drill or a battle: its world, what each tick earns, and when it ends."""

from collections.abc import Mapping

import numpy as np

from nero.arena.chassis import Build
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.layouts import lay_out
from nero.arena.level import Level
from nero.arena.team import Team
from nero.arena.terrain import Terrain
from nero.arena.world import World
from nero.battle.match import Match
from nero.evolution.genome import make_genome
from nero.jit import Bools, Floats, Records, kernel
from nero.scoring import rewards
from nero.scoring.goals import achieved, asks_to_reach, mark_arrival, unblemished
from nero.scoring.routes import Routes, ScoringContext, settle_tally, track_enemies

NO_BRAIN = make_genome([])


class DrillEpisode:
    """One life for every robot. A robot that reaches the goal leaves the field, as in an exam."""

    def __init__(
        self, level: Level, robots: int, rivals: Mapping[str, Team], build: Build, seed: int
    ) -> None:
        self.world = World(lay_out(level, seed), [NO_BRAIN] * robots, [robots], seed, rivals, [build])
        self.passed = np.zeros(robots, np.bool_)
        self._routes, self._weights = Routes(self.world), np.array(rewards.slider_values(level), np.float64)
        self._tallies = np.zeros(robots, rewards.TALLY)
        self._last_tick = round(level.exam_seconds * TICKS_PER_SECOND)
        _open_tallies(self._tallies, self.world.robots)

    def settle(self, alive: Bools, earned: Floats, terminated: Bools) -> bool:
        """After a tick, fill in `earned` and `terminated` for those that are alive. True at the end."""
        world = self.world
        _settle_drill(
            self._routes.context, self._tallies, world.arena, world.robots, world.flags,
            world.terrain, self._weights, self._last_tick - world.tick, earned, terminated, self.passed,
        )  # fmt: skip
        if world.tick % TICKS_PER_SECOND == 0:
            self._routes.follow_enemies()
        return world.tick >= self._last_tick


class BattleEpisode:
    """The agents are both squads, or the first if a team is the opponent."""

    def __init__(self, level: Level, opponent: Team | None, build: Build, seed: int) -> None:
        agents = Team("agents", (NO_BRAIN,), level.rules, builds=(build,))
        self.match = Match((agents, opponent or agents), level, seed=seed)
        self.world = self.match.world
        count = self.world.rules.squad_size * (1 if opponent else 2)
        self.passed = np.zeros(count, np.bool_)  # Whether it saw its side win.
        self._balance = np.zeros(count)

    def settle(self, alive: Bools, earned: Floats, terminated: Bools) -> bool:
        match, world = self.match, self.world
        match.referee()
        for_good = match.territory is None  # In a battle for territory the destroyed come back.
        _settle_battle(world.arena, world.robots, self._balance, for_good, alive, earned, terminated)
        if match.result is None:
            return False
        if match.result.winner is not None:
            self.passed = alive & (world.robots["side"][: len(alive)] == match.result.winner)
            earned += np.where(self.passed, 1, -1) * alive
        if world.tick < match.last_tick:
            terminated |= alive
        return True


@kernel
def _open_tallies(tallies: Records, robots: Records) -> None:
    for i in range(len(tallies)):
        rewards.open_tally(tallies[i], robots[i])


@kernel
def _settle_drill(
    context: ScoringContext,
    tallies: Records,
    arenas: Records,
    robots: Records,
    flags: Records,
    terrain: Terrain,
    weights: Floats,
    ticks_left: int,
    earned: Floats,
    terminated: Bools,
    passed: Bools,
) -> None:
    asked, arena, enemies = context.asked[0], arenas[0], robots[len(tallies) :]
    track_enemies(context, enemies)
    for i in range(len(tallies)):
        robot, tally = robots[i], tallies[i]
        if not robot.active:
            continue
        rewards.tally_tick(tally, robot, arena, asked.preferred)
        settle_tally(context, tally, robot, arena, terrain)
        earned[i] = _reward_per_tick(tally.sums, weights)
        if achieved(asked.goal, robot, enemies, flags, terrain):
            passed[i] |= unblemished(asked.goal, robot)
            if asks_to_reach(asked.goal):
                rewards.credit_arrival(tally, robot, arena, asked.goal, asked.preferred)
                earned[i] += _reward_per_tick(tally.sums, weights) * ticks_left
                robot.active, robot.teleported, terminated[i] = False, True, True
                mark_arrival(robot)
        rewards.open_tally(tally, robot)


@kernel
def _reward_per_tick(rates: Floats, weights: Floats) -> float:
    total = 0.0
    for component in range(len(weights)):
        total += rates[component] * weights[component]
    return total / TICKS_PER_SECOND


@kernel
def _settle_battle(
    arenas: Records,
    robots: Records,
    balance: Floats,
    for_good: bool,
    alive: Bools,
    earned: Floats,
    terminated: Bools,
) -> None:
    for i in range(len(alive)):
        if alive[i]:
            now = (robots[i].hits_scored - robots[i].hits_taken) / arenas[0].hit_points
            earned[i], balance[i] = now - balance[i], now
            terminated[i] = for_good and not robots[i].active
