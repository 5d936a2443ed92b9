"""The squad that is kept, which gives way only to a challenger that has done better over fresh battles."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

import numpy as np

from nero.evolution.genome import Genome
from nero.jit import Floats
from nero.scoring.rewards import MEET
from nero.training.sparring.bouts import Outcome

CLEAR_LEAD = 0.4  # Beyond about this, winning by more counts for less and less.
NOISE = 0.16  # The deviation of a lead, between battles of the same two squads.
LEAST_HARDNESS = 0.05  # Of a pairing that is always won, against about 1 for one that is always lost.
FEWEST_TRIALS, MOST_PAIRINGS_TRIED, MOST_TRIALS = 2, 12, 40
BATTLES_PER_TRIAL = 25  # Of the spell so far, for each trial that one challenger may have.
CAUTION_STEP, MOST_CAUTION = 0.5, 2.0  # In standard errors.


class Pairing(NamedTuple):
    opponent: str
    arena: int


@dataclass(eq=False)
class Contender:
    brains: tuple[Genome, ...]
    outcomes: dict[Pairing, list[Outcome]] = field(default_factory=lambda: defaultdict(list))
    booked: Counter[Pairing] = field(default_factory=Counter)  # Those battles, and the ones under way.

    def win_rate(self, pairing: Pairing) -> float:
        """A pairing that has not been tried is taken to be an even one."""
        outcomes = self.outcomes.get(pairing, [])
        return (sum(outcome.form.wins for outcome in outcomes) + 0.5) / (len(outcomes) + 1)

    def hardness(self, pairing: Pairing) -> float:
        return (1 - self.win_rate(pairing)) ** 2 + LEAST_HARDNESS


class Contest:
    def __init__(self, brains: Sequence[Genome], hit_points: int, proven: bool) -> None:
        """A squad that is `proven`, by earlier training, is harder to displace than random brains."""
        self.kept = Contender(tuple(brains))
        self.challenger: Contender | None = None
        self._hit_points, self._caution = hit_points, MOST_CAUTION * proven
        self._kept_owes = False

    def challenge(self, brains: Sequence[Genome]) -> None:
        self.challenger, self._kept_owes = Contender(tuple(brains)), self._caution == MOST_CAUTION

    def book(self, pairings: Sequence[Pairing]) -> tuple[Contender, Pairing]:
        """The next trial. The kept squad has fought each pairing at least as often as its challenger.

        After seeing several off it also fights once for each new one, or a lucky record would last for ever.
        """
        kept, challenger = self.kept, self.challenger
        assert challenger is not None
        behind = [each for each, count in challenger.booked.items() if kept.booked[each] < count]
        contender = kept if behind or self._kept_owes else challenger
        self._kept_owes = False
        # Each pairing once, and then the hard ones most.
        pairing = min(behind or pairings, key=lambda each: contender.booked[each] / kept.hardness(each))
        contender.booked[pairing] += 1
        return contender, pairing

    def decide(self, pairings: int, battles: int, worths: Floats) -> bool:
        """After each trial. True if the challenger is now the kept squad; it is None if it was dismissed.

        `worths` turn raw scores into fitness. Early in the `battles`, a better challenger is soon bred, so
        none is given long.
        """
        kept, challenger = self.kept, self.challenger
        shared = [each for each in challenger.outcomes if each in kept.outcomes] if challenger else []
        if challenger is None or not shared:
            return False
        unit = abs(worths[MEET]) * self._hit_points or float(np.abs(worths).sum()) or 1.0
        gap, variance, trials = 0.0, 0.0, 0
        for pairing in shared:
            ours, theirs = challenger.outcomes[pairing], kept.outcomes[pairing]
            gap += (self._merit(ours, worths) - self._merit(theirs, worths)) / unit
            slope = 1 - math.tanh(max(fmean(each.lead for each in ours + theirs), 0) / CLEAR_LEAD) ** 2
            variance += (NOISE * max(slope, 0.2)) ** 2 * (1 / len(ours) + 1 / len(theirs))
            trials += len(ours)
        errors, fewest = gap / math.sqrt(variance), max(FEWEST_TRIALS, min(pairings, MOST_PAIRINGS_TRIED))
        if trials >= fewest and errors > self._caution:
            self.kept, self.challenger = challenger, None
            return True
        most = min(max(battles // BATTLES_PER_TRIAL, fewest), MOST_TRIALS)
        if errors <= (self._caution * trials / most if trials >= fewest else -1.0):
            self.challenger, self._caution = None, min(self._caution + CAUTION_STEP, MOST_CAUTION)
        return False

    def _merit(self, outcomes: Sequence[Outcome], worths: Floats) -> float:
        """The fitness of the squad's average robot, but with the side's lead in place of its own."""
        scores = np.mean([outcome.scores for outcome in outcomes], axis=(0, 1))
        leads = np.array([outcome.lead for outcome in outcomes])
        scores[MEET] = np.minimum(leads, np.tanh(leads / CLEAR_LEAD) * CLEAR_LEAD).mean() * self._hit_points
        return float(scores @ worths)
