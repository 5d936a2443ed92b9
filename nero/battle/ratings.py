"""Ratings from results: the Bradley-Terry model on the Elo scale, with a draw as half a win; and ties."""

import math
from statistics import NormalDist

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


def tied_groups(points: Floats, merits: Floats) -> list[list[int]]:
    """The teams by their `merits`, best first, in groups within which luck could explain every gap.

    `merits` are sums of `points`. A group whose ends differ with 95% confidence, allowing for the number of
    pairs in it, is cut at its widest gap, and so on. Teams that are level thus always stay together.
    """
    games = points + points.T
    chances = (points + 0.5) / (games + 1)  # A clean sweep of a few battles is no certainty.
    variances = (games + 1) * (games > 0) * chances * chances.T  # Without the 1, too low for even matches.

    def cut(group: list[int]) -> list[list[int]]:
        top, bottom = group[0], group[-1]
        spread = math.sqrt(variances[top].sum() + variances[bottom].sum() + 2 * variances[top, bottom])
        bar = NormalDist().inv_cdf(1 - 0.025 / max(math.comb(len(group), 2), 1))
        if merits[top] - merits[bottom] <= bar * spread:
            return [group]
        widest = 1 + int(np.diff(merits[group]).argmin())
        return cut(group[:widest]) + cut(group[widest:])

    return cut(np.argsort(-merits, kind="stable").tolist())
