"""What evolution knows of a task's inputs and outputs: which inputs are live, and which belong together."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from nero.jit import Ints, Records  # Read by kernels.

MAX_PATTERN_INPUTS = 16
NO_PATTERN = -1

# A direction in which the weights from one sensor's inputs to one output can change together. It is always
# multiplied by a random number of mean zero, so it carries no skill: it only makes neighbouring inputs, and
# left and right, vary alike.
PATTERN = np.dtype(
    [
        ("first", np.int32),  # The sensor's first input.
        ("count", np.int32),
        ("output", np.int32),
        ("odds", np.float64),  # Of being drawn, up to 1.
        ("lopsided", np.bool_),  # Whether it makes behaviour differ from its mirror image.
        ("weights", np.float64, (MAX_PATTERN_INPUTS,)),
    ],
    align=True,
)


class Wiring(NamedTuple):
    live: Ints  # Inputs that can be non-zero. No link is made from the others, so they cannot surprise later.
    outputs: int
    patterns: Records
    urgent: int = NO_PATTERN  # The row of a pattern that many children get in place of the others.


def make_wiring(
    live: Iterable[int], outputs: int, patterns: Iterable[tuple[int, int, float, bool, Sequence[float]]] = ()
) -> Wiring:
    """Each pattern is (first input, output, odds, lopsided, weights)."""
    rows = [
        (first, len(weights), output, odds, lopsided, np.pad(weights, (0, MAX_PATTERN_INPUTS - len(weights))))
        for first, output, odds, lopsided, weights in patterns
    ]
    return Wiring(np.array(list(live), dtype=np.int64), outputs, np.array(rows, dtype=PATTERN))
