"""How a life will end, forecast from its score so far.

Each stretch has a regression of the next report on this one, fitted to recent lives, and a forecast chains
them to the end. Lives that are cut short drop out on the very score that is regressed on, so they bias
nothing. Where a good start says little, the slopes are small, and so is what it counts for.
"""

import numpy as np

from nero.evolution.records import MAX_COMPONENTS, STRETCHES
from nero.jit import Floats, Records, kernel

MEMORY = 100.0  # Lives.
PRIOR_LIVES = 5.0  # The slope is 1 until about so many have been seen.
STEEPEST = 2.0

# A row for each number of stretches lived.
FORECAST = np.dtype(
    [
        ("seen", np.float64),  # Lives behind the two means.
        ("before", np.float64, (MAX_COMPONENTS,)),
        ("after", np.float64, (MAX_COMPONENTS,)),
        ("fitted", np.float64),  # Lives behind the two moments, which are in units of fitness.
        ("variance", np.float64),
        ("covariance", np.float64),
        # The final scores are forecast as offset + slope x the present ones.
        ("offset", np.float64, (MAX_COMPONENTS,)),
        ("slope", np.float64),
    ]
)


@kernel
def observe(forecasts: Records, stretch: int, before: Floats, after: Floats, worths: Floats) -> None:
    """Take in a life's scores after `stretch` and after the next. `worths` turn scores into fitness."""
    row = forecasts[stretch]
    row.seen = min(row.seen + 1, MEMORY)
    was = now = 0.0
    for c in range(len(worths)):
        was += worths[c] * (before[c] - row.before[c])
        now += worths[c] * (after[c] - row.after[c])
        row.before[c] += (before[c] - row.before[c]) / row.seen
        row.after[c] += (after[c] - row.after[c]) / row.seen
    if row.seen > 1:
        row.fitted = min(row.fitted + 1, MEMORY)
        row.variance += (was * was - row.variance) / row.fitted
        row.covariance += (was * now - row.covariance) / row.fitted


@kernel
def refit(forecasts: Records, components: int) -> None:
    forecasts[STRETCHES].slope = 1.0
    for stretch in range(STRETCHES - 1, 0, -1):
        row, later = forecasts[stretch], forecasts[stretch + 1]
        slope = min(max(row.covariance / row.variance, 0.0), STEEPEST) if row.variance > 0 else 1.0
        slope = (slope * row.fitted + PRIOR_LIVES) / (row.fitted + PRIOR_LIVES) if row.seen else 1.0
        row.slope = later.slope * slope
        for c in range(components):
            step = row.after[c] - slope * row.before[c] if row.seen else 0.0
            row.offset[c] = later.offset[c] + later.slope * step
