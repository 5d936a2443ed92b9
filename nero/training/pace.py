"""How fast brains are replaced. The law of eligibility sets the fastest pace."""

import numpy as np
from msgspec.structs import replace

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Goal, Level
from nero.evolution.methods import smallest_brood
from nero.evolution.population import ticks_between_replacements
from nero.evolution.settings import Settings
from nero.jit import Floats, Records, allocating_kernel, kernel, pinned
from nero.scoring.detours import detours_in
from nero.scoring.rewards import COMPONENTS
from nero.scoring.scorebook import count_hopeless, count_proven

TRADE_OFF_AGE = 0.4  # Lifetimes. A move may cost on one slider before it pays on another.
TRIAL_LIFETIMES = 2.0  # After advice, in which every child is only nudged.
UNTESTED_PATIENCE = 1 / 3  # Share of `patience` given to sliders that the goal does not test.
TRIED_AT_LEAST = 0.6  # Share of the team. The first few to survive a whole life flatter the rest.


class Pace:
    """A replacement is due at the law's rate. A hopeless brain goes at once; among near-equals it can wait.

    Culling near-equals by their first seconds would leave nobody to show how a life ends. And a team that
    does what is asked should settle down, so that few of its robots are untried experiments.
    """

    def __init__(self) -> None:
        self._spreads = np.zeros(len(COMPONENTS))
        self._routine_due = 0.0

    def follow(self, settings: Settings, level: Level, advised: bool = False) -> None:
        """Take in a change by the player. Advice needs time to spread."""
        self._settings, self._lifetime, self._on_trial = settings, level.lifetime, advised
        sliders = sliders_in_force(level)
        # On a detour, progress and Avoid fire agree from the start.
        trading_off = sum(weight != 0 for weight in sliders.values()) - any(detours_in(level)) > 1
        self._first_age = max(settings.minimum_age, TRADE_OFF_AGE * trading_off)
        # A robot that passed without a hit has done what Avoid fire asks, whatever the goal tests.
        strict = level.goal and replace(level.goal, max_hits_taken=0)
        self._first_worths = worth_of_passing(level.goal, sliders), worth_of_passing(strict, sliders)

    def update(self, pages: Records, calm: float) -> None:
        """`calm` is the seconds since that change."""
        settings = self._settings
        waited = min(calm / (settings.patience * self._lifetime), 1.0)
        # In lifetimes. Coarse differences show within seconds; finer ones take whole lives to see.
        self.minimum_age = self._first_age + max(settings.patient_age - self._first_age, 0.0) * waited
        ticks = self.minimum_age * self._lifetime * TICKS_PER_SECOND
        self.births_per_tick = 1 / ticks_between_replacements(ticks, len(pages), settings.young_share)
        # Sliders that the goal does not test count as met once they have had their time to be learned.
        learned = min(waited / UNTESTED_PATIENCE, 1.0)
        plain, unhit = (worth + (1 - worth) * learned if worth else 0.0 for worth in self._first_worths)
        self._worths, self._success = (plain, unhit), _team_success(pages, plain, unhit)
        settled = min(settings.settled_share / settings.young_share, 1.0)
        self._routine_share = settled + (1 - settled) * (1 - self._success) ** 2
        self._on_trial &= calm < TRIAL_LIFETIMES * self._lifetime

    def gentleness(self, pages: Records) -> Floats:
        """The chance that a child of each brain is only nudged. It grows as the brain does what is asked."""
        faithful = self._settings.faithful
        if self._on_trial:
            return np.full(len(pages), float(faithful > 0))
        return _chances_by_success(pages, self._success, *self._worths, float(faithful))

    def allows_birth(self, pages: Records, fitness: Floats, weights: Floats) -> bool:
        """Ask each time that a replacement is due, straight after judging."""
        hopeless = count_hopeless(pages, fitness, weights, self._spreads, float(self._settings.hopeless))
        if hopeless >= smallest_brood(len(pages)):
            return True
        if count_proven(pages) < self._settings.proven_share * len(pages):
            return False
        births, self._routine_due = divmod(self._routine_due + self._routine_share, 1)
        return births > 0


@kernel
def _team_success(pages: Records, worth: float, worth_unhit: float) -> float:
    """How far the tried brains do what is asked, from 0 to 1."""
    tried = passed = unhit = 0
    for page in pages:
        tried += page.lives > 0
        passed += page.passed
        unhit += page.passed & page.unhit
    judged = max(tried, TRIED_AT_LEAST * len(pages))
    return passed / judged * worth + unhit / judged * (worth_unhit - worth)


@pinned
@allocating_kernel
def _chances_by_success(
    pages: Records, usual: float, worth: float, worth_unhit: float, faithful: float
) -> Floats:
    """The untried are taken to have the `usual` success."""
    chances = np.empty(len(pages))
    for i in range(len(pages)):
        success = pages[i].passed * (worth_unhit if pages[i].unhit else worth)
        chances[i] = (success if pages[i].lives else usual) * faithful
    return chances


def sliders_in_force(level: Level) -> dict[str, float]:
    """A slider counts as zero when the level has nothing for it to act on."""
    sliders = {part.name: getattr(level.rewards, part.name) for part in COMPONENTS}
    if not level.flags:
        sliders["approach_flag"] = 0.0
    if not level.enemies:
        sliders["approach_enemy"] = sliders["hit_target"] = 0.0
    if not level.has_guns:
        sliders["avoid_fire"] = 0.0
    return sliders


def worth_of_passing(goal: Goal | None, sliders: dict[str, float]) -> float:
    """How far meeting the goal shows that a brain does what the sliders ask, from 0 to 1."""
    total = sum(map(abs, sliders.values()))
    if goal is None or total == 0:
        return 0.0
    tested = (
        (goal.reach == "enemy" or goal.hits > 0, sliders["approach_enemy"]),
        (goal.reach == "flag", sliders["approach_flag"]),
        (bool(goal.keep_away), -sliders["approach_enemy"]),
        (goal.hits > 0, sliders["hit_target"]),
        (bool(goal.together), sliders["stick_together"]),
        (goal.max_hits_taken is not None, sliders["avoid_fire"]),
    )
    return float(sum(max(weight, 0.0) for asked, weight in tested if asked) / total) ** 2


def in_rounds(level: Level) -> bool:
    """Whether everybody starts again together, once a lifetime.

    New layouts and live fire need that, as do chasers and rivals, which would end up sitting in the factory.
    """
    hunters = (
        enemy.kind == "rival" or (enemy.kind == "rover" and enemy.route == "chase") for enemy in level.enemies
    )
    return level.vary is not None or level.live_fire or any(hunters)
