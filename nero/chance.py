"""Seeded random numbers for kernels.

Handing a numpy Generator to a kernel costs more than a whole tick, so this is SplitMix64 over one word.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from nero.jit import kernel

Rng: TypeAlias = NDArray[np.uint64]


def make_rng(*seed: int) -> Rng:
    """Streams made from different tuples are independent."""
    entropy = np.random.SeedSequence([part % 2**64 for part in seed])
    return entropy.generate_state(1, np.uint64).astype(np.uint64)


@kernel
def scramble(word: np.uint64) -> np.uint64:
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@kernel
def uniform(rng: Rng) -> float:
    """In [0, 1)."""
    rng[0] += np.uint64(0x9E3779B97F4A7C15)
    return float(scramble(rng[0]) >> np.uint64(11)) * 2.0**-53


@kernel
def below(rng: Rng, count: int) -> int:
    return int(uniform(rng) * count)


@kernel
def normal(rng: Rng) -> float:
    """Mean 0 and deviation 1, bell-shaped: the sum of four uniform draws, which needs no logarithm."""
    return (uniform(rng) + uniform(rng) + uniform(rng) + uniform(rng) - 2.0) * math.sqrt(3.0)


def generator(rng: Rng) -> np.random.Generator:
    """For code that draws whole arrays at once. It takes its seed from `rng`."""
    return np.random.default_rng(int(uniform(rng) * 2**53))
