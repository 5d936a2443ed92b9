"""Score records: all that a learner is told of how its brains fare."""

import numpy as np

# Read by kernels.
STRETCHES = 10  # A life is reported on this many times, at equal steps.
MAX_COMPONENTS = 12
START_FEATURES = 4

RECORD = np.dtype(
    [
        ("brain", np.int64),
        ("stretch", np.int64),  # The stretches that it has lived, from 1. At STRETCHES the life is whole.
        ("start", np.float64, (START_FEATURES,)),  # How the life began. Each has mean 0 and deviation 1.
        ("scores", np.float64, (MAX_COMPONENTS,)),  # Raw, for the life so far. Higher is more of each.
        ("lasted", np.float64),  # The share of a lifetime that it has really run. A life may end early.
        ("passed", np.bool_),  # Only counted, for the player: selection goes by the scores.
    ],
    align=True,
)
