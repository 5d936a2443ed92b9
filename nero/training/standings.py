"""The team's standings: the fitness and order that the sliders make of the scorebook at this moment."""

import copy
from dataclasses import dataclass
from typing import Self

import numpy as np

from nero.arena.level import Level
from nero.evolution.genome import Genome
from nero.evolution.population import Population
from nero.jit import Floats, Records
from nero.scoring import scorebook
from nero.scoring.detours import LEAST_FIRE_SPREAD, detours_in
from nero.scoring.rewards import AVOID, COMPONENT_COUNT, slider_weights


@dataclass(frozen=True, eq=False)
class BrainReport:
    serial: int
    rank: int | None  # 1 is the best; None while too young to judge.
    species: int
    lives: int
    genome: Genome
    contributions: tuple[float, ...]  # z-score x slider, in the order of COMPONENTS.


class Standings:
    def __init__(self, population: Population, pages: Records) -> None:
        self.pages = pages
        self.fitness = np.full(len(pages), np.nan)  # As of the last judging. NaN for the young.
        self.weights: Floats = np.zeros(COMPONENT_COUNT)  # The sliders.
        self._least_spreads = np.zeros(COMPONENT_COUNT)
        self.minimum_age = 0.0  # Lifetimes.
        self._population = population
        self._means = np.zeros((scorebook.STRETCHES, COMPONENT_COUNT))
        pages["standing"] = scorebook.UNRANKED / 2 - np.arange(len(pages))  # A loaded team keeps its order.

    def follow_sliders(self, level: Level) -> None:
        self.weights = slider_weights(level)
        self._least_spreads[AVOID] = LEAST_FIRE_SPREAD * any(detours_in(level))

    def judge(self) -> int:
        """Returns the number of brains that are old enough."""
        settings = self._population.packed
        return scorebook.judge(
            self.pages,
            self.weights,
            self._least_spreads,
            float(self.minimum_age),
            settings,
            self._means,
            self.fitness,
        )

    def mean_scores(self) -> tuple[float, ...]:
        """Raw, by component, as of the last judging."""
        return tuple(scorebook.mean_over_stretches(self.pages, self._means).tolist())

    def ranking(self) -> list[int]:
        """Slots, best first."""
        return [int(slot) for slot in np.argsort(-self._preview().pages["standing"], kind="stable")]

    def report(self, slot: int) -> BrainReport:
        now, member = self._preview(), self._population.members[slot]
        young = np.isnan(now.fitness[slot])
        return BrainReport(
            serial=int(member["serial"]),
            rank=None if young else 1 + int((now.fitness > now.fitness[slot]).sum()),
            species=int(member["species"]),
            lives=int(now.pages["lives"][slot]),
            genome=self._population.genomes[slot],
            contributions=tuple((now.pages["z"][slot] * self.weights * (not young)).tolist()),
        )

    def _preview(self) -> Self:
        """A judged copy. Judging notes each brain's standing, and looking must never change a result."""
        now = copy.copy(self)
        now.pages, now.fitness, now._means = self.pages.copy(), self.fitness.copy(), self._means.copy()
        now.judge()
        return now
