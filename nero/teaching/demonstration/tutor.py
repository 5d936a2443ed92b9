"""Lamarckian evolution: brains practise on the examples, and what they learn goes back into their genes."""

from dataclasses import dataclass, replace

import numpy as np

from nero.evolution.genome import Genome
from nero.evolution.modules import without_modules
from nero.teaching.demonstration.examples import Examples

DEFAULT_IMITATION = 1.0
TICKS_PER_PUPIL = 2  # The team is taught one brain at a time, so that no tick takes long.
LESSON = 120, 0.5  # Steps and learning rate, for a brain that was there before the examples.
REMINDER = 60, 0.5  # For a newborn, whose parents know them.


@dataclass(frozen=True, eq=False)
class Tutor:
    recordings: tuple[str, ...]  # Names or paths.
    examples: Examples
    imitation: float  # 0..1: the share of what a newborn learns that is written back.
    pupils: tuple[int, ...]  # Slots that still wait for their lesson.

    def next_pupil(self) -> tuple[int, "Tutor"]:
        return self.pupils[0], replace(self, pupils=self.pupils[1:])

    def teach(self, genome: Genome, rng: np.random.Generator) -> Genome:
        """A module would overrule what the main part learns, so it goes."""
        return self.examples.fit(self.examples.loosened(without_modules(genome)), *LESSON, 1.0, rng)

    def remind(self, genome: Genome, rng: np.random.Generator) -> Genome:
        return self.examples.fit(genome, *REMINDER, self.imitation, rng)
