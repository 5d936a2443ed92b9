"""What a spell of sparring is fought under, and what a learner is told of that."""

from collections.abc import Iterable, Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from nero.arena.chassis import Build
from nero.arena.level import MAX_FIELD, MAX_NAME_LENGTH, Enemy, Flag, Level, Name, Part, Rewards
from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.arena.world import check_rules
from nero.battle.ring import ring_seconds
from nero.evolution.learner import Task
from nero.scoring.rewards import COMPONENTS, MEET
from nero.scoring.rivals import SELF
from nero.scoring.tasks import wiring_for
from nero.scoring.weights import sliders_in_force

MAX_OPPONENTS = MAX_ARENAS = 20
MAX_BATTLES = 1_000_000
LOPSIDED_ODDS = 0.05  # Favouring one side gets a robot round a wall, but spoils its aim.


class Terms(Part, frozen=True):
    against: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=MAX_OPPONENTS)]
    arenas: Annotated[tuple[Level, ...], Meta(min_length=1, max_length=MAX_ARENAS)]
    rewards: Rewards = Rewards()  # The style. The goal that `meet_goal` weighs is to win.

    @property
    def title(self) -> str:
        return ", ".join(self.against)


def by_name(opponents: Iterable[Team]) -> dict[str, Team]:
    """Teams whose name is taken, by each other or by the earlier selves, get a number."""
    named: dict[str, Team] = {}
    for number, team in enumerate(opponents, 1):
        taken = team.name in named or team.name.partition(" ")[0] == SELF
        named[f"{number}: {team.name}"[:MAX_NAME_LENGTH] if taken else team.name] = team
    return named


def check_terms(terms: Terms, teams: Sequence[Team]) -> None:
    for arena in terms.arenas:
        for team in teams:
            check_rules(team, arena)


def task_of(terms: Terms, build: Build, basics: bool = False) -> Task:
    """As in a drill that holds whatever any of the arenas does, where winning is the goal.

    The `basics` are learned sooner without the senses for team-mates and for the middle of the ring.
    """
    arena = next((arena for arena in terms.arenas if arena.walls), terms.arenas[0])
    flagged = any(arena.control_points or (ring_seconds(arena) and not basics) for arena in terms.arenas)
    drill = replace(
        arena,
        rewards=terms.rewards,
        friendly_fire=any(arena.friendly_fire for arena in terms.arenas),
        enemies=(Enemy("turret", (0, 0)),),
        flags=(Flag((0, 0)),) * flagged,
        zones=(),
        live_fire=True,
        cover=next((arena.cover for arena in terms.arenas if arena.cover), ()),
        brush=next((arena.brush for arena in terms.arenas if arena.brush), ()),
        size=(MAX_FIELD, MAX_FIELD),
        goal=None,
        vary=None,
    )
    sliders = sliders_in_force(drill)
    weights = np.array([sliders[component.name] for component in COMPONENTS])
    weights[MEET] = terms.rewards.meet_goal * (np.abs(weights).sum() or 1.0)
    topics = replace(terms.rewards, approach_enemy=1, hit_target=1, avoid_fire=1, approach_flag=1)
    topics = replace(topics, stick_together=topics.stick_together or not basics)
    wiring = wiring_for(replace(drill, rewards=topics), build)
    rules, patterns = rules_named(arena.rules), wiring.patterns.copy()
    walls = [rules.input_names.index(each.inputs[0]) for each in rules.sensors if "walls" in each.serves]
    patterns["odds"][patterns["lopsided"] & ~np.isin(patterns["first"], walls)] *= LOPSIDED_ODDS
    return Task(wiring._replace(patterns=patterns), weights, graded=False)
