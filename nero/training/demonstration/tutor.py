"""Lamarckian evolution: brains practise on the examples, and what they learn goes back into their genes."""

import numpy as np

from nero.neat.genome import Genome
from nero.training.demonstration.examples import Examples

DEFAULT_IMITATION = 0.8
TICKS_PER_PUPIL = 2  # The team is taught one brain at a time, so that no tick takes long.
LESSON = 120, 0.5  # Steps and learning rate, for a brain that was there before the examples.
REMINDER = 30, 0.2  # For a newborn, whose parents know them.


class Tutor:
    def __init__(
        self, recordings: tuple[str, ...], examples: Examples, imitation: float, pupils: list[int], seed: list[int]
    ) -> None:
        self.recordings, self.examples, self.imitation = recordings, examples, imitation
        self.pupils = pupils  # Slots that still wait for their lesson.
        self._rng = np.random.default_rng(seed)

    def teach(self, genome: Genome) -> Genome:
        return self.examples.fit(genome, *LESSON, self.imitation, self._rng)

    def remind(self, genome: Genome) -> Genome:
        return self.examples.fit(genome, *REMINDER, self.imitation, self._rng)
