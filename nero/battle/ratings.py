"""Ratings from results: the Bradley-Terry model on the Elo scale, with a draw as half a win."""

import math

import numpy as np

from nero.jit import Floats

AVERAGE_RATING = 1500
_PER_LOGIT = 400 / math.log(10)  # A lead of 400 means odds of ten to one.
_PRIOR_DEVIATION = 500 / _PER_LOGIT  # A weak prior keeps the rating of an unbeaten team finite.
_DEVIATIONS_95 = 1.96  # Either side of the mean of a normal distribution, to hold 95% of it.


def rate(points: Floats) -> tuple[Floats, Floats]:
    """Each team's rating, and half the width of its 95% interval. `points[i, j]` is what i took from j."""
    count, games = len(points), points + points.T
    strengths = np.zeros(count)
    for _ in range(100):  # Newton's method, which needs about ten.
        chances = 1 / (1 + np.exp(strengths[None, :] - strengths[:, None]))
        weights = games * chances * chances.T
        curvature = np.diag(weights.sum(axis=1) + _PRIOR_DEVIATION**-2) - weights
        slope = (points - games * chances).sum(axis=1) - strengths / _PRIOR_DEVIATION**2
        step = np.linalg.solve(curvature, slope)
        strengths += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    # Only differences are measured, so the uncertainty is that of a team's distance from the average.
    centring = np.eye(count) - 1 / count
    variances = np.diag(centring @ np.linalg.inv(curvature) @ centring)
    return AVERAGE_RATING + strengths * _PER_LOGIT, _DEVIATIONS_95 * np.sqrt(variances) * _PER_LOGIT
