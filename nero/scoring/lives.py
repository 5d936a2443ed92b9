"""Trainees' lives: scoring each tick, reporting on each stretch, and starting again."""

import math
from typing import NamedTuple

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.motion import face
from nero.arena.spawning import free_spot, restart
from nero.arena.state import FAR
from nero.arena.terrain import Terrain
from nero.chance import Rng, uniform
from nero.evolution.records import RECORD, START_FEATURES, STRETCHES
from nero.jit import Floats, Ints, Record, Records, kernel, pinned
from nero.scoring import rewards
from nero.scoring.goals import achieved, asks_to_reach, mark_arrival, partial_credit, unblemished
from nero.scoring.rewards import COMPONENT_COUNT, MEET
from nero.scoring.routes import ScoringContext, settle_spell, settle_tally, track_enemies

LIFE = np.dtype(
    [
        ("tally", rewards.TALLY),
        ("totals", np.float64, (COMPONENT_COUNT,)),  # Of the rates in its stretches so far.
        ("stretch", np.int64),
        ("start", np.float64, (START_FEATURES,)),
        ("first_way", np.float64),  # To the goal, at the end of its first stretch.
        ("passed", np.bool_),
        ("spoiled", np.bool_),  # An edit came during it, so it is not reported on.
    ],
    align=True,
)
COUNTS = np.dtype(
    [
        ("records", np.int64),  # That wait to be collected.
        ("evaluations", np.int64),
        ("turns", np.int64),
    ]
)
TURNING_TIME = TICKS_PER_SECOND  # Progress in it is mostly the luck of the first heading, and is not counted.
SECOND_CHOICES = 4  # More starts that are drawn for a newborn. An easy start says little about a brain.
ON_FIELD = np.iinfo(np.int64).max


class Lives(NamedTuple):
    bodies: Records  # LIFE
    queue: Ints  # For each brain, its place in the line for a body, or ON_FIELD.
    records: Records
    counts: Records  # One row.
    rates: Floats  # For the charts: the sum of each component over recent stretches, and then their number.


def make_lives(bodies: int, brains: int) -> Lives:
    queue = np.where(np.arange(brains) < bodies, ON_FIELD, 0)
    return Lives(
        np.zeros(bodies, LIFE),
        queue,
        np.zeros(2 * bodies * STRETCHES, RECORD),
        np.zeros(1, COUNTS),
        np.zeros(COMPONENT_COUNT + 1),
    )


@pinned
@kernel
def live(
    lives: Lives,
    context: ScoringContext,
    arenas: Records,
    robots: Records,
    flags: Records,
    terrain: Terrain,
    values: Floats,
    rng: Rng,
) -> bool:
    """Score one tick. True if the records must be collected before the next."""
    asked, arena, enemies = context.asked[0], arenas[0], robots[len(lives.bodies) :]
    goal = asked.goal
    track_enemies(context, enemies)
    for body in range(len(lives.bodies)):
        robot, life = robots[body], lives.bodies[body]
        if robot.age <= min(TURNING_TIME, asked.lifetime // 5):
            life.tally.start_x, life.tally.start_y = robot.x, robot.y
        if robot.unmet != life.tally.unmet or robot.orders != life.tally.orders:
            settle_spell(context, life.tally, robot, arena, terrain)
        rewards.tally_tick(life.tally, robot, arena, asked.preferred)
        done = robot.active and achieved(goal, robot, enemies, flags, terrain)
        life.passed |= done and unblemished(goal, robot)
        arrived = done and (asks_to_reach(goal) or asked.hits_end_life)
        if not arrived and robot.age * STRETCHES < (life.stretch + 1) * asked.lifetime:
            continue

        over = arrived or robot.age >= asked.lifetime
        if over and not asks_to_reach(goal) and goal.hits == 0 and asked.lifetime < goal.ticks:
            life.passed = goal.exists and unblemished(goal, robot)
        _close_stretch(lives, context, life, robot, arena, terrain, arrived)
        if over:
            if arrived:
                mark_arrival(robot)
            _take_turns(lives, robot)
            _begin_life(lives, body, arenas, robots, terrain, values, rng)
    return bool(2 * lives.counts[0].records > len(lives.records))


@kernel
def _close_stretch(
    lives: Lives,
    context: ScoringContext,
    life: Record,
    robot: Record,
    arena: Record,
    terrain: Terrain,
    arrived: bool,
) -> None:
    """A robot that has arrived is reported on for the rest of its life at once."""
    asked, counts, tally = context.asked[0], lives.counts[0], life.tally
    way = settle_tally(context, tally, robot, arena, terrain)
    if life.stretch == 0:
        life.first_way = way
    way_gone = max(1 - way / max(life.first_way, arena.robot_radius), 0.0)
    credit = 1.0 if life.passed else partial_credit(asked.goal, robot, way_gone)
    if arrived and not asks_to_reach(asked.goal):
        # The stretch ended on a hit, perhaps after one tick, so its own rate of hits is mostly luck.
        tally.sums[rewards.HIT] = rewards.AIM_CREDIT + robot.hits_scored * TICKS_PER_SECOND / robot.age
    for _ in range(STRETCHES - life.stretch if arrived else 1):
        life.stretch += 1
        tally.sums[MEET] = credit
        lives.rates[COMPONENT_COUNT] += 1
        record = lives.records[counts.records]
        record.brain, record.stretch, record.passed = robot.brain, life.stretch, life.passed
        for component in range(COMPONENT_COUNT):
            lives.rates[component] += tally.sums[component]
            life.totals[component] += tally.sums[component]
            record.scores[component] = life.totals[component] / life.stretch
        record.scores[MEET], record.lasted = credit, robot.age / asked.lifetime
        for feature in range(START_FEATURES):
            record.start[feature] = life.start[feature]
        counts.records += not life.spoiled
        if arrived:
            rewards.credit_arrival(tally, robot, arena, asked.goal, asked.preferred)
            if not asks_to_reach(asked.goal):
                for approach in (rewards.ENEMY, rewards.FLAG, rewards.GREEN, rewards.RED):
                    tally.sums[approach] = record.scores[approach]
    rewards.open_tally(tally, robot)


@kernel
def _take_turns(lives: Lives, robot: Record) -> None:
    """Hand the body to the brain that has waited longest, if any is waiting."""
    lives.counts[0].turns += 1
    lives.queue[robot.brain] = lives.counts[0].turns
    for brain in range(len(lives.queue)):
        if lives.queue[brain] < lives.queue[robot.brain]:
            robot.brain = brain
    lives.queue[robot.brain] = ON_FIELD


@pinned
@kernel
def restart_brain(
    lives: Lives,
    brain: int,
    ease: Floats,
    arenas: Records,
    robots: Records,
    terrain: Terrain,
    values: Floats,
    rng: Rng,
) -> None:
    """Start the life of the body that runs this brain again, if one does.

    It takes the hardest of a few starts, going by the `ease` of each of their features.
    """
    for body in range(len(lives.bodies)):
        if robots[body].brain != brain:
            continue
        life, robot = lives.bodies[body], robots[body]
        _begin_life(lives, body, arenas, robots, terrain, values, rng)
        for _ in range(SECOND_CHOICES if ease.any() else 0):
            x, y, heading = robot.x, robot.y, robot.heading
            before = _ease_of(life, robot, ease)
            robot.x, robot.y = free_spot(arenas[0], robots, robot, terrain, rng)
            face(robot, uniform(rng) * math.tau)
            if _ease_of(life, robot, ease) >= before:
                robot.x, robot.y = x, y
                face(robot, heading)
        _note_start(life, robot)
        rewards.open_tally(life.tally, robot)


@kernel
def _begin_life(
    lives: Lives, body: int, arenas: Records, robots: Records, terrain: Terrain, values: Floats, rng: Rng
) -> None:
    life, robot = lives.bodies[body], robots[body]
    lives.counts[0].evaluations += life.stretch > 0
    life.stretch, life.passed, life.spoiled = 0, False, False
    for component in range(COMPONENT_COUNT):
        life.totals[component] = 0.0
    restart(arenas, robots, body, terrain, values, rng)
    rewards.open_tally(life.tally, robot)
    _note_start(life, robot)


@kernel
def _note_start(life: Record, robot: Record) -> None:
    spread = robot.home_size / math.sqrt(12)  # The deviation of an even draw. A full factory overflows it.
    life.start[0] = min(max((robot.x - robot.home_x) / spread, -2.0), 2.0)
    life.start[1] = min(max((robot.y - robot.home_y) / spread, -2.0), 2.0)
    life.start[2], life.start[3] = robot.facing_x * math.sqrt(2), robot.facing_y * math.sqrt(2)


@kernel
def _ease_of(life: Record, robot: Record, ease: Floats) -> float:
    _note_start(life, robot)
    total = 0.0
    for feature in range(START_FEATURES):
        total += ease[feature] * life.start[feature]
    return total


@kernel
def spoil(lives: Lives, robots: Records, lifetime: int) -> None:
    """After an edit. Robots run on for now, so that they follow a flag or an enemy that is being dragged."""
    for body in range(len(lives.bodies)):
        life, robot = lives.bodies[body], robots[body]
        life.spoiled, life.passed = robot.age > 0, False
        robot.closest_enemy, robot.reached, robot.trespassed = FAR, False, False  # Things may have moved.
        life.stretch = min(robot.age * STRETCHES // lifetime, STRETCHES - 1)
