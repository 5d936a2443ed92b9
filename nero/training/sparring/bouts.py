"""The sparring evaluator: one battle under the real rules, and what each robot of one side earned in it."""

from typing import NamedTuple

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Level, Rewards
from nero.arena.team import Team
from nero.battle.match import Match
from nero.jit import Floats, Records, kernel
from nero.scoring import rewards
from nero.scoring.rewards import ENEMY, FLAG, MEET
from nero.training.form import Form, form_of

SAMPLE_TICKS = 15  # Style is sampled, since looking at every tick would slow a battle by a tenth.
RING_LEAD = 0.3  # The least that a win counts for once the ring has worn both sides down.
POINT_WORTH = 0.2  # In hits, of a second at the control point that a robot is ordered to.


class Bout(NamedTuple):
    """All that a worker needs."""

    squad: Team
    opponent: Team
    arena: Level
    rewards: Rewards
    seed: int
    side: int  # The squad's.

    def match(self) -> Match:
        teams = (self.opponent, self.squad) if self.side else (self.squad, self.opponent)
        return Match(teams, self.arena, seed=self.seed)


class Outcome(NamedTuple):
    form: Form
    lead: float  # As `Match.lead`, which is finer than the form's margin.
    seconds: float
    scores: Floats  # (robots, components), raw. That of the goal is damage done less damage taken.


def fight(bout: Bout) -> Outcome:
    match = bout.match()
    world, size = match.world, match.world.rules.squad_size
    robots = world.robots[bout.side * size :][:size]
    tallies, preferred = np.zeros(size, rewards.TALLY), rewards.pack_preferences(Level(rewards=bout.rewards))
    radius = bout.arena.battle.capture_radius if match.territory and bout.arena.battle else -1.0
    while match.result is None:
        match.run(SAMPLE_TICKS)
        _sample(tallies, robots, world.arena, preferred, radius, match.result is not None)
    form, scores = form_of(match.result, bout.side, size), tallies["sums"]
    lead = -match.lead if bout.side else match.lead
    if match.ring and not match.ring.state().seconds_left and abs(lead) < RING_LEAD:
        in_health, lead = lead, RING_LEAD * (2 * form.wins - 1)
        scores[:, MEET] += (lead - in_health) * robots["hit_points"]
    return Outcome(form, lead, world.tick / TICKS_PER_SECOND, scores)


@kernel
def _sample(
    tallies: Records, robots: Records, arenas: Records, preferences: Records, radius: float, last: bool
) -> None:
    arena, preferred = arenas[0], preferences[0]
    for i in range(len(robots)):
        robot, tally = robots[i], tallies[i]
        if robot.active or not tally.ticks:
            rewards.tally_tick(tally, robot, arena, preferred)
            # A drill pays for progress along a route, but here both ends of the route move.
            tally.sums[ENEMY] -= min(abs(robot.enemy_distance - preferred.enemy) / arena.width, 1.0)
            tally.sums[FLAG] -= min(abs(robot.flag_distance - preferred.flag) / arena.width, 1.0)
            tally.sums[MEET] += (
                (robot.flag_distance <= radius) * POINT_WORTH * SAMPLE_TICKS / TICKS_PER_SECOND
            )
        if last:
            # The ring takes health with no hit, and in a battle for territory a robot has several lives.
            lost = max(robot.hits_taken, robot.hit_points - robot.health)
            worth = tally.sums[MEET] + (robot.hits_scored - robot.friends_hit) * robot.damage - lost
            rewards.close_tally(tally, robot)
            tally.sums[MEET] = worth
