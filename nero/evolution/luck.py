"""Taking the luck of the start out of a life's scores.

Each report is regressed on how its life began, such as where and facing which way. No brain chooses that, so
whatever it explains is luck.
"""

import numpy as np

from nero.evolution.records import MAX_COMPONENTS, START_FEATURES, STRETCHES
from nero.jit import Floats, Record, Records, allocating_kernel, kernel, pinned

PRIOR_LIVES = 20.0  # Of no effect, which keep the first few lives from being explained away.

# A row for each number of stretches lived.
LUCK = np.dtype(
    [
        ("seen", np.float64),
        ("usual", np.float64, (MAX_COMPONENTS,)),
        ("effects", np.float64, (MAX_COMPONENTS, START_FEATURES)),
    ]
)


@kernel
def remove_luck(row: Record, record: Record, components: int, memory: float) -> None:
    """Correct a record's scores in place, and learn from it by least mean squares."""
    row.seen = min(row.seen + 1, memory)
    rate = 1 / (row.seen + PRIOR_LIVES) if row.seen > 1 else 0.0
    for c in range(components):
        for k in range(START_FEATURES):
            record.scores[c] -= row.effects[c, k] * record.start[k]
        surprise = record.scores[c] - row.usual[c]
        row.usual[c] += surprise / row.seen
        for k in range(START_FEATURES):
            row.effects[c, k] += rate * surprise * record.start[k]


@pinned
@allocating_kernel
def ease_of_starts(luck: Records, worths: Floats) -> Floats:
    """Over the later half of a life. `worths` turn scores into fitness."""
    ease = np.zeros(START_FEATURES)
    for row in luck[STRETCHES // 2 :]:
        for c in range(len(worths)):
            for k in range(START_FEATURES):
                ease[k] += worths[c] * row.effects[c, k]
    return ease
