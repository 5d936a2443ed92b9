"""What a spell of sparring is fought under, and what a learner is told of that."""

from collections.abc import Iterable, Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from nero.arena.chassis import Build
from nero.arena.level import MAX_FIELD, MAX_NAME_LENGTH, Enemy, Flag, Level, Name, Part, Rewards
from nero.arena.rulebook import rules_for
from nero.arena.rules import Rules
from nero.arena.team import Team
from nero.arena.world import check_rules
from nero.battle.ring import ring_seconds
from nero.evolution.learner import Task
from nero.evolution.wiring import Wiring
from nero.jit import Bools
from nero.scoring.rewards import COMPONENTS, MEET
from nero.scoring.rivals import SELF
from nero.scoring.tasks import SWITCH_ODDS, SWITCHES, wiring_for
from nero.scoring.weights import sliders_in_force

MAX_OPPONENTS = MAX_ARENAS = 20
MAX_BATTLES = 1_000_000
RARE_ODDS = 0.05


class Terms(Part, frozen=True):
    against: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=MAX_OPPONENTS)]
    arenas: Annotated[tuple[Level, ...], Meta(min_length=1, max_length=MAX_ARENAS)]
    rewards: Rewards = Rewards()  # The style. The goal that `meet_goal` weighs is to win.
    start_over: bool = False  # From random brains, which may find a tactic that the team never would.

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
    return Task(_for_battle(wiring, rules_for(arena.rules, build), basics), weights, graded=False)


def _for_battle(wiring: Wiring, rules: Rules, basics: bool) -> Wiring:
    """Two kinds of link do little harm in a drill, and lose battles.

    Favouring one side gets a robot round a wall, but spoils its aim. And a gun that other senses set off is
    reloading when the enemy comes into range.
    """

    def senses(*names: str) -> Bools:
        firsts = [rules.input_names.index(each.inputs[0]) for each in rules.sensors if each.name in names]
        return np.isin(patterns["first"], firsts)

    patterns = wiring.patterns.copy()
    walls = (sensor.name for sensor in rules.sensors if "walls" in sensor.serves)
    switches = np.isin(
        patterns["output"], [k for k, name in enumerate(rules.output_names) if name in SWITCHES]
    )
    trigger = senses("on_target") if basics else senses("on_target", "bias")
    patterns["odds"][(patterns["lopsided"] & ~senses(*walls) & ~switches) | (switches & ~trigger)] *= (
        RARE_ODDS
    )
    patterns["odds"][switches & senses("on_target")] /= SWITCH_ODDS
    return wiring._replace(patterns=patterns)
