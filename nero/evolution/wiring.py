"""What evolution knows of a task's inputs and outputs: which inputs are live, and which belong together."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from nero.jit import Ints, Records  # Read by kernels.

MAX_PATTERN_INPUTS = 16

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
    focus: Ints  # (sensors, 2): the first and last input of each sensor that the task is about.
    cues: Records  # PATTERN: readings that can trigger a module. With none, no module grows.
    twins: Ints  # (sensors, inputs): of the sensors that the task is about, those that have one shape.
    bias: int  # The input that is always 1.
    keenest_cue: float  # The highest odds of a cue: 1 where the task is known to turn on one.


Pattern: TypeAlias = tuple[int, int, float, bool, Sequence[float]]  # As in PATTERN, less the count.


def make_wiring(
    live: Iterable[int],
    outputs: int,
    patterns: Iterable[Pattern] = (),
    focus: Iterable[tuple[int, int]] = (),
    cues: Iterable[Pattern] = (),
    twins: Sequence[Sequence[int]] = (),
    bias: int = 0,
) -> Wiring:
    cue_table = _table(cues)
    return Wiring(
        np.array(list(live), dtype=np.int64),
        outputs,
        _table(patterns),
        np.array(list(focus), dtype=np.int64).reshape(-1, 2),
        cue_table,
        np.array(twins or [[]], dtype=np.int64),
        bias,
        float(cue_table["odds"].max(initial=0.0)),
    )


def _table(patterns: Iterable[Pattern]) -> Records:
    rows = [
        (first, len(weights), output, odds, lopsided, np.pad(weights, (0, MAX_PATTERN_INPUTS - len(weights))))
        for first, output, odds, lopsided, weights in patterns
    ]
    return np.array(rows, dtype=PATTERN)
